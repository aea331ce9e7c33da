#include "soft/shape/soft_shape.hpp"

#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/distance/support.hpp"
#include "soft/model/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// One of the two sides of a rope's segment, or one of the twelve triangles of its tube.
Facet tube_facet(const Vec& from, const Vec& to, float radius, uint32_t side) {
  const Vec along = normalized(to - from), across = along != Vec{} ? perpendicular(along) * radius : Vec{};
#if TUMBLE_DIMENSIONS == 2
  return side == 0 ? Facet{{from + across, to + across}} : Facet{{to - across, from - across}};
#else
  constexpr float cosines[] = {1, 0.5f, -0.5f, -1, -0.5f, 0.5f, 1}, sines[] = {0, 1, 1, 0, -1, -1, 0};
  const auto spoke = [&](uint32_t i) { return across * cosines[i] + cross(along, across) * (0.8660254f * sines[i]); };
  const Vec first = spoke(side / 2), second = spoke(side / 2 + 1);
  return side % 2 == 0 ? Facet{{from + first, from + second, to + first}}
                       : Facet{{to + first, from + second, to + second}};
#endif
}

/// 1 if a ray from the origin leaves through the facet, -1 if it enters, and else 0.
int crossing(const Vec (&corners)[dim], const Vec& direction) {
  Matrix<dim> axes;
  std::ranges::copy(corners, axes.column);
  if (!(min_coordinate(solved(axes, direction)) > 0)) return 0;
  return (determinant(axes) > 0) == (dim == 3) ? 1 : -1;
}

bool are_in_range(std::span<const Vec> items, float most) {
  return std::ranges::all_of(items,
                             [&](const Vec& item) { return is_finite(item) && max_coordinate(abs(item)) <= most; });
}

bool are_sound(std::span<const float> dents) {
  for (size_t first = 0; first < dents.size(); first += dent_values) {
    for (int i = 0; i < dent_values; ++i) {
      if (const float value = dents[first + size_t(i)]; !(abs(value) < 1e15f) || (i < dim && value <= 0)) return false;
    }
  }
  return true;
}

}  // namespace

Facet SoftShape::facet(uint32_t index) const {
  const Array<Vec>& at = motion.positions;
  if (model->type() == SoftType::Rope)
    return tube_facet(at[index / sides()], at[index / sides() + 1], model->radius, index % sides());
  Facet found;
  for (size_t corner = 0; corner < dim; ++corner) found.corner[corner] = at[model->facets[index][corner]];
  return found;
}

// A particle of a surface has about two facets in 3D, and one in 2D.
SoftSurface::FacetMotion SoftShape::motion_of(uint32_t facet) const {
  const std::span<const uint32_t> corners = corners_of(facet);
  FacetMotion found;
  for (const uint32_t particle : corners) {
    found.velocity += motion.velocities[particle] / float(corners.size());
    found.mass_share += model->shares[particle] / float(corners.size() * (corners.size() - 1) * sides());
  }
  return found;
}

template <class Distance>
float SoftShape::search(uint32_t node, const Distance& distance, float limit, const FacetVisitor& visit) const {
  const Patches& tree = model->patches;
  if (const uint32_t second = tree.nodes[node].second; second != none) {
    std::pair<float, uint32_t> children[] = {{distance(boxes[node + 1]), node + 1}, {distance(boxes[second]), second}};
    if (children[1].first < children[0].first) std::swap(children[0], children[1]);
    for (const auto& [away, child] : children) {
      if (away >= 0 && away <= limit) limit = search(child, distance, limit, visit);
    }
    return limit;
  }
  for (const uint32_t own : tree.patch_at(node).facets.of(tree.facets)) {
    for (uint32_t index = own * sides(); index < (own + 1) * sides() && limit >= 0; ++index) {
      const Facet found = facet(index);
      const float away = distance(bounds_of_points(found.corner));
      const Vec area = area_vector({0, 1, dim - 1}, [&](uint32_t corner) { return found.corner[corner]; });
      if (away >= 0 && away <= limit && length_squared(area) > 1e-24f) limit = visit(index, found.corner);
    }
  }
  return limit;
}

void SoftShape::find_facets(const Aabb& box, Array<uint32_t>& found) const {
  const size_t first = found.size();
  nearest(box, 0, [&](uint32_t index, const Vec* /*corners*/) {
    found.push_back(index);
    return 0.0f;
  });
  sort_items(std::span(found).subspan(first));
}

float SoftShape::cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
                      const FacetVisitor& visit) const {
  return search(0, BoxEntry(origin, direction, half), limit, visit);
}

