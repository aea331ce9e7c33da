// Jolt behind the load benchmark, at its default settings, with capacities just large enough.
#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <deque>
#include <optional>

#include "engine.hpp"

namespace tumble::bench {
namespace {

class Jolt final : public LoadedEngine {
 public:
  explicit Jolt(const EngineOptions& options) : scratch_(size_t(options.most_bodies) * 4096 + (1 << 20)) {
    pairs_.EnableCollision(1, 0);
    pairs_.EnableCollision(1, 1);
    for (const uint8_t layer : {0, 1}) trees_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
    tree_filter_.emplace(trees_, 2, pairs_, 2);
    const auto most = uint32_t(options.most_bodies);
    system_.Init(most, 0, 3 * most, 3 * most, trees_, *tree_filter_, pairs_);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = options.sleep;
    system_.SetPhysicsSettings(settings);
  }

  void add_box(const Vec& position, const Vec& size, bool dynamic) override {
    const JPH::Shape* shape =
        size == Vec::all(1) ? cube_.GetPtr() : new JPH::BoxShape({size.x / 2, size.y / 2, size.z / 2});
    const JPH::BodyCreationSettings settings(shape, {position.x, position.y, position.z}, JPH::Quat::sIdentity(),
                                             dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, dynamic);
    const JPH::BodyID body = bodies().CreateAndAddBody(settings, JPH::EActivation::Activate);
    if (dynamic) bodies_.push_back(body);
  }
  // A sensor is a whole body here, so the sentry is two that move alike.
  void add_sentry(const Vec& position, const Vec& velocity, float range) override {
    for (const bool sensor : {false, true}) {
      JPH::BodyCreationSettings settings(new JPH::SphereShape(sensor ? range : 0.4f),
                                         {position.x, position.y, position.z}, JPH::Quat::sIdentity(),
                                         JPH::EMotionType::Dynamic, 1);
      settings.mIsSensor = sensor;
      settings.mGravityFactor = settings.mLinearDamping = 0;
      settings.mLinearVelocity = {velocity.x, velocity.y, velocity.z};
      bodies().CreateAndAddBody(settings, JPH::EActivation::Activate);
    }
  }
  bool add_walkers(const std::vector<Vec>& places, const std::vector<float>& heights, int columns,
                   float spacing) override {
    const JPH::HeightFieldShapeSettings ground(heights.data(), JPH::Vec3::sZero(), {spacing, 1, spacing},
                                               uint32_t(columns));
    bodies().CreateAndAddBody(
        {ground.Create().Get(), JPH::Vec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
        JPH::EActivation::DontActivate);
    JPH::CharacterVirtualSettings settings;
    settings.mShape = new JPH::CapsuleShape(0.6f, 0.3f);
    for (const Vec& at : places)
      walkers_.emplace_back(new JPH::CharacterVirtual(&settings, {at.x, at.y, at.z}, JPH::Quat::sIdentity(), &system_));
    return true;
  }
  void remove_oldest() override {
    bodies().RemoveBody(bodies_.front());
    bodies().DestroyBody(bodies_.front());
    bodies_.pop_front();
  }
  void wake_all() override {
    for (const JPH::BodyID body : bodies_) bodies().ActivateBody(body);
  }
  int awake_count() override { return int(system_.GetNumActiveBodies(JPH::EBodyType::RigidBody)); }
  void step() override {
    for (JPH::CharacterVirtual* walker : walkers_) {
      const float falling = walker->IsSupported() ? 0 : walker->GetLinearVelocity().GetY();
      walker->SetLinearVelocity({3, falling - 9.81f / 60, 0});
      walker->ExtendedUpdate(1.0f / 60, system_.GetGravity(), {}, system_.GetDefaultBroadPhaseLayerFilter(1),
                             system_.GetDefaultLayerFilter(1), {}, {}, scratch_);
    }
    system_.Update(1.0f / 60, 1, &scratch_, &jobs_);
  }

 private:
  JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }

  JPH::ObjectLayerPairFilterTable pairs_{2};
  JPH::BroadPhaseLayerInterfaceTable trees_{2, 2};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter_;
  JPH::TempAllocatorImpl scratch_;
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  JPH::RefConst<JPH::Shape> cube_ = new JPH::BoxShape(JPH::Vec3::sReplicate(0.5f));
  std::deque<JPH::BodyID> bodies_;
  std::vector<JPH::Ref<JPH::CharacterVirtual>> walkers_;
};

}  // namespace

std::unique_ptr<LoadedEngine> load_jolt(const EngineOptions& options) {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
  return std::make_unique<Jolt>(options);
}

}  // namespace tumble::bench
