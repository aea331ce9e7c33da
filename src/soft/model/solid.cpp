// A solid from its cells: their shapes at rest, its surface, and where a finer mesh lies in them.
#include <numeric>

#include "geometry/builders/shape_builder.hpp"
#include "geometry/tree/tree_near.hpp"
#include "soft/model/model.hpp"
#include "soft/model/sides.hpp"
#include "soft/model/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Cell = Elements<cell_corners, CellValues>::Element;
using Matrix64 = Matrix<dim, double>;

Matrix64 rest_axes(const SoftModel& model, uint32_t cell, Vec (&modes)[cell_corners]) {
  model.find_modes(cell, [&](uint32_t particle) { return model.rest[particle]; }, modes);
  Matrix64 axes;
  for (int axis = 0; axis < dim; ++axis) axes.column[axis] = cast<double>(modes[1 << axis]);
  return axes;
}

/// Returns false for one that is flat, inside out or has a corner twice.
bool describe_cell(const SoftModel& model, uint32_t index, Cell& cell) {
  std::copy_n(&model.recipe.cells[size_t{index} * cell_corners], cell_corners, cell.point);
  Vec modes[cell_corners];
  const Matrix64 axes = rest_axes(model, index, modes), dual = cofactors(axes);
  const double size = determinant(axes);
  double box = 1;
  for (const VecOf<double>& axis : axes.column) box *= length(axis);
  if (!(size > 1e-3 * box && size > 1e-15 && size < 1e15)) return false;
  for (int row = 0; row < dim; ++row) {
    for (int column = row; column < dim; ++column)
      cell.value[metric_place(row, column)] = float(dot(dual.column[row], dual.column[column]) / square(size));
    for (int mode = 0; mode < hourglass_count; ++mode)
      cell.value[CellHourglass + mode * dim + row] =
          float(solved(axes, cast<double>(modes[hourglass_mode(mode)]))[row]);
  }
  cell.value[CellInverseSize] = float(1 / size);
  cell.value[CellVolume] = float(size / (dim == 2 ? 4 : 64));
  return std::ranges::all_of(cell.point, [&](uint32_t point) { return std::ranges::count(cell.point, point) == 1; });
}

float mean_inverse_metric(const Cell& cell) { return std::accumulate(cell.value, cell.value + dim, 0.0f) / dim; }

/// A cell that the surface has squeezed gets more mass, or it alone would set the length of a substep.
void weigh_cells(SoftModel& model, std::span<Cell> cells) {
  Array<float> metrics;
  for (const Cell& cell : cells) metrics.push_back(mean_inverse_metric(cell));
  std::nth_element(metrics.begin(), metrics.begin() + metrics.size() / 2, metrics.end());
  const float usual = tuning::squeezed_cell * metrics[metrics.size() / 2];
  const auto mass_of = [&](const Cell& cell) {
    return cell.value[CellVolume] * max(mean_inverse_metric(cell) / usual, 1.0f);
  };
  double volume = 0, total = 0;
  for (const Cell& cell : cells) {
    volume += cell.value[CellVolume];
    total += mass_of(cell);
  }
  model.volume = model.measure = float(volume);
  model.shares.resize(model.size());
  for (Cell& cell : cells) {
    for (const uint32_t corner : cell.point) model.shares[corner] += mass_of(cell);
    cell.value[CellMobility] = float(square(cell_corners) * total / mass_of(cell));
    model.cell_response =
        max(model.cell_response, cell.value[CellVolume] * cell.value[CellMobility] * mean_inverse_metric(cell));
  }
}

/// Makes facets of the faces that only one cell has. Gives a cell for each of their particles.
Array<uint32_t> find_surface(SoftModel& model) {
  constexpr int face_corners = cell_corners / 2;
  using Face = std::array<uint32_t, face_corners>;
  const auto face_at = [&](uint32_t index) {
    const uint32_t* cell = &model.recipe.cells[size_t{index} / (2 * dim) * cell_corners];
    const int axis = int(index / 2 % dim), base = int(index % 2) << axis;
    const int u = 1 << (axis + 1) % dim, v = 1 << (axis + 2) % dim, ring[] = {0, u, u | v, v};
    Face face;
    for (size_t i = 0; i < face_corners; ++i) face[i] = cell[base | ring[i]];
    if ((index % 2 == 0) != (dim == 2 && axis == 0)) std::ranges::reverse(face);
    return face;
  };
  Array<std::pair<Face, uint32_t>> keys;
  for (uint32_t index = 0; index < model.cell_count() * 2 * dim; ++index)
    sort_items(keys.emplace_back(face_at(index), index).first);
  sort_items(keys);
  Array<uint32_t> cell_of(model.size(), none);
  for (size_t i = 0; i < keys.size(); ++i) {
    if ((i > 0 && keys[i - 1].first == keys[i].first) || (i + 1 < keys.size() && keys[i + 1].first == keys[i].first))
      continue;
    const Face face = face_at(keys[i].second);
    for (const uint32_t corner : face) cell_of[corner] = min(cell_of[corner], keys[i].second / (2 * dim));
#if TUMBLE_DIMENSIONS == 2
    model.facets.push_back({face[0], face[1], face[1]});
#else
    const auto across = [&](size_t from) {
      return length_squared(model.rest[face[from + 2]] - model.rest[face[from]]);
    };
    const size_t first = across(1) < 0.99f * across(0) ? 1 : 0;
    model.facets.push_back({face[first], face[first + 1], face[first + 2]});
    model.facets.push_back({face[first], face[first + 2], face[(first + 3) % 4]});
#endif
  }
  return cell_of;
}

