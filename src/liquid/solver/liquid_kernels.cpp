// Weakly compressible SPH, with the forces of one energy of the summed densities, so that a liquid can come to rest.
// Sand also has a shear stress, which yields by Drucker and Prager (Bui and others 2008).
#include "liquid/shape/smoothing.hpp"
#include "liquid/solver/clump_lanes.hpp"
#include "liquid/solver/tuning.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

using namespace channel;
constexpr float gradient_factor = smoothing::steepness / smoothing::full;
constexpr float lone_density = 1.000001f * smoothing::weight(1.0f) / smoothing::full;

/// Of an entry of a symmetric matrix. The diagonal comes first.
TUMBLE_INLINE constexpr int entry_of(int row, int column) { return row == column ? row : dim + row + column - 1; }

TUMBLE_INLINE Wide if_alike(Wide kind, const Other& other, Wide value) {
  return select(abs(kind - other.get(Kind)) < Wide(0.5f), value, Wide(0.0f));
}

/// The particles of a clump, as others meet them.
struct Seat {
  WideVec place;
  Wide spacing;
  Wide inverse_square;  ///< Of the spacing.

  TUMBLE_INLINE explicit Seat(const Own& own)
      : place(own.vec(Place)), spacing(own.trait(Spacing)), inverse_square(Wide(1.0f) / square(spacing)) {}
};

/// Those beside one other. Two of different spacings meet at the mean of those.
template <bool uneven>
struct Pair {
  WideVec offset;
  Wide u;
  Wide volume = 1.0f;     ///< The other's, over that of a particle with that spacing.
  Wide closeness = 1.0f;  ///< The square of the own spacing over that.

  TUMBLE_INLINE Pair(const Seat& seat, const Other& other) : offset(seat.place - other.vec(Place)) {
    Wide inverse_square = seat.inverse_square;
    if constexpr (uneven) {
      const Wide other_spacing = other.get(Spacing), inverse = Wide(2.0f) / (seat.spacing + other_spacing);
      const Wide ratio = other_spacing * inverse;
      inverse_square = inverse * inverse;
      closeness = square(seat.spacing * inverse);
      volume = dim == 2 ? ratio * ratio : ratio * ratio * ratio;
    }
    u = max(Wide(1.0f) - length_squared(offset) * (inverse_square * 0.25f), Wide(0.0f));
  }
  [[nodiscard]] TUMBLE_INLINE Wide weight() const {
    return uneven ? smoothing::weight(u) * volume : smoothing::weight(u);
  }
  /// Times the square of the own spacing.
  [[nodiscard]] TUMBLE_INLINE Wide slope() const {
    return uneven ? smoothing::slope(u) * (volume * closeness) : smoothing::slope(u);
  }
};

void find_bounds(const LiquidPass& pass, int which, RowRange rows, Vec& low, Vec& high) {
  for (int axis = 0; axis < dim; ++axis) {
    const float* values = pass.channels[which + axis];
    Wide least = infinity, most = -infinity;
    uint32_t row = rows.begin;
    for (; row + lanes <= rows.end; row += lanes) {
      least = min(Wide::load(values + row), least);
      most = max(Wide::load(values + row), most);
    }
    for (; row < rows.end; ++row) {
      least = min(Wide(values[row]), least);
      most = max(Wide(values[row]), most);
    }
    float each[2][lanes];
    least.store(each[0]);
    most.store(each[1]);
    low[axis] = each[0][0];
    high[axis] = each[1][0];
    for (int lane = 1; lane < lanes; ++lane) {
      low[axis] = min(each[0][lane], low[axis]);
      high[axis] = max(each[1][lane], high[axis]);
    }
  }
}

