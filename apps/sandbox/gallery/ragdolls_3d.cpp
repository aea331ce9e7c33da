// Ragdolls tumble down a flight of stairs, and one walks past them under its own power.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

constexpr size_t first_limb = 3, bones_a_side = 4;

RagdollOptions person(const std::string& name) {
  RagdollOptions options{
      .name = name,
      .bones = {{"hips", -1, {0, 1, 0}}, {"chest", 0, {0, 0.2f, 0}}, {"head", 1, {0, 0.35f, 0}, {}, 0.25f}}};
  for (const float side : {-1.0f, 1.0f}) {
    const int thigh = int(options.bones.size());
    options.bones.insert(options.bones.end(), {{.parent = 0, .position = {0.1f * side, -0.05f, 0}},
                                               {.parent = thigh, .position = {0, -0.45f, 0}, .length = 0.45f},
                                               {.parent = 1, .position = {0.22f * side, 0.27f, 0}},
                                               {.parent = thigh + 2, .position = {0, -0.3f, 0}, .length = 0.35f}});
  }
  return options;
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
    RagdollOptions faller = person("faller " + std::to_string(i));
    faller.position = {i % 4 * 1.9 - 2.85, i < 4 ? 2.6 : 1.5, i < 4 ? -3.6 : -1.8};
    faller.rotation = Rotation::from_angle({0.5f, float(0.6 * exact::sin(2 * i)), 0});
    faller.velocity = {0, 0, 1.5f};
    world.add_ragdoll(faller);
  }
  RagdollOptions walker = person("walker");
  walker.position = {-1.5, 0, 4};
  world.add_ragdoll(walker);
}

void play(World& world, const Input<3>& input) {
  const RagdollOptions options = person("walker");
  const Ragdoll walker = world.find_ragdoll(options);
  if (!walker) return;
  if (input.action) return walker.go_limp();
  const double seconds = double(world.step_count() + 1) * world.options().time_step;
  const Rotation heading = Rotation::from_axis_angle({0, 1, 0}, 0.7 * seconds);
  RagdollTarget target{.frame = Pose{Position{0, 0, 4} + heading * Vec{-1.5f, 0, 0}, heading}};
  for (const RagdollBone& bone : options.bones) target.pose.push_back({bone.position});
  for (size_t side = 0; side < 2; ++side) {
    const double phase = 6 * seconds + pi * double(side), swing = 0.4 * exact::sin(phase);
    size_t bone = first_limb + side * bones_a_side;
    for (const double angle : {-swing, 0.5 + 0.45 * exact::cos(phase), swing, -0.4})
      target.pose[bone++].rotation = Rotation::from_axis_angle({1, 0, 0}, angle);
  }
  walker.drive(target);
}

}  // namespace

const Program<3> ragdolls_3d{build, play};

}  // namespace tumble::gallery
