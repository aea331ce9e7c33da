// The wide solver, as its driver sees it: passes over ranges of blocks whose layout only the kernels know.
#pragma once

#include <cstddef>

#include "dynamics/joints/tables.hpp"
#include "dynamics/rows.hpp"
#include "tumble/machine.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A velocity as the solver keeps it. The spin is scaled by the body's InertiaRoot.
template <class T>
struct TUMBLE_ROW(T) VelocityOf {
  VecOf<T> linear;
  AngularOf<T> spin{};
};

/// What contacts read and write of a body, in one cache line.
struct alignas(2 * sizeof(VelocityOf<float>)) SolverBody {
  VelocityOf<float> velocity;
  /// The velocity with which it last moved. Before the first substep, the sum of the warm-start impulses.
  VelocityOf<float> drift;
};

/// A body as the step found it.
template <class T>
struct TUMBLE_ROW(T) FrameOf {
  PlacementOf<T> at;
  VecOf<T> inverse_mass;
  InertiaRootOf<T> root;
};

/// How far a body has come in this step.
template <class T>
struct TUMBLE_ROW(T) ProgressOf {
  VecOf<T> shift;
  RotationOf<T> rotation;
};

/// A constraint as a damped spring, integrated implicitly (Catto, "Soft Constraints", 2011).
template <class T>
struct SoftnessOf {
  T bias_rate{};
  T mass_scale{1.0f};
  T impulse_scale{};
};

/// exp(-x), from a series that never goes negative.
template <class T>
TUMBLE_INLINE T decay(T x) {
  return T(1.0f) / (T(1.0f) + x * (T(1.0f) + x * (T(0.5f) + x * (1.0f / 6))));
}

/// The figures of one step.
struct SolverSettings {
  Vec gravity;
  float time_step;
  float substep;
  float warm_scale;  ///< This substep's length over that of the last step.
  SoftnessOf<float> contact_softness;
  SoftnessOf<float> anchored_softness;
  SoftnessOf<float> joint_softness;
  float max_push_speed;
  float bounce_threshold;
  float slop;
  float sleep_speed;
};

/// Constraints of one colour and kind that go through a kernel together.
struct Batch {
  uint32_t first;  ///< In the schedule's list of contacts or joints.
  uint32_t count;
};

/// Flags of a body after its step.
enum Outcome : uint8_t { Strayed = 1, Overflowed = 2 };

/// One group of islands being solved. Bodies are named by their slot in it.
struct SolverContext {
  SolverSettings settings;

  // The world's tables.
  Motion* motions;
  const Response* responses;
  float* idle_times;
  const Contact* contacts;
  const ContactExtras* contact_extras;
  ContactImpulses* contact_impulses;
  const JointAnchors* joint_anchors;
  PivotMemory* pivot_memories;
  const JointSetup* joint_setups;
  const Drive* joint_drives;
  JointMemory* joint_memories;

  // The schedule.
  const uint32_t* slot_of_body;
  const uint32_t* bodies;
  uint32_t body_count;
  const ContactEntry* contact_entries;
  const Batch* contact_batches;
  const JointEntry* joint_entries;
  const Batch* joint_batches;
  /// For each batch of joints, how many before it are not of pivots, counted from anywhere.
  const uint32_t* joint_row_batches;

  // Working memory. The arrays by slot are padded to whole blocks.
  SolverBody* solver_bodies;
  FrameOf<float>* frames;
  ProgressOf<float>* progress;  ///< Null unless something in the group reads it.
  /// Accelerations that change from one substep to the next, or null.
  VelocityOf<float>* accelerations;
  uint8_t* outcomes;
  void* body_blocks;
  void* contact_blocks;
  void* joint_blocks;
};

/// Which pass over which blocks.
struct Pass {
  const SolverContext& context;
  uint32_t begin;
  uint32_t end;
  int substep;
};

struct BodyKernels {
  int lanes;
  size_t block_size;
  void (*prepare)(const Pass&);
  /// Adds gravity, forces and the last substep's constraint impulses. Bounces happen between its two halves.
  void (*kick)(const Pass&);
  void (*first_half_kick)(const Pass&);
  void (*second_half_kick)(const Pass&);
  void (*drift)(const Pass&);
  void (*finish)(const Pass&);
};

struct ContactKernels {
  size_t block_size;
  /// Returns whether any contact can bounce.
  bool (*prepare)(const Pass&);
  /// Returns whether any did.
  bool (*bounce)(const Pass&);
  void (*solve)(const Pass&);
  void (*relax)(const Pass&);
  void (*finish)(const Pass&);
};

struct JointKernels {
  size_t pivot_block_size;
  size_t row_block_size;
  void (*prepare)(const Pass&);
  void (*solve)(const Pass&);
  void (*relax)(const Pass&);
  void (*finish)(const Pass&);
};

const BodyKernels& body_kernels_for(Simd simd);
const ContactKernels& contact_kernels_for(Simd simd);
const JointKernels& joint_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
