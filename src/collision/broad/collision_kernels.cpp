// The tests that every awake collider and pair goes through in every step.
#include "base/read_ahead.hpp"

#include "base/tuning.hpp"
#include "collision/broad/kernels.hpp"
#include "simd/wide.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

/// The box that a collider stays within during the next step, if its velocity holds: with R its body's axes,
///   half = min(|R| core + rounding + min(|ω| dt, 1) |core|, radius) + margin / 2,
/// about its centre and stretched by (v + ω × arm) dt.
TUMBLE_INLINE FatBoundsOf<Wide> needed_bounds(const MotionOf<Wide>& motion, const ExtentOf<Wide>& extent,
                                              Wide time_step) {
  const Matrix<dim, Wide> axes = to_matrix(motion.at.rotation);
  const WideVec arm = axes * extent.center;
  const WideVec travel = (motion.velocity + cross(motion.spin, arm)) * time_step;
  const Wide swing = min(length(motion.spin) * time_step, Wide(1.0f)) * length(extent.half);
  const WideVec core = turned_extents(axes, extent.half) + WideVec::all(extent.rounding + swing);
  const WideVec center = motion.at.high + (motion.at.low + arm);
  const WideVec rounding_error = (abs(center) + core) * Wide(0x1p-21f);
  const WideVec half = min(core, WideVec::all(extent.radius)) + WideVec::all(extent.margin * 0.5f) + rounding_error;
  return {center - half + min(travel, WideVec{}), center + half + max(travel, WideVec{})};
}

uint32_t update_fat_bounds(const SpaceRows& rows, const ColliderOnBody* colliders, uint32_t count, uint32_t* renewed) {
  uint32_t found = 0;
  for (uint32_t first = 0; first < count; first += lanes) {
    uint32_t collider[lanes], body[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const ColliderOnBody& item = colliders[first + lane_item(lane, count - first)];
      collider[lane] = item.collider;
      body[lane] = item.body;
    }
    const MotionOf<Wide> motion = gather(rows.motions, body);
    const ExtentOf<Wide> extent = gather(rows.extents, collider);
    const FatBoundsOf<Wide> old = gather(rows.fat_bounds, collider),
                            needed = needed_bounds(motion, extent, rows.time_step);

    // Room to move in for a few steps. Bounds that past speed has left far too large are renewed too.
    const WideVec lead = motion.velocity * (rows.time_step * tuning::fat_steps),
                  spare = WideVec::all(extent.margin * tuning::fat_margins);
    const WideVec limit = WideVec::all(extent.radius), ahead = min(max(lead, -limit), limit);
    const FatBoundsOf<Wide> fresh{needed.min - spare + min(ahead, WideVec{}),
                                  needed.max + spare + max(ahead, WideVec{})};
    const Mask escaped = max_coordinate(max(old.min - needed.min, needed.max - old.max)) > 0.0f;
    const Mask baggy =
        max_coordinate((old.max - old.min) - (fresh.max - fresh.min)) > extent.radius * tuning::fat_excess;
    const Mask renew = escaped | baggy;
    if (!any(renew)) continue;
    scatter(rows.fat_bounds, collider, {select(renew, fresh.min, old.min), select(renew, fresh.max, old.max)});
    const uint32_t renewing = bits(renew);
    for (uint32_t lane = 0; lane < min(uint32_t(lanes), count - first); ++lane) {
      renewed[found] = collider[lane];
      found += renewing >> lane & 1;
    }
  }
  return found;
}

/// A bound on how far any point of b has moved in a's frame since the pair was cached, and will move in this step:
///   |Δ offset| + |v_b - v_a - ω_a × offset| dt + (chord(Δ rotation) + |ω_b - ω_a| dt) max_extent.
TUMBLE_INLINE Wide drift(const PairCacheOf<Wide>& seen, const MotionOf<Wide>& a, const MotionOf<Wide>& b,
                         Wide time_step) {
  const WideVec offset = offset_between(a.at, b.at), closing = b.velocity - a.velocity;
  const WideRotation into_a = inverse(a.at.rotation);
  const Wide turn = chord(into_a * b.at.rotation * inverse(seen.rotation)) + length(b.spin - a.spin) * time_step;
  const Mask radial = seen.radial > 0.0f;
  const Wide moved = select(radial, abs(length(offset) - length(seen.offset)), length(into_a * offset - seen.offset));
  return moved + length(select(radial, closing, closing - cross(a.spin, offset))) * time_step + turn * seen.max_extent;
}

TUMBLE_INLINE FatBoundsOf<Wide> fat_bounds_of(const SpaceRows& rows, const PairEntry* const* pair, int side) {
  return gather<FatBoundsOf<Wide>>([&](int lane) { return rows.fat_bounds + pair[lane]->collider[side]; });
}

TUMBLE_INLINE MotionOf<Wide> motions_of(const SpaceRows& rows, const PairEntry* const* pair, int side) {
  return gather<MotionOf<Wide>>([&](int lane) { return rows.motions + pair[lane]->body[side]; });
}

uint32_t screen_pairs(const SpaceRows& rows, const PairEntry* pairs, uint32_t count, PairAlert* alerts) {
  for (const PairEntry* pair = pairs; pair != pairs + count; ++pair) {
    for (int side = 0; side < 2; ++side) {
      read_ahead(rows.fat_bounds[pair->collider[side]].min.x);
      read_ahead(rows.motions[pair->body[side]]);
    }
  }
  uint32_t found = 0;
  for (uint32_t first = 0; first < count; first += lanes) {
    const PairEntry* pair[lanes];
    for (int lane = 0; lane < lanes; ++lane) pair[lane] = pairs + first + lane_item(lane, count - first);
    const FatBoundsOf<Wide> a = fat_bounds_of(rows, pair, 0), b = fat_bounds_of(rows, pair, 1);
    const uint32_t parted = bits(max_coordinate(max(a.min - b.max, b.min - a.max)) > 0.0f);
    const auto seen = gather<PairCacheOf<Wide>>([&](int lane) { return pair[lane]; });
    const uint32_t alerted = parted | bits(drift(seen, motions_of(rows, pair, 0), motions_of(rows, pair, 1),
                                                 rows.time_step) > seen.allowance);
    if (alerted == 0) continue;
    for (uint32_t lane = 0; lane < min(uint32_t(lanes), count - first); ++lane) {
      alerts[found] = {first + lane, parted >> lane & 1};
      found += alerted >> lane & 1;
    }
  }
  return found;
}

}  // namespace

extern const RayKernels ray_kernels;
extern const CollisionKernels collision_kernels{update_fat_bounds, screen_pairs, &ray_kernels};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
