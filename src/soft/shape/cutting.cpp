// Cutting a rope and slitting a cloth, and the parts that come of it.
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "soft/shape/draft.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

void fill_sources(SoftRecipe& recipe) {
  if (!recipe.sources.empty()) return;
  recipe.sources.resize(recipe.points.size());
  std::iota(recipe.sources.begin(), recipe.sources.end(), 0U);
}

/// Adds a point of `whole` to `part`, which may be the same.
void copy_point(const SoftDraft& whole, uint32_t point, SoftDraft& part) {
  const auto copy = [&](const auto& from, auto& to) {
    if (!from.empty()) to.push_back(from[point]);
  };
  copy(whole.recipe.points, part.recipe.points);
  copy(whole.recipe.sources, part.recipe.sources);
  copy(whole.recipe.skin, part.recipe.skin);
  copy(whole.motion.positions, part.motion.positions);
  copy(whole.motion.velocities, part.motion.velocities);
}

SoftDraft empty_part(const SoftDraft& whole) {
  SoftDraft part{{.type = whole.recipe.type,
                  .bind_pose = whole.recipe.bind_pose,
                  .radius = whole.recipe.radius,
                  .spacing = whole.recipe.spacing},
                 {whole.setup.material, {}, whole.setup.bones, whole.setup.revision + 1, whole.setup.torn_from}};
  part.motion.effort = {whole.motion.effort.rate};
  return part;
}

/// Gives the triangles beyond each slit vertices of their own. Returns whether any slit had triangles on both sides.
bool open_slits(const SoftModel& model, std::span<const Slit> slits, SoftDraft& cloth) {
  Array<uint32_t> slit_at(model.size(), none);
  for (uint32_t index = 0; index < slits.size(); ++index) slit_at[slits[index].particle] = index;
  // Calls `visit(vertex, slit, side)` for each corner that lies at a slit.
  const auto for_corners = [&](std::span<const uint32_t> facets, const auto& visit) {
    for (const uint32_t facet : facets) {
      Triangle& triangle = cloth.recipe.triangles[facet];
      const Triangle& given = model.recipe.triangles[facet];
      for (size_t i = 0; i < 3; ++i) {
        const uint32_t slit = slit_at[model.particle_of[given[i]]];
        const auto offset = [&](size_t other) {
          return cloth.motion.positions[given[other % 3]] - cloth.motion.positions[given[i]];
        };
        if (slit != none) visit(triangle[i], slit, dot(offset(i + 1) + offset(i + 2), slits[slit].normal) > 0 ? 1 : 0);
      }
    }
  };
  Array<uint32_t> sides(slits.size()), firsts(slits.size(), none), copies(cloth.recipe.points.size(), none),
      all(model.facets.size());
  for_corners(model.patches.facets, [&](uint32_t /*vertex*/, uint32_t slit, int side) { sides[slit] |= 1U << side; });
  std::iota(all.begin(), all.end(), 0U);
  for_corners(all, [&](uint32_t& vertex, uint32_t slit, int side) {
    if (sides[slit] != 3 || side == 0) return;
    if (copies[vertex] == none) {
      copies[vertex] = uint32_t(cloth.recipe.points.size());
      copy_point(cloth, vertex, cloth);
      cloth.recipe.welds.push_back(firsts[slit] = min(firsts[slit], copies[vertex]));
    }
    vertex = copies[vertex];
  });
  return std::ranges::count(sides, 3U) > 0;
}