uint32_t* find_candidates(const LiquidPass& pass, const Clump& clump, const RowRange* ranges, size_t count, float reach,
                          uint32_t* found) {
  const auto extremes = [&](int which, Wide& low, Wide& high) TUMBLE_INLINE_LAMBDA {
    const float* values = pass.channels[which] + clump.first;
    float least = values[0], most = least;
    for (uint32_t row = 1; row < clump.count; ++row) {
      least = min(values[row], least);
      most = max(values[row], most);
    }
    low = least;
    high = most;
  };
  WideVec low, high;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) extremes(Place + axis, low[axis], high[axis]);
  Wide finest, spacing = pass.constants[Spacing];
  if (pass.uneven) extremes(Spacing, finest, spacing);
  const Wide within = spacing * (pass.uneven ? reach - 1 : reach) + tuning::neighbour_skin * pass.constants[Spacing];
  const uint32_t* start = found;
  for (const RowRange* range = ranges; range != ranges + count; ++range) {
    for (uint32_t first = range->begin, end = range->end; first < end; first += lanes) {
      Wide squared = 0.0f;
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) {
        const Wide at = Wide::load(pass.channels[Place + axis] + first);
        squared = squared + square(max(max(low[axis] - at, at - high[axis]), Wide(0.0f)));
      }
      const Wide limit = pass.uneven ? within + Wide::load(pass.channels[Spacing] + first) : within;
      const uint32_t near = bits(squared < limit * limit) & ((1U << min(end - first, uint32_t{lanes})) - 1);
#if defined(TUMBLE_KERNELS_AVX512)
      found = avx512::list_lanes(near, first, found);
#else
      // With no branch to foresee.
      TUMBLE_UNROLL
      for (uint32_t lane = 0; lane < lanes; ++lane) {
        *found = first + lane;
        found += near >> lane & 1;
      }
#endif
    }
  }
  *found = pass.far_row;
  return found + (found - start) % 2;
}

template <bool uneven, bool walled>
TUMBLE_INLINE Wide density_of(const Own& own) {
  const Seat seat(own);
  const WideVec nearness = walled ? own.vec(Nearness) : WideVec{};
  const Wide sum = own.sum<1>([&](const Other& other, Sums<1>& sums) TUMBLE_INLINE_LAMBDA {
                        const Wide weight = Pair<uneven>(seat, other).weight();
                        sums.add(0, walled ? weight * (dot(nearness, other.vec(Nearness)) + 1.0f) : weight);
                      })
                       .of[0] *
                   (1 / smoothing::full);
  return walled ? sum + own.get(Corner) : sum;
}

void find_pressures(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    const LiquidPass& pass = own.pass;
    const Wide density = pass.uneven  ? density_of<true, true>(own)
                         : own.walled ? density_of<false, true>(own)
                                      : density_of<false, false>(own);
    const Wide before = own.get(Strain), squeezed = max(density - 1.0f, Wide(0.0f));
    const Wide most = select(own.get(Slack) > tuning::crushing_slack, Wide(pass.crushed_strain), before + pass.jump);
    const Wide slack = max(own.get(Slack), squeezed - min(most, before + pass.jump)),
               strain = max(squeezed - slack, Wide(0.0f));
    own.set(Density, density);
    own.set(Strain, strain);
    own.set(Pressure, max(strain + (strain - before) * tuning::pressure_lookahead, Wide(0.0f)) * pass.stiffness);
    const Wide forgiven = max(squeezed * tuning::relaxed_share, squeezed - pass.lasting_strain);
    own.set(Slack, min(slack + max((forgiven - slack) * pass.relaxation, Wide(-pass.intake)), squeezed));
  });
}

template <bool uneven, bool walled>
TUMBLE_INLINE WideVec push_on(const Own& own) {
  const Seat seat(own);
  const Wide pressure = own.get(Pressure);
  const WideVec nearness = walled ? own.vec(Nearness) : WideVec{};
  const auto sums = own.sum<walled ? 2 * dim : dim>([&](const Other& other, auto& sum) TUMBLE_INLINE_LAMBDA {
    const Pair<uneven> pair(seat, other);
    const Wide both = pressure + other.get(Pressure);
    if constexpr (walled) {
      const WideVec image = other.vec(Nearness);
      sum.add(0, pair.offset * (both * pair.slope() * (dot(nearness, image) + 1.0f)));
      sum.add(dim, image * (both * pair.weight()));
    } else {
      sum.add(0, pair.offset * (both * pair.slope()));
    }
  });
  if constexpr (walled) own.set(ImagePush, sums.vec(dim) * Wide(1 / smoothing::full));
  return sums.vec(0) * (seat.inverse_square * gradient_factor);
}

void add_pressures(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    const LiquidPass& pass = own.pass;
    WideVec velocity = own.vec(Velocity) * Wide(pass.decay) + cast<Wide>(pass.recoil);
    if (pass.drag_time > 0) velocity += own.vec(Drag);
    const WideVec push = pass.uneven  ? push_on<true, true>(own)
                         : own.walled ? push_on<false, true>(own)
                                      : push_on<false, false>(own);
    const WideVec acceleration =
        push * own.trait(Lightness) + (pass.forced ? own.vec(Acceleration) : cast<Wide>(pass.gravity));
    own.set(Velocity, velocity + acceleration * Wide(pass.substep));
  });
}

