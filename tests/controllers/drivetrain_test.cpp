// Engines, gearboxes, differentials, tyres, tracks and motorcycles, against closed forms. In 2D they are seen from
// above.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

constexpr bool spatial = dimensions == 3;
constexpr float weight_per_mass = spatial ? g : 9.81f;
constexpr double rpm = pi / 30;

/// The vehicle faces X. Its left is -Z in space, and Y in the plane.
struct Road : TestWorld {
  explicit Road(VehicleOptions options, double hertz = 60, float mass = 1200, float size = 1)
      : TestWorld({.gravity = vec(0, spatial ? -g : 0), .time_step = 1 / hertz, .sleep = false}) {
    if (spatial) add(Shape::plane(), {.type = BodyType::Static});
    const bool single = options.type == VehicleType::Motorcycle;
    const Vec box = (single ? vec(2, 0.5f, 0.4f) : spatial ? vec(4.2f, 0.8f, 1.8f) : vec(4.2f, 1.8f)) * size;
    options.chassis = chassis =
        add(Shape::box(box), {.position = at(0, spatial ? box.y / 2 + 0.35 * size : 0), .mass = mass});
    options.local_forward = vec(1);
    car = add_vehicle(options);
  }
  void drive(const VehicleControls& controls, float seconds) {
    car.set_controls(controls);
    run(seconds);
  }
  void hold(float speed, float steering, float seconds) {
    for (int count = int(seconds / options().time_step); count > 0; --count) {
      car.set_controls({.throttle = std::clamp(speed - car.speed(), 0.0f, 1.0f), .steering = steering});
      step();
    }
  }
  [[nodiscard]] float radius() const { return *car.options().wheels[0].radius; }
  [[nodiscard]] float yaw_rate() const { return dot(cross(chassis.angular_velocity(), vec(1)), left); }
  void lay_ice_on_the_left() {
    const Shape strip = Shape::box(spatial ? vec(900, 0.004f, 20) : vec(900, 20));
    add(strip, {.type = BodyType::Static, .position = at(0) + left * 10}, {.friction = 0.005f, .sensor = !spatial});
  }

  const Vec left = spatial ? vec(0, 0, -1) : vec(0, 1);
  Body chassis;
  Vehicle car;
};

const EngineOptions manual{.max_torque = 250, .gears = {3.5f, 2, 1.3f}, .final_drive = 4, .automatic = false};

TEST(Drivetrain, ReachesTheTopSpeedOfEachGear) {
  for (const double hertz : {30, 60, 240}) {
    Road road({.engine = manual}, hertz);
    for (int gear = 1; gear <= 3; ++gear) {
      road.drive({.throttle = 1, .gear = gear}, 12);
      EXPECT_NEAR(road.car.speed() / (6000 * rpm * road.radius() / (4 * manual.gears[size_t(gear - 1)])), 1, 0.005)
          << hertz;
      EXPECT_NEAR(road.car.rpm(), 6000, 5);
    }
    road.drive({.brake = 1, .clutch = 1}, 8);
    road.drive({.throttle = 1, .gear = -1}, 8);
    EXPECT_NEAR(road.car.speed() / (6000 * rpm * road.radius() / 14), -1, 0.005);
  }
}

TEST(Drivetrain, PullsWithTheTorqueOfItsCurve) {
  for (const float mass : {800.0f, 20000.0f}) {
    EngineOptions engine = manual;
    engine.torque_curve = {0.5f, 1};
    engine.inertia = 1e-3f;
    Road road({.rolling_resistance = 0, .engine = engine}, 60, mass);
    road.drive({.throttle = 1, .gear = 2}, 0);
    while (road.car.rpm() < 3500 && road.step_count() < 9000) road.step();
    float torque = 0;
    for (int wheel = 0; wheel < 4; ++wheel) torque += road.car.wheel(wheel).torque;
    EXPECT_NEAR(torque / (0.75 * 250 * 8), 1, 0.01);
    const float speed = road.car.speed();
    road.run(0.05f);
    EXPECT_NEAR((road.car.speed() - speed) / 0.05 * mass * road.radius() / torque, 0.98, 0.03);
  }
}

TEST(Drivetrain, RevsFreelyInNeutralOrWithTheClutchOpen) {
  for (const VehicleControls& controls : {VehicleControls{.throttle = 1}, {.throttle = 1, .clutch = 1, .gear = 1}}) {
    Road road({.engine = manual});
    road.drive(controls, 1);
    EXPECT_NEAR(road.car.rpm(), 6000, 1);
    EXPECT_NEAR(road.car.speed(), 0, 0.01);
    road.drive({}, 6);
    EXPECT_NEAR(road.car.rpm(), 1000, 1);
  }
}

TEST(Drivetrain, ChangesUpAndDownByItself) {
  for (const double hertz : {30, 144}) {
    for (const float size : {0.2f, 1.0f, 3.0f}) {
      Road road({.top_speed = 30, .engine = EngineOptions{}}, hertz, 1200 * size * size * size, size);
      road.drive({.throttle = 1}, 0);
      int changes = 0;
      for (int count = 0; count < 40 * hertz; ++count) {
        const int gear = road.car.gear();
        road.step();
        changes += road.car.gear() != gear ? 1 : 0;
      }
      EXPECT_EQ(changes, 5) << hertz << " " << size;
      EXPECT_NEAR(road.car.speed(), 30, 0.3);
      road.drive({.brake = 1}, 6);
      EXPECT_EQ(road.car.gear(), 1);
      road.drive({.throttle = -1}, 2);
      EXPECT_LT(road.car.speed(), -3);
    }
  }
}

