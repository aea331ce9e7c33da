// Debug drawing through JavaScript functions, or to SVG.
#include "additions.hpp"

namespace tumble::web {
namespace {

/// What JavaScript leaves out is drawn through the rest.
class ForwardingDrawer final : public Drawer<D> {
 public:
  explicit ForwardingDrawer(const DrawCalls& calls) : calls_(calls) {}

  void segment(const Position<D>& from, const Position<D>& to, Color color) override {
    if (calls_.segment) calls_.segment(from, to, color);
  }
  void polygon(List<Position<D>> corners, Color color) override {
    if (calls_.polygon) calls_.polygon(corners, color);
  }
  void point(const Position<D>& at, Color color) override {
    calls_.point ? calls_.point(at, color) : Drawer::point(at, color);
  }
  void circle(const Pose<D>& pose, float radius, Color color) override {
    calls_.circle ? calls_.circle(pose, radius, color) : Drawer::circle(pose, radius, color);
  }
  void arrow(const Position<D>& from, const Position<D>& to, Color color) override {
    calls_.arrow ? calls_.arrow(from, to, color) : Drawer::arrow(from, to, color);
  }
  void plane(const Pose<D>& pose, float reach, Color color) override {
    calls_.plane ? calls_.plane(pose, reach, color) : Drawer::plane(pose, reach, color);
  }
  void shape(const Shape<D>& shape, const Pose<D>& pose, Color color) override {
    calls_.shape ? calls_.shape(shape, pose, color) : Drawer::shape(shape, pose, color);
  }

 private:
  const DrawCalls& calls_;
};

template <class AnyWorld>
std::string picture_of(const AnyWorld& world, SvgOptions<D> frame, DrawOptions<D> options) {
  if (frame.view.min == frame.view.max) frame.view = visible_bounds(world);
  if constexpr (requires { world.options(); }) {
    if (world.options().pixels_per_meter && frame.up == Vec<D>{0, 1}) frame.up = world.options().up;
  }
  SvgDrawer<D> svg(frame);
  if (!options.view) options.view = svg.view();
  debug_draw(world, svg, options);
  return svg.text();
}

}  // namespace

void draw_through(const World<D>& world, const DrawCalls& calls, const DrawOptions<D>& options) {
  ForwardingDrawer drawer(calls);
  debug_draw(world, drawer, options);
}

void draw_through(const BasicWorld<D>& world, const DrawCalls& calls, const DrawOptions<D>& options) {
  ForwardingDrawer drawer(calls);
  debug_draw(world, drawer, options);
}

std::string draw_svg(const World<D>& world, const SvgOptions<D>& frame, const DrawOptions<D>& options) {
  return picture_of(world, frame, options);
}

std::string draw_svg(const BasicWorld<D>& world, const SvgOptions<D>& frame, const DrawOptions<D>& options) {
  return picture_of(world, frame, options);
}

}  // namespace tumble::web
