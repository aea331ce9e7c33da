#include "dynamics/solver/direct/row_system.hpp"

#include <algorithm>
#include <utility>

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

double inner(const Freedoms& a, const Freedoms& b) {
  double sum = 0;
  TUMBLE_UNROLL
  for (int i = 0; i < freedoms; ++i) sum += a[i] * b[i];
  return sum;
}

void add_scaled(double* to, const Freedoms& from, double scale) {
  TUMBLE_UNROLL
  for (int i = 0; i < freedoms; ++i) to[i] += from[i] * scale;
}

void apply(const StiffRow& row, double impulse, Array<Freedoms>& velocities) {
  for (int side = 0; side < 2 && impulse != 0; ++side) {
    if (row.body[side] != none) add_scaled(velocities[row.body[side]].data(), row.jacobian[side], impulse);
  }
}

size_t twin_of(const Array<StiffRow>& rows, size_t index) {
  return rows[index].shape == StiffRow::DiscFirst ? index + 1 : index - 1;
}

/// The nearest that a row's impulse is allowed to be.
double bounded(const Array<StiffRow>& rows, size_t index) {
  const StiffRow& row = rows[index];
  if (row.shape == StiffRow::Interval) return clamp(row.impulse, row.low, row.high);
  const double size = sqrt(square(row.impulse) + square(rows[twin_of(rows, index)].impulse));
  return size > row.high ? row.impulse * (row.high / size) : row.impulse;
}

}  // namespace

double row_speed(const StiffRow& row, const Array<Freedoms>& velocities) {
  return (row.body[0] != none ? inner(row.jacobian[0], velocities[row.body[0]]) : 0) +
         (row.body[1] != none ? inner(row.jacobian[1], velocities[row.body[1]]) : 0);
}

void RowSystem::reset(std::span<const uint32_t> first_neighbours) {
  rows.clear();
  changes.resize(first_neighbours.size());
  step_.resize(first_neighbours.size());
  flat_.resize(first_neighbours.size() * freedoms);
  matrix_.clear();
  for (const uint32_t first : first_neighbours) {
    for (int i = 0; i < freedoms; ++i) matrix_.add_row(first * freedoms);
  }
  factored_ = false;
}

void RowSystem::begin() {
  model_.resize(rows.size());
  trial_.resize(rows.size());
  bound_impulses();
  guess_cost_ = apply_impulses();
  guess_.resize(rows.size());
  std::ranges::transform(rows, guess_.begin(), &StiffRow::impulse);
  speeds_.resize(rows.size());
  rates_.assign(rows.size(), 0);
  for (size_t i = 0; i < rows.size(); ++i) speeds_[i] = row_speed(rows[i], changes);
  // The rows are so stiff that the speeds of a guess say little about which of them hold. Its impulses do.
  for (size_t i = 0; i < rows.size(); ++i) {
    const StiffRow& row = rows[i];
    const double size = row.shape == StiffRow::Interval
                            ? abs(row.impulse)
                            : sqrt(square(row.impulse) + square(rows[twin_of(rows, i)].impulse));
    model_[i] = (row.low < 0 || size > 0) && size < 0.98 * row.high ? holding(i) : Local{row.impulse};
  }
}

RowSystem::Local RowSystem::holding(size_t index) const {
  return {rows[index].offset - rows[index].weight * speeds_[index], rows[index].weight};
}

/// At `share` of the way along the step. Returns the rows' parts of the cost's first two derivatives there.
std::pair<double, double> RowSystem::linearize(double share, Array<Local>& into) const {
  const auto wanted = [&](size_t i) { return rows[i].offset - rows[i].weight * (speeds_[i] + share * rates_[i]); };
  double slope = 0, curvature = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const StiffRow& row = rows[i];
    const double first = wanted(i);
    if (row.shape == StiffRow::Interval) {
      into[i] = {clamp(first, row.low, row.high), first > row.low && first < row.high ? row.weight : 0};
      slope -= into[i].impulse * rates_[i];
      curvature += into[i].gain * square(rates_[i]);
      continue;
    }
    const double second = wanted(i + 1), size = sqrt(first * first + second * second);
    const bool inside = size < row.high;
    const double to_unit = inside || size == 0 ? 0 : 1 / size, scale = inside ? 1 : row.high * to_unit;
    into[i] = {first * scale, row.weight * scale, -second * to_unit};
    into[i + 1] = {second * scale, row.weight * scale, first * to_unit};
    slope -= into[i].impulse * rates_[i] + into[i + 1].impulse * rates_[i + 1];
    curvature += into[i].gain * (inside ? square(rates_[i]) + square(rates_[i + 1])
                                        : square(into[i].rim * rates_[i] + into[i + 1].rim * rates_[i + 1]));
    ++i;
  }
  return {slope, curvature};
}

