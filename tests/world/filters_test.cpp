// What keeps two colliders from blocking each other: filters, layers, one-way colliders and hooks.
#include "support/event_log.hpp"

namespace tumble::test {
namespace {

TEST(Filters, ARestingBoxFallsFromTheStepAfterAChange) {
  const std::function<void(World&, const Collider&)> changes[] = {
      [](World&, const Collider& box) { box.set_mask(2); },
      [](World&, const Collider& box) { box.set_sensor(true); },
      [](World&, const Collider& box) { box.set_response(false); },
      [](World& world, const Collider&) {
        world.set_layers_collide(world.layer("default"), world.layer("box"), false);
      },
  };
  for (const auto& change : changes) {
    TestWorld world;
    world.add_ground();
    const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.category = world.add_layer("box")});
    world.run(2);
    change(world, box.colliders()[0]);
    world.step();
    EXPECT_NEAR(box.velocity().y, -g * step_seconds, 1e-4);
  }
}

TEST(Layers, AreNamedBitsWithASymmetricMatrixThatAGroupOverrides) {
  TestWorld world;
  const uint64_t ghosts = world.add_layer("ghosts"), walls = world.add_layer("walls");
  EXPECT_EQ(world.add_layer("ghosts"), ghosts);
  EXPECT_EQ(world.layers(), (std::vector<std::string>{"default", "ghosts", "walls"}));
  world.set_layers_collide(walls, ghosts, false);
  EXPECT_FALSE(world.layers_collide(ghosts, walls));
  world.add_ground({.category = walls, .group = 1});
  const Body ghost = world.add(cube(1), {.position = at(0, 0.5)}, {.category = ghosts});
  const Body both = world.add(cube(1), {.position = at(3, 0.5)}, {.category = ghosts | 1});
  const Body grouped = world.add(cube(1), {.position = at(6, 0.5)}, {.category = ghosts, .group = 1});
  world.run(1);
  EXPECT_LT(ghost.position().y, -4);
  EXPECT_GT(both.position().y, 0.49);
  EXPECT_GT(grouped.position().y, 0.49);

  EXPECT_EQ(world.layer("gosts"), 0U);
  EXPECT_TRUE(world.reported("no layer is named \"gosts\""));
  for (int bit = 3; bit < 64; ++bit) EXPECT_EQ(world.add_layer(std::to_string(bit)), uint64_t{1} << bit);
  EXPECT_EQ(world.add_layer("one more"), 0U);
  EXPECT_TRUE(world.reported("all 64 layers"));
}

/// Whether a fast ball ends beyond a thin wall. One that is `struck` starts at rest, so only the sweep can stop it.
bool passes(const ColliderOptions& wall, bool struck, const Hooks& hooks = {}) {
  TestWorld world({.gravity = Vec{}});
  world.set_hooks(hooks);
  world.add(Shape::box(vec(0.02f, 4, 4)), {.type = BodyType::Static, .position = at(3)}, wall);
  const Body ball = world.add(Shape::ball(0.1f), {.velocity = vec(struck ? 0 : 500), .mass = 1, .bullet = true});
  if (struck)
    world.add(Shape::ball(0.1f), {.position = at(-0.3), .velocity = vec(500), .mass = 1}, {.restitution = 1.0f});
  world.step();
  return ball.position().x > 5;
}

TEST(Filters, BulletsAndSweepsObeyAllThatContactsObey) {
  for (const bool struck : {false, true}) {
    SCOPED_TRACE(struck);
    EXPECT_FALSE(passes({}, struck));
    EXPECT_TRUE(passes({.mask = 2}, struck));
    EXPECT_TRUE(passes({.sensor = true}, struck));
    EXPECT_TRUE(passes({.response = false}, struck));
    EXPECT_TRUE(passes({.one_way = vec(1)}, struck));
    EXPECT_FALSE(passes({.one_way = vec(-1)}, struck));
    const Hooks vetoes[] = {
        {.filter_pair = [](const Collider&, const Collider&) { return false; }},
        {.accept_contact = [](const ContactEvent&) { return false; }},
        {.before_solve = [](const ContactEvent&, ContactSettings& settings) { settings.enabled = false; }}};
    for (const Hooks& veto : vetoes) {
      EXPECT_TRUE(passes({.hooks = true}, struck, veto));
      EXPECT_FALSE(passes({}, struck, veto));
    }
    EXPECT_FALSE(passes({.hooks = true}, struck));
  }
}

