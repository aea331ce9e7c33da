#include "dynamics/solver/settings.hpp"

#include "dynamics/solver/ladder.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

float world_substep(const Dynamics& dynamics) {
  return dynamics.space.time_step() / float(dynamics.settings().substeps);
}

SoftnessOf<float> softness(float seconds_per_swing, float damping_ratio, float substep, float recovery_rate) {
  const float frequency = 2 * pi / seconds_per_swing, turn = substep * frequency;
  const float damping = 2 * damping_ratio + turn, firmness = turn * damping;
  return {frequency / damping, firmness / (1 + firmness), 1 / (1 + firmness),
          min(recovery_rate * damping / frequency, 1.0f), 1 / (turn * frequency)};
}

// A joint yields by its last impulse, which would ring in a substep much shorter than its swing. So a short one keeps
// the shares of the long one, and mends less.
SoftnessOf<float> loop_softness(float soft_substep, float substep, float substep_ratio) {
  const float recovery = max(tuning::loop_recovery / substep_ratio, tuning::least_loop_recovery);
  SoftnessOf<float> soft = softness(tuning::soft_period * soft_substep, tuning::loop_damping, soft_substep, recovery);
  soft.bias_rate *= substep / soft_substep;
  soft.give *= soft_substep / substep;
  return soft;
}

}  // namespace

float reference_substep(const Dynamics& dynamics) {
  return max(world_substep(dynamics), dynamics.last_substep() - tuning::step_fading * world_substep(dynamics));
}

SolverSettings settings_at(int level, const Dynamics& dynamics) {
  const DynamicsSettings& given = dynamics.settings();
  const int substeps = substeps_at(level, given.substeps);
  const float meter = dynamics.space.units_per_meter(), substep_ratio = float(substeps) / float(given.substeps);
  const float plain = world_substep(dynamics), reference = reference_substep(dynamics);
  const float last = dynamics.last_substep() > 0 ? dynamics.last_substep() : plain;
  const float substep = dynamics.space.time_step() / float(substeps), soft_substep = reference / substep_ratio;
  const float period = tuning::soft_period * soft_substep;
  return {.gravity = given.gravity,
          .time_step = dynamics.space.time_step(),
          .substep = substep,
          .substep_rate = 1 / substep,
          .substeps = substeps,
          .reference_substep = reference,
          .warm_scale = min(plain / last, tuning::max_warm_scale) / substep_ratio,
          .store_scale = substep_ratio,
          .carry = (reference - plain) / last,
          .contact_softness = softness(period, tuning::contact_damping, substep, tuning::contact_recovery),
          .anchored_softness = softness(period, tuning::contact_damping, substep, tuning::anchored_recovery),
          .loop_softness = loop_softness(soft_substep, substep, substep_ratio),
          .joint_rate = tuning::joint_recovery / reference,
          .servo_frequency = min(tuning::servo_frequency, 0.25f / plain),
          .meter = meter,
          .early_friction = level > 2,
          .tolerance = given.tolerance,
          .max_push_speed = tuning::max_push_speed * meter,
          // What gravity adds in a substep or two is resting, not an impact.
          .bounce_threshold = max(given.bounce_threshold, 2 * length(given.gravity) * plain),
          .slop = tuning::slop * meter};
}

}  // namespace tumble::core::TUMBLE_DIM
