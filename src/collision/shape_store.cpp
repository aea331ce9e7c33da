#include "collision/shape_store.hpp"

namespace tumble::core::TUMBLE_DIM {

ShapeStore& ShapeStore::operator=(const ShapeStore& other) {
  if (this == &other) return *this;
  shapes_ = other.shapes_;
  users_ = other.users_;
  pool_ = other.pool_;
  return *this;
}

uint32_t ShapeStore::retain(const Shape& shape) {
  if (indices_.size() > 2 * shapes_.size()) indices_.clear();
  if (indices_.empty()) {
    for (uint32_t index = 0; index < shapes_.size(); ++index) {
      if (shapes_[index]) indices_.emplace(shapes_[index].get(), index);
    }
  }
  const auto entry = indices_.try_emplace(ShapeData::of(shape), none).first;
  if (entry->second >= shapes_.size() || shapes_[entry->second].get() != entry->first) {
    entry->second = pool_.take();
    put(shapes_, entry->second, ShapeData::shared(shape));
    put(users_, entry->second, 0);
  }
  ++users_.edit(entry->second);
  return entry->second;
}

void ShapeStore::release(uint32_t index) {
  if (--users_.edit(index) > 0) return;
  indices_.erase(shapes_[index].get());
  shapes_.edit(index) = nullptr;
  pool_.release(index);
}

}  // namespace tumble::core::TUMBLE_DIM
