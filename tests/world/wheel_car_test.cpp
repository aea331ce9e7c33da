// A car on wheel joints: two wheels in the plane and four in space.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

constexpr float wheel_radius = 0.4f, friction = 0.8f;

struct Car {
  /// It faces along X, on level ground. A slope is made by tilting gravity.
  explicit Car(TestWorld& world) {
    world.add_ground({.friction = friction});
    chassis = world.add(Shape::box(vec(3, 0.4f, 1.4f)), {.position = at(0, 0.8), .mass = 1000});
    for (int index = 0; index < (dimensions == 2 ? 2 : 4); ++index) {
      const Position hub = at(index % 2 == 0 ? -1.2 : 1.2, wheel_radius, index < 2 ? -0.9 : 0.9);
      const Body wheel = world.add(Shape::ball(wheel_radius), {.position = hub, .mass = 25}, {.friction = friction});
      axles.push_back(world.add_joint({.type = JointType::Wheel,
                                       .a = chassis,
                                       .b = wheel,
                                       .limits = JointLimits{-0.25f, 0.25f},
                                       .spring = JointSpring{40000, 4000}}));
    }
  }
  void drive(float speed, float torque) const {
    for (const Joint& axle : axles) axle.set_motor(JointMotor{-speed / wheel_radius, torque});
  }

  Body chassis;
  std::vector<Joint> axles;
};

TEST(WheelCar, SettlesOnItsSpringsAndSleeps) {
  TestWorld world;
  const Car car(world);
  world.run(4);
  for (const Joint& axle : car.axles) EXPECT_NEAR(axle.offset(), 1000 * g / float(car.axles.size()) / 40000, 3e-3);
  EXPECT_FALSE(car.chassis.awake());
}

TEST(WheelCar, ReachesTheSpeedOfItsWheelsAndSkidsToTheCoulombDistance) {
  TestWorld world;
  const Car car(world);
  car.drive(15, 600);
  world.run(8);
  EXPECT_NEAR(car.chassis.velocity().x, 15, 0.1);
  const double start = car.chassis.position().x, expected = 15 * 15 / (2 * friction * g);
  car.drive(0, 1e5f);
  world.run(4);
  EXPECT_NEAR(car.chassis.position().x - start, expected, expected * 0.05);
}

TEST(WheelCar, BrakedOnASlopeNeitherCreepsNorShakes) {
  for (const float degrees : {15.0f, 20.0f}) {
    for (int downhill = 0; downhill < dimensions; downhill += 2) {
      Vec gravity = vec(0, -g * std::cos(degrees * pi / 180));
      gravity[downhill] = g * std::sin(degrees * pi / 180);
      TestWorld world({.gravity = gravity, .sleep = false});
      const Car car(world);
      car.drive(0, 3000);
      world.run(5);
      const Position parked = car.chassis.position();
      float fastest = 0;
      run_with(world, 60, [&] { fastest = std::max(fastest, length(car.chassis.velocity())); });
      EXPECT_LT(distance(car.chassis.position(), parked), 1e-3) << degrees << " along " << downhill;
      EXPECT_LT(fastest, 1e-3) << degrees << " along " << downhill;
    }
  }
}

}  // namespace
}  // namespace tumble::test