TEST(Drivetrain, SplitsTorqueByTheBiasOfItsDifferentials) {
  for (const float bias : {1.0f, 2.5f, infinity}) {
    for (const double hertz : {30, 240}) {
      Road road({.assists = false, .engine = manual, .axle_bias = bias}, hertz);
      road.lay_ice_on_the_left();
      road.run(1);
      road.drive({.throttle = 1, .gear = 1}, 0.7f);
      const WheelState icy = road.car.wheel(2), dry = road.car.wheel(3);
      if (bias == infinity) {
        EXPECT_NEAR(icy.spin / dry.spin, 1, 0.01);
      } else {
        EXPECT_GT(icy.spin, 2 * dry.spin);
        EXPECT_NEAR(dry.torque / icy.torque, bias, 0.02 * bias) << hertz;
      }
    }
  }
}

TEST(Drivetrain, SplitsTorqueByTheSharesOfItsWheels) {
  Road road({.engine = manual});
  VehicleOptions options = road.car.options();
  options.wheels[2].torque_share = options.wheels[3].torque_share = 3;
  road.car.set_options(options);
  road.drive({.throttle = 0.4f, .gear = 2}, 2);
  EXPECT_NEAR(road.car.wheel(2).torque / road.car.wheel(0).torque, 3, 0.01);
}

TEST(Tyre, StopsAtTheDistanceOfItsSlidingGrip) {
  for (const float sliding : {1.0f, 0.6f}) {
    for (const double hertz : {30, 240}) {
      Road road({.assists = false}, hertz);
      VehicleOptions options = road.car.options();
      for (WheelOptions& wheel : options.wheels) wheel.sliding_grip = sliding;
      road.car.set_options(options);
      road.run(1);
      road.chassis.set_velocity(vec(30));
      road.drive({.brake = 1}, 7);
      const float grip = std::sqrt(2 * road.materials()[0].friction) * sliding;
      EXPECT_NEAR(road.chassis.position().x / (450 / (grip * weight_per_mass)), 1, 0.04) << hertz;
    }
  }
}

TEST(Steering, TurnsOnAckermannsCircle) {
  for (const VehicleType type : {VehicleType::Car, VehicleType::Motorcycle}) {
    for (const float steering : {0.5f, -1.0f}) {
      Road road({.type = type}, 60, 300);
      road.hold(1.5f, steering, 6);
      const std::vector<WheelOptions> wheels = road.car.options().wheels;
      const double wheelbase = wheels[0].position.x - wheels.back().position.x;
      EXPECT_NEAR(road.car.speed() / road.yaw_rate() * std::tan(0.6 * steering) / wheelbase, 1, 0.06) << int(type);
    }
  }
}

TEST(Tracks, PivotOnTheSpotAndDriveStraight) {
  for (const double hertz : {30, 240}) {
    for (const bool engine : {false, true}) {
      Road road({.type = VehicleType::Tracked, .engine = engine ? std::optional(EngineOptions{}) : std::nullopt}, hertz,
                20000);
      road.run(1);
      const Position start = road.chassis.position();
      road.drive({.steering = 1}, 3);
      EXPECT_NEAR(road.car.wheel(0).spin, -road.car.wheel(1).spin, 0.05);
      EXPECT_NEAR(road.car.wheel(1).spin * road.radius(), 0.95 * 0.9, 0.03);
      EXPECT_EQ(road.car.wheel(0).spin, road.car.wheel(8).spin);
      EXPECT_GT(road.yaw_rate(), 0.3);
      EXPECT_LT(distance(road.chassis.position(), start), 0.1);
      road.drive({.throttle = 1}, 25);
      EXPECT_NEAR(road.car.speed(), 15, 0.5);
      EXPECT_NEAR(road.yaw_rate(), 0, 0.005);
    }
  }
}

#if TUMBLE_DIMENSIONS == 3
TEST(Motorcycle, StandsAndLeansByTheClosedForm) {
  for (const double hertz : {30, 60, 240}) {
    for (const float speed : {4.0f, 12.0f, 35.0f}) {
      Road road({.type = VehicleType::Motorcycle}, hertz, 250);
      const auto lean = [&] { return std::asin(road.chassis.world_vector({0, 0, 1}).y); };
      road.chassis.set_angular_velocity({2, 0, 0});
      road.run(2);
      EXPECT_NEAR(lean(), 0, 0.01);
      road.hold(speed, 0, 15);
      for (const float steering : {0.5f, -1.0f}) {
        road.hold(speed, steering, 5);
        EXPECT_GT(road.yaw_rate() * steering, 0.03);
        EXPECT_NEAR(lean(), std::atan(road.car.speed() * road.yaw_rate() / g), 0.12)
            << hertz << " " << speed << " " << steering;
      }
    }
  }
}

TEST(Wheel, DoesNotClimbAKerbBesideIt) {
  for (const float gap : {0.02f, 0.1f}) {
    Road road({});
    const WheelOptions wheel = road.car.options().wheels[1];
    road.add(Shape::box({200, 0.3f, 2}),
             {.type = BodyType::Static, .position = {0, 0, wheel.position.z + *wheel.width / 2 + gap + 1}});
    road.drive({.throttle = 0.5f}, 3);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(road.car.wheel(i).point.y, 0, 1e-3);
    EXPECT_NEAR(road.chassis.position().z, 0, 0.01);
  }
}
#endif

}  // namespace
}  // namespace tumble::test
