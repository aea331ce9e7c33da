// Decides from the errors of a step what each island of a group spends: how many substeps, and which bodies' contacts
// are solved directly. It takes the cheapest plan within the tolerance or, failing that, the best within the budget.
#pragma once

#include "dynamics/solver/constraint_set.hpp"
#include "dynamics/solver/ladder.hpp"

namespace tumble::core::TUMBLE_DIM {

class Review {
 public:
  /// Out of turn, only islands whose error has risen are looked at.
  void run(Dynamics& dynamics, const GroupStep& step, bool may_rerun);

  /// The group's, filled in by the caller.
  Array<Strain> strains;
  /// These gather until the caller clears them.
  Array<uint32_t> deferred;
  bool replanned = false;

 private:
  /// By slot.
  struct Body {
    uint32_t root;
    float inverse_mass;
    float error;  ///< Of its contacts, until the errors have been tempered.
    float joint_error;
    float amount;  ///< For `add_up`.
    uint8_t need;  ///< The level that would bring that within the tolerance.
    uint8_t rank;  ///< It is in a direct solve of all that needs more than any level below this.
    bool bears;    ///< Some contact of it has a load.
    bool jointed;
    bool jammed;
    bool jams;  ///< It has just been found to be.
    bool direct;
    bool rings;  ///< It is hit by a far heavier body, which only a direct solve does not throw back.
    bool links;  ///< It asks for its linkage to be solved directly.
  };
  /// By the slot of its root.
  struct Island {
    uint32_t half_work;
    uint32_t tally;  ///< Or none, if it keeps its plan.
    float error;
    float loop_error;  ///< The worst of those that a direct solve of their linkage will mend.
    float alarm;
    uint32_t direct_contacts;
    uint32_t ringing_contacts;
    uint32_t widest;  ///< The most contacts of any body.
    float largest;    ///< Of the amounts that were added up,
    uint64_t parts;   ///< and their sum in 2^-20 of that.
    int spare;
    int restless;
    bool in_turn;
    bool jointed;
    bool jammed;
    bool unsettled;
    bool wary;
    bool untried;
    bool stale;  ///< Some body has a level that is not in force, or may be direct for nothing.

    [[nodiscard]] float work() const { return max(float(half_work) / 2, tuning::least_work); }
    [[nodiscard]] float sum() const { return float(parts) * 0x1p-20f * largest; }
  };
  /// Contacts whose bodies need up to one level.
  struct Class {
    uint32_t contacts;
    int32_t loops;  ///< Those between dynamic bodies, less the bodies that they bring into a direct solve.
  };
  struct Plan {
    int level = 0;
    int direct_above = level_count;  ///< Bodies that need more than this level are solved directly.
    float work = infinity;
    int shortfall = level_count;  ///< In levels.
  };
  struct Tally {
    uint32_t root;
    float moments[3];  ///< The sums of load, times none, one and two factors of error.
    float error;
    int jointed_need;
    int need;
    Class classes[level_count];
    Plan plan;
    bool damps;  ///< The bodies that ring are solved directly too.
    bool adopted;
    bool reruns;
  };

  void find_errors(const Dynamics& dynamics, const GroupStep& step);
  template <class Counts, class Amount>
  void add_up(const SolverContext& context, const Counts& counts, const Amount& amount);
  [[nodiscard]] float error_under(const SolverContext& context, uint32_t slot, float impulse) const;
  void foresee_errors(const Dynamics& dynamics, const SolverContext& context);
  void find_jams(const Dynamics& dynamics, const SolverContext& context);
  void temper_errors(const SolverContext& context);
  void tally_needs(const GroupStep& step);
  static Plan best_plan(const Tally& tally, float work, float padding, float direct_price, float budget);
  void decide(Tally& tally, int level, float budget, bool may_rerun);
  void apply(Dynamics& dynamics, const GroupStep& step);

  Array<Body> bodies_;
  Array<Island> islands_;
  Array<Tally> tallies_;
};

}  // namespace tumble::core::TUMBLE_DIM
