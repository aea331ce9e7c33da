// Forces here are times the square of the substep, and so are a mass times a length.
#include "soft/solver/rope_system.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In metres a second: how fast a contact slips just short of its limit. A firmer grip would fight the rope's length.
constexpr double creep_speed = 1e-3;
/// The share of that spring's stiffness which is left along a slip.
constexpr double sliding_share = 0.05;
/// In metres a second: faster than a contact trembles.
constexpr double brisk_slip = 0.05;
/// The most stiffness over mass that double precision can factor.
constexpr double most_firmness = 1e10;

}  // namespace

void RopeSystem::begin() {
  const double squared = square(double(state_.substep));
  firmness_ = weight_ * 10 * state_.meter * squared / tuning::rope_strain;
  double most = infinity;
  for (const Member& member : state_.members) {
    if (!member.is_rope()) continue;
    // It must not be easier to shorten than to bend.
    firmness_ = max(firmness_, 200 * member.material->bend_stiffness * squared / square(member.model->edge));
    most = min(most, most_firmness * member.mass / member.rows.size() * member.model->edge);
  }
  firmness_ = min(firmness_, most);
  segments_.clear();
  for (const Member& member : state_.members) {
    if (!member.is_rope()) continue;
    for (uint32_t row = member.rows.begin; row + 1 < member.rows.end; ++row) {
      const float rest = member.model->lengths[row - member.rows.begin] +
                         (row == member.rows.begin ? member.entry->reel_lag * state_.share_left() : 0);
      const double mass = 1 / (state_.at[row].inverse_mass + state_.at[row + 1].inverse_mass);
      // A push does not resist a sideways move but feeds it, and more than this would outrun the substep.
      const double buckling = mass * rest / 2 + 10 * member.material->bend_stiffness * squared / square(rest);
      const double stiffness = min(member.material->stretch_stiffness * squared, firmness_) / rest;
      const double error = length(state_.last[row + 1].value - state_.last[row].value) - rest;
      // What the last substep left unsolved is taken in slowly, or it would fling the load.
      const double reeled = row == member.rows.begin ? member.entry->reel_lag * state_.substep / state_.time_step : 0;
      const bool eased = member.material->stretch_stiffness * squared >= firmness_ && (laden_ || is_taut(row, rest));
      const double left = !eased ? 0 : max(error - reeled - max(state_.tensions[row], 0.0f) * squared / stiffness, 0.0);
      segments_.push_back({row, float(rest + left * (1 - state_.easing())), stiffness, buckling,
                           error * stiffness < -buckling && error < -0.01f * rest,
                           max(state_.tensions[row], 0.0f) * squared});
    }
  }
  moved_.assign(step_.size(), 0);
  for (const Tie& tie : ties_) {
    Hold& hold = state_.holds[tie.hold];
    if (!hold.eased) continue;
    const Proxy& proxy = state_.proxies[hold.proxy];
    const Vec arm = proxy.turned * hold.arm;
    hold.lag = hold.excess(state_.last[hold.row].value - (hold.center + proxy.last_travel + arm));
    if (hold.lag != Vec{}) hold.lag += (proxy.give_at(arm) - hold.lag) * state_.easing();
  }
  for (Touch& touch : touches_) {
    SoftContact& contact = state_.contacts[touch.contact];
    touch.active = contact.load > 0;
    touch.limit = state_.counterparts[contact.counterpart].friction * contact.load * squared;
    touch.brace = contact.load * squared;
    if (!touch.active) continue;
    // On a stale plane round a peg, a taut rope would go slack and jerk.
    contact.allowance = min(contact.allowance, tuning::soft_touch * contact.radius);
    with_view(state_, contact, [](auto view) { view.follow(); });
  }
}

/// Of an old overlap it is to mend at once only what bears its load.
template <class View>
float RopeSystem::error_of(const Touch& touch, const View& view) const {
  const SoftContact& contact = state_.contacts[touch.contact];
  if (!laden_ && !is_taut(contact)) return view.error();
  const float elastic = float(contact.load * square(double(state_.substep)) * touch.scale / firmness_);
  const float give = touch.sum.rigid != none
                         ? dot(contact.normal, state_.proxies[nodes_[touch.sum.rigid].item].give_at(contact.arm))
                         : 0;
  const float left = min(view.template separation<false>() + elastic, 0.0f);
  const float mended = left < 0 ? (give - left) * state_.easing() : 0;
  return view.template separation<true>() - min(left + mended, 0.0f);
}

