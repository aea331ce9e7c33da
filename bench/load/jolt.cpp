// Jolt behind the load benchmark, at its default settings, with capacities just large enough.
#include "../jolt_world.hpp"
// Jolt.h must come first.
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <deque>

#include "engine.hpp"

namespace tumble::bench {
namespace {

class Jolt final : public LoadedEngine, JoltWorld {
 public:
  explicit Jolt(const EngineOptions& options) : JoltWorld(uint32_t(options.most_bodies), options.sleep) {}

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
    add_heights(heights, columns, spacing);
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
    update();
  }

 private:
  JPH::RefConst<JPH::Shape> cube_ = new JPH::BoxShape(JPH::Vec3::sReplicate(0.5f));
  std::deque<JPH::BodyID> bodies_;
  std::vector<JPH::Ref<JPH::CharacterVirtual>> walkers_;
};

}  // namespace

std::unique_ptr<LoadedEngine> load_jolt(const EngineOptions& options) {
  JoltWorld::start();
  return std::make_unique<Jolt>(options);
}

}  // namespace tumble::bench
