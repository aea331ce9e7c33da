// Putting idle islands to sleep and waking them. Only indices move: a sleeper keeps its contacts and their impulses.
#include "base/sort.hpp"
#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

void Dynamics::list_awake(uint32_t body) {
  awake.list(space, body);
  islands.isolate(body);
  outdate_plan();
}

void Dynamics::wake(uint32_t body) {
  awake.write_idle_times().edit(body) = 0;
  if (space.body(body).awake || !awake.holds(body)) return;
  uint32_t member = body;
  do {
    const uint32_t next = awake.next_sleeper(member);
    list_awake(member);
    islands.join(member, body);
    const bool dynamic = space.is_dynamic(member);
    space.for_body_pairs(member, [&](uint32_t pair, int side) {
      space.activate_pair(pair);
      if (side == 1) for_contacts(pair, [&](uint32_t contact) { contacts.set_active(contact, true); });
    });
    for_joints(member, [&](uint32_t joint, int /*side*/) {
      if (!dynamic || !joints.record(joint).linked) return;
      joints.set_active(joint, true);
      mark_joints_changed();
    });
    member = next;
  } while (member != body);
}

void Dynamics::wake_joined(uint32_t body) {
  for_joints(body, [&](uint32_t joint, int side) {
    const uint32_t other = joints.record(joint).body[1 - side];
    if (space.is_dynamic(other)) wake(other);
  });
}

void Dynamics::wake_all() {
  for (uint32_t body = 0; body < bodies.size(); ++body) {
    if (space.is_dynamic(body)) wake(body);
  }
}

void Dynamics::wake_towed() {
  for (const uint32_t body : awake.kinematic()) {
    if (is_moving(body)) wake_joined(body);
  }
}

void Dynamics::put_to_sleep(std::span<const uint32_t> island) {
  outdate_plan();
  fallen_asleep_.insert(fallen_asleep_.end(), island.begin(), island.end());
  uint32_t previous = island.back();
  for (const uint32_t body : island) {
    awake.put_in_ring(space, body, std::exchange(previous, body));
    space.write_motions().edit(body).stop();
    bodies.clear_force(body);
    // Its fat bounds may have just changed, so its pairs get one more look before they retire.
    space.for_colliders(body, [&](uint32_t collider) { space.mark_dirty(collider); });
    if (!space.is_dynamic(body)) continue;
    space.for_body_pairs(body, [&](uint32_t pair, int side) {
      if (side == 1) for_contacts(pair, [&](uint32_t contact) { contacts.set_active(contact, false); });
    });
    for_joints(body, [&](uint32_t joint, int /*side*/) {
      if (!joints.record(joint).linked) return;
      joints.set_active(joint, false);
      mark_joints_changed();
    });
  }
}

void Dynamics::sleep_now(uint32_t body) {
  update_masses();
  targets.cancel(body);
  if (!space.body(body).awake) return;
  island_.assign(1, body);
  // An island is found by a search here, since rebuilding them all for each call would be quadratic.
  uint8_t* found = at_least(marks_, bodies.size());
  found[body] = 1;
  const auto enqueue = [&](uint32_t other) {
    if (space.is_dynamic(other) && !std::exchange(found[other], uint8_t{1})) island_.push_back(other);
  };
  for (size_t next = 0; next < island_.size() && space.is_dynamic(body); ++next) {
    const uint32_t member = island_[next];
    space.for_body_pairs(member, [&](uint32_t pair, int side) {
      if (space.pair(pair).first_contact != none) enqueue(space.pair_entry(pair).body[1 - side]);
    });
    for_joints(member, [&](uint32_t joint, int side) {
      if (joints.record(joint).linked) enqueue(joints.record(joint).body[1 - side]);
    });
  }
  for (const uint32_t member : island_) found[member] = 0;
  put_to_sleep(island_);
  islands.mark_damaged();
}

void Dynamics::rebuild_islands(Workers& workers) {
  const auto for_each = [&](const auto& items, const auto& visit) {
    workers.for_pieces(uint32_t(items.size()), 2048, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      for (uint32_t i = begin; i < end; ++i) visit(items[i]);
    });
  };
  const auto join = [&, alone = workers.count() == 1](const auto& entry) {
    if (entry.color >= first_anchored_color) return;
    if (alone)
      islands.join(entry.body[0], entry.body[1]);
    else
      islands.join_shared(entry.body[0], entry.body[1]);
  };
  for_each(awake.dynamic(), [&](uint32_t body) { islands.isolate(body); });
  for_each(contacts.active(), join);
  for_each(joints.active(), join);
  for (const auto [a, b] : ties) islands.join(a, b);
  for_each(awake.dynamic(), [&](uint32_t body) { islands.flatten(body); });
  islands.mark_rebuilt();
  outdate_plan();
}

void Dynamics::sleep_idle_islands(Workers& workers) {
  // Finding exact islands costs a pass over the awake constraints, so it is not done in every step.
  constexpr uint64_t steps_between_checks = 4, steps_between_splits = 32;
  if (space.step_count() % steps_between_checks != 0) return;
  const auto idle = [&](uint32_t body) {
    // Most awake bodies are on the move, and their settings need not be fetched.
    const float time = awake.idle_time(body);
    return settings_.sleep && time > 0 && time > bodies.settings(body).sleep_time.value_or(settings_.sleep_time);
  };
  for (size_t place = awake.kinematic().size(); place-- > 0;) {
    const uint32_t body = awake.kinematic()[place];
    if (idle(body)) put_to_sleep({&body, 1});
  }
  const bool any_idle = settings_.sleep && std::ranges::any_of(awake.dynamic(), idle);
  if (islands.needs_rebuild() && (any_idle || space.step_count() % steps_between_splits == 0)) rebuild_islands(workers);
  if (!any_idle) return;

  uint8_t* restless = at_least(marks_, bodies.size());
  for (const uint32_t body : awake.dynamic()) restless[islands.root(body)] |= !idle(body);
  sleepers_.clear();
  for (const uint32_t body : awake.dynamic()) {
    if (!restless[islands.root(body)]) sleepers_.push_back({islands.root(body), body});
  }
  for (const uint32_t body : awake.dynamic()) restless[body] = 0;
  sort_items(sleepers_);
  for (size_t first = 0; first < sleepers_.size(); first += island_.size()) {
    island_.clear();
    for (size_t i = first; i < sleepers_.size() && sleepers_[i].root == sleepers_[first].root; ++i) {
      island_.push_back(sleepers_[i].body);
    }
    put_to_sleep(island_);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
