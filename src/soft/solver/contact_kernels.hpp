// The wide passes that find and solve a soft body's contacts. Only soft_kernels.cpp includes this.
#pragma once

#include <bit>

#include "simd/wide.hpp"
#include "soft/model/tuning.hpp"
#include "soft/solver/kernels.hpp"
#include "soft/solver/nearest.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

TUMBLE_INLINE uint32_t lowest_bit(uint32_t set) { return uint32_t(std::countr_zero(set)); }
TUMBLE_INLINE WideVec spread(const Vec& v) { return cast<Wide>(v); }
TUMBLE_INLINE Wide spread(float value) { return value; }

/// Gives the distance from the obstacle's core, which is negative within it.
TUMBLE_INLINE Wide core_distance(const SoftObstacle& obstacle, const WideVec& offset, WideVec& normal) {
  normal = spread(obstacle.axes.column[1]);
  if (obstacle.endless) return dot(offset, normal);
  WideVec local, beyond, outward;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    local[axis] = dot(offset, spread(obstacle.axes.column[axis]));
    beyond[axis] = local[axis] - min(max(local[axis], Wide(-obstacle.half[axis])), Wide(obstacle.half[axis]));
    outward += spread(obstacle.axes.column[axis]) * beyond[axis];
  }
  Wide distance = length(beyond), depth = -infinity;
  const Mask outside = distance > Wide(1e-12f);
  outward = outward * (Wide(1.0f) / distance);
  for (int axis = 0; axis < dim && any(~outside); ++axis) {
    const Wide height = abs(local[axis]) - obstacle.half[axis];
    const WideVec face = spread(obstacle.axes.column[axis]);
    normal = select(height > depth, select(local[axis] < Wide(0.0f), -face, face), normal);
    depth = max(height, depth);
  }
  normal = select(outside, outward, normal);
  return select(outside, distance, depth);
}

// A substep is short beside most obstacles, so the way out from where it ends will do.
inline uint32_t obstruct(const SoftPass& pass, const SoftObstacle& given, const uint32_t* rows, uint32_t count,
                         ObstacleSums& sums, uint32_t* unsure) {
  static constexpr float places[block_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const SoftObstacle obstacle = given;
  const Wide rate = 1 / pass.substep;
  uint32_t unsure_count = 0;
  sums.touching = false;
  for (uint32_t first = 0; first < count; first += lanes) {
    SoftRowOf<Wide> row = gather(pass.at, rows + first);
    const WideVec offset = row.value - spread(obstacle.center);
    const WideVec move = row.value - gather(pass.last, rows + first).value - spread(obstacle.shift) -
                         cross(spread(obstacle.turn), offset);
    WideVec normal;
    const Wide gap = core_distance(obstacle, offset, normal) - obstacle.radius, rise = dot(move, normal);
    const Mask real = Wide::load(places) < Wide(float(count - first));
    const Mask leaps = length_squared(move) > square(max(gap, Wide(0.0f)) + obstacle.leap);
    for (uint32_t set = bits(leaps & real); set != 0; set &= set - 1)
      unsure[unsure_count++] = rows[first + lowest_bit(set)];
    const Mask touches = (gap < Wide(obstacle.touch)) & ~leaps;
    const Mask bears = obstacle.supports != nullptr ? (gap < Wide(obstacle.bearing)) & ~leaps : touches;
    if (!any(touches | bears)) continue;
    const Wide depth = max(min(-gap, Wide(obstacle.push) - rise), Wide(0.0f));
    Wide pressed = depth;
    if (obstacle.supports != nullptr) {
      SupportOf<Wide> support = gather(obstacle.supports, rows + first);
      const Wide taken = select(bears, support.burden, Wide(0.0f));
      pressed = pressed + max(taken, Wide(0.0f)) * row.inverse_mass * obstacle.takes;
      if (obstacle.takes > 0) support.burden = support.burden - taken;
      support.normal = select(bears, normal, support.normal);
      support.until = select(bears, Wide(obstacle.until), support.until);
      support.friction = select(bears, Wide(obstacle.friction), support.friction);
      scatter(obstacle.supports, rows + first, support);
    }
    const WideVec slip = move - normal * rise;
    const WideVec grip = slip * -min(pressed * obstacle.friction / sqrt(length_squared(slip) + 1e-30f), Wide(1.0f));
    row.value = select(touches, row.value + normal * depth + grip, row.value);
    scatter(pass.at, rows + first, row);

    sums.touching |= any(touches);
    const uint32_t lane = first % block_lanes;
    const Wide mass = rate / row.inverse_mass, impulse = pressed * mass + 1e-20f;
    const auto add = [&](int which, Wide value) TUMBLE_INLINE_LAMBDA {
      const Wide sum = Wide::load(sums.sum[which] + lane);
      select(touches & real, sum + value, sum).store(sums.sum[which] + lane);
    };
    add(ObstacleSums::Impulse, impulse);
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      add(ObstacleSums::Normal + axis, normal[axis] * impulse);
      add(ObstacleSums::Point + axis, row.value[axis] * impulse);
      add(ObstacleSums::Friction + axis, grip[axis] * mass);
    }
    const Wide approach = Wide::load(sums.approach + lane);
    select(touches & real & (gap - rise > Wide(0.0f)), max(-rise * rate, approach), approach)
        .store(sums.approach + lane);
  }
  return unsure_count;
}

