#include "dynamics/solver/direct/cluster_solver.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Freedoms from_velocity(const VelocityOf<float>& velocity, const Vec& root_inverse_mass) {
  Freedoms result;
  for (int i = 0; i < freedoms; ++i)
    result[size_t(i)] = freedom(velocity, i) * (i < dim ? reciprocal_or_zero(double(root_inverse_mass[i])) : 1);
  return result;
}

void add(VelocityOf<float>& to, const VelocityOf<float>& change, float sign) {
  to = {to.linear + change.linear * sign, to.spin + change.spin * sign};
}

/// As the kernels store them: with no denormals and no negative zero.
float stored(double value) { return abs(value) < 1e-17 ? 0 : float(value); }

}  // namespace

void ClusterSolver::prepare(const Dynamics& dynamics, const ContactContext& context, const Clusters& all,
                            const Cluster& cluster) {
  members_.clear();
  for (const uint32_t slot : cluster.members.of(all.slots)) {
    Member& member = members_.emplace_back(Member{slot});
    for (int i = 0; i < dim; ++i) member.root_inverse_mass[i] = sqrt(context.frames[slot].inverse_mass[i]);
  }
  velocities_.resize(members_.size());
  system_.reset(cluster.members.of(all.first_neighbours));
  steps_left_ = (2 * context.settings.substeps + 1) * tuning::mean_newton_steps;
  roles_.clear();
  patches_.clear();
  for (const ClusterEdge& edge : cluster.edges.of(all.edges)) add_contact(context, edge);
  weigh_rows(dynamics, context);
}

/// At `velocities_`.
double ClusterSolver::speed_of(size_t row) const {
  return row_speed(system_.rows[row], velocities_) + roles_[row].outside_speed;
}

// A row that keeps its last impulse is an augmented Lagrangian, and rigid.
void ClusterSolver::aim_rows(const SolverSettings& settings, bool relaxing) {
  for (size_t i = 0; i < roles_.size(); ++i) {
    StiffRow& row = system_.rows[i];
    const Role& role = roles_[i];
    const double speed = row.free_speed = speed_of(i);
    const bool open = role.separation > 0;
    double bias = 0, kept = row.impulse;
    if (open) {
      bias = role.separation / settings.substep;
    } else if (role.spring_rate > 0) {
      // When relaxing, it goes on as it moved.
      const double borne = row.impulse / row.weight, surplus = -role.separation * role.spring_rate - borne;
      bias = relaxing ? -role.closing : -borne - min(surplus, surplus * role.spring_recovery);
      kept = relaxing ? kept : 0;
    } else if (role.normal && !relaxing) {
      kept = 0;
      bias = max(role.separation * settings.anchored_softness.bias_rate, -settings.max_push_speed);
    }
    row.offset = kept - row.weight * (speed + bias);
    if (!role.normal) continue;
    const double gap = role.separation + (row.body[0] == none && !relaxing ? speed * settings.substep : 0);
    const bool impact = role.restitution > 0 && speed < -settings.bounce_threshold && gap > -role.bounce_depth;
    row.high = row.impulse <= 0 && (impact || (open && relaxing)) ? 0 : std::numeric_limits<double>::infinity();
  }
}

void ClusterSolver::take_changes() {
  for (size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    for (int i = 0; i < freedoms; ++i)
      freedom(member.applied, i) =
          float(system_.changes[index][size_t(i)]) * (i < dim ? member.root_inverse_mass[i] : 1);
  }
}

void ClusterSolver::run(const ContactContext& context, bool relaxing) {
  for (size_t i = 0; i < members_.size(); ++i) {
    VelocityOf<float>& velocity = context.solver_bodies[members_[i].slot].velocity;
    add(velocity, members_[i].applied, -1);
    velocities_[i] = from_velocity(velocity, members_[i].root_inverse_mass);
  }
  aim_rows(context.settings, relaxing);
  limit_friction();
  system_.begin();
  bool done = false;
  for (int left = clamp(steps_left_, 1, tuning::max_newton_steps); left > 0 && !done; --left, --steps_left_)
    done = system_.improve();
  system_.end(done);
  for (size_t i = 0; i < roles_.size() && has_twist; ++i) {
    if (!roles_[i].normal) roles_[i].slip = system_.rows[i].free_speed + row_speed(system_.rows[i], system_.changes);
  }
  take_changes();
  for (const Member& member : members_) add(context.solver_bodies[member.slot].velocity, member.applied, 1);
}

