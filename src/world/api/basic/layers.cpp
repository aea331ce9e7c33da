// The API of a world's layers.
#include "world/common/call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

constexpr std::string_view first_layer = "default";

uint64_t find_layer(const Space& space, std::string_view name) {
  for (size_t index = 0; index < space.layers().names.size(); ++index) {
    if (space.names().get(space.layers().names[index]) == name) return uint64_t{2} << index;
  }
  return name == first_layer ? 1 : 0;
}

}  // namespace

template <int D>
uint64_t BasicWorld<D>::add_layer(std::string_view name) {
  const Call call = edit(*data_, "World::add_layer");
  if (!call || !call.require(!name.empty(), "a layer needs a name")) return 0;
  Space& space = data_->space;
  if (const uint64_t existing = find_layer(space, name)) return existing;
  if (!call.require(space.layers().names.size() + 1 < Layers::capacity, "all 64 layers have names")) return 0;
  space.add_layer(name);
  return uint64_t{1} << space.layers().names.size();
}

template <int D>
uint64_t BasicWorld<D>::layer(std::string_view name) const {
  const uint64_t bit = find_layer(data_->space, name);
  if (bit == 0) data_->report("World::layer", "no layer is named \"" + std::string(name) + '"');
  return bit;
}

template <int D>
std::vector<std::string> BasicWorld<D>::layers() const {
  std::vector<std::string> found{std::string(first_layer)};
  for (const uint32_t key : data_->space.layers().names) found.emplace_back(data_->space.names().get(key));
  return found;
}

template <int D>
bool BasicWorld<D>::layers_collide(uint64_t a, uint64_t b) const {
  return data_->space.layers().collide(a, b);
}

template <int D>
void BasicWorld<D>::set_layers_collide(uint64_t a, uint64_t b, bool collide) {
  if (edit(*data_, "World::set_layers_collide")) data_->space.set_layers_collide(a, b, collide);
}

TUMBLE_INSTANTIATE(BasicWorld)

}  // namespace tumble::nd
