#include "dynamics/solver/review.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr std::array<float, level_count> gains = [] {
  std::array<float, level_count> all{};
  for (int level = 0; level < level_count; ++level) all[size_t(level)] = gain_at(level);
  return all;
}();

/// Direct solves of so many contacts, whose loops fill the matrix.
float direct_work(uint32_t contacts, int32_t loops) {
  return tuning::direct_work * (float(contacts) + square(float(max(loops, 0))) / 4);
}

// Warm starting makes a light body between a heavy one and the ground a spring with little damping, at any substep.
bool rings(const SolverContext& context, const Strain& strain, float mass_share) {
  const auto velocity = [&](int side) { return context.motions[context.bodies[strain.slot[side]]].velocity; };
  const float restitution = 1 - tuning::ringing_damping * sqrt(mass_share);
  return restitution * length(velocity(0) - velocity(1)) > tuning::least_ringing * context.settings.meter;
}

}  // namespace

void Review::find_errors(const Dynamics& dynamics, const GroupStep& step) {
  const SolverContext& context = step.context;
  Body* bodies = at_least(bodies_, context.body_count);
  Island* islands = at_least(islands_, context.body_count);
  std::fill_n(islands, context.body_count, Island{.tally = none});
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    const uint32_t body = context.bodies[slot];
    const BodyEffort& effort = dynamics.bodies.effort(body);
    bodies[slot] = {.root = context.slot_of_body[dynamics.islands.flat_root(body)],
                    .inverse_mass = max_coordinate(context.frames[slot].inverse_mass),
                    .jointed = dynamics.joints.colors(body) != 0,
                    .jammed = effort.jammed != 0,
                    .direct = effort.direct != 0};
    Island& island = islands[bodies[slot].root];
    island.half_work += half_work(dynamics, body);
    island.alarm = max(island.alarm, effort.alarm);
    island.restless = max<int>(island.restless, effort.restless);
    island.widest = max(island.widest, count_colors(dynamics.contacts.colors(body)));
    island.unsettled |= (context.review_flags[slot] & Unsettled) != 0;
    island.wary |= effort.wary != 0 || island.unsettled;
    island.spare = max<int>(island.spare, effort.spare);
    island.jointed |= bodies[slot].jointed;
    island.untried |= effort.untried != 0;
    island.stale |= effort.level != step.group.level || effort.direct != 0;
  }
  for (const Strain& strain : strains) {
    Body &a = bodies[strain.slot[0]], &b = bodies[strain.slot[1]];
    // It is the lighter body that makes a contact soft. The other's share is what would be left without that.
    const bool a_lighter = a.inverse_mass > b.inverse_mass;
    Body &light = a_lighter ? a : b, &heavy = a_lighter ? b : a;
    const float share = light.inverse_mass > 0 ? heavy.inverse_mass / light.inverse_mass : 1;
    // An overflow asks for nothing.
    const float error = strain.error < 1e30f ? strain.error : 0;
    if (strain.kind == StrainKind::OfJoint) {
      light.joint_error = max(light.joint_error, error);
      // A soft body's load counts as a joint's.
      light.jointed = islands[light.root].jointed = true;
    }
    if (strain.kind == StrainKind::OfDirectLoop) light.links |= error > tuning::linkage_release;
    if (strain.kind == StrainKind::OfSoftLoop && error > 1) {
      light.links = true;
      islands[a.root].loop_error = max(islands[a.root].loop_error, error);
    }
    if (strain.kind != StrainKind::OfContact) continue;
    light.error = max(light.error, error);
    if (error > 1 && !light.direct && !light.jointed && rings(context, strain, share) &&
        !std::exchange(light.rings, true))
      islands[a.root].ringing_contacts += count_colors(dynamics.contacts.colors(context.bodies[&light - bodies]));
    for (Body* body : {&a, &b}) body->bears |= error > 0;
    heavy.error = max(heavy.error, error * share);
    islands[a.root].direct_contacts += (a.direct || b.direct) && error > 0 ? 1 : 0;
  }
  for (Body& body : std::span(bodies, context.body_count)) {
    if (body.jammed) body.error = 0;
    if (!body.direct) islands[body.root].error = max(islands[body.root].error, max(body.error, body.joint_error));
  }
  if (step.group.untried) foresee_errors(dynamics, context);
}

