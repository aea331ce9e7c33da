// Box2D, at its default settings and with its static tree rebuilt.
#include <box2d/box2d.h>

#include "bench.hpp"

namespace tumble::bench {
namespace {

b2Vec2 vec(const Vec& v) { return {v.x, v.y}; }

class Box2d final : public Engine {
 public:
  explicit Box2d(const Scene& scene) : rays_(scene.rays) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = {};
    world_ = b2CreateWorld(&def);
    for (const Object& object : scene.objects) add(object);
    if (!scene.ground.empty()) add_ground(scene.ground);
    b2World_RebuildStaticTree(world_);
    b2World_Step(world_, 1.0f / 60, 4);
  }
  ~Box2d() override { b2DestroyWorld(world_); }

  void cast(std::span<float> fractions) override {
    const b2QueryFilter filter = b2DefaultQueryFilter();
    for (size_t i = 0; i < rays_.size(); ++i) {
      const b2RayResult result =
          b2World_CastRayClosest(world_, vec(rays_[i].origin), vec(rays_[i].translation), filter);
      fractions[i] = result.hit ? result.fraction : 1;
    }
  }

 private:
  void add(const Object& object) const {
    b2BodyDef body_def = b2DefaultBodyDef();
    body_def.type = object.dynamic ? b2_dynamicBody : b2_staticBody;
    body_def.position = vec(object.position);
    body_def.rotation = {object.rotation.cos, object.rotation.sin};
    const b2BodyId body = b2CreateBody(world_, &body_def);
    const b2ShapeDef def = b2DefaultShapeDef();
    if (object.kind == Object::Ball) {
      const b2Circle circle{{}, object.half.x};
      b2CreateCircleShape(body, &def, &circle);
    } else if (object.kind == Object::Capsule) {
      const b2Capsule capsule{{0, -object.half.y}, {0, object.half.y}, object.half.x};
      b2CreateCapsuleShape(body, &def, &capsule);
    } else if (object.kind == Object::Box) {
      const b2Polygon box = b2MakeBox(object.half.x, object.half.y);
      b2CreatePolygonShape(body, &def, &box);
    } else {
      std::vector<b2Vec2> points;
      for (const Vec& point : object.points) points.push_back(vec(point));
      const b2Hull hull = b2ComputeHull(points.data(), int(points.size()));
      const b2Polygon polygon = b2MakePolygon(&hull, 0);
      b2CreatePolygonShape(body, &def, &polygon);
    }
  }

  /// Its chains face right and skip their end edges.
  void add_ground(const std::vector<Vec>& ground) const {
    std::vector<b2Vec2> points{vec(ground.back() + Vec{1, 0})};
    for (size_t i = ground.size(); i-- > 0;) points.push_back(vec(ground[i]));
    points.push_back(vec(ground.front() - Vec{1, 0}));
    const b2BodyDef body_def = b2DefaultBodyDef();
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = points.data();
    chain.count = int(points.size());
    b2CreateChain(b2CreateBody(world_, &body_def), &chain);
  }

  b2WorldId world_;
  std::span<const Segment> rays_;
};

}  // namespace

std::unique_ptr<Engine> make_box2d(const Scene& scene) { return std::make_unique<Box2d>(scene); }

}  // namespace tumble::bench
