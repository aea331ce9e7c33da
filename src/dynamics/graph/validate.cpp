// The invariants between the tables of the dynamics.
#include "dynamics/graph/state.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// By body: the first of its sleeping island, or none.
Array<uint32_t> find_rings(const SpaceState& space, const AwakeSet& awake) {
  Array<uint32_t> rings(space.bodies.size(), none);
  for (uint32_t first = 0; first < rings.size(); ++first) {
    if (!is_asleep(space.bodies[first])) continue;
    for (uint32_t body = first; rings[body] == none; body = awake.next_sleeper(body)) rings[body] = first;
  }
  return rings;
}

/// No two constraints of one colour share a dynamic body. Each is active exactly if its dynamic bodies are awake, and
/// lies within one island. Adds each body's colours to `found`.
template <class Constraints>
bool fit_their_bodies(const SpaceState& space, const Constraints& constraints, const Islands& islands,
                      const Array<uint32_t>& rings, Array<uint64_t>& found) {
  for (const auto& entry : constraints.all()) {
    const bool active = constraints.is_active(entry.id);
    int moving = 0;
    for (const uint32_t body : entry.body) {
      if (space.bodies[body].type != BodyType::Dynamic) continue;
      if (entry.color >= color_count || space.bodies[body].awake != active) return false;
      ++moving;
      const uint64_t bit = uint64_t{1} << entry.color;
      if ((std::exchange(found[body], found[body] | bit) & bit) != 0 && !is_overflow(entry.color)) return false;
    }
    const auto [a, b] = entry.body;
    if (moving != (entry.color < first_anchored_color ? 2 : 1)) return false;
    if (moving == 2 && (active ? !islands.may_share(a, b) : rings[a] != rings[b])) return false;
  }
  return true;
}

template <class Constraints>
bool are_colors_listed(const Constraints& constraints, const Array<uint64_t>& found) {
  // A body's bit for an overflow colour outlasts those constraints.
  constexpr uint64_t overflows = uint64_t{1} << shared_overflow_color | uint64_t{1} << anchored_overflow_color;
  for (size_t body = 0; body < found.size(); ++body) {
    if (constraints.colors(body) != (found[body] | (constraints.colors(body) & overflows))) return false;
  }
  return true;
}

}  // namespace

const char* DynamicsState::find_fault(const SpaceState& space) const {
  if (!awake.is_sound(space)) return "the lists of awake and sleeping bodies are broken";
  const Array<uint32_t> rings = find_rings(space, awake);
  Array<uint64_t> colors(rings.size());
  if (!fit_their_bodies(space, contacts, islands, rings, colors)) return "a contact does not fit its bodies";
  if (!are_colors_listed(contacts, colors) || !contacts.is_sound(space)) return "a list of contacts is broken";
  colors.assign(rings.size(), 0);
  if (!fit_their_bodies(space, joints, islands, rings, colors)) return "a joint does not fit its bodies";
  if (!are_colors_listed(joints, colors) || !joints.is_sound(space)) return "a body's list of joints is broken";
  return fills_pool(generators.records, generators.pool) ? nullptr : "a list of free slots is wrong";
}

}  // namespace tumble::core::TUMBLE_DIM
