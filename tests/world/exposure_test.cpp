// Wind and explosions by the area that a body shows, against closed forms.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

TEST(Wind, LetsABodyFallAtItsTerminalSpeed) {
  const float disc = dimensions == 2 ? 1 : float(pi) / 4;
  for (const auto& [shape, area] :
       {std::pair(cube(1), 1.0f), {Shape::ball(0.5f), disc}, {Shape::box(vec(3, 0.1f, 1)), 3}}) {
    for (const float mass : {0.001f, 1.0f, 20.0f}) {
      TestWorld world(sleepless);
      world.add_force({.type = ForceType::Wind, .density = 1.2f, .drag_coefficient = 0.8f});
      const Body body = world.add(shape, {.mass = mass, .angular_factor = {}});
      world.run(12);
      EXPECT_NEAR(-body.velocity().y / std::sqrt(2 * mass * g / (1.2 * 0.8 * area)), 1, 0.03)
          << int(shape.type()) << " " << mass;
    }
  }
}

TEST(Wind, LiftsAPlateByItsAngleOfAttack) {
  for (const float attack : {0.1f, 0.5f, -0.8f}) {
    TestWorld world(weightless);
    world.add_force({.type = ForceType::Wind, .wind = vec(-10), .lift_coefficient = 2});
    const Body wing =
        world.add(Shape::box(vec(2, 1e-3f, 1)), {.rotation = Rotation::from_angle(about_z(attack)), .mass = 1e4});
    world.step();
    const Vec force = world.momentum() / step_seconds;
    EXPECT_NEAR(force.x, -100 * std::abs(std::sin(attack)), 0.3);
    EXPECT_NEAR(force.y, 200 * std::sin(attack) * std::cos(attack), 0.3);
    EXPECT_NEAR(spin_of(wing), 0, 1e-4);
  }
}

TEST(Wind, TurnsAVaneIntoItself) {
  TestWorld world(weightless);
  world.add_force({.type = ForceType::Wind, .wind = vec(0, 8)});
  const Body vane = world.add(Shape::box(vec(1, 0.02f, 0.5f)), {.position = at(1), .mass = 0.5f});
  const Joint joint = world.add_joint({.b = vane, .anchor = at(0)});
  world.run(20);
  EXPECT_NEAR(joint.angle(), pi / 2, 0.05);
}

TEST(Explosion, PushesByTheAreaShown) {
  for (const float turn : {0.0f, float(pi / 2), 0.5f}) {
    TestWorld world(weightless);
    world.add(Shape::box(vec(0.2f, 3, 1)), {.position = at(200), .rotation = Rotation::from_angle(about_z(turn))});
    world.explode({.radius = 400, .impulse = 0, .falloff = 0, .impulse_per_area = 5});
    EXPECT_NEAR(length(world.momentum()), 5 * (3 * std::cos(turn) + 0.2 * std::sin(turn)), 0.1);
  }
}

}  // namespace
}  // namespace tumble::test