float SoftShape::nearest(const Aabb& box, float limit, const FacetVisitor& visit) const {
  return search(0, [&](const Aabb& other) { return least_gap(box, other); }, limit, visit);
}

// The ray is askew, so that it misses the edges of a lattice.
float SoftShape::height_at(const Vec& point) const {
  if (!encloses || !contains(boxes[0], {point, point})) return -infinity;
  Vec direction{0.8191f, 0.5297f};
  if constexpr (dim == 3) direction[dim - 1] = 0.2203f;
  int winding = 0;
  cast(point, direction, {}, far_away, [&](uint32_t /*index*/, const Vec* given) {
    Vec corners[dim];
    for (int i = 0; i < dim; ++i) corners[i] = given[i] - point;
    winding += crossing(corners, direction);
    return far_away;
  });
  return winding > 0 ? infinity : -infinity;
}

SoftSurface::Contents SoftShape::contents() const {
  Contents found;
  if (model->type() == SoftType::Rope) {
    for (uint32_t index = 0; index < facet_count(); ++index) {
      const auto first = uint32_t(found.points.size());
      for (const Vec& corner : facet(index).corner) found.points.push_back(corner);
      if (dim == 3) found.triangles.push_back({first, first + 1, first + 2});
      if (dim == 2 && index % 2 != 0)
        found.triangles.insert(found.triangles.end(), {{first, first - 1, first - 2}, {first, first - 2, first + 1}});
      if (dim == 2 || index % 4 == 0) found.edges.push_back({first, first + dim - 1});
    }
    return found;
  }
  found.points.assign(motion.positions.begin(), motion.positions.end());
  found.triangles = model->triangles();
  for (const Patches::Edge& edge : model->patches.edges) found.edges.push_back({edge.particle[0], edge.particle[1]});
  for (size_t index = 0; dim == 2 && index < model->facets.size(); ++index)
    found.edges.push_back({model->facets[index][0], model->facets[index][1]});
  return found;
}

SoftData::SoftData() {
  form = Form::Surface;
  type = ShapeType::Soft;
  surface = std::shared_ptr<const Surface>(std::shared_ptr<const Surface>(), &soft);
}

void SoftData::refresh() {
  const SoftModel& model = *soft.model;
  soft.encloses = model.type() == SoftType::Solid;
  soft.boxes.resize(model.patches.nodes.size());
  model.patches.refit(soft.boxes.data(), [&](const Patches::Patch& patch) {
    return grown(model.patches.box_of(patch, soft.motion.positions), model.recipe.radius);
  });
  core_bounds = soft.boxes[0];
  outer_radius = length(core_bounds.half());
  shell = {.mass = 1};
  for (int axis = 0; axis < dim; ++axis)
    shell.inertia = shell.inertia + point_inertia(unit_axis(axis)) * (model.gyration / 2);
  float top = 0;
  for (const Vec& velocity : soft.motion.velocities) top = max(top, length_squared(velocity));
  soft.top_speed = sqrt(top);
}

std::string check_soft_shape(const SoftShape& shape) {
  const SoftModel& model = *shape.model;
  const SoftMotion& motion = shape.motion;
  const auto fits = [](const auto& items, size_t count) { return items.empty() || items.size() == count; };
  const size_t count = model.size(), roped = model.type() == SoftType::Rope ? count : 0;
  if (motion.positions.size() != count || !are_in_range(motion.positions, max_shape_size))
    return "positions has one that is not finite or too far out";
  if (motion.velocities.size() != count || !are_in_range(motion.velocities, 1e15f))
    return "velocities has one that is not finite";
  if (!fits(motion.dents, size_t{model.cell_count()} * dent_values) || !are_sound(motion.dents))
    return "dents does not fit the cells";
  if (shape.setup.bones.size() != model.recipe.bind_pose.size()) return "bones must be as many as bind_pose has";
  bool sound = fits(motion.moves, count) && fits(motion.burdens, count) && fits(motion.tensions, roped) &&
               motion.presses.size() == motion.tensions.size() && min(motion.effort.rate, motion.effort.tangled) >= 0 &&
               motion.effort.heft >= 1 && motion.effort.heft <= tuning::most_heft;
  for (const Pin& pin : shape.setup.pins) {
    sound &= pin.point < model.particle_of.size() && pin.max_distance >= 0 && is_finite(pin.anchor) &&
             (&pin == shape.setup.pins.data() || (&pin)[-1].point < pin.point);
  }
  return sound ? "" : "a soft body's state does not fit it";
}

}  // namespace tumble::core::TUMBLE_DIM