/// Sets each island's `sum` to that of an amount of its bodies, whatever their order. Those that `counts` not get none.
template <class Counts, class Amount>
void Review::add_up(const SolverContext& context, const Counts& counts, const Amount& amount) {
  const std::span<Body> bodies(bodies_.data(), context.body_count);
  for (Island& island : std::span(islands_.data(), context.body_count)) {
    island.largest = 0;
    island.parts = 0;
  }
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    Body& body = bodies[slot];
    const float own = counts(islands_[body.root]) ? amount(slot) : 0;
    body.amount = own < 1e30f ? own : 0;
    islands_[body.root].largest = max(islands_[body.root].largest, body.amount);
  }
  for (const Body& body : bodies) {
    if (body.amount > 0)
      islands_[body.root].parts += uint32_t(min(body.amount / islands_[body.root].largest, 1.0f) * 0x1p20f);
  }
}

/// The error of a body whose contacts bore this impulse in each substep.
float Review::error_under(const SolverContext& context, uint32_t slot, float impulse) const {
  const SolverSettings& settings = context.settings;
  return impulse * bodies_[slot].inverse_mass * settings.contact_softness.give /
         (settings.tolerance * context.frames[slot].length_scale);
}

// In its first step, a load has only begun to reach the ground. All that is still gathering speed has yet to be held
// up, and any body that bears something may have to bear that.
void Review::foresee_errors(const Dynamics& dynamics, const SolverContext& context) {
  add_up(context, std::mem_fn(&Island::untried), [&](uint32_t slot) {
    const Vec gain = context.solver_bodies[slot].velocity.linear - context.motions[context.bodies[slot]].velocity;
    // Loose bodies also gain speed from each other, which no contact has to bear for long.
    const Response& response = context.responses[context.bodies[slot]];
    Vec applied = context.settings.gravity * response.gravity_scale + response.force * response.inverse_mass;
    if (context.accelerations != nullptr) applied += context.accelerations[slot].linear;
    const float most = islands_[bodies_[slot].root].jointed ? infinity : length(applied) * context.settings.time_step;
    return min(length(gain), most) * dynamics.bodies.mass(context.bodies[slot]).mass / float(context.settings.substeps);
  });
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    Body& body = bodies_[slot];
    Island& island = islands_[body.root];
    if (!island.untried) continue;
    context.review_flags[slot] |= Untried;
    if (!body.bears) continue;
    const float caution =
        tuning::foresight * (1 + square(min(tuning::cautious_work / island.work(), float(island.half_work) / 16)));
    body.error = max(body.error, error_under(context, slot, (island.sum() - body.amount) * caution));
    if (!body.direct) island.error = max(island.error, body.error);
  }
}

// A body that is wedged between things that cannot move gives as far however stiff it is, and only pushes the harder.
// That shows as a load far beyond all the weight and momentum of its island. Motors could press so too.
void Review::find_jams(const Dynamics& dynamics, const SolverContext& context) {
  if (std::none_of(bodies_.data(), bodies_.data() + context.body_count,
                   [](const Body& body) { return body.error > 1; }))
    return;
  const auto suspect = [](const Island& island) { return island.tally != none && !island.jointed; };
  add_up(context, suspect, [&](uint32_t slot) {
    const SolverBody& body = context.solver_bodies[slot];
    const auto size = [&](const VelocityOf<float>& velocity) {
      const float mass = dynamics.bodies.mass(context.bodies[slot]).mass;
      return length(velocity.linear) * mass + length(velocity.spin) * sqrt(mass);
    };
    return size(body.drift) + size(body.velocity) / float(context.settings.substeps);
  });
  const auto overload = [&](uint32_t slot, float times) {
    const Island& island = islands_[bodies_[slot].root];
    return suspect(island) && bodies_[slot].error > max(error_under(context, slot, island.sum() * times), 1.0f);
  };
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    Island& island = islands_[bodies_[slot].root];
    // A direct solve reports its whole load on one point.
    const float times =
        (tuning::jam_load + tuning::wedge_load / island.work()) * (bodies_[slot].direct ? contact_points : 1);
    island.jammed |= overload(slot, times);
  }
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    Body& body = bodies_[slot];
    if (!islands_[body.root].jammed || !overload(slot, 1)) continue;
    body.jams = true;
    body.error = 0;
  }
}

// More substeps cost the whole island, so they go by the give that its load sees, and one pinched body may give a few
// times more. Between joints, only the mean by load shows. Loose bodies pile up, so there it is the mean by energy.
void Review::temper_errors(const SolverContext& context) {
  const std::span<Body> bodies(bodies_.data(), context.body_count);
  const auto planned = [](const Island& island) { return island.tally != none; };
  for (int power = 0; power < 3; ++power) {
    add_up(context, planned, [&](uint32_t slot) {
      const Body& body = bodies[slot];
      return power > 0 ? body.amount * body.error
                       : body.error * context.frames[slot].length_scale * reciprocal_or_zero(body.inverse_mass);
    });
    for (Tally& tally : tallies_) tally.moments[power] = islands_[tally.root].sum();
  }
  for (Body& body : bodies) {
    if (islands_[body.root].tally == none) continue;
    Tally& tally = tallies_[islands_[body.root].tally];
    const auto& [load, energy, skew] = tally.moments;
    const float mean = body.jointed ? 2 * energy * reciprocal_or_zero(load) : skew * reciprocal_or_zero(energy);
    const float least = body.error / (body.jointed ? tuning::jointed_pinch : tuning::loose_pinch);
    body.error = max(clamp(mean, least, body.error), body.joint_error);
    if (!body.direct) tally.error = max(tally.error, body.error);
  }
}

