// The bodies that an importer has found, and the scene file that they make.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/affine.hpp"
#include "import/traits.hpp"
#include "json/writer.hpp"
#include "tumble/io/import.hpp"

namespace tumble::io {

/// Further members of an object in the scene file.
class Keys {
 public:
  template <class T>
  Keys& add(std::string_view key, const T& value) {
    return add_literal(key, json::Writer().value(value).text());
  }
  Keys& add(std::string_view key, const Keys& inner) { return add_literal(key, inner.text()); }
  Keys& add_literal(std::string_view key, std::string json) {
    members_.emplace_back(key, std::move(json));
    return *this;
  }

  [[nodiscard]] bool empty() const { return members_.empty(); }
  void write(json::Writer& to) const;
  /// As an object of their own.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::pair<std::string, std::string>> members_;
};

template <int D>
struct DraftCollider {
  nd::Shape<D> shape;
  Point<D> position{};
  double angle = 0;  ///< In 2D only.
  std::string name;
  Traits traits;  ///< The side that is one-way is meant in the body's frame.
  Keys keys;
};

template <int D>
struct DraftBody {
  std::string name;  ///< One that is taken already gets `#` and the body's `user_data`, or else a count.
  Point<D> position{};
  double angle = 0;  ///< In 2D only.
  uint64_t user_data = 0;
  Traits traits;  ///< Without a type, it is static.
  std::vector<DraftCollider<D>> colliders;
  Keys keys;
};

struct DraftJoint {
  size_t bodies[2];
  Keys keys;
};

template <int D>
struct Draft {
  std::vector<DraftBody<D>> bodies;
  std::vector<DraftJoint> joints;
  std::vector<Keys> ragdolls;
  std::vector<std::string> layers;
  std::map<std::string, Keys> materials;  ///< Any other that a collider names gets the defaults.
};

template <int D>
std::string scene_text(const Draft<D>& draft, const ImportOptions& options);

}  // namespace tumble::io
