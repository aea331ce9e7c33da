// A character's momentum: knock-backs, blows, forces, platforms that stop, and crowds. All hold at any rate of steps.
#include "controllers/playground.hpp"

namespace tumble::test {
namespace {

class AtAnyRate : public testing::TestWithParam<int> {
 protected:
  const WorldOptions paced{.time_step = 1.0 / GetParam()};
  const WorldOptions weightless{.gravity = Vec{}, .time_step = 1.0 / GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Hertz, AtAnyRate, testing::Values(30, 60, 120, 240));

TEST_P(AtAnyRate, ItClimbsALedgeHoweverSlowlyAndAslant) {
  for (const Shape& shape : figures()) {
    for (const Vec& velocity : {vec(0.01f), vec(0.04f), vec(0.08f, 0, 0.3f), vec(0.5f, 0, 1)}) {
      for (const float height : {0.1f, 0.25f, 0.35f}) {
        SCOPED_TRACE(testing::Message() << shape.volume() << " at " << velocity.x << " m/s onto " << height);
        Playground world(paced);
        world.add_block(0.33f, 50, 0, height);
        const Character hero = world.stand({}, {.shape = shape});
        hero.set_wanted_velocity(velocity);
        world.run(0.4f / velocity.x);
        EXPECT_NEAR(feet_of(hero), height < 0.3f ? height : 0, 2e-3);
        EXPECT_NEAR(hero.position().x, height < 0.3f ? 0.4 : 0.02, 0.02);
      }
    }
  }
}

TEST_P(AtAnyRate, AKnockBackLastsUntilFrictionEndsIt) {
  for (const float friction : {0.08f, 0.5f, 2.0f}) {
    for (const float train : {0.0f, 20.0f}) {
      TestWorld world(paced);
      const Body floor = world.add(Shape::box(vec(60, 2, 60)),
                                   {.type = BodyType::Kinematic, .position = at(0, -1), .velocity = vec(train)},
                                   {.friction = friction});
      const Character hero = world.add_character({.position = at(0, half_height + skin), .mass = 80});
      world.run(0.5f);
      const double start = hero.position().x - floor.position().x;
      hero.set_air_velocity(vec(-2));
      hero.apply_impulse(vec(-240));
      world.run(3);
      EXPECT_NEAR(hero.position().x - floor.position().x - start, -25 / (2 * std::sqrt(0.5 * friction) * g), 0.01);
      EXPECT_EQ(hero.air_velocity(), Vec());
    }
  }
}

TEST_P(AtAnyRate, ACollisionKeepsTheMomentumAndAddsNoEnergy) {
  for (const float mass : {0.5f, 20.0f, 80.0f, 100.0f, 5000.0f}) {
    for (const float restitution : {0.0f, 1.0f}) {
      for (const float own : {0.0f, -6.0f, 3.0f}) {
        SCOPED_TRACE(testing::Message() << mass << " kg, restitution " << restitution << ", own speed " << own);
        TestWorld world(weightless);
        const Character hero = world.add_character({.mass = 80, .air_velocity = vec(own)});
        const Body ball = world.add(Shape::ball(0.5f), {.position = at(-3.03), .velocity = vec(10), .mass = mass},
                                    {.restitution = restitution});
        world.run(1);
        const float momentum = 10 * mass + 80 * own, parting = restitution * (10 - own);
        EXPECT_NEAR(mass * ball.velocity().x + 80 * hero.velocity().x, momentum, 0.002 * (10 * mass + 480));
        // One that flies into a lighter body may be held up for a step, and take that blow in two.
        const float least = own < 0 && mass <= 80 ? 0 : parting;
        EXPECT_GT(hero.velocity().x - ball.velocity().x, least - 0.2);
        EXPECT_LT(hero.velocity().x - ball.velocity().x, parting + 0.2);
      }
    }
  }
}

TEST_P(AtAnyRate, AKnockBackPassesToAnotherCharacter) {
  TestWorld world(weightless);
  const Character first = world.add_character({.mass = 30, .air_velocity = vec(8)});
  const Character second = world.add_character({.position = at(2), .mass = 90});
  world.run(1);
  for (const Character& one : {first, second}) EXPECT_NEAR(one.velocity().x, 2, 0.01);
}

TEST_P(AtAnyRate, AnExplosionThrowsIt) {
  Playground world(paced);
  const Character hero = world.stand({}, {.mass = 80});
  // The nearest point of its lower cap lies at 45 degrees.
  const auto pushed = world.explode({.position = at(-1, 0.31 - 1), .radius = 5, .impulse = 400, .falloff = 0});
  EXPECT_EQ(pushed, std::vector{hero.body()});
  world.run(3);
  EXPECT_NEAR(hero.position().x, 25 / g + 12.5 / g, 0.13);
}

TEST_P(AtAnyRate, WindMovesItOnlyBeyondItsGrip) {
  for (const float wind : {3.0f, 9.0f}) {
    Playground world(paced);
    const Character hero = world.stand({}, {.mass = 80});
    world.add_force(
        {.type = ForceType::Drag, .region = Bounds{at(-1, 0, -1), at(99, 9, 1)}, .linear = 100, .wind = vec(wind)});
    world.run(6);
    EXPECT_NEAR(hero.velocity().x, std::max(wind - 0.5f * 80 * g / 100, 0.0f), 0.2);
    EXPECT_EQ(hero.position().x == 0, wind < 4);
  }
}

TEST_P(AtAnyRate, ItFloatsAtItsDraughtAndDriftsWithTheCurrent) {
  Playground world(paced);
  const Shape box = figures()[1];
  const Character hero = world.stand({}, {.shape = box, .mass = 750 * box.volume()});
  world.add_force({.type = ForceType::Buoyancy, .level = 5, .density = 1000, .drag = 2, .current = vec(1)});
  world.run(15);
  EXPECT_NEAR(hero.position().y, 5 - 0.25 * 1.8, 0.01);
  EXPECT_NEAR(hero.velocity().x, 1, 0.01);
}

TEST_P(AtAnyRate, APlatformThatStopsThrowsIt) {
  for (const Vec& velocity : {vec(0, 4), vec(3), vec(0, -4), vec(0, 0.3f)}) {
    Playground world(paced);
    const Body lift = world.add_block(-3, 3, 19, 20, BodyType::Kinematic);
    const Character hero = world.stand(at(0, 20));
    lift.set_velocity(velocity);
    world.run(1);
    lift.set_velocity({});
    double highest = 0;
    for (int step = 0; step < 2 * GetParam(); ++step) {
      world.step();
      highest = std::max(highest, feet_of(hero) - lift.position().y - 0.5);
    }
    EXPECT_NEAR(highest, velocity.y > 1 ? 16 / (2 * g) : 0, 0.01);
    EXPECT_NEAR(hero.position().x - lift.position().x, velocity.x * velocity.x / g, 0.06);
  }
}

TEST_P(AtAnyRate, LandingAndJumpingMoveAFreeGround) {
  TestWorld world(paced);
  const Body raft = world.add(Shape::box(vec(4, 1, 4)), {.mass = 720, .gravity_scale = 0});
  const Character hero = world.add_character({.position = at(0, 3.2), .mass = 80});
  world.run(1);
  ASSERT_TRUE(hero.grounded());
  EXPECT_NEAR(800 * raft.velocity().y, -80 * g, 40);
  const float before = raft.velocity().y;
  hero.jump(4.5f);
  EXPECT_NEAR(raft.velocity().y - before, -0.5, 0.01);
}

TEST_P(AtAnyRate, CrowdsPushPastEachOther) {
  // In the plane there is room to pass only when it is seen from above.
  Playground world(dimensions == 3 ? paced : weightless);
  const auto place = [](float x, float across) { return dimensions == 3 ? at(x, 0.31, across) : at(x, 20 + across); };
  std::vector<Character> crowd;
  for (int i = 0; i < 50; ++i) {
    const float side = i % 2 == 0 ? 1 : -1;
    const int row = i / 10, file = i / 2 % 5;
    crowd.push_back(world.add_character({.shape = Shape::ball(0.3f),
                                         .position = place(-side * (1 + 0.7f * float(row)), 0.7f * float(file)),
                                         .wanted_velocity = vec(2 * side)}));
  }
  for (int tenth = 0; tenth < 160; ++tenth) {
    world.run(0.1f);
    for (size_t a = 0; a < crowd.size(); ++a) {
      for (size_t b = 0; b < a; ++b) ASSERT_GT(length(crowd[a].position() - crowd[b].position()), 0.55);
    }
  }
  for (const Character& one : crowd) EXPECT_GT(one.position().x * one.wanted_velocity().x / 2, 4);
}

TEST_P(AtAnyRate, ABodyThatIsPinnedAgainstItIsNotShotOut) {
  Playground world(paced);
  world.add_block(-2, -1.3f, 0, 3);
  const Body ball = world.add(Shape::ball(0.5f), {.position = at(-0.8, 0.9), .mass = 70});
  world.add_joint({.type = JointType::Fixed, .b = ball});
  const Character hero = world.stand(at(-0.1), {.mass = 80, .wanted_velocity = vec(-3)});
  for (int step = 0; step < GetParam(); ++step) {
    world.step();
    ASSERT_LT(length(ball.velocity()) + length(hero.air_velocity()), 3);
  }
}

TEST(Shoving, TakesMoreForceThanTheOthersGrip) {
  for (const float force : {300.0f, 500.0f}) {
    Playground world;
    const Character guard = world.stand(at(1), {.mass = 80});
    world.stand({}, {.mass = 80, .max_push_force = force, .wanted_velocity = vec(2)});
    world.run(1);
    EXPECT_EQ(length(guard.position() - at(1, half_height + skin)) > 0.05, force > 0.5f * 80 * g);
  }
}

}  // namespace
}  // namespace tumble::test
