// Jolt behind the `run` command, at its default solver settings, with gyroscopic forces on and no damping.
#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <optional>

#include "runner.hpp"

static JPH::Vec3 vec(Triple t) { return {t[0], t[1], t[2]}; }

// Joined bodies do not collide, as in the other engines.
struct Joined : JPH::GroupFilter {
  std::vector<std::vector<JPH::uint32>> partners;

  bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
    if (a.GetGroupID() >= partners.size()) return true;
    const auto& list = partners[a.GetGroupID()];
    return std::find(list.begin(), list.end(), b.GetGroupID()) == list.end();
  }
};

struct Peer {
  static constexpr int dimensions = 3;
  using Body = JPH::Body*;
  // Every negative group shares the `apart` layer, which is enough for the scenes here.
  enum Layer : JPH::ObjectLayer { fixed, moving, apart, layer_count };

  JPH::ObjectLayerPairFilterTable pairs{layer_count};
  JPH::BroadPhaseLayerInterfaceTable trees{layer_count, 2};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
  JPH::TempAllocatorImpl scratch{512 << 20};
  JPH::JobSystemThreadPool jobs;
  JPH::PhysicsSystem system;
  JPH::Ref<Joined> joined = new Joined;

  Peer(const Json& settings, int threads) : jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1) {
    for (const Layer layer : {fixed, moving, apart}) {
      pairs.EnableCollision(moving, layer);
      trees.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer != fixed));
    }
    pairs.EnableCollision(fixed, apart);
    tree_filter.emplace(trees, 2, pairs, layer_count);
    system.Init(1 << 17, 0, 1 << 17, 1 << 17, trees, *tree_filter, pairs);
    system.SetGravity(vec(triple(settings, "gravity", {0, -9.81f, 0})));
    JPH::PhysicsSettings physics;
    physics.mAllowSleeping = settings.value("sleep", true);
    physics.mMinVelocityForRestitution = settings.value("bounce_threshold", 1.0f);
    system.SetPhysicsSettings(physics);
  }

  static JPH::Ref<JPH::ShapeSettings> make_shape(const Json& collider) {
    const Json& shape = collider["shape"];
    if (shape.contains("triangles")) {
      JPH::TriangleList triangles;
      const auto corner = [&](const Json& i) { return vec(triple(shape["vertices"][i.get<int>()])); };
      for (const Json& t : shape["triangles"]) triangles.emplace_back(corner(t[0]), corner(t[1]), corner(t[2]));
      return new JPH::MeshShapeSettings(triangles);
    }
    JPH::ConvexShapeSettings* convex = nullptr;
    if (shape["type"] == "ball") {
      convex = new JPH::SphereShapeSettings(shape["radius"]);
    } else if (shape["type"] == "box") {
      const JPH::Vec3 half = 0.5f * vec(triple(shape["size"]));
      convex = new JPH::BoxShapeSettings(half, std::min(JPH::cDefaultConvexRadius, half.ReduceMin() / 2));
    } else if (shape["type"] == "capsule") {
      convex = new JPH::CapsuleShapeSettings(shape["length"].get<float>() / 2, shape["radius"]);
    } else if (shape["type"] == "convex") {
      JPH::Array<JPH::Vec3> points;
      for (const Json& point : shape["points"]) points.push_back(vec(triple(point)));
      convex = new JPH::ConvexHullShapeSettings(points);
    } else {
      throw std::runtime_error(shape["type"]);
    }
    convex->mDensity = collider.value("density", 1.0f);
    return convex;
  }

  Body add_body(const Json& json) {
    if (json["colliders"].empty()) return &JPH::Body::sFixedToWorld;
    JPH::StaticCompoundShapeSettings parts;
    for (const Json& collider : json["colliders"])
      parts.AddShape(vec(triple(collider, "position")), JPH::Quat::sIdentity(), make_shape(collider).GetPtr());
    const Json& surface = json["colliders"][0];
    const std::string type = json.value("type", "dynamic");
    using Motion = JPH::EMotionType;
    JPH::BodyCreationSettings def;
    def.SetShape(parts.Create().Get());
    def.mMotionType = type == "static" ? Motion::Static : type == "kinematic" ? Motion::Kinematic : Motion::Dynamic;
    def.mObjectLayer = type == "static" ? fixed : surface.value("group", 0) < 0 ? apart : moving;
    def.mPosition = vec(triple(json, "position"));
    if (json.contains("rotation"))
      def.mRotation = JPH::Quat(JPH::Vec4(vec(triple(json["rotation"])), json["rotation"][3])).Normalized();
    def.mLinearVelocity = vec(triple(json, "velocity"));
    def.mAngularVelocity = vec(triple(json, "angular_velocity"));
    def.mLinearDamping = json.value("linear_damping", 0.0f);
    def.mAngularDamping = 0;
    def.mApplyGyroscopicForce = true;
    def.mFriction = surface.value("friction", 0.5f);
    def.mRestitution = surface.value("restitution", 0.0f);
    if (json.value("bullet", false)) def.mMotionQuality = JPH::EMotionQuality::LinearCast;
    if (json.contains("mass")) {
      def.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
      def.mMassPropertiesOverride.mMass = json["mass"];
    }
    const Body body = system.GetBodyInterface().CreateBody(def);
    system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
    if (system.GetNumBodies() % 2048 == 0) system.OptimizeBroadPhase();
    return body;
  }

  void add_joint(Body a, Body b, const Json& json) {
    const JPH::Vec3 anchor = vec(triple(json["anchor"])), axis = vec(triple(json, "axis", {0, 0, 1})).Normalized();
    const float torque = json.contains("motor") ? json["motor"]["max_force"].get<float>() : 0;
    if (json["type"] == "fixed") {
      JPH::FixedConstraintSettings def;
      def.mPoint1 = def.mPoint2 = anchor;
      system.AddConstraint(def.Create(*a, *b));
    } else if (json["type"] == "hinge") {
      JPH::HingeConstraintSettings def;
      def.mPoint1 = def.mPoint2 = anchor;
      def.mHingeAxis1 = def.mHingeAxis2 = axis;
      def.mNormalAxis1 = def.mNormalAxis2 = axis.GetNormalizedPerpendicular();
      if (json.contains("limits")) {
        def.mLimitsMin = json["limits"][0];
        def.mLimitsMax = json["limits"][1];
      }
      def.mMotorSettings.SetTorqueLimit(torque);
      auto* hinge = static_cast<JPH::HingeConstraint*>(def.Create(*a, *b));
      if (json.contains("motor")) {
        hinge->SetMotorState(JPH::EMotorState::Velocity);
        hinge->SetTargetAngularVelocity(json["motor"].value("speed", 0.0f));
      }
      system.AddConstraint(hinge);
    } else if (json.contains("cone")) {
      JPH::SwingTwistConstraintSettings def;
      def.mPosition1 = def.mPosition2 = anchor;
      def.mTwistAxis1 = def.mTwistAxis2 = axis;
      def.mPlaneAxis1 = def.mPlaneAxis2 = axis.GetNormalizedPerpendicular();
      def.mNormalHalfConeAngle = def.mPlaneHalfConeAngle = json["cone"];
      def.mTwistMinAngle = json.at("twist")[0];
      def.mTwistMaxAngle = json.at("twist")[1];
      def.mMaxFrictionTorque = torque;
      system.AddConstraint(def.Create(*a, *b));
    } else {
      JPH::PointConstraintSettings def;
      def.mPoint1 = def.mPoint2 = anchor;
      system.AddConstraint(def.Create(*a, *b));
    }
    if (a == &JPH::Body::sFixedToWorld) return;
    const JPH::uint32 first = a->GetID().GetIndex(), second = b->GetID().GetIndex();
    joined->partners.resize(system.GetNumBodies());
    joined->partners[first].push_back(second);
    joined->partners[second].push_back(first);
    for (const Body body : {a, b}) body->SetCollisionGroup({joined, body->GetID().GetIndex(), 0});
  }

  void ready() { system.OptimizeBroadPhase(); }
  void step(float dt, int substeps) {
    if (system.Update(dt, std::max(1, substeps / 4), &scratch, &jobs) != JPH::EPhysicsUpdateError::None)
      throw std::runtime_error("capacity");
  }

  static Json state(Body body) {
    const auto list = [](JPH::Vec3 v) { return Json{v.GetX(), v.GetY(), v.GetZ()}; };
    const JPH::Quat q = body->GetRotation();
    return {{"position", list(body->GetPosition())},
            {"rotation", {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}},
            {"velocity", list(body->GetLinearVelocity())},
            {"angular_velocity", list(body->GetAngularVelocity())},
            {"awake", body->IsActive()}};
  }
};

int main(int argc, char** argv) {
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  return run<Peer>(argc, argv);
}
