// A ragdoll is thrown onto the ground, where it comes to rest and sleeps. It faces along Z.
#include <cstdio>
#include <tumble/3d.hpp>

using namespace tumble::d3;

namespace {

/// A motor at speed 0 is friction in the joint, which brings swinging limbs to rest.
constexpr JointMotor friction{.max_force = 0.5f};

struct Bone {
  Body body;
  Position root;  ///< Where it joins its parent.
  Vec along;
};

Bone add_bone(World& world, const Position& root, const Vec& along, float radius) {
  const Body body =
      world.add_body({.position = root + along * 0.5f, .rotation = rotation_between(Vec{0, 1, 0}, along)});
  body.add_collider(Shape::capsule(radius, length(along) - radius), {.density = 1000});
  return {body, root, along};
}

void add_socket(World& world, const Bone& parent, const Bone& child, float cone, float twist) {
  world.add_joint({.type = JointType::Ball,
                   .a = parent.body,
                   .b = child.body,
                   .anchor = child.root,
                   .axis = child.along,
                   .motor = friction,
                   .cone = cone,
                   .twist = JointLimits{-twist, twist}});
}

void add_hinge(World& world, const Bone& parent, const Bone& child, const Vec& axis) {
  world.add_joint({.a = parent.body,
                   .b = child.body,
                   .anchor = child.root,
                   .axis = axis,
                   .limits = JointLimits{0, 2.4f},
                   .motor = friction});
}

}  // namespace

int main() {
  World world;
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());

  const Bone hips = add_bone(world, {0, 0.95, 0}, {0, 0.25f, 0}, 0.13f);
  const Bone chest = add_bone(world, {0, 1.2, 0}, {0, 0.33f, 0}, 0.14f);
  const Bone head = add_bone(world, {0, 1.6, 0}, {0, 0.18f, 0}, 0.1f);
  add_socket(world, hips, chest, 0.5f, 0.5f);
  add_socket(world, chest, head, 0.7f, 1);
  for (const float side : {-1.0f, 1.0f}) {
    const Bone thigh = add_bone(world, {0.1 * side, 0.95, 0}, {0, -0.43f, 0}, 0.075f);
    const Bone shin = add_bone(world, thigh.root + thigh.along, {0, -0.44f, 0}, 0.055f);
    add_socket(world, hips, thigh, 1.2f, 0.4f);
    add_hinge(world, thigh, shin, {1, 0, 0});
    const Bone arm = add_bone(world, {0.18 * side, 1.48, 0}, {0.3f * side, 0, 0}, 0.045f);
    const Bone forearm = add_bone(world, arm.root + arm.along, {0.33f * side, 0, 0}, 0.04f);
    add_socket(world, chest, arm, 1.5f, 0.8f);
    add_hinge(world, arm, forearm, {0, -side, 0});
  }
  chest.body.apply_impulse({40, 120, 100}, {0.1, 1.4, 0});

  int steps = 0;
  for (; steps < 600 && chest.body.awake(); ++steps) world.step();

  bool rests = !chest.body.awake() && head.body.position().y < 0.5;
  for (const Joint& joint : world.joints()) rests = rests && joint.offset() < 0.005f;
  std::printf(rests ? "The ragdoll sleeps after %.1f s.\n" : "The ragdoll is not at rest after %.1f s.\n",
              steps / 60.0);
  return rests ? 0 : 1;
}