/// Returns whether any has become active.
bool RopeSystem::review_contacts() {
  bool any = false;
  for (Touch& touch : touches_) {
    if (touch.active) continue;
    const float error = with_view(state_, state_.contacts[touch.contact],
                                  [&](auto view) { return view.review() ? error_of(touch, view) : 0; });
    touch.active = error < 0;
    touch.spring = {};
    any |= error < -0.1f * tuning::rope_tolerance * touch.scale;
  }
  return any;
}

void RopeSystem::add(const Sum& sum, const Spring& spring) {
  Precise stiffness[dim];
  for (int axis = 0; axis < dim; ++axis) stiffness[axis] = spring.times(cast<double>(unit_axis(axis)));
  for (int i = 0; i < sum.count; ++i) {
    const Node& own = nodes_[sum.node[i]];
    for (int row = 0; row < dim; ++row)
      step_[own.first + uint32_t(row)] -= spring.force[row] * sum.weight[i] * own.root;
    for (int k = 0; k < sum.count; ++k) {
      const Node& other = nodes_[sum.node[k]];
      if (other.first > own.first) continue;
      const double scale = sum.weight[i] * own.root * sum.weight[k] * other.root;
      for (int row = 0; row < dim; ++row) {
        double* entries = system_.at(own.first + uint32_t(row), other.first);
        for (int column = 0; column < (i == k ? row + 1 : dim); ++column)
          entries[column] += stiffness[row][column] * scale;
      }
    }
  }
  if (sum.rigid == none) return;
  const Node& body = nodes_[sum.rigid];
  Precise columns[freedoms];
  for (int index = 0; index < freedoms; ++index) {
    columns[index] = column_of(sum, index);
    const uint32_t row = body.first + uint32_t(index);
    const Precise pulled = spring.times(columns[index]);
    step_[row] -= dot(spring.force, columns[index]);
    for (int other = 0; other <= index; ++other)
      *system_.at(row, body.first + uint32_t(other)) += dot(pulled, columns[other]);
    for (int i = 0; i < sum.count; ++i) {
      const Node& own = nodes_[sum.node[i]];
      for (int axis = 0; axis < dim; ++axis)
        *system_.at(max(row, own.first + uint32_t(axis)), min(row, own.first + uint32_t(axis))) +=
            pulled[axis] * sum.weight[i] * own.root;
    }
  }
}

void RopeSystem::add_segment(Segment& segment) {
  const Precise offset = cast<double>(state_.at[segment.row + 1].value) - cast<double>(state_.at[segment.row].value);
  const double distance = length(offset), error = distance - segment.length;
  const double tension = state_.tensions[segment.row] * square(double(state_.substep));
  Spring& spring = segment.spring;
  spring.direction = distance > 1e-6 * segment.length ? offset / distance : cast<double>(state_.up);
  spring.along = segment.buckled ? min(segment.buckling / segment.length, segment.stiffness) : segment.stiffness;
  spring.across = segment.sway / max(distance, 0.5 * segment.length);
  spring.force = spring.direction * (spring.along * error - (segment.buckled ? segment.buckling : 0));
  // No rope is so straight that it could stand on its end.
  if (tension < 0) spring.force += perpendicular(spring.direction) * (tension * (segment.row % 7 < 3 ? 1e-3 : -1e-3));
  add({2, {row_nodes_[segment.row], row_nodes_[segment.row + 1]}, {-1, 1}}, spring);
}

// The energy of a joint between two segments is EI times the square of the change of direction, over twice the length
// that it stands for. None of a segment bends that is held at both ends.
void RopeSystem::add_bends(const Member& member) {
  for (uint32_t row = member.rows.begin; row + 2 < member.rows.end; ++row) {
    const double before = member.model->lengths[row - member.rows.begin],
                 after = member.model->lengths[row - member.rows.begin + 1];
    const double span =
        ((held_[row] & held_[row + 1]) != 0 ? 0 : before) + ((held_[row + 1] & held_[row + 2]) != 0 ? 0 : after);
    if (span == 0) continue;
    const Sum sum{3,
                  {row_nodes_[row], row_nodes_[row + 1], row_nodes_[row + 2]},
                  {1 / before, -1 / before - 1 / after, 1 / after}};
    Precise bend;
    for (uint32_t i = 0; i < 3; ++i) bend += cast<double>(state_.at[row + i].value) * sum.weight[i];
    const double stiffness =
        min(2 * member.material->bend_stiffness * square(double(state_.substep)) / span, firmness_ * span / 20);
    add(sum, {bend * stiffness, {}, stiffness, stiffness});
  }
}

