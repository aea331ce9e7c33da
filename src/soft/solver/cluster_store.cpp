// Makes the next shapes of a cluster's soft bodies from its working memory.
#include "base/sort.hpp"
#include "soft/solver/cluster.hpp"
#include "soft/solver/dents.hpp"
#include "soft/solver/obstacles.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// As the kernels store them: with no denormals and no negative zero.
template <class T>
TUMBLE_INLINE T stored(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return abs(value) < 1e-17f ? 0 : value;
  } else {
    for (int axis = 0; axis < dim; ++axis) value[axis] = stored(value[axis]);
    return value;
  }
}

void add_to(SoftTouch& sum, const SoftTouch& touch) {
  sum.touching |= touch.touching;
  sum.impulse += touch.impulse;
  sum.friction += touch.friction;
  sum.approach_speed = sum.weight > 0 ? max(sum.approach_speed, touch.approach_speed) : touch.approach_speed;
  sum.weight += touch.weight;
  sum.point += touch.point;
  sum.normal += touch.normal;
}

void note_touch(Array<SoftTouch>& touches, const SoftTouch& touch) {
  SoftTouch* found = std::ranges::lower_bound(touches, touch.collider, {}, &SoftTouch::collider);
  if (found != touches.end() && found->collider == touch.collider)
    add_to(*found, touch);
  else
    touches.insert(found, touch);
}

/// That of a rigid body in its shape, for an angular momentum over its mass.
Angular spin_of(const SoftMotion& motion, std::span<const float> shares, const Angular& momentum) {
  Inertia inertia{};
  for (size_t i = 0; i < shares.size(); ++i) inertia = inertia + point_inertia(motion.positions[i]) * shares[i];
#if TUMBLE_DIMENSIONS == 2
  return momentum * reciprocal_or_zero(inertia);
#else
  // A straight rope has no inertia about itself.
  Matrix<3, double> matrix;
  for (int axis = 0; axis < dim; ++axis)
    matrix.column[axis] =
        cast<double>(inertia * unit_axis(axis) + unit_axis(axis, 1e-6f * (inertia.xx + inertia.yy + inertia.zz)));
  return cast<float>(solved(matrix, cast<double>(momentum)));
#endif
}

void untwist(SoftMotion& motion, std::span<const float> shares, const Angular& twist) {
  const Angular spin = spin_of(motion, shares, twist);
  for (size_t i = 0; i < shares.size() && is_finite(spin); ++i)
    motion.velocities[i] = stored(motion.velocities[i] - cross(spin, motion.positions[i]));
}

/// Takes a share off all motion but that of a rigid body with the same momentum and angular momentum. Dry friction
/// takes up to `stopped` more off each speed.
void damp_within(SoftMotion& motion, std::span<const float> shares, float kept, float stopped) {
  Angular momentum{};
  for (size_t i = 0; i < shares.size(); ++i) momentum += cross(motion.positions[i], motion.velocities[i]) * shares[i];
  const Angular spin = spin_of(motion, shares, momentum);
  Vec drift;
  for (size_t i = 0; i < shares.size(); ++i) {
    const Vec own = motion.velocities[i] - cross(spin, motion.positions[i]);
    const Vec lost = own * min(1 - kept + stopped / sqrt(length_squared(own) + 1e-30f), 1.0f);
    motion.velocities[i] -= lost;
    drift += lost * shares[i];
  }
  for (Vec& velocity : motion.velocities) velocity = stored(velocity + drift);
}

}  // namespace

