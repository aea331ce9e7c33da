// A vehicle with its default options, against closed forms.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

constexpr float mass = 1200;

class Track : public TestWorld {
 public:
  /// The car faces +Z, along the ground.
  explicit Track(float friction = 0.5f, const Rotation& tilt = {}, const Vec& size = {1.8f, 0.8f, 4.2f})
      : TestWorld({.sleep = false}),
        ground(add(Shape::plane(), {.type = BodyType::Static, .rotation = tilt}, {.friction = friction})),
        chassis(add(Shape::box(size),
                    {.position = Position{} + tilt * Vec{0, size.y / 2 + 0.36f, 0}, .rotation = tilt, .mass = mass})),
        car(add_vehicle({.chassis = chassis})) {}

  Body ground, chassis;
  Vehicle car;

  void drive(const VehicleControls& controls, float seconds) {
    car.set_controls(controls);
    run(seconds);
  }
  void reach(float speed) {
    car.set_controls({.throttle = 1});
    for (int count = 0; count < 6000 && car.speed() < speed; ++count) step();
    ASSERT_GE(car.speed(), speed);
  }
  template <class Change>
  void tune(const Change& change) {
    VehicleOptions options = car.options();
    change(options);
    car.set_options(options);
  }
  [[nodiscard]] float uprightness() const { return chassis.world_vector({0, 1, 0}).y; }
};

TEST(Vehicle, GripsByTheMaterialOfAFacetOrOfAPair) {
  for (const std::string source : {"collider", "facet", "pair"}) {
    Track track;
    track.ground.remove();
    track.set_material({.name = "ice", .friction = source == "pair" ? 0.5f : 0.02f});
    if (source == "pair") track.set_material_pair({.a = "ice", .friction = 0.02f});
    const Shape road = *Shape::mesh({{-50, 0, -50}, {0, 0, 500}, {50, 0, -50}}, {{0, 1, 2}}, {.materials = {0}});
    track.add(road, {.type = BodyType::Static},
              source == "facet" ? ColliderOptions{.facet_materials = {"ice"}} : ColliderOptions{.material = "ice"});
    track.run(1);
    track.chassis.set_velocity({0, 0, 20});
    track.drive({.brake = 1}, 1);
    EXPECT_NEAR(track.car.speed(), 18, 0.15) << source;
  }
}

TEST(Vehicle, RestsLevelOnItsSpringsWhereverItsWeightIs) {
  Track track;
  track.tune([](VehicleOptions& options) { options.local_center_of_mass = Vec{0, -0.3f, 0.5f}; });
  track.run(3);
  float load = 0;
  for (int i = 0; i < track.car.wheel_count(); ++i) {
    const WheelState wheel = track.car.wheel(i);
    load += wheel.load;
    EXPECT_NEAR(wheel.compression, 0, 1e-3);
    EXPECT_NEAR((track.chassis.pose() * wheel.local_pose).position.y, *track.car.options().wheels[0].radius, 1e-3);
    EXPECT_EQ(wheel.ground.body(), track.ground);
  }
  EXPECT_NEAR(load, mass * g, 1);
  EXPECT_GT(track.car.wheel(0).load, 1.5f * track.car.wheel(2).load);
}

TEST(Vehicle, BrakedHoldsASlopeOfTwentyDegrees) {
  for (const Vec axis : {Vec{1, 0, 0}, Vec{-1, 0, 0}, Vec{0, 0, 1}, Vec{1, 0, 1}}) {
    Track track(0.5f, Rotation::from_axis_angle(axis, 20 * pi / 180));
    track.drive({.brake = 1}, 5);
    const Position parked = track.chassis.position();
    track.run(60);
    EXPECT_LT(length(track.chassis.position() - parked), 1e-4);
    track.drive({}, 2);
    if (axis.z == 0) {
      EXPECT_NEAR(abs(track.car.speed()), 2 * g * (std::sin(0.349f) - 0.015f) / 1.02f, 0.2);
    }
  }
}

