// Skeletons as animation tools make them, and a walk.
#pragma once

#include <cmath>

#include "support/scenes.hpp"

namespace tumble::test {

/// It faces X, with its feet on the ground and its arms down. It has a root on the ground, fingers and end markers.
inline RagdollOptions person(float scale = 1) {
  RagdollOptions options{.name = "guard", .forward = vec(1)};
  const auto add = [&](const std::string& name, int parent, const Vec& offset) {
    options.bones.push_back({name, parent, offset * scale});
    return int(options.bones.size()) - 1;
  };
  const int hips = add("hips", add("root", -1, {}), vec(0, 1));
  const int chest = add("chest", add("spine", hips, vec(0, 0.1f)), vec(0, 0.2f));
  add("crown", add("head", add("neck", chest, vec(0, 0.2f)), vec(0, 0.08f)), vec(0, 0.22f));
  for (const float side : {-1.0f, 1.0f}) {
    const std::string end = side < 0 ? ".L" : ".R";
    const int thigh = add("thigh" + end, hips, vec(0, -0.05f, 0.1f * side));
    add("toe" + end, add("foot" + end, add("shin" + end, thigh, vec(0, -0.44f)), vec(0, -0.43f)), vec(0.18f, -0.03f));
    const int arm = add("arm" + end, chest, vec(0, 0.15f, 0.21f * side));
    const int hand = add("hand" + end, add("forearm" + end, arm, vec(0, -0.3f)), vec(0, -0.26f));
    for (const float x : {-0.02f, 0.0f, 0.015f})
      add("", add("", add("", hand, vec(x, -0.09f)), vec(0, -0.04f)), vec(0, -0.04f));
  }
  return options;
}

inline int bone_named(const RagdollOptions& options, const std::string& name) {
  return int(std::ranges::find(options.bones, name, &RagdollBone::name) - options.bones.begin());
}

/// One stride a second, at 1.2 times its scale a second.
inline RagdollTarget walk(const RagdollOptions& options, double time, float scale = 1) {
  RagdollTarget target{.frame = Pose{at(1.2 * time * scale, scale * (0.06 + 0.02 * std::cos(4 * pi * time)))}};
  for (const RagdollBone& bone : options.bones) {
    const double phase = 2 * pi * time + (bone.name.ends_with(".L") ? pi : 0);
    const auto is = [&](const char* name) { return bone.name.starts_with(name); };
    const double angle = is("thigh")     ? 0.45 * std::sin(phase)
                         : is("shin")    ? -0.55 - 0.5 * std::cos(phase + 0.4)
                         : is("foot")    ? 0.2 * std::sin(phase + 1)
                         : is("arm")     ? -0.4 * std::sin(phase)
                         : is("forearm") ? 0.4 - 0.25 * std::sin(phase)
                                         : 0;
    const Angular sway = is("spine") ? cross(vec(0, 0, 1), vec(float(0.12 * std::sin(phase)))) : Angular{};
    target.pose.push_back({bone.position, Rotation::from_angle(about_z(float(angle)) + sway)});
  }
  return target;
}

}  // namespace tumble::test
