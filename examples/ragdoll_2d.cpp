// A ragdoll, seen from the side, is thrown onto the ground, where it comes to rest and sleeps.
#include <cstdio>
#include <tumble/2d.hpp>

using namespace tumble::d2;

namespace {

/// An upright capsule between two heights. The limbs overlap from this side, so a group keeps them from colliding.
Body add_bone(World& world, double top, double bottom, float radius) {
  const Body bone = world.add_body({.position = {0, (top + bottom) / 2}});
  bone.add_collider(Shape::capsule(radius, float(top - bottom) - radius), {.density = 200, .group = -1});
  return bone;
}

/// A motor at speed 0 is friction in the joint, which brings swinging limbs to rest.
void join(World& world, const Body& parent, const Body& child, double height, JointLimits range) {
  world.add_joint(
      {.a = parent, .b = child, .anchor = {0, height}, .limits = range, .motor = JointMotor{.max_force = 0.5f}});
}

}  // namespace

int main() {
  World world;
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());

  const Body hips = add_bone(world, 1.2, 0.95, 0.11f), chest = add_bone(world, 1.55, 1.2, 0.12f);
  const Body head = add_bone(world, 1.8, 1.6, 0.1f);
  join(world, hips, chest, 1.2, {-0.8f, 0.3f});
  join(world, chest, head, 1.57, {-0.7f, 0.6f});
  for (int side = 0; side < 2; ++side) {
    const Body thigh = add_bone(world, 0.95, 0.52, 0.075f), shin = add_bone(world, 0.52, 0.08, 0.055f);
    join(world, hips, thigh, 0.95, {-0.4f, 2});
    join(world, thigh, shin, 0.52, {-2.4f, 0});
    const Body arm = add_bone(world, 1.48, 1.18, 0.045f), forearm = add_bone(world, 1.18, 0.85, 0.04f);
    join(world, chest, arm, 1.48, {-1, 3});
    join(world, arm, forearm, 1.18, {0, 2.5f});
    shin.set_velocity({side == 0 ? -3.0f : 2.0f, 0});
  }
  chest.apply_impulse({120, 150});

  int steps = 0;
  for (; steps < 600 && chest.awake(); ++steps) world.step();

  bool rests = !chest.awake() && head.position().y < 0.5;
  for (const Joint& joint : world.joints()) rests = rests && joint.offset() < 0.005f;
  std::printf(rests ? "The ragdoll sleeps after %.1f s.\n" : "The ragdoll is not at rest after %.1f s.\n",
              steps / 60.0);
  return rests ? 0 : 1;
}
