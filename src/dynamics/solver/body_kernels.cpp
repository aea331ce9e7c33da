// Integration: each substep kicks the velocities and, after the constraints have had their say, drifts the poses.
//
// Warm starting needs no pass over the constraints. All that they added to a body's velocity in one substep is the sum
// of their impulses, so the next kick simply adds it again.
#include "base/read_ahead.hpp"
#include "dynamics/solver/wide_bodies.hpp"

#if TUMBLE_DIMENSIONS == 2
#include "dynamics/solver/2d/gyroscope.hpp"
#else
#include "dynamics/solver/3d/gyroscope.hpp"
#endif

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

struct BodyBlock {
  Velocity applied;  ///< What gravity and forces add in a substep.
  Wide linear_decay;
  Wide angular_decay;
  Velocity unconstrained;  ///< The velocity without this substep's constraint impulses.
  InertiaRootOf<Wide> root;
  WideVec shift;
  WideRotation rotation;
  Wide turn;  ///< 2D only.
  Wide max_speed;
  Gyroscope gyroscope;
  WideAngular torque;
  Velocity half_kick;  ///< Only between the halves of a split kick, as is `warm`.
  Velocity warm;
  Velocity start;
  WideAngular start_spin;  ///< Not scaled.
  Wide max_extent;
  Wide idle_speed;
  Wide sweep_distance;
};

/// The bodies of one block, which lie side by side.
struct Rows {
  TUMBLE_INLINE Rows(const SolverContext& context, uint32_t index)
      : block(static_cast<BodyBlock*>(context.body_blocks)[index]),
        first(index * lanes),
        bodies(context.solver_bodies + first) {}

  template <BodyField Field>
  [[nodiscard]] TUMBLE_INLINE Velocity read() const {
    return gather<Velocity>([this](int lane) { return &(bodies[lane].*Field); });
  }
  template <BodyField Field>
  TUMBLE_INLINE void write(const Velocity& value) const {
    scatter([this](int lane) { return &(bodies[lane].*Field); }, value);
  }
  TUMBLE_INLINE void find_bodies(const SolverContext& context, uint32_t* body) const {
    for (int lane = 0; lane < lanes; ++lane)
      body[lane] = context.bodies[first + lane_item(lane, context.body_count - first)];
  }
  TUMBLE_INLINE void publish_progress(const SolverContext& context) const {
    ProgressOf<float>* rows = context.progress;
    if (rows == nullptr) return;
    scatter([&](int lane) { return rows + first + lane; },
            ProgressOf<Wide>{AttitudeOf<Wide>::of(block.rotation, block.root), block.shift});
  }

  BodyBlock& block;
  size_t first;
  SolverBody* bodies;
};

void prepare(const Pass& pass) {
  const SolverContext& context = pass.context;
  const Wide h = context.settings.substep;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const Rows rows(context, index);
    BodyBlock& block = rows.block;
    uint32_t body[lanes];
    rows.find_bodies(context, body);
    for (int lane = 0; lane < lanes; ++lane) {
      const uint32_t later = context.bodies[min(uint32_t(rows.first) + 2 * lanes + lane, context.body_count - 1)];
      read_ahead(context.motions[later]);
      read_ahead(context.responses[later]);
    }
    const MotionOf<Wide> motion = gather(context.motions, body);
    const ResponseOf<Wide> response = gather(context.responses, body);

    block.root = InertiaRootOf<Wide>::of(response.spin, motion.at.rotation);
    const WideVec gravity = cast<Wide>(context.settings.gravity) * response.gravity_scale;
    block.applied =
        Velocity{gravity + response.force * response.inverse_mass, block.root.scaled_axis(response.torque)} * h;
    block.linear_decay = decay(response.linear_damping * h);
    block.angular_decay = decay(response.angular_damping * h);
    block.shift = {};
    block.turn = 0.0f;
    block.rotation = motion.at.rotation;
    block.torque = response.torque;
    block.max_speed = response.max_speed;
    block.gyroscope.prepare(response.spin);
    block.start = {motion.velocity, scaled_spin(response.spin, motion.at.rotation, motion.spin)};
    block.start_spin = block.root.spin(block.start.spin);
    block.max_extent = response.max_extent;
    block.idle_speed = response.sleep_speed;
    block.sweep_distance = response.sweep_distance;

    rows.write<&SolverBody::velocity>(block.start);
    rows.write<&SolverBody::drift>({});
    scatter([&](int lane) { return context.frames + rows.first + lane; },
            FrameOf<Wide>{motion.at, response.inverse_mass, block.root, response.length_scale});
    rows.publish_progress(context);
  }
}

