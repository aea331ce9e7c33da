// Compiled once for each dimension, as the engine's own files are.
#include "common/kinds.hpp"
#include "world/common/world_base.hpp"

namespace tumble::bindings {

template <int D>
WorldLink* link_of(const BasicWorld<D>& world) {
  return HandleAccess::link(::tumble::detail::WorldData<D>::of(world).template handle<Body<D>>({1, 1}));
}
template WorldLink* link_of(const BasicWorld<TUMBLE_DIMENSIONS>& world);

}  // namespace tumble::bindings
