// It is the articulated inertia of the joints nearby (Featherstone 1983), but never too much: several ropes may pull
// on one assembly, and each would overshoot if it counted on all of that.
#include "soft/solver/mounts.hpp"

#include "dynamics/joints/posed.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr int most_depth = 4, most_joints = 24;
/// How far a locked direction gives, beside a free one.
constexpr double leak = 1e-7;

using Grid = double[max_joint_rows][max_joint_rows];

/// Adds Jᵀ A⁻¹ J, for a positive definite A of some size and a J of some width. Both are spent.
void add_inverse_form(Grid& a, int size, Grid& jacobian, int width, Grid& sum) {
  for (int pivot = 0; pivot < size; ++pivot) {
    if (!(a[pivot][pivot] > 1e-30)) continue;
    const double inverse = 1 / a[pivot][pivot];
    for (int i = 0; i < width; ++i) {
      for (int k = 0; k < width; ++k) sum[i][k] += jacobian[pivot][i] * jacobian[pivot][k] * inverse;
    }
    for (int row = pivot + 1; row < size; ++row) {
      const double factor = a[row][pivot] * inverse;
      for (int k = pivot + 1; k < size; ++k) a[row][k] -= factor * a[pivot][k];
      for (int k = 0; k < width; ++k) jacobian[row][k] -= factor * jacobian[pivot][k];
    }
  }
}

/// Takes the rows that hold any load, and apart from them those of motors that do not.
struct HeldRows {
  static constexpr bool has_point = false;

  const Drive* drives = nullptr;
  int count = 0;
  int motor_count = 0;
  RowOf<float> rows[max_joint_rows];
  std::pair<RowOf<float>, float> motors[max_drives];

  void lock(const RowOf<float>& row) { rows[count++] = row; }
  void drive(const RowOf<float>& row) {
    const Drive& own = *drives++;
    if (own.lower == own.upper || own.strength >= unbounded)
      lock(row);
    else if (own.strength > 0)
      motors[motor_count++] = {row, own.strength};
  }
};

class MountSearch {
 public:
  MountSearch(ClusterState& state, const SolverContext& rigid)
      : state_(state), dynamics_(*state.dynamics), rigid_(rigid) {}

  /// Adds what all its joints resist that do not lead back, and returns their count.
  int add_joints(uint32_t body, int depth, Grid& inertia) {
    int count = 0;
    path_[depth] = body;
    dynamics_.for_joints(body, [&](uint32_t joint, int side) {
      const JointRecord& record = dynamics_.joints.record(joint);
      if (!record.linked || std::count(path_, path_ + depth, record.body[1 - side]) > 0) return;
      ++count;
      if (depth < most_depth && joints_left_-- > 0 && !has_path(record.kind)) add_joint(joint, side, depth, inertia);
    });
    return count;
  }

 private:
  [[nodiscard]] Placement placement_of(uint32_t body) const {
    Placement at = dynamics_.space.motion(body).at;
    if (!dynamics_.space.is_dynamic(body)) return at;
    const ProgressOf<float>& progress = rigid_.progress[rigid_.slot_of_body[body]];
    shift_by(at, progress.shift);
    at.rotation = progress.rotation;
    return at;
  }

  /// In a body's scaled freedoms.
  void scale_rows(const HeldRows& held, int side, uint32_t body, Grid& jacobian) const {
    const Response& response = dynamics_.bodies.response(body);
    const auto root = InertiaRootOf<float>::of(response.spin, placement_of(body).rotation);
    for (int row = 0; row < held.count; ++row) {
      VelocityOf<float> scaled{held.rows[row].linear[side], root.scaled_axis(held.rows[row].angular[side])};
      for (int i = 0; i < freedoms; ++i)
        jacobian[row][i] = freedom(scaled, i) * (i < dim ? sqrt(response.inverse_mass[i]) : 1);
    }
  }

  /// Adds how far the rows give on the far side. A body's inertia is shared among its joints.
  void add_compliance(const HeldRows& held, int side, uint32_t body, int depth, Grid& compliance) {
    Grid inertia{}, jacobian, columns;
    const int sharers = 1 + add_joints(body, depth, inertia);
    scale_rows(held, side, body, jacobian);
    for (int i = 0; i < freedoms; ++i) {
      // A proxy's own inertia is in the ropes' system already.
      inertia[i][i] += state_.proxy_of(body) != none ? 1e-3 : 1;
      for (int k = 0; k < freedoms; ++k) inertia[i][k] /= sharers;
      for (int row = 0; row < held.count; ++row) columns[i][row] = jacobian[row][i];
    }
    add_inverse_form(inertia, freedoms, columns, held.count, compliance);
  }

  /// `jacobian` is that of the rows on the near side.
  void find_compliance(const HeldRows& held, const uint32_t* bodies, int side, int depth, Grid& jacobian,
                       Grid& compliance) {
    scale_rows(held, side, bodies[side], jacobian);
    for (int row = 0; row < held.count; ++row) {
      for (int i = 0; i < freedoms; ++i) compliance[row][row] += leak * square(jacobian[row][i]);
    }
    if (held.count > 0 && dynamics_.space.is_dynamic(bodies[1 - side]))
      add_compliance(held, 1 - side, bodies[1 - side], depth + 1, compliance);
  }

  void add_brake(const RowOf<float>& row, float strength, const uint32_t* bodies, int side) {
    HeldRows held;
    held.lock(row);
    Grid jacobian, compliance{};
    find_compliance(held, bodies, side, 0, jacobian, compliance);
    if (!(compliance[0][0] > 0)) return;
    // The joint's other rows have counted the far side too.
    state_.brakes.push_back({state_.proxy_of(bodies[side]), {}, 0.5 / compliance[0][0], strength});
    std::copy_n(jacobian[0], freedoms, state_.brakes.back().axis);
  }

  void add_joint(uint32_t joint, int side, int depth, Grid& inertia) {
    const uint32_t* bodies = dynamics_.joints.record(joint).body;
    PosedJoint posed(dynamics_.joints, joint, placement_of(bodies[0]), placement_of(bodies[1]));
    if (min(posed.setup.max_force, posed.setup.max_torque) < unbounded) return;
    const bool is_pivot = posed.record.kind == JointKind::Pivot;
    HeldRows held{is_pivot ? nullptr : dynamics_.joints.drives() + size_t{joint} * max_drives};
    describe(posed.record.kind, posed.frames, posed.setup, posed.track, held);
    Grid jacobian, compliance{};
    find_compliance(held, bodies, side, depth, jacobian, compliance);
    add_inverse_form(compliance, held.count, jacobian, freedoms, inertia);
    for (int motor = 0; motor < held.motor_count && depth == 0; ++motor)
      add_brake(held.motors[motor].first, held.motors[motor].second, bodies, side);
  }

  ClusterState& state_;
  const Dynamics& dynamics_;
  const SolverContext& rigid_;
  uint32_t path_[most_depth + 1] = {};
  int joints_left_ = most_joints;
};

}  // namespace

void find_mounts(ClusterState& state, const SolverContext& rigid) {
  state.brakes.clear();
  state.mounts.clear();
  for (uint32_t index = 0; index < state.proxies.size(); ++index) {
    const Proxy& proxy = state.proxies[index];
    if (proxy.slot == none || state.dynamics->joints.colors(proxy.body) == 0) continue;
    Grid inertia{};
    MountSearch(state, rigid).add_joints(proxy.body, 0, inertia);
    Mount& mount = state.mounts.emplace_back();
    mount.proxy = index;
    for (int i = 0; i < freedoms; ++i) std::copy_n(inertia[i], freedoms, mount.inertia[i]);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
