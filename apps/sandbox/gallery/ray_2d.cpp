// A ray that sweeps around a room and is reflected by what it hits.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

void build(World& world) {
  world.set_gravity({});
  world.add_body({.type = BodyType::Static}).add_collider(Shape::hollow_box({18, 11}));
  const Shape shapes[] = {Shape::ball(0.9f), Shape::box({1.8f, 1.2f}), Shape::capsule(0.45f, 1.4f),
                          *Shape::polygon({{-1, -1}, {1, -1}, {1, 1}, {0, 0}, {-1, 1}})};
  for (int i = 0; i < 8; ++i) {
    const Position place{6.5 * exact::cos(i * pi / 4), 3.7 * exact::sin(i * pi / 4)};
    world.add_body({.position = place, .angular_velocity = i % 2 == 0 ? 0.4f : -0.4f}).add_collider(shapes[i % 4]);
  }
}

void draw(const World& world, const Input<2>& /*input*/, Drawer& drawer) {
  const Palette palette;
  Ray ray{.direction = Rotation::from_angle(0.01 * double(world.step_count())) * Vec{1, 0}};
  drawer.circle({}, 0.15f, palette.contact);
  for (int bounce = 0; bounce < 5; ++bounce) {
    const std::optional<Hit> hit = world.cast_ray(ray);
    if (!hit) return;
    drawer.segment(ray.origin, hit->point, palette.contact);
    drawer.point(hit->point, palette.contact);
    drawer.arrow(hit->point, hit->point + hit->normal * 0.7f, palette.vector);
    ray.origin = hit->point + hit->normal * 0.005f;
    ray.direction -= hit->normal * (2 * dot(ray.direction, hit->normal));
  }
}

}  // namespace

const Program<2> ray_2d{build, nullptr, draw};

}  // namespace tumble::gallery
