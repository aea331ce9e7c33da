// The substeps of a cluster.
#include "soft/solver/cluster.hpp"

#include "math/safe_turn.hpp"
#include "soft/solver/effort.hpp"
#include "soft/solver/forces.hpp"
#include "soft/solver/mounts.hpp"
#include "soft/solver/obstacles.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Speed = VelocityOf<float>;
using core::operator*;

Speed operator+(const Speed& a, const Speed& b) { return {a.linear + b.linear, a.spin + b.spin}; }
Speed operator-(const Speed& a, const Speed& b) { return {a.linear - b.linear, a.spin - b.spin}; }
Speed operator*(const Speed& a, float scale) { return {a.linear * scale, a.spin * scale}; }

/// Of its moves in this substep, about its centre and over its mass.
Angular angular_momentum(const ClusterState& state, const Member& member) {
  Vec center, move;
  Angular sum{};
  for (uint32_t particle = 0; particle < member.rows.size(); ++particle) {
    const uint32_t row = member.rows.begin + particle;
    const float share = member.model->shares[particle];
    const Vec from = state.last[row].value, own = (state.at[row].value - from) * share;
    sum += cross(from, own);
    center += from * share;
    move += own;
  }
  return (sum - cross(center, move)) / state.substep;
}

}  // namespace

/// Calls `work(runner, member)`, with a runner that is shared only for a large one.
template <class Work>
void SoftCluster::for_members(Runner& runner, const Work& work) {
  runner.each(uint32_t(state_.members.size()), [&](uint32_t index) {
    Runner alone;
    if (!state_.members[index].large) work(alone, state_.members[index]);
  });
  for (Member& member : state_.members) {
    if (member.large) work(runner, member);
  }
}

int SoftCluster::choose_count() const {
  float rate = 0;
  for (const Member& member : state_.members) rate = max(rate, max(member.effort.rate, member.least_rate));
  // A little is taken off, or rounding could add one to the most.
  return int(max(std::ceil(min(rate, state_.top_rate) * state_.time_step / float(rigid_substeps_) - 1e-3f), 1.0f));
}

void SoftCluster::load(Runner& runner) {
  runner.each(uint32_t(state_.members.size()), [&](uint32_t index) { load_member(state_.members[index]); });
  runner.each(1, [&](uint32_t /*job*/) {
    counts_[0] = choose_count();
    for (const Proxy& proxy : state_.proxies) {
      if (proxy.slot != none)
        rigid_->solver_bodies[proxy.slot].drift = rigid_->solver_bodies[proxy.slot].drift + proxy.gain + proxy.held;
    }
  });
}

// The kick has repeated the last substep's gain, and added all other forces at once. The part of that gain which bore
// those is spread over the substep again, or a body at rest would sink at its start and rise at its end.
void SoftCluster::take_over(Proxy& proxy, int substep) const {
  const SolverBody& body = rigid_->solver_bodies[proxy.slot];
  const ProgressOf<float>& progress = rigid_->progress[proxy.slot];
  progress.update(proxy.root);
  const Rotation turned = normalized(progress.rotation * inverse(proxy.rotation));
  proxy.turn += (turned * inverse(proxy.turned)).angle();
  proxy.turned = turned;
  proxy.travel = progress.shift;

  const Motion& start = rigid_->motions[proxy.body];
  const Speed before =
      substep > 0
          ? proxy.ended
          : Speed{start.velocity, scaled_spin(rigid_->responses[proxy.body].spin, start.at.rotation, start.spin)};
  const Speed free = body.velocity - proxy.gain, others = free - before;
  const float mass = state_.dynamics->bodies.mass(proxy.body).mass;
  const auto product = [&](const Speed& a, const Speed& b) {
    return dot(a.linear, b.linear) * mass + dot(a.spin, b.spin);
  };
  const auto borne_by = [&](const Speed& change) {
    return clamp(-product(change, proxy.gain) * reciprocal_or_zero(product(proxy.gain, proxy.gain)), 0, 1);
  };
  const float seconds = rigid_->settings.substep, borne = borne_by(others);
  const Vec fall = state_.dynamics->settings().gravity * (rigid_->responses[proxy.body].gravity_scale * seconds);
  proxy.give = proxy.gain * (min(borne_by(others - Speed{fall, {}}), borne) * seconds);
  proxy.kept = proxy.gain * borne;
  proxy.base = free + proxy.kept;
  proxy.last_held = proxy.held;
  proxy.gain = proxy.sum = proxy.held = {};
}

void SoftCluster::begin_substep(int substep) {
  const float seconds = state_.time_step / float(rigid_substeps_);
  state_.substep = seconds / float(counts_[size_t(substep)]);
  state_.time = seconds * float(substep);
  for (Proxy& proxy : state_.proxies) {
    if (proxy.slot != none) take_over(proxy, substep);
  }
  if (has_ropes_ && rigid_ != nullptr) find_mounts(state_, *rigid_);
  for (Member& member : state_.members) {
    apply_effort(state_, member);
    if (member.forced) find_accelerations(state_, member, seconds, areas_);
  }
  planned_ &= std::ranges::none_of(state_.contacts, &SoftContact::others);
}

