// Jolt, with its broad phase optimised and its lock-free queries. Unlike the others, it finds normals on demand.
// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "bench.hpp"

namespace tumble::bench {
namespace {

JPH::Vec3 vec(const Vec& v) { return {v.x, v.y, v.z}; }

JPH::ShapeRefC shape_of(const Object& object) {
  if (object.kind == Object::Ball) return new JPH::SphereShape(object.half.x);
  if (object.kind == Object::Box) return new JPH::BoxShape(vec(object.half));
  if (object.kind == Object::Capsule) return new JPH::CapsuleShape(object.half.y, object.half.x);
  JPH::Array<JPH::Vec3> points;
  for (const Vec& point : object.points) points.push_back(vec(point));
  return JPH::ConvexHullShapeSettings(points).Create().Get().GetPtr();
}

JPH::ShapeRefC ground_of(const Scene& scene) {
  JPH::VertexList vertices;
  JPH::IndexedTriangleList triangles;
  for (const Vec& point : scene.ground) vertices.emplace_back(point.x, point.y, point.z);
  for (const auto& [a, b, c] : scene.triangles) triangles.emplace_back(a, b, c, 0);
  return JPH::MeshShapeSettings(vertices, triangles).Create().Get().GetPtr();
}

class Jolt final : public Engine {
 public:
  Jolt(const Scene& scene, bool with_normals) : rays_(scene.rays), with_normals_(with_normals) {
    for (const JPH::uint8 layer : {0, 1}) layers_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
    filter_ = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(layers_, 2, pairs_, 2);
    system_.Init(JPH::uint(scene.objects.size() + 1), 0, 1024, 1024, layers_, *filter_, pairs_);
    for (const Object& object : scene.objects) add(shape_of(object), object);
    if (!scene.ground.empty()) add(ground_of(scene), {});
    system_.OptimizeBroadPhase();
  }

  void cast(std::span<float> fractions) override {
    const JPH::NarrowPhaseQuery& query = system_.GetNarrowPhaseQueryNoLock();
    for (size_t i = 0; i < rays_.size(); ++i) {
      JPH::RayCastResult result;
      const JPH::RRayCast ray{JPH::RVec3(vec(rays_[i].origin)), vec(rays_[i].translation)};
      fractions[i] = query.CastRay(ray, result) ? result.mFraction : 1;
      if (!with_normals_ || result.mBodyID.IsInvalid()) continue;
      const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(result.mBodyID);
      normal_ = body->GetWorldSpaceSurfaceNormal(result.mSubShapeID2, ray.GetPointOnRay(result.mFraction));
    }
  }

 private:
  void add(const JPH::Shape* shape, const Object& object) {
    const auto [x, y, z, w] = object.rotation;
    const JPH::BodyCreationSettings settings(
        shape, JPH::RVec3(vec(object.position)), JPH::Quat(x, y, z, w).Normalized(),
        object.dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, object.dynamic);
    system_.GetBodyInterfaceNoLock().CreateAndAddBody(settings, JPH::EActivation::DontActivate);
    // Bodies that are added one by one use up the tree's nodes.
    if (system_.GetNumBodies() % 1024 == 0) system_.OptimizeBroadPhase();
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectLayerPairFilterTable pairs_{2};
  std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> filter_;
  JPH::PhysicsSystem system_;
  std::span<const Segment> rays_;
  bool with_normals_;
  JPH::Vec3 normal_ = JPH::Vec3::sZero();
};

}  // namespace

std::unique_ptr<Engine> make_jolt(const Scene& scene, bool with_normals) {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
  }
  return std::make_unique<Jolt>(scene, with_normals);
}

}  // namespace tumble::bench
