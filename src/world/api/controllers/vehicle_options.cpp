// The checks of a vehicle's options, and the defaults that follow from its chassis.
#include "world/api/controllers/vehicle_options.hpp"

#include "geometry/primitives/shape_bounds.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using VehicleOptions = nd::VehicleOptions<dim>;
using WheelOptions = nd::WheelOptions<dim>;

/// Between a field of options and that of traits, either way. What is not given is left as it is.
struct Transfer {
  template <class From, class To>
  void operator()(const Field& /*field*/, const From& from, To& to) const {
    if constexpr (requires { from.has_value(); }) {
      if (from) to = *from;
    } else if constexpr (requires { from.all(); }) {
      to.assign(from.all().begin(), from.all().end());
    } else if constexpr (requires { to.all(); }) {
      if (!from.empty()) to.count = uint32_t(std::ranges::copy(from, to.values.begin()).out - to.values.begin());
    } else {
      to = from;
    }
  }
};

/// Those that the options and the traits have alike.
template <class From, class To>
void transfer_handling(const From& from, To& to) {
  const auto each = [](const auto& given, auto& own) { Transfer()({}, given, own); };
  each(from.engine_torque, to.engine_torque);
  each(from.top_speed, to.top_speed);
  each(from.brake_torque, to.brake_torque);
  each(from.handbrake_torque, to.handbrake_torque);
  each(from.max_steering_angle, to.max_steering_angle);
  each(from.steering_speed, to.steering_speed);
  each(from.anti_roll, to.anti_roll);
  each(from.rolling_resistance, to.rolling_resistance);
  each(from.assists, to.assists);
  each(from.type, to.type);
  each(from.axle_bias, to.axle_bias);
  each(from.center_bias, to.center_bias);
  each(from.turn_rate, to.turn_rate);
  each(from.max_lean, to.max_lean);
}

template <class List, class Options>
bool accepts_within(const Call& call, const std::string& owner, List list, const Options& options) {
  bool accepted = true;
  const auto check = [&](Field field, const auto& value) {
    const std::string name = owner + field.name;
    field.name = name.c_str();
    accepted = accepted && accepts_field(call, field, value);
  };
  list(check, options);
  return accepted;
}

bool accepts_vehicle(const Call& call, const VehicleOptions& options, uint32_t body) {
  for (size_t index = 0; index < options.wheels.size(); ++index) {
    if (!accepts_within(call, "wheels[" + std::to_string(index) + "].", detail::wheel_fields, options.wheels[index]))
      return false;
  }
  return call.require(call.space().is_dynamic(body), "chassis", "must be a dynamic body") &&
         call.require(!options.wheels.empty() || call.space().body(body).first_collider != none, "chassis",
                      "has no collider to place the wheels by") &&
         accepts_fields(call, detail::vehicle_fields, options) &&
         call.require(min(options.axle_bias, options.center_bias) >= 1, "axle_bias and center_bias",
                      "must be at least 1") &&
         call.require(dim == 3 || !options.local_up, "local_up", "has no meaning in 2D") &&
         (!options.engine || accepts_engine(call, *options.engine));
}

template <int D>
bool find_axes(const Call& call, const nd::VehicleOptions<D>& options, nd::Vec<D>& up, nd::Vec<D>& forward,
               nd::Vec<D>& left) {
  if constexpr (D == 2) {
    forward = renormalized(options.local_forward.value_or(nd::Vec<D>{1, 0}));
    left = perpendicular(forward) * (call.space().is_in_pixels() ? -1 : 1);
  } else {
    up = renormalized(options.local_up.value_or(static_cast<SimulatedWorld&>(call.world()).state.up));
    forward =
        renormalized(options.local_forward.value_or(abs(up.z) < 0.9f ? nd::Vec<D>{0, 0, 1} : nd::Vec<D>{1, 0, 0}));
    if (!call.require(abs(dot(forward, up)) < 0.999f, "local_forward", "must not lie along the up direction"))
      return false;
    // One that is square already keeps its bits, so that it survives being saved.
    if (abs(dot(forward, up)) >= 1e-6f) forward = renormalized(forward - up * dot(forward, up));
    left = cross(up, forward);
  }
  return true;
}

