// A world of Jolt's on one thread, at its default settings. Layer 0 is static, and layer 1 moves.
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <optional>
#include <vector>

namespace tumble::bench {

class JoltWorld {
 public:
  /// Before any is made.
  static void start() {
    if (JPH::Factory::sInstance != nullptr) return;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }

 protected:
  JoltWorld(uint32_t most_bodies, bool sleep) : scratch_(size_t{most_bodies} * 4096 + (1 << 20)) {
    pairs_.EnableCollision(1, 0);
    pairs_.EnableCollision(1, 1);
    for (const uint8_t layer : {0, 1}) trees_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
    tree_filter_.emplace(trees_, 2, pairs_, 2);
    system_.Init(most_bodies, 0, 3 * most_bodies, 3 * most_bodies, trees_, *tree_filter_, pairs_);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = sleep;
    system_.SetPhysicsSettings(settings);
  }

  JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }
  void add_static(const JPH::Shape* shape) {
    bodies().CreateAndAddBody({shape, JPH::Vec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
                              JPH::EActivation::DontActivate);
  }
  void add_heights(const std::vector<float>& heights, int columns, float spacing) {
    add_static(
        JPH::HeightFieldShapeSettings(heights.data(), JPH::Vec3::sZero(), {spacing, 1, spacing}, uint32_t(columns))
            .Create()
            .Get());
  }
  void update() { system_.Update(1.0f / 60, 1, &scratch_, &jobs_); }

  JPH::ObjectLayerPairFilterTable pairs_{2};
  JPH::BroadPhaseLayerInterfaceTable trees_{2, 2};
  std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter_;
  JPH::TempAllocatorImpl scratch_;
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
};

}  // namespace tumble::bench
