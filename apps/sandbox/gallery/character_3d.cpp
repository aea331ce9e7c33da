// A character climbs stairs and rides a lift to a coin.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

constexpr float landing = 1.6f, deck = 4.2f;

void build(World& world) {
  const Body level = world.add_body({.type = BodyType::Static});
  level.add_collider(Shape::plane());
  const auto block = [&](float from, float to, float height) {
    level.add_collider(Shape::box({to - from, height, 2}), {.position = {(from + to) / 2, height / 2, 0}});
  };
  for (int step = 0; step < 7; ++step) block(0.5f * float(step), 0.5f * float(step + 1), 0.2f * float(step + 1));
  block(3.5f, 6, landing);
  block(8, 11, deck);

  const Shape platform = Shape::box({2, 0.2f, 2});
  world.add_body({.name = "lift", .type = BodyType::Kinematic, .position = {7, landing - 0.1, 0}})
      .add_collider(platform);
  world.add_body({.name = "hoist", .type = BodyType::Kinematic, .position = {12, 0.1, 0}}).add_collider(platform);
  const Shape crate = Shape::box({0.6f, 0.6f, 0.6f});
  for (const Position& place : {Position{12, 0.5, 0}, {-1, 0.3, 2}, {0, 0.3, 2.4}, {-0.9, 0.9, 2}})
    world.add_body({.position = place}).add_collider(crate);
  world.add_body({.name = "coin", .type = BodyType::Static, .position = {10, deck + 1, 0}})
      .add_collider(Shape::ball(0.3f), {.sensor = true});
  world.add_character({.name = "hero", .position = {-2, 0.92, 0}});
}

/// Goes up and down every eight seconds, and waits at each end.
void run_lift(const World& world, const char* name, double lowest) {
  const Body lift = world.find_body(name);
  if (!lift) return;
  const double seconds = double(world.step_count() + 1) * world.options().time_step;
  const double wave = 0.5 - exact::cos((seconds - 2) * pi / 4);
  const double raised = seconds < 2 ? 0 : std::fmin(1, std::fmax(0, wave));
  lift.set_target_pose({{lift.position().x, lowest + raised * (deck - lowest) - 0.1, 0}});
}

/// Walks on while the ground ahead is within a step or two of its feet.
Input<3> autopilot(const World& world, const Character& hero) {
  if (!world.find_body("coin")) return {};
  const std::optional<Hit> ahead =
      world.cast_ray({.origin = hero.position() + Vec{0.5f, 0, 0}, .direction = {0, -1, 0}});
  return {.right = ahead && ahead->distance > 0.4f && ahead->distance < 1.1f ? 1.0f : 0.0f};
}

void play(World& world, const Input<3>& player) {
  run_lift(world, "lift", landing);
  run_lift(world, "hoist", 0.2);
  if (const Body coin = world.find_body("coin"); coin && !coin.colliders()[0].sensor_overlaps().empty()) coin.remove();
  for (const Character& hero : world.characters()) {
    const Input<3> input = player.playing ? player : autopilot(world, hero);
    hero.set_wanted_velocity(normalized(Vec{input.right, 0, -input.up}) * 3.5f);
    if (input.action) hero.jump(5);
  }
}

}  // namespace

const Program<3> character_3d{build, play};

}  // namespace tumble::gallery
