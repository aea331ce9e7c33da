// What a body keeps and gives back, bad input to it, and handles that have gone stale.
#include <unordered_set>

#include "support/scenes.hpp"

namespace tumble::test {
namespace {

TEST(BodyOptions, MakeATwinThatMovesAlike) {
  TestWorld world, other;
  const Body body = world.add(cube(1), {.name = "first", .user_data = 5}, {.position = vec(1)});
  body.set_pose({at(1, 2, 3), Rotation::from_angle(about_z(1))});
  body.set_velocity(vec(1, 2, 3));
  body.set_angular_velocity(about_z(2));
  body.set_mass(3);
  body.set_linear_damping(0.1f);
  body.set_angular_damping(0.2f);
  body.set_gravity_scale(2);
  body.set_linear_factor(vec(1, 0.5f, 1));
  body.set_max_speed(6);
  body.set_bullet(true);
  body.set_swept(false);
  body.set_allow_sleep(false);
  EXPECT_FALSE(body.sleep_speed() || body.sleep_time());
  body.set_sleep_speed(0.25f);
  body.set_sleep_time(4);
  const Body twin = other.add(cube(1), body.options(), {.position = vec(1)});
  EXPECT_TRUE(twin.name() == "first" && twin.user_data() == 5 && twin.mass() == 3 && twin.gravity_scale() == 2);
  EXPECT_TRUE(twin.linear_damping() == 0.1f && twin.angular_damping() == 0.2f && twin.max_speed() == 6);
  EXPECT_TRUE(twin.linear_factor() == vec(1, 0.5f, 1) && twin.bullet() && !twin.swept() && !twin.allow_sleep());
  EXPECT_TRUE(twin.sleep_speed() == 0.25f && twin.sleep_time() == 4);
  world.run(1);
  other.run(1);
  EXPECT_EQ(twin.pose(), body.pose());
}

TEST(BodyMisuse, IsNamedAndChangesNothing) {
  using Edit = void (*)(const Body&);
  const std::pair<const char*, Edit> misuses[] = {
      {"set_position: position is not finite", [](const Body& b) { b.set_position(at(not_a_number)); }},
      {"set_pose: position is beyond", [](const Body& b) { b.set_pose({at(1e300)}); }},
      {"set_rotation: rotation", [](const Body& b) { b.set_rotation({not_a_number, 0}); }},
      {"set_target_pose: position", [](const Body& b) { b.set_target_pose({at(infinity)}); }},
      {"set_velocity: velocity", [](const Body& b) { b.set_velocity(vec(0, infinity)); }},
      {"set_angular_velocity", [](const Body& b) { b.set_angular_velocity(about_z(not_a_number)); }},
      {"apply_force: point", [](const Body& b) { b.apply_force(vec(1), at(not_a_number)); }},
      {"apply_local_force: force", [](const Body& b) { b.apply_local_force(vec(infinity)); }},
      {"apply_torque: torque", [](const Body& b) { b.apply_torque(about_z(infinity)); }},
      {"apply_impulse: impulse", [](const Body& b) { b.apply_impulse(vec(not_a_number)); }},
      {"apply_local_impulse: point", [](const Body& b) { b.apply_local_impulse(vec(1), vec(infinity)); }},
      {"set_mass: mass must be positive", [](const Body& b) { b.set_mass(0); }},
      {"set_inertia: inertia", [](const Body& b) { b.set_inertia(Inertia{}); }},
      {"local_center_of_mass", [](const Body& b) { b.set_local_center_of_mass(vec(infinity)); }},
      {"linear_damping must not be negative", [](const Body& b) { b.set_linear_damping(-1); }},
      {"angular_damping", [](const Body& b) { b.set_angular_damping(not_a_number); }},
      {"gravity_scale", [](const Body& b) { b.set_gravity_scale(infinity); }},
      {"linear_factor", [](const Body& b) { b.set_linear_factor(vec(-1)); }},
      {"angular_factor", [](const Body& b) { b.set_angular_factor(about_z(-1)); }},
      {"max_speed", [](const Body& b) { b.set_max_speed(-1); }},
      {"sleep_speed must not be negative", [](const Body& b) { b.set_sleep_speed(-1); }},
      {"set_sleep_speed: sleep_speed", [](const Body& b) { b.set_sleep_speed(not_a_number); }},
      {"sleep_time must not be negative", [](const Body& b) { b.set_sleep_time(-1); }},
      {"set_sleep_time: sleep_time", [](const Body& b) { b.set_sleep_time(not_a_number); }},
      {"not a body type", [](const Body& b) { b.set_type(BodyType(9)); }},
      {"radius", [](const Body& b) { b.add_collider(Shape::ball(-1)); }},
      {"plane", [](const Body& b) { b.add_collider(Shape::plane()); }},
  };
  TestWorld world, untouched;
  const BodyOptions options{.velocity = vec(1), .angular_velocity = about_z(1)};
  const Body body = world.add(cube(1), options);
  untouched.add(cube(1), options);
  for (const auto& [words, misuse] : misuses) {
    misuse(body);
    EXPECT_TRUE(world.reported(words));
    world.step();
    untouched.step();
    EXPECT_EQ(world.hash(), untouched.hash()) << words;
  }
  EXPECT_FALSE(world.add_body({.mass = -1}));
  EXPECT_TRUE(world.reported("World::add_body: mass"));
  for (const float bad : {-1.0f, not_a_number}) {
    EXPECT_FALSE(world.add_body({.sleep_speed = bad}));
    EXPECT_TRUE(world.reported("World::add_body: sleep_speed"));
    EXPECT_FALSE(world.add_body({.sleep_time = bad}));
    EXPECT_TRUE(world.reported("World::add_body: sleep_time"));
  }
  EXPECT_EQ(world.bodies().size(), 1U);
}

TEST(BodyMisuse, ABodyThatOverflowsIsSetAsideAndTheRestGoOn) {
  TestWorld world;
  const Body wild = world.add(cube(1), {.mass = 1e-15f}), tame = world.add(cube(1), {.position = at(0, 9)});
  wild.apply_force(vec(1e15f));
  world.run(1);
  EXPECT_TRUE(world.reported("overflowed"));
  EXPECT_FALSE(wild.enabled());
  EXPECT_NEAR(tame.velocity().y, -g, 1e-3);
}

TEST(StaleBody, NeverReachesItsSuccessor) {
  TestWorld world;
  const Body gone = world.add(cube(1));
  const Collider collider = gone.colliders()[0];
  gone.apply_force(vec(100));
  gone.remove();
  const Body next = world.add(cube(1));
  EXPECT_FALSE(gone || collider || world.body(gone.id()));
  EXPECT_EQ((std::unordered_set{gone, next, world.body(next.id())}).size(), 2U);
  gone.set_velocity(vec(1));
  EXPECT_TRUE(world.reported("Body::set_velocity: the body has been removed"));
  gone.remove();
  EXPECT_TRUE(world.reported("Body::remove"));
  world.advance(0.05);
  EXPECT_EQ(next.velocity().x, 0);
}

TEST(StaleBody, IsSafeAfterARestoreAndAfterItsWorld) {
  Body outliving;
  {
    TestWorld world;
    const Snapshot empty = world.snapshot();
    const Body undone = world.add(cube(1));
    ASSERT_TRUE(world.restore(empty));
    outliving = world.add(cube(1));
    EXPECT_EQ(outliving.id(), undone.id());
    EXPECT_TRUE(outliving && !undone);
  }
  testing::internal::CaptureStderr();
  outliving.wake();
  Body().wake();
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "tumble: Body::wake: the body belonged to a world that is gone\n"
            "tumble: Body::wake: the body is a null handle\n");
}

}  // namespace
}  // namespace tumble::test
