// The API of a vehicle, and the defaults that follow from its chassis.
#include "geometry/primitives/shape_bounds.hpp"
#include "world/common/field_checks.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::in3d;

namespace {

using Options = VehicleOptions<3>;

SimulatedWorld& simulated(WorldBase& world) { return static_cast<SimulatedWorld&>(world); }

Vehicle<3> vehicle_handle(SimulatedWorld& world, uint32_t index) {
  if (index == none) return {};
  return world.handle<Vehicle<3>>(index, world.controllers.vehicles.records[index].identity);
}

class VehicleCall : public Call {
 public:
  VehicleCall(const Vehicle<3>& vehicle, const char* name, Needs needs = Reading)
      : Call(vehicle, vehicle.valid(), "the vehicle", name, needs) {}

  [[nodiscard]] Vehicles& vehicles() const { return simulated(world()).controllers.vehicles; }
  [[nodiscard]] VehicleRecord& record() const { return vehicles().records.edit(index()); }
};

bool accepts(const Call& call, const WheelOptions<3>& wheel, size_t index) {
  bool accepted = true;
  const auto check = [&](Field field, const auto& value) {
    const std::string name = "wheels[" + std::to_string(index) + "]." + field.name;
    field.name = name.c_str();
    accepted = accepted && accepts_field(call, field, value);
  };
  detail::wheel_fields(check, wheel);
  return accepted;
}

bool accepts(const Call& call, const Options& options, uint32_t body) {
  for (size_t index = 0; index < options.wheels.size(); ++index) {
    if (!accepts(call, options.wheels[index], index)) return false;
  }
  return call.require(call.space().is_dynamic(body), "chassis", "must be a dynamic body") &&
         call.require(!options.wheels.empty() || call.space().body(body).first_collider != none, "chassis",
                      "has no collider to place the wheels by") &&
         accepts_fields(call, detail::vehicle_fields, options) &&
         accepts_fields(call, detail::controls_fields, options.controls);
}

/// Four wheels under the corners of the box around the chassis's solid colliders.
std::vector<WheelOptions<3>> corner_wheels(const Space& space, uint32_t body, const VehicleTraits& traits) {
  Aabb box;
  space.for_colliders(body, [&](uint32_t collider) {
    const ColliderRecord& record = space.collider(collider);
    if (record.sensor && box != Aabb{}) return;
    const Aabb own = bounds_at(space.geometry(collider), record.from_center.rotation);
    box = merged(box, Aabb{own.min + record.local_position, own.max + record.local_position});
  });
  const Vec<3> left = cross(traits.up, traits.forward);
  const auto half = [&](const Vec<3>& axis) { return dot(abs(axis), box.half()); };
  const float radius = max(0.17f * half(traits.forward), 0.002f * space.units_per_meter());
  std::vector<WheelOptions<3>> wheels;
  for (const bool front : {true, false}) {
    for (const float side : {1.0f, -1.0f}) {
      const Vec<3> offset = traits.forward * (half(traits.forward) * (front ? 0.66f : -0.66f)) +
                            left * (half(left) * 0.95f * side) - traits.up * half(traits.up);
      wheels.push_back({.position = box.center() + offset, .radius = radius, .steers = front, .handbrake = !front});
    }
  }
  return wheels;
}

/// No higher than where the hardest cornering on ordinary ground would lift a wheel.
Vec<3> lowered_center(Vec<3> center, std::span<const WheelTraits> wheels, const VehicleTraits& traits) {
  float ground = 0, leftmost = -infinity, rightmost = infinity;
  for (const WheelTraits& wheel : wheels) {
    const float side = dot(wheel.position, cross(traits.up, traits.forward));
    ground += (dot(wheel.position, traits.up) - wheel.radius) / float(wheels.size());
    leftmost = max(leftmost, side);
    rightmost = min(rightmost, side);
  }
  const float highest = ground + max(0.28f * (leftmost - rightmost), wheels[0].radius / 2);
  return center - traits.up * max(dot(center, traits.up) - highest, 0.0f);
}

/// Checks the options, and gives them to the vehicle at `index`, or with none to a new one. Returns its index or none.
uint32_t apply(const Call& call, const Options& options, uint32_t body, uint32_t index) {
  if (!accepts(call, options, body)) return none;
  SimulatedWorld& world = simulated(call.world());
  const Vec<3> up = renormalized(options.local_up.value_or(world.state.up));
  const Vec<3> ahead =
      renormalized(options.local_forward.value_or(abs(up.z) < 0.9f ? Vec<3>{0, 0, 1} : Vec<3>{1, 0, 0}));
  if (!call.require(abs(dot(ahead, up)) < 0.999f, "local_forward", "must not lie along the up direction")) return none;

  world.graph.update_masses();
  // One that is square already keeps its bits, so that it survives being saved.
  VehicleTraits traits{.up = up,
                       .forward = abs(dot(ahead, up)) < 1e-6f ? ahead : renormalized(ahead - up * dot(ahead, up))};
  const float meter = world.space.units_per_meter();
  std::vector<WheelTraits> wheels;
  float radii = 0;
  for (const WheelOptions<3>& wheel :
       options.wheels.empty() ? corner_wheels(world.space, body, traits) : options.wheels) {
    const float radius = wheel.radius.value_or(0.35f * meter);
    wheels.push_back({wheel.position, radius, wheel.travel.value_or(0.6f * radius), wheel.hertz, wheel.damping_ratio,
                      wheel.friction, wheel.steers, wheel.driven, wheel.handbrake});
    radii += radius;
  }
  // The torque that accelerates the chassis by 1 m/s².
  const float unit_torque = world.graph.bodies.mass(body).mass * meter * radii / float(wheels.size());
  traits.engine_torque = options.engine_torque.value_or(5 * unit_torque);
  traits.top_speed = options.top_speed.value_or(50 * meter);
  traits.brake_torque = options.brake_torque.value_or(20 * unit_torque);
  traits.handbrake_torque = options.handbrake_torque.value_or(15 * unit_torque);
  traits.max_steering_angle = options.max_steering_angle;
  traits.steering_speed = options.steering_speed;
  traits.anti_roll = options.anti_roll;
  traits.rolling_resistance = options.rolling_resistance;
  traits.assists = options.assists;

  if (options.local_center_of_mass) {
    options.chassis.set_local_center_of_mass(options.local_center_of_mass);
  } else if (!world.graph.bodies.given_mass(body).center) {
    options.chassis.set_local_center_of_mass(lowered_center(world.space.body(body).local_center, wheels, traits));
  }
  Vehicles& vehicles = world.controllers.vehicles;
  if (index == none) index = vehicles.add(body);
  vehicles.fit(index, traits, wheels);
  vehicles.records.edit(index).controls = options.controls;
  world.space.label(vehicles.records.edit(index).identity, options.name, options.user_data);
  return index;
}

}  // namespace

