// The rows of a cluster's contacts.
#include <numeric>

#include "dynamics/solver/direct/cluster_solver.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr int tangent_count = dim - 1;

StiffRow::Shape shape_across(int k) {
  return tangent_count == 1 ? StiffRow::Interval : k == 0 ? StiffRow::DiscFirst : StiffRow::DiscSecond;
}

}  // namespace

/// To the last patch. It pushes b along `direction` and turns it about `jacobian[1]`, and a the opposite way. Its
/// weight is left at zero for `weigh_rows`.
StiffRow& ClusterSolver::add_row(const ContactContext& context, const Vec& direction, const Angular* jacobian,
                                 Role role) {
  const ClusterEdge& edge = patches_.back().edge;
  StiffRow& row = system_.rows.emplace_back();
  for (int side = 0; side < 2; ++side) {
    const float sign = side == 0 ? -1 : 1;
    row.body[side] = edge.member[side];
    if (edge.member[side] == none) {
      const Motion& motion = context.motions[context.contact_entries[edge.entry].body[side]];
      role.outside_speed += sign * (dot(direction, motion.velocity) + dot(jacobian[side], motion.spin));
      continue;
    }
    const Member& member = members_[edge.member[side]];
    const VelocityOf<float> scaled{direction * member.root_inverse_mass,
                                   context.frames[member.slot].root.scaled_axis(jacobian[side])};
    for (int i = 0; i < freedoms; ++i) row.jacobian[side][size_t(i)] = sign * freedom(scaled, i);
  }
  roles_.push_back(role);
  return row;
}

void ClusterSolver::add_contact(const ContactContext& context, const ClusterEdge& edge) {
  const ContactEntry& entry = context.contact_entries[edge.entry];
  const Contact& contact = context.contacts[entry.id];
  const ContactExtras& extras = context.contact_extras[entry.has_extras ? entry.id + 1 : 0];
  const ContactImpulses& old = context.contact_impulses[entry.id];
  const float warm_scale = context.settings.warm_scale, h = context.settings.substep;
  const Placement &a = context.motions[entry.body[0]].at, &b = context.motions[entry.body[1]].at;
  const Vec offset = offset_between(a, b), normal = contact_normal(contact, a, offset);
  const Vec travel = contact_travel(contact, old.total_normal, context.motions[entry.body[0]].velocity,
                                    context.motions[entry.body[1]].velocity);
  const Vec lead = contact.lead + travel * (context.settings.time_step / 2);
  const auto add_push = [&](const Vec& arm, const Vec& direction, const Role& role) -> StiffRow& {
    const Angular jacobian[2] = {cross(offset + lead + arm, direction), cross(arm, direction)};
    return add_row(context, direction, jacobian, role);
  };
  const bool twists = has_twist && (entry.point_count > 1 || extras.rolling_resistance > 0);
  const auto first_row = uint32_t(roles_.size());
  patches_.push_back({edge, first_row, entry.point_count, twists, contact.friction, extras.rolling_resistance, normal});

  Vec arms[contact_points];
  float nearest = infinity;
  const float drag = extras.stiffness > 0 ? extras.damping + extras.stiffness * h : 0;
  for (int i = 0; i < entry.point_count; ++i) {
    const Vec anchor = b.rotation * contact.points[i].anchor;
    const float separation = (dot(offset, normal) - contact.plane) + (dot(anchor, normal) - contact.points[i].offset);
    nearest = min(nearest, separation);
    arms[i] = anchor - normal * contact.radius;
    StiffRow& row = add_push(
        arms[i], normal,
        {.normal = true,
         .separation = separation,
         .restitution = contact.restitution,
         .bounce_depth = bounce_depth(context.settings, length_scale_of(context, edge) * context.settings.tolerance),
         .spring_rate = extras.stiffness * reciprocal_or_zero(drag)});
    row.impulse = old.normal[i] * warm_scale;
    row.weight = drag * h / float(entry.point_count);
    // As in the wide kernels, a spring that they cannot bear may have sunk too far in them.
    double response = 0;
    for (const Freedoms& jacobian : row.jacobian)
      response += std::inner_product(jacobian.begin(), jacobian.end(), jacobian.begin(), 0.0);
    const double stiffness = extras.stiffness / float(entry.point_count) * square(context.settings.reference_substep);
    if (stiffness * response >= tuning::stiffest_spring)
      roles_.back().spring_recovery = min(tuning::contact_recovery / roles_.back().spring_rate, 1.0f);
  }
  Vec center;
  float weights = 0;
  for (int i = 0; i < entry.point_count; ++i) {
    const float weight = touch_weight(roles_[first_row + i].separation - nearest, context.settings.slop);
    center += arms[i] * weight;
    weights += weight;
  }
  center = center / weights;
  for (int i = 0; i < entry.point_count; ++i) roles_[first_row + i].twist_arm = length(arms[i] - center);

  Vec tangents[tangent_count];
  find_tangents(normal, tangents);
  for (int k = 0; k < tangent_count; ++k) {
    StiffRow& row = add_push(center, tangents[k], {.outside_speed = -dot(extras.surface_velocity, tangents[k])});
    row.shape = shape_across(k);
    row.impulse = dot(old.friction, tangents[k]) * warm_scale;
  }
  const auto add_turn = [&](const Angular& axis, StiffRow::Shape shape) {
    const Angular jacobian[2] = {axis, axis};
    StiffRow& row = add_row(context, {}, jacobian, {});
    row.shape = shape;
    row.impulse = dot(old.torque, axis) * warm_scale;
  };
  if (twists) add_turn(twist_axis(normal), StiffRow::Interval);
  for (int k = 0; k < tangent_count && extras.rolling_resistance > 0; ++k)
    add_turn(rolling_axis(tangents[k]), shape_across(k));
}

