// Queries of a world and of bare shapes, and ballistics.
#include <utility>

#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

float query_reach(Values& in) { return in.seldom(2, in.number(0, 8), infinity); }

Ray any_ray(Values& in) {
  if (in.one_in(4)) {
    const Position from = in.position();
    return Ray::between(from, in.position());
  }
  return {in.position(), in.vec(1), query_reach(in), in.flag(), in.enumerator(BackFaces::Never)};
}

ShapeCast any_cast(Values& in) {
  return {in.wild() ? level_shape(in) : solid_shape(in),
          in.pose(),
          in.vec(1),
          query_reach(in),
          in.seldom(4, in.number(0, 0.25f)),
          in.enumerator(StartRule::HitIfClosing)};
}

template <int D>
nd::Ray<D> ray_of_camera(Values& in) {
  if constexpr (D == 3) {
    const ScreenPoint point{in.number(0, 1), in.number(0, 1), in.number(1, 2), in.number(1, 2)};
    const std::array<double, 16> matrix{
        in.number(1, 2), 0, 0, 0, 0, in.number(1, 2), 0, 0, 0, 0, in.number(-2, -1), -1, 0, 0, in.number(-1, 0), 0};
    return nd::Ray<D>::from_screen(point, matrix, in.enumerator(DepthRange::OneToZero));
  } else {
    return any_ray(in);
  }
}

}  // namespace

QueryFilter Game::query_filter() {
  if (in.flag()) return {};
  QueryFilter filter{in.mask(), in.mask(), in.integer(-1, 1), pick_body().value_or(Body()),
                     in.flag(), in.flag(), in.flag()};
  if (in.flag()) {
    filter.predicate = [this](const Collider& collider) {
      const bool outer = std::exchange(in_query_, true);
      trespass();
      in_query_ = outer;
      return collider.id() % 3 != 0;
    };
  }
  return filter;
}

void Game::query_rays() {
  const QueryFilter filter = query_filter();
  const Ray ray = any_ray(in);
  switch (in.below(5)) {
    case 0: return digest(basic().cast_ray(ray, filter));
    case 1: return digest(basic().cast_ray_any(ray, filter));
    case 2: return digest(basic().cast_ray_all(ray, filter));
    case 3: {
      const auto visit = [this](const Hit& hit) {
        const bool outer = std::exchange(in_query_, true);
        react();
        in_query_ = outer;
        digest(hit);
        return !in.one_in(4);
      };
      return basic().cast_ray_each(ray, visit, filter);
    }
    default: {
      std::vector<Ray> rays(size_t(in.below(24)), ray);
      for (Ray& each : rays) each.direction = in.vec(1);
      std::vector<std::optional<Hit>> hits(rays.size() + (in.wild() ? 1 : 0));
      basic().cast_rays(rays, hits, filter);
      return digest(hits);
    }
  }
}

void Game::query_shapes() {
  const QueryFilter filter = query_filter();
  const Pose pose = in.pose();
  const float margin = in.number(0, 0.5f), reach = query_reach(in);
  switch (in.below(8)) {
    case 0: return digest(basic().cast_shape(any_cast(in), filter));
    case 1: return digest(basic().cast_shape_all(any_cast(in), filter));
    case 2: return digest(basic().overlap_point(pose.position, margin, filter));
    case 3: return digest(basic().overlap_box(in.bounds(), filter));
    case 4: return digest(basic().overlap_shape(any_shape(in), pose, filter));
    case 5: return digest(basic().nearest(pose.position, reach, filter));
    case 6: return digest(basic().penetrations(any_shape(in), pose, margin, filter));
    default:
      if (const std::optional<Body> a = pick_body(), b = pick_body(); a && b) {
        digest(basic().overlaps(*a, *b, margin));
        digest(basic().separation(*a, *b, reach));
      }
  }
}

void Game::query_without_world() {
  const Shape shape = any_shape(in), other = any_shape(in);
  const Pose pose = in.pose(), other_pose = in.pose();
  const float margin = in.number(0, 2), reach = query_reach(in);
  // With no world to count a misuse, it would be printed.
  if (in.wildness == 0 && !(shape && other)) return;
  switch (in.below(9)) {
    case 0: return digest(nd::cast_ray(shape, pose, any_ray(in)));
    case 1: {
      const Bounds box = shape.bounds(pose);
      return digest(box, nd::cast_ray(box, ray_of_camera<dimensions>(in)));
    }
    case 2: return digest(nd::cast_shape(shape, pose, any_cast(in)));
    case 3: return digest(nd::overlaps(shape, pose, other_pose.position, margin));
    case 4: return digest(nd::overlaps(shape, pose, other, other_pose, margin));
    case 5: return digest(nd::separation(shape, pose, other_pose.position, reach));
    case 6: return digest(nd::separation(shape, pose, other, other_pose, reach));
    case 7: return digest(nd::penetrations(shape, pose, other, other_pose, margin));
    default: return digest(nd::interpolate(pose, other_pose, margin), nd::rotation_between(Vec{0, 1}, in.vec(1)));
  }
}

void Game::foresee() {
  if (in.flag()) {
    AimOptions options{in.position(), in.position(), in.seldom(2, in.vec(2))};
    const float amount = in.number(0.5f, 8);
    (in.flag() ? options.speed : options.time) = amount;
    options.high_arc = in.flag();
    options.gravity_scale = in.number(0, 2);
    options.linear_damping = in.seldom(2, in.number(0, 1));
    return digest(nd::aim(*world, options));
  }
  const std::optional<Body> body = pick_body();
  // A long flight in short steps is allowed, and slow.
  const TrajectoryOptions options{float(world->options().time_step * in.below(32)), in.maybe(in.vec(8), 2)};
  if (body && in.flag()) return digest(nd::predict_trajectory(*world, *body, options));
  const Projectile projectile{body_options(), in.maybe(solid_shape(in), 2), collider_options()};
  digest(nd::predict_trajectory(*world, projectile, options));
}

}  // namespace tumble::play::TUMBLE_PLAY