void RopeSystem::add_tie(Tie& tie) {
  const Hold& hold = state_.holds[tie.hold];
  const auto [target, arm] = state_.target_of(hold);
  const Precise offset = cast<double>(state_.at[hold.row].value - target);
  const double stiffness = firmness_ / tie.scale, pull = length(tie.spring.force), distance = length(offset);
  tie.sum.arm = arm;
  if (hold.reach == 0)
    tie.spring = {offset * stiffness, {}, stiffness, stiffness};
  else if (distance > hold.reach || (pull > 0 && distance > 0))
    tie.spring = {offset * ((1 - hold.reach / distance) * stiffness), offset / distance, stiffness, pull / hold.reach};
  else
    return void(tie.spring = {});
  add(tie.sum, tie.spring);
  if (tie.sum.rigid == none) return;
  // The pull also resists a turn of the body, as it does that of a segment.
  const Proxy& proxy = state_.proxies[hold.proxy];
  const uint32_t particle = hold.row - (state_.tensions[hold.row] == 0 && hold.row > 0 ? 1 : 0);
  const double turning = max(state_.tensions[particle], 0.0f) * square(state_.substep) * length(arm);
  for (int index = dim; index < freedoms; ++index) {
    VelocityOf<float> unit;
    freedom(unit, index) = 1;
    const uint32_t row = nodes_[tie.sum.rigid].first + uint32_t(index);
    *system_.at(row, row) += turning * length_squared(cross(proxy.root.spin(unit.spin), normalized(arm)));
  }
}

// Friction is a spring across the normal, just stiff enough to give Coulomb's force at the last slip. That would hold
// back a slip that gains speed, so along such a one or a brisk one the force hardly grows.
void RopeSystem::add_touch(Touch& touch) {
  SoftContact& contact = state_.contacts[touch.contact];
  const auto [error, slip] =
      with_view(state_, contact, [&](auto view) { return std::pair(error_of(touch, view), view.slip()); });
  const double stiffness = firmness_ / touch.scale;
  const double limit = touch.limit;
  if (limit == 0) contact.slip = slip;
  const double slid = length(contact.slip), stuck = creep_speed * state_.meter * state_.substep;
  const double grip = limit > 0 ? limit / max(slid, stuck) : 0;
  const Precise normal = cast<double>(contact.normal);
  touch.spring = {normal * (error * stiffness) + cast<double>(slip) * grip, normal, stiffness, grip};
  touch.slip = slip;
  touch.sum.arm = contact.arm;
  std::copy_n(contact.weight, touch.sum.count, touch.sum.weight);
  add(touch.sum, touch.spring);
  // Two planes that pinch a particle would shoot it far beyond where they hold.
  add(touch.sum,
      {{}, normal, 0, touch.brace / (contact.radius * (struggles_ ? tuning::firm_brace : tuning::light_brace))});
  touch.relief = {};
  if (!(slid > stuck) || grip == 0 || !(touch.gains || slid > brisk_slip * state_.meter * state_.substep)) return;
  const Precise way = cast<double>(contact.slip) / slid;
  const double relief = -(1 - sliding_share) * grip;
  const Precise flat = way - normal * dot(way, normal);
  touch.relief = {flat * (relief * (dot(flat, cast<double>(slip)) - slid)), flat, relief, 0};
  add(touch.sum, touch.relief);
}

RopeSystem::Precise RopeSystem::move_of(uint32_t node) const {
  Precise move;
  for (int axis = 0; axis < dim; ++axis) move[axis] = step_[nodes_[node].first + uint32_t(axis)] * nodes_[node].root;
  return move;
}

/// How a unit of one of its proxy's unknowns changes a sum.
RopeSystem::Precise RopeSystem::column_of(const Sum& sum, int index) const {
  const Proxy& proxy = state_.proxies[nodes_[sum.rigid].item];
  VelocityOf<float> unit;
  freedom(unit, index) = 1;
  return -cast<double>(index < dim ? unit.linear * sqrt(proxy.inverse_mass[index])
                                   : cross(proxy.root.spin(unit.spin), sum.arm));
}

