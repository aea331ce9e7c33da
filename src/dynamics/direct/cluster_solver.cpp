#include "dynamics/direct/cluster_solver.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The budget of one solve. What is left over waits for the next.
constexpr int max_newton_steps = 16;

/// Every row is a spring on a mass this many times the whole cluster's, whatever bodies it joins.
constexpr double stiffness_margin = 20;

/// The share of a joint's error that a substep takes away.
constexpr float joint_recovery = 0.6f;

VelocityOf<float> to_velocity(const Freedoms& change, const Vec& root_inverse_mass) {
  VelocityOf<float> result;
  for (int i = 0; i < dim; ++i) result.linear[i] = float(change[size_t(i)]) * root_inverse_mass[i];
  for (int i = dim; i < freedoms; ++i) component(result.spin, i - dim) = float(change[size_t(i)]);
  return result;
}

Freedoms from_velocity(const VelocityOf<float>& velocity, const Vec& root_inverse_mass) {
  Freedoms result = to_freedoms(velocity.linear, velocity.spin);
  for (int i = 0; i < dim; ++i) result[size_t(i)] *= reciprocal_or_zero(double(root_inverse_mass[i]));
  return result;
}

/// As the kernels store them: with no denormals and no negative zero.
float stored(double value) { return abs(value) < 1e-17 ? 0 : float(value); }

}  // namespace

void ClusterSolver::prepare(Dynamics& dynamics, const SolverContext& context, const Clusters& all,
                            const Cluster& cluster) {
  dynamics_ = &dynamics;
  members_.clear();
  double mass = 0;
  lever_ = 0;
  for (const uint32_t body : cluster.bodies.of(all.bodies)) {
    Member& member = members_.emplace_back(Member{context.slot_of_body[body]});
    for (int i = 0; i < dim; ++i) member.root_inverse_mass[i] = sqrt(context.responses[body].inverse_mass[i]);
    mass += dynamics.stiff.by_body[body].mass;
    lever_ = max(lever_, double(context.responses[body].lever));
  }
  // Small bodies at a long step need more, for the cluster's weight to sink it by no more than this share of one.
  constexpr double sag = 3e-4;
  const SolverSettings& settings = context.settings;
  const double needed =
      length(settings.gravity) * settings.substep / (settings.anchored_softness.bias_rate * sag * lever_);
  weight_ = clamp(needed, stiffness_margin, 1e5) * mass;
  velocities_.resize(members_.size());
  system_.reset(cluster.bodies.of(all.first_neighbours));
  roles_.clear();
  patches_.clear();
  links_.clear();
  for (const Tie& tie : cluster.contacts.of(all.contacts)) add_contact(context, tie);
  contact_rows_ = roles_.size();
  for (const Tie& tie : cluster.joints.of(all.joints)) links_.push_back({tie});
  pose_joints(context, 0);
  // The first settling stands in for the warm start.
  violent_ = true;
}

/// At `velocities_`.
double ClusterSolver::speed_of(size_t row) const {
  return row_speed(system_.rows[row], velocities_) + roles_[row].outside_speed;
}

// The rules are those of the wide solver. A row that keeps its last impulse is an augmented Lagrangian, and rigid.
void ClusterSolver::aim_rows(const SolverContext& context, Aim aim) {
  const SolverSettings& settings = context.settings;
  for (size_t i = 0; i < roles_.size(); ++i) {
    StiffRow& row = system_.rows[i];
    const Role& role = roles_[i];
    const double speed = speed_of(i);
    const bool open = (row.low == 0 && role.error > 0) || (role.kind == Role::Lock && row.high == 0 && role.error < 0);
    double bias = 0, kept = row.impulse;
    if (role.kind == Role::Steadying) {
      kept = 0;
    } else if (open) {
      bias = role.error / settings.substep;
    } else if (role.kind != Role::Friction && aim == Aim::Push) {
      kept = 0;
      bias = role.kind == Role::Lock ? role.error * joint_recovery / settings.substep
                                     : max(role.error * settings.anchored_softness.bias_rate, -settings.max_push_speed);
    }
    row.offset = kept - row.weight * (speed + bias);
    if (role.kind != Role::Normal) continue;
    const bool impact = role.restitution > 0 && speed < -settings.bounce_threshold && role.error > -2 * settings.slop;
    row.high =
        row.impulse <= 0 && (impact || (open && aim == Aim::Relax)) ? 0 : std::numeric_limits<double>::infinity();
  }
}

