#include "world/api/joints/joint_options.hpp"

#include "dynamics/joints/kinds/frames.hpp"
#include "dynamics/joints/readings.hpp"
#include "dynamics/joints/setup.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Follows the mouse closely and barely overshoots.
constexpr JointSpring target_spring{.hertz = 5, .damping_ratio = 0.7f};

LocalPose within(const Pose& body, const Pose& frame) {
  return {body.local_point(frame.position), renormalized(inverse(body.rotation) * frame.rotation)};
}

Rotation along(const Vec& axis) { return rotation_between(unit_vector<float>(0), axis); }

/// The two frames in the world, from anchors and axes. `body` has the bodies' poses, the world's at the origin.
std::array<Pose, 2> anchored_frames(const JointOptions& options, const Pose* body) {
  const Position b = options.anchor_b.value_or(options.anchor.value_or(body[1].position));
  const bool own_origin =
      spans_anchors(options.type) || (options.anchor_b && options.a.id() != 0 && options.type != JointType::Target);
  const Position a =
      options.from.value_or(options.anchor_a.value_or(options.anchor.value_or(own_origin ? body[0].position : b)));

  const bool about_z = dim == 3 && has_start_angle(options.type) && options.type != JointType::SixAxis;
  const Vec axis =
      options.from ? *options.to - *options.from : options.axis.value_or(unit_vector<float>(about_z ? 2 : 0));
  const float turn = options.type == JointType::Gear ? 0 : options.start_angle.value_or(0);
  return {Pose{a, along(axis)},
          Pose{b, along(options.axis_b.value_or(axis)) * Rotation::from_angle(axle(Rotation{}) * turn)}};
}

/// Sets the plan's frames and angle, and gives the frames in the world.
std::array<Pose, 2> place(const Space& space, const JointOptions& options, JointPlan& plan) {
  auto& [frame_a, frame_b] = plan.record.frame;
  const bool to_world = plan.record.body[0] == none, framed = options.frame_a || options.frame_b;
  Pose body[2] = {to_world ? Pose{} : space.body_pose(plan.record.body[0]), space.body_pose(plan.record.body[1])};
  std::array<Pose, 2> frames;
  if (options.frame_a) frame_a = {options.frame_a->position, renormalized(options.frame_a->rotation)};
  if (options.frame_b) frame_b = {options.frame_b->position, renormalized(options.frame_b->rotation)};
  if (plan.path) {
    frames = path_frames(options, body, plan);
  } else if (framed) {
    if (options.anchor_a) body[0].position = *options.anchor_a;
    frames = {body[0] * frame_a, body[1] * frame_b};
    if (!options.frame_a) frames[0] = {options.anchor_a.value_or(frames[1].position), frames[1].rotation};
    if (!options.frame_b) frames[1] = frames[0];
  } else {
    frames = anchored_frames(options, body);
  }
  if (!options.frame_a) frame_a = within(body[0], frames[0]);
  if (!options.frame_b) frame_b = within(body[1], frames[1]);
  if (to_world) frame_a.position = {};
  plan.world_anchor = frames[0].position;

  plan.angle = options.start_angle.value_or(0);
  if (options.type != JointType::Gear)
    plan.angle = unwrapped(twist_between(frames[0].rotation, frames[1].rotation), plan.angle);
  return frames;
}

/// Fills in the lengths that default to what they are now. It fails if a rod would have none.
bool measure(const Call& call, JointType type, const std::array<Pose, 2>& frames, JointSettings& settings) {
  float now = length(frames[1].position - frames[0].position);
  if (type == JointType::Pulley) {
    now = length(frames[0].position - *settings.pulley_a) +
          settings.ratio.value_or(1) * length(frames[1].position - *settings.pulley_b);
  }
  if (settings.spring && !settings.spring->rest && !settings.spring->slack) {
    if (!call.finite("the joint's length", now)) return false;
    settings.spring->rest = now;
  }
  const bool needs_length = type == JointType::Pulley ? !settings.limits : kind_of(type, settings) == JointKind::Rod;
  if (!needs_length || settings.length) return true;
  settings.length = now;
  return call.finite("the joint's length", now) &&
         call.require(now >= 1 / largest_value, "the anchors coincide, which leaves the joint no length");
}

}  // namespace