/// The plane between two holds them apart until a corner crosses it. Within one body, what lies near at rest is kept
/// apart by its elements, and is looked at only once it has come much nearer.
template <int Own, int Others>
uint32_t find_near(const NearTest& test, const uint32_t* rows, const uint32_t* wanted, uint32_t count,
                   SoftPair* found) {
  struct Corners {
    WideVec places[Own], ends[Own], paces[Own], rest[Own];
  };
  Uncleared<Corners> gathered[block_lanes / lanes];
  for (uint32_t first = 0; first < test.own_count; first += lanes) {
    Corners& own = gathered[first / lanes].value;
    for (int i = 0; i < Own; ++i) {
      own.places[i] = gather(test.places, test.own[i] + first).value;
      own.ends[i] = gather(test.ends, test.own[i] + first).value;
      own.paces[i] = own.places[i] + gather(test.paces, test.own[i] + first).value * Wide(test.horizon);
      if (test.rest != nullptr) own.rest[i] = gather(test.rest, test.own[i] + first).value;
    }
  }
  uint32_t total = 0;
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t* other = rows + size_t{index} * Others;
    for (uint32_t first = 0; wanted[index] >> first != 0; first += lanes) {
      const Corners& own = gathered[first / lanes].value;
      WideVec places[Own + Others];
      TUMBLE_UNROLL
      for (int i = 0; i < Own + Others; ++i)
        places[i] = i < Own ? own.places[i] : spread(test.places[other[i - Own]].value + test.shift);
      Wide weights[Own + Others];
      const WideVec between = nearest_between<Own, Others>(places, weights);
      const Wide distance = length(between);
      Wide least = square(distance), apart = infinity;
      TUMBLE_UNROLL
      for (int k = 0; k < Others; ++k) {
        const WideVec end = spread(test.ends[other[k]].value + test.shift),
                      pace = places[Own + k] + spread(test.paces[other[k]].value * test.horizon);
        TUMBLE_UNROLL
        for (int i = 0; i < Own; ++i)
          least = min(least, min(dot(own.ends[i] - end, between), dot(own.paces[i] - pace, between)));
      }
      if (test.rest != nullptr) {
        WideVec sum;
        TUMBLE_UNROLL
        for (int i = 0; i < Own + Others; ++i)
          sum += (i < Own ? own.rest[i] : spread(test.rest[other[i - Own]].value)) * weights[i];
        apart = length(sum);
      }
      const Wide reach = min(apart * tuning::self_margin, Wide(test.margin)) + test.radius;
      uint32_t set = bits((least <= reach * distance) & (apart > Wide(test.least_apart))) & wanted[index] >> first;
      if (set == 0) continue;
      float each[dim + 1][lanes];
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) (between[axis] * reciprocal_or_zero(distance)).store(each[axis]);
      distance.store(each[dim]);
      for (; set != 0; set &= set - 1) {
        const uint32_t lane = lowest_bit(set);
        SoftPair& pair = found[total++];
        TUMBLE_UNROLL
        for (int i = 0; i < 4; ++i) pair.row[i] = i < Own ? test.own[i][first + lane] : other[min(i - Own, Others - 1)];
        TUMBLE_UNROLL
        for (int axis = 0; axis < 3; ++axis) pair.normal[axis] = axis < dim ? each[axis][lane] : 0;
        pair.level = each[dim][lane];
        pair.counterpart = index * block_lanes + first + lane;
      }
    }
  }
  return total;
}

template <int Own, int Others>
uint32_t find_crossed(const SoftRow* at, const SoftPair* pairs, uint32_t count, uint32_t* found) {
  uint32_t total = 0;
  for (uint32_t first = 0; first < count; first += lanes) {
    const SoftPair* own = pairs + first;
    Wide plane[4], least = infinity, most = -infinity;
    Wide::gather4([&](int lane) { return own[lane].normal; }, plane);
    TUMBLE_UNROLL
    for (int i = 0; i < Own + Others; ++i) {
      const WideVec place = gather<SoftRowOf<Wide>>([&](int lane) { return at + own[lane].row[i]; }).value;
      Wide height = 0.0f;
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) height = height + place[axis] * plane[axis];
      i < Own ? least = min(height, least) : most = max(height, most);
    }
    for (uint32_t set = bits(least - most + plane[3] < Wide(0.0f)); set != 0; set &= set - 1)
      found[total++] = first + lowest_bit(set);
  }
  return total;
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
