// Saved games: nothing is lost, the file is steady, and the game goes on closely.
#include <filesystem>

#include "saving.hpp"
#include "support/scratch.hpp"
#include "tumble/detail/progress.hpp"

namespace tumble::test {
namespace {

using Random = core::TUMBLE_DIM::Random;

TEST(Save, KeepsIdsAndNamesAndGivesOutTheSameIdsAfterwards) {
  TestWorld world;
  Random random(1);
  const auto churn = [](World& in, Random& dice) {
    for (int i = 0; i < 200; ++i) {
      const std::vector<Body> bodies = in.bodies();
      const float choice = dice.between(0, 1);
      if (bodies.size() < 3 || choice < 0.45f) {
        const Body added = in.add_body({.name = i % 3 == 0 ? "" : "twin ☃", .position = at(3 * i, 0)});
        added.add_collider(cube(1));
        continue;
      }
      const Body& body = bodies[size_t(dice.between(0, float(bodies.size()) - 1.01f))];
      if (choice < 0.75f)
        body.remove();
      else if (choice < 0.9f)
        in.add_joint({.type = pivot, .a = i % 2 == 0 ? Body() : bodies.back(), .b = body});
      else
        in.add_force({.bodies = std::vector{body}});
    }
  };
  churn(world, random);
  World loaded = reloaded(world);
  Random same = random;
  churn(world, random);
  churn(loaded, same);
  for (const Body& body : world.bodies()) {
    ASSERT_TRUE(loaded.body(body.id()));
    EXPECT_EQ(loaded.body(body.id()).name(), body.name());
    EXPECT_EQ(loaded.body(body.id()).colliders()[0].id(), body.colliders()[0].id());
  }
  for (const Joint& joint : world.joints()) EXPECT_EQ(loaded.joint(joint.id()).b().id(), joint.b().id());
  for (const Force& force : world.forces()) EXPECT_TRUE(loaded.force(force.id()));
  run_both(world, loaded, 5);
  EXPECT_LT(largest_gap(world, loaded), 1e-4f);
}

TEST(Save, APyramidUnderAHeavyLoadStandsOnOpening) {
  TestWorld world({.sleep = false});
  world.add_ground();
  for (int row = 0; row < 5; ++row) {
    for (int i = 0; i < 5 - row; ++i)
      world.add(cube(1), {.position = at(i + row / 2.0, row + 0.5), .mass = row == 4 ? 1000 : 1});
  }
  world.run(3);
  World loaded = reloaded(world);
  run_both(world, loaded, 60);
  EXPECT_LT(largest_gap(world, loaded), 1e-3f);
}

TEST(Save, EveryJointIsSteadyAfterItsBodyHasOverflowed) {
  for (JointOptions joint : every_joint(0)) {
    TestWorld world;
    joint.a = world.add(cube(1), {.position = at(0, 5), .mass = 1e-15f});
    joint.b = world.add(cube(1), {.position = at(2, 5), .mass = 1e-15f});
    world.add_joint(joint);
    joint.b.apply_force(vec(1e15f), at(0, 1e9));
    world.step();
    EXPECT_TRUE(world.reported("overflowed"));
    reloaded(world);
  }
}

TEST(Save, KeepsForcesWhoseSumIsBeyondTheLimitOfOne) {
  TestWorld world({.gravity = vec(0)});
  const Body body = world.add(cube(1000), {.mass = 1e15f});
  for (int i = 0; i < 3; ++i) body.apply_force(vec(9e14f), at(0, 100));
  World loaded = reloaded(world);
  loaded.step();
  EXPECT_NEAR(loaded.bodies()[0].velocity().x, 2.7 / 60, 1e-5);
  world.step();
  EXPECT_EQ(loaded.bodies()[0].angular_velocity(), body.angular_velocity());
}

TEST(Save, RefusesADefaultThatCouldNotBeLoaded) {
  TestWorld world;
  const Body chassis = world.add(cube(1e5f), {.mass = 1e10f});
  const Vehicle vehicle = world.add_vehicle({.chassis = chassis});
  EXPECT_EQ(io::write_scene(world).error(), "scene: a default brake_torque lies beyond the limit of 1e15");
  vehicle.remove();
  world.add_vehicle({.chassis = chassis, .brake_torque = 1e15f, .handbrake_torque = 1e15f});
  EXPECT_EQ(reloaded(world).vehicles().size(), 1);
}

TEST(Save, KeepsEveryOption) {
  TestWorld world(
      {.units_per_meter = 2, .time_step = 0.01, .substeps = 3, .bounce_threshold = infinity, .paused = true});
  const uint64_t first = world.add_layer("1st"), other = world.add_layer("other"), high = uint64_t{1} << 63;
  world.set_layers_collide(first, other | high, false);
  world.set_material({.friction = 0.3f});
  world.set_material({.name = "ice", .density = 0.9f, .friction = 0.02f, .friction_combine = Combine::Min});
  world.set_material_pair({.a = "ice", .friction = 0.1f, .stiffness = 50, .surface_velocity = vec(1)});
  const Body body = world.add(cube(1),
                              {.name = "a \"b\"\n",
                               .position = at(1e7 + 0.1, 2),
                               .velocity = vec(1, 2, 3),
                               .mass = 7,
                               .local_center_of_mass = vec(0.1f),
                               .linear_damping = 0.2f,
                               .angular_damping = 0.3f,
                               .gravity_scale = -1,
                               .linear_factor = vec(1, 2, 3),
                               .max_speed = 9,
                               .bullet = true,
                               .swept = false,
                               .allow_sleep = false,
                               .user_data = high + 1},
                              {.name = "c",
                               .position = vec(1),
                               .restitution = 0.4f,
                               .material = "ice",
                               .surface_velocity = vec(2),
                               .response = false,
                               .category = first,
                               .mask = ~other,
                               .group = -3,
                               .one_way = vec(1, 1),
                               .events = true,
                               .event_mask = 6,
                               .hooks = true,
                               .user_data = 5});
  body.apply_force(vec(3, 4));
  const Body off = world.add(Shape::particle(), {.velocity = vec(4), .enabled = false});
  const Force wind = world.add_force({.name = "wind",
                                      .type = ForceType::Drag,
                                      .mask = first,
                                      .region = Bounds{at(-infinity, 0), at(5, infinity)},
                                      .linear = 2,
                                      .wind = vec(3),
                                      .enabled = false});
  world.add_force({.type = ForceType::Custom, .function = [](const Body&) { return Wrench{}; }});

  const World loaded = reloaded(world);
  EXPECT_EQ(loaded.options().time_step, 0.01);
  EXPECT_EQ(loaded.options().bounce_threshold, infinity);
  EXPECT_TRUE(loaded.paused());
  EXPECT_EQ(loaded.layers(), world.layers());
  EXPECT_FALSE(loaded.layers_collide(high, first));
  EXPECT_TRUE(loaded.layers_collide(high, other));
  EXPECT_EQ(loaded.materials()[0].friction, 0.3f);
  EXPECT_EQ(loaded.materials()[1].friction_combine, Combine::Min);
  EXPECT_EQ(loaded.material_pairs().at(0).stiffness, 50);
  EXPECT_EQ(loaded.hash(), world.hash());

  const auto of_body = [](const Body& b) {
    return std::tuple(b.name(), b.pose(), b.velocity(), b.mass(), b.inertia(), b.center_of_mass(), b.linear_damping(),
                      b.angular_damping(), b.gravity_scale(), b.linear_factor(), b.max_speed(), b.bullet(), b.swept(),
                      b.allow_sleep(), b.user_data(), b.enabled(), b.force());
  };
  const auto of_collider = [](const Collider& c) {
    return std::tuple(c.name(), c.local_pose(), c.density(), c.friction(), c.restitution(), c.material(),
                      c.surface_velocity(), c.response(), c.category(), c.mask(), c.group(), c.one_way(), c.events(),
                      c.event_mask(), c.hooks(), c.user_data(), c.options().friction);
  };
  for (const Body& own : {body, off}) {
    EXPECT_TRUE(of_body(loaded.body(own.id())) == of_body(own));
    EXPECT_TRUE(of_collider(loaded.collider(own.colliders()[0].id())) == of_collider(own.colliders()[0]));
  }
  ASSERT_EQ(loaded.forces().size(), 1U);
  const ForceOptions force = loaded.force(wind.id()).options();
  EXPECT_EQ(force.region->min.x, -infinity);
  EXPECT_EQ(force.region->max.y, infinity);
  EXPECT_TRUE(force.name == "wind" && force.wind == vec(3) && force.mask == first && !force.enabled);
}

std::vector<Shape> every_shape(Random& random) {
  std::vector<Vec> cloud;
  for (int i = 0; i < 400; ++i) cloud.push_back(random.direction());
  std::vector<Shape> shapes = {Shape::ball(0.3f),
                               Shape::box(vec(1, 2, 3), 0.1f),
                               Shape::capsule(0.2f, 0.7f),
                               Shape::particle(),
                               Shape::segment(vec(1), vec(2, 3)),
                               Shape::hollow_box(vec(1, 2, 3)),
                               *Shape::convex(cloud, {.max_vertices = 300, .rounding = 0.01f})};
#if TUMBLE_DIMENSIONS == 2
  shapes.push_back(*Shape::polygon({{0, 0}, {4, 0}, {4, 4}, {2, 2}, {0, 4}}, {{{1, 0.5f}, {2, 0.5f}, {1, 1}}}));
  shapes.push_back(*Shape::chain({{0, 0}, {1, 1}, {2, 0}}, {.one_sided = true, .materials = {1, 0}}));
#else
  shapes.insert(shapes.end(), {Shape::cylinder(0.3f, 1), Shape::cone(0.4f, 2), *Shape::decomposed(shapes[5])});
#endif
  std::vector<nd::ShapePart<dimensions>> parts;
  for (const Shape& shape : shapes) parts.push_back({shape, {random.vec(2), random.rotation()}});
  shapes.push_back(*Shape::compound(parts));
  shapes.push_back(*Shape::heightfield({0, 1, 2, 1, 0, 3}, {.spacing = 0.3f, .columns = dimensions == 3 ? 3 : 0}));
  for (size_t i = 0, count = shapes.size(); i < count; ++i) {
    shapes.push_back(shapes[i].scaled(vec(-1.3f, 0.7f, 2.1f)));
    shapes.push_back(shapes[i].scaled(Vec::all(1.7f)));
  }
  shapes.push_back(Shape::plane());
  return shapes;
}

TEST(Save, KeepsEveryShape) {
  TestWorld world;
  Random random(2);
  for (const Shape& shape : every_shape(random)) {
    const bool endless = shape.type() == ShapeType::Plane || shape.type() == ShapeType::Heightfield;
    world.add(shape,
              {.type = endless ? BodyType::Static : BodyType::Dynamic,
               .position = at(0, 0) + random.vec(5000),
               .rotation = random.rotation()},
              {.mask = 0});
  }
  const World loaded = reloaded(world);
  for (const Body& body : world.bodies()) {
    const Shape before = body.colliders()[0].shape(), after = loaded.body(body.id()).colliders()[0].shape();
    SCOPED_TRACE(uint32_t(body.id()));
    EXPECT_EQ(after.type(), before.type());
    EXPECT_NEAR(after.volume(), before.volume(), 1e-4f * before.volume());
    EXPECT_LE(length(after.bounds().max - before.bounds().max), 1e-4f);
    EXPECT_NEAR(z_of(loaded.body(body.id()).inertia()), z_of(body.inertia()), 1e-4f * z_of(body.inertia()));
  }
}

TEST(Save, TumblingBodiesAreWrittenTheSameAgain) {
  TestWorld world;
  Random random(3);
  for (int i = 0; i < 300; ++i) {
    const Body body = world.add_body({.position = at(10 * i, 0),
                                      .rotation = i % 2 == 0 ? random.rotation() : Rotation{},
                                      .angular_velocity = cross(random.vec(3), random.vec(i % 4 == 1 ? 1e-3f : 3))});
    for (int part = 0; part <= i % 3; ++part)
      body.add_collider(cube(0.5f), {.position = random.vec(i % 5 == 0 ? 1e-8f : 1), .rotation = random.rotation()});
  }
  for (int round = 0; round < 4; ++round) {
    World loaded = reloaded(world);
    run_both(world, loaded, 15);
    EXPECT_LT(largest_gap(world, loaded), 1e-4f);
  }
}

TEST(Save, JointsKeepTheirFramesAndTurns) {
  TestWorld world;
  add_every_joint(world);
  reloaded(world);
  world.run(2.5f);
  World loaded = reloaded(world);
  EXPECT_GT(world.joints()[2].angle(), 4 * pi);
  for (const Joint& joint : world.joints()) {
    const Joint other = loaded.joint(joint.id());
    EXPECT_NEAR(other.angle(), joint.angle(), 1e-4f) << uint32_t(joint.id());
    EXPECT_NEAR(other.offset(), joint.offset(), 1e-4f);
    const JointOptions a = joint.options(), b = other.options();
    EXPECT_TRUE(a.limits == b.limits && a.motor == b.motor && a.spring == b.spring && a.linear == b.linear &&
                a.angular == b.angular && a.twist == b.twist && a.cone == b.cone && a.length == b.length &&
                a.collide == b.collide && a.max_force == b.max_force && a.max_torque == b.max_torque &&
                a.break_force == b.break_force && a.break_torque == b.break_torque && a.user_data == b.user_data);
  }
  run_both(world, loaded, 60);
  EXPECT_LT(largest_gap(world, loaded), 1e-3f);
}

TEST(Save, RatchetKeepsTheToothThatItLeansOn) {
  TestWorld world;
  const Body wheel = world.add(cube(1), {.angular_velocity = about_z(6), .gravity_scale = 0, .allow_sleep = false});
  const Joint ratchet = world.add_joint({.type = JointType::Ratchet, .b = wheel, .step = 0.5f});
  world.add_force({.torque = about_z(-1)});
  world.run(3);
  wheel.set_rotation(Rotation::from_angle(about_z(ratchet.angle() - 0.01f)));
  World loaded = reloaded(world);
  run_both(world, loaded, 60);
  EXPECT_NEAR(loaded.joint(ratchet.id()).angle(), ratchet.angle(), 0.01f);
}

TEST(Save, SleepersStayAsleepAndWakeTogether) {
  TestWorld world({.sleep_events = true});
  world.add_ground({.events = true});
  std::vector<Body> stack;
  for (int i = 0; i < 6; ++i) stack.push_back(world.add(cube(1), {.position = at(0, 0.5 + i)}, {.events = true}));
  world.add_joint({.type = pivot, .a = stack[4], .b = stack[5], .collide = true});
  world.run(3);
  const Body late = world.add(cube(1), {.position = at(5, 0.5)});
  world.run(0.3f);
  ASSERT_TRUE(!stack[0].awake() && late.idle_time() > 0);

  World loaded = reloaded(world);
  EXPECT_EQ(loaded.step_count(), world.step_count());
  EXPECT_EQ(loaded.body(late.id()).idle_time(), late.idle_time());
  for (int step = 0; step < 60; ++step) {
    run_both(world, loaded, 1);
    EXPECT_EQ(loaded.events().contacts.size(), world.events().contacts.size());
    EXPECT_EQ(loaded.events().sleeps.size(), world.events().sleeps.size());
    for (const Body& body : stack) ASSERT_FALSE(loaded.body(body.id()).awake());
  }
  stack[0].remove();
  loaded.body(stack[0].id()).remove();
  run_both(world, loaded, 90);
  EXPECT_NEAR(loaded.body(stack[5].id()).position().y, 4.5, 0.05);
}

TEST(Save, AwakePyramidGoesOnClosely) {
  TestWorld world({.sleep = false});
  world.add_ground();
  for (int row = 0; row < 10; ++row) {
    for (int i = row; i < 10; ++i) world.add(cube(1), {.position = at(1.05 * (i - 0.5 * row), 0.5 + row)});
  }
  world.run(1);
  World loaded = reloaded(world);
  float gap = 0;
  for (int step = 0; step < 60; ++step) {
    run_both(world, loaded, 1);
    gap = std::max(gap, largest_gap(world, loaded));
  }
  RecordProperty("gap", std::to_string(gap));
  EXPECT_LT(gap, 0.01f);
}

std::vector<std::tuple<Phase, Id, Id>> sensor_events(const BasicWorld& world) {
  std::vector<std::tuple<Phase, Id, Id>> found;
  for (const SensorEvent& event : world.events().sensors)
    found.emplace_back(event.phase, event.body_a.id(), event.body_b.id());
  std::ranges::sort(found);
  return found;
}

TEST(Save, NoBeginFiresAgainAndNoEndIsLost) {
  TestWorld world;
  world.add_ground({.events = true});
  world.add(cube(20), {.type = BodyType::Static}, {.sensor = true});
  std::vector<Body> balls;
  for (int i = 0; i < 4; ++i)
    balls.push_back(world.add(Shape::ball(0.5f), {.position = at(2 * i, 0.5), .allow_sleep = false}));
  world.run(0.5f);
  balls[0].remove();
  balls[1].set_position(at(100, 50));
  world.add(Shape::ball(0.5f), {.position = at(-5, 5)});

  World loaded = reloaded(world);
  for (int step = 0; step < 3; ++step) {
    run_both(world, loaded, 1);
    EXPECT_EQ(sensor_events(loaded), sensor_events(world));
    const auto count = [&](Phase phase) {
      return std::ranges::count(loaded.events().contacts, phase, &ContactEvent::phase);
    };
    EXPECT_EQ(count(Phase::Begin), 0);
    EXPECT_EQ(count(Phase::End), step == 0 ? 2 : 0);
  }
}

TEST(Save, CollisionWorldKeepsItsOverlaps) {
  CollisionWorld world;
  for (int i = 0; i < 3; ++i) world.add_body({.position = at(0.7 * i)}).add_collider(cube(1));
  world.step();
  world.bodies()[0].remove();
  const std::string text = *io::write_scene(world);
  CollisionWorld loaded = (*io::load_collision_world<dimensions>(parsed(text))).world;
  EXPECT_TRUE(same_text(text, *io::write_scene(loaded)));
  world.step();
  loaded.step();
  ASSERT_EQ(loaded.events().sensors.size(), 2U);
  EXPECT_EQ(loaded.events().sensors[0].phase, Phase::End);
  EXPECT_EQ(loaded.events().sensors[1].phase, Phase::Stay);
}

TEST(Save, DropThroughAndTargetPosesGoOn) {
  TestWorld world;
  world.add(Shape::box(vec(4, 0.2f, 4)), {.type = BodyType::Static}, {.one_way = vec(0, 1)});
  const Body faller = world.add(cube(1), {.position = at(0, 0.6)});
  const Body lift = world.add(cube(1), {.type = BodyType::Kinematic, .position = at(9)});
  world.run(0.2f);
  lift.set_target_pose({at(9, 0.1)});
  world.step();
  faller.drop_through();
  World loaded = reloaded(world);
  run_both(world, loaded, 40);
  EXPECT_LT(faller.position().y, -1);
  EXPECT_LT(largest_gap(world, loaded), 0.01f);
}

TEST(Save, CharacterKeepsItsGroundAndItsBody) {
  TestWorld world;
  world.add_ground();
  const Character hero = world.add_character(
      {.name = "hero", .position = at(0, 1), .max_push_force = infinity, .wanted_velocity = vec(2)});
  const Collider halo = hero.body().add_collider(Shape::ball(2), {.sensor = true});
  world.run(1);
  World loaded = reloaded(world);
  const Character other = loaded.character(hero.id());
  EXPECT_EQ(loaded.collider(halo.id()).body(), other.body());
  EXPECT_EQ(other.velocity(), hero.velocity());
  EXPECT_TRUE(hero.jump(4) && other.jump(4));
  run_both(world, loaded, 90);
  EXPECT_LT(largest_gap(world, loaded), 1e-4f);

  EXPECT_FALSE(world.add_character({.body = hero.body()}));
  EXPECT_TRUE(world.reported("is a character already"));
}

#if TUMBLE_DIMENSIONS == 3
TEST(Save, VehiclesDriveOnOrStayParked) {
  TestWorld world;
  world.add_ground();
  const auto add_car = [&](double x) {
    return world.add_vehicle(
        {.chassis = world.add(Shape::box({1.8f, 0.6f, 4}), {.position = at(x, 0.7), .mass = 1000})});
  };
  const Vehicle driven = add_car(0), parked = add_car(-90), wreck = add_car(-100);
  driven.set_controls({.throttle = 1, .steering = 0.3f});
  wreck.chassis().set_type(BodyType::Static);
  world.run(4);
  ASSERT_FALSE(parked.chassis().awake());
  World loaded = reloaded(world);
  EXPECT_EQ(loaded.vehicle(driven.id()).wheel(1).local_pose, driven.wheel(1).local_pose);
  EXPECT_EQ(loaded.vehicle(wreck.id()).chassis().type(), BodyType::Static);
  run_both(world, loaded, 20);
  EXPECT_FALSE(loaded.vehicle(parked.id()).chassis().awake());
  run_both(world, loaded, 100);
  EXPECT_LT(largest_gap(world, loaded), 1e-3f);
}
#endif

TEST(Save, FailureLeavesTheOldFile) {
  TestWorld world;
  const Body body = world.add_ground();
  const Scratch scratch;
  const std::string path = scratch.path("sauvé.json");
  ASSERT_TRUE(io::save_scene(world, path));
  body.set_name("cut \xc3");
  EXPECT_NE(io::save_scene(world, path).error().find("is not UTF-8"), std::string::npos);
  EXPECT_EQ(io::load_world<dimensions>(path)->world.body(body.id()).name(), "");
  body.set_name("whole");
  EXPECT_NE(io::save_scene(world, scratch.path("none/a.json")).error().find("cannot write"), std::string::npos);
  ASSERT_TRUE(io::save_scene(world, path));
  EXPECT_EQ(io::load_world<dimensions>(path)->world.body(body.id()).name(), "whole");
}

TEST(Save, BadIdsAndProgressAreRefused) {
  const auto refused = [](const std::string& sections, const std::string& cause) {
    const std::string text = R"({"tumble": 1, "dimensions": )" + std::to_string(dimensions) + ", " + sections + "}";
    const std::string error = io::load_world<dimensions>(parsed(text)).error();
    EXPECT_NE(error.find(cause), std::string::npos) << error;
  };
  refused(R"("bodies": [{"id": 4294967296}, {"id": 8589934592}])", "body id 8589934592 clashes");
  refused(R"("bodies": [{"id": 7}])", "not one that a world gives");
  refused(R"("bodies": [{"id": "0x1fffffff0"}])", "not one that a world gives");
  refused(R"("bodies": [{"id": 4294967296, "name": "a"}, {"id": 4294967297, "name": "a"}],
             "joints": [{"type": "fixed", "b": "a"}])",
          "joints[0].b: several are named");
  refused(R"("joints": [{"type": "fixed", "b": 5}])", "joints[0].b: no body has the id 5");
  refused(R"("progress": {"touches": [{"a": 1, "b": 2}]})", "progress: touches[0]: no collider has the id 1");
  refused(R"("bodies": [{}], "progress": {"bodies": [{"id": 4294967296, "idle_time": -1}]})", "idle_time");
  refused(R"("progress": {"step_cont": 1})", "step_count");

  TestWorld world;
  world.add_ground();
  world.step();
  EXPECT_FALSE(detail::plan_ids(world, {}));
  EXPECT_FALSE(detail::resume(world, {}));
}

}  // namespace
}  // namespace tumble::test
