#include "collision/records/shape_store.hpp"

#include <bit>

namespace tumble::core::TUMBLE_DIM {

ShapeStore& ShapeStore::operator=(const ShapeStore& other) {
  if (this == &other) return *this;
  shapes_ = other.shapes_;
  users_ = other.users_;
  pool_ = other.pool_;
  return *this;
}

uint32_t& ShapeStore::hint_for(const ShapeData* data) {
  for (auto place = size_t(uint64_t(uintptr_t(data)) * 0x9e3779b97f4a7c15ULL >> 32);; ++place) {
    uint32_t& hint = hints_[place & (hints_.size() - 1)];
    if (hint == none || (hint < shapes_.size() && shapes_[hint].get() == data)) return hint;
  }
}

void ShapeStore::renew_hints() {
  hints_.assign(std::bit_ceil(3 * shapes_.size() + 16), none);
  hints_used_ = shapes_.size();
  for (uint32_t index = 0; index < shapes_.size(); ++index) {
    if (shapes_[index]) hint_for(shapes_[index].get()) = index;
  }
}

uint32_t ShapeStore::retain(const Shape& shape) {
  if (3 * hints_used_ >= 2 * hints_.size()) renew_hints();
  uint32_t& index = hint_for(ShapeData::of(shape));
  if (index == none) {
    index = pool_.take();
    ++hints_used_;
    put(shapes_, index, ShapeData::shared(shape));
    put(users_, index, 0);
  }
  ++users_.edit(index);
  return index;
}

uint32_t ShapeStore::replace(uint32_t index, const Shape& shape) {
  if (users_[index] > 1) {
    release(index);
    return retain(shape);
  }
  shapes_.edit(index) = ShapeData::shared(shape);
  return index;
}

void ShapeStore::release(uint32_t index) {
  if (--users_.edit(index) > 0) return;
  shapes_.edit(index) = nullptr;
  pool_.release(index);
}

}  // namespace tumble::core::TUMBLE_DIM
