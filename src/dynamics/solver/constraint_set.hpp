// All that the solver knows of a kind of constraint. A group's step calls each set in turn:
//
//   open, prepare;
//   for each substep: (half a kick, bounce, half a kick) or a kick; warm_start, in the first; solve; drift; relax;
//   measure, report; finish.
//
// Nothing outside a set's own memory may change before `finish`, since an island may be solved again.
#pragma once

#include "dynamics/solver/grouping.hpp"
#include "dynamics/solver/kernels.hpp"
#include "dynamics/solver/runner.hpp"

namespace tumble::core::TUMBLE_DIM {

/// One worker's part in solving a group.
struct GroupStep {
  const SolverContext& context;
  const Group& group;
  uint32_t group_index;
  int workspace;  ///< Whose scratch memory the group uses. The workers of a shared group use the same.
  Runner runner;
  int substep = 0;

  /// A kernel as work for the runner.
  template <class Context, class Result>
  [[nodiscard]] auto pass(const Context& own, Result (*kernel)(const PassOver<Context>&)) const {
    return [&own, kernel, at = substep](uint32_t begin, uint32_t end) { return kernel({own, begin, end, at}); };
  }
};

enum class StrainKind : uint8_t {
  OfContact,
  OfJoint,       ///< Only more substeps can help it.
  OfSoftLoop,    ///< Its linkage could be solved directly,
  OfDirectLoop,  ///< or is.
};

/// How far a constraint gives in the wide kernels, in tolerances.
struct Strain {
  uint32_t slot[2];  ///< The same twice if it has one dynamic body.
  float error;
  StrainKind kind;
};

class ConstraintSet {
 public:
  ConstraintSet() = default;
  ConstraintSet(const ConstraintSet&) = delete;
  ConstraintSet& operator=(const ConstraintSet&) = delete;
  ConstraintSet(ConstraintSet&&) = delete;
  ConstraintSet& operator=(ConstraintSet&&) = delete;

  virtual void use(Simd /*simd*/) {}
  /// While it is false, nothing below is called. A change comes with one of the graph.
  [[nodiscard]] virtual bool is_needed() const { return true; }
  /// Sorts the constraints into new groups, and leaves out those whose bodies are in none.
  virtual void plan(Grouping& grouping, Workers& workers) = 0;
  /// Marks as dirty the rows that `finish` will write.
  virtual void mark_dirty(Workers& /*workers*/) {}
  /// Before a step's first solve: keeps what `rewind` needs.
  virtual void remember() {}
  /// Undoes `finish` for the constraints of the bodies that are marked, as far as a second solve would go wrong
  /// without.
  virtual void rewind(std::span<const uint8_t> /*marks*/) {}

  /// Takes memory, before any other worker joins in. Returns whether the group has any of these constraints; if not,
  /// nothing below is called.
  virtual bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) = 0;
  /// Adds the stored impulses to the bodies' `drift`, from where the first kick takes them. Returns whether it bounces.
  virtual bool prepare(GroupStep& step) = 0;
  virtual void bounce(GroupStep& /*step*/) {}
  /// For a set that finds its first impulses anew.
  virtual void warm_start(GroupStep& /*step*/) {}
  /// Sets the velocities that the bodies will move with, which also mend errors of position.
  virtual void solve(GroupStep& step) = 0;
  /// Takes away what was only there to mend those errors.
  virtual void relax(GroupStep& step) = 0;
  /// Finds each constraint's error. Returns false only if none is above the group's alarm. An exact set has none.
  virtual bool measure(GroupStep& /*step*/) { return false; }
  /// Lists those errors. Only one worker is called.
  virtual void report(const GroupStep& /*step*/, Array<Strain>& /*strains*/) {}
  /// Stores the impulses, but not those of deferred bodies.
  virtual void finish(GroupStep& step) = 0;

 protected:
  ~ConstraintSet() = default;
};

/// Notes that the row of each item will be written. Only a world that has been in a snapshot pays for this.
template <class Row, class Items, class RowOf>
void mark_rows_dirty(RowWriter<Row> table, const Items& items, const RowOf& row_of, Workers& workers) {
  if (!table.is_tracking()) return;
  if (items.size() * 2 > table.size()) return table.mark_all_dirty();
  workers.for_pieces(uint32_t(items.size()), 4096, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    for (uint32_t i = begin; i < end; ++i) table.mark_dirty(std::invoke(row_of, items[i]));
  });
}

}  // namespace tumble::core::TUMBLE_DIM
