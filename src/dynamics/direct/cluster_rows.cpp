// The rows of a cluster's contacts and joints.
#include "dynamics/direct/cluster_solver.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr int tangent_count = dim - 1;
constexpr double no_bound = std::numeric_limits<double>::infinity();

/// Where a body is, `seconds` into the step.
Placement placement_of(const SolverContext& context, uint32_t body, bool dynamic, float seconds) {
  const Motion& start = context.motions[body];
  Placement at = start.at;
  if (seconds == 0) return at;
  const ProgressOf<float> progress =
      dynamic ? context.progress[context.slot_of_body[body]]
              : ProgressOf<float>{start.velocity * seconds, small_turn(start.spin * seconds) * at.rotation};
  shift_by(at, progress.shift);
  at.rotation = progress.rotation;
  return at;
}

}  // namespace

/// `linear` and `angular` are by side, in the world's frame.
StiffRow& ClusterSolver::add_row(const SolverContext& context, const Tie& tie, const Vec* linear,
                                 const Angular* angular, Role role) {
  StiffRow& row = system_.rows.emplace_back();
  row.weight = linear[0] == Vec{} && linear[1] == Vec{} ? weight_ * square(lever_) : weight_;
  for (int side = 0; side < 2; ++side) {
    row.body[side] = tie.member[side];
    if (tie.member[side] == none) {
      const Motion& motion = context.motions[tie.body[side]];
      role.outside_speed += dot(linear[side], motion.velocity) + dot(angular[side], motion.spin);
    } else {
      const Member& member = members_[tie.member[side]];
      row.jacobian[side] = to_freedoms(linear[side] * member.root_inverse_mass,
                                       context.frames[member.slot].root.scaled_axis(angular[side]));
    }
  }
  roles_.push_back(role);
  return row;
}

void ClusterSolver::add_contact(const SolverContext& context, const Tie& tie) {
  const Contact& contact = context.contacts[tie.id];
  const ContactEntry& entry = dynamics_->contact_entries[tie.id];
  const ContactImpulses old = std::exchange(context.contact_impulses[tie.id], {});
  const float warm_scale = context.settings.warm_scale;
  const Placement &a = context.motions[tie.body[0]].at, &b = context.motions[tie.body[1]].at;
  const Vec offset = offset_between(a, b), normal = contact_normal(contact, a, offset);
  const auto add_push = [&](const Vec& arm, const Vec& direction, const Role& role) -> StiffRow& {
    const Vec linear[2] = {-direction, direction};
    const Angular angular[2] = {-cross(offset + contact.lead + arm, direction), cross(arm, direction)};
    return add_row(context, tie, linear, angular, role);
  };
  const Patch patch{
      tie.id, uint32_t(roles_.size()), entry.point_count, has_twist && entry.point_count > 1, contact.friction, normal};
  patches_.push_back(patch);

  Vec arms[contact_points];
  float nearest = infinity;
  for (int i = 0; i < patch.point_count; ++i) {
    const Vec anchor = b.rotation * contact.points[i].anchor;
    const float separation = (dot(offset, normal) - contact.plane) + (dot(anchor, normal) - contact.points[i].offset);
    nearest = min(nearest, separation);
    arms[i] = anchor - normal * contact.radius;
    add_push(arms[i], normal, {.kind = Role::Normal, .error = separation, .restitution = contact.restitution}).impulse =
        old.normal[i] * warm_scale;
  }
  Vec center;
  float weights = 0;
  for (int i = 0; i < patch.point_count; ++i) {
    const float weight = touch_weight(roles_[patch.first_row + i].error - nearest, context.settings.slop);
    center += arms[i] * weight;
    weights += weight;
  }
  center = center / weights;
  for (int i = 0; i < patch.point_count; ++i) roles_[patch.first_row + i].twist_arm = length(arms[i] - center);

  Vec tangents[tangent_count];
  find_tangents(normal, tangents);
  const Vec belt = context.contact_extras[entry.has_extras ? tie.id + 1 : 0].surface_velocity;
  for (int k = 0; k < tangent_count; ++k) {
    StiffRow& row = add_push(center, tangents[k], {.kind = Role::Friction, .outside_speed = -dot(belt, tangents[k])});
    row.shape = tangent_count == 1 ? StiffRow::Interval : k == 0 ? StiffRow::DiscFirst : StiffRow::DiscSecond;
    row.impulse = dot(old.friction, tangents[k]) * warm_scale;
  }
  if (patch.twists) {
    const Vec linear[2] = {};
    const Angular angular[2] = {-twist_axis(normal), twist_axis(normal)};
    add_row(context, tie, linear, angular, {Role::Friction}).impulse = dot(old.torque, angular[1]) * warm_scale;
  }
}