/// Under the box around the chassis's solid colliders, from front to rear and left before right.
std::vector<WheelOptions> default_wheels(const Space& space, uint32_t body, const VehicleTraits& traits,
                                         VehicleType type) {
  Aabb box;
  space.for_colliders(body, [&](uint32_t collider) {
    const ColliderRecord& record = space.collider(collider);
    if (record.sensor && box != Aabb{}) return;
    const Aabb own = bounds_at(space.geometry(collider), record.from_center.rotation);
    box = merged(box, Aabb{own.min + record.local_position, own.max + record.local_position});
  });

  const auto half = [&](const Vec& axis) { return dot(abs(axis), box.half()); };
  const bool single = type == VehicleType::Motorcycle, tracked = type == VehicleType::Tracked;
  const float radius = max((single ? 0.3f : 0.17f) * half(traits.forward), 0.002f * space.units_per_meter());
  const int axles = tracked ? 5 : 2, sides = single ? 1 : 2;
  std::vector<WheelOptions> wheels;
  for (int i = 0; i < axles * sides; ++i) {
    const int axle = i / sides;
    const float ahead = (1 - 2 * float(axle) / float(axles - 1)) * (tracked ? 0.8f : 0.66f), side = single ? 0.0f
                                                                                                    : i % 2 == 0
                                                                                                        ? 1.0f
                                                                                                        : -1.0f;
    const Vec offset = traits.forward * (half(traits.forward) * ahead) +
                       traits.left * (half(traits.left) * 0.95f * side) - traits.up * half(traits.up);
    wheels.push_back({.position = box.center() + offset,
                      .radius = radius,
                      .steers = axle == 0 && !tracked,
                      .driven = !single || axle > 0,
                      .handbrake = axle > 0});
  }
  return wheels;
}

/// No higher than where the hardest cornering on ordinary ground would lift a wheel, or a motorcycle's hardest braking.
Vec lowered_center(Vec center, std::span<const WheelTraits> wheels, const VehicleTraits& traits) {
  const bool single = traits.type == VehicleType::Motorcycle;
  float ground = 0, most = -infinity, least = infinity;
  for (const WheelTraits& wheel : wheels) {
    const float place = dot(wheel.position, single ? traits.forward : traits.left);
    ground += (dot(wheel.position, traits.up) - wheel.radius) / float(wheels.size());
    most = max(most, place);
    least = min(least, place);
  }
  const float highest = ground + max(0.28f * (most - least), wheels[0].radius / 2);
  return center - traits.up * max(dot(center, traits.up) - highest, 0.0f);
}

WheelTraits wheel_traits(const WheelOptions& given, float meter) {
  const float radius = given.radius.value_or(0.35f * meter);
  WheelTraits wheel{.radius = radius,
                    .travel = 0.6f * radius,
                    .width = 0.6f * radius,
                    .side_stiffness = given.steers ? tuning::steered_side_stiffness : tuning::fixed_side_stiffness};
  detail::wheel_fields(Transfer(), given, wheel);
  return wheel;
}

bool has_two_sides(std::span<const WheelTraits> wheels, const Vec& left) {
  const auto [least, most] =
      std::ranges::minmax_element(wheels, {}, [&](const WheelTraits& wheel) { return dot(wheel.position, left); });
  return dot(most->position - least->position, left) > wheels[0].radius / 10;
}

}  // namespace

bool accepts_engine(const Call& call, const EngineOptions& engine) {
  return accepts_within(call, "engine.", detail::engine_fields, engine) &&
         call.require(engine.max_rpm > engine.idle_rpm, "engine.max_rpm", "must be above idle_rpm") &&
         call.require(engine.torque_curve.size() <= EngineTraits().torque_curve.capacity, "engine.torque_curve",
                      "has more than 16 items") &&
         call.require(engine.gears.size() <= EngineTraits().gears.capacity, "engine.gears", "has more than 24 items") &&
         call.require(std::ranges::is_sorted(engine.gears, std::greater()), "engine.gears",
                      "must fall from first gear on");
}