void ClusterSolver::solve(const ContactContext& context) { run(context, false); }

void ClusterSolver::relax(const ContactContext& context) {
  for (size_t i = 0; i < members_.size(); ++i)
    velocities_[i] = from_velocity(context.solver_bodies[members_[i].slot].drift, members_[i].root_inverse_mass);
  for (size_t i = 0; i < roles_.size(); ++i) {
    Role& role = roles_[i];
    if (!role.normal) continue;
    role.closing = float(speed_of(i));
    role.separation += role.closing * context.settings.substep;
  }
  run(context, true);
  for (Patch& patch : patches_) {
    for (int i = 0; i < patch.point_count; ++i) patch.total_normal += stored(system_.rows[patch.first_row + i].impulse);
    patch.total_friction += across(patch, patch.first_row + uint32_t(patch.point_count));
  }
}

BurdenOf<float> ClusterSolver::burden(const Patch& patch) const {
  // The whole load may come to lie on one point.
  double load = 0, response = 0;
  float depth = 0;
  for (uint32_t index = patch.first_row; index < patch.first_row + uint32_t(patch.point_count); ++index) {
    const StiffRow& row = system_.rows[index];
    for (const Freedoms& jacobian : row.jacobian) {
      for (const double entry : jacobian) response += square(entry);
    }
    load += row.impulse;
    depth = max(depth, -roles_[index].separation);
  }
  return {float(load * response / patch.point_count), depth};
}

float ClusterSolver::length_scale_of(const ContactContext& context, const ClusterEdge& edge) const {
  float length_scale = infinity;
  for (const uint32_t member : edge.member) {
    if (member != none) length_scale = min(length_scale, context.frames[members_[member].slot].length_scale);
  }
  return length_scale;
}

void ClusterSolver::measure(const ContactContext& context) {
  for (const Member& member : members_) context.review_flags[member.slot] = steps_left_ < 0 ? Unsettled : 0;
  const SolverSettings& settings = context.settings;
  for (const Patch& patch : patches_) {
    const float give = (patch.edge.member[0] == none ? settings.anchored_softness : settings.contact_softness).give;
    const BurdenOf<float> end = burden(patch);
    const float allowed = length_scale_of(context, patch.edge) * settings.tolerance +
                          (roles_[patch.first_row].spring_rate > 0 ? end.depth / 2 : 0);
    // The load that the wide kernels would take many steps to learn is here at once, so all of it counts.
    context.errors[patch.edge.entry] = end.load * give / allowed;
  }
}

/// The impulse of a pair of rows that lie across the normal.
Vec ClusterSolver::across(const Patch& patch, uint32_t first_row) const {
  Vec tangents[dim - 1], sum;
  find_tangents(patch.normal, tangents);
  for (int k = 0; k < dim - 1; ++k) sum += tangents[k] * stored(system_.rows[first_row + uint32_t(k)].impulse);
  return sum;
}

void ClusterSolver::finish(const ContactContext& context) {
  if (context.deferred[members_[0].slot] != 0) return;
  const float scale = context.settings.store_scale;
  for (const Patch& patch : patches_) {
    ContactImpulses& impulses = context.contact_impulses[context.contact_entries[patch.edge.entry].id];
    uint32_t row = patch.first_row;
    const auto next = [&] { return stored(system_.rows[row++].impulse) * scale; };
    for (int i = 0; i < patch.point_count; ++i) impulses.normal[i] += next();
    Vec tangents[dim - 1];
    find_tangents(patch.normal, tangents);
    for (const Vec& tangent : tangents) impulses.friction += tangent * next();
    if (patch.twists) impulses.torque += twist_axis(patch.normal) * next();
    for (int k = 0; k < dim - 1 && patch.rolling_resistance > 0; ++k)
      impulses.torque += rolling_axis(tangents[k]) * next();
    impulses.total_normal += patch.total_normal;
    if (is_finite(patch.total_friction)) impulses.total_friction += patch.total_friction;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