template <int D>
Vehicle<D> World<D>::make_vehicle(const VehicleOptions<D>& options) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::add_vehicle");
  uint32_t body = none;
  const bool accepted = call && call.own_body("chassis", options.chassis, body) &&
                        call.require(world.controllers.vehicles.find(body) == none, "chassis", "has wheels already");
  return accepted ? vehicle_handle(world, apply(call, options, body, none)) : Vehicle<D>();
}

template <int D>
Vehicle<D> World<D>::find_vehicle(Id id) const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  return vehicle_handle(world, index_of(world.controllers.vehicles.records, id));
}

template <int D>
std::vector<Vehicle<D>> World<D>::list_vehicles() const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Table<VehicleRecord>& records = world.controllers.vehicles.records;
  std::vector<Vehicle<D>> found;
  for (uint32_t index = 0; index < records.size(); ++index) {
    if (records[index].identity.serial != 0) found.push_back(vehicle_handle(world, index));
  }
  return found;
}

template <int D>
bool Vehicle<D>::valid() const {
  WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, simulated(*world).controllers.vehicles.records);
}

template <int D>
void Vehicle<D>::remove() const {
  if (const VehicleCall call{*this, "Vehicle::remove", Call::Editing}) call.vehicles().remove(call.index());
}

template <int D>
Body<D> Vehicle<D>::chassis() const {
  const VehicleCall call(*this, "Vehicle::chassis");
  return call ? call.world().body_handle(call.record().body) : Body<D>();
}

template <int D>
std::string Vehicle<D>::name() const {
  const VehicleCall call(*this, "Vehicle::name");
  return call ? std::string(call.space().name_of(call.record().identity)) : std::string();
}

template <int D>
void Vehicle<D>::set_name(std::string_view name) const {
  const VehicleCall call(*this, "Vehicle::set_name", Call::Editing);
  if (call) call.space().label(call.record().identity, name, call.record().identity.user_data);
}