TEST(Vehicle, StopsAtTheCoulombDistance) {
  for (const bool assists : {true, false}) {
    for (const float friction : {0.5f, 0.125f}) {
      Track track(friction);
      track.tune([&](VehicleOptions& options) { options.assists = assists; });
      track.reach(25);
      track.drive({}, 1);
      const float speed = track.car.speed(), grip = std::sqrt(2 * friction);
      const Position start = track.chassis.position();
      track.drive({.brake = 1}, 1);
      EXPECT_EQ(track.car.wheel(0).spin == 0, !assists);
      track.run(8);
      const float expected = speed * speed / (2 * grip * g);
      EXPECT_NEAR(length(track.chassis.position() - start), expected, 0.1f * expected);
      EXPECT_LT(length(track.chassis.velocity()), 1e-3);
      EXPECT_NEAR(track.chassis.position().x, 0, 0.2);
    }
  }
}

TEST(Vehicle, TurnsTheCircleOfItsSteeringGeometry) {
  for (const float steering : {1.0f, -0.4f}) {
    Track track;
    const VehicleOptions options = track.car.options();
    const Vec front = options.wheels[0].position, rear = options.wheels[2].position, axle{0, rear.y, rear.z};
    const float radius = (front.z - rear.z) / std::tan(steering * options.max_steering_angle);
    track.drive({.steering = steering}, 1);
    const Position center = track.chassis.world_point(axle + Vec{radius, 0, 0});
    for (int step = 0; step < 3000; ++step) {
      track.drive({.throttle = track.car.speed() < 1.5f ? 0.2f : 0, .steering = steering}, step_seconds);
      ASSERT_NEAR(length(track.chassis.world_point(axle) - center), abs(radius), 0.03f * abs(radius));
    }
    EXPECT_NEAR(track.chassis.angular_velocity().y, track.car.speed() / radius, 0.01);
  }
}

TEST(Vehicle, AcceleratesByItsTorqueToNearItsTopSpeedAndReverses) {
  Track track;
  track.drive({.throttle = 1}, 1);
  EXPECT_NEAR(track.car.speed(), (5 - 0.015f * g) / 1.02f, 0.1);
  EXPECT_NEAR(track.car.wheel(2).spin * *track.car.options().wheels[2].radius, track.car.speed(), 0.3);
  track.run(50);
  EXPECT_NEAR(track.car.speed(), 49, 1);
  EXPECT_NEAR(track.chassis.position().x, 0, 1);
  track.drive({.throttle = -1}, 40);
  EXPECT_NEAR(track.car.speed(), -16.4, 0.5);
}

TEST(Vehicle, NeitherRollsNorSpinsInASlalomAtAnySpeed) {
  for (const Vec size : {Vec{1.8f, 0.8f, 4.2f}, Vec{2, 2.2f, 5}}) {
    for (const float speed : {8.0f, 20.0f, 40.0f}) {
      Track track(0.5f, {}, size);
      track.reach(speed);
      for (int step = 0; step < 600; ++step) {
        track.drive({.throttle = track.car.speed() < speed ? 1.0f : 0, .steering = step / 90 % 2 == 0 ? 1.0f : -1},
                    step_seconds);
        ASSERT_GT(track.uprightness(), 0.97) << speed;
        ASSERT_GT(track.car.speed(), 0.93f * length(track.chassis.velocity())) << speed;
      }
    }
  }
}

TEST(Vehicle, AnAntiRollBarHalvesTheLean) {
  const auto lean = [](float anti_roll) {
    Track track;
    track.tune([&](VehicleOptions& options) { options.anti_roll = anti_roll; });
    track.drive({.brake = 1}, 1);
    for (int step = 0; step < 180; ++step) {
      track.chassis.apply_torque({0, 0, 2000});
      track.step();
    }
    return track.chassis.rotation().angle().z;
  };
  EXPECT_NEAR(lean(0.5f) / lean(0), 0.5, 0.04);
}

TEST(Vehicle, TheHandbrakeLocksTheRearAndSwingsItOut) {
  Track track;
  track.reach(15);
  track.drive({.steering = 1, .handbrake = 1}, 0.8f);
  EXPECT_EQ(track.car.wheel(2).spin, 0);
  EXPECT_TRUE(track.car.wheel(2).skidding);
  EXPECT_LT(track.car.wheel(2).side_slip, -3);
  EXPECT_GT(track.car.wheel(0).spin, 0);
}

