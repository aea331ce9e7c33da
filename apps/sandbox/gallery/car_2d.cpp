// A car on two wheel joints, with hills and a bridge of planks.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

constexpr float bank_length = 40, bridge_length = 16;

Body add_bank(World& world, double from) {
  std::vector<Vec> outline = {{bank_length, -20}, {0, -20}};
  for (int i = 0; i <= 80; ++i) {
    const double along = i / 80.0, swell = exact::sin(pi * along);
    outline.push_back({float(along * bank_length), float(swell * swell * (1.2 + 0.9 * exact::sin(16 * along + from)))});
  }
  const Body bank = world.add_body({.type = BodyType::Static, .position = {from, 0}});
  bank.add_collider(*Shape::polygon(outline), {.friction = 0.9f});
  return bank;
}

void build(World& world) {
  const Body near_bank = add_bank(world, 0), far_bank = add_bank(world, bank_length + bridge_length);
  near_bank.add_collider(Shape::box({20, 24}), {.position = {-10, -8}});
  far_bank.add_collider(Shape::box({20, 24}), {.position = {bank_length + 10, -8}});

  const Shape plank = Shape::box({1, 0.2f}, 0.05f);
  Body last = near_bank;
  for (int i = 0; i <= bridge_length; ++i) {
    const Position pin{bank_length + i, -0.1};
    const Body next = i == bridge_length ? far_bank : world.add_body({.position = pin + Vec{0.5f, 0}});
    if (next != far_bank) next.add_collider(plank, {.density = 8, .friction = 0.9f});
    world.add_joint({.type = JointType::Hinge, .a = last, .b = next, .anchor = pin});
    last = next;
  }

  const Body car = world.add_body({.name = "car", .position = {3, 1.3}});
  car.add_collider(
      *Shape::convex({{-1.5f, -0.3f}, {1.5f, -0.3f}, {1.5f, 0.1f}, {0.2f, 0.7f}, {-1.1f, 0.7f}, {-1.5f, 0.2f}}));
  for (const float x : {-1.0f, 1.0f}) {
    const Body wheel = world.add_body({.position = car.world_point({x, -0.55f})});
    wheel.add_collider(Shape::ball(0.42f), {.density = 2, .friction = 1.5f});
    world.add_joint({.type = JointType::Wheel,
                     .a = car,
                     .b = wheel,
                     .limits = JointLimits{-0.2f, 0.2f},
                     .spring = JointSpring{.stiffness = 180, .damping = 16}});
  }
}

void drive(World& world, const Input<2>& input) {
  const Body car = world.find_body("car");
  if (!car) return;
  const bool arrived = car.position().x > 2 * bank_length + bridge_length - 8;
  const float throttle = input.playing ? input.right : arrived ? 0 : 0.6f;
  const bool brake = input.playing ? input.action : arrived;
  const JointMotor motor = brake ? JointMotor{0, 10} : JointMotor{-25 * throttle, throttle == 0 ? 0.2f : 6};
  for (const Joint& axle : car.joints()) {
    if (axle.type() == JointType::Wheel && axle.options().motor != motor) axle.set_motor(motor);
  }
}

}  // namespace

const Program<2> car_2d{build, drive};

}  // namespace tumble::gallery
