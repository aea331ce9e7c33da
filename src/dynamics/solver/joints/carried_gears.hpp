// Gears whose two wheels are hinged to one body that moves. They turn in their ratio as that body sees it, and it takes
// the reaction, so each has one row on three bodies. They are soft, as the joints that close other loops are.
#pragma once

#include "dynamics/solver/constraint_set.hpp"
#include "dynamics/solver/joints/forest.hpp"

namespace tumble::core::TUMBLE_DIM {

class CarriedGears final : public ConstraintSet {
 public:
  CarriedGears(Dynamics& dynamics, Forest& forest) : dynamics_(dynamics), forest_(forest) {}

  [[nodiscard]] bool is_needed() const override { return !dynamics_.joints.records().empty(); }
  void plan(Grouping& grouping, Workers& workers) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void solve(GroupStep& step) override;
  void relax(GroupStep& step) override;
  bool measure(GroupStep& /*step*/) override { return true; }
  void report(const GroupStep& step, Array<Strain>& strains) override;
  void finish(GroupStep& step) override;

 private:
  struct Row {
    CarriedGear gear;
    uint32_t group;
    uint32_t slot[3];    ///< The carrier's is none if it is kinematic.
    Angular angular[3];  ///< Scaled by the inertia roots.
    Angular axis;        ///< Of b.
    float carried;       ///< The speed that a kinematic carrier gives it.
    float response;
    float angle;
    float impulse;
    float start_impulse;
    float total;
  };

  [[nodiscard]] std::span<Row> rows_of(uint32_t group);
  template <class Visit>
  void for_rows(GroupStep& step, const Visit& visit);
  void set_impulse(const SolverContext& context, Row& row, float impulse) const;

  Dynamics& dynamics_;
  Forest& forest_;
  Array<Row> rows_;  ///< By group.
};

}  // namespace tumble::core::TUMBLE_DIM
