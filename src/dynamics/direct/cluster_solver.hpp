// Solves one cluster's contacts and joints exactly, after each pass of the wide solver.
//
// The wide solver still has the same constraints, but they are far softer, so they carry next to nothing. At the start
// of a step this takes over their stored impulses, and at its end adds its own back.
#pragma once

#include "dynamics/direct/clusters.hpp"
#include "dynamics/direct/row_system.hpp"
#include "dynamics/joints/rows.hpp"

namespace tumble::core::TUMBLE_DIM {

class ClusterSolver {
 public:
  /// After the bodies are prepared and before the constraints are.
  void prepare(Dynamics& dynamics, const SolverContext& context, const Clusters& all, const Cluster& cluster);
  void solve(const SolverContext& context);
  /// Follows the bodies after the drift of that substep.
  void advance(const SolverContext& context, int substep);
  void relax(const SolverContext& context);
  /// Before a pass of the wide solver. After a kick the velocities hold the last impulses again, and after a drift what
  /// pushed out overlaps. In a violent moment these are large, and the neighbours must not take them for real.
  void settle(const SolverContext& context);
  /// After the wide solver has stored its own impulses.
  void finish(const SolverContext& context);

 private:
  enum class Aim : uint8_t { Push, Settle, Relax };
  struct Member {
    uint32_t slot;
    Vec root_inverse_mass;
    /// What this solver has added to its velocity in this substep, and the next kick will add again.
    VelocityOf<float> applied;
  };
  /// What a row means, beside the numbers of the RowSystem.
  struct Role {
    enum Kind : uint8_t { Normal, Friction, Lock, Steadying };

    Kind kind;
    float error = 0;          ///< A separation, or a joint's error.
    float outside_speed = 0;  ///< From a kinematic body or a conveyor.
    float restitution = 0;
    float twist_arm = 0;
  };
  struct Patch {
    uint32_t contact;
    uint32_t first_row;
    int point_count;
    bool twists;
    float friction;
    Vec normal;
    float total_normal = 0;
    Vec total_friction;
  };
  struct Link {
    Tie tie;
    uint32_t first_row = 0;
    int row_count = 0;
    RigidRow rows[max_joint_rows];
    Vec arm[2];
    Vec span;  ///< Between the anchors of a rope or a rod, else zero.
    float held[max_joint_rows] = {};
    uint32_t first_steadying_row = 0;
    Vec total_force;
    Angular total_torque{};
  };

  // cluster_rows.cpp
  StiffRow& add_row(const SolverContext& context, const Tie& tie, const Vec* linear, const Angular* angular, Role role);
  void add_contact(const SolverContext& context, const Tie& tie);
  void pose_joints(const SolverContext& context, float seconds);
  void add_steadying_rows(const SolverContext& context, Link& link);
  bool steady_joints(float substep);
  bool limit_friction();

  void run(const SolverContext& context, Aim aim);
  void aim_rows(const SolverContext& context, Aim aim);
  [[nodiscard]] Vec friction_impulse(const Patch& patch) const;
  [[nodiscard]] double speed_of(size_t row) const;

  Dynamics* dynamics_ = nullptr;
  double weight_ = 0;  ///< Of a linear row.
  double lever_ = 0;
  bool violent_ = false;
  Array<Member> members_;
  Array<Patch> patches_;
  Array<Link> links_;
  Array<Role> roles_;
  size_t contact_rows_ = 0;
  Array<Freedoms> velocities_;
  RowSystem system_;
};

/// A velocity in a RowSystem's terms, or the Jacobian of one body.
inline Freedoms to_freedoms(const Vec& linear, const Angular& angular) {
  Freedoms result;
  for (int i = 0; i < dim; ++i) result[size_t(i)] = linear[i];
  for (int i = dim; i < freedoms; ++i) result[size_t(i)] = component(angular, i - dim);
  return result;
}

}  // namespace tumble::core::TUMBLE_DIM
