// Sorts each group's constraints into batches by colour. It is derived from the state, and how it groups and batches
// changes no result.
#pragma once

#include "dynamics/solver/grouping.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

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

class Schedule : public Grouping {
 public:
  /// Does nothing if the graph and the arguments are as they were.
  void update(Dynamics& dynamics, Workers& workers, int lanes);

  ConstraintOrder<ContactEntry> contacts;
  ConstraintOrder<JointEntry> joints;
  /// How many batches of joints before each, and before their end, are not of pivots.
  Array<uint32_t> joint_row_batches;

 private:
  /// Constraints of one group and kind, which may share batches.
  struct Run {
    Range entries;
    uint32_t group;
    uint32_t kind;
  };
  /// How entries are told apart: by group, then kind, then grade within the kind.
  struct Keys {
    uint32_t kinds;
    uint32_t grades;
  };

  template <class Entry, class KeyOf>
  void deal(std::span<const Entry> given, Keys keys, const KeyOf& key_of, ConstraintOrder<Entry>& order,
            Workers& workers);
  void order_contacts(const Dynamics& dynamics, Workers& workers);
  void sort_joints(const Dynamics& dynamics, Workers& workers);
  void order_joints(Workers& workers);
  void add_batches(Array<Batch>& batches, Array<ColorRun>& colors, GroupConstraints& group, Range entries,
                   uint8_t color);

  int lanes_ = 0;
  int worker_count_ = 0;
  uint8_t last_color_ = 0;
  Array<uint32_t> counts_;
  Array<Run> runs_;
  SortedNotes joint_notes_;
  Array<JointEntry> sorted_joints_;
  Array<uint16_t> kind_of_joint_;  ///< Of each sorted joint.
  Array<JointEntry> joint_kinds_;  ///< The first joint of each.
};

}  // namespace tumble::core::TUMBLE_DIM
