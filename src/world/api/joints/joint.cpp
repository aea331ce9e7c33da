// The API of joints.
#include "dynamics/joints/readings.hpp"
#include "world/api/joints/joint_options.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

const JointRecord& joint_of(const Call& call) { return call.dynamics().joints.record(call.index()); }
void label(const Call& call, std::string_view name, uint64_t user_data) {
  call.dynamics().joints.label(call.space(), call.index(), name, user_data);
}

void change(const Call& call, JointOptions<dim> options) {
  const JointOptions<dim> present = options_of_joint(call.world(), call.index());
  if (!call.require(options.type == present.type, "the type of a joint cannot be changed") ||
      !call.require(options.a == present.a && options.b == present.b, "the bodies of a joint cannot be changed"))
    return;
  if (!has_placement(options)) {
    options.anchor_a = present.anchor_a;
    options.frame_a = present.frame_a;
    options.frame_b = present.frame_b;
    const Pose<dim> frame = call.space().body_pose(joint_of(call).body[0]) * *present.frame_a;
    for (const auto axis : {&JointOptions<dim>::suspension_axis, &JointOptions<dim>::rack_axis}) {
      if (options.*axis && present.*axis) options.*axis = frame.local_vector(*(options.*axis));
      if (!(options.*axis)) options.*axis = present.*axis;
    }
    if (options.type == JointType::Groove && !options.limits) options.limits = present.limits;
  }
  if (present.start_angle) options.start_angle = present.start_angle;
  JointTable& joints = call.dynamics().joints;
  const std::optional<JointPlan> plan =
      plan_joint(call, options, present.path.empty() ? nullptr : joints.path(call.index()));
  if (!plan) return;
  call.dynamics().change_joint(call.index(), plan->record, plan->settings);
  if (plan->path) joints.set_path(call.index(), plan->path, plan->knot);
  if (present.anchor_a && *present.anchor_a != plan->world_anchor)
    call.space().teleport(joint_of(call).body[0], {plan->world_anchor});
  label(call, options.name, options.user_data);
}

/// A rod that is given limits, a motor or a spring is a rod no more, and a pulley's limits replace its length.
template <class Field>
void change_drive(const Call& call, Field JointOptions<dim>::* field, const Field& value) {
  if (!call) return;
  JointOptions<dim> options = options_of_joint(call.world(), call.index());
  options.*field = value;
  if (options.limits || (value && options.type == JointType::Distance)) options.length.reset();
  change(call, options);
}

Pose<dim> frame_pose(const Call& call, int side) {
  return call ? call.space().body_pose(joint_of(call).body[side]) * joint_of(call).frame[side] : Pose<dim>();
}

}  // namespace

template <int D>
bool Joint<D>::valid() const {
  const WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, world->dynamics->joints.records());
}

template <int D>
void Joint<D>::remove() const {
  const Call call = edit(*this, "Joint::remove");
  if (!call) return;
  call.dynamics().remove_joint(call.index());
}

template <int D>
JointType Joint<D>::type() const {
  const Call call = read(*this, "Joint::type");
  return call ? joint_of(call).type : JointType();
}

template <int D>
Body<D> Joint<D>::a() const {
  const Call call = read(*this, "Joint::a");
  return call ? call.world().body_handle(joint_of(call).body[0]) : Body<D>();
}

template <int D>
Body<D> Joint<D>::b() const {
  const Call call = read(*this, "Joint::b");
  return call ? call.world().body_handle(joint_of(call).body[1]) : Body<D>();
}

template <int D>
std::string Joint<D>::name() const {
  const Call call = read(*this, "Joint::name");
  return call ? std::string(call.space().name_of(joint_of(call).identity)) : std::string();
}

template <int D>
void Joint<D>::set_name(std::string_view name) const {
  const Call call = edit(*this, "Joint::set_name");
  if (!call) return;
  label(call, name, joint_of(call).identity.user_data);
}

template <int D>
uint64_t Joint<D>::user_data() const {
  const Call call = read(*this, "Joint::user_data");
  return call ? joint_of(call).identity.user_data : 0;
}

template <int D>
void Joint<D>::set_user_data(uint64_t value) const {
  const Call call = edit(*this, "Joint::set_user_data");
  if (!call) return;
  label(call, call.space().name_of(joint_of(call).identity), value);
}

template <int D>
JointOptions<D> Joint<D>::options() const {
  const Call call = read(*this, "Joint::options");
  return call ? options_of_joint(call.world(), call.index()) : JointOptions<D>();
}

template <int D>
void Joint<D>::set_options(const JointOptions<D>& options) const {
  if (const Call call = edit(*this, "Joint::set_options")) change(call, options);
}

