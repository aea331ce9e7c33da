// Debug drawing for languages that cannot derive from a C++ class.
#pragma once

#include "tumble/debug_draw.hpp"

namespace tumble::bindings {

/// A renderer's side of debug drawing. Only `segment` must be given, which makes a wireframe.
template <int D>
struct DrawCalls {
  /// A thin line.
  std::function<void(const nd::Position<D>&, const nd::Position<D>&, Color)> segment;
  /// Fills a flat convex polygon.
  std::function<void(List<nd::Position<D>>, Color)> polygon;
  /// A dot of a few pixels.
  std::function<void(const nd::Position<D>&, Color)> point;
  /// The outline of a circle in the XY plane of a pose, given its radius.
  std::function<void(const nd::Pose<D>&, float, Color)> circle;
  /// A segment with a head at its end.
  std::function<void(const nd::Position<D>&, const nd::Position<D>&, Color)> arrow;
  /// The solid below y = 0 of a pose, given how far it reaches.
  std::function<void(const nd::Pose<D>&, float, Color)> plane;
  /// Any rigid shape. Without this it is tessellated and given to the others.
  std::function<void(const nd::Shape<D>&, const nd::Pose<D>&, Color)> shape;
};

namespace detail {

/// What is left out is drawn through the rest.
template <int D>
class ForwardingDrawer final : public nd::Drawer<D> {
  using Base = nd::Drawer<D>;
  using Pose = nd::Pose<D>;
  using Position = nd::Position<D>;

 public:
  explicit ForwardingDrawer(const DrawCalls<D>& calls) : calls_(calls) {}

  void segment(const Position& from, const Position& to, Color color) override {
    if (calls_.segment) calls_.segment(from, to, color);
  }
  void polygon(List<Position> corners, Color color) override {
    if (calls_.polygon) calls_.polygon(corners, color);
  }
  void point(const Position& at, Color color) override {
    calls_.point ? calls_.point(at, color) : Base::point(at, color);
  }
  void circle(const Pose& pose, float radius, Color color) override {
    calls_.circle ? calls_.circle(pose, radius, color) : Base::circle(pose, radius, color);
  }
  void arrow(const Position& from, const Position& to, Color color) override {
    calls_.arrow ? calls_.arrow(from, to, color) : Base::arrow(from, to, color);
  }
  void plane(const Pose& pose, float reach, Color color) override {
    calls_.plane ? calls_.plane(pose, reach, color) : Base::plane(pose, reach, color);
  }
  void shape(const nd::Shape<D>& shape, const Pose& pose, Color color) override {
    // A soft body has a new one in each step, which a collector would free too late.
    calls_.shape&& shape.type() != ShapeType::Soft ? calls_.shape(shape, pose, color) : Base::shape(shape, pose, color);
  }

 private:
  const DrawCalls<D>& calls_;
};

template <int D, class AnyWorld>
void draw(const AnyWorld& world, const DrawCalls<D>& calls, const nd::DrawOptions<D>& options) {
  ForwardingDrawer<D> drawer(calls);
  debug_draw(world, drawer, options);
}

template <int D, class AnyWorld>
std::string picture_of(const AnyWorld& world, nd::SvgOptions<D> frame, nd::DrawOptions<D> options) {
  if (frame.view.min == frame.view.max) frame.view = visible_bounds(world);
  if constexpr (requires { world.options().up; }) {
    if (world.options().pixels_per_meter && frame.up == nd::Vec<D>{0, 1}) frame.up = world.options().up;
  }
  nd::SvgDrawer<D> svg(frame);
  if (!options.view) options.view = svg.view();
  debug_draw(world, svg, options);
  return svg.text();
}

}  // namespace detail
}  // namespace tumble::bindings