void ClusterSolver::run(const SolverContext& context, Aim aim) {
  for (size_t i = 0; i < members_.size(); ++i) {
    VelocityOf<float>& velocity = context.solver_bodies[members_[i].slot].velocity;
    velocity = {velocity.linear - members_[i].applied.linear, velocity.spin - members_[i].applied.spin};
    velocities_[i] = from_velocity(velocity, members_[i].root_inverse_mass);
  }
  aim_rows(context, aim);
  limit_friction();
  system_.begin();
  for (int step = 0; step < max_newton_steps; ++step) {
    const bool done = system_.improve(), free = step < RowSystem::free_steps;
    if ((free && limit_friction()) || !done) continue;
    if (!steady_joints(context.settings.substep)) break;
    for (size_t i = contact_rows_; i < roles_.size(); ++i) {
      if (roles_[i].kind == Role::Steadying) system_.rows[i].offset = -system_.rows[i].weight * speed_of(i);
    }
  }
  system_.end();
  const float calm_speed = 2 * length(context.settings.gravity) * context.settings.substep + context.settings.slop;
  violent_ = false;
  for (size_t i = 0; i < members_.size(); ++i) {
    Member& member = members_[i];
    member.applied = to_velocity(system_.changes[i], member.root_inverse_mass);
    violent_ |= length(member.applied.linear) > calm_speed;
    VelocityOf<float>& velocity = context.solver_bodies[member.slot].velocity;
    velocity = {velocity.linear + member.applied.linear, velocity.spin + member.applied.spin};
  }
  for (Link& link : links_) {
    std::ranges::fill(link.held, 0.0f);
    for (int i = 0; i < link.row_count; ++i)
      link.held[link.rows[i].impulse] = stored(system_.rows[link.first_row + i].impulse);
  }
}

void ClusterSolver::solve(const SolverContext& context) { run(context, Aim::Push); }

void ClusterSolver::settle(const SolverContext& context) {
  if (violent_) run(context, Aim::Settle);
}

void ClusterSolver::advance(const SolverContext& context, int substep) {
  const float h = context.settings.substep;
  for (size_t i = 0; i < members_.size(); ++i) {
    velocities_[i] = from_velocity(context.solver_bodies[members_[i].slot].drift, members_[i].root_inverse_mass);
  }
  for (size_t i = 0; i < contact_rows_; ++i) {
    if (roles_[i].kind == Role::Normal) roles_[i].error += float(speed_of(i)) * h;
  }
  pose_joints(context, h * float(substep + 1));
}

void ClusterSolver::relax(const SolverContext& context) {
  run(context, Aim::Relax);
  for (Patch& patch : patches_) {
    for (int i = 0; i < patch.point_count; ++i) patch.total_normal += stored(system_.rows[patch.first_row + i].impulse);
    patch.total_friction += friction_impulse(patch);
  }
  for (Link& link : links_) {
    for (const RigidRow& row : std::span(link.rows, size_t(link.row_count))) {
      link.total_force += row.linear[1] * link.held[row.impulse];
      link.total_torque += (row.angular[1] - cross(link.arm[1], row.linear[1])) * link.held[row.impulse];
    }
  }
}

Vec ClusterSolver::friction_impulse(const Patch& patch) const {
  Vec tangents[dim - 1], sum;
  find_tangents(patch.normal, tangents);
  for (int k = 0; k < dim - 1; ++k)
    sum += tangents[k] * stored(system_.rows[patch.first_row + patch.point_count + k].impulse);
  return sum;
}

void ClusterSolver::finish(const SolverContext& context) {
  for (const Patch& patch : patches_) {
    ContactImpulses& impulses = context.contact_impulses[patch.contact];
    const StiffRow* rows = &system_.rows[patch.first_row];
    for (int i = 0; i < patch.point_count; ++i) impulses.normal[i] += stored(rows[i].impulse);
    impulses.friction += friction_impulse(patch);
    if (patch.twists) impulses.torque += twist_axis(patch.normal) * stored(rows[patch.point_count + dim - 1].impulse);
    impulses.total_normal += patch.total_normal;
    impulses.total_friction += patch.total_friction;
  }
  const float per_second = 1 / context.settings.time_step;
  for (const Link& link : links_) {
    float* impulses = stored_joint_impulses(*dynamics_, link.tie.id);
    for (const RigidRow& row : std::span(link.rows, size_t(link.row_count)))
      impulses[row.impulse] += link.held[row.impulse];
    add_joint_load(*dynamics_, link.tie.id, link.total_force * per_second, link.total_torque * per_second);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