void Review::tally_needs(const GroupStep& step) {
  const std::span<Body> bodies(bodies_.data(), step.context.body_count);
  for (Body& body : bodies) {
    if (islands_[body.root].tally == none) continue;
    const float gain = body.error * tuning::plan_margin * gains[size_t(step.group.level)];
    int need = 0;
    while (need < level_count - 1 && gains[size_t(need)] < gain) ++need;
    body.need = uint8_t(need);
    Tally& tally = tallies_[islands_[body.root].tally];
    tally.need = max(tally.need, need);
    // A load that comes through a joint is beyond a direct solve of contacts.
    if (body.jointed) tally.jointed_need = max(tally.jointed_need, need);
  }
  for (const Strain& strain : strains) {
    Body &a = bodies[strain.slot[0]], &b = bodies[strain.slot[1]];
    if (strain.kind != StrainKind::OfContact || !(strain.error > 0) || islands_[a.root].tally == none) continue;
    const uint8_t rank = max(a.jointed ? uint8_t{0} : a.need, b.jointed ? uint8_t{0} : b.need);
    Class& own = tallies_[islands_[a.root].tally].classes[rank];
    ++own.contacts;
    own.loops += &a != &b ? 1 : 0;
    a.rank = max(a.rank, rank);
    b.rank = max(b.rank, rank);
  }
  for (const Body& body : bodies) {
    if (islands_[body.root].tally != none) --tallies_[islands_[body.root].tally].classes[body.rank].loops;
  }
}

Review::Plan Review::best_plan(const Tally& tally, float work, float padding, float direct_price, float budget) {
  const float allowed = allowed_work(work, budget);
  Plan best;
  Class direct{};
  for (int left = tally.need; left >= tally.jointed_need; --left) {
    const float plain = work + direct_work(direct.contacts, direct.loops);
    if (plain > allowed + budget * tuning::direct_allowance) break;
    // What borders on a direct solve gets a margin, or bodies would keep joining and leaving it.
    int level = min(left < tally.need && tally.classes[left].contacts > 0 ? left + 2 : left, top_level);
    while (level > 0 && plain * substep_ratio_at(level) > allowed) --level;
    // Many contacts seldom settle in one step of Newton's method.
    const float price = direct_price * (1 + float(direct.contacts) / float(direct.contacts + tuning::few_contacts));
    const Plan plan{level, left, (work + padding + (plain - work) * price) * substep_ratio_at(level),
                    max(left - level, 0)};
    const bool pays = left == tally.need || left + tuning::direct_benefit <= tally.need;
    if (pays && std::pair(plan.shortfall, plan.work) < std::pair(best.shortfall, best.work)) best = plan;
    direct = {direct.contacts + tally.classes[left].contacts, direct.loops + tally.classes[left].loops};
  }
  return best;
}

void Review::decide(Tally& tally, int level, float budget, bool may_rerun) {
  Island& island = islands_[tally.root];
  const float work = island.work(), direct_price = island.wary ? tuning::max_newton_steps : 1;
  // A body's contacts each take a batch, however empty that is.
  const float padding = max(tuning::batch_work * float(island.widest) - work, 0.0f);
  const float spent =
      (work + padding + direct_work(island.direct_contacts, 0) * direct_price) * substep_ratio_at(level);
  Plan& plan = tally.plan = best_plan(tally, work, padding, direct_price, budget);

  const float damping = direct_work(island.ringing_contacts, 0) * substep_ratio_at(plan.level);
  tally.damps = damping > 0 && !island.wary && !island.jammed && plan.work + damping <= allowed_work(work, budget);

  const bool saves = plan.work <= tuning::worthwhile_saving * spent;
  const bool urgent = tally.error > 1 || tally.damps || island.jammed || (island.unsettled && saves);
  const bool improves = tally.error > tuning::rerun_error && plan.shortfall + 2 <= tally.need - level;
  const bool mends = improves || tally.damps || island.jammed || (island.unsettled && saves);
  tally.reruns = may_rerun && can_rerun(work, budget) && (mends || island.loop_error > tuning::rerun_error);
  // A load that has gone for a moment, as in a bounce, may be back soon.
  if (island.in_turn) island.spare = saves ? island.spare + clamp(level - plan.level, 1, tuning::patience / 2) : 0;
  tally.adopted = urgent || island.spare >= tuning::patience;
  island.restless = tally.adopted || saves ? tuning::restless_reviews : max(island.restless - int(island.in_turn), 0);
  if (tally.adopted) island.spare = 0;
  if (!urgent && plan.direct_above >= tally.need) plan.level = max(plan.level, level - tuning::patience / 2);
}

