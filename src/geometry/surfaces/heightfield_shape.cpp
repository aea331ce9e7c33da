// Makes and edits heightfield shapes.
#include "base/float_mode.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/surfaces/heightfield.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

std::string check_heights(std::span<const float> heights, int columns) {
  if (columns <= 0 || heights.size() % size_t(columns) != 0) {
    return std::to_string(heights.size()) + " heights do not make whole rows of " + std::to_string(columns) +
           " columns";
  }
  for (size_t i = 0; i < heights.size(); ++i) {
    if (abs(heights[i]) <= max_shape_size) continue;
    return "heights[" + std::to_string(i) + "] is " + to_text(heights[i]) + ": it must be finite and within " +
           to_text(max_shape_size) + " of zero";
  }
  return {};
}

std::string check_holes(std::span<const uint32_t> holes, size_t cells) {
  for (const uint32_t hole : holes) {
    if (hole >= cells)
      return "holes has " + std::to_string(hole) + ", and there are " + std::to_string(cells) + " cells";
  }
  return {};
}

std::shared_ptr<const ShapeData> heightfield_data(std::shared_ptr<const Heightfield> field) {
  auto data = core::share<ShapeData>();
  data->form = Form::Surface;
  data->type = ShapeType::Heightfield;
  data->core_bounds = field->bounds();
  // What has sunk into the ground must still overlap it.
  Aabb& box = data->core_bounds;
  (field->y_down ? box.max : box.min).y -= 2 * max_coordinate(box.half()) * field->rising();
  data->outer_radius = length(data->core_bounds.half());
  data->surface = std::move(field);
  return data;
}

}  // namespace

std::shared_ptr<const Geometry> Heightfield::turned_over() const {
  auto field = share<Heightfield>(*this);
  field->y_down = !y_down;
  return heightfield_data(std::move(field));
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core::TUMBLE_DIM;

template <int D>
Result<Shape<D>> Shape<D>::heightfield(List<float> heights, const HeightfieldOptions& options) {
  const core::StandardFloatMode float_mode;
  std::string fault = check_count("heights", heights.size(), D == 2 ? 2 : 4);
  if (!fault.empty()) return Error{"heightfield: " + fault};
  HeightfieldOptions filled = options;
  if (D == 2 && filled.columns == 0) filled.columns = int(heights.size());
  if (D == 2 || filled.row_spacing == 0) filled.row_spacing = filled.spacing;
  fault = check_heights(heights, filled.columns);
  if (!fault.empty()) return Error{"heightfield: " + fault};
  const auto columns = size_t(filled.columns), rows = heights.size() / columns, cell_rows = D == 2 ? 1 : rows - 1;
  fault = check_count("columns", columns, 2, 1 << 22);
  if (fault.empty()) fault = check_count("rows", rows, D - 1, D == 2 ? 1 : 1 << 22);
  if (fault.empty()) fault = check_size("spacing", std::abs(filled.spacing));
  if (fault.empty()) fault = check_size("row_spacing", std::abs(filled.row_spacing));
  if (fault.empty()) fault = check_size("its width", std::abs(filled.spacing) * float(columns - 1));
  if (fault.empty()) fault = check_size("its depth", std::abs(filled.row_spacing) * float(cell_rows));
  if (fault.empty()) fault = check_materials(filled.materials.size(), (columns - 1) * cell_rows, "cells");
  if (fault.empty()) fault = check_holes(filled.holes, (columns - 1) * cell_rows);
  if (!fault.empty()) return Error{"heightfield: " + fault};
  return Shape(heightfield_data(core::share<Heightfield>(heights, filled)));
}

template <int D>
Result<Shape<D>> Shape<D>::with_heights(const HeightRegion& region, List<float> heights) const {
  const core::StandardFloatMode float_mode;
  if (!*this || type() != ShapeType::Heightfield) return Error{"with_heights: the shape is not a heightfield"};
  if (heights.empty()) return *this;
  const auto& field = static_cast<const Heightfield&>(*data_->surface);
  std::string fault = check_count("heights", heights.size(), 1);
  const int columns = region.columns == 0 ? int(heights.size()) : region.columns;
  if (fault.empty()) fault = check_heights(heights, columns);
  if (!fault.empty()) return Error{"with_heights: " + fault};
  const int rows = int(heights.size()) / columns;
  if (region.column < 0 || region.row < 0 || region.column > field.columns() - columns ||
      region.row > field.rows() - rows) {
    const auto pair = [](int a, const char* between, int b) { return std::to_string(a) + between + std::to_string(b); };
    return Error{"with_heights: " + pair(columns, " by ", rows) + " samples at column " +
                 pair(region.column, ", row ", region.row) + " do not fit in " +
                 pair(field.columns(), " by ", field.rows())};
  }
  auto edited = core::share<Heightfield>(field);
  edited->replace({region.column, region.row, columns}, heights);
  return Shape(heightfield_data(std::move(edited)));
}

template <int D>
Result<Shape<D>> Shape<D>::with_holes(List<uint32_t> cells, bool open) const {
  const core::StandardFloatMode float_mode;
  if (!*this || type() != ShapeType::Heightfield) return Error{"with_holes: the shape is not a heightfield"};
  const std::string fault = check_holes(cells, data_->surface->facet_count() / (D - 1));
  if (!fault.empty()) return Error{"with_holes: " + fault};
  auto edited = core::share<Heightfield>(static_cast<const Heightfield&>(*data_->surface));
  for (const uint32_t cell : cells) edited->set_hole(cell, open);
  return Shape(heightfield_data(std::move(edited)));
}

template Result<Shape<dim>> Shape<dim>::with_holes(List<uint32_t>, bool) const;
template Result<Shape<dim>> Shape<dim>::heightfield(List<float>, const HeightfieldOptions&);
template Result<Shape<dim>> Shape<dim>::with_heights(const HeightRegion&, List<float>) const;

}  // namespace tumble::nd