/// v' = decay v + h (g + F / m) + warm, and likewise for the spin. `warm` is what the constraints added in the last
/// substep, so it warm-starts them all at once. Bounces come between the two halves, as in leapfrog, and so see the
/// speed at the middle of the substep.
template <bool FirstHalf, bool SecondHalf>
void kick(const Pass& pass) {
  const SolverContext& context = pass.context;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const Rows rows(context, index);
    BodyBlock& block = rows.block;
    Velocity velocity = rows.read<&SolverBody::velocity>(), warm, half_kick;
    if constexpr (FirstHalf) {
      warm = pass.substep == 0 ? rows.read<&SolverBody::drift>() : velocity - block.unconstrained;
      Velocity applied = block.applied;
      if (context.accelerations != nullptr) {
        const auto extra = gather<Velocity>([&](int lane) { return context.accelerations + rows.first + lane; });
        applied = applied + extra * context.settings.substep;
      }
      half_kick = applied * 0.5f;
      velocity = Velocity{velocity.linear * block.linear_decay, velocity.spin * block.angular_decay} + half_kick;
    } else {
      warm = block.warm;
      half_kick = block.half_kick;
    }
    if constexpr (SecondHalf) {
      // Only now, since a bounce would take the repeat of an impact's impulse for a real speed.
      block.unconstrained = velocity + half_kick;
      velocity = block.unconstrained + warm;
    } else {
      block.warm = warm;
      block.half_kick = half_kick;
    }
    rows.write<&SolverBody::velocity>(velocity);
  }
}

TUMBLE_INLINE WideVec limited(const WideVec& velocity, Wide max_speed) {
  const Wide speed = length(velocity);
  return select(speed > max_speed, velocity * (max_speed / speed), velocity);
}

/// x' = x + h v, and q' = exp(h ω) q. A body whose inertia turns with it goes by `Gyroscope`.
void drift(const Pass& pass) {
  const SolverContext& context = pass.context;
  const Wide h = context.settings.substep;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const Rows rows(context, index);
    BodyBlock& block = rows.block;
    Velocity velocity = rows.read<&SolverBody::velocity>();
    if (any(length_squared(velocity.linear) > square(block.max_speed))) {
      velocity.linear = select(length_squared(velocity.linear) > square(block.max_speed),
                               limited(velocity.linear, block.max_speed), velocity.linear);
    }
    rows.write<&SolverBody::drift>(velocity);
    block.shift += velocity.linear * h;

    if (dim == 3 && any(block.gyroscope.acts())) {
      const WideAngular change = block.gyroscope.turn(block.rotation, block.root, velocity.spin, h);
      block.applied.spin = block.root.scaled_axis(block.torque) * h;
      block.unconstrained.spin = block.unconstrained.spin + change;
      velocity = rows.read<&SolverBody::velocity>();
      rows.write<&SolverBody::velocity>({velocity.linear, velocity.spin + change});
    } else {
      const WideAngular turn = block.root.spin(velocity.spin) * h;
      block.rotation = small_turn(turn) * block.rotation;
      if constexpr (dim == 2) block.turn = block.turn + component(turn, 0);
    }
    rows.publish_progress(context);
  }
}

void measure(const Pass& pass) {
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const Rows rows(pass.context, index);
    rows.write<&SolverBody::drift>(rows.read<&SolverBody::velocity>() - rows.block.unconstrained);
  }
}