void SoftCluster::gather_touches(bool at_end) {
  const float near = tuning::slop * state_.meter / 2;
  for (const ObstacleRun& run : state_.runs) {
    SoftTouch touch = touch_of(state_, run);
    touch.touching &= at_end;
    if (touch.weight > 0) note_touch(state_.members[state_.counterparts[run.counterpart].member].entry->touches, touch);
  }
  for (size_t index = 0; index < state_.contacts.size();) {
    const uint32_t which = state_.contacts[index].counterpart;
    const Counterpart& counterpart = state_.counterparts[which];
    SoftTouch sum{counterpart.collider};
    for (; index < state_.contacts.size() && state_.contacts[index].counterpart == which; ++index) {
      SoftContact& contact = state_.contacts[index];
      if (counterpart.other == counterpart.member || !(contact.touching || contact.impulse > 0)) continue;
      const bool lies_near =
          at_end && with_view(state_, contact, [](auto view) { return view.template separation<true>(); }) < near;
      if (contact.impulse == 0 && (!lies_near || counterpart.one_way != Vec{})) continue;
      Vec point = contact.normal * -contact.radius;
      for (int i = 0; i < contact.own; ++i)
        point += (state_.at[contact.row[i]].value + state_.insets[contact.row[i]]) * contact.weight[i];
      const float weight = contact.impulse + 1e-20f;
      add_to(sum, {none, lies_near, contact.impulse, contact.friction, contact.approach_speed, weight, point * weight,
                   contact.normal * weight});
    }
    if (sum.weight == 0) continue;
    SoftEntry& entry = *state_.members[counterpart.member].entry;
    note_touch(entry.touches, sum);
    if (counterpart.other == none) continue;
    note_touch(state_.members[counterpart.other].entry->touches,
               {entry.collider, sum.touching, sum.impulse, -sum.friction, sum.approach_speed, sum.weight,
                sum.point - counterpart.center * sum.weight, -sum.normal});
  }
}

void SoftCluster::store_proxies() {
  for (const Member& member : state_.members) member.entry->next->soft.motion.loads.clear();
  const float rate = float(rigid_substeps_) / state_.time_step;
  for (const Proxy& proxy : state_.proxies) {
    if (proxy.walker != nullptr) {
      proxy.walker->gain = proxy.gain.linear;
      proxy.walker->shift = proxy.gain.linear != Vec{}
                                ? proxy.travel - state_.space().motion(proxy.body).velocity * state_.time_step
                                : Vec{};
    }
    const auto per_second = [&](const VelocityOf<float>& gain) {
      const VelocityOf<float> scaled{stored(gain.linear * rate), stored(gain.spin * rate)};
      return is_finite(scaled.linear) && is_finite(scaled.spin) ? scaled : VelocityOf<float>{};
    };
    if (proxy.slot == none) continue;
    state_.members[0].entry->next->soft.motion.loads.push_back(
        {{proxy.body, state_.space().body(proxy.body).identity.generation},
         per_second(proxy.gain),
         per_second(proxy.held)});
  }
}

void SoftCluster::store_pins(const Member& member) {
  SoftShape& next = member.entry->next->soft;
  for (Pin& pin : next.setup.pins) pin.force = {};
  if (next.setup.pins.empty()) return;
  // What the tethers have pulled, the first pin of their anchor bears. The pace is free to hold it.
  SoftRow* pulled = &state_.pace[member.rows.begin];
  for (const Hold& hold : member.holds.of(state_.holds)) state_.pace[hold.row] = {};
  for (uint32_t index = 0; index < member.tethers().size(); ++index) {
    const TetherBlock& block = member.tethers()[index];
    for (uint32_t lane = 0; lane < block.count; ++lane) {
      const float mass = member.mass_of(block.point[0][lane]);
      for (int axis = 0; axis < dim; ++axis)
        pulled[block.point[1][lane]].value[axis] += state_.pulls[member.first_pull + index].along[axis][lane] * mass;
    }
  }
  for (const Hold& hold : member.holds.of(state_.holds)) {
    if (hold.pin == none) continue;
    const Vec force = -(hold.impulse + std::exchange(state_.pace[hold.row].value, {})) / state_.time_step;
    next.setup.pins[hold.pin].force = is_finite(force) ? stored(force) : Vec{};
  }
}

void SoftCluster::find_tears(const Member& member) {
  const float strength = member.material->tear_strength;
  Array<Tear>& tears = member.entry->tears;
  // A loose segment would be halved without end, as its crumbs jam on each other.
  const bool loose = member.rows.size() == 2 && member.holds.size() < 2;
  for (uint32_t particle = 0; member.is_rope() && !loose && particle + 1 < member.rows.size(); ++particle) {
    const float tension = state_.tensions[member.rows.begin + particle];
    if (tension > strength) tears.push_back({tension - strength, particle, particle + 1});
  }
  const float* notes = state_.notes.data() + member.first_note;
  const SoftRow* rows = &state_.at[member.rows.begin];
  for (const SpringBlock& block : member.model->springs.blocks) {
    for (uint32_t lane = 0; lane < block.count; ++lane) {
      const uint32_t a = block.point[0][lane], b = block.point[1][lane];
      const float force = notes[lane] / ((rows[a].inverse_mass + rows[b].inverse_mass) * square(state_.substep));
      // A sliver is no weaker than its neighbours.
      const float width =
          max(block.value[SpringBreadth][lane] * block.value[SpringLength][lane], member.model->edge / 2);
      if (force > strength * width) tears.push_back({force / width - strength, a, b});
    }
    notes += block_lanes;
  }
}