/// Bounds friction by the present loads. Returns whether a contact that slips had its bound changed much.
bool ClusterSolver::limit_friction() {
  bool changed = false;
  for (const Patch& patch : patches_) {
    StiffRow* rows = &system_.rows[patch.first_row];
    double load = 0, moment = 0;
    for (int i = 0; i < patch.point_count; ++i) {
      load += max(rows[i].impulse, 0.0);
      moment += max(rows[i].impulse, 0.0) * roles_[patch.first_row + i].twist_arm;
    }
    const auto bound = [&](StiffRow* first, int count, double limit) {
      double size_squared = 0;
      for (int k = 0; k < count; ++k) size_squared += square(first[k].impulse);
      changed |= size_squared >= square(0.98 * min(limit, first->high)) &&
                 abs(limit - first->high) > 0.02 * limit + 1e-9 * weight_;
      for (int k = 0; k < count; ++k) first[k].low = -(first[k].high = limit);
    };
    bound(rows + patch.point_count, tangent_count, patch.friction * load);
    if (patch.twists) bound(rows + patch.point_count + tangent_count, 1, patch.friction * moment);
  }
  return changed;
}

// A link under tension swings back into line like a stiff spring, which the rows' straight Jacobians know nothing of.
// Where that spring is too stiff for the substep, these rows damp it (Andrews, Teichmann and Kry, 2017).
void ClusterSolver::add_steadying_rows(const SolverContext& context, Link& link) {
  link.first_steadying_row = uint32_t(roles_.size());
  for (int part = 0; part < 3; ++part) {
    const Vec line = part < 2 ? link.arm[part] : link.span;
    if (length_squared(line) < 1e-20f || (part < 2 && link.tie.member[part] == none)) continue;
    Vec tangents[tangent_count];
    find_tangents(normalized(line), tangents);
    for (const Vec& tangent : tangents) {
      Vec linear[2] = {};
      Angular angular[2] = {};
      if (part < 2) {
        angular[part] = rolling_axis(tangent) * sqrt(length(line));
      } else {
        linear[1] = tangent / sqrt(length(line));
        linear[0] = -linear[1];
        for (int side = 0; side < 2; ++side) angular[side] = cross(link.arm[side], linear[side]);
      }
      StiffRow& row = add_row(context, link.tie, linear, angular, {Role::Steadying});
      row.weight = 0;
      row.low = -(row.high = no_bound);
    }
  }
}

/// Raises the steadying rows' weights to what the present tensions need. Returns whether any rose by much.
bool ClusterSolver::steady_joints(float substep) {
  bool rose = false;
  for (size_t index = 0; index < links_.size(); ++index) {
    const Link& link = links_[index];
    Vec impulse;
    for (int i = 0; i < link.row_count; ++i)
      impulse += link.rows[i].linear[1] * float(system_.rows[link.first_row + i].impulse);
    const double stiffness = double(length(impulse)) * substep;
    const size_t end = index + 1 < links_.size() ? links_[index + 1].first_row : roles_.size();
    for (StiffRow& row : std::span(system_.rows).subspan(link.first_steadying_row, end - link.first_steadying_row)) {
      double response = 0;
      for (const Freedoms& jacobian : row.jacobian) {
        for (const double entry : jacobian) response += entry * entry;
      }
      // The body's own inertia steadies half of a link's two joints up to a point; only the rest is needed.
      const double needed = 0.75 * stiffness - 0.5 / max(response, 1e-30);
      if (needed <= 1.5 * row.weight) continue;
      row.weight = needed;
      rose = true;
    }
  }
  if (rose) system_.rows_changed();
  return rose;
}

/// Makes the joints' rows anew for where the bodies are, `seconds` into the step.
void ClusterSolver::pose_joints(const SolverContext& context, float seconds) {
  if (links_.empty()) return;
  system_.rows.resize(contact_rows_);
  roles_.resize(contact_rows_);
  for (Link& link : links_) {
    const Tie& tie = link.tie;
    Placement at[2];
    for (int side = 0; side < 2; ++side) {
      at[side] = placement_of(context, tie.body[side], tie.member[side] != none, seconds);
      link.arm[side] = at[side].rotation * context.joint_anchors[tie.id].anchor[side];
    }
    const bool spans = dynamics_->joints[tie.id].type == JointType::Distance;
    link.span = spans ? offset_between(at[0], at[1]) + (link.arm[1] - link.arm[0]) : Vec{};
    link.first_row = uint32_t(roles_.size());
    link.row_count = list_rigid_rows(*dynamics_, tie.id, at[0], at[1], link.rows);
    float* stored = stored_joint_impulses(*dynamics_, tie.id);
    for (const RigidRow& rigid : std::span(link.rows, size_t(link.row_count))) {
      if (seconds == 0)
        link.held[rigid.impulse] = std::exchange(stored[rigid.impulse], 0.0f) * context.settings.warm_scale;
      StiffRow& row = add_row(context, tie, rigid.linear, rigid.angular, {.kind = Role::Lock, .error = rigid.error});
      row.low = rigid.side > 0 ? 0 : -no_bound;
      row.high = rigid.side < 0 ? 0 : no_bound;
      row.impulse = clamp(double(link.held[rigid.impulse]), row.low, row.high);
    }
    add_steadying_rows(context, link);
  }
  system_.rows_changed();
  steady_joints(context.settings.substep);
}

}  // namespace tumble::core::TUMBLE_DIM