/// `share` of the rigid substep will have passed.
void SoftCluster::move_proxies(float share) {
  for (Proxy& proxy : state_.proxies) {
    if (proxy.walker != nullptr) proxy.base.linear += proxy.walker->falling * state_.substep;
    const Speed velocity = proxy.base + proxy.gain - proxy.kept * share;
    proxy.last_travel = proxy.travel;
    proxy.last_turn = proxy.turn;
    proxy.travel += velocity.linear * state_.substep;
    proxy.turn += (proxy.steady_spin + proxy.root.spin(velocity.spin)) * state_.substep;
  }
}

void SoftCluster::solve_holds(const Member& member, bool with_yielding) {
  const float rate = 1 / state_.substep;
  for (Hold& hold : std::span(state_.holds).subspan(member.holds.begin, member.holds.size())) {
    Proxy* proxy = hold.proxy != none && state_.proxies[hold.proxy].yields ? &state_.proxies[hold.proxy] : nullptr;
    if (proxy != nullptr && !with_yielding) continue;
    SoftRow& row = state_.at[hold.row];
    const auto [target, arm] = state_.target_of(hold);
    Vec error = target - row.value;
    if (!(length_squared(error) > square(hold.reach))) continue;
    if (hold.reach > 0) error *= 1 - hold.reach / length(error);
    const Vec impulse =
        error / (proxy != nullptr ? row.inverse_mass + proxy->response(arm, normalized(error)) : row.inverse_mass);
    row.value += impulse * row.inverse_mass;
    if (proxy != nullptr) proxy->push(arm, -impulse, rate);
    hold.impulse += impulse * rate;
  }
}

/// A substep that is measured `stands_for` so many.
void SoftCluster::move_member(Runner& runner, Member& member, int stands_for) {
  const SoftKernels& kernels = *state_.kernels;
  const SoftModel& model = *member.model;
  // Only work that has been claimed may read what changes from one substep to the next.
  std::optional<SoftPass> figures;
  const auto pass = [&]() -> const SoftPass& {
    if (!figures)
      figures.emplace(pass_of(state_, member)).notes =
          stands_for > 0 ? state_.notes.data() + member.first_note : nullptr;
    return *figures;
  };
  const auto on_rows = [&](auto kernel) {
    runner.all(member.items(), [&](uint32_t begin, uint32_t end) { kernel(pass(), begin, end); });
  };
  const auto on_blocks = [&](auto kernel, const auto* blocks) {
    return [&, kernel, blocks](uint32_t begin, uint32_t end) { kernel(pass(), blocks, begin, end); };
  };
  if (member.pressure > 0) runner.by_color(model.faces.colors, on_blocks(kernels.pressure, model.faces.blocks.data()));
  on_rows(kernels.predict);
  if (model.type() == SoftType::Solid) {
    const CellBlock* cells =
        member.first_cell != none ? &state_.dented_cells[member.first_cell] : model.cells.blocks.data();
    runner.by_color(model.cells.colors, on_blocks(cells->count <= 8 ? narrow_->cells : kernels.cells, cells));
    on_rows(kernels.place);
  } else if (model.type() == SoftType::Cloth) {
    // Later, a held particle already moves with what holds it.
    runner.each(1, [&](uint32_t /*job*/) {
      if (state_.time == 0) solve_holds(member, false);
    });
    runner.all(uint32_t(member.tethers().size()), on_blocks(kernels.tethers, member.tethers().data()));
    // Taut springs that are solved one after another leave a torque, which would roll it away.
    const auto add_twist = [&](float times) {
      if (member.pressure == 0 || stands_for == 0) return;
      runner.each(1, [&](uint32_t /*job*/) { member.twist += angular_momentum(state_, member) * times; });
    };
    add_twist(-float(stands_for));
    if (member.material->bend_stiffness > 0)
      runner.by_color(model.hinges.colors, on_blocks(kernels.hinges, model.hinges.blocks.data()));
    runner.by_color(model.springs.colors, on_blocks(kernels.springs, model.springs.blocks.data()));
    add_twist(float(stands_for));
  }
}

void SoftCluster::search() {
  if (searched_) gather_touches(false);
  search_.run(!std::exchange(searched_, true));
  planned_ = false;
}

/// Returns how far it moved anything. With `settled`, the ropes' system has solved those that it has.
float SoftCluster::solve_contacts(Range contacts, bool settled, bool takes) {
  float most = 0;
  for (SoftContact& contact : std::span(state_.contacts).subspan(contacts.begin, contacts.size())) {
    if (settled && contact.direct && (contact.others > 0 || ropes_.is_taut(contact))) continue;
    const float depth = with_view(
        state_, contact, [&](auto view) { return view.is_pushing() || view.review() ? view.solve(takes) : 0; });
    most = max(depth, most);
    crowded_ |= depth > tuning::soft_crowding * contact.radius;
  }
  return most;
}

