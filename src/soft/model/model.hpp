// What stays the same of a soft body from step to step. It is immutable, and shared by snapshots.
//
// A point is what the user sees. A particle is what moves: one for each point, but for a cloth's welded vertices.
#pragma once

#include "geometry/primitives/geometry.hpp"
#include "soft/model/elements.hpp"
#include "soft/model/patches.hpp"
#include "tumble/soft.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr uint32_t max_soft_points = 1'000'000;

/// All that a model is built from, with the same bits every time.
struct SoftRecipe {
  SoftType type = SoftType::Solid;
  /// At rest. Of a rope only the distances between them count.
  Array<Vec> points;
  Array<Vec> vertices;  ///< Of the mesh that is bound to a solid.
  Array<Triangle> triangles;
  Array<uint32_t> cells;
  Array<uint32_t> welds;
  Array<uint32_t> sources;
  Array<SkinWeights> skin;
  Array<Pose> bind_pose;
  float radius = 0;   ///< Of a rope or a cloth.
  float spacing = 0;  ///< Of the points that a reel makes.
};

/// A place in a cell: its coordinates run from -1 to 1 along the cell's axes. Or a step along their directions.
struct CellPlace {
  uint32_t item;
  uint32_t cell;
  Vec at;
};

struct SoftModel {
  SoftRecipe recipe;
  Array<uint32_t> particle_of;
  // By particle.
  Array<uint32_t> point_of;
  Array<Vec> rest;       ///< A rope lies straight here.
  Array<float> shares;   ///< Of the mass.
  Array<float> lengths;  ///< Of a rope's segments.

  /// What collides is all within `radius` of these. A solid's face outward, and a cloth's keep the order of its
  /// triangles.
  Array<Triangle> facets;
  int facet_corners = 2;
  float radius = 0;
  float edge = 0;  ///< The usual length of a facet's longest side.
  Patches patches;
  bool closed = false;
  bool convex = false;  ///< Of a solid, to within half a cell.
  /// Its length, its area, or its volume if it is a solid.
  float measure = 0;
  /// What a closed one holds at rest, and what any other displaces.
  float volume = 0;
  float gyration = 0;  ///< The mean square of the distance from an axis through its centre.

  Elements<2, SpringValues> springs;
  float most_breadth = 0;
  Elements<4, HingeValues> hinges;
  Elements<3, 0> faces;
  Elements<cell_corners, CellValues> cells;
  /// The most that a cell has of its volume, its mobility and the mean of its inverse metric multiplied.
  float cell_response = 0;
  /// How far a solid's facets lie inside its surface, as steps from its particles, by cell.
  Array<CellPlace> insets;
  Array<uint8_t> inner;       ///< By particle of a solid: whether no facet has it.
  Array<CellPlace> bindings;  ///< Of `recipe.vertices`.

  [[nodiscard]] SoftType type() const { return recipe.type; }
  [[nodiscard]] uint32_t size() const { return uint32_t(rest.size()); }
  [[nodiscard]] std::span<const uint32_t> corners(uint32_t facet) const {
    return {facets[facet].data(), size_t(facet_corners)};
  }
  [[nodiscard]] uint32_t cell_count() const { return uint32_t(recipe.cells.size() / cell_corners); }
  /// `place(particle)` gives where each is.
  template <class Place>
  void find_modes(uint32_t cell, const Place& place, Vec (&modes)[cell_corners]) const {
    for (uint32_t corner = 0; corner < cell_corners; ++corner)
      modes[corner] = place(recipe.cells[cell * cell_corners + corner]);
    to_modes(modes);
  }
  /// Of a cloth or a solid, over its particles: its facets, or in 2D what fills it.
  [[nodiscard]] std::vector<Triangle> triangles() const;
  /// What the live facets hold, if they are closed.
  [[nodiscard]] float volume_at(std::span<const Vec> places) const;
};

/// The point at a place in the cell that has these modes. Beyond the cell only its axes go on.
inline Vec point_in_cell(const Vec (&modes)[cell_corners], const Vec& at) {
  Vec sum = modes[0] + axes_of(modes) * at;
  for (int index = 0; index < hourglass_count; ++index) {
    float weight = 1;
    for (int axis = 0; axis < dim; ++axis)
      weight *= (hourglass_mode(index) >> axis & 1) != 0 ? clamp(at[axis], -1, 1) : 1;
    sum += modes[hourglass_mode(index)] * weight;
  }
  return sum / float(cell_corners);
}

/// Outward and of the facet's size, for a facet that has a front.
template <class Place>
TUMBLE_INLINE Vec area_vector(const Triangle& facet, const Place& place) {
#if TUMBLE_DIMENSIONS == 2
  return perpendicular(place(facet[1]) - place(facet[0]));
#else
  return cross(place(facet[1]) - place(facet[0]), place(facet[2]) - place(facet[0])) * 0.5f;
#endif
}

/// It checks all of the recipe. Hinges take much memory, and are made only for a cloth that `bends`.
Result<std::shared_ptr<const SoftModel>> build_model(SoftRecipe recipe, bool bends);

// Its parts. Each fills in the particles, the facets and the elements, and returns the fault if there is one.
std::string build_cloth(SoftModel& model, bool bends, Array<uint32_t>& live, Array<Patches::Edge>& edges);
std::string build_solid(SoftModel& model, Array<Patches::Edge>& edges);

/// Fills a shape with cells of about this size, whose outer corners lie on its surface. Returns the fault, if any.
std::string fill_with_cells(const Geometry& shape, float spacing, SoftRecipe& recipe);

/// Finds which of a cloth's vertices are one, as `SoftRecipe::welds`. The indices have been checked.
Array<uint32_t> find_welds(std::span<const Vec> vertices, std::span<const Triangle> triangles);

}  // namespace tumble::core::TUMBLE_DIM
