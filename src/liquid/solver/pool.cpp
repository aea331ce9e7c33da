// The substeps of a pool.
#include "liquid/solver/pool.hpp"

#include "liquid/solver/chips.hpp"
#include "liquid/solver/forces.hpp"
#include "liquid/solver/movers.hpp"
#include "liquid/solver/wall_rays.hpp"
#include "liquid/solver/walls.hpp"

namespace tumble::core::TUMBLE_DIM {

void Pool::gather_touches(ClumpChunk& chunk) {
  for (Wall& wall : chunk.walls) {
    if (wall.touch.weight != 0) state.members[wall.member].add_touch(std::exchange(wall.touch, {wall.touch.collider}));
  }
}

void Pool::search_walls(ClumpChunk& chunk, int worker, float horizon, float travel) {
  chunk.travel_left = travel;
  scratch_[size_t(worker)].walls.run(state, chunk, horizon, travel / 2, false);
  for (int which = channel::Nearness; which <= channel::Corner; ++which)
    std::fill(&state.at(which, chunk.first_row()), &state.at(which, chunk.end_row()), 0.0f);
}

void Pool::search(float time_left) {
  for (ClumpChunk& chunk : state.chunks()) gather_touches(chunk);
  const float spacing = state.least_spacing;
  travel_left_ = min(1.5f * top_speed_ * time_left + tuning::neighbour_skin * spacing, tuning::most_travel * spacing);
  horizon_left_ = min(time_left, max(travel_left_ / (top_speed_ + 1e-15f), state.pass.substep));
  horizon_left_ = min(horizon_left_, max(capillary_time_, state.pass.substep));
  for (Mover& mover : state.movers) mover.seen_velocity = mover.velocity;
  neighbours_.sort_rows();
  state.for_chunks([&](ClumpChunk& chunk, int worker) {
    neighbours_.list_candidates(chunk, false, scratch_[size_t(worker)].ranges);
    search_walls(chunk, worker, horizon_left_, travel_left_);
    face_walls(state, chunk);
  });
  search_chips(state, neighbours_, horizon_left_, travel_left_);
  weigh_movers(state, horizon_left_);
}

void Pool::find_mixing() {
  mixing_.clear();
  const auto mixes = [](const PoolMember& member) { return member.shape->motley && member.shape->material.mixing > 0; };
  if (std::ranges::none_of(state.members, mixes)) return;
  mixing_.resize(state.rows);
  tints_.resize(state.rows + 1);
  changes_.resize(state.rows);
  for (size_t part = 0; part < Tint().size(); ++part) {
    state.for_rows([&](uint32_t row) {
      const PoolMember& member = state.member_of(row);
      tints_[row] = member.shape->particles.tints[state.sources[row] - member.first][part];
    });
    state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) {
      state.kernels->diffuse(state.pass, chunk.run(), tints_.data(), changes_.data());
      for (uint32_t row = chunk.first_row(); row < chunk.end_row(); ++row)
        mixing_[state.sources[row]][part] = changes_[row];
    });
  }
}

void Pool::find_forces() {
  find_accelerations(state, state.space().time_step());
  if (!state.cohesive) return;
  state.for_chunks([&](ClumpChunk& chunk, int worker) {
    ClumpChunk& wide = scratch_[size_t(worker)].wide;
    wide.clumps = chunk.clumps;
    neighbours_.list_candidates(wide, true, scratch_[size_t(worker)].ranges);
    state.kernels->add_cohesion(state.pass, wide.run(), tuning::cohesion_lookahead * horizon_left_);
  });
}

// A blow may send a particle, or a light body, farther in one substep than the last search allows for.
void Pool::keep_walls_in_sight() {
  const float h = state.pass.substep, spacing = state.least_spacing;
  float swerve = 0;
  for (const Mover& mover : state.movers) swerve = max(length_squared(mover.velocity - mover.seen_velocity), swerve);
  swerve = 2 * sqrt(swerve);
  const auto is_due = [&](const ClumpChunk& chunk) { return chunk.travel_left < -tuning::most_overrun * spacing; };
  top_speed_ = 0;
  for (ClumpChunk& chunk : state.chunks()) {
    top_speed_ = max(chunk.top_speeds.dense, top_speed_);
    chunk.travel_left -= max(chunk.top_speeds.jostled, swerve) * h;
    if (is_due(chunk)) gather_touches(chunk);
  }
  travel_left_ -= max(top_speed_, swerve) * h;
  if (std::ranges::none_of(state.chunks(), is_due)) return;
  state.for_chunks([&](ClumpChunk& chunk, int worker) {
    if (!is_due(chunk)) return;
    search_walls(chunk, worker, max(horizon_left_, h), tuning::most_travel * spacing);
    face_walls(state, chunk);
  });
}

