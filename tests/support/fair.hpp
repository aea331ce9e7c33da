// A small scene with every kind of shape, joint, force and controller, and a script of edits that depends only on ids.
#pragma once

#include <bit>

#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {

using core::TUMBLE_DIM::Random;

inline Shape pebble(Random& random, int points, const ConvexOptions& options = {}) {
  std::vector<Vec> corners(size_t(points), Vec{});
  for (Vec& corner : corners) corner = random.direction() * 0.4f;
  return *Shape::convex(corners, options);
}

/// Those that a dynamic body can have.
inline std::vector<Shape> loose_shapes(Random& random) {
  const Shape rock = pebble(random, 20), box = Shape::box(vec(0.5f, 0.7f, 0.6f));
  const Shape pair = *Shape::compound({{rock, {vec(0.3f), random.rotation()}}, {box, {vec(-0.3f), random.rotation()}}});
  std::vector<Shape> shapes{Shape::ball(0.3f),
                            box,
                            Shape::box(Vec::all(0.6f), 0.1f),
                            Shape::capsule(0.2f, 0.5f),
                            Shape::capsule(0.3f, 0),
                            Shape::particle(0.05f),
                            Shape::segment(vec(-0.4f), vec(0.4f), 0.05f),
                            Shape::segment(vec(0.1f, 0.2f), vec(0.7f, 0.3f), 0.05f),
                            rock,
                            pebble(random, 200, {.max_vertices = 12, .rounding = 0.05f}),
                            pair,
                            pair.scaled(vec(-1, 0.7f, 1.2f)),
                            Shape::ball(0.3f).scaled(vec(1, 0.6f, 1.3f))};
#if TUMBLE_DIMENSIONS == 2
  const Shape frame = *Shape::polygon({{-0.5f, -0.5f}, {0.5f, -0.5f}, {0.3f, 0}, {0.5f, 0.5f}, {-0.5f, 0.5f}},
                                      {{{-0.2f, -0.2f}, {0.1f, -0.2f}, {0, 0.2f}}}, {.repair = true});
  shapes.insert(shapes.end(), {frame, frame.scaled({-0.8f, 1.1f})});
#else
  const Shape dart = *Shape::mesh({{0, 0.6f, 0}, {0.5f, 0, 0}, {-0.3f, 0, 0.4f}, {-0.3f, 0, -0.4f}, {0, 0.3f, 0}},
                                  {{0, 2, 1}, {0, 3, 2}, {0, 1, 3}, {4, 1, 2}, {4, 2, 3}, {4, 3, 1}});
  shapes.insert(shapes.end(), {Shape::cylinder(0.3f, 0.5f), Shape::cone(0.3f, 0.6f).scaled({1, -1, 1}),
                               *Shape::decomposed(dart, {.max_parts = 4})});
#endif
  return shapes;
}

/// A plane, an edited heightfield with materials, and walls.
inline std::vector<Shape> level_shapes(Random& random) {
  constexpr int columns = 40, rows = dimensions == 2 ? 1 : 12;
  std::vector<float> heights(columns * rows);
  for (float& height : heights) height = random.between(0, 0.2f);
  std::vector<uint8_t> materials((columns - 1) * std::max(rows - 1, 1));
  for (uint8_t& material : materials) material = uint8_t(random.below(3));
  const Shape field = *Shape::heightfield(heights, {0.5f, columns, 0.75f, materials});
  return {Shape::plane(), *field.with_heights({.column = 6}, {0.4f, 0.5f, 0.4f})->with_holes({30}),
          Shape::hollow_box(Vec::all(60)).scaled(vec(-1, 1, 1))};
}