float SoftCluster::solve_firm(bool settled, bool takes) {
  float most = 0;
  uint32_t next = state_.firm.begin;
  for (ObstacleRun& run : state_.runs) {
    most = max(solve_contacts({std::exchange(next, run.after), run.after}, settled, takes), most);
    most = max(solve_obstacle(state_, run, takes, unsure_), most);
  }
  return max(solve_contacts({next, state_.firm.end}, settled, takes), most);
}

// What does not yield has the last word, and the first too if anything may rest on what it bears.
float SoftCluster::solve_contacts(bool settled) {
  const float first = state_.supports.empty() ? 0 : solve_firm(settled, true);
  search_.promote_pairs();
  crowded_ = false;
  const float woken = solve_contacts({state_.firm.end, uint32_t(state_.contacts.size())}, settled, true);
  const float second = solve_contacts({0, state_.firm.begin}, settled, true);
  const bool crowded = crowded_;
  const float last = solve_firm(settled, false);
  crowded_ = crowded;
  return max(max(first, woken), max(second, last));
}

void SoftCluster::collide(float share) {
  if (!searched_ || search_.is_due()) search();
  if (has_ropes_ && !std::exchange(planned_, true)) ropes_.plan();
  const bool settled = has_ropes_ && ropes_.solve();
  float margin = infinity;
  for (const Member& member : state_.members) margin = min(margin, member.margin);
  const bool struck = solve_contacts(settled) > (1 - tuning::soft_stray) * margin;
  // A blow may have sent particles past all that was looked at.
  if ((struck || has_ropes_) && search_.is_due()) {
    search();
    solve_contacts(false);
  }
  // One pass may push a layer through the next, or rock a crate as it lands.
  for (int pass = 0; pass < tuning::crowded_passes && crowded_; ++pass) solve_contacts(settled);
  for (const Member& member : state_.members) {
    if (!member.is_rope()) solve_holds(member, true);
  }
  for (Proxy& proxy : state_.proxies) {
    if (proxy.turn != proxy.last_turn)
      proxy.turned = normalized(safe_turn(proxy.turn - proxy.last_turn) * proxy.turned);
    proxy.sum = proxy.sum + (proxy.gain - proxy.kept * share);
  }
  state_.time += state_.substep;
}

// A rigid body moves at the mean of its velocities, and is then given the last.
void SoftCluster::end_substep(int substep) {
  const int count = counts_[size_t(substep)];
  for (Proxy& proxy : state_.proxies) {
    if (proxy.slot == none) continue;
    const Speed mean = proxy.sum * (1 / float(count));
    rigid_->solver_bodies[proxy.slot].velocity = proxy.base + mean + (proxy.held - proxy.last_held);
    proxy.owed = proxy.gain - proxy.kept - mean;
  }
  review_efforts(state_, state_.substep * float(count));
  for (Member& member : state_.members) member.entry->substeps += count;
  counts_[size_t(substep) + 1] = choose_count();
}

void SoftCluster::advance(Runner& runner, int substep) {
  const int count = counts_[size_t(substep)];
  for (int part = 1; part <= count; ++part) {
    const float share = float(part) / float(count);
    runner.each(1, [&](uint32_t /*job*/) {
      if (part == 1) begin_substep(substep);
      move_proxies(share);
    });
    for_members(runner, [&](Runner& own, Member& member) { move_member(own, member, part == count ? count : 0); });
    runner.each(1, [&](uint32_t /*job*/) { collide(share); });
    runner.all(uint32_t(state_.at.size() / rows_in_item), [&](uint32_t begin, uint32_t end) {
      state_.kernels->settle({.at = state_.at.data(),
                              .last = state_.last.data(),
                              .velocity = state_.velocity.data(),
                              .substep = state_.substep},
                             begin, end);
    });
  }
  runner.each(1, [&](uint32_t /*job*/) { end_substep(substep); });
}

void SoftCluster::relax() {
  for (Proxy& proxy : state_.proxies) {
    if (proxy.slot == none) continue;
    SolverBody& body = rigid_->solver_bodies[proxy.slot];
    body.velocity = body.velocity + proxy.owed;
    proxy.ended = body.drift + proxy.owed;
  }
}

void SoftCluster::store(Runner& runner) {
  runner.each(1, [&](uint32_t /*job*/) {
    gather_touches(true);
    store_proxies();
  });
  runner.each(uint32_t(state_.members.size()), [&](uint32_t index) { store_member(state_.members[index]); });
}

void SoftCluster::run(Runner& runner) {
  load(runner);
  for (int substep = 0; substep < rigid_substeps_; ++substep) advance(runner, substep);
  store(runner);
}

}  // namespace tumble::core::TUMBLE_DIM
