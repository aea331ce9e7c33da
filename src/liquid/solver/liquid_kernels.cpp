// Weakly compressible SPH, with the forces of one energy of the summed densities, so that a liquid can come to rest.
// Sand also has a shear stress, which yields by Drucker and Prager (Bui and others 2008).
#include "liquid/shape/smoothing.hpp"
#include "liquid/solver/kernels.hpp"
#include "liquid/solver/tuning.hpp"
#include "simd/wide.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

using namespace channel;
using Eight = UpToEight;
using EightVec = VecOf<Eight>;
constexpr auto width = uint32_t(Eight::lanes);

/// Of an entry of a symmetric matrix. The diagonal comes first.
TUMBLE_INLINE constexpr int entry_of(int row, int column) { return row == column ? row : dim + row + column - 1; }

/// The part of a clump that fills a register. It touches no other rows, which other threads may be writing.
struct Own {
  const LiquidPass& pass;
  uint32_t first;
  uint32_t count;
  const uint32_t* begin;
  const uint32_t* end;

  [[nodiscard]] TUMBLE_INLINE Eight load(const float* from) const {
    if (count == width) return Eight::load(from + first);
    float each[width];
    for (uint32_t lane = 0; lane < width; ++lane) each[lane] = from[first + min(lane, count - 1)];
    return Eight::load(each);
  }
  TUMBLE_INLINE void store(float* to, Eight values) const {
    values = select(abs(values) < Eight(1e-17f), Eight(0.0f), values);
    if (count == width) return values.store(to + first);
    float each[width];
    values.store(each);
    for (uint32_t lane = 0; lane < count; ++lane) to[first + lane] = each[lane];
  }
  [[nodiscard]] TUMBLE_INLINE Eight get(int which) const { return load(pass.channels[which]); }
  TUMBLE_INLINE void set(int which, Eight values) const { store(pass.channels[which], values); }
  [[nodiscard]] TUMBLE_INLINE EightVec vec(int which) const {
    EightVec found;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) found[axis] = get(which + axis);
    return found;
  }
  TUMBLE_INLINE void set(int which, const EightVec& values) const {
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) set(which + axis, values[axis]);
  }
  template <Blend blend>
  [[nodiscard]] TUMBLE_INLINE Eight trait(int which) const {
    return blend == Blend::Plain ? Eight(pass.constants[which]) : get(which);
  }
};

template <class Visit>
TUMBLE_INLINE void for_own(const LiquidPass& given, const ClumpRun& run, const Visit& visit) {
  const LiquidPass pass = given;
  const uint32_t* begin = run.candidates;
  for (const Clump* clump = run.clumps; clump != run.clumps + run.count; ++clump) {
    const uint32_t* end = run.candidates + clump->candidates_end;
    for (uint32_t part = 0; part < clump->count; part += width)
      visit(Own{pass, clump->first + part, min(clump->count - part, width), begin, end});
    begin = end;
  }
}

TUMBLE_INLINE EightVec spread(const Vec& value) {
  EightVec found;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) found[axis] = value[axis];
  return found;
}

TUMBLE_INLINE EightVec other_vec(const LiquidPass& pass, int which, uint32_t row) {
  EightVec found;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) found[axis] = pass.channels[which + axis][row];
  return found;
}

/// The particles of a clump beside one other. Two of different spacings meet at the mean of those.
template <Blend blend>
struct Pair {
  EightVec offset;
  Eight inverse_square;  ///< Of the spacing.
  Eight volume = 1.0f;   ///< The other's, over that of a particle with that spacing.
  Eight u;

  TUMBLE_INLINE Pair(const LiquidPass& pass, const EightVec& place, Eight spacing, Eight own_inverse_square,
                     uint32_t other)
      : offset(place - other_vec(pass, Place, other)), inverse_square(own_inverse_square) {
    if constexpr (blend != Blend::Plain) {
      const Eight other_spacing = pass.channels[Spacing][other], inverse = Eight(2.0f) / (spacing + other_spacing);
      const Eight ratio = other_spacing * inverse;
      inverse_square = inverse * inverse;
      volume = dim == 2 ? ratio * ratio : ratio * ratio * ratio;
    }
    u = max(Eight(1.0f) - length_squared(offset) * (inverse_square * 0.25f), Eight(0.0f));
  }
  [[nodiscard]] TUMBLE_INLINE Eight scaled(Eight value) const { return blend == Blend::Plain ? value : value * volume; }
};