EngineTraits engine_traits(const EngineOptions& given, const VehicleTraits& traits, float radius) {
  EngineTraits engine{.torque_curve = {{0.7f, 0.9f, 1, 0.95f, 0.8f}, 5}, .gears = {{3.4f, 2.2f, 1.55f, 1.2f, 1}, 5}};
  detail::engine_fields(Transfer(), given, engine);
  const float top_ratio = engine.max_rpm * radians_per_rpm * radius / traits.top_speed;
  engine.final_drive = given.final_drive.value_or(clamp(top_ratio / engine.gears.all().back(), 1e-6f, 1e6f));
  engine.reverse_gear = given.reverse_gear.value_or(engine.gears.values[0]);
  engine.max_torque = given.max_torque.value_or(traits.engine_torque / engine.ratio(1));
  engine.clutch_torque = given.clutch_torque.value_or(2 * engine.max_torque);
  const float range = (engine.max_rpm - engine.idle_rpm) * radians_per_rpm;
  engine.inertia = given.inertia.value_or(max(0.4f * engine.max_torque / range, 1e-12f));
  return engine;
}

bool accepts_controls(const Call& call, const VehicleControls& controls, const EngineTraits& engine) {
  return accepts_fields(call, detail::controls_fields, controls) &&
         call.require(!engine.exists() || controls.gear <= int(engine.gears.count), "gear", "is past the top gear");
}

std::optional<VehiclePlan> plan_vehicle(const Call& call, const VehicleOptions& options, uint32_t body) {
  VehiclePlan plan;
  VehicleTraits& traits = plan.traits;
  if (!accepts_vehicle(call, options, body) || !find_axes(call, options, traits.up, traits.forward, traits.left))
    return {};
  const Space& space = call.space();
  const BodyTable& bodies = call.dynamics().bodies;
  const MassProperties mass = bodies.find_mass(space, body);
  float radius = 0;
  for (const WheelOptions& wheel :
       options.wheels.empty() ? default_wheels(space, body, traits, options.type) : options.wheels) {
    plan.wheels.push_back(wheel_traits(wheel, space.units_per_meter()));
    radius += plan.wheels.back().radius;
  }
  radius /= float(plan.wheels.size());
  // The torque that accelerates the chassis by 1 m/s².
  const float unit_torque = mass.mass * space.units_per_meter() * radius;
  traits.engine_torque = 5 * unit_torque;
  traits.top_speed = (options.type == VehicleType::Tracked ? 15 : 50) * space.units_per_meter();
  traits.brake_torque = 20 * unit_torque;
  traits.handbrake_torque = 15 * unit_torque;
  transfer_handling(options, traits);
  if (options.engine) traits.engine = engine_traits(*options.engine, traits, radius);
  if (!accepts_controls(call, options.controls, traits.engine) ||
      !call.require(options.type != VehicleType::Tracked || has_two_sides(plan.wheels, traits.left),
                    "a tracked vehicle needs wheels on both sides"))
    return {};
  call.dynamics().update_masses();
  plan.center = options.local_center_of_mass;
  if (dim == 3 && !plan.center && !bodies.given_mass(body).center)
    plan.center = lowered_center(mass.local_center_of_mass, plan.wheels, traits);
  return plan;
}

VehicleOptions options_of_vehicle(const VehicleTraits& traits, std::span<const WheelRecord> wheels) {
  VehicleOptions options{.local_forward = traits.forward};
  if (dim == 3) options.local_up = traits.up;
  transfer_handling(traits, options);
  if (traits.engine.exists()) detail::engine_fields(Transfer(), traits.engine, options.engine.emplace());
  for (const WheelRecord& wheel : wheels) detail::wheel_fields(Transfer(), wheel.traits, options.wheels.emplace_back());
  return options;
}

}  // namespace tumble::core::TUMBLE_DIM