void Review::apply(Dynamics& dynamics, const GroupStep& step) {
  const SolverContext& context = step.context;
  const bool refreshes = dynamics.space.step_count() % tuning::long_interval == 0;
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    const Body& body = bodies_[slot];
    const Island& island = islands_[body.root];
    if (island.tally == none && !refreshes && !island.untried && !island.unsettled) continue;
    BodyEffort& effort = dynamics.bodies.edit_effort(context.bodies[slot]);
    const BodyEffort before = effort;
    effort.error = island.tally != none ? tallies_[island.tally].error : island.error;
    effort.level = uint8_t(step.group.level);
    effort.spare = uint8_t(island.tally != none ? island.spare : 0);
    if (island.tally != none && tallies_[island.tally].adopted) {
      const Tally& tally = tallies_[island.tally];
      effort.level = uint8_t(tally.plan.level);
      effort.direct = (!body.jointed && body.need > tally.plan.direct_above) || (body.rings && tally.damps) ? 1 : 0;
      const int left = min(tally.plan.level + tally.plan.shortfall, level_count - 1);
      effort.error = min(tally.error, gain_at(left) / gain_at(tally.plan.level) / tuning::plan_margin);
    }
    if (island.tally != none && tallies_[island.tally].reruns) {
      context.deferred[slot] = 1;
      deferred.push_back(context.bodies[slot]);
    }
    const float pinch = island.tally != none ? island.error * reciprocal_or_zero(tallies_[island.tally].error) : 1;
    // An error that was only foreseen must not hide a real one.
    effort.alarm = island.untried ? 1 : alarm_after(effort.error, clamp(pinch, 1.0f, tuning::jointed_pinch));
    effort.restless = uint8_t(island.tally != none ? island.restless : 0);
    if (context.deferred[slot] == 0) {
      effort.untried = 0;
      effort.jammed = uint8_t(effort.jammed - (refreshes && effort.jammed > 0 ? 1 : 0));
      effort.wary = uint8_t(effort.wary - (refreshes && effort.wary > 0 ? 1 : 0));
      effort.linked = uint8_t(effort.linked - (refreshes && effort.linked > 0 ? 1 : 0));
    }
    if (body.links) effort.linked = tuning::linkage_reviews;
    if (body.jams) effort.jammed = tuning::jam_reviews;
    if (island.unsettled) effort.wary = tuning::wary_reviews;
    replanned |= effort.untried != before.untried || effort.level != before.level || effort.direct != before.direct ||
                 context.deferred[slot] != 0 || (body.jointed && (effort.linked == 0) != (before.linked == 0)) ||
                 (effort.restless == 0) != (before.restless == 0) || effort.alarm < step.group.alarm ||
                 (before.alarm <= step.group.alarm && effort.alarm > step.group.alarm);
  }
}

void Review::run(Dynamics& dynamics, const GroupStep& step, bool may_rerun) {
  find_errors(dynamics, step);
  tallies_.clear();
  const int level = step.group.level;
  for (uint32_t slot = 0; slot < step.context.body_count; ++slot) {
    Island& island = islands_[slot];
    const bool spends = level > 0 || island.direct_contacts > 0 ||
                        (island.stale && dynamics.space.step_count() % tuning::long_interval == 0);
    island.in_turn = is_in_turn(island.restless > 0 && !step.group.lean, dynamics.space.step_count());
    const float error = max(island.error, island.loop_error);
    const bool due = island.unsettled || (island.in_turn ? spends || error > 1 : error > island.alarm);
    if (bodies_[slot].root != slot || !due) continue;
    island.tally = uint32_t(tallies_.size());
    tallies_.push_back({.root = slot});
  }
  if (!tallies_.empty()) {
    find_jams(dynamics, step.context);
    temper_errors(step.context);
    tally_needs(step);
  }
  for (Tally& tally : tallies_) decide(tally, level, dynamics.settings().budget, may_rerun);
  apply(dynamics, step);
}

}  // namespace tumble::core::TUMBLE_DIM
