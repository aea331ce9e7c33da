// The joints: what the user has said, what the solver reads of it, the list that each body has of them, and their
// colours.
#pragma once

#include "collision/space/space.hpp"
#include "dynamics/joints/path_curve.hpp"
#include "dynamics/joints/records.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Joints come, go, change and fall asleep through `Dynamics`.
class JointTable {
 public:
  /// It has free slots too.
  [[nodiscard]] const Table<JointRecord>& records() const { return rows_.records; }
  [[nodiscard]] const IndexPool& pool() const { return rows_.pool; }
  [[nodiscard]] const JointRecord& record(size_t joint) const { return rows_.records[joint]; }
  [[nodiscard]] const JointSettings& settings(size_t joint) const {
    return record(joint).has_settings ? rows_.settings[joint] : JointSettings::defaults();
  }
  [[nodiscard]] const JointAnchors& anchors(size_t joint) const { return rows_.anchors[joint]; }
  [[nodiscard]] const PivotMemory& pivot_memory(size_t joint) const { return rows_.pivot_memories[joint]; }
  /// A pivot has neither of these.
  [[nodiscard]] const JointSetup& setup(size_t joint) const { return rows_.setups[joint]; }
  [[nodiscard]] const JointMemory& memory(size_t joint) const { return rows_.memories[joint]; }
  /// Of a path joint.
  [[nodiscard]] const std::shared_ptr<const PathCurve>& path(size_t joint) const { return rows_.paths[joint]; }
  /// Those that are linked and whose bodies are awake.
  [[nodiscard]] std::span<const JointEntry> active() const { return rows_.entries.active(); }
  [[nodiscard]] std::span<const JointEntry> all() const { return rows_.entries.all(); }
  [[nodiscard]] bool is_active(uint32_t joint) const { return record(joint).linked && rows_.entries.is_active(joint); }
  /// Those that can break or have a motor.
  [[nodiscard]] std::span<const uint32_t> watched() const { return rows_.watched; }
  /// A bit for each colour that the body's linked joints have.
  [[nodiscard]] uint64_t colors(size_t body) const { return rows_.colors[body]; }
  /// `visit(joint, side)`, where `side` is the body's own, may remove that joint.
  template <class Visit>
  void for_body(uint32_t body, const Visit& visit) const {
    for_edges(rows_.records, rows_.first_joints[body], visit);
  }

  // For the kernels.
  [[nodiscard]] const JointAnchors* all_anchors() const { return rows_.anchors.data(); }
  [[nodiscard]] const JointSetup* setups() const { return rows_.setups.data(); }
  [[nodiscard]] const std::shared_ptr<const PathCurve>* paths() const { return rows_.paths.data(); }
  /// `max_drives` for each joint.
  [[nodiscard]] const Drive* drives() const { return rows_.drives.data(); }
  [[nodiscard]] bool seeks_orientation(uint32_t joint) const {
    return dim == 3 && record(joint).kind == JointKind::Ball && settings(joint).orientation && !settings(joint).twist;
  }
  /// `angle`, less the whole turns that part it from the orientation that the joint seeks, if any.
  [[nodiscard]] float unwound(uint32_t joint, float angle) const;
  RowWriter<PivotMemory> write_pivot_memories() { return RowWriter(rows_.pivot_memories); }
  RowWriter<JointMemory> write_memories() { return RowWriter(rows_.memories); }

  void label(Space& space, uint32_t joint, std::string_view name, uint64_t user_data) {
    space.label(rows_.records.edit(joint).identity, name, user_data);
  }
  /// Owed for a path joint as soon as it has been added or changed.
  void set_path(uint32_t joint, const std::shared_ptr<const PathCurve>& curve, float knot);
  /// Makes a table that has never had joints give out these ids. See `plan_slots`.
  void plan_ids(std::span<const Id> ids);

  /// Whether each body lists exactly its own joints, and each hidden one is the first body of a single joint.
  [[nodiscard]] bool is_sound(const SpaceState& space) const;

 private:
  friend class Dynamics;
  friend StateAccess;

  void add_body(uint32_t body);
  /// It is not yet linked.
  uint32_t add(Space& space, const JointRecord& given, const JointSettings& settings, float angle);
  /// Takes from `given` all that the user may change. Returns whether its kind has changed.
  bool change(const Space& space, uint32_t joint, const JointRecord& given, const JointSettings& settings, float angle);
  /// Gives one side of a joint that is not linked to a body with the same frame.
  void move(const Space& space, uint32_t joint, int side, uint32_t body);
  /// It is no longer linked.
  void remove(Space& space, uint32_t joint);
  /// Gives it an active entry and a colour.
  void link(const Space& space, uint32_t joint);
  void unlink(const Space& space, uint32_t joint);
  void set_active(uint32_t joint, bool active) {
    active ? rows_.entries.activate(joint) : rows_.entries.deactivate(joint);
  }
  /// After a change to its frames, or to that body's centre of mass.
  void update_anchor(const Space& space, uint32_t joint, int side);

  void set_up(const Space& space, uint32_t joint, const JointSettings& given, float angle);
  void forget_impulses(const Space& space, uint32_t joint);
  void set_watched(uint32_t joint, bool is_watched);

  struct Rows {
    IndexPool pool;
    Table<JointRecord> records;
    Table<JointAnchors> anchors;
    Table<PivotMemory> pivot_memories;
    // These reach only as far as the last joint that needs them.
    Table<JointSettings> settings;
    Table<JointSetup> setups;
    Table<Drive> drives;
    Table<JointMemory> memories;
    Table<std::shared_ptr<const PathCurve>> paths;
    Partition<JointEntry> entries;
    Table<uint32_t> watched;
    // By body.
    Table<uint32_t> first_joints;
    Table<uint64_t> colors;
  } rows_;
};

}  // namespace tumble::core::TUMBLE_DIM
