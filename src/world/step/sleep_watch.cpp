#include "world/step/sleep_watch.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

SleepState state_of(const Dynamics& dynamics, uint32_t body) {
  if (!dynamics.space.body(body).awake) return SleepState::Asleep;
  return dynamics.settings().sleep && dynamics.awake.idle_time(body) > 0 ? SleepState::Sleepy : SleepState::Awake;
}

void tell(WorldBase& world, uint32_t body, SleepState state) {
  const BodyRecord& record = world.space.body(body);
  if (!record.enabled || record.hidden || record.type == BodyType::Static) return;
  world.events.add(SleepEvent{world.space.step_count(), world.body_handle(body), state}, world.body_party(body));
}

}  // namespace

void SleepWatch::update(const WorldBase& world) {
  const bool needed = asked || world.events.listeners.any(Topic::Wake, Topic::Sleep);
  if (std::exchange(following_, needed) == needed) return;
  told_.clear();
  restless_.clear();
  for (uint32_t body = 0; body < world.space.bodies().size(); ++body) assume_told(*world.dynamics, body);
}

void SleepWatch::assume_told(const Dynamics& dynamics, uint32_t body) {
  if (following_ && put(told_, body, state_of(dynamics, body)) != SleepState::Asleep) restless_.push_back(body);
}

void SleepWatch::report(WorldBase& world) {
  update(world);
  if (!following_) return;
  const Dynamics& dynamics = *world.dynamics;
  told_.resize(world.space.bodies().size(), SleepState::Asleep);
  for (const std::span<const uint32_t> awake : {dynamics.awake.dynamic(), dynamics.awake.kinematic()}) {
    for (const uint32_t body : awake) {
      if (told_[body] == SleepState::Asleep) restless_.push_back(body);
    }
  }
  restless_.sort_distinct();
  for (const uint32_t body : restless_) {
    const SleepState now = state_of(dynamics, body), before = told_[body];
    if (now == before) continue;
    told_.edit(body) = now;
    if (before == SleepState::Asleep) tell(world, body, SleepState::Awake);
    if (now != SleepState::Awake) tell(world, body, now);
  }
  restless_.erase_if([&](uint32_t body) { return told_[body] == SleepState::Asleep; });
}

}  // namespace tumble::core::TUMBLE_DIM