TEST(Vehicle, LandsFromAHeightAndDrivesOverAKerb) {
  Track track;
  track.chassis.set_position({0, 4, 0});
  track.step();
  EXPECT_FALSE(track.car.wheel(0).ground);
  track.run(4);
  EXPECT_NEAR(track.car.wheel(0).compression, 0, 1e-3);
  track.add(Shape::box({20, 0.3f, 100}), {.type = BodyType::Static, .position = {0, 0, 55}});
  const double height = track.chassis.position().y;
  track.drive({.throttle = 0.4f}, 6);
  EXPECT_NEAR(track.chassis.position().y, height + 0.15, 0.01);
}

TEST(Vehicle, SleepsParkedAndWakesWhenItsGroundMoves) {
  TestWorld world;
  world.add_ground();
  const Body deck = world.add(Shape::box({10, 1, 10}), {.position = {0, 0.5, 0}, .mass = 200});
  const Body chassis = world.add(Shape::box({1.8f, 0.8f, 4.2f}), {.position = {0, 1.8, 0}, .mass = mass});
  const Vehicle car = world.add_vehicle({.chassis = chassis, .controls = {.brake = 1}});
  world.run(5);
  EXPECT_FALSE(chassis.awake() || deck.awake());
  deck.set_type(BodyType::Kinematic);
  deck.set_velocity({1, 0, 2});
  world.run(3);
  EXPECT_LT(length(chassis.velocity() - deck.velocity()), 0.01);
  car.remove();
  world.run(2);
  EXPECT_NEAR(chassis.position().y - deck.position().y, 0.9, 0.01);
}

TEST(Vehicle, GoesByItsOwnSleepSpeedOnDynamicGround) {
  TestWorld world;
  world.add_ground();
  const Body deck = world.add(Shape::box({10, 1, 40}), {.position = {0, 0.5, 0}, .mass = 2000});
  const Body chassis = world.add(Shape::box({1.8f, 0.8f, 4.2f}),
                                 {.position = {0, 1.8, 0}, .velocity = {0, 0, 1}, .mass = mass, .sleep_speed = 2});
  world.add_vehicle({.chassis = chassis});
  world.run(2);
  EXPECT_FALSE(chassis.awake() || deck.awake());
}

TEST(Vehicle, RollsBackExactly) {
  Track track;
  for (int i = 0; i < 20; ++i) track.add(Shape::box({3, 0.1f, 1}), {.position = {0, 0.05, 5.0 + 2 * i}, .mass = 30});
  const auto play = [&] {
    for (int step = 0; step < 200; ++step) {
      const auto steering = float(0.3 * std::sin(double(track.step_count()) / 10));
      track.drive({.throttle = 0.5f, .steering = steering, .handbrake = step > 180 ? 1.0f : 0}, step_seconds);
    }
    return track.hash();
  };
  play();
  const Snapshot before = track.snapshot();
  const uint64_t hash = play();
  track.chassis.remove();
  EXPECT_FALSE(track.car.valid());
  ASSERT_TRUE(track.restore(before));
  EXPECT_EQ(play(), hash);
  EXPECT_GT(track.uprightness(), 0.9);
}

TEST(Vehicle, BadInputIsRefused) {
  Track track;
  EXPECT_FALSE(track.add_vehicle({.chassis = track.ground}));
  EXPECT_TRUE(track.reported("chassis must be a dynamic body"));
  EXPECT_FALSE(track.add_vehicle({.chassis = track.chassis}));
  EXPECT_TRUE(track.reported("chassis has wheels already"));
  track.tune([](VehicleOptions& options) { options.wheels[1].radius = 0; });
  EXPECT_TRUE(track.reported("wheels[1].radius must be positive"));
  track.tune([](VehicleOptions& options) { options.local_forward = Vec{0, 2, 0}; });
  EXPECT_TRUE(track.reported("local_forward must not lie along"));
  track.car.set_controls({.throttle = NAN});
  EXPECT_TRUE(track.reported("throttle is not finite"));
  track.car.set_controls({.throttle = 2});
  EXPECT_TRUE(track.reported("throttle must lie between -1 and 1"));
  EXPECT_FALSE(track.car.wheel(4).ground);
  EXPECT_TRUE(track.reported("index is not that of a wheel"));
  EXPECT_EQ(track.vehicles(), std::vector{track.car});
}

}  // namespace
}  // namespace tumble::test
