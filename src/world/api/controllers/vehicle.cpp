// The API of a vehicle.
#include "world/api/controllers/vehicle_options.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

SimulatedWorld& simulated(WorldBase& world) { return static_cast<SimulatedWorld&>(world); }

Vehicle<dim> vehicle_handle(SimulatedWorld& world, uint32_t index) {
  if (index == none) return {};
  return world.handle<Vehicle<dim>>(index, world.controllers.vehicles.records[index].identity);
}

class VehicleCall : public Call {
 public:
  VehicleCall(const Vehicle<dim>& vehicle, const char* name, Needs needs = Reading)
      : Call(vehicle, vehicle.valid(), "the vehicle", name, needs) {}

  [[nodiscard]] Vehicles& vehicles() const { return simulated(world()).controllers.vehicles; }
  [[nodiscard]] VehicleRecord& record() const { return vehicles().records.edit(index()); }
};

/// Checks the options, and gives them to the vehicle at `index`, or with none to a new one. Returns its index or none.
uint32_t apply(const Call& call, const VehicleOptions<dim>& options, uint32_t body, uint32_t index) {
  const std::optional<VehiclePlan> plan = plan_vehicle(call, options, body);
  if (!plan) return none;
  if (plan->center) options.chassis.set_local_center_of_mass(plan->center);
  Vehicles& vehicles = simulated(call.world()).controllers.vehicles;
  if (index == none) index = vehicles.add(body);
  vehicles.fit(index, plan->traits, plan->wheels);
  vehicles.records.edit(index).controls = options.controls;
  call.space().label(vehicles.records.edit(index).identity, options.name, options.user_data);
  return index;
}

}  // namespace

template <int D>
Vehicle<D> World<D>::add_vehicle(const VehicleOptions<D>& options) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::add_vehicle");
  uint32_t body = none;
  const bool accepted = call && call.own_body("chassis", options.chassis, body) && call.rigid(body) &&
                        call.require(world.controllers.vehicles.find(body) == none, "chassis", "has wheels already");
  return accepted ? vehicle_handle(world, apply(call, options, body, none)) : Vehicle<D>();
}

template <int D>
Vehicle<D> World<D>::vehicle(Id id) const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  return vehicle_handle(world, index_of(world.controllers.vehicles.records, id));
}

template <int D>
std::vector<Vehicle<D>> World<D>::vehicles() const {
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
  if (!call || !accepts_controls(call, controls, call.record().traits.engine)) return;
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
float Vehicle<D>::rpm() const {
  const VehicleCall call(*this, "Vehicle::rpm");
  return call ? call.record().rpm : 0;
}

template <int D>
int Vehicle<D>::gear() const {
  const VehicleCall call(*this, "Vehicle::gear");
  return call ? call.record().gear : 0;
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
  Rotation<D> rotation = Rotation<D>::from_angle(cross(traits.forward, traits.left) * wheel.steering_angle);
  if constexpr (D == 3) rotation = rotation * Rotation<D>::from_angle(traits.left * wheel.roll_angle);
  return {.local_pose = {wheel.traits.position + traits.up * compression, rotation},
          .ground = call.world().collider_handle(wheel.ground.find(call.space())),
          .point = wheel.point,
          .normal = wheel.normal,
          .compression = compression,
          .load = wheel.load,
          .steering_angle = wheel.steering_angle,
          .spin = wheel.spin,
          .forward_slip = wheel.forward_slip,
          .side_slip = wheel.side_slip,
          .skidding = wheel.skidding,
          .torque = wheel.torque};
}

template <int D>
VehicleOptions<D> Vehicle<D>::options() const {
  const VehicleCall call(*this, "Vehicle::options");
  if (!call) return {};
  const VehicleRecord& vehicle = call.record();
  VehicleOptions<D> options = options_of_vehicle(vehicle.traits, call.vehicles().wheels_of(vehicle));
  options.name = name();
  options.chassis = chassis();
  options.local_center_of_mass = call.space().body(vehicle.body).local_center;
  options.controls = vehicle.controls;
  options.user_data = vehicle.identity.user_data;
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
