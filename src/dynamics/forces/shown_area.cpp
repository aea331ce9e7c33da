#include "dynamics/forces/shown_area.hpp"

namespace tumble::core::TUMBLE_DIM {

ShownArea expose(const Space& space, uint32_t body, uint64_t mask, const Vec& flow,
                 const Visitor<const Exposure&>& visit) {
  float shown = 0;
  Aabb box;
  space.for_colliders(body, [&](uint32_t collider) {
    const ColliderRecord& record = space.collider(collider);
    if (record.sensor || (mask != all_categories && (record.filter.category & mask) == 0)) return;
    const Extent& extent = space.extent(collider);
    box = merged(box, grown({extent.center - extent.half, extent.center + extent.half}, extent.rounding));
    for_exposures(space.geometry(collider), record.from_center, flow, [&](const Exposure& face) {
      shown += face.area * max(-dot(face.normal, flow), 0.0f);
      return visit(face);
    });
  });
  if (!(shown > 0)) return {0, 1};
  const Vec size = box.max - box.min;
  float most = 0;
  for (int axis = 0; axis < dim; ++axis)
    most += abs(flow[axis]) * size[(axis + 1) % dim] * (dim == 3 ? size[(axis + 2) % dim] : 1);
  return {min(shown, most), min(most / shown, 1.0f)};
}

}  // namespace tumble::core::TUMBLE_DIM
