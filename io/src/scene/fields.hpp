// Reads the keys that tumble/detail/fields.hpp lists.
#pragma once

#include "scene/loader.hpp"

namespace tumble::io {

/// Leaves `value` alone if the key is absent. A limit may be null, for none.
template <class T>
void read_field(Object& object, const Field& field, T& value) {
  if constexpr (!is_written_apart<T>) {
    const std::optional<Reader> member = object.find(field.name);
    if (!member) return;
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, std::optional<float>>) {
      if (field.range.rule == Rule::Limit && member->node().kind == json::Kind::Null) return void(value = infinity);
    }
    decode(*member, value);
  }
}

template <int D, class List, class Options>
void read_fields(BasicLoader<D>& loader, Object& object, List list, Options& options) {
  const auto read = [&]<class T>(const Field& field, T& value) {
    if constexpr (std::is_same_v<T, uint64_t>) {
      if (field.range.rule == Rule::Layers) {
        if (const std::optional<Reader> layers = object.find(field.name)) value = read_layers(loader, *layers);
        return;
      }
    }
    read_field(object, field, value);
  };
  list(read, options);
}

}  // namespace tumble::io