/// Each particle's step takes it `radius` behind all its facets, as nearly as can be.
void inset_surface(SoftModel& model, std::span<const uint32_t> cell_of) {
  struct Mitre {
    Matrix64 spread;
    VecOf<double> normals;
    double count = 0;
  };
  Array<Mitre> mitres(model.size());
  for (uint32_t facet = 0; facet < model.facets.size(); ++facet) {
    const VecOf<double> normal =
        normalized(cast<double>(area_vector(model.facets[facet], [&](uint32_t at) { return model.rest[at]; })));
    for (const uint32_t corner : model.corners(facet)) {
      for (int axis = 0; axis < dim; ++axis) mitres[corner].spread.column[axis] += normal * normal[axis];
      mitres[corner].normals += normal;
      ++mitres[corner].count;
    }
  }
  for (uint32_t particle = 0; particle < model.size(); ++particle) {
    model.inner.push_back(cell_of[particle] == none ? 1 : 0);
    if (cell_of[particle] == none) continue;
    auto& [spread, normals, count] = mitres[particle];
    const double bias = 1e-3 * count;
    for (int axis = 0; axis < dim; ++axis) spread.column[axis][axis] += bias;
    const VecOf<double> step = solved(spread, normals + normalized(normals) * bias);
    Vec modes[cell_corners];
    Matrix64 axes = rest_axes(model, cell_of[particle], modes);
    for (VecOf<double>& axis : axes.column) axis = normalized(axis);
    const VecOf<double> at = solved(axes, step * (-model.radius / max(length(step) / 2, 1.0)));
    model.insets.push_back({particle, cell_of[particle], cast<float>(at)});
  }
  sort_by(model.insets, [](const CellPlace& inset) { return std::pair(inset.cell, inset.item); });
}

void list_solid_edges([[maybe_unused]] const SoftModel& model, [[maybe_unused]] Array<Patches::Edge>& edges) {
#if TUMBLE_DIMENSIONS == 3
  Array<uint32_t> all(model.facets.size());
  std::iota(all.begin(), all.end(), 0U);
  for_each_edge(sorted_sides(model.facets, all), [&](std::span<const EdgeSide> edge) {
    edges.push_back({{edge[0].low, edge[0].high}, {edge[0].facet, edge.size() == 2 ? edge[1].facet : none}});
  });
#endif
}

/// Newton's method on the cell's interpolation. Beyond the cell, where that may fold, only its axes count.
Vec place_in_cell(const SoftModel& model, uint32_t cell, const Vec& vertex) {
  Vec modes[cell_corners], at;
  rest_axes(model, cell, modes);
  for (int round = 0; round < 12; ++round)
    at += solved(axes_of(modes), (vertex - point_in_cell(modes, at)) * float(cell_corners));
  return at;
}

void bind_vertices(SoftModel& model) {
  if (model.recipe.vertices.empty()) return;
  Array<Aabb> boxes(model.cell_count());
  for (size_t i = 0; i < model.recipe.cells.size(); ++i)
    boxes[i / cell_corners] = merged(boxes[i / cell_corners], model.rest[model.recipe.cells[i]]);
  Tree tree;
  tree.build(boxes);
  for (const Vec& vertex : model.recipe.vertices) {
    const Aabb spot{vertex, vertex};
    float nearest = far_away;
    tree.nearest_first(meets_near(spot), nearest,
                       [&](uint32_t cell) { return nearest = min(nearest, least_gap(spot, boxes[cell])); });
    CellPlace best{uint32_t(model.bindings.size()), none, Vec::all(infinity)};
    tree.query(grown(spot, nearest * 1.01f + model.radius), [&](uint32_t cell) {
      const Vec at = place_in_cell(model, cell, vertex);
      if (std::pair(max_coordinate(abs(at)), cell) < std::pair(max_coordinate(abs(best.at)), best.cell))
        best = {best.item, cell, at};
      return true;
    });
    model.bindings.push_back(best.cell != none ? best : CellPlace{best.item, 0, {}});
  }
}

}  // namespace

std::string build_solid(SoftModel& model, Array<Patches::Edge>& edges) {
  model.rest = model.recipe.points;
  Array<Cell> cells(model.cell_count());
  double thickness = 0;
  for (uint32_t index = 0; index < cells.size(); ++index) {
    if (!describe_cell(model, index, cells[index]))
      return "cells has one that is flat, inside out or of an extreme size: number " + std::to_string(index);
    thickness += 2.0 / cell_corners / sqrt(*std::max_element(cells[index].value, cells[index].value + dim));
  }
  weigh_cells(model, cells);
  if (std::ranges::count(model.shares, 0.0f) > 0) return "points has one that is in no cell";
  model.cells.pack(cells, model.size());
  model.facet_corners = dim;
  model.closed = true;
  model.radius = tuning::inset_share * float(thickness / double(cells.size()));
  const Array<uint32_t> cell_of = find_surface(model);
  if (model.facets.empty()) return "cells has each one twice";
  inset_surface(model, cell_of);
  list_solid_edges(model, edges);
  bind_vertices(model);
  return {};
}

}  // namespace tumble::core::TUMBLE_DIM