// A row is a damper on many times the cluster's mass, whatever bodies it joins.
void ClusterSolver::weigh_rows(const Dynamics& dynamics, const ContactContext& context) {
  double mass = 0, max_extent = 0, jointed_mass = infinity, length_scale = infinity, load = 0;
  for (const Member& member : members_) {
    const uint32_t body = context.bodies[member.slot];
    const double own = dynamics.bodies.mass(body).mass;
    mass += own;
    max_extent = max(max_extent, double(context.responses[body].max_extent));
    length_scale = min(length_scale, double(context.frames[member.slot].length_scale));
    if (dynamics.joints.colors(body) != 0)
      jointed_mass = min(jointed_mass, own / max(std::popcount(dynamics.contacts.colors(body)), 1));
  }
  for (const StiffRow& row : system_.rows) load = max(load, row.impulse);
  const SolverSettings& settings = context.settings;
  const double needed =
      load / (settings.anchored_softness.bias_rate * settings.tolerance * length_scale * tuning::direct_give);
  // Joints have their say afterwards, so through them the rows can be no stiffer than the body that they pull on.
  weight_ = min(clamp(needed, tuning::direct_weight * mass, 1e5 * mass), tuning::direct_weight * jointed_mass);
  for (const Patch& patch : patches_) {
    const uint32_t turns = patch.first_row + uint32_t(patch.point_count + tangent_count);
    const uint32_t end = &patch == &patches_.back() ? uint32_t(roles_.size()) : (&patch + 1)->first_row;
    for (uint32_t index = patch.first_row; index < end; ++index) {
      double& weight = system_.rows[index].weight;
      weight = index >= turns ? weight_ * square(max_extent) : weight > 0 ? min(weight, 1e5 * mass) : weight_;
    }
  }
}

/// The parts of their own limits that sliding and twisting get, by how they slipped in the last solve.
std::pair<double, double> ClusterSolver::share_friction(const Patch& patch, double load, double moment) const {
  if (!patch.twists || moment <= 0) return {1, 1};
  const uint32_t first = patch.first_row + uint32_t(patch.point_count), twist = first + tangent_count;
  const double arm = moment / load, own = patch.rolling_resistance * load;
  double sliding = 0, slip = square(roles_[twist].slip * arm);
  for (uint32_t row = first; row < twist; ++row) slip += square(roles_[row].slip);
  // A slip counts for as much as the impulse does, unless it is no more than a holding row's give.
  const double mass = min(patch.friction * load * reciprocal_or_zero(sqrt(slip)), weight_);
  for (uint32_t row = first; row < twist; ++row) sliding += square(system_.rows[row].impulse - mass * roles_[row].slip);
  const double torque = system_.rows[twist].impulse;
  const double twisting = square((torque - clamp(torque, -own, own)) / arm - mass * roles_[twist].slip * arm);
  const double limit = square(patch.friction * load), all = sliding + twisting;
  if (all > limit) return {sqrt(sliding / all), sqrt(twisting / all)};
  return {sqrt(1 - twisting * reciprocal_or_zero(limit)), sqrt(1 - sliding * reciprocal_or_zero(limit))};
}

/// Bounds friction by the present loads.
void ClusterSolver::limit_friction() {
  for (const Patch& patch : patches_) {
    StiffRow* rows = &system_.rows[patch.first_row];
    double load = 0, moment = 0;
    for (int i = 0; i < patch.point_count; ++i) {
      load += max(rows[i].impulse, 0.0);
      moment += max(rows[i].impulse, 0.0) * roles_[patch.first_row + i].twist_arm;
    }
    rows += patch.point_count;
    const auto bound = [&](int count, double limit) {
      for (int k = 0; k < count; ++k) rows[k].low = -(rows[k].high = limit);
      rows += count;
    };
    const auto [sliding, twisting] = share_friction(patch, load, moment);
    bound(tangent_count, patch.friction * load * sliding);
    if (patch.twists) bound(1, patch.friction * moment * twisting + patch.rolling_resistance * load);
    if (patch.rolling_resistance > 0) bound(tangent_count, patch.rolling_resistance * load);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