/// The largest comes first. While it is in one part, its vertices keep their places.
Array<SoftDraft> parts_of(const SoftDraft& cloth) {
  const SoftRecipe& recipe = cloth.recipe;
  const auto area_of = [&](const Triangle& triangle) {
    return length(area_vector(triangle, [&](uint32_t at) { return recipe.points[at]; }));
  };
  DisjointSets sets(recipe.points.size());
  for (uint32_t vertex = 0; vertex < recipe.points.size(); ++vertex) sets.join(vertex, recipe.welds[vertex]);
  for (const auto [a, b, c] : recipe.triangles) sets.join(sets.join(a, b), c);
  Array<float> areas(recipe.points.size());
  for (const Triangle& triangle : recipe.triangles) areas[sets.find(triangle[0])] += area_of(triangle);
  const float total = std::accumulate(areas.begin(), areas.end(), 0.0f);
  const auto largest = uint32_t(std::ranges::max_element(areas) - areas.begin());
  Array<SoftDraft> parts;
  Array<uint32_t> part_of(recipe.points.size()), places(recipe.points.size());
  parts.push_back(empty_part(cloth));
  parts[0].mass = cloth.mass * areas[largest] / total;
  for (uint32_t vertex = 0; vertex < recipe.points.size(); ++vertex) {
    // A crumb with no area to speak of stays with the largest.
    if (vertex != largest && areas[vertex] > 1e-6f * total) {
      part_of[vertex] = uint32_t(parts.size());
      parts.push_back(empty_part(cloth));
      parts.back().mass = cloth.mass * areas[vertex] / total;
    }
    SoftDraft& part = parts[part_of[vertex] = part_of[sets.find(vertex)]];
    places[vertex] = uint32_t(part.recipe.points.size());
    copy_point(cloth, vertex, part);
  }
  for (uint32_t vertex = 0; vertex < recipe.points.size(); ++vertex)
    parts[part_of[vertex]].recipe.welds.push_back(places[recipe.welds[vertex]]);
  for (const auto [a, b, c] : recipe.triangles)
    parts[part_of[a]].recipe.triangles.push_back({places[a], places[b], places[c]});
  for (Pin pin : cloth.setup.pins) {
    const uint32_t vertex = std::exchange(pin.point, places[pin.point]);
    parts[part_of[vertex]].setup.pins.push_back(pin);
  }
  return parts;
}

}  // namespace

Array<SoftDraft> slit_cloth(const SoftShape& cloth, float mass, std::span<const Slit> slits) {
  SoftDraft whole = draft_of(cloth, mass);
  fill_sources(whole.recipe);
  if (!open_slits(*cloth.model, slits, whole)) return {};
  whole.setup.material.pressure = 0;
  // After a rollback another tear must not pass for the one that was drawn.
  for (const Slit& slit : slits) whole.setup.revision = whole.setup.revision * 1664525 + slit.particle;
  return parts_of(whole);
}

Array<SoftDraft> cut_rope(const SoftShape& rope, float mass, uint32_t point) {
  SoftDraft whole = draft_of(rope, mass);
  const auto count = uint32_t(whole.recipe.points.size());
  if (count == 2) {
    // One segment is cut in its middle.
    for (Array<Vec>* each : {&whole.recipe.points, &whole.motion.positions, &whole.motion.velocities})
      each->insert(each->begin() + 1, (each->front() + each->back()) / 2.0f);
    for (Pin& pin : whole.setup.pins) pin.point *= 2;
    whole.recipe.sources.clear();
  }
  fill_sources(whole.recipe);
  const auto last = uint32_t(whole.recipe.points.size() - 1);
  point = clamp(point, 1, last - 1);
  Array<SoftDraft> parts;
  for (const Range own : {Range{0, point + 1}, Range{point, last + 1}}) {
    SoftDraft& part = parts.emplace_back(empty_part(whole));
    for (uint32_t index = own.begin; index < own.end; ++index) {
      copy_point(whole, index, part);
      if (index > own.begin)
        part.mass += mass * length(whole.recipe.points[index] - whole.recipe.points[index - 1]) / rope.model->measure;
    }
  }
  for (Pin pin : whole.setup.pins) {
    const bool beyond = pin.point > point;
    pin.point -= beyond ? point : 0;
    parts[beyond ? 1 : 0].setup.pins.push_back(pin);
  }
  parts[1].setup.material.reel_speed = 0;
  return parts;
}

}  // namespace tumble::core::TUMBLE_DIM