void RowSystem::add_outer(const StiffRow& row, const Freedoms* jacobian, double gain) {
  for (int side = 0; side < 2; ++side) {
    const uint32_t body = row.body[side], other = row.body[1 - side];
    if (body == none) continue;
    TUMBLE_UNROLL
    for (int i = 0; i < freedoms; ++i) {
      const uint32_t line = body * freedoms + uint32_t(i);
      const double scale = jacobian[side][i] * gain;
      double* own = matrix_.at(line, body * freedoms);
      for (int j = 0; j <= i; ++j) own[j] += jacobian[side][j] * scale;
      if (other < body) add_scaled(matrix_.at(line, other * freedoms), jacobian[1 - side], scale);
    }
  }
}

void RowSystem::factor() {
  const auto same = [](const Local& a, const Local& b) { return a.gain == b.gain && a.rim == b.rim; };
  if (factored_ && std::ranges::equal(model_, assembled_, same)) return;
  matrix_.set_identity();
  for (size_t i = 0; i < rows.size(); ++i) {
    if (model_[i].gain == 0) continue;
    if (rows[i].shape != StiffRow::DiscFirst || (model_[i].rim == 0 && model_[i + 1].rim == 0)) {
      add_outer(rows[i], rows[i].jacobian, model_[i].gain);
      continue;
    }
    Freedoms along_rim[2] = {};
    for (int side = 0; side < 2; ++side) {
      for (const size_t k : {i, i + 1}) add_scaled(along_rim[side].data(), rows[k].jacobian[side], model_[k].rim);
    }
    add_outer(rows[i], along_rim, model_[i].gain);
    ++i;
  }
  matrix_.factor();
  assembled_ = model_;
  factored_ = true;
}

/// What the row's impulse would be after the whole step, if it stayed linear.
double RowSystem::predicted_impulse(size_t index) const {
  const Local& own = model_[index];
  if (rows[index].shape != StiffRow::Interval) {
    const size_t twin = twin_of(rows, index);
    if (own.rim != 0 || model_[twin].rim != 0)
      return own.impulse - own.gain * own.rim * (own.rim * rates_[index] + model_[twin].rim * rates_[twin]);
  }
  return own.impulse - own.gain * rates_[index];
}

void RowSystem::find_step() {
  factor();
  for (size_t body = 0; body < changes.size(); ++body) {
    step_[body] = {};
    add_scaled(step_[body].data(), changes[body], -1);
  }
  for (size_t i = 0; i < rows.size(); ++i) apply(rows[i], model_[i].impulse, step_);
  for (size_t i = 0; i < flat_.size(); ++i) flat_[i] = step_[i / freedoms][i % freedoms];
  matrix_.solve(flat_);
  for (size_t i = 0; i < flat_.size(); ++i) step_[i / freedoms][i % freedoms] = flat_[i];
  for (size_t i = 0; i < rows.size(); ++i) rates_[i] = row_speed(rows[i], step_);
}

/// Whether the rows, at the end of the step, give what the model said that they would.
bool RowSystem::model_holds() const {
  double greatest = 0;
  for (const Local& local : trial_) greatest = max(greatest, abs(local.impulse));
  for (size_t i = 0; i < rows.size(); ++i) {
    const double allowed = 1e-7 * greatest + (rows[i].low < 0 ? 2e-3 * rows[i].high : 0);
    if (abs(trial_[i].impulse - predicted_impulse(i)) > allowed + 1e-4 * abs(trial_[i].impulse)) return false;
  }
  return true;
}

