// Aiming and foreseen arcs, against the simulation itself.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

/// Where a shot is after `time`, between the steps around it.
Position flown(TestWorld& world, const AimOptions& shot, const Launch& launch) {
  const Body body = world.add_body({.position = shot.from,
                                    .velocity = launch.velocity,
                                    .linear_damping = shot.linear_damping,
                                    .gravity_scale = shot.gravity_scale});
  const float steps = launch.time / step_seconds;
  for (int i = 0; i < int(steps); ++i) world.step();
  const Position before = body.position();
  world.step();
  return before + (body.position() - before) * (steps - std::floor(steps));
}

TEST(Aim, BothArcsHitAMovingTargetInTheSimulation) {
  for (const float damping : {0.0f, 0.4f}) {
    float times[2] = {};
    for (const bool high : {false, true}) {
      TestWorld world;
      const AimOptions shot{.from = at(1, 2, 3),
                            .to = at(21, 5, -4),
                            .target_velocity = vec(1, 0, 1),
                            .speed = 30,
                            .high_arc = high,
                            .gravity_scale = 1.5f,
                            .linear_damping = damping};
      const Result<Launch> launch = aim(world, shot);
      ASSERT_TRUE(launch) << launch.error();
      EXPECT_NEAR(length(launch->velocity), 30, 1e-4);
      EXPECT_LT(length(flown(world, shot, *launch) - (shot.to + shot.target_velocity * launch->time)), 2e-3);
      times[high] = launch->time;
    }
    EXPECT_GT(times[1], 2 * times[0]);
  }
}

TEST(Aim, ArrivesAtAGivenTime) {
  TestWorld world;
  const AimOptions shot{.to = at(-8, 3, 2), .time = 1.5f};
  EXPECT_LT(length(flown(world, shot, *aim(world, shot)) - shot.to), 1e-4);
}

TEST(Aim, ReachesJustAsFarAsTheSpeedAllows) {
  const TestWorld world, space({.gravity = Vec{}});
  const Result<Launch> longest = aim(world, {.to = at(39.9), .speed = 20});
  ASSERT_TRUE(longest);
  EXPECT_NEAR(longest->velocity.y / longest->velocity.x, 1, 0.06);
  EXPECT_EQ(aim(world, {.to = at(40.1), .speed = 20}).error(), "the target is out of reach at this speed");
  EXPECT_NEAR(aim(world, {.to = at(0, 15), .speed = 20})->time, 1, 0.005);
  EXPECT_NEAR(aim(space, {.to = at(1000), .speed = 20, .high_arc = true})->time, 50, 1e-3);
}

TEST(Aim, NamesWhatIsWrong) {
  const TestWorld world;
  EXPECT_EQ(aim(world, {.to = at(1)}).error(), "exactly one of speed and time must be given");
  EXPECT_EQ(aim(world, {.to = at(1), .time = 0}).error(), "time must be positive and finite");
  EXPECT_FALSE(aim(world, {.to = at(std::nan("")), .speed = 1}));
}

TEST(Arc, HasTheSimulationsBitsUnderWindAndAttractionUpToItsHit) {
  TestWorld world;
  const Body ground = world.add_ground();
  world.add_force({.type = ForceType::Drag, .quadratic = 0.01f, .wind = vec(-3, 0, 2)});
  world.add_force({.type = ForceType::Attractor, .position = at(10, 30), .strength = 300});
  world.add_force({.bodies = std::vector{ground}, .force = vec(100)});
  const Projectile ball{{.position = at(0, 0.25), .velocity = vec(9, 12), .mass = 1, .linear_damping = 0.1f},
                        Shape::ball(0.25f)};
  const Result<Trajectory> arc = predict_trajectory(world, ball);
  ASSERT_TRUE(arc && arc->hit) << arc.error();
  EXPECT_EQ(arc->hit->body, ground);
  EXPECT_NEAR(arc->points.back().y, 0.25, 0.005);
  ASSERT_GT(arc->points.size(), 100U);
  EXPECT_NEAR(arc->time, float(arc->points.size() - 1) * step_seconds, step_seconds);

  const Body body = world.add(*ball.shape, ball.body);
  EXPECT_EQ(predict_trajectory(world, body)->points, arc->points);
  for (size_t i = 0; i + 2 < arc->points.size(); ++i) {
    ASSERT_EQ(body.position(), arc->points[i]) << i;
    world.step();
  }
  EXPECT_LT(length(body.velocity() - arc->velocity), 0.2);
}

TEST(Arc, PassesWhatTheProjectileWouldPass) {
  TestWorld world({.gravity = Vec{}});
  const auto wall = [&](double x, const ColliderOptions& options) {
    return world.add(Shape::box(vec(0.2f, 9, 9)), {.type = BodyType::Static, .position = at(x)}, options);
  };
  const Body shooter = wall(1, {});
  wall(2, {.sensor = true});
  wall(3, {.mask = 2});
  wall(4, {.category = 4});
  wall(5, {.one_way = vec(1)});
  const Body last = wall(6, {});
  world.set_layers_collide(1, 4, false);
  const Body arrow = world.add(Shape::ball(0.1f), {.type = BodyType::Kinematic});
  const Result<Trajectory> arc = predict_trajectory(world, arrow, {.velocity = vec(10), .ignore = shooter});
  ASSERT_TRUE(arc && arc->hit) << arc.error();
  EXPECT_EQ(arc->hit->body, last);
  EXPECT_NEAR(arc->time, 0.58, 1e-3);
}

TEST(Arc, EndsAtItsTimeAndRefusesBadInput) {
  const TestWorld world;
  const Result<Trajectory> arc = predict_trajectory(world, Projectile{}, {.max_time = 1});
  EXPECT_EQ(arc->points.size(), 61U);
  EXPECT_FALSE(arc->hit);
  EXPECT_FALSE(predict_trajectory(world, Projectile{}, {.max_time = infinity}));
  EXPECT_EQ(predict_trajectory(world, Projectile{{.mass = -1}}).error(), "mass must be positive");
  EXPECT_FALSE(predict_trajectory(world, Projectile{.shape = Shape::ball(-1)}));
  EXPECT_EQ(predict_trajectory(world, Body()).error(), "the body is not in this world");
}

TEST(SlowedForPlay, KeepsTheEnergyAndTheShapeOfTheArc) {
  const Flight real{.mass = 0.005f, .speed = 300, .linear_damping = 0.2f};
  const Flight play = *slowed_for_play(real, 25, 1.0f / 12), half = *slowed_for_play(real, 150);
  EXPECT_NEAR(play.mass, 0.72, 1e-6);
  EXPECT_NEAR(play.gravity_scale, 1.0 / 12, 1e-7);
  const TestWorld world;
  const auto end = [&](const Flight& flight, float time) {
    const Projectile shot{{.velocity = vec(0.8f, 0.6f) * flight.speed,
                           .linear_damping = flight.linear_damping,
                           .gravity_scale = flight.gravity_scale}};
    return predict_trajectory(world, shot, {.max_time = time})->points.back() - at(0);
  };
  EXPECT_LT(length(end(play, 2) * 12 - end(real, 2)), 0.01);
  EXPECT_LT(length(end(half, 4) - end(real, 2)), 0.2);
  EXPECT_FALSE(slowed_for_play(real, 0));
}

}  // namespace
}  // namespace tumble::test
