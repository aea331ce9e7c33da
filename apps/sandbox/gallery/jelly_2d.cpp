// Soft solids fall on a rope bridge, and a winch lifts a crate until its rope is cut.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

void build(World& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  add_soft_body(world, {.name = "bridge",
                        .type = SoftType::Rope,
                        .points = {{-6, 4}, {2, 4}},
                        .spacing = 0.25f,
                        .length = 8.3f,
                        .radius = 0.05f,
                        .material = {.tear_strength = 1500, .internal_damping = 1},
                        .pins = {{0}, {-1}}});
  add_soft_body(world, {.name = "block", .position = {-3.2, 4.2}, .shape = Shape::box({1.2f, 1.2f}), .mass = 2});
  add_soft_body(world, {.name = "ball", .position = {-1, 4.5}, .shape = Shape::ball(0.6f), .mass = 2});
  const Shape arch =
      *Shape::polygon({{-1, 0}, {-0.5f, 0}, {-0.5f, 1}, {0.5f, 1}, {0.5f, 0}, {1, 0}, {1, 1.5f}, {-1, 1.5f}});
  add_soft_body(world, {.name = "arch",
                        .position = {4.5, 0},
                        .shape = arch,
                        .spacing = 0.25f,
                        .mass = 8,
                        .material = {.young_modulus = 6000}});

  const Body crate = world.add_body({.name = "crate", .position = {4.5, 2.4}, .mass = 3});
  crate.add_collider(Shape::box({0.7f, 0.7f}));
  add_soft_body(world, {.name = "winch",
                        .type = SoftType::Rope,
                        .points = {{4.5f, 7}, {4.5f, 2.75f}},
                        .spacing = 0.25f,
                        .radius = 0.03f,
                        .material = {.reel_speed = -0.5f},
                        .pins = {{0}, {-1, crate}}});
}

void play(World& world, const Input<2>& input) {
  const SoftBody winch = soft_body_of(world.find_body("winch"));
  if (world.step_count() == 180) {
    SoftMaterial material = winch.material();
    material.reel_speed = 0;
    winch.set_material(material);
    if (!input.playing) winch.cut({4.5, 5.5});
  }
  if (!input.action || world.step_count() % 10 != 0) return;
  for (const Collider& collider : world.overlap_point(input.pointer.origin, 0.2f)) {
    if (const SoftBody soft = soft_body_of(collider.body()); soft && soft.type() == SoftType::Rope)
      return void(soft.cut(input.pointer.origin));
  }
}

}  // namespace

const Program<2> jelly_2d{build, play};

}  // namespace tumble::gallery