uint32_t* find_candidates(const LiquidPass& pass, uint32_t begin, uint32_t end, const Vec* box, float reach,
                          uint32_t* found) {
  const EightVec low = spread(box[0]), high = spread(box[1]);
  for (uint32_t first = begin; first < end; first += width) {
    Eight squared = 0.0f, limit = reach;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const Eight at = Eight::load(pass.channels[Place + axis] + first);
      squared = squared + square(max(max(low[axis] - at, at - high[axis]), Eight(0.0f)));
    }
    if (pass.channels[Spacing] != nullptr) limit = limit + Eight::load(pass.channels[Spacing] + first);
    const uint32_t near = bits(squared < limit * limit) & ((1U << min(end - first, width)) - 1);
    // With no branch to foresee.
    TUMBLE_UNROLL
    for (uint32_t lane = 0; lane < width; ++lane) {
      *found = first + lane;
      found += near >> lane & 1;
    }
  }
  return found;
}

/// `shear` has how the velocity changes along each axis, times the substep.
TUMBLE_INLINE void renew_stress(const Own& own, const EightVec* shear, Eight pressure, Eight density) {
  Eight old[dim][dim], next[dim][dim], mean = 0.0f, squares = 0.0f;
  for (int row = 0; row < dim; ++row) {
    for (int column = 0; column < dim; ++column) old[row][column] = own.get(Stress + entry_of(row, column));
    mean = mean + shear[row][row] * (2.0f / dim);
  }
  const auto turn = [&](int row, int column)
                        TUMBLE_INLINE_LAMBDA { return (shear[column][row] - shear[row][column]) * 0.5f; };
  for (int row = 0; row < dim; ++row) {
    for (int column = row; column < dim; ++column) {
      Eight value =
          old[row][column] + (shear[row][column] + shear[column][row] - (row == column ? mean : Eight(0.0f))) *
                                 (tuning::shear_share * own.pass.stiffness);
      for (int k = 0; k < dim; ++k) value = value + (turn(row, k) * old[k][column] - old[row][k] * turn(k, column));
      next[row][column] = value;
      squares = squares + value * value * (row == column ? 0.5f : 1.0f);
    }
  }
  const Eight cover = own.get(Spacing) * own.pass.cover / own.get(Lightness);
  const Eight strength =
      own.get(Grip) * max(pressure, select(density > Eight(tuning::spray_density), cover, Eight(0.0f)));
  const Eight kept = min(strength / sqrt(squares + 1e-30f), Eight(1.0f));
  for (int row = 0; row < dim; ++row) {
    for (int column = row; column < dim; ++column) own.set(Stress + entry_of(row, column), next[row][column] * kept);
  }
}

template <Blend blend>
void find_pressures(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    const LiquidPass& pass = own.pass;
    const EightVec place = own.vec(Place), velocity = blend == Blend::Granular ? own.vec(Velocity) : EightVec{};
    const Eight spacing = own.trait<blend>(Spacing), inverse_square = Eight(1.0f) / square(spacing);
    Eight sum = 0.0f;
    EightVec shear[dim];
    for (const uint32_t* other = own.begin; other != own.end; ++other) {
      const Pair<blend> pair(pass, place, spacing, inverse_square, *other);
      sum = sum + pair.scaled(smoothing::weight(pair.u));
      if constexpr (blend == Blend::Granular) {
        const EightVec change = (velocity - other_vec(pass, Velocity, *other)) *
                                (smoothing::slope(pair.u) * pair.volume * pair.inverse_square);
        TUMBLE_UNROLL
        for (int axis = 0; axis < dim; ++axis) shear[axis] += change * pair.offset[axis];
      }
    }
    const Eight density = own.get(Density) + sum * (1 / smoothing::full), before = own.get(Strain);
    const Eight squeezed = max(density - 1.0f, Eight(0.0f));
    const Eight slack = max(own.get(Slack), squeezed - (before + pass.jump)),
                strain = max(squeezed - slack, Eight(0.0f));
    const Eight pressure = max(strain + (strain - before) * tuning::pressure_lookahead, Eight(0.0f)) * pass.stiffness;
    own.set(Density, density);
    own.set(Strain, strain);
    own.set(Pressure, pressure);
    own.set(Slack, min(slack + max((squeezed * tuning::relaxed_share - slack) * pass.relaxation, Eight(-pass.intake)),
                       squeezed));
    if constexpr (blend == Blend::Granular) {
      for (EightVec& along : shear) along = along * Eight(2 * pass.substep / smoothing::full);
      renew_stress(own, shear, pressure, density);
    }
  });
}

