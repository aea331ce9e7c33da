// Ragdolls tumble down a flight of stairs.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

/// A capsule between two points.
Body add_limb(World& world, const Position& from, const Position& to, float radius, const Vec& velocity) {
  const Vec along = to - from;
  const Body limb = world.add_body({.position = from + along / 2,
                                    .rotation = rotation_between(Vec{0, 1, 0}, along),
                                    .velocity = velocity,
                                    .angular_damping = 0.5f});
  limb.add_collider(Shape::capsule(radius, length(along) - radius), {.density = 1000});
  return limb;
}

void add_ragdoll(World& world, const Pose& feet, const Vec& velocity) {
  const auto at = [&](const Vec& local) { return feet.world_point(local); };
  const auto limb = [&](const Vec& from, const Vec& to, float radius) {
    return add_limb(world, at(from), at(to), radius, velocity);
  };
  const JointMotor friction{.speed = 0, .max_force = 0.5f};
  const auto socket = [&](const Body& a, const Body& b, const Vec& anchor, float cone) {
    world.add_joint({.type = JointType::Ball,
                     .a = a,
                     .b = b,
                     .anchor = at(anchor),
                     .axis = b.world_vector({0, 1, 0}),
                     .motor = friction,
                     .cone = cone,
                     .twist = JointLimits{-0.5f, 0.5f}});
  };
  const auto hinge = [&](const Body& a, const Body& b, const Vec& anchor, const Vec& axis) {
    world.add_joint({.type = JointType::Hinge,
                     .a = a,
                     .b = b,
                     .anchor = at(anchor),
                     .axis = feet.world_vector(axis),
                     .limits = JointLimits{0, 2.3f},
                     .motor = friction});
  };

  const Body hips = limb({0, 0.95f, 0}, {0, 1.15f, 0}, 0.13f), chest = limb({0, 1.2f, 0}, {0, 1.45f, 0}, 0.15f);
  socket(hips, chest, {0, 1.17f, 0}, 0.5f);
  socket(chest, limb({0, 1.58f, 0}, {0, 1.73f, 0}, 0.105f), {0, 1.53f, 0}, 0.6f);
  for (const float side : {-1.0f, 1.0f}) {
    const Vec hip{0.1f * side, 0.9f, 0}, knee{0.1f * side, 0.48f, 0}, ankle{0.1f * side, 0.05f, 0};
    const Body thigh = limb(hip, knee, 0.075f);
    socket(hips, thigh, hip, 1.1f);
    hinge(thigh, limb(knee, ankle, 0.06f), knee, {1, 0, 0});

    const Vec shoulder{0.17f * side, 1.42f, 0}, elbow{0.47f * side, 1.42f, 0}, wrist{0.8f * side, 1.42f, 0};
    const Body arm = limb(shoulder, elbow, 0.055f);
    socket(chest, arm, shoulder, 1.4f);
    hinge(arm, limb(elbow, wrist, 0.045f), elbow, {0, -side, 0});
  }
}

void build(World& world) {
  const Body stairs = world.add_body({.type = BodyType::Static});
  stairs.add_collider(Shape::plane());
  for (int step = 1; step <= 8; ++step) {
    const float height = 0.3f * float(step);
    stairs.add_collider(Shape::box({8, height, 0.45f}),
                        {.position = {0, height / 2, -0.45f * float(step)}, .friction = 0.2f});
  }
  for (int i = 0; i < 8; ++i) {
    const Rotation lean = Rotation::from_angle({0.5f, float(0.6 * exact::sin(2 * i)), 0});
    add_ragdoll(world, {{i % 4 * 1.9 - 2.85, i < 4 ? 2.6 : 1.5, i < 4 ? -3.6 : -1.8}, lean}, {0, 0, 1.5f});
  }
}

}  // namespace

const Program<3> ragdolls_3d{build};

}  // namespace tumble::gallery
