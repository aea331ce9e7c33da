// The shapes that a world's colliders use, each held once, so that colliders can be plain records.
#pragma once

#include <unordered_map>

#include "geometry/geometry.hpp"

namespace tumble::core::TUMBLE_DIM {

class ShapeStore {
 public:
  ShapeStore() = default;
  ShapeStore(const ShapeStore& other) : shapes_(other.shapes_), users_(other.users_), pool_(other.pool_) {}
  ShapeStore& operator=(const ShapeStore& other);
  ~ShapeStore() = default;

  /// Adds a user of the shape and returns its index.
  uint32_t retain(const Shape& shape);
  void release(uint32_t index);

  [[nodiscard]] const Geometry& geometry(uint32_t index) const { return *shapes_[index]; }
  [[nodiscard]] Shape shape(uint32_t index) const { return ShapeData::wrap(shapes_[index]); }

 private:
  friend StateAccess;

  Table<std::shared_ptr<const ShapeData>> shapes_;
  Table<uint32_t> users_;
  IndexPool pool_;
  /// Hints that an assignment leaves alone: a shape that they miss is only held twice. They are never walked, so
  /// addresses decide no order.
  std::unordered_map<const ShapeData*, uint32_t, std::hash<const ShapeData*>, std::equal_to<>,
                     Heap<std::pair<const ShapeData* const, uint32_t>>>
      indices_;
};

}  // namespace tumble::core::TUMBLE_DIM