// Viscosity and cohesion act along the line between two particles, so they keep the angular momentum.
template <Blend blend>
void find_velocities(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    const LiquidPass& pass = own.pass;
    const EightVec place = own.vec(Place), velocity = own.vec(Velocity);
    const Eight spacing = own.trait<blend>(Spacing), inverse_square = Eight(1.0f) / square(spacing);
    const Eight pressure = own.get(Pressure), viscosity = own.trait<blend>(Viscosity),
                cohesion = own.trait<blend>(Cohesion), kind = own.trait<blend>(Kind);
    const Eight plain_damping = viscosity * inverse_square;
    Eight stress[Lasting - Stress];
    for (int i = 0; i < Lasting - Stress && blend == Blend::Granular; ++i) stress[i] = own.get(Stress + i);
    EightVec sum;
    for (const uint32_t* at = own.begin; at != own.end; ++at) {
      const uint32_t other = *at;
      const Pair<blend> pair(pass, place, spacing, inverse_square, other);
      const Eight second = pair.u * pair.u, third = second * pair.u, seventh = third * (second * second);
      const Eight slope = third + (seventh + seventh),
                  parting = dot(velocity - other_vec(pass, Velocity, other), pair.offset);
      Eight damping = plain_damping, pull = cohesion;
      if constexpr (blend != Blend::Plain) {
        damping = min(viscosity, Eight(pass.channels[Viscosity][other])) * pair.inverse_square;
        pull = select(abs(kind - pass.channels[Kind][other]) < Eight(0.5f), cohesion, Eight(0.0f));
      }
      const Eight push =
          (pressure + pass.channels[Pressure][other] - damping * parting) * slope - pull * (second - seventh * 3.0f);
      const Eight scale = pair.volume * pair.inverse_square;
      sum += pair.offset * (blend == Blend::Plain ? push : push * scale);
      if constexpr (blend == Blend::Granular) {
        const EightVec lever = pair.offset * (slope * scale);
        TUMBLE_UNROLL
        for (int entry = 0; entry < dim * dim; ++entry) {
          const int row = entry / dim, column = entry % dim, which = entry_of(row, column);
          sum[row] = sum[row] - (stress[which] + pass.channels[Stress + which][other]) * lever[column];
        }
      }
    }
    const Eight response =
        own.trait<blend>(Lightness) * (blend == Blend::Plain ? inverse_square : Eight(1.0f)) * (2 / smoothing::full);
    const EightVec acceleration = sum * response + (pass.forced ? own.vec(Acceleration) : spread(pass.gravity));
    own.set(NextVelocity, velocity * Eight(pass.decay) + acceleration * Eight(pass.substep));
  });
}

float move(const LiquidPass& given, const ClumpRun& run) {
  Eight most = 0.0f;
  for_own(given, run, [&](const Own& own) TUMBLE_INLINE_LAMBDA {
    const EightVec velocity = own.vec(NextVelocity);
    own.set(Place, own.vec(Place) + velocity * Eight(own.pass.substep));
    own.set(Velocity, velocity);
    const Eight speed = length_squared(velocity - spread(own.pass.mean_velocity));
    most = select((own.get(Density) > Eight(tuning::spray_density)) & (speed > most), speed, most);
  });
  float each[width], found = 0;
  most.store(each);
  for (const float value : each) found = max(value, found);
  return found;
}

void diffuse(const LiquidPass& given, const ClumpRun& run, const float* from, float* changes) {
  for_own(given, run, [&](const Own& own) TUMBLE_INLINE_LAMBDA {
    const LiquidPass& pass = own.pass;
    const bool mixed = pass.channels[Kind] != nullptr;
    const EightVec place = own.vec(Place);
    const Eight spacing = mixed ? own.get(Spacing) : Eight(pass.constants[Spacing]),
                inverse_square = Eight(1.0f) / square(spacing);
    const Eight value = own.load(from), kind = mixed ? own.get(Kind) : Eight(0.0f);
    Eight sum = 0.0f;
    for (const uint32_t* other = own.begin; other != own.end; ++other) {
      Eight weight = smoothing::weight(Pair<Blend::Plain>(pass, place, spacing, inverse_square, *other).u);
      if (mixed) weight = select(abs(kind - pass.channels[Kind][*other]) < Eight(0.5f), weight, Eight(0.0f));
      sum = sum + (Eight(from[*other]) - value) * weight;
    }
    own.store(changes, sum * (1 / smoothing::full));
  });
}

}  // namespace

extern const LiquidKernels liquid_kernels{
    find_candidates,
    {find_pressures<Blend::Plain>, find_pressures<Blend::Mixed>, find_pressures<Blend::Granular>},
    {find_velocities<Blend::Plain>, find_velocities<Blend::Mixed>, find_velocities<Blend::Granular>},
    move,
    diffuse};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
