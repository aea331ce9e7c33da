#include "dynamics/islands/awake_set.hpp"

namespace tumble::core::TUMBLE_DIM {

void AwakeSet::add(uint32_t body) {
  put(rows_.places, body, none);
  put(rows_.idle_times, body);
}

void AwakeSet::list(Space& space, uint32_t body) {
  TUMBLE_ASSERT(is_asleep(space.body(body)));
  Table<uint32_t>& own = space.is_dynamic(body) ? rows_.dynamic : rows_.kinematic;
  space.set_awake(body, true);
  rows_.places.edit(body) = uint32_t(own.size());
  own.push_back(body);
  rows_.idle_times.edit(body) = 0;
}

void AwakeSet::unlist(Space& space, uint32_t body) {
  Table<uint32_t>& own = space.is_dynamic(body) ? rows_.dynamic : rows_.kinematic;
  TUMBLE_ASSERT(space.body(body).awake && own[rows_.places[body]] == body);
  own.edit(rows_.places[body]) = own.back();
  rows_.places.edit(own.back()) = rows_.places[body];
  own.pop_back();
  rows_.places.edit(body) = none;
  space.set_awake(body, false);
}

void AwakeSet::put_in_ring(Space& space, uint32_t body, uint32_t next) {
  unlist(space, body);
  rows_.places.edit(body) = next;
}

bool AwakeSet::is_sound(const SpaceState& space) const {
  Array<uint8_t> followed(space.bodies.size());
  size_t awake = 0;
  for (uint32_t body = 0; body < space.bodies.size(); ++body) {
    const BodyRecord& record = space.bodies[body];
    const uint32_t place = rows_.places[body];
    const bool is_dynamic = record.type == BodyType::Dynamic;
    if (record.awake) {
      const Table<uint32_t>& own = is_dynamic ? rows_.dynamic : rows_.kinematic;
      if (place >= own.size() || own[place] != body) return false;
      ++awake;
    } else if (is_asleep(record)) {
      if (place >= followed.size() || std::exchange(followed[place], 1) != 0) return false;
      const BodyRecord& next = space.bodies[place];
      if (!is_asleep(next) || next.type != record.type || (!is_dynamic && place != body)) return false;
    } else if (place != none) {
      return false;
    }
  }
  return awake == rows_.dynamic.size() + rows_.kinematic.size();
}

}  // namespace tumble::core::TUMBLE_DIM