inline void add_fair_joints(World& world) {
  const JointSpring spring{.hertz = 2, .damping_ratio = 0.5f};
  std::vector<JointOptions> joints{
      {.type = pivot},
      {.type = JointType::Hinge, .limits = JointLimits{-1, infinity}, .motor = JointMotor{1, 2}},
      {.type = JointType::Fixed, .break_force = 40},
      {.type = JointType::Slider, .limits = JointLimits{-1, 1}},
      {.type = JointType::Groove, .from = at(-9, 2), .to = at(-7, 2)},
      {.type = JointType::Distance},
      {.type = JointType::Spring, .spring = spring},
      {.type = JointType::RotarySpring, .spring = spring},
      {.type = JointType::RotaryLimit, .limits = JointLimits{-0.5f, 0.5f}},
      {.type = JointType::Ratchet, .step = 0.3f},
      {.type = JointType::Gear, .ratio = 2},
      {.type = JointType::Motor, .motor = JointMotor{.position = 1}},
      {.type = JointType::Wheel, .spring = spring},
      {.type = JointType::Target},
      {.type = JointType::Pulley, .pulley_a = at(-15, 9), .pulley_b = at(-14, 9)}};
  if (dimensions == 3) {
    joints.push_back({.type = JointType::Ball, .cone = 0.5f, .twist = JointLimits{-1, 1}});
    joints.push_back({.type = JointType::Ball,
                      .motor = JointMotor{.max_force = 3},
                      .cone = 1,
                      .cone_z = 0.4f,
                      .orientation = Rotation::from_angle(about_z(0.3f))});
  }
  joints.push_back({.type = JointType::SixAxis, .linear = {locked_axis, {.spring = spring}}});
  joints.push_back({.type = JointType::Path, .path = {vec(-0.8f), vec(-1.5f, 1), vec(-2.5f, 0, 1)}});
  joints.push_back({.type = JointType::RackAndPinion, .ratio = 0.2f});
  Body last;
  double x = -4;
  for (JointOptions& options : joints) {
    options.name = "link";
    options.a = last;
    options.b = last = world.add_body({.position = at(x -= 0.8, 2), .angular_velocity = about_z(2)});
    last.add_collider(cube(0.4f));
    world.add_joint(options);
  }
}

/// Terrain that has been dug, pieces, a body that is about to break, and a wind.
inline void add_fair_rubble(World& world) {
  const Body hill = world.add_body({.name = "hill", .type = BodyType::Static, .position = at(24, 0, -1)});
  const Collider cells = hill.add_collider(*Terrain::grid({2}, {20, 4, dimensions == 3 ? 9 : 1, Vec::all(0.25f)}),
                                           {.facet_materials = {"ice", "felt"}});
  Terrain::dig(cells, Shape::ball(0.7f), {at(26, 1)});
#if TUMBLE_DIMENSIONS == 2
  Terrain::dig(hill.add_collider(*Terrain::outlines({{{0, 3}, {4, 3}, {2, 5}}})), Shape::ball(0.5f), {at(26, 5)});
#endif
  for (const double x : {25.0, 27.0}) {
    const Body pot = world.add_body(
        {.name = "pot", .position = at(x, 1.8), .dominance = 1, .break_impulse = 0.2f, .break_pieces = 3});
    pot.add_collider(cube(0.5f), {.mass = 0.5f});
    if (x < 26) shatter(pot, pot.position(), {.pieces = 4});
  }
  world.add_force({.type = ForceType::Wind,
                   .region = Bounds{at(24, 0, -9), at(29, 9, 9)},
                   .wind = vec(1),
                   .lift_coefficient = 0.5f});
}