template <int D>
std::optional<JointLimits> Joint<D>::limits() const {
  const Call call = read(*this, "Joint::limits");
  return call ? options().limits : std::nullopt;
}

template <int D>
void Joint<D>::set_limits(const std::optional<JointLimits>& limits) const {
  change_drive(edit(*this, "Joint::set_limits"), &JointOptions<D>::limits, limits);
}

template <int D>
std::optional<JointMotor> Joint<D>::motor() const {
  const Call call = read(*this, "Joint::motor");
  return call ? options().motor : std::nullopt;
}

template <int D>
void Joint<D>::set_motor(const std::optional<JointMotor>& motor) const {
  change_drive(edit(*this, "Joint::set_motor"), &JointOptions<D>::motor, motor);
}

template <int D>
std::optional<JointSpring> Joint<D>::spring() const {
  const Call call = read(*this, "Joint::spring");
  return call ? options().spring : std::nullopt;
}

template <int D>
void Joint<D>::set_spring(const std::optional<JointSpring>& spring) const {
  change_drive(edit(*this, "Joint::set_spring"), &JointOptions<D>::spring, spring);
}

template <int D>
void Joint<D>::set_target(const Position<D>& target) const {
  const Call call = edit(*this, "Joint::set_target");
  if (!call || !call.finite("target", target)) return;
  JointOptions<D> options = options_of_joint(call.world(), call.index());
  if (options.anchor_a)
    options.anchor_a = target;
  else
    options.frame_a->position = call.space().body_pose(joint_of(call).body[0]).local_point(target);
  change(call, options);
}

template <int D>
Pose<D> Joint<D>::pose_a() const {
  return frame_pose(read(*this, "Joint::pose_a"), 0);
}

template <int D>
Pose<D> Joint<D>::pose_b() const {
  return frame_pose(read(*this, "Joint::pose_b"), 1);
}

template <int D>
float Joint<D>::angle() const {
  const Call call = read(*this, "Joint::angle");
  return call ? read_angle(call.dynamics().space, call.dynamics().joints, call.index()).position : 0;
}

template <int D>
float Joint<D>::angular_speed() const {
  const Call call = read(*this, "Joint::angular_speed");
  return call ? read_angle(call.dynamics().space, call.dynamics().joints, call.index()).speed : 0;
}

template <int D>
float Joint<D>::offset() const {
  const Call call = read(*this, "Joint::offset");
  return call ? read_offset(call.dynamics().space, call.dynamics().joints, call.index()).position : 0;
}

template <int D>
float Joint<D>::speed() const {
  const Call call = read(*this, "Joint::speed");
  return call ? read_offset(call.dynamics().space, call.dynamics().joints, call.index()).speed : 0;
}

template <int D>
Vec<D> Joint<D>::force() const {
  const Call call = read(*this, "Joint::force");
  return call ? read_load(call.dynamics().joints, call.index(), call.dynamics().last_substep()).force : Vec<D>();
}

template <int D>
Angular<D> Joint<D>::torque() const {
  const Call call = read(*this, "Joint::torque");
  return call ? read_load(call.dynamics().joints, call.index(), call.dynamics().last_substep()).torque : Angular<D>();
}

template <int D>
std::vector<Joint<D>> Body<D>::joints() const {
  std::vector<Joint<D>> found;
  if (const Call call = read_dynamics(*this, "Body::joints")) {
    call.dynamics().for_joints(
        call.index(), [&](uint32_t joint, int /*side*/) { found.push_back(joint_handle(call.world(), joint)); });
  }
  std::ranges::reverse(found);
  return found;
}

template <int D>
Joint<D> World<D>::add_joint(const JointOptions<D>& options) {
  const Call call = edit(WorldData::of(*this), "World::add_joint");
  return call ? make_joint(call, options) : Joint<D>();
}

template <int D>
Joint<D> World<D>::joint(Id id) const {
  const WorldBase& world = WorldData::of(*this);
  const uint32_t index = index_of(world.dynamics->joints.records(), id);
  return index == none ? Joint<D>() : joint_handle(world, index);
}

template <int D>
std::vector<Joint<D>> World<D>::joints() const {
  const WorldBase& world = WorldData::of(*this);
  std::vector<Joint<D>> found;
  for (uint32_t index = 0; index < world.dynamics->joints.records().size(); ++index) {
    if (world.dynamics->joints.record(index).identity.serial != 0) found.push_back(joint_handle(world, index));
  }
  return found;
}

TUMBLE_INSTANTIATE(Body)
TUMBLE_INSTANTIATE(World)
TUMBLE_INSTANTIATE(Joint)

}  // namespace tumble::nd
