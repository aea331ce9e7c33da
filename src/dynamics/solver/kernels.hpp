// What all the solver's kernels share: a group's bodies, the figures of a step, and the passes over the bodies.
#pragma once

#include <cstddef>

#include "dynamics/contacts/rows.hpp"
#include "tumble/machine.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A velocity as the solver keeps it. The spin is scaled by the body's InertiaRoot.
template <class T>
struct TUMBLE_ROW(T) VelocityOf {
  VecOf<T> linear;
  AngularOf<T> spin{};
};

/// A body's degrees of freedom: the linear ones first.
inline constexpr int freedoms = dim == 2 ? 3 : 6;

/// A 2D angular quantity is its own only component.
template <class T>
TUMBLE_INLINE auto& component(T& angular, [[maybe_unused]] int axis) {
  if constexpr (dim == 2)
    return angular;
  else
    return angular[axis];
}

template <class Velocity>
TUMBLE_INLINE auto& freedom(Velocity& velocity, int index) {
  return index < dim ? velocity.linear[index] : component(velocity.spin, index - dim);
}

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
  T length_scale{};
};

/// How far a body has come in this step.
template <class T>
struct TUMBLE_ROW(T) ProgressOf : AttitudeOf<T> {
  VecOf<T> shift;
};

/// A constraint as a damped spring, integrated implicitly (Catto, "Soft Constraints", 2011).
template <class T>
struct SoftnessOf {
  T bias_rate{};
  T mass_scale{1.0f};
  T impulse_scale{};
  T recovery{1.0f};  ///< The share that it takes of a push beyond what bears its load.
  T give{};          ///< How far it gives at rest, for each unit of speed that its impulse adds in a substep.
};

/// The speed at which a soft joint mends its error: `closing`, less what it yields to its load.
template <class T>
TUMBLE_INLINE T soft_target(T closing, T slack, T recovery) {
  const T surplus = closing - slack;
  return select(surplus * closing > T(0.0f), surplus * recovery, surplus);
}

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
  float substep_rate;  ///< One over that.
  int substeps;
  float reference_substep;  ///< The world's, which stays longer for a while after a longer step.
  // Stored impulses are those of one of the world's substeps, whatever an island takes.
  float warm_scale;   ///< From stored impulses to this substep's.
  float store_scale;  ///< And back.
  float carry;        ///< The share of the stored impulses that outlasts a short step.
  SoftnessOf<float> contact_softness;
  SoftnessOf<float> anchored_softness;
  SoftnessOf<float> loop_softness;
  float joint_rate;  ///< From a tree joint's error to the speed that mends it.
  float servo_frequency;
  float meter;
  /// Friction acts before the drift as well as after it. That costs a fifth more, and without it a tall wall hums.
  bool early_friction;
  float tolerance;
  float max_push_speed;
  float bounce_threshold;
  float slop;
};

/// Constraints of one colour and kind that go through a kernel together.
struct Batch {
  uint32_t first;  ///< In its set's list of entries.
  uint32_t count;
};

/// Flags of a body after its step.
enum Outcome : uint8_t { Deflected = 1, Overflowed = 2 };

/// Flags of a body for the review of its effort, and from it.
enum ReviewFlag : uint8_t {
  Unsettled = 1,  ///< Its direct solves ran out of steps.
  Untried = 2,    ///< Its island has a body that is.
};

/// One group of islands being solved. Bodies are named by their slot in it.
struct SolverContext {
  SolverSettings settings;

  /// While no error is above this, no island of the group needs a review for that.
  float alarm;

  // The world's tables.
  Motion* motions;
  const Response* responses;
  float* idle_times;

  const uint32_t* slot_of_body;
  const uint32_t* bodies;
  uint32_t body_count;

  // Working memory. The arrays by slot are padded to whole blocks.
  SolverBody* solver_bodies;
  FrameOf<float>* frames;
  ProgressOf<float>* progress;  ///< Null unless something in the group reads it.
  /// Accelerations that change from one substep to the next, or null.
  VelocityOf<float>* accelerations;
  uint8_t* outcomes;
  /// 1 for a body whose island will be solved again, so that nothing of it may be stored.
  uint8_t* deferred;
  uint8_t* review_flags;
  void* body_blocks;
};

/// Which pass over which blocks.
template <class Context>
struct PassOver {
  const Context& context;
  uint32_t begin;
  uint32_t end;
  int substep;
};
using Pass = PassOver<SolverContext>;

struct BodyKernels {
  int lanes;
  size_t block_size;
  void (*prepare)(const Pass&);
  /// Adds gravity, forces and the last substep's constraint impulses. Bounces happen between its two halves.
  void (*kick)(const Pass&);
  void (*first_half_kick)(const Pass&);
  void (*second_half_kick)(const Pass&);
  void (*drift)(const Pass&);
  /// Leaves in `drift` what the constraints added in the last substep.
  void (*measure)(const Pass&);
  void (*finish)(const Pass&);
};

const BodyKernels& body_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