RopeSystem::Precise RopeSystem::move_of(const Sum& sum) const {
  Precise move;
  for (int i = 0; i < sum.count; ++i) move += move_of(sum.node[i]) * sum.weight[i];
  for (int index = 0; index < freedoms && sum.rigid != none; ++index)
    move += column_of(sum, index) * step_[nodes_[sum.rigid].first + uint32_t(index)];
  return move;
}

/// Returns whether it still pushes.
bool RopeSystem::weigh_touch(Touch& touch) {
  SoftContact& contact = state_.contacts[touch.contact];
  const Precise move = move_of(touch.sum), &normal = touch.spring.direction;
  touch.spring.force = touch.spring.after(move) + touch.relief.after(move);
  const double push = -dot(touch.spring.force, normal);
  const Precise slid = cast<double>(touch.slip) + move - normal * dot(move, normal);
  const bool turned = dot(slid, touch.relief.direction) < 0;
  contact.load = float(max(push, 0.0) / square(double(state_.substep)));
  touch.gains = dot(slid, cast<double>(contact.slip)) > length_squared(contact.slip);
  contact.slip = turned ? Vec{} : cast<float>(slid);
  touch.active = push > 0;
  touch.brace = max(push, touch.brace / 4);
  return push > -slack_of(touch) && !(turned && length(slid) > 0.1 * tuning::rope_tolerance * touch.scale);
}

/// A force that would move its particle by the tolerance.
double RopeSystem::slack_of(const Touch& touch) const {
  const uint32_t row = state_.contacts[touch.contact].row[0];
  return tuning::rope_tolerance * (touch.scale / state_.at[row].inverse_mass +
                                   2 * max(state_.tensions[row], 0.0f) * square(double(state_.substep)));
}

// Friction follows the loads only once those have settled, or one wild step would lock the rope.
bool RopeSystem::renew_friction() {
  bool settled = true;
  for (Touch& touch : touches_) {
    const SoftContact& contact = state_.contacts[touch.contact];
    const double squared = square(double(state_.substep)), slack = slack_of(touch);
    touch.limit = state_.counterparts[contact.counterpart].friction * contact.load * squared;
    if (!touch.active) continue;
    const double grip = length(touch.spring.force + touch.spring.direction * (contact.load * squared));
    const bool too_free =
        grip < 0.7 * touch.limit - slack && length(contact.slip) > 0.1 * tuning::rope_tolerance * touch.scale;
    settled &= grip < 1.3 * touch.limit + slack && !too_free;
  }
  return settled;
}

std::pair<double, double> RopeSystem::outcome_of(const Segment& segment) const {
  const Precise move = move_of(row_nodes_[segment.row + 1]) - move_of(row_nodes_[segment.row]);
  const Spring& spring = segment.spring;
  const double along = dot(move, spring.direction);
  return {dot(spring.force, spring.direction) + spring.along * along,
          max(length_squared(move) - square(along), 0.0) / square(segment.length)};
}

// As a rope comes taut, such a step would pull each wrinkle far past straight. It is solved again.
bool RopeSystem::outruns_sway() {
  const bool outruns = std::ranges::any_of(segments_, [&](const Segment& segment) {
    const auto [tension, turn] = outcome_of(segment);
    return tension > 2 * (segment.sway + segment.buckling) && turn > square(tuning::rope_tolerance);
  });
  for (Segment& segment : segments_) {
    if (outruns) segment.sway = max(segment.sway, 4 * outcome_of(segment).first);
  }
  return outruns;
}

// Likewise for a contact that was taken to stick, and held far more than it can.
bool RopeSystem::outruns_grip() {
  bool outruns = false;
  for (Touch& touch : touches_) {
    if (!touch.active) continue;
    const Precise move = move_of(touch.sum), &normal = touch.spring.direction;
    const Precise force = touch.spring.after(move) + touch.relief.after(move);
    const double push = -dot(force, normal);
    if (push > 2 * touch.brace + slack_of(touch) &&
        length(move - normal * dot(move, normal)) > state_.contacts[touch.contact].radius) {
      touch.brace = push;
      outruns = true;
      continue;
    }
    if (touch.limit == 0 || length(force - normal * dot(force, normal)) < 4 * touch.limit + slack_of(touch)) continue;
    state_.contacts[touch.contact].slip = cast<float>(cast<double>(touch.slip) + move - normal * dot(move, normal));
    outruns = touch.gains = true;
  }
  return outruns;
}

