// The shapes that a world's colliders use, each held once, so that colliders can be plain records.
#pragma once

#include <unordered_map>

#include "geometry/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

class ShapeStore {
 public:
  ShapeStore() = default;
  ShapeStore(const ShapeStore& other) { *this = other; }
  ShapeStore& operator=(const ShapeStore& other);
  ~ShapeStore() = default;

  /// Adds a user of the shape and returns its index.
  uint32_t retain(const Shape& shape);
  void release(uint32_t index);

  [[nodiscard]] const Geometry& geometry(uint32_t index) const { return *shapes_[index]; }
  [[nodiscard]] Shape shape(uint32_t index) const { return ShapeData::wrap(shapes_[index]); }

 private:
  std::vector<std::shared_ptr<const ShapeData>> shapes_;
  Table<uint32_t> users_;
  IndexPool pool_;
  /// Only ever looked up, never walked, so addresses decide no order. A copy makes its own when it needs one.
  std::unordered_map<const ShapeData*, uint32_t> indices_;
};

}  // namespace tumble::core::TUMBLE_DIM