template <int D>
uint64_t Vehicle<D>::user_data() const {
  const VehicleCall call(*this, "Vehicle::user_data");
  return call ? call.record().identity.user_data : 0;
}

template <int D>
void Vehicle<D>::set_user_data(uint64_t value) const {
  const VehicleCall call(*this, "Vehicle::set_user_data", Call::Editing);
  if (call) call.record().identity.user_data = value;
}

template <int D>
VehicleControls Vehicle<D>::controls() const {
  const VehicleCall call(*this, "Vehicle::controls");
  return call ? call.record().controls : VehicleControls();
}

template <int D>
void Vehicle<D>::set_controls(const VehicleControls& controls) const {
  const VehicleCall call(*this, "Vehicle::set_controls", Call::Editing);
  if (!call || !accepts_fields(call, detail::controls_fields, controls)) return;
  if (std::exchange(call.record().controls, controls) != controls) call.dynamics().wake(call.record().body);
}

template <int D>
float Vehicle<D>::speed() const {
  const VehicleCall call(*this, "Vehicle::speed");
  if (!call) return 0;
  const Motion& motion = call.space().motion(call.record().body);
  return dot(motion.velocity, motion.at.rotation * call.record().traits.forward);
}

template <int D>
int Vehicle<D>::wheel_count() const {
  const VehicleCall call(*this, "Vehicle::wheel_count");
  return call ? int(call.record().wheel_count) : 0;
}

template <int D>
WheelState<D> Vehicle<D>::wheel(int index) const {
  const VehicleCall call(*this, "Vehicle::wheel");
  if (!call || !call.require(index >= 0 && index < wheel_count(), "index", "is not that of a wheel")) return {};
  const VehicleTraits& traits = call.record().traits;
  const WheelRecord& wheel = call.vehicles().wheels_of(call.record())[size_t(index)];
  const float compression = min(wheel.compression, wheel.traits.travel);
  const Rotation<D> steer = Rotation<D>::from_angle(traits.up * wheel.steering_angle);
  const Rotation<D> roll = Rotation<D>::from_angle(cross(traits.up, traits.forward) * wheel.roll_angle);
  return {.local_pose = {wheel.traits.position + traits.up * compression, steer * roll},
          .ground = call.world().collider_handle(wheel.ground.find(call.space())),
          .point = wheel.point,
          .normal = wheel.normal,
          .compression = compression,
          .load = wheel.load,
          .steering_angle = wheel.steering_angle,
          .spin = wheel.spin,
          .forward_slip = wheel.forward_slip,
          .side_slip = wheel.side_slip,
          .skidding = wheel.skidding};
}

template <int D>
VehicleOptions<D> Vehicle<D>::options() const {
  const VehicleCall call(*this, "Vehicle::options");
  if (!call) return {};
  const VehicleRecord& vehicle = call.record();
  const VehicleTraits& traits = vehicle.traits;
  VehicleOptions<D> options{.name = std::string(call.space().name_of(vehicle.identity)),
                            .chassis = chassis(),
                            .local_up = traits.up,
                            .local_forward = traits.forward,
                            .local_center_of_mass = call.space().body(vehicle.body).local_center,
                            .engine_torque = traits.engine_torque,
                            .top_speed = traits.top_speed,
                            .brake_torque = traits.brake_torque,
                            .handbrake_torque = traits.handbrake_torque,
                            .max_steering_angle = traits.max_steering_angle,
                            .steering_speed = traits.steering_speed,
                            .anti_roll = traits.anti_roll,
                            .rolling_resistance = traits.rolling_resistance,
                            .assists = traits.assists,
                            .controls = vehicle.controls,
                            .user_data = vehicle.identity.user_data};
  for (const WheelRecord& record : call.vehicles().wheels_of(vehicle)) {
    const WheelTraits& wheel = record.traits;
    options.wheels.push_back({wheel.position, wheel.radius, wheel.travel, wheel.hertz, wheel.damping_ratio,
                              wheel.friction, wheel.steers, wheel.driven, wheel.handbrake});
  }
  return options;
}

template <int D>
void Vehicle<D>::set_options(const VehicleOptions<D>& options) const {
  const VehicleCall call(*this, "Vehicle::set_options", Call::Editing);
  if (!call || !call.require(options.chassis == chassis(), "chassis", "cannot be changed")) return;
  apply(call, options, call.record().body, call.index());
}

TUMBLE_INSTANTIATE(Vehicle)
TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