// It acts along the line between two particles, so it keeps the angular momentum.
template <bool mixed>
TUMBLE_INLINE void find_drag(const Own& own) {
  const Seat seat(own);
  const WideVec velocity = own.vec(Velocity);
  const Wide viscosity = own.trait(Viscosity);
  const auto sums = own.sum<dim>([&](const Other& other, Sums<dim>& sum) TUMBLE_INLINE_LAMBDA {
    const Pair<mixed> pair(seat, other);
    Wide drag = dot(other.vec(Velocity) - velocity, pair.offset) * pair.slope();
    if constexpr (mixed) drag = drag * (min(viscosity, other.get(Viscosity)) * pair.closeness);
    sum.add(0, pair.offset * drag);
  });
  const Wide rate = (mixed ? Wide(1.0f) : viscosity) * own.trait(Lightness) * seat.inverse_square;
  own.set(Drag, sums.vec(0) * seat.inverse_square * (rate * (smoothing::viscous_factor * own.pass.drag_time)));
}

void find_drags(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    own.pass.channels[Kind] != nullptr ? find_drag<true>(own) : find_drag<false>(own);
  });
}

void add_cohesion(const LiquidPass& given, const ClumpRun& run, float seconds) {
  for_own(given, run, [&](const Own& own) TUMBLE_INLINE_LAMBDA {
    const Seat seat(own);
    const WideVec velocity = own.vec(Velocity);
    const Wide kind = own.trait(Kind), scale = seat.inverse_square * (1 / square(smoothing::cohesion_reach));
    const auto sums = own.sum<dim>([&](const Other& other, Sums<dim>& sum) TUMBLE_INLINE_LAMBDA {
      const WideVec offset = other.vec(Place) - seat.place + (other.vec(Velocity) - velocity) * Wide(seconds);
      const Wide pull = square(max(Wide(1.0f) - length_squared(offset) * scale, Wide(0.0f)));
      sum.add(0, offset * (own.pass.channels[Kind] != nullptr ? if_alike(kind, other, pull) : pull));
    });
    own.set(Acceleration, own.vec(Acceleration) + sums.vec(0) * own.trait(Cohesion));
  });
}

/// How the velocity changes along each axis, times the substep.
template <bool uneven>
TUMBLE_INLINE void find_shear(const Own& own, WideVec* shear) {
  const Seat seat(own);
  const WideVec velocity = own.vec(Velocity);
  const auto sums = own.sum<dim * dim>([&](const Other& other, Sums<dim * dim>& sum) TUMBLE_INLINE_LAMBDA {
    const Pair<uneven> pair(seat, other);
    const WideVec change = (velocity - other.vec(Velocity)) * pair.slope();
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) sum.add(axis * dim, change * pair.offset[axis]);
  });
  for (int axis = 0; axis < dim; ++axis)
    shear[axis] = sums.vec(axis * dim) * (seat.inverse_square * (gradient_factor * own.pass.substep));
}

void renew_stresses(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    WideVec shear[dim];
    own.pass.uneven ? find_shear<true>(own, shear) : find_shear<false>(own, shear);
    Wide old[dim][dim], next[dim][dim], mean = 0.0f, squares = 0.0f;
    for (int row = 0; row < dim; ++row) {
      for (int column = 0; column < dim; ++column) old[row][column] = own.get(Stress + entry_of(row, column));
      mean = mean + shear[row][row] * (2.0f / dim);
    }
    const auto turn = [&](int row, int column)
                          TUMBLE_INLINE_LAMBDA { return (shear[column][row] - shear[row][column]) * 0.5f; };
    // As shares of the stiffness, whose squares would overflow.
    const Wide softness = 1 / own.pass.stiffness;
    for (int row = 0; row < dim; ++row) {
      for (int column = row; column < dim; ++column) {
        Wide value =
            old[row][column] + (shear[row][column] + shear[column][row] - (row == column ? mean : Wide(0.0f))) *
                                   (tuning::shear_share * own.pass.stiffness);
        for (int k = 0; k < dim; ++k) value = value + (turn(row, k) * old[k][column] - old[row][k] * turn(k, column));
        next[row][column] = value;
        squares = squares + square(value * softness) * (row == column ? 0.5f : 1.0f);
      }
    }
    const Wide packed = min((own.get(Density) - tuning::spray_density) * (1 / (1 - tuning::spray_density)), Wide(1.0f));
    const Wide cover = own.trait(Spacing) * own.pass.cover / own.trait(Lightness);
    const Wide pressure = max(own.get(Pressure), cover * packed);
    const Wide kept = min(own.trait(Grip) * pressure * softness / sqrt(squares + 1e-30f), Wide(1.0f));
    for (int row = 0; row < dim; ++row) {
      for (int column = row; column < dim; ++column) own.set(Stress + entry_of(row, column), next[row][column] * kept);
    }
  });
}