// Narrow kernels pass over the spare lanes.
void SoftCluster::store_slack(const Member& member) {
  Array<float>& kept = member.entry->next->soft.motion.slack;
  kept.resize(member.slack_count());
  const float* from = state_.slack.data() + member.first_slack;
  float* to = kept.data();
  const auto keep = [&](const auto& block) {
    for (uint32_t lane = 0; lane < block_lanes; ++lane) to[lane] = from[lane] > 1e-12f ? from[lane] : 0;
    std::fill(to + block.count, to + block_lanes, to[block.count - 1]);
    from += block_lanes;
    to += block_lanes;
  };
  std::ranges::for_each(member.model->springs.blocks, keep);
  std::ranges::for_each(member.tethers(), keep);
}

void SoftCluster::store_member(const Member& member) {
  SoftEntry& entry = *member.entry;
  const SoftModel& model = *member.model;
  const SoftMotion& before = entry.shape->motion;
  SoftMotion& motion = entry.next->soft.motion;
  const SoftRow *at = &state_.at[member.rows.begin], *velocity = &state_.velocity[member.rows.begin];
  VecOf<double> center, drift;
  double total = 0;
  for (uint32_t i = 0; i < model.size(); ++i) {
    center += cast<double>(at[i].value) * double(model.shares[i]);
    drift += cast<double>(velocity[i].value) * double(model.shares[i]);
    total += model.shares[i];
  }
  entry.shift = stored(cast<float>(center / total));
  entry.velocity = stored(cast<float>(drift / total));
  motion.positions.resize(model.size());
  motion.velocities.resize(model.size());
  motion.moves.resize(model.size());
  const bool turned = entry.start.at.rotation != Rotation{};
  float travel = 0, mean = 0;
  for (uint32_t i = 0; i < model.size(); ++i) {
    const Vec move = at[i].value - (turned ? entry.start.at.rotation * before.positions[i] : before.positions[i]);
    travel = max(length_squared(move), travel);
    mean += length_squared(move) * model.shares[i];
    motion.moves[i] = move;
    motion.positions[i] = stored(at[i].value - entry.shift);
    motion.velocities[i] = stored(velocity[i].value - entry.velocity);
  }
  if (member.pressure > 0) untwist(motion, model.shares, member.twist);
  if (const float damping = member.material->internal_damping.value_or(0); damping > 0)
    damp_within(motion, model.shares, decay(min(damping * state_.time_step, 1e6f)),
                model.type() == SoftType::Cloth ? tuning::thread_friction * state_.meter * state_.time_step : 0);
  motion.effort = member.effort;
  if (!(motion.effort.error < 1e30f)) motion.effort.error = 0;
  store_slack(member);
  motion.burdens.clear();
  for (uint32_t i = 0; i < model.size() && !state_.supports.empty(); ++i) {
    const Support& support = state_.supports[member.rows.begin + i];
    if (!(support.until > state_.time && support.burden > 1e-17f && support.burden < 1e17f)) continue;
    motion.burdens.resize(model.size());
    motion.burdens[i] = support.burden;
  }
  const uint32_t first = member.is_rope() ? member.rows.begin : 0, end = member.is_rope() ? member.rows.end : 0;
  motion.tensions.assign(state_.tensions.data() + first, state_.tensions.data() + end);
  motion.presses.assign(state_.presses.data() + first, state_.presses.data() + end);
  motion.dents = before.dents;
  if (member.material->yield_strain < infinity) deepen_dents(model, member.material->yield_strain, motion);
  if (member.material->tear_strength < infinity) find_tears(member);
  store_pins(member);
  entry.next->refresh();
  const bool sound = is_finite(entry.shift) && length(entry.velocity) + entry.next->soft.top_speed < 1e15f &&
                     entry.next->outer_radius < 1e7f / 2;
  // A few particles may tremble in a fold for ever.
  entry.travel = sound
                     ? clamp(sqrt(mean) / tuning::trembling_share, sqrt(travel) / tuning::most_trembling, sqrt(travel))
                     : infinity;
}

}  // namespace tumble::core::TUMBLE_DIM
