// A car on wheel joints drives up a hill, brakes and stays there.
#include <cstdio>
#include <tumble/2d.hpp>

using namespace tumble::d2;

int main() {
  World world;
  const Body ground = world.add_body({.type = BodyType::Static});
  ground.add_collider(Shape::plane(), {.friction = 0.9f});
  ground.add_collider(Shape::plane(), {.position = {10, 0}, .rotation = Rotation::from_angle(0.25), .friction = 0.9f});

  const Body chassis = world.add_body({.position = {0, 0.9}, .mass = 800});
  chassis.add_collider(Shape::box({3, 0.5f}));

  constexpr float wheel_radius = 0.4f;
  const auto add_wheel = [&](double x) {
    const Body wheel = world.add_body({.position = {x, wheel_radius}, .mass = 30});
    wheel.add_collider(Shape::ball(wheel_radius), {.friction = 0.9f});
    return world.add_joint({.type = JointType::Wheel,
                            .a = chassis,
                            .b = wheel,
                            .limits = JointLimits{-0.2f, 0.2f},
                            .spring = JointSpring{.stiffness = 35000, .damping = 3500}});
  };
  const Joint rear = add_wheel(-1.1), front = add_wheel(1.1);

  // A wheel that rolls to the right turns clockwise.
  rear.set_motor(JointMotor{.speed = -6 / wheel_radius, .max_force = 1200});
  for (int step = 0; step < 360; ++step) world.step();
  std::printf("%.1f m/s, %.1f m up the hill\n", length(chassis.velocity()), chassis.position().y);

  for (const Joint& axle : {rear, front}) axle.set_motor(JointMotor{.speed = 0, .max_force = 2000});
  for (int step = 0; step < 600 && chassis.awake(); ++step) world.step();

  const bool parked = !chassis.awake() && chassis.position().y > 3;
  std::puts(parked ? "The car is parked on the hill." : "The car has not stopped on the hill.");
  return parked ? 0 : 1;
}
