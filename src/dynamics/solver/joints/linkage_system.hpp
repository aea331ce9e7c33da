// The linear system of one linkage, in double precision.
//
// Each row obeys   impulse = base + weight (target - J v).   With velocities scaled to unit masses, and S the
// steadying,
//   (S + Σ weight Jᵀ J) v = free + Σ Jᵀ (base + weight target).
#pragma once

#include "base/skyline.hpp"
#include "dynamics/solver/joints/linkages.hpp"

namespace tumble::core::TUMBLE_DIM {

class LinkageSystem {
 public:
  /// The links' rows are those of the context's entries from `first_entry` on.
  void prepare(const JointContext& context, const Linkages& all, const Linkage& linkage, uint32_t first_entry);
  /// Takes the bodies' velocities, less what it added to them last unless it is relaxing.
  void begin(const JointContext& context, bool relaxing);
  void factor(const JointContext& context);
  /// Sets the rows' impulses and the bodies' velocities.
  void solve(const JointContext& context) { solve(context, false); }
  /// The same when relaxing, but the rows that hold give hardly any energy.
  void relax(const JointContext& context);
  void end(const JointContext& context, bool relaxing);
  /// A body whose motion overflows is put back where it was, so the rest of its linkage must be too.
  void spread_overflows(const JointContext& context) const;

 private:
  struct Body {
    uint32_t slot;
    float scale[freedoms];  ///< The root of its mobility.
    double steadying;
    VelocityOf<float> free;
    VelocityOf<float> added;
  };

  template <class Visit>
  void for_rows(const JointContext& context, const Visit& visit) const;

  /// When relaxing, it returns the work of the rows that hold or give way, beyond what their targets ask for.
  double solve(const JointContext& context, bool relaxing);
  /// Relaxes with so much of the held impulses let go.
  double relax_by(const JointContext& context, float released);

  std::span<const Linkages::Link> links_;
  uint32_t first_entry_ = 0;
  double mass_ = 0;
  Array<Body> bodies_;
  Array<double> velocities_;
  SkylineSystem matrix_;
};

}  // namespace tumble::core::TUMBLE_DIM
