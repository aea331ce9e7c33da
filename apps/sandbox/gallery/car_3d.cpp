// A vehicle laps a hilly field.
#include <algorithm>

#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

constexpr int samples = 81;
constexpr float spacing = 1.5f, half_field = (samples - 1) * spacing / 2, lap_radius = 30;

double height_at(double x, double z) {
  return 1.6 * exact::sin(x / 7) * exact::cos(z / 6) + 0.5 * exact::sin((x + z) / 4);
}

void build(World& world) {
  std::vector<float> heights;
  for (int z = 0; z < samples; ++z) {
    for (int x = 0; x < samples; ++x)
      heights.push_back(float(height_at(x * spacing - half_field, z * spacing - half_field)));
  }
  world.add_body({.type = BodyType::Static, .position = {-half_field, 0, -half_field}})
      .add_collider(*Shape::heightfield(heights, {.spacing = spacing, .columns = samples}), {.friction = 0.8f});
  const Shape cone = Shape::cone(0.4f, 0.9f);
  for (int i = 0; i < 64; ++i) {
    const double radius = lap_radius + (i % 2 == 0 ? 4 : -4);
    const double x = radius * exact::cos(i * pi / 32), z = radius * exact::sin(i * pi / 32);
    world.add_body({.position = {x, height_at(x, z) + 0.6, z}}).add_collider(cone, {.density = 30});
  }

  const Body car =
      world.add_body({.name = "car", .position = {lap_radius, height_at(lap_radius, 0) + 1.2, 0}, .mass = 1200});
  car.add_collider(Shape::box({1.7f, 0.5f, 3.8f}, 0.1f));
  car.add_collider(Shape::box({1.4f, 0.5f, 1.8f}, 0.15f), {.position = {0, 0.42f, -0.3f}});
  VehicleOptions vehicle{.chassis = car};
  for (const float z : {1.25f, -1.25f}) {
    for (const float x : {0.9f, -0.9f})
      vehicle.wheels.push_back({.position = {x, -0.35f, z}, .radius = 0.42f, .steers = z > 0, .handbrake = z < 0});
  }
  world.add_vehicle(vehicle);
}

/// Steers for a point a little farther round the lap.
VehicleControls autopilot(const Vehicle& vehicle) {
  const Position at = vehicle.chassis().position();
  const double angle = exact::atan2(at.z, at.x) + 0.3;
  const Vec ahead =
      vehicle.chassis().local_point({lap_radius * exact::cos(angle), at.y, lap_radius * exact::sin(angle)});
  return {.throttle = vehicle.speed() < 9 ? 1.0f : 0.0f, .steering = std::clamp(2 * normalized(ahead).x, -1.0f, 1.0f)};
}

void drive(World& world, const Input<3>& input) {
  const VehicleControls player{.throttle = input.up, .steering = -input.right, .brake = input.action ? 1.0f : 0.0f};
  for (const Vehicle& vehicle : world.vehicles()) vehicle.set_controls(input.playing ? player : autopilot(vehicle));
}

}  // namespace

const Program<3> car_3d{build, drive};

}  // namespace tumble::gallery
