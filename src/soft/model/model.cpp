#include "soft/model/model.hpp"

#include <numeric>

#include "geometry/builders/shape_builder.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

std::string check_indices(std::string_view name, std::span<const uint32_t> indices, size_t count) {
  const auto beyond = std::ranges::find_if(indices, [&](uint32_t index) { return index >= count; });
  if (beyond == indices.end()) return {};
  return std::string(name) + " has the index " + std::to_string(*beyond) + ", and there are only " +
         std::to_string(count);
}

std::string check_each(std::string_view name, size_t count, size_t wanted) {
  if (count == 0 || count == wanted) return {};
  return std::string(name) + " has " + std::to_string(count) + " items, and should have " + std::to_string(wanted);
}

std::string check_skin(const SoftRecipe& recipe) {
  for (const auto& [bones, weights, max_distance] : recipe.skin) {
    if (!(max_distance >= 0)) return "skin has a max_distance that is negative or not a number";
    float sum = 0;
    for (size_t i = 0; i < bones.size(); ++i) {
      if (!(weights[i] >= 0 && weights[i] <= 1e6f)) return "skin has a weight that is negative or not finite";
      if (weights[i] > 0 && size_t(bones[i]) >= recipe.bind_pose.size())
        return "skin has the bone " + std::to_string(bones[i]) + ", which bind_pose lacks";
      sum += weights[i];
    }
    if (max_distance < infinity && sum < 1e-6f) return "skin holds a vertex that has no weights";
  }
  return {};
}

std::string check_recipe(const SoftRecipe& recipe) {
  const bool cloth = recipe.type == SoftType::Cloth, solid = recipe.type == SoftType::Solid;
  const std::string_view name = cloth ? "vertices" : "points";
  const size_t count = recipe.points.size(), drawn = recipe.vertices.empty() ? count : recipe.vertices.size();
  if (cloth && dim == 2) return "type cannot be cloth in 2D, where a rope is one";
  for (std::string fault :
       {check_count(name, count, cloth ? 3 : 2, max_soft_points), check_points(name, recipe.points),
        check_count("vertices", recipe.vertices.size(), 0, solid ? max_soft_points : 0),
        check_points("vertices", recipe.vertices),
        check_count("triangles", recipe.triangles.size(), cloth ? 1 : 0,
                    cloth || !recipe.vertices.empty() ? 4 * max_soft_points : 0),
        check_count("cells", recipe.cells.size(), solid ? cell_corners : 0, solid ? cell_corners * max_soft_points : 0),
        check_indices("cells", recipe.cells, count), check_each("welds", recipe.welds.size(), cloth ? count : 0),
        check_indices("welds", recipe.welds, count), check_each("sources", recipe.sources.size(), drawn),
        check_each("skin", recipe.skin.size(), cloth ? count : 0), check_skin(recipe),
        check_size(cloth ? "thickness" : "radius", recipe.radius, solid),
        check_size("spacing", recipe.spacing, recipe.type != SoftType::Rope)}) {
    if (!fault.empty()) return fault;
  }
  for (const Triangle& triangle : recipe.triangles) {
    if (std::string fault = check_indices("triangles", triangle, drawn); !fault.empty()) return fault;
  }
  return recipe.cells.size() % cell_corners != 0 ? "cells has a cell that lacks corners" : "";
}

std::string build_rope(SoftModel& model, Array<Patches::Edge>& edges) {
  const Array<Vec>& points = model.recipe.points;
  model.rest.resize(points.size());
  model.shares.resize(points.size());
  double arc = 0;
  for (uint32_t i = 0; i + 1 < points.size(); ++i) {
    const float piece = length(points[i + 1] - points[i]);
    model.rest[i + 1].x = float(arc += piece);
    if (piece < max(min_shape_size, 1e-7f * float(arc)))
      return "points has two in a row at one place: " + to_text(points[i]);
    model.lengths.push_back(piece);
    model.shares[i] += piece;
    model.shares[i + 1] += piece;
    model.facets.push_back({i, i + 1, i + 1});
    edges.push_back({{i, i + 1}, {i, none}});
  }
  model.radius = model.recipe.radius;
  model.measure = float(arc);
  model.volume = model.measure * (dim == 2 ? 2 * model.radius : pi * square(model.radius));
  return {};
}

