// Solves one cluster's contacts all at once, by the rules of the wide kernels but as stiff as its whole mass can bear.
#pragma once

#include "dynamics/solver/contacts/error.hpp"
#include "dynamics/solver/direct/clusters.hpp"
#include "dynamics/solver/direct/row_system.hpp"

namespace tumble::core::TUMBLE_DIM {

class ClusterSolver {
 public:
  void prepare(const Dynamics& dynamics, const ContactContext& context, const Clusters& all, const Cluster& cluster);
  /// The stored impulses would be slightly out of balance, which would fling a light body at its other contacts.
  void warm_start(const ContactContext& context) { run(context, true); }
  void solve(const ContactContext& context);
  void relax(const ContactContext& context);
  /// Gives the errors that the wide kernels would have under the same loads.
  void measure(const ContactContext& context);
  /// After the wide kernels have stored the bounces.
  void finish(const ContactContext& context);

 private:
  struct Member {
    uint32_t slot;
    Vec root_inverse_mass;
    /// What this solver has added to its velocity in this substep, and the next kick will add again.
    VelocityOf<float> applied;
  };
  /// What a row means, beside the numbers of the RowSystem.
  struct Role {
    bool normal = false;
    float separation = 0;
    float closing = 0;        ///< How fast that changed in the last drift.
    float outside_speed = 0;  ///< From a kinematic body or a conveyor.
    float restitution = 0;
    float bounce_depth = 0;
    float spring_rate = 0;  ///< Of a soft contact's separation, into a speed.
    float spring_recovery = 1;
    float twist_arm = 0;
    double slip = 0;  ///< Its speed after the last solve.
  };
  /// A contact's rows are its points, then its friction, twist and rolling.
  struct Patch {
    ClusterEdge edge;
    uint32_t first_row;
    int point_count;
    bool twists;
    float friction;
    float rolling_resistance;
    Vec normal;
    float total_normal = 0;
    Vec total_friction;
  };

  // cluster_rows.cpp
  StiffRow& add_row(const ContactContext& context, const Vec& direction, const Angular* jacobian, Role role);
  void add_contact(const ContactContext& context, const ClusterEdge& edge);
  void weigh_rows(const Dynamics& dynamics, const ContactContext& context);
  [[nodiscard]] std::pair<double, double> share_friction(const Patch& patch, double load, double moment) const;
  void limit_friction();

  void run(const ContactContext& context, bool relaxing);
  void aim_rows(const SolverSettings& settings, bool relaxing);
  void take_changes();
  [[nodiscard]] float length_scale_of(const ContactContext& context, const ClusterEdge& edge) const;
  [[nodiscard]] BurdenOf<float> burden(const Patch& patch) const;
  [[nodiscard]] Vec across(const Patch& patch, uint32_t first_row) const;
  [[nodiscard]] double speed_of(size_t row) const;

  double weight_ = 0;   ///< Of a linear row.
  int steps_left_ = 0;  ///< Of Newton's method, in this step.
  Array<Member> members_;
  Array<Patch> patches_;
  Array<Role> roles_;
  Array<Freedoms> velocities_;
  RowSystem system_;
};

}  // namespace tumble::core::TUMBLE_DIM
