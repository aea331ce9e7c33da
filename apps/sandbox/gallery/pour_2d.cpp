// Water turns a wheel and runs under oil, beside heaps of honey and sand.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

void build(World& world) {
  const Body level = world.add_body({.type = BodyType::Static});
  level.add_collider(Shape::box({8.2f, 0.2f}), {.position = {0, -0.1f}, .friction = 0.8f});
  for (const float x : {-4.05f, 0.0f, 1.6f, 4.05f})
    level.add_collider(Shape::box({0.1f, 1.4f}), {.position = {x, 0.7f}});
  const Body wheel = world.add_body({.name = "wheel", .position = {-2.9, 2.2}, .mass = 20, .angular_damping = 0.5f});
  for (int spoke = 0; spoke < 4; ++spoke)
    wheel.add_collider(Shape::box({1.4f, 0.04f}), {.rotation = Rotation::from_angle(spoke * pi / 4)});
  world.add_joint({.type = JointType::Hinge, .b = wheel, .anchor = wheel.position()});
  world.add_body({.name = "raft", .position = {-1, 1}}).add_collider(Shape::box({0.8f, 0.2f}), {.density = 400});

  const std::vector<Bounds> below{{{-99, -99}, {99, -1}}};
  add_liquid(world, {.name = "water",
                     .fill = {{Shape::box({3.95f, 0.4f}), {-2.025, 0.2}}},
                     .nozzles = {{{-2.4, 3.8}, {0, -1.5f}, 0.1f}},
                     .drains = below});
  add_liquid(world, {.name = "oil",
                     .material = {.type = LiquidType::Oil, .density = 700},
                     .fill = {{Shape::box({3.95f, 0.2f}), {-2.025, 0.5}}},
                     .drains = below});
  add_liquid(world, {.name = "honey",
                     .material = {.type = LiquidType::Honey, .viscosity = 300},
                     .nozzles = {{{0.8, 1.1}, {0, -1.5f}, 0.05f}},
                     .drains = below});
  add_liquid(world, {.name = "sand",
                     .material = {.type = LiquidType::Sand},
                     .nozzles = {{{2.8, 1.3}, {0, -1.5f}, 0.05f}},
                     .drains = below,
                     .friction = 0.8f});
}

void play(World& world, const Input<2>& input) {
  if (world.step_count() == 540) {
    for (const Liquid& liquid : liquids(world)) liquid.set_nozzles({});
  }
  const Liquid water = liquid_of(world.find_body("water"));
  if (water && input.action) water.fill({Shape::ball(0.15f), input.pointer.origin, {}, {0, -1}});
}

}  // namespace

const Program<2> pour_2d{build, play};

}  // namespace tumble::gallery