void measure_model(SoftModel& model, std::span<const uint32_t> live) {
  const double total = std::accumulate(model.shares.begin(), model.shares.end(), 0.0);
  VecOf<double> center;
  double spread = 0, edges = 0, weights = 0;
  for (uint32_t i = 0; i < model.size(); ++i) {
    model.shares[i] = float(model.shares[i] / total);
    center += cast<double>(model.rest[i]) * double(model.shares[i]);
  }
  for (uint32_t i = 0; i < model.size(); ++i)
    spread += model.shares[i] * length_squared(cast<double>(model.rest[i]) - center);
  model.gyration = float(dim == 2 ? spread : spread * 2 / 3) + square(model.radius);
  // By size, so that slivers count for little.
  for (const uint32_t facet : live) {
    const auto [a, b, c] = model.facets[facet];
    const auto side = [&](uint32_t from, uint32_t to) { return length(model.rest[to] - model.rest[from]); };
    const double longest = max(side(a, b), max(side(b, c), side(c, a)));
    edges += square(longest);
    weights += longest;
  }
  model.edge = float(edges / weights);
}

bool is_convex(const SoftModel& model) {
  const Patches& tree = model.patches;
  Array<Aabb> boxes(tree.nodes.size());
  tree.refit(boxes.data(), [&](const Patches::Patch& patch) { return tree.box_of(patch, model.rest); });
  return std::ranges::all_of(model.facets, [&](const Triangle& facet) {
    const Vec normal = normalized(area_vector(facet, [&](uint32_t particle) { return model.rest[particle]; }));
    const float level = dot(normal, model.rest[facet[0]]) + model.edge / 2;
    bool behind = true;
    tree.walk(
        [&](uint32_t node) {
          return behind && dot(normal, boxes[node].center()) + dot(abs(normal), boxes[node].half()) > level;
        },
        [&](uint32_t leaf) {
          for (const uint32_t particle : tree.patch_at(leaf).particles.of(tree.particles))
            behind &= dot(normal, model.rest[particle]) <= level;
        });
    return behind;
  });
}

}  // namespace

std::vector<Triangle> SoftModel::triangles() const {
  if (dim == 3) return {facets.begin(), facets.end()};
  std::vector<Triangle> filling;
  for (const uint32_t* cell = recipe.cells.begin(); cell != recipe.cells.end(); cell += cell_corners)
    filling.insert(filling.end(), {{cell[0], cell[1], cell[3]}, {cell[0], cell[3], cell[2]}});
  return filling;
}

float SoftModel::volume_at(std::span<const Vec> places) const {
  double sum = 0;
  const auto place = [&](uint32_t particle) { return places[particle]; };
  for (const uint32_t facet : patches.facets)
    sum += dot(area_vector(facets[facet], place), places[facets[facet][0]] - places[0]);
  return float(sum / dim);
}

Result<std::shared_ptr<const SoftModel>> build_model(SoftRecipe recipe, bool bends) {
  if (std::string fault = check_recipe(recipe); !fault.empty()) return Error{std::move(fault)};
  const std::shared_ptr<SoftModel> model = share<SoftModel>();
  model->recipe = std::move(recipe);
  model->particle_of.resize(model->recipe.points.size());
  std::iota(model->particle_of.begin(), model->particle_of.end(), 0U);
  model->point_of = model->particle_of;
  Array<uint32_t> live;
  Array<Patches::Edge> edges;
  std::string fault;
  if (model->type() == SoftType::Rope) fault = build_rope(*model, edges);
  if (model->type() == SoftType::Solid) fault = build_solid(*model, edges);
#if TUMBLE_DIMENSIONS == 3
  if (model->type() == SoftType::Cloth) fault = build_cloth(*model, bends, live, edges);
#else
  (void)bends;
#endif
  if (!fault.empty()) return Error{std::move(fault)};
  if (live.empty()) {
    live.resize(model->facets.size());
    std::iota(live.begin(), live.end(), 0U);
  }
  measure_model(*model, live);
  model->patches.build(model->facets, model->facet_corners, std::move(live), edges, model->rest);
  model->convex = model->type() == SoftType::Solid && is_convex(*model);
  if (model->type() == SoftType::Cloth && model->closed) model->volume = abs(model->volume_at(model->rest));
  return std::shared_ptr<const SoftModel>(model);
}

}  // namespace tumble::core::TUMBLE_DIM
