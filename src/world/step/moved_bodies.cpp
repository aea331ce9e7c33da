// Which bodies a game has to draw anew.
#include "base/sort.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {

std::vector<uint32_t> SimulatedWorld::moved_bodies() const {
  std::vector<uint32_t> moved(graph.fallen_asleep().begin(), graph.fallen_asleep().end());
  std::erase_if(moved, [&](uint32_t body) { return body >= space.bodies().size(); });
  for (const std::span<const uint32_t> awake : {graph.awake.dynamic(), graph.awake.kinematic()})
    moved.insert(moved.end(), awake.begin(), awake.end());
  if (const size_t slots = space.bodies().size(); moved.size() * 16 > slots) {
    // Many are sorted sooner as flags.
    std::vector<uint8_t> flags(slots);
    for (const uint32_t body : moved) flags[body] = 1;
    moved.clear();
    for (uint32_t body = 0; body < slots; ++body) {
      if (flags[body] != 0) moved.push_back(body);
    }
  } else {
    sort_items(moved);
    moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
  }
  std::erase_if(moved, [&](uint32_t body) { return space.body(body).identity.serial == 0 || space.body(body).hidden; });
  return moved;
}

}  // namespace tumble::core::TUMBLE_DIM
