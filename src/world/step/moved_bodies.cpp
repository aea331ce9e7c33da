// Which bodies a game has to draw anew.
#include "base/sort.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

Array<uint32_t> SimulatedWorld::moved_bodies() const {
  const size_t slots = space.bodies().size();
  const std::span<const uint32_t> lists[] = {graph.fallen_asleep(), graph.awake.dynamic(), graph.awake.kinematic()};
  const size_t count = lists[0].size() + lists[1].size() + lists[2].size();
  // Many are sorted sooner by putting each in its own place.
  const bool many = count * 16 > slots;
  Array<uint32_t> moved;
  moved.resize(many ? slots : count, none);
  uint32_t* place = moved.data();
  for (const std::span<const uint32_t> list : lists) {
    for (const uint32_t body : list) {
      if (body < slots) *(many ? moved.data() + body : place++) = body;
    }
  }
  if (!many) sort_items(moved);
  size_t kept = 0;
  for (const uint32_t body : moved) {
    if (body == none || (kept > 0 && moved[kept - 1] == body)) continue;
    if (space.body(body).identity.serial != 0 && !space.body(body).hidden) moved[kept++] = body;
  }
  moved.resize(kept);
  return moved;
}

}  // namespace tumble::core::TUMBLE_DIM
