// A drawer's defaults, and the drawing of colliders, which needs no dynamics.
#include "base/sort.hpp"
#include "extras/drawing.hpp"

namespace tumble::nd {

using namespace drawing;

namespace {

Color outline_of(Color fill) { return shaded({fill.r, fill.g, fill.b}, 0.6f); }

template <int D>
void draw_box(Drawer<D>& drawer, const Bounds<D>& box, Color color) {
  if (!(length(box.max - box.min) < infinity)) return;
  for (int bits = 0; bits < 1 << D; ++bits) {
    for (int axis = 0; axis < D; ++axis) {
      if ((bits >> axis & 1) == 0) drawer.segment(corner(box, bits), corner(box, bits | 1 << axis), color);
    }
  }
}

/// A drawer's plane is solid below its Y axis.
template <int D>
Pose<D> facing_up(const Shape<D>& plane, const Pose<D>& pose) {
  return plane.y_down() ? Pose<D>{pose.position, pose.rotation * rotation_between(Vec<D>{0, 1}, Vec<D>{0, -1})} : pose;
}

template <int D>
std::vector<Collider<D>> enabled_colliders(const BasicWorld<D>& world) {
  std::vector<Collider<D>> all;
  for (const Body<D>& body : world.bodies()) {
    if (!body.enabled()) continue;
    for (Collider<D>& collider : body.colliders()) all.push_back(std::move(collider));
  }
  return all;
}

}  // namespace

template <int D>
void Drawer<D>::draw_circle(const Pose<D>& pose, float radius, Color color) {
  constexpr int sides = 32;
  const auto at = [&](int i) { return pose.world_point(spoke<D>(2.0 * pi * (i % sides) / sides) * radius); };
  for (int i = 0; i < sides; ++i) segment(at(i), at(i + 1), color);
}

template <int D>
void Drawer<D>::draw_arrow(const Position<D>& from, const Position<D>& to, Color color) {
  if (from == to) return;
  const Vec<D> back = (from - to) * 0.2f, side = across(back) * (length(back) * 0.4f);
  segment(from, to, color);
  segment(to, to + (back + side), color);
  segment(to, to + (back - side), color);
}

template <int D>
void Drawer<D>::draw_plane(const Pose<D>& pose, float reach, Color color) {
  const auto at = [&](float x, float other) {
    Vec<D> local{x * reach};
    local[D - 1] = other * reach;
    return pose.world_point(local);
  };
  const float front = D == 2 ? 0 : 1;
  polygon({at(-1, -1), at(-1, front), at(1, front), at(1, -1)}, color);
  segment(at(-1, front), at(1, front), outline_of(color));
  if (D == 3) {
    segment(at(-1, -1), at(1, -1), outline_of(color));
    for (const float x : {-1.0f, 1.0f}) segment(at(x, -1), at(x, 1), outline_of(color));
  }
}

template <int D>
void Drawer<D>::draw_shape(const Shape<D>& shape, const Pose<D>& pose, Color color) {
  if (!shape) return;
  if (shape.type() == ShapeType::Plane) return plane(facing_up(shape, pose), 100, color);
  if (shape.type() == ShapeType::Particle) return point(pose.position, outline_of(color));
  const Tessellation<D> drawn = tessellate(shape);
  std::vector<Position<D>> corners;
  for (const std::vector<uint32_t>& face : drawn.faces) {
    corners.clear();
    for (const uint32_t index : face) corners.push_back(pose.world_point(drawn.points[index]));
    polygon(corners, color);
  }
  for (const auto& [from, to] : drawn.lines)
    segment(pose.world_point(drawn.points[from]), pose.world_point(drawn.points[to]), outline_of(color));
}

template <int D>
void debug_draw(const BasicWorld<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options) {
  if (!options.shapes && !options.bounds) return;
  std::vector<Collider<D>> colliders =
      options.view ? world.overlap_box(*options.view, {.sensors = true, .without_response = true})
                   : enabled_colliders(world);
  // In 2D, what overlaps must stay in one order from frame to frame.
  if (D == 2) core::sort_items(colliders);
  const Palette& palette = options.palette;
  for (const Collider<D>& collider : colliders) {
    const Body<D> body = collider.body();
    const BodyType type = body.type();
    Color color = collider.sensor()             ? palette.sensor
                  : type == BodyType::Static    ? palette.static_body
                  : type == BodyType::Kinematic ? palette.kinematic_body
                                                : palette.dynamic_body;
    if (options.recolor) color = options.recolor(collider, color);
    if (color.a == 0) continue;
    const Shape<D> shape = collider.shape();
    const Pose<D> pose = drawn_pose(body, options) * collider.local_pose();
    if (shape.type() == ShapeType::Plane) {
      if (options.shapes) draw_plane(world, drawer, options, facing_up(shape, pose), color);
      continue;
    }
    if (options.shapes) drawer.shape(shape, pose, color);
    if (options.bounds) draw_box(drawer, collider.bounds(), palette.bounds);
  }
}

template <int D>
Bounds<D> visible_bounds(const BasicWorld<D>& world) {
  std::optional<Bounds<D>> all;
  const auto include = [&all](const Position<D>& point) {
    if (!all) all = {point, point};
    grow(*all, point);
  };
  std::vector<Pose<D>> planes;
  for (const Collider<D>& collider : enabled_colliders(world)) {
    const Shape<D> shape = collider.shape();
    const Pose<D> pose = collider.pose();
    if (shape.type() == ShapeType::Plane) {
      planes.push_back(pose);
    } else if (shape.type() == ShapeType::Heightfield) {
      for (const Vec<D>& point : shape.points()) include(pose.world_point(point));
    } else {
      include(collider.bounds().min);
      include(collider.bounds().max);
    }
  }
  if (!all) return {Position<D>() - Vec<D>::all(1), Position<D>() + Vec<D>::all(1)};
  for (const Pose<D>& plane : planes) include(slid_under(plane, middle(*all)).position);
  return *all;
}

// One by one, since the whole class would bring a virtual table without type information.
template void Drawer<dim>::draw_circle(const Pose<dim>&, float, Color);
template void Drawer<dim>::draw_arrow(const Position<dim>&, const Position<dim>&, Color);
template void Drawer<dim>::draw_plane(const Pose<dim>&, float, Color);
template void Drawer<dim>::draw_shape(const Shape<dim>&, const Pose<dim>&, Color);
template void debug_draw(const BasicWorld<dim>&, Drawer<dim>&, const DrawOptions<dim>&);
template Bounds<dim> visible_bounds(const BasicWorld<dim>&);

}  // namespace tumble::nd