TEST(OneWay, LetsABodyUpHoldsItAndLetsItDropThrough) {
  for (const Shape& shape : {cube(0.5f), Shape::ball(0.25f)}) {
    for (const Shape& platform : {Shape::box(vec(4, 0.002f, 4)), Shape::box(vec(4, 1, 4))}) {
      TestWorld world;
      world.add_ground();
      const Body shelf =
          world.add(platform, {.type = BodyType::Static, .position = at(0, 2)}, {.one_way = vec(0, 1), .events = true});
      const double rest = shelf.bounds().max.y + 0.25;
      // The first jump ends with the body most of the way through.
      const Body body =
          world.add(shape, {.position = at(0, 0.25), .velocity = vec(0, float(std::sqrt(2 * g * (rest - 0.35))))});
      EventLog log;
      EXPECT_EQ(log.run(world, 120), "");
      EXPECT_NEAR(body.position().y, 0.25, 0.01);
      for (int round = 0; round < 2; ++round) {
        body.set_velocity(vec(0, 8));
        EXPECT_EQ(log.run(world, 180), "+c");
        EXPECT_NEAR(body.position().y, rest, 0.01);
        body.drop_through();
        EXPECT_EQ(log.run(world, 120), "-c");
        EXPECT_NEAR(body.position().y, 0.25, 0.01);
      }
    }
  }
}

TEST(OneWay, DoesNotBlockFromTheSide) {
  TestWorld world({.gravity = Vec{}});
  world.add(Shape::box(vec(2, 0.2f, 2)), {.type = BodyType::Static}, {.one_way = vec(0, 1)});
  const Body box = world.add(cube(1), {.position = at(-3, 0.3), .velocity = vec(3)});
  world.run(2);
  EXPECT_NEAR(length(box.position() - at(3, 0.3)), 0, 1e-3);
}

TEST(Hooks, AVetoLastsUntilTheTwoPart) {
  TestWorld world({.gravity = Vec{}});
  int asked = 0;
  world.set_hooks({.accept_contact = [&](const ContactEvent&) { return ++asked > 1; }});
  world.add(cube(1), {.type = BodyType::Static}, {.events = true, .hooks = true});
  const Body ball = world.add(Shape::ball(0.2f), {.position = at(-1), .velocity = vec(2)});
  EventLog log;
  EXPECT_EQ(log.run(world, 60), "");
  EXPECT_EQ(asked, 1);
  ball.set_velocity(vec(-2));
  EXPECT_EQ(log.run(world, 60), "+c");
  EXPECT_EQ(asked, 2);
  EXPECT_NEAR(ball.position().x, 0.7, 0.01);
}

TEST(Hooks, ChangeAContactForOneStepAndCannotEdit) {
  TestWorld world;
  world.add_ground();
  const Body box = world.add(cube(1), {.position = at(0, 0.5)}, {.hooks = true});
  world.set_hooks({.before_solve = [](const ContactEvent&, ContactSettings& settings) {
    settings.friction = 0.2f;
    settings.surface_velocity = vec(5);
  }});
  world.run(1);
  EXPECT_NEAR(box.velocity().x, 0.2 * g, 0.02);
  world.set_hooks({});
  world.run(0.2f);
  EXPECT_NEAR(box.velocity().x, 0.2 * g - 0.2 * 0.5 * g, 0.02);

  world.set_hooks({.before_solve = [](const ContactEvent& contact, ContactSettings&) { contact.body_b.remove(); }});
  world.step();
  EXPECT_TRUE(world.reported("from inside its step"));
  world.set_hooks({.before_solve = [](const ContactEvent&, ContactSettings& settings) { settings.friction = NAN; }});
  world.step();
  EXPECT_TRUE(world.reported("friction is not finite"));
  EXPECT_NEAR(box.position().y, 0.5, 0.01);
}

}  // namespace
}  // namespace tumble::test