void RopeSystem::move_nodes(double share) {
  for (uint32_t index = 0; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    if (!node.rigid) {
      Vec& at = state_.at[node.item].value;
      at = cast<float>(cast<double>(at) + move_of(index) * share);
      continue;
    }
    Proxy& proxy = state_.proxies[node.item];
    VelocityOf<float> move;
    for (int i = 0; i < freedoms; ++i)
      freedom(move, i) = float(step_[node.first + uint32_t(i)] * share * (i < dim ? sqrt(proxy.inverse_mass[i]) : 1));
    proxy.move(move.linear, move.spin, 1 / state_.substep);
  }
  for (size_t i = 0; i < step_.size(); ++i) moved_[i] += step_[i] * share;
}

bool RopeSystem::take_step() {
  const double squared = square(double(state_.substep));
  double widest = 0;
  bool settled = true;
  for (Segment& segment : segments_) {
    const auto [tension, turn] = outcome_of(segment);
    const bool buckled = tension < -segment.buckling;
    // The part of its sideways force that the step did not know of.
    const double missed = abs(max(tension, 0.0) - segment.sway) * sqrt(turn);
    settled &= buckled == segment.buckled && missed < 2 * tuning::rope_tolerance * (segment.buckling + segment.sway);
    widest = max(widest, turn);
    segment.buckled = buckled;
    segment.sway = max(tension, segment.sway / 4);
    state_.tensions[segment.row] = float(max(tension, -segment.buckling) / squared);
  }
  for (Touch& touch : touches_) settled &= !touch.active || weigh_touch(touch);
  for (Tie& tie : ties_) {
    const Hold& hold = state_.holds[tie.hold];
    const Precise move = move_of(tie.sum);
    const bool was_free = tie.spring.along == 0;
    tie.spring.force = tie.spring.after(move);
    const bool pushes = dot(tie.spring.force, tie.spring.direction) < 0;
    if (pushes) tie.spring = {};
    settled &= !pushes && !(was_free && length(cast<double>(state_.at[hold.row].value - state_.target_of(hold).first) +
                                               move) > 1.001 * hold.reach);
  }
  // A segment that turns far is no longer as long as the step took it for.
  move_nodes(widest > 0.25 ? 0.5 / sqrt(widest) : 1);
  return settled && widest / 2 < 0.1 * tuning::rope_tolerance;
}

void RopeSystem::end() {
  std::ranges::fill(state_.presses, 0.0f);
  load_mounts();
  for (const Tie& tie : ties_) state_.holds[tie.hold].impulse -= cast<float>(tie.spring.force) / state_.substep;
  for (const Touch& touch : touches_) {
    SoftContact& contact = state_.contacts[touch.contact];
    if (!(contact.load > 0)) continue;
    contact.impulse += contact.load * state_.substep;
    contact.friction -=
        cast<float>(touch.spring.force) / state_.substep + contact.normal * (contact.load * state_.substep);
    for (int i = 0; i < touch.sum.count; ++i) state_.presses[contact.row[i]] += abs(contact.weight[i]) * contact.load;
  }
}

bool RopeSystem::solve() {
  begin();
  review_contacts();
  best_.step = infinity;
  bool settled = false;
  for (int round = 0, retries = 0; round < tuning::max_rope_steps && !settled; ++round) {
    struggles_ = round >= tuning::plain_rope_steps;
    system_.set_identity();
    for (size_t i = 0; i < step_.size(); ++i) step_[i] = -moved_[i];
    for (Segment& segment : segments_) add_segment(segment);
    for (const Member& member : state_.members) {
      if (member.is_rope() && member.material->bend_stiffness > 0) add_bends(member);
    }
    add_mounts();
    for (Tie& tie : ties_) add_tie(tie);
    for (Touch& touch : touches_) {
      if (touch.active) add_touch(touch);
    }
    system_.factor();
    system_.solve(step_);
    if (retries++ < tuning::max_rope_retries) {
      const bool slips = outruns_grip();
      if (outruns_sway() || slips) continue;
    }
    retries = 0;
    settled = take_step();
    settled &= review_brakes();
    settled &= !review_contacts();
    settled = settled && renew_friction();
    if (!settled && struggles_) keep_if_best();
  }
  if (!settled) go_back_to_best();
  end();
  return settled;
}

}  // namespace tumble::core::TUMBLE_DIM
