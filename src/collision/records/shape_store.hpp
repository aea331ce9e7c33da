// The shapes that a world's colliders use, each held once, so that colliders can be plain records.
#pragma once

#include "geometry/primitives/geometry.hpp"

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
  /// Both at once, with no allocation if it is the only user.
  uint32_t replace(uint32_t index, const Shape& shape);

  [[nodiscard]] const Geometry& geometry(uint32_t index) const { return *shapes_[index]; }
  [[nodiscard]] Shape shape(uint32_t index) const { return ShapeData::wrap(shapes_[index]); }

 private:
  friend StateAccess;

  /// The entry that names a shape, or else the empty one that would.
  uint32_t& hint_for(const ShapeData* data);
  void renew_hints();

  Table<std::shared_ptr<const ShapeData>> shapes_;
  Table<uint32_t> users_;
  IndexPool pool_;
  /// A hash table of indices by address, with linear probing and no removal. An assignment leaves it alone: a shape
  /// that it misses is only held twice. It is never walked, so addresses decide no order.
  Array<uint32_t> hints_;
  size_t hints_used_ = 0;
};

}  // namespace tumble::core::TUMBLE_DIM