bool spans_anchors(JointType type) {
  return type == JointType::Distance || type == JointType::Spring || type == JointType::Pulley;
}

bool has_placement(const JointOptions& options) {
  return options.anchor || options.anchor_a || options.anchor_b || options.axis || options.axis_b || options.from ||
         options.to || options.frame_a || options.frame_b;
}

std::optional<JointPlan> plan_joint(const Call& call, const JointOptions& options,
                                    const std::shared_ptr<const PathCurve>& path) {
  if (options.type == JointType::Target && !options.spring) {
    JointOptions sprung = options;
    sprung.spring = target_spring;
    return plan_joint(call, sprung);
  }
  JointPlan plan{{.type = options.type,
                  .collide = options.collide,
                  .break_force = options.break_force,
                  .break_torque = options.break_torque}};
  auto& [a, b] = plan.record.body;
  const bool accepted = (options.a.id() == 0 || (call.own_body("body a", options.a, a) && call.rigid(a))) &&
                        call.own_body("body b", options.b, b) && call.rigid(b) &&
                        call.require(a != b, "a body cannot be joined to itself") && check_joint_options(call, options);
  if (!accepted) return {};

  JointSettings& settings = plan.settings;
  detail::joint_settings(detail::CopyField(), options, settings);
  settings.breakable = min(options.break_force, options.break_torque) < infinity;
  if (settings.orientation) settings.orientation = renormalized(*settings.orientation);
  plan.path = path;
  if (options.type == JointType::Path && !plan_path(call, options, plan)) return {};
  const std::array<Pose, 2> frames = place(call.space(), options, plan);
  for (const LocalPose& frame : plan.record.frame) {
    if (!call.finite("the anchor's offset from a body", frame.position)) return {};
  }
  if (options.from) {
    settings.limits = JointLimits{0, length(*options.to - *options.from)};
    if (!call.finite("the joint's length", settings.limits->upper)) return {};
  }
  if (options.type == JointType::Wheel && !(options.suspension_axis && (options.frame_a || options.frame_b))) {
    const Vec up = static_cast<const SimulatedWorld&>(call.world()).state.up;
    settings.suspension_axis = frames[0].local_vector(options.suspension_axis.value_or(up));
  }
  if (options.type == JointType::RackAndPinion && !(options.rack_axis && (options.frame_a || options.frame_b)))
    settings.rack_axis = frames[0].local_vector(options.rack_axis.value_or(unit_vector<float>(0)));
  if (spans_anchors(options.type) && !measure(call, options.type, frames, settings)) return {};
  return plan;
}

Joint make_joint(const Call& call, const JointOptions& options) {
  std::optional<JointPlan> plan = plan_joint(call, options);
  if (!plan) return {};
  Space& space = call.space();
  // A body of its own keeps the anchor exact however far from the origin it is.
  if (uint32_t& a = plan->record.body[0]; a == none) a = space.add_hidden_body(plan->world_anchor);
  const uint32_t index = call.dynamics().add_joint(plan->record, plan->settings, plan->angle);
  if (plan->path) call.dynamics().joints.set_path(index, plan->path, plan->knot);
  call.dynamics().joints.label(space, index, options.name, options.user_data);
  return joint_handle(call.world(), index);
}

JointOptions options_of_joint(const WorldBase& world, uint32_t joint) {
  const Dynamics& dynamics = *world.dynamics;
  const JointRecord& record = dynamics.joints.record(joint);
  JointOptions options{.name = std::string(world.space.name_of(record.identity)),
                       .type = record.type,
                       .a = world.body_handle(record.body[0]),
                       .b = world.body_handle(record.body[1]),
                       .frame_a = record.frame[0],
                       .frame_b = record.frame[1],
                       .collide = record.collide,
                       .break_force = record.break_force,
                       .break_torque = record.break_torque,
                       .user_data = record.identity.user_data};
  if (world.space.body(record.body[0]).hidden) options.anchor_a = world.space.body_pose(record.body[0]).position;
  if (has_start_angle(record.type)) options.start_angle = read_angle(dynamics.space, dynamics.joints, joint).position;
  detail::joint_settings(detail::CopyField(), dynamics.joints.settings(joint), options);
  if (record.type == JointType::Path) read_path(*dynamics.joints.path(joint), options);
  return options;
}

}  // namespace tumble::core::TUMBLE_DIM
