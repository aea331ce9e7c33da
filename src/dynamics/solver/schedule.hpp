// Sorts the awake bodies and constraints into groups of whole islands, and each group's constraints into batches by
// colour. It is derived from the state, and how it groups and batches changes no result.
#pragma once

#include "dynamics/dynamics.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] uint32_t size() const { return end - begin; }
  template <class T>
  [[nodiscard]] std::span<const T> of(const Array<T>& all) const {
    return std::span(all).subspan(begin, size());
  }
};

/// Batches of one colour, counted from the first of their group.
struct ColorRun {
  Range batches;
  bool serial;
};

/// One kind of constraint, for all groups.
template <class Entry>
struct ConstraintOrder {
  Array<Entry> entries;
  Array<Batch> batches;
  Array<ColorRun> colors;
};

struct GroupConstraints {
  Range batches;
  Range colors;
};

struct Group {
  Range bodies;
  GroupConstraints contacts;
  GroupConstraints joints;
  /// Its stiff clusters, which the solver fills in for each step.
  Range clusters;
  /// It is one island too large for one thread, so all work on it together.
  bool shared = false;
};

class Schedule {
 public:
  /// Does nothing if the graph and the arguments are as they were.
  void update(Dynamics& dynamics, Workers& workers, int lanes);

  [[nodiscard]] uint32_t group_of(uint32_t body) const { return group_of_body_[body]; }
  [[nodiscard]] uint32_t island_size(uint32_t root) const { return sizes_of_islands_[root]; }

  Array<Group> groups;
  Array<uint32_t> bodies;
  Array<uint32_t> slot_of_body;
  ConstraintOrder<ContactEntry> contacts;
  ConstraintOrder<JointEntry> joints;
  /// How many batches of joints before each, and before their end, are not of pivots.
  Array<uint32_t> joint_row_batches;

 private:
  void group_bodies(Dynamics& dynamics);
  void order_contacts(const Dynamics& dynamics, Workers& workers);
  void order_joints(Dynamics& dynamics);
  template <class Entry>
  void add_batches(ConstraintOrder<Entry>& order, GroupConstraints& group, Range entries) const;

  int lanes_ = 0;
  int worker_count_ = 0;
  Array<uint32_t> group_of_body_;
  Array<uint32_t> sizes_of_islands_;
  Array<uint32_t> tallies_;  ///< By root; all zero between calls.
  Array<uint32_t> roots_;
  Array<uint32_t> counts_;
  Array<Range> color_entries_;
  Array<JointEntry> sorted_joints_;
};

}  // namespace tumble::core::TUMBLE_DIM