/// Returns the shapes of its level.
inline std::vector<Shape> build_fair(World& world) {
  Random random(1);
  world.set_material({.name = "ice", .friction = 0.05f, .friction_combine = Combine::Min});
  world.set_material({.name = "felt", .rolling_resistance = 0.1f});
  world.set_material_pair({.a = "felt", .stiffness = 500, .damping = 5});
  const uint64_t ghosts = world.add_layer("ghosts");
  world.set_layers_collide(ghosts, ghosts, false);

  const std::vector<Shape> level = level_shapes(random);
  const Body ground = world.add_body({.name = "ground", .type = BodyType::Static});
  ground.add_collider(level[0]);
  ground.add_collider(level[1], {.position = vec(0, 0, -4), .facet_materials = {"ice", "felt"}});
  ground.add_collider(level[2], {.position = vec(0, 29)});
  ground.add_collider(cube(3), {.position = vec(4, 1), .sensor = true});
  ground.add_collider(Shape::box(vec(3, 0.1f, 3)),
                      {.position = vec(9, 1), .surface_velocity = vec(1), .one_way = vec(0, 1)});
  double x = 0;
  for (const Shape& shape : loose_shapes(random)) {
    world.add_body({.name = "loose", .position = at(x += 1.1, 2), .rotation = random.rotation(), .user_data = 7})
        .add_collider(shape, {.restitution = 0.3f, .events = true});
  }
  // A heavy body on a light one, for the direct solver.
  for (const float density : {1.0f, 100.0f})
    world.add_body({.position = at(-2, density > 1 ? 1.5 : 0.5)}).add_collider(cube(1), {.density = density});
  add_fair_joints(world);
  world.add_body({.name = "lift", .type = BodyType::Kinematic, .position = at(22, 1)}).add_collider(cube(1));
  world.add_force({.name = "air", .type = ForceType::Drag, .linear = 0.01f});
  world.add_force({.type = ForceType::Buoyancy, .region = Bounds{at(12, -infinity, -9), at(16, 9, 9)}, .level = 1});
  world.add_force({.bodies = {{world.find_body("loose")}}, .force = vec(0.2f)});
  world.add_character({.position = at(0, 1.5), .wanted_velocity = vec(1)});
  const Body chassis =
      world.add_body({.position = dimensions == 3 ? at(5, 1, 8) : at(0, 20), .gravity_scale = dimensions - 2.0f});
  chassis.add_collider(Shape::box(vec(1.8f, 0.6f, 4)), {.density = 200});
  world.add_vehicle(
      {.chassis = chassis, .controls = {.throttle = 0.3f, .steering = 1}, .engine = EngineOptions{}, .axle_bias = 2});
  add_fair_rubble(world);
  return level;
}

/// The edits before a step. They depend on nothing but the world's state. Returns the id of what they add, or 0.
inline Id play_fair(World& world) {
  const uint64_t step = world.step_count();
  Random random(step);
  const std::vector<Body> bodies = world.bodies();
  const Body& body = bodies[1 + random.below(uint32_t(bodies.size() - 1))];
  if (const Body lift = world.find_body("lift")) lift.set_target_pose({at(22, 1 + 0.01 * double(step % 50))});
  if (body.type() == BodyType::Dynamic && step % 3 == 0) body.apply_force(random.vec(3));
  if (step % 17 == 5 && body.name() == "extra") body.remove();
  if (step % 11 != 0) return 0;
  const Body extra = world.add_body({.name = "extra", .position = at(4, 3) + random.vec(2), .velocity = random.vec(4)});
  extra.add_collider(Shape::ball(0.25f), {.events = true});
  return extra.id();
}

/// The hash and the events of the last step, in their order.
inline std::vector<uint64_t> outcome_of(const BasicWorld& world) {
  std::vector<uint64_t> words{world.hash(), world.step_count()};
  const Events& events = world.events();
  for (const ContactEvent& event : events.contacts)
    words.insert(words.end(),
                 {event.a.id(), event.b.id(), uint64_t(event.phase), std::bit_cast<uint32_t>(event.impulse)});
  for (const SensorEvent& event : events.sensors)
    words.insert(words.end(), {event.a.id(), event.b.id(), uint64_t(event.phase)});
  for (const SleepEvent& event : events.sleeps) words.insert(words.end(), {event.body.id(), uint64_t(event.state)});
  for (const JointBreakEvent& event : events.joint_breaks) words.push_back(event.joint.id());
  for (const BodyBreakEvent& event : events.body_breaks)
    words.insert(words.end(), {event.body.id(), event.pieces.size()});
  return words;
}

/// The snapshot after a trip through the portable form.
inline Snapshot sent(const Snapshot& snapshot, const PortableOptions& options = {}) {
  const Result<Snapshot> read = from_bytes(to_bytes(snapshot, options), options);
  EXPECT_EQ(read.error(), "");
  return read ? *read : Snapshot();
}

}  // namespace tumble::test
