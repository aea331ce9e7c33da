#include "collision/queries/ray_kernels.hpp"

#include "simd/wide.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

void meet_nodes(const NodeProbe* probes, uint32_t count, uint8_t* met, float* entries) {
  for (uint32_t index = 0; index < count; ++index) {
    const RayPath& path = *probes[index].path;
    uint32_t hits = 0;
    TUMBLE_UNROLL
    for (int first = 0; first < 8; first += UpToEight::lanes) {
      const float* boxes = probes[index].boxes + first;
      UpToEight in = 0.0f, out = path.limit;
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) {
        in = max(in, (UpToEight::load(boxes + path.near_row[axis]) - path.near_origin[axis]) * path.slope[axis]);
        out = min(out, (UpToEight::load(boxes + path.far_row[axis]) - path.far_origin[axis]) * path.slope[axis]);
      }
      in = in * 0.999999f;
      in.store(entries + 8 * index + first);
      hits |= bits(in <= out) << first;
    }
    met[index] = uint8_t(hits);
  }
}

TUMBLE_INLINE Mask misses(const RayLineOf<Wide>& ray, const PlacementOf<Wide>& at, const ExtentOf<Wide>& extent) {
  const Matrix<dim, Wide> axes = to_matrix(at.rotation);
  const WideVec offset = (ray.high - at.high) + (ray.low - at.low);
  const WideVec origin = transposed_times(axes, offset) - extent.center;
  const WideVec direction = transposed_times(axes, ray.direction);
  // Far more than this test and the exact one can differ by.
  const Wide slack = (max_coordinate(abs(offset)) + extent.max_extent + extent.radius) * 2e-5f +
                     max_coordinate(abs(ray.high)) * 1e-12f;

  Wide in = 0.0f, out = ray.limit;
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    const Wide slope = Wide(1.0f) / select(abs(direction[axis]) > 1e-12f, direction[axis], Wide(1e-12f));
    const Wide middle = -origin[axis] * slope, padding = (extent.half[axis] + extent.rounding + slack) * abs(slope);
    in = max(in, middle - padding);
    out = min(out, middle + padding);
  }
  const Wide nearest = clamp(-dot(origin, direction), Wide(0.0f), ray.limit);
  return (in > out) | (length_squared(origin + direction * nearest) > square(extent.radius + slack));
}

uint32_t screen_colliders(const ColliderProbe* probes, uint32_t count, uint32_t* passed) {
  uint32_t found = 0;
  for (uint32_t first = 0; first < count; first += lanes) {
    const ColliderProbe* probe[lanes];
    for (int lane = 0; lane < lanes; ++lane) probe[lane] = probes + first + lane_item(lane, count - first);
    const uint32_t missed = bits(misses(gather<RayLineOf<Wide>>([&](int lane) { return probe[lane]->line; }),
                                        gather<MotionOf<Wide>>([&](int lane) { return probe[lane]->motion; }).at,
                                        gather<ExtentOf<Wide>>([&](int lane) { return probe[lane]->extent; })));
    for (uint32_t lane = 0; lane < min(uint32_t(lanes), count - first); ++lane) {
      passed[found] = first + lane;
      found += ~missed >> lane & 1;
    }
  }
  return found;
}

}  // namespace

extern const RayKernels ray_kernels{meet_nodes, screen_colliders};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
