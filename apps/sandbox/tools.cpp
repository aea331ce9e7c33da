// What the mouse does to a scene. Sizes and speeds follow the view, so the tools suit any scale.
#include <algorithm>

#include "simulation.hpp"

namespace tumble::sandbox {
namespace {

template <int D>
nd::Shape<D> spawned_shape(int kind, float size) {
  using Shape = nd::Shape<D>;
  using Vec = nd::Vec<D>;
  const auto scaled = [size](float x, float y, float z) { return flattened<D>(Vec3{x, y, z} * size); };
  switch (kind) {
    case 0: return Shape::box(Vec::all(size));
    case 1: return Shape::ball(size / 2);
    case 2: return Shape::capsule(size / 3, size);
    case 3:
      return *Shape::convex({scaled(-0.7f, -0.4f, -0.4f), scaled(0.7f, -0.4f, -0.4f), scaled(-0.7f, 0.5f, -0.4f),
                             scaled(-0.7f, -0.4f, 0.4f), scaled(0.7f, -0.4f, 0.4f), scaled(-0.7f, 0.5f, 0.4f)});
    default: return *Shape::compound({{Shape::box(scaled(1.5f, 0.4f, 0.4f))}, {Shape::box(scaled(0.4f, 1.5f, 0.4f))}});
  }
}

/// In 3D, each convex part of the outline becomes a prism.
template <int D>
Result<nd::Shape<D>> solid_of(const std::vector<nd::Vec<2>>& outline, float reach) {
  Result<nd::Shape<2>> flat = nd::Shape<2>::polygon(outline, {}, {.simplify = reach / 100, .repair = true});
  if constexpr (D == 2) {
    return flat;
  } else {
    if (!flat) return Error{flat.error()};
    std::vector<nd::ShapePart<3>> prisms;
    const nd::Tessellation<2> pieces = tessellate(*flat);
    for (const std::vector<uint32_t>& face : pieces.faces) {
      std::vector<Vec3> corners;
      for (const uint32_t index : face) {
        for (const float z : {-reach / 16, reach / 16})
          corners.push_back(in_space(pieces.points[index]) + Vec3{0, 0, z});
      }
      if (const Result<nd::Shape<3>> prism = nd::Shape<3>::convex(corners)) prisms.push_back({*prism});
    }
    return nd::Shape<3>::compound(prisms);
  }
}

}  // namespace

template <int D>
nd::Position<D> Simulation<D>::under_pointer(const Position3& like) const {
  return flattened<D>(camera.under(pointer_, like));
}

template <int D>
void Simulation<D>::point_at(const Spot& spot) {
  const nd::Position<D> before = under_pointer(camera.target);
  pointer_ = spot;
  const nd::Position<D> at = under_pointer(camera.target), eye = flattened<D>(camera.eye());
  if (stirring_ && at != before) stir(before, at);
  input.pointer = D == 2 ? nd::Ray<D>{at} : nd::Ray<D>{eye, normalized(at - eye)};
  if (!outline_.empty() && length(at - outline_.back()) > camera.reach / 60) outline_.push_back(at);
  if (!grip_) return;
  const nd::Position<D> target = under_pointer(in_space(grip_.pose_a().position));
  // While time stands still, a spring could not move the body.
  if (paused) grip_.b().set_position(grip_.b().position() + (target - grip_.pose_b().position));
  grip_.set_target(target);
}

template <int D>
void Simulation<D>::press() {
  switch (tool) {
    case Tool::Drag: return grab();
    case Tool::Spawn: return spawn();
    case Tool::Draw: outline_ = {under_pointer(camera.target)}; return;
    case Tool::Shoot:
      aimed_from_ = D == 2 ? input.pointer.origin : input.pointer.origin + input.pointer.direction * camera.reach;
      aiming_ = D == 2;
      if (!aiming_) shoot();
  }
}

template <int D>
void Simulation<D>::release() {
  stirring_ = false;
  if (grip_) grip_.remove();
  if (hand_) hand_.remove();
  if (std::exchange(aiming_, false)) shoot();
  if (outline_.size() > 2) finish_outline();
  outline_.clear();
}

template <int D>
void Simulation<D>::grab() {
  nd::Position<D> at = input.pointer.origin;
  selected = {};
  if (D == 2) {
    for (const nd::Collider<D>& collider : world().overlap_point(at, camera.reach / 100)) {
      if (!selected || selected.type() != BodyType::Dynamic) selected = collider.body();
    }
  } else if (const std::optional<nd::Hit<D>> hit = world().cast_ray(input.pointer)) {
    selected = hit->body;
    at = hit->point;
  }
  stirring_ = !selected || selected.type() != BodyType::Dynamic;
  if (stirring_) return;
  const nd::SoftBody<D> soft = soft_body_of(selected);
  if (soft) grab_soft(soft, at);
  const nd::Body<D> held = soft ? hand_ : selected;
  grip_ = world().add_joint({.name = grip_name,
                             .type = JointType::Target,
                             .b = held,
                             .anchor = at,
                             .spring = JointSpring{.hertz = 5, .damping_ratio = 0.9f},
                             .max_force = held.mass() * (100 * length(world().gravity()) + 100 * camera.reach)});
}

// The pointer is read once in a frame.
template <int D>
void Simulation<D>::stir(const nd::Position<D>& from, const nd::Position<D>& to) {
  const nd::Vec<D> move = to - from;
  for (const nd::Liquid<D>& liquid : liquids(world()))
    liquid.stir(to, camera.reach / 6, move * std::min(60.0f, 3 * camera.reach / length(move)));
}

// A joint cannot hold a soft body, so it pulls a heavier one to which a few points are pinned.
template <int D>
void Simulation<D>::grab_soft(const nd::SoftBody<D>& soft, const nd::Position<D>& at) {
  hand_ = world().add_body(
      {.name = grip_name, .position = at, .mass = 4 * selected.mass(), .gravity_scale = 0, .angular_factor = {}});
  const std::vector<nd::Position<D>> points = soft.points();
  const std::vector<nd::SoftPin<D>> pins = soft.pins();
  const float reach = length(points[size_t(soft.nearest_point(at))] - at) + camera.reach / 50;
  for (int point = 0; point < int(points.size()); ++point) {
    if (length(points[size_t(point)] - at) <= reach && std::ranges::count(pins, point, &nd::SoftPin<D>::point) == 0)
      soft.pin({point, hand_});
  }
}

template <int D>
void Simulation<D>::shoot() {
  const nd::Vec<D> velocity =
      D == 2 ? (input.pointer.origin - aimed_from_) * 6 : input.pointer.direction * (7 * camera.reach);
  world()
      .add_body({.position = aimed_from_, .velocity = velocity, .bullet = true})
      .add_collider(nd::Shape<D>::ball(camera.reach / 25), {.density = 10});
}

template <int D>
void Simulation<D>::spawn() {
  const float size = camera.reach / 8;
  nd::Position<D> at = under_pointer(camera.target);
  if (const auto hit = D == 3 ? world().cast_ray(input.pointer) : std::nullopt)
    at = hit->point + hit->normal * (2 * size);
  world().add_body({.position = at}).add_collider(spawned_shape<D>(spawn_kind, size));
}

template <int D>
void Simulation<D>::finish_outline() {
  nd::Pose<D> pose{outline_[0]};
  if constexpr (D == 3) pose.rotation = camera.upright * camera.local_rotation();
  std::vector<nd::Vec<2>> points;
  points.reserve(outline_.size());
  for (const nd::Position<D>& point : outline_) points.push_back(flattened<2>(in_space(pose.local_point(point))));
  const Result<nd::Shape<D>> shape = solid_of<D>(points, camera.reach);
  if (shape)
    world().add_body({.position = pose.position, .rotation = pose.rotation}).add_collider(*shape);
  else
    message = "That outline makes no body: " + shape.error();
}

template class Simulation<2>;
template class Simulation<3>;

}  // namespace tumble::sandbox
