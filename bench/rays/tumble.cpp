// Tumble, through its public API.
#include "tumble/tumble.hpp"

#include "bench.hpp"

namespace tumble::bench {
namespace {

using Shape = nd::Shape<dim>;

Shape shape_of(const Object& object) {
  switch (object.kind) {
    case Object::Ball: return Shape::ball(object.half.x);
    case Object::Box: return Shape::box(object.half * 2);
    case Object::Capsule: return Shape::capsule(object.half.x, 2 * object.half.y);
    default: return *Shape::convex(object.points);
  }
}

Shape ground_of(const Scene& scene) {
#if TUMBLE_DIMENSIONS == 2
  return *Shape::chain(scene.ground, {.one_sided = true});
#else
  return *Shape::mesh(scene.ground, scene.triangles, {.one_sided = true});
#endif
}

class Tumble final : public Engine {
 public:
  Tumble(const Scene& scene, size_t batch_size, Simd simd)
      : world_({.gravity = Vec{}, .simd = simd}), hits_(batch_size) {
    for (const Object& object : scene.objects) {
      const BodyType type = object.dynamic ? BodyType::Dynamic : BodyType::Static;
      world_.add_body({.type = type, .position = core::to_position(object.position), .rotation = object.rotation})
          .add_collider(shape_of(object));
    }
    if (!scene.ground.empty()) world_.add_body({.type = BodyType::Static}).add_collider(ground_of(scene));
    world_.step();
    // The peers pass over a shape that holds the origin.
    for (const auto& [origin, translation] : scene.rays) {
      rays_.push_back({core::to_position(origin), translation, length(translation), false});
    }
  }

  void cast(std::span<float> fractions) override {
    for (size_t i = 0; hits_.empty() && i < rays_.size(); ++i) {
      const auto hit = world_.cast_ray(rays_[i]);
      fractions[i] = hit ? hit->fraction : 1;
    }
    for (size_t first = 0; !hits_.empty() && first < rays_.size(); first += hits_.size()) {
      const size_t count = std::min(hits_.size(), rays_.size() - first);
      world_.cast_rays(std::span(rays_).subspan(first, count), std::span(hits_).first(count));
      for (size_t i = 0; i < count; ++i) fractions[first + i] = hits_[i] ? hits_[i]->fraction : 1;
    }
  }

 private:
  nd::World<dim> world_;
  std::vector<nd::Ray<dim>> rays_;
  std::vector<std::optional<nd::Hit<dim>>> hits_;
};

}  // namespace

std::unique_ptr<Engine> make_tumble(const Scene& scene, size_t batch_size, Simd simd) {
  return std::make_unique<Tumble>(scene, batch_size, simd);
}

}  // namespace tumble::bench
