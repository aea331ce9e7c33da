// Fills a pool's working memory from the shapes of its liquids, and chooses its substeps.
#include "liquid/solver/forces.hpp"
#include "liquid/solver/pool.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

float courant_of(const PoolState& state) { return state.granular ? tuning::sand_courant : tuning::courant; }

/// The mean speed at which the particles meet walls, as if at least one side of the liquid lay on them.
float impact_speed(PoolState& state) {
  float squares = 0, count = 0;
  for (const ClumpChunk& chunk : state.chunks()) {
    for (const WallContact& contact : chunk.contacts) {
      const Wall& wall = chunk.walls[contact.wall];
      Vec beside = state.vec(channel::Velocity, contact.row);
      if (wall.mover != none)
        beside -= state.movers[wall.mover].velocity_at(contact.at) - state.movers[wall.mover].flap;
      squares += square(min(dot(beside, contact.normal), 0.0f));
      count += 1;
    }
  }
  return sqrt(squares / max(count, sqrt(float(state.rows))));
}

/// Particles in one point push each other in no direction. So each has one of its own, with coordinates up to 1.
Vec nudge_of(uint32_t particle, uint64_t step) {
  // It changes now and then, since it may point into a corner.
  const uint32_t bits = (particle + 1) * (uint32_t(step / 16) * 2 + 1) * 0x9e3779b1U;
  Vec nudge;
  for (int axis = 0; axis < dim; ++axis) nudge[axis] = float(bits >> (24 - 8 * axis) & 255) / 127.5f - 1;
  return nudge;
}

/// For one that has yet to be measured, as if it all rested on its lowest particle.
float foreseen_pressure(const PoolMember& member) {
  return member.density * dot(abs(member.acceleration), member.shape->bounds.half()) +
         smoothing::cohesion_pressure * member.tension / member.shape->spacing;
}

float tension_of(const PoolMember& member, float viscosity_scale, float meter) {
  const float tension = member.shape->material.surface_tension.value_or(0) * viscosity_scale * meter;
  const float weight = member.density * length(member.acceleration) * square(member.shape->spacing);
  return tension > tuning::least_tension * weight ? tension : 0;
}

}  // namespace

void Pool::load() {
  const Space& space = state.space();
  const Dynamics& dynamics = *state.dynamics;
  state.rows = 0;
  state.mixed = state.members.size() > 1;
  state.granular = state.cohesive = false;
  capillary_time_ = infinity;
  state.least_spacing = infinity;
  state.most_spacing = 0;
  const float viscosity_scale = space.density_scale() * square(space.units_per_meter());
  for (PoolMember& member : state.members) {
    const LiquidShape& shape = *member.shape;
    const Response& response = dynamics.bodies.response(member.body);
    member.first = std::exchange(state.rows, state.rows + shape.particles.size());
    member.shift = frame_of(space, member.body) - state.frame;
    member.density = shape.material.density.value_or(0) * space.density_scale();
    member.mass = member.density * shape.particle_volume();
    member.viscosity = shape.material.viscosity.value_or(0) * viscosity_scale;
    member.acceleration = dynamics.settings().gravity * response.gravity_scale + response.force * response.inverse_mass;
    member.touches.clear();
    member.tension = tension_of(member, viscosity_scale, space.units_per_meter());
    state.granular = state.granular || shape.is_granular();
    state.cohesive = state.cohesive || member.tension > 0;
    if (member.tension > 0)
      capillary_time_ = min(capillary_time_, tuning::capillary_share * shape.spacing *
                                                 sqrt(member.density * shape.spacing / member.tension));
    state.least_spacing = min(state.least_spacing, shape.spacing);
    state.most_spacing = max(state.most_spacing, shape.spacing);
  }
  if (state.rows == 0) return;
  state.pass.uneven = state.least_spacing != state.most_spacing;
  state.pass.forced = is_forced(state);
  neighbours_.lay_out();
  state.mover_system.clear();
  for (int row = 0; row < MoverLoad::size; ++row) state.mover_system.add_row(0);
  VecOf<double> mean;
  for (const PoolMember& member : state.members)
    mean += cast<double>(space.motion(member.body).velocity) * double(member.shape->particles.size());
  state.pass.mean_velocity = cast<float>(mean / double(state.rows));
  double squares = 0;
  float top = 0;
  mean_pressure_ = mean_squeeze_ = 0;
  for (uint32_t kind = 0; kind < state.members.size(); ++kind) {
    const PoolMember& member = state.members[kind];
    const Particles& particles = member.shape->particles;
    const float nudge = tuning::crushed_nudge * member.shape->spacing * space.time_step();
    const Vec velocity = space.motion(member.body).velocity;
    const float kept =
        state.mixed ? decay(min(dynamics.bodies.response(member.body).linear_damping * space.time_step(), 1e6f)) : 1;
    state.for_pieces(particles.size(), 4096, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      for (uint32_t own = begin, row = member.first + begin; own < end; ++own, ++row) {
        state.sources[row] = row;
        state.set(channel::Place, row, particles.positions[own] + member.shift);
        state.set(channel::Velocity, row, (particles.velocities[own] + velocity) * kept);
        state.at(channel::Strain, row) = particles.pressures[own];
        state.at(channel::Slack, row) = particles.slacks[own];
        if (state.is_crushed(row))
          state.set(channel::Velocity, row,
                    state.vec(channel::Velocity, row) + nudge_of(own, space.step_count()) * nudge);
        if (state.mixed) {
          state.at(channel::Kind, row) = float(kind);
          state.at(channel::Spacing, row) = member.shape->spacing;
        }
        for (size_t i = 0; i < stress_values && state.granular; ++i)
          state.at(channel::Stress + int(i), row) =
              particles.stresses.empty() ? 0 : particles.stresses[size_t{own} * stress_values + i];
      }
    });
    double pressures = 0, slacks = 0;
    for (uint32_t own = 0; own < particles.size(); ++own) {
      pressures += particles.pressures[own];
      slacks += particles.slacks[own];
      if (particles.pressures[own] == 0) continue;
      const float speed = length_squared(particles.velocities[own] + (velocity - state.pass.mean_velocity));
      squares += speed;
      top = max(top, speed);
    }
    mean_squeeze_ += (slacks + pressures * reciprocal_or_zero(member.shape->stiffness)) / state.rows;
    if (member.shape->stiffness == 0) pressures = max(pressures, double(foreseen_pressure(member)) * particles.size());
    mean_pressure_ += pressures / state.rows;
  }
  mean_speed_ = float(sqrt(squares / state.rows));
  top_speed_ = sqrt(top);
  state.pass.substep = space.time_step() / float(dynamics.settings().substeps);
}

