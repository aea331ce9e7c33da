// Box3D, at its default settings and with its static tree rebuilt.
#include <box3d/box3d.h>

#include "bench.hpp"

namespace tumble::bench {
namespace {

b3Vec3 vec(const Vec& v) { return {v.x, v.y, v.z}; }

std::vector<b3Vec3> vecs(const std::vector<Vec>& points) {
  std::vector<b3Vec3> converted;
  for (const Vec& point : points) converted.push_back(vec(point));
  return converted;
}

class Box3d final : public Engine {
 public:
  explicit Box3d(const Scene& scene) : rays_(scene.rays) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = {};
    world_ = b3CreateWorld(&def);
    for (const Object& object : scene.objects) add(object);
    if (!scene.ground.empty()) add_ground(scene);
    b3World_RebuildStaticTree(world_);
    b3World_Step(world_, 1.0f / 60, 4);
  }
  ~Box3d() override {
    b3DestroyWorld(world_);
    for (auto* hull : hulls_) b3DestroyHull(hull);
    if (mesh_ != nullptr) b3DestroyMesh(mesh_);
  }

  void cast(std::span<float> fractions) override {
    const b3QueryFilter filter = b3DefaultQueryFilter();
    for (size_t i = 0; i < rays_.size(); ++i) {
      const b3RayResult result =
          b3World_CastRayClosest(world_, vec(rays_[i].origin), vec(rays_[i].translation), filter);
      fractions[i] = result.hit ? result.fraction : 1;
    }
  }

 private:
  void add(const Object& object) {
    b3BodyDef body_def = b3DefaultBodyDef();
    body_def.type = object.dynamic ? b3_dynamicBody : b3_staticBody;
    body_def.position = vec(object.position);
    body_def.rotation = {vec(core::vector_part(object.rotation)), object.rotation.w};
    const b3BodyId body = b3CreateBody(world_, &body_def);
    const b3ShapeDef def = b3DefaultShapeDef();
    if (object.kind == Object::Ball) {
      const b3Sphere sphere{{}, object.half.x};
      b3CreateSphereShape(body, &def, &sphere);
    } else if (object.kind == Object::Capsule) {
      const b3Capsule capsule{{0, -object.half.y, 0}, {0, object.half.y, 0}, object.half.x};
      b3CreateCapsuleShape(body, &def, &capsule);
    } else if (object.kind == Object::Box) {
      const b3BoxHull box = b3MakeBoxHull(object.half.x, object.half.y, object.half.z);
      b3CreateHullShape(body, &def, &box.base);
    } else {
      const std::vector<b3Vec3> points = vecs(object.points);
      b3CreateHullShape(body, &def, hulls_.emplace_back(b3CreateHull(points.data(), int(points.size()), 64)));
    }
  }

  void add_ground(const Scene& scene) {
    std::vector<b3Vec3> points = vecs(scene.ground);
    std::vector<int32_t> indices;
    for (const auto& triangle : scene.triangles) indices.insert(indices.end(), triangle.begin(), triangle.end());
    b3MeshDef mesh{};
    mesh.vertices = points.data();
    mesh.vertexCount = int(points.size());
    mesh.indices = indices.data();
    mesh.triangleCount = int(scene.triangles.size());
    mesh_ = b3CreateMesh(&mesh, nullptr, 0);
    const b3BodyDef body_def = b3DefaultBodyDef();
    const b3ShapeDef def = b3DefaultShapeDef();
    b3CreateMeshShape(b3CreateBody(world_, &body_def), &def, mesh_, {1, 1, 1});
  }

  b3WorldId world_;
  std::span<const Segment> rays_;
  std::vector<b3HullData*> hulls_;
  b3MeshData* mesh_ = nullptr;
};

}  // namespace

std::unique_ptr<Engine> make_box3d(const Scene& scene) { return std::make_unique<Box3d>(scene); }

}  // namespace tumble::bench