template <bool uneven>
TUMBLE_INLINE void add_stress(const Own& own) {
  const Seat seat(own);
  const WideVec nearness = own.vec(Nearness);
  Wide stress[Lasting - Stress];
  for (int i = 0; i < Lasting - Stress; ++i) stress[i] = own.get(Stress + i);
  const auto sums = own.sum<dim>([&](const Other& other, Sums<dim>& sum) TUMBLE_INLINE_LAMBDA {
    const Pair<uneven> pair(seat, other);
    const WideVec lever =
        pair.offset * (own.walled ? pair.slope() * (dot(nearness, other.vec(Nearness)) + 1.0f) : pair.slope());
    TUMBLE_UNROLL
    for (int entry = 0; entry < dim * dim; ++entry) {
      const int row = entry / dim, column = entry % dim, which = entry_of(row, column);
      sum.add(row, (stress[which] + other.get(Stress + which)) * lever[column]);
    }
  });
  const Wide response = own.trait(Lightness) * seat.inverse_square * (gradient_factor * own.pass.substep);
  own.set(Velocity, own.vec(Velocity) - sums.vec(0) * response);
}

void add_stresses(const LiquidPass& given, const ClumpRun& run) {
  for_own(given, run, [](const Own& own) TUMBLE_INLINE_LAMBDA {
    own.pass.uneven ? add_stress<true>(own) : add_stress<false>(own);
  });
}

TopSpeeds find_top_speeds(const LiquidPass& given, const ClumpRun& run) {
  Wide dense = 0.0f, jostled = 0.0f;
  for_own(given, run, [&](const Own& own) TUMBLE_INLINE_LAMBDA {
    const Wide speed = length_squared(own.vec(Velocity) - cast<Wide>(own.pass.mean_velocity));
    const Wide density = own.get(Density);
    dense = select((density > Wide(tuning::spray_density)) & (speed > dense), speed, dense);
    jostled = select((density > Wide(lone_density)) & (speed > jostled), speed, jostled);
  });
  const auto root_of_greatest = [](Wide squares) TUMBLE_INLINE_LAMBDA {
    float each[lanes], found = 0;
    sqrt(squares).store(each);
    for (const float value : each) found = max(value, found);
    return found;
  };
  return {root_of_greatest(dense), root_of_greatest(jostled)};
}

void move(const LiquidPass& pass, RowRange rows) {
  for (int axis = 0; axis < dim; ++axis) {
    for (uint32_t first = rows.begin; first < rows.end; first += own_lanes) {
      const Own own{pass, first, min(rows.end - first, own_lanes)};
      own.set(Place + axis, own.get(Place + axis) + own.get(Velocity + axis) * Wide(pass.substep));
    }
  }
}

void diffuse(const LiquidPass& given, const ClumpRun& run, const float* from, float* changes) {
  for_own(given, run, [&](const Own& own) TUMBLE_INLINE_LAMBDA {
    const Seat seat(own);
    const Wide value = own.load(from), kind = own.trait(Kind);
    const auto sums = own.sum<1>([&](const Other& other, Sums<1>& sum) TUMBLE_INLINE_LAMBDA {
      const Wide change = (other.load(from) - value) * Pair<false>(seat, other).weight();
      sum.add(0, own.pass.channels[Kind] != nullptr ? if_alike(kind, other, change) : change);
    });
    own.store(changes, sums.of[0] * (1 / smoothing::full));
  });
}

}  // namespace

extern const LiquidKernels liquid_kernels{
    find_bounds,   find_candidates, find_pressures,  find_drags, renew_stresses, add_cohesion,
    add_pressures, add_stresses,    find_top_speeds, move,       diffuse};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
