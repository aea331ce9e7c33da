// What the files of debug drawing share.
#pragma once

#include <algorithm>

#include "tumble/debug_draw.hpp"

namespace tumble::nd::drawing {

inline constexpr int dim = TUMBLE_DIMENSIONS;

/// The unit vector at an angle in the XY plane.
template <int D>
Vec<D> spoke(double angle) {
  return {float(exact::cos(angle)), float(exact::sin(angle))};
}

/// A unit vector at right angles to `direction`.
template <int D>
Vec<D> across(const Vec<D>& direction) {
  const Vec<D> flat{-direction.y, direction.x};
  return length_squared(flat) > 1e-6f * length_squared(direction) ? normalized(flat) : Vec<D>{1, 0};
}

inline Color shaded(Color color, float light) {
  const auto scale = [light](uint8_t value) { return uint8_t(std::min(255.0f, value * light)); };
  return {scale(color.r), scale(color.g), scale(color.b), color.a};
}

/// The corner whose bits say on which axes it is highest.
template <int D>
Position<D> corner(const Bounds<D>& box, int bits) {
  Position<D> result;
  for (int axis = 0; axis < D; ++axis) result[axis] = (bits >> axis & 1) != 0 ? box.max[axis] : box.min[axis];
  return result;
}

template <int D>
Position<D> middle(const Bounds<D>& box) {
  return box.min + (box.max - box.min) / 2;
}

template <int D>
void grow(Bounds<D>& box, const Position<D>& point) {
  for (int axis = 0; axis < D; ++axis) {
    box.min[axis] = std::min(box.min[axis], point[axis]);
    box.max[axis] = std::max(box.max[axis], point[axis]);
  }
}

/// Whether some of `box` is within `margin` of the view.
template <int D>
bool in_view(const DrawOptions<D>& options, const Bounds<D>& box, float margin = 0) {
  for (int axis = 0; options.view && axis < D; ++axis) {
    if (box.min[axis] > options.view->max[axis] + margin || box.max[axis] < options.view->min[axis] - margin)
      return false;
  }
  return true;
}

/// A plane's pose, slid along it to the foot of `point`.
template <int D>
Pose<D> slid_under(const Pose<D>& plane, const Position<D>& point) {
  const Vec<D> normal = plane.world_vector({0, 1});
  return {point - normal * dot(point - plane.position, normal), plane.rotation};
}

template <int D>
Pose<D> drawn_pose(const Body<D>& body, const DrawOptions<D>& options) {
  return options.interpolated ? body.interpolated_pose() : body.pose();
}

/// Draws an endless plane across the view, or without one around the world's contents.
template <int D>
void draw_plane(const BasicWorld<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options, const Pose<D>& pose,
                Color color) {
  const bool bounded = options.view && length(options.view->max - options.view->min) < infinity;
  const Bounds<D> box = bounded ? *options.view : visible_bounds(world);
  const Pose<D> foot = slid_under(pose, middle(box));
  drawer.plane(foot, length(box.max - box.min) + length(foot.position - middle(box)), color);
}

template <int D>
void draw_joint(const Joint<D>& joint, Drawer<D>& drawer, const DrawOptions<D>& options);

}  // namespace tumble::nd::drawing
