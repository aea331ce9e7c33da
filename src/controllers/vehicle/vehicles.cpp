// Adding and removing vehicles, what follows from the layout of their wheels, and which of them a step drives.
#include "controllers/vehicle/vehicles.hpp"

#include "controllers/vehicle/drive.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Gives each wheel the load, linear in its place, with which they all balance the chassis about `center`.
void share_weight(std::span<WheelRecord> wheels, const VehicleTraits& traits, const Vec& center) {
  const auto count = float(wheels.size());
  Vec middle;
  for (const WheelRecord& wheel : wheels) middle += wheel.traits.position / count;
  for (WheelRecord& wheel : wheels) wheel.traits.share = 1 / count;
  for (const Vec& axis : {traits.forward, traits.left}) {
    float spread = 0;
    for (const WheelRecord& wheel : wheels) spread += square(dot(wheel.traits.position - middle, axis));
    const float slope = dot(center - middle, axis) / (spread + 1e-4f * square(wheels[0].traits.radius));
    for (WheelRecord& wheel : wheels) wheel.traits.share += slope * dot(wheel.traits.position - middle, axis);
  }
  for (WheelRecord& wheel : wheels) wheel.traits.share = clamp(wheel.traits.share, 0.1f / count, 1);
}

void find_axles(std::span<WheelRecord> wheels, VehicleTraits& traits) {
  const auto is_fixed = [&](const WheelRecord& wheel) {
    return !wheel.traits.steers || traits.type == VehicleType::Tracked;
  };
  const auto fixed = float(std::ranges::count_if(wheels, is_fixed));
  traits.pivot = {};
  for (const WheelRecord& wheel : wheels) {
    if (fixed == 0 || is_fixed(wheel))
      traits.pivot += wheel.traits.position / (fixed > 0 ? fixed : float(wheels.size()));
  }
  traits.wheelbase = 0;
  for (WheelRecord& wheel : wheels) {
    const float ahead = dot(wheel.traits.position - traits.pivot, traits.forward);
    if (wheel.traits.steers) traits.wheelbase = max(traits.wheelbase, abs(ahead));
    float widest = wheel.traits.radius;
    for (uint32_t other = 0; other < wheels.size(); ++other) {
      const Vec offset = wheels[other].traits.position - wheel.traits.position;
      if (abs(dot(offset, traits.forward)) > wheel.traits.radius / 2 || length(offset) <= widest) continue;
      widest = length(offset);
      wheel.traits.partner = other;
    }
  }
}

}  // namespace

Vehicles::Vehicles(Dynamics& dynamics)
    : dynamics_(dynamics), space_(dynamics.space), scratch_(std::make_unique<DriveScratch>(dynamics)) {}

Vehicles::~Vehicles() = default;

uint32_t Vehicles::add(uint32_t body) { return space_.open_slot(pool, records, {.body = body}); }

void Vehicles::fit(uint32_t index, const VehicleTraits& traits, std::span<const WheelTraits> new_wheels) {
  VehicleRecord& vehicle = records.edit(index);
  if (vehicle.wheel_count != new_wheels.size()) {
    drop_wheels(vehicle);
    vehicle.first_wheel = uint32_t(wheels.size());
    vehicle.wheel_count = uint32_t(new_wheels.size());
    const float speed =
        dot(space_.motion(vehicle.body).velocity, space_.motion(vehicle.body).at.rotation * traits.forward);
    for (const WheelTraits& wheel : new_wheels) wheels.push_back({.spin = speed / wheel.radius});
  }
  vehicle.traits = traits;
  vehicle.gear = traits.engine.exists() ? min(vehicle.gear, int32_t(traits.engine.gears.count)) : 0;
  vehicle.rpm = traits.engine.exists() ? max(vehicle.rpm, traits.engine.idle_rpm) : 0;
  const std::span<WheelRecord> own = edit_wheels(vehicle);
  for (size_t i = 0; i < own.size(); ++i) own[i].traits = new_wheels[i];
  share_weight(own, traits, space_.body(vehicle.body).local_center);
  find_axles(own, vehicle.traits);
  dynamics_.wake(vehicle.body);
}

void Vehicles::drop_wheels(VehicleRecord& vehicle) {
  for (const WheelRecord& wheel : wheels_of(vehicle)) {
    const uint32_t ground = wheel.ground.find(space_);
    if (ground != none) dynamics_.wake(space_.collider(ground).body);
  }
  const uint32_t first = std::exchange(vehicle.first_wheel, 0), count = std::exchange(vehicle.wheel_count, 0);
  wheels.erase(first, count);
  for (VehicleRecord& other : records.edit_all()) {
    if (other.first_wheel > first) other.first_wheel -= count;
  }
}

void Vehicles::remove(uint32_t index) {
  drop_wheels(records.edit(index));
  dynamics_.wake(std::exchange(records.edit(index).body, none));
  space_.close(records.edit(index).identity);
  pool.release(index);
}

uint32_t Vehicles::find(uint32_t body) const {
  const auto found = std::ranges::find(records, body, &VehicleRecord::body);
  return found != records.end() ? uint32_t(found - records.begin()) : none;
}

void Vehicles::body_ending(uint32_t body) {
  if (const uint32_t index = find(body); index != none) remove(index);
}

bool Vehicles::has_ground_moved(const VehicleRecord& vehicle) {
  return std::ranges::any_of(wheels_of(vehicle), [&](const WheelRecord& wheel) {
    if (dim == 2 || wheel.ground.index == none) return false;
    const uint32_t ground = wheel.ground.find(space_);
    if (ground == none || !space_.collider(ground).blocks()) return true;
    const uint32_t body = space_.collider(ground).body;
    return space_.collider_pose(ground) != wheel.ground_pose || velocity_at(space_, body, wheel.point) != Vec{} ||
           space_.collider(ground).surface_velocity != Vec{};
  });
}

void Vehicles::step() {
  for (VehicleRecord& vehicle : records.edit_all()) {
    if (vehicle.body == none || !space_.body(vehicle.body).enabled || !space_.is_dynamic(vehicle.body)) continue;
    if (!space_.body(vehicle.body).awake && has_ground_moved(vehicle)) dynamics_.wake(vehicle.body);
    if (space_.body(vehicle.body).awake) VehicleStep(dynamics_, vehicle, edit_wheels(vehicle), *scratch_).run();
  }
}

}  // namespace tumble::core::TUMBLE_DIM