/// The share of the step that lowers the cost most, by Newton's method within a bracket. `trial_` is left there.
double RowSystem::search_line(std::pair<double, double> at_end) {
  double along = 0, size = 0;
  for (size_t body = 0; body < changes.size(); ++body) {
    along += inner(changes[body], step_[body]);
    size += inner(step_[body], step_[body]);
  }
  double share = 1, low = 0, high = 1;
  auto [slope, curvature] = at_end;
  for (int count = 0; count < 24; ++count) {
    slope += along + share * size;
    (slope > 0 ? high : low) = share;
    if (abs(slope) <= 1e-3 * share * size || high - low <= 1e-9) break;
    const double next = share - slope / (size + curvature);
    share = next > low && next < high ? next : count == 0 ? 0 : (low + high) / 2;
    std::tie(slope, curvature) = linearize(share, trial_);
  }
  return share;
}

bool RowSystem::improve() {
  find_step();
  const std::pair<double, double> at_end = linearize(1, trial_);
  const bool done = model_holds();
  const double share = done ? 1 : search_line(at_end);
  for (size_t body = 0; body < changes.size(); ++body) add_scaled(changes[body].data(), step_[body], share);
  for (size_t i = 0; i < rows.size(); ++i) rows[i].impulse += share * (predicted_impulse(i) - rows[i].impulse);
  for (size_t i = 0; i < rows.size(); ++i) speeds_[i] += share * rates_[i];
  // Friction that the step would turn round most likely sticks, which a line through the plane would never find.
  for (size_t i = 0; i < rows.size() && share > 0; ++i) {
    if (rows[i].shape != StiffRow::DiscFirst || model_[i].gain == rows[i].weight) continue;
    const auto ahead = [&](size_t k) {
      return (holding(k).impulse - rows[k].weight * rates_[k] * (1 - share)) * model_[k].impulse;
    };
    if (ahead(i) + ahead(i + 1) >= 0) continue;
    trial_[i] = holding(i);
    trial_[i + 1] = holding(i + 1);
  }
  model_.swap(trial_);
  return done;
}

/// Sets `changes` from the rows' impulses. Returns their cost in the dual problem, which the answer makes least.
double RowSystem::apply_impulses() {
  std::ranges::fill(changes, Freedoms{});
  double cost = 0;
  for (const StiffRow& row : rows) {
    apply(row, row.impulse, changes);
    cost += row.impulse * (row.impulse / 2 - row.offset) / row.weight;
  }
  for (const Freedoms& change : changes) cost += inner(change, change) / 2;
  return cost;
}

/// One pass of projected Gauss-Seidel, which never raises that cost.
void RowSystem::sweep() {
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    end = first + (rows[first].shape == StiffRow::Interval ? 1 : 2);
    double response = 0, before[2] = {};
    for (size_t i = first; i < end; ++i) {
      for (const Freedoms& jacobian : rows[i].jacobian) response += inner(jacobian, jacobian);
    }
    for (size_t i = first; i < end; ++i) {
      StiffRow& row = rows[i];
      before[i - first] = row.impulse;
      row.impulse += (row.offset - row.weight * row_speed(row, changes) - row.impulse) / (1 + row.weight * response);
    }
    const double after[2] = {bounded(rows, first), bounded(rows, end - 1)};
    for (size_t i = first; i < end; ++i) {
      rows[i].impulse = after[i - first];
      apply(rows[i], after[i - first] - before[i - first], changes);
    }
  }
}

void RowSystem::end(bool done) {
  bound_impulses();
  if (done) return;
  // Bounding the impulses of an unfinished solve upsets their balance, which would fling the light bodies.
  if (apply_impulses() > guess_cost_) {
    for (size_t i = 0; i < rows.size(); ++i) rows[i].impulse = guess_[i];
    apply_impulses();
  }
  for (int count = 0; count < tuning::mending_sweeps; ++count) sweep();
  double work = 0, size = 0;
  for (const StiffRow& row : rows) work += row.impulse * row.free_speed;
  for (const Freedoms& change : changes) size += inner(change, change);
  // A share s of the changes adds s work + s² size / 2 of energy, and none if it goes no further than its least.
  const double share = clamp(-work * reciprocal_or_zero(size), 0, 1);
  for (StiffRow& row : rows) row.impulse *= share;
  apply_impulses();
}

void RowSystem::bound_impulses() {
  for (size_t i = 0; i < rows.size(); ++i) trial_[i].impulse = bounded(rows, i);
  for (size_t i = 0; i < rows.size(); ++i) rows[i].impulse = trial_[i].impulse;
}

}  // namespace tumble::core::TUMBLE_DIM