void finish(const Pass& pass) {
  const SolverContext& context = pass.context;
  const Wide time_step = context.settings.time_step;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    const Rows rows(context, index);
    const BodyBlock& block = rows.block;
    uint32_t body[lanes];
    rows.find_bodies(context, body);
    const MotionOf<Wide> before = gather(context.motions, body);
    const Velocity velocity = rows.read<&SolverBody::velocity>();

    // Adding the change, and not unscaling the whole, leaves a steady spin exactly as it was.
    WideAngular change = block.root.spin(velocity.spin - block.start.spin);
    if constexpr (dim == 3)
      change = select(block.gyroscope.acts(), block.root.spin(velocity.spin) - block.start_spin, change);
    MotionOf<Wide> after{limited(velocity.linear, block.max_speed), before.spin + change, before.at};
    shift_by(after.at, block.shift);
    after.at.rotation = normalized(block.rotation);

    const Wide swing = chord(after.at.rotation * inverse(before.at.rotation)) * block.max_extent;
    const Wide travel = length(block.shift) + swing;
    const Wide speed = length(after.velocity) + length(after.spin) * block.max_extent;
    const Wide aside = length(block.shift - before.velocity * time_step);
    Wide deviation = aside + swing;
    if (any(deviation > block.sweep_distance)) {
      // A steady turn was foreseen too, but for the bow of its arc.
      const WideAngular turn = before.spin * time_step;
      const Wide unforeseen = chord(after.at.rotation * inverse(small_turn(turn) * before.at.rotation));
      deviation = min(deviation, aside + (unforeseen + length_squared(turn) * 0.5f) * block.max_extent);
    }
    // One that left the range of positions could not be saved.
    const Wide outward = max_coordinate(abs(after.at.high));
    Mask sound = speed + travel < 1e15f;
    for (int axis = 0; axis < dim && any(outward > 0.999999e15f); ++axis)
      sound = sound & ~((abs(after.at.high[axis]) > 0.999999e15f) & (block.shift[axis] * after.at.high[axis] > 0.0f));
    if (any(~sound)) {
      after = {select(sound, after.velocity, WideVec{}),
               select(sound, after.spin, WideAngular{}),
               {select(sound, after.at.high, before.at.high), select(sound, after.at.low, before.at.low),
                select(sound, after.at.rotation, before.at.rotation)}};
    }
    after.count_turns(before, select(sound, clamp(block.turn, Wide(-1e4f), Wide(1e4f)), Wide(0.0f)));
    // A spare lane has felt no constraint, so it must not store over the body that it repeats.
    const uint32_t count = min(uint32_t(lanes), context.body_count - uint32_t(rows.first));
    const uint8_t* deferred = context.deferred + rows.first;
    Motion spare;
    scatter([&](int lane) { return uint32_t(lane) < count && !deferred[lane] ? context.motions + body[lane] : &spare; },
            cleaned(after));

    // Being pushed out of an overlap leaves no velocity, but is no rest either.
    const uint32_t idle = bits((speed <= block.idle_speed) & (travel <= block.idle_speed * time_step * 2.0f + swing));
    const uint32_t deflected = bits(sound & (min(deviation, travel) > block.sweep_distance)), faults = bits(~sound);
    for (uint32_t lane = 0; lane < count; ++lane) {
      context.outcomes[rows.first + lane] = 0;
      if (deferred[lane]) continue;
      float& idle_time = context.idle_times[body[lane]];
      idle_time = (idle_time + context.settings.time_step) * float(idle >> lane & 1);
      context.outcomes[rows.first + lane] =
          uint8_t((deflected >> lane & 1) * Deflected | (faults >> lane & 1) * Overflowed);
    }
  }
}

}  // namespace

extern const BodyKernels body_kernels{
    lanes, sizeof(BodyBlock), prepare, kick<true, true>, kick<true, false>, kick<false, true>, drift, measure, finish};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
