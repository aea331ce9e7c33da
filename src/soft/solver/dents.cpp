#include "soft/solver/dents.hpp"

#include "soft/model/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Metric = Matrix<dim, double>;

/// Scales a symmetric matrix to a determinant, by Newton's method for the root.
Metric with_determinant(Metric metric, double wanted) {
  const double ratio = wanted / determinant(metric);
  double scale = dim == 2 ? sqrt(ratio) : sqrt(sqrt(ratio * sqrt(sqrt(ratio))));
  for (int round = 0; round < 4 && dim == 3; ++round) scale = (2 * scale + ratio / square(scale)) / 3;
  for (VecOf<double>& column : metric.column) column *= scale;
  return metric;
}

/// `dent` holds the cell's values.
void follow(const Vec (&modes)[cell_corners], float yield_strain, float* dent) {
  Metric axes, rest, now;
  for (int axis = 0; axis < dim; ++axis) axes.column[axis] = cast<double>(modes[1 << axis]);
  const Metric dual = cofactors(axes);
  for (int row = 0; row < dim; ++row) {
    for (int column = 0; column < dim; ++column) {
      rest.column[row][column] = dent[metric_place(row, column)];
      now.column[row][column] = dot(dual.column[row], dual.column[column]);
    }
  }
  // A cell that is all but flat has no shape to keep.
  const double size = determinant(rest);
  if (!(determinant(axes) * sqrt(size) > 0.05)) return;
  now = with_determinant(now, size);
  Metric change;
  for (int axis = 0; axis < dim; ++axis) change.column[axis] = solved(rest, now.column[axis] - rest.column[axis]);
  double squares = 0;
  for (int axis = 0; axis < dim; ++axis) squares += (change * change.column[axis])[axis] / 4;
  VecOf<double> twists[hourglass_count];
  for (int mode = 0; mode < hourglass_count; ++mode) {
    twists[mode] = solved(axes, cast<double>(modes[hourglass_mode(mode)]));
    for (int axis = 0; axis < dim; ++axis) twists[mode][axis] -= dent[CellHourglass + mode * dim + axis];
    squares += length_squared(twists[mode]) / 3;
  }
  const double strain = sqrt(max(squares, 0.0) * (dim - 1) / dim);
  if (!(strain > yield_strain)) return;
  const double share = 1 - yield_strain / strain;
  for (int axis = 0; axis < dim; ++axis) rest.column[axis] += (now.column[axis] - rest.column[axis]) * share;
  rest = with_determinant(rest, size);
  // Nor may it be rolled out so thin that it needs ever shorter substeps.
  double trace = 0;
  for (int axis = 0; axis < dim; ++axis) trace += rest.column[axis][axis] / dim;
  double old_trace = 0;
  for (int axis = 0; axis < dim; ++axis) old_trace += double(dent[axis]) / dim;
  if (!(trace <= old_trace) && !(trace * trace * (dim == 3 ? trace : 1) < tuning::flattest_dent * size)) return;
  for (int row = 0; row < dim; ++row) {
    for (int column = row; column < dim; ++column) dent[metric_place(row, column)] = float(rest.column[row][column]);
    for (int mode = 0; mode < hourglass_count; ++mode) {
      float& value = dent[CellHourglass + mode * dim + row];
      value = clamp(value + float(twists[mode][row] * share), min(value, -0.5f), max(value, 0.5f));
    }
  }
}

}  // namespace

void deepen_dents(const SoftModel& model, float yield_strain, SoftMotion& motion) {
  if (motion.dents.empty()) {
    motion.dents.resize(size_t{model.cell_count()} * dent_values);
    for (const CellBlock& block : model.cells.blocks) {
      for (uint32_t lane = 0; lane < block.count; ++lane) {
        for (uint32_t i = 0; i < dent_values; ++i)
          motion.dents[block.element[lane] * dent_values + i] = block.value[i][lane];
      }
    }
  }
  for (uint32_t cell = 0; cell < model.cell_count(); ++cell) {
    Vec modes[cell_corners];
    model.find_modes(cell, [&](uint32_t particle) { return motion.positions[particle]; }, modes);
    follow(modes, yield_strain, &motion.dents[size_t{cell} * dent_values]);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