// A liquid is as stiff as its substeps allow, and its compression falls with the square of their count.
void Pool::choose_effort() {
  const DynamicsSettings& settings = state.dynamics->settings();
  const float seconds = state.space().time_step(), meter = state.space().units_per_meter();
  const float allowed = tuning::compression_tolerance * settings.tolerance,
              crossed = courant_of(state) * state.least_spacing;
  float lightest = infinity, before = 0, viscous_rate = 0, weight = 0;
  for (const PoolMember& member : state.members) {
    lightest = min(lightest, member.density);
    weight += foreseen_pressure(member);
    before = max(before, member.shape->sound_speed);
    viscous_rate =
        max(viscous_rate, member.viscosity / (member.density * tuning::most_viscosity * square(member.shape->spacing)));
  }
  const float needed = max(float(sqrt(mean_pressure_ / (double(lightest) * allowed * (1 - tuning::relaxed_share)))),
                           tuning::flow_headroom * max(mean_speed_, impact_speed(state)));
  const float most = std::floor(float(settings.substeps) + settings.budget * tuning::liquid_budget);
  wanted_speed_ = needed > before || needed < tuning::liquid_spare * before
                      ? max(needed, before * decay(min(tuning::liquid_easing * seconds, 1e6f)))
                      : before;
  if (!(wanted_speed_ < most * crossed / seconds)) wanted_speed_ = most * crossed / seconds;
  const float count = std::ceil(max(wanted_speed_ / crossed, viscous_rate) * seconds - 1e-3f);
  substeps_ = int(min(max(count, float(settings.substeps)), min(most, 4096.0f)));
  error_ = float(min(mean_squeeze_ / settings.tolerance, 1e30));

  LiquidPass& pass = state.pass;
  pass.substep = seconds / float(substeps_);
  const float sound_speed = crossed / pass.substep;
  pass.stiffness = min(lightest * square(sound_speed), 1e30f);
  pass.relaxation =
      min(pass.substep / max(tuning::relaxation_time * sound_speed / meter, tuning::least_relaxation_time), 1.0f);
  pass.intake = tuning::strain_intake * pass.substep;
  pass.lasting_strain = max(tuning::lasting_strain, tuning::lasting_weight * weight / pass.stiffness);
  pass.crushed_strain =
      (tuning::lasting_weight * weight + lightest * square(tuning::crushed_speed * meter)) / pass.stiffness;
  pass.cover = tuning::least_cover * 10 * meter;
  pass.gravity = state.members[0].acceleration;
  pass.decay =
      state.mixed
          ? 1
          : decay(min(state.dynamics->bodies.response(state.members[0].body).linear_damping * pass.substep, 1e6f));
  choose_traits();
  keep_pressures();
}

void Pool::choose_traits() {
  LiquidPass& pass = state.pass;
  float fastest = 0;
  for (PoolMember& member : state.members) {
    const LiquidShape& shape = *member.shape;
    const float least = tuning::least_viscosity * member.density * shape.spacing *
                        sqrt(10 * state.space().units_per_meter() * shape.spacing);
    const float most = tuning::most_viscosity * member.density * square(state.least_spacing) / pass.substep;
    member.traits[channel::Lightness] = 1 / member.density;
    member.traits[channel::Viscosity] = min(max(member.viscosity, least), most);
    member.traits[channel::Cohesion] = min(member.tension / shape.spacing, tuning::most_cohesion * pass.stiffness) /
                                       (smoothing::cohesion_tension * member.density * square(shape.spacing));
    member.traits[channel::Grip] =
        float(exact::sin(tuning::friction_over_repose * shape.material.angle_of_repose.value_or(0)));
    fastest = max(fastest, member.traits[channel::Viscosity] / most);
  }
  drags_ = clamp(int(std::ceil(2 * fastest * float(substeps_))), 1, substeps_);
  for (int which = channel::Lightness; which < channel::Count; ++which)
    pass.constants[which] = state.members[0].traits[which];
}

// A particle that got stiffer while it was squeezed would gain energy. So it keeps its pressure, and is let off the
// rest.
void Pool::keep_pressures() {
  const float softness = 1 / state.pass.stiffness;
  state.for_rows([&](uint32_t row) {
    const float pressure = state.at(channel::Strain, row),
                before = reciprocal_or_zero(state.member_of(row).shape->stiffness);
    state.at(channel::Slack, row) += pressure * max(before - softness, 0.0f);
    state.at(channel::Strain, row) = pressure * (before > 0 ? min(before, softness) : softness);
  });
}

void Pool::spread_traits() {
  if (!state.mixed) return;
  state.for_rows([&](uint32_t row) {
    for (int which = channel::Lightness; which < channel::Count; ++which)
      state.at(which, row) = state.member_of(row).traits[which];
  });
}

}  // namespace tumble::core::TUMBLE_DIM