void Pool::substep(int index, bool searched) {
  const LiquidKernels& kernels = *state.kernels;
  LiquidPass& pass = state.pass;
  pass.jump = searched ? tuning::strain_jump : tuning::most_strain_step;
  state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) {
    kernels.find_pressures(pass, chunk.run());
    if (pass.drag_time > 0) kernels.find_drags(pass, chunk.run());
    if (state.granular) kernels.renew_stresses(pass, chunk.run());
  });
  if (searched && pass.forced) find_forces();
  const float earliness = 1 - float(2 * index + 1) / float(substeps_);
  burden_facets(state, earliness);
  accelerate_movers(state, float(index) * pass.substep);
  watch_chips(state);
  state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) {
    kernels.add_pressures(pass, chunk.run());
    if (state.granular) kernels.add_stresses(pass, chunk.run());
    press_on_walls(state, chunk);
    chunk.top_speeds = kernels.find_top_speeds(pass, chunk.run());
  });
  if (std::ranges::any_of(state.chunks(), [](const ClumpChunk& chunk) { return !chunk.loads.empty(); })) {
    if (index + 1 == substeps_) seepage_.run();
    kick_movers(state, sums_, earliness);
    state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) { follow_movers(state, chunk); });
  }
  push_chips(state);
  keep_walls_in_sight();
  move_movers(state, pass.substep);
  horizon_left_ -= pass.substep;
}

void Pool::run() {
  const float seconds = state.space().time_step();
  scratch_.resize(state.workers != nullptr ? size_t(state.workers->count()) : 1);
  state.chunk_count = 0;
  load();
  if (state.rows == 0) return;
  search(seconds);
  choose_effort();
  find_mixing();
  const float h = state.pass.substep;
  bool searched = true;
  for (int index = 0; index < substeps_; ++index) {
    if (searched) spread_traits();
    state.pass.drag_time = index * drags_ % substeps_ < drags_ ? seconds / float(drags_) : 0;
    substep(index, searched);
    const int left = substeps_ - index - 1;
    searched = left > 0 && !(travel_left_ > top_speed_ * h && horizon_left_ > 0.99f * h);
    state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) {
      begin_rays(state, chunk);
      state.kernels->move(state.pass, chunk.rows());
      keep_out_of_walls(state, chunk);
      if (end_rays(state, chunk)) chunk.travel_left = -infinity;
      // The bodies are yet to be told what wets them.
      if (!searched && (left > 0 || !chunk.loads.empty())) face_walls(state, chunk);
    });
    if (searched) search(h * float(left));
  }
  for (ClumpChunk& chunk : state.chunks()) gather_touches(chunk);
  end_chips(state);
  for (Mover& mover : state.movers) {
    mover.acceleration -= mover.spared / seconds;
    mover.reaction.linear -= mover.spared / seconds;
  }
}

void Pool::sweep(float farthest) {
  state.for_chunks(
      [&](ClumpChunk& chunk, int worker) { scratch_[size_t(worker)].walls.run(state, chunk, 1, farthest, true); });
  for (Mover& mover : state.movers) {
    mover.last_travel = std::exchange(mover.travel, {});
    mover.last_turned = std::exchange(mover.turned, {});
  }
  state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) {
    begin_rays(state, chunk);
    sweep_out_of_walls(state, chunk);
    end_rays(state, chunk);
  });
}

void Pool::store(const PoolMember& member, LiquidState& liquid) {
  Particles& particles = liquid.particles;
  const float seconds = state.space().time_step(), mixed = 1 - decay(min(liquid.material.mixing * seconds, 0.7f));
  particles.stresses.resize(liquid.is_granular() ? size_t{particles.size()} * stress_values : 0);
  state.for_rows([&](uint32_t row) {
    if (&state.member_of(row) != &member) return;
    const uint32_t own = state.sources[row] - member.first;
    const Vec place = state.vec(channel::Place, row) - member.shift;
    particles.moves[own] = place - std::exchange(particles.positions[own], place);
    particles.velocities[own] = state.vec(channel::Velocity, row);
    particles.ages[own] += seconds;
    particles.pressures[own] = state.at(channel::Strain, row) * state.pass.stiffness;
    particles.slacks[own] = state.at(channel::Slack, row);
    for (size_t i = 0; i < stress_values && !particles.stresses.empty(); ++i)
      particles.stresses[size_t{own} * stress_values + i] = state.at(channel::Stress + int(i), row);
    for (size_t part = 0; part < Tint().size() && !mixing_.empty(); ++part)
      particles.tints[own][part] = clamp(particles.tints[own][part] + mixing_[member.first + own][part] * mixed, 0, 1);
  });
  if (state.rows == 0) return;
  liquid.sound_speed = wanted_speed_;
  liquid.stiffness = state.pass.stiffness;
  liquid.error = error_;
}

}  // namespace tumble::core::TUMBLE_DIM
