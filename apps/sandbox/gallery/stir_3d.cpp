// A paddle stirs a tank of water, on which a raft goes round.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

void build(World& world) {
  const Body tank = world.add_body({.type = BodyType::Static});
  tank.add_collider(Shape::box({2.2f, 0.1f, 2.2f}), {.position = {0, -0.05f, 0}});
  for (const float side : {-1.03f, 1.03f}) {
    tank.add_collider(Shape::box({0.1f, 0.62f, 2.16f}), {.position = {side, 0.31f, 0}});
    tank.add_collider(Shape::box({1.96f, 0.62f, 0.1f}), {.position = {0, 0.31f, side}});
  }
  world.add_body({.name = "paddle", .type = BodyType::Kinematic, .position = {0, 0.3, 0}})
      .add_collider(Shape::box({1, 0.6f, 0.06f}));
  world.add_body({.name = "raft", .position = {0.72, 0.6, 0.2}})
      .add_collider(Shape::box({0.3f, 0.14f, 0.3f}), {.density = 400});
  add_liquid(world, {.name = "water",
                     .spacing = 0.07f,
                     .fill = {{Shape::box({1.96f, 0.42f, 1.96f}), {0, 0.21, 0}}},
                     .drains = {{{-99, -99, -99}, {99, -1, 99}}}});
}

void play(World& world, const Input<3>& input) {
  if (const Body paddle = world.find_body("paddle"))
    paddle.set_angular_velocity({0, -2.5f * (input.playing ? input.right : 1), 0});
  const Liquid water = liquid_of(world.find_body("water"));
  if (const std::optional<Hit> hit = water && input.action ? world.cast_ray(input.pointer) : std::nullopt)
    water.fill({Shape::ball(0.15f), {hit->point.x, 1.3, hit->point.z}, {}, {0, -1, 0}});
}

}  // namespace

const Program<3> stir_3d{build, play};

}  // namespace tumble::gallery
