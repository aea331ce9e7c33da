// A character crosses a gap on a moving platform, and jumps up through one-way platforms to a coin.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

void build(World& world) {
  const Body level = world.add_body({.type = BodyType::Static});
  level.add_collider(Shape::box({8, 2}), {.position = {-6, -1}});
  level.add_collider(Shape::box({6, 2}), {.position = {9, -1}});
  level.add_collider(*Shape::convex({{-7, 0}, {-6, 0.5f}, {-5, 0.5f}, {-4, 0}}));
  for (const float height : {1.5f, 3.0f, 4.5f})
    level.add_collider(Shape::box({3, 0.15f}), {.position = {9, height}, .one_way = Vec{0, 1}});
  world.add_body({.name = "ferry", .type = BodyType::Kinematic, .position = {3.35, -0.15}})
      .add_collider(Shape::box({3, 0.3f}));
  world.add_body({.name = "coin", .type = BodyType::Static, .position = {9, 6.6}})
      .add_collider(Shape::ball(0.35f), {.sensor = true});
  world.add_character({.name = "hero", .shape = Shape::capsule(0.3f, 0.6f), .position = {-9, 0.7}});
}

/// Walks on while there is ground ahead, and jumps under the coin.
Input<2> autopilot(const World& world, const Character& hero) {
  if (hero.position().x > 8.9) return {.action = world.find_body("coin").valid()};
  const Ray probe{.origin = hero.position() + Vec{0.5f, 0}, .direction = {0, -1}, .max_distance = 2};
  return {.right = world.cast_ray_any(probe) ? 1.0f : 0.0f};
}

void play(World& world, const Input<2>& player) {
  const double seconds = double(world.step_count() + 1) * world.options().time_step;
  if (const Body ferry = world.find_body("ferry"))
    ferry.set_target_pose({{2 - 2.7 * exact::cos((seconds - 2) * pi / 3), -0.15}});
  if (const Body coin = world.find_body("coin"); coin && !coin.colliders()[0].sensor_overlaps().empty()) coin.remove();

  for (const Character& hero : world.characters()) {
    const Input<2> input = player.playing ? player : autopilot(world, hero);
    hero.set_wanted_velocity({4 * input.right, 0});
    if (input.action || input.up > 0) hero.jump(6.2f);
    if (input.up < 0) hero.drop_through();
    if (hero.position().y < -10) hero.set_position({-9, 0.7});
  }
}

}  // namespace

const Program<2> platformer_2d{build, play};

}  // namespace tumble::gallery
