// Aim by ray, loose an arrow at a concave apple, and have a trigger return the arrow.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

constexpr Position bow{-3, 1.4, 0};
constexpr float arrow_speed = 14;

/// A ball with a dimple at each pole, cut into convex parts.
Shape apple_shape() {
  constexpr uint32_t rings = 10, slices = 12;
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
  for (uint32_t ring = 0; ring <= rings; ++ring) {
    const double latitude = pi * ring / rings, out = exact::sin(latitude);
    const double y = -exact::cos(latitude) * (1 - 0.45 * exact::exp(-8 * out * out));
    for (uint32_t i = 0; i < slices; ++i) {
      const double longitude = 2 * pi * i / slices;
      vertices.push_back(Vec{float(out * exact::cos(longitude)), float(y), float(-out * exact::sin(longitude))} * 0.3f);
      const uint32_t here = ring * slices + i, next = ring * slices + (i + 1) % slices;
      if (ring > 1) triangles.push_back({here - slices, next - slices, next});
      if (ring > 0 && ring < rings) triangles.push_back({here - slices, next, here});
    }
  }
  return *Shape::decomposed(*Shape::mesh(vertices, triangles), {.tolerance = 0.02f, .max_parts = 8});
}

void build(World& world) {
  const Body range = world.add_body({.type = BodyType::Static});
  range.add_collider(Shape::plane());
  range.add_collider(Shape::cylinder(0.25f, 1.2f), {.position = {2, 0.6f, 0}});
  range.add_collider(Shape::box({0.2f, 2.4f, 4}), {.position = {4.1f, 1.2f, 0}});
  world.add_body({.name = "trigger", .type = BodyType::Static, .position = {2, 0.1, 0}})
      .add_collider(Shape::box({4, 0.16f, 4}), {.sensor = true});

  const Body apple = world.add_body({.name = "apple", .position = {2, 1.47, 0}, .angular_damping = 1});
  apple.add_collider(apple_shape(), {.density = 3});
  apple.add_collider(Shape::capsule(0.015f, 0.14f), {.position = {0, 0.25f, 0}});

  const Body arrow =
      world.add_body({.name = "arrow", .type = BodyType::Kinematic, .position = bow, .mass = 0.5f, .bullet = true});
  arrow.add_collider(Shape::capsule(0.02f, 0.9f));
  arrow.add_collider(Shape::cone(0.05f, 0.16f), {.position = {0, 0.5f, 0}});
  for (const Vec& size : {Vec{0.14f, 0.16f, 0.01f}, Vec{0.01f, 0.16f, 0.14f}})
    arrow.add_collider(Shape::box(size), {.position = {0, -0.38f, 0}});
}

/// The shot at what the pointer is on. Left to itself, the archer points at the apple.
Result<Launch> shot(const World& world, const Body& arrow, const Input<3>& input) {
  const Body apple = world.find_body("apple");
  const Ray sight = !input.playing && apple ? Ray{bow, apple.position() - bow} : input.pointer;
  const std::optional<Hit> hit = world.cast_ray(sight, {.ignore = arrow});
  if (!hit) return Error{"nothing is under the pointer"};
  return aim(world, {.from = bow, .to = hit->point, .speed = arrow_speed});
}

bool is_spent(const Body& arrow) {
  for (const Collider& part : arrow.colliders()) {
    if (!part.sensor_overlaps().empty()) return true;
  }
  return !arrow.awake() || length(arrow.position() - bow) > 30;
}

void play(World& world, const Input<3>& input) {
  const Body arrow = world.find_body("arrow");
  if (!arrow) return;
  if (arrow.type() == BodyType::Dynamic) {
    if (!is_spent(arrow)) return;
    arrow.set_type(BodyType::Kinematic);
    arrow.set_position(bow);
    arrow.set_velocity({});
    arrow.set_angular_velocity({});
  }
  const Result<Launch> launch = shot(world, arrow, input);
  if (!launch) return;
  arrow.set_rotation(rotation_between(Vec{0, 1, 0}, launch->velocity));
  if (input.playing ? !input.action : world.step_count() % 180 != 40) return;
  arrow.set_type(BodyType::Dynamic);
  arrow.set_velocity(launch->velocity);
  // It turns with its arc.
  arrow.set_angular_velocity(cross(launch->velocity, world.gravity()) / (arrow_speed * arrow_speed));
}

void draw(const World& world, const Input<3>& input, Drawer& drawer) {
  const Body arrow = world.find_body("arrow");
  if (!arrow || arrow.type() == BodyType::Dynamic) return;
  const Result<Launch> launch = shot(world, arrow, input);
  if (!launch) return;
  const Result<Trajectory> arc = predict_trajectory(world, arrow, {.velocity = launch->velocity});
  if (!arc) return;
  for (const Position& point : arc->points) drawer.point(point, Palette().vector);
}

}  // namespace

const Program<3> archery_3d{build, play, draw};

}  // namespace tumble::gallery
