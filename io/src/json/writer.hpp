// Writes JSON text that a Reader turns back into the same values.
//
//   writer.begin_object().member("name", name).member("position", position).end_object();
//
// Another type becomes writable through an overload of `encode` in this namespace.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tumble/math.hpp"

namespace tumble::io::json {

class Writer {
 public:
  /// The items of the outer `broken_depth` lists and objects each get a line. With 0, all is on one line.
  explicit Writer(int broken_depth = 0) : broken_depth_(broken_depth) {}

  Writer& begin_object() { return open('{'); }
  Writer& end_object() { return close('}'); }
  Writer& begin_list() { return open('['); }
  Writer& end_list() { return close(']'); }
  Writer& key(std::string_view name);

  /// A number gets the fewest digits that give back its bits. JSON has none that is not finite: that is null.
  template <class T>
  Writer& value(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      literal(value ? "true" : "false");
    } else if constexpr (std::floating_point<T>) {
      real(value);
    } else if constexpr (std::integral<T>) {
      literal(std::to_string(value));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      string(value);
    } else {
      encode(*this, value);
    }
    return *this;
  }
  template <class T>
  Writer& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }
  /// Leaves the member out if it has its default.
  template <class T>
  Writer& member_unless(std::string_view name, const T& content, const std::type_identity_t<T>& usual) {
    return content == usual ? *this : member(name, content);
  }

  /// A value that is JSON already.
  void literal(std::string_view spelling);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Starts another text in the same memory.
  void clear();

 private:
  Writer& open(char bracket);
  Writer& close(char bracket);
  void start_item();
  void new_line();
  void real(float number);
  void real(double number);
  void string(std::string_view content);

  std::string text_;
  int broken_depth_;
  int depth_ = 0;
  bool first_item_ = true;
  bool after_key_ = false;
};

void encode(Writer& to, const nd::Rotation<2>& value);
void encode(Writer& to, const nd::Rotation<3>& value);
void encode(Writer& to, const nd::Tensor<>& value);

/// Writes the first `count` items of anything that can be indexed.
template <class T, class Index>
void encode_items(Writer& to, Index count, const T& items) {
  to.begin_list();
  for (Index i = 0; i < count; ++i) to.value(items[i]);
  to.end_list();
}
template <int D>
void encode(Writer& to, const nd::Vec<D>& value) {
  encode_items(to, D, value);
}
template <int D>
void encode(Writer& to, const nd::Position<D>& value) {
  encode_items(to, D, value);
}
template <class T, size_t N>
void encode(Writer& to, const std::array<T, N>& values) {
  encode_items(to, N, values);
}
template <class T>
void encode(Writer& to, const std::vector<T>& values) {
  encode_items(to, values.size(), values);
}

}  // namespace tumble::io::json
