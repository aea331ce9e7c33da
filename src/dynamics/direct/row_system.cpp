#include "dynamics/direct/row_system.hpp"

#include <algorithm>
#include <utility>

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
  steps_ = 0;
  std::ranges::fill(changes, Freedoms{});
  for (const StiffRow& row : rows) apply(row, row.impulse, changes);
  now_.resize(rows.size());
  after_.resize(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) now_[i] = {.speed = row_speed(rows[i], changes)};
}

double RowSystem::wanted(size_t index) const { return rows[index].offset - rows[index].weight * now_[index].speed; }

// The rows are so stiff that the speeds of a guess say little about which of them are active. Its impulses do.
void RowSystem::guess_from_impulses() {
  for (size_t i = 0; i < rows.size(); ++i) {
    const StiffRow& row = rows[i];
    bool active = row.impulse > 0.98 * row.low && row.impulse < 0.98 * row.high;
    if (row.shape != StiffRow::Interval) {
      active = square(row.impulse) + square(rows[twin_of(rows, i)].impulse) < square(0.98 * row.high);
    }
    now_[i].impulse = active ? wanted(i) : clamp(row.impulse, row.low, row.high);
    now_[i].gain = active ? row.weight : 0;
  }
}

// Friction that would jump from one side of its bound to the other most likely sticks in between.
void RowSystem::hold_reversals() {
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t last = rows[i].shape == StiffRow::DiscFirst ? i + 1 : i;
    double alignment = 0;
    for (size_t k = i; k <= last; ++k) alignment += now_[k].impulse * rows[k].impulse;
    for (size_t k = i; k <= last && alignment < 0; ++k) now_[k] = {now_[k].speed, 0, wanted(k), rows[k].weight};
    i = last;
  }
}

// Rows only ever leave the active set from here on, so this ends, with impulses that are at least allowed.
void RowSystem::release_overshoots() {
  for (size_t i = 0; i < rows.size(); ++i) {
    const double allowed = bounded(rows, i);
    const bool active = now_[i].gain == rows[i].weight && allowed == rows[i].impulse && rows[i].low < rows[i].high;
    now_[i] = {now_[i].speed, 0, active ? wanted(i) : allowed, active ? rows[i].weight : 0};
  }
}

void RowSystem::linearize(Array<Local>& into) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const StiffRow& row = rows[i];
    const double first = wanted(i);
    if (row.shape == StiffRow::Interval) {
      into[i].impulse = clamp(first, row.low, row.high);
      into[i].gain = first > row.low && first < row.high ? row.weight : 0;
      continue;
    }
    const double second = wanted(i + 1), size = sqrt(first * first + second * second);
    const bool inside = size < row.high;
    const double to_unit = inside || size == 0 ? 0 : 1 / size, scale = inside ? 1 : row.high * to_unit;
    into[i].impulse = first * scale;
    into[i].rim = -second * to_unit;
    into[i + 1].impulse = second * scale;
    into[i + 1].rim = first * to_unit;
    into[i].gain = into[i + 1].gain = row.weight * scale;
    ++i;
  }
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
  if (factored_ && std::ranges::equal(now_, assembled_, same)) return;
  matrix_.set_identity();
  for (size_t i = 0; i < rows.size(); ++i) {
    if (now_[i].gain == 0) continue;
    if (rows[i].shape != StiffRow::DiscFirst || (now_[i].rim == 0 && now_[i + 1].rim == 0)) {
      add_outer(rows[i], rows[i].jacobian, now_[i].gain);
      continue;
    }
    Freedoms along_rim[2] = {};
    for (int side = 0; side < 2; ++side) {
      for (const size_t k : {i, i + 1}) add_scaled(along_rim[side].data(), rows[k].jacobian[side], now_[k].rim);
    }
    add_outer(rows[i], along_rim, now_[i].gain);
    ++i;
  }
  matrix_.factor();
  assembled_ = now_;
  factored_ = true;
}

/// What the row's impulse would be after the whole step, if it stayed linear.
double RowSystem::predicted_impulse(size_t index) const {
  const Local& own = now_[index];
  if (rows[index].shape != StiffRow::Interval) {
    const Local& twin = now_[twin_of(rows, index)];
    if (own.rim != 0 || twin.rim != 0)
      return own.impulse - own.gain * own.rim * (own.rim * own.rate + twin.rim * twin.rate);
  }
  return own.impulse - own.gain * own.rate;
}

bool RowSystem::improve() {
  const bool retreating = steps_ >= free_steps;
  if (steps_++ == 0) {
    guess_from_impulses();
  } else if (retreating) {
    release_overshoots();
  } else {
    linearize(now_);
    hold_reversals();
  }
  factor();
  for (size_t body = 0; body < changes.size(); ++body) {
    step_[body] = {};
    add_scaled(step_[body].data(), changes[body], -1);
  }
  for (size_t i = 0; i < rows.size(); ++i) apply(rows[i], now_[i].impulse, step_);
  for (size_t i = 0; i < flat_.size(); ++i) flat_[i] = step_[i / freedoms][i % freedoms];
  matrix_.solve(flat_);
  for (size_t i = 0; i < flat_.size(); ++i) step_[i / freedoms][i % freedoms] = flat_[i];

  for (size_t body = 0; body < changes.size(); ++body) add_scaled(changes[body].data(), step_[body], 1);
  for (size_t i = 0; i < rows.size(); ++i) now_[i].rate = row_speed(rows[i], step_);
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].impulse = predicted_impulse(i);
    now_[i].speed += now_[i].rate;
  }

  linearize(after_);
  exact_ = true;
  bool within_bounds = true;
  for (size_t i = 0; i < rows.size(); ++i) {
    const StiffRow& row = rows[i];
    exact_ &= (after_[i].gain == row.weight) == (now_[i].gain == row.weight) &&
              abs(after_[i].impulse - row.impulse) <= 1e-3 * (row.high - row.low);
    within_bounds &= !retreating || abs(bounded(rows, i) - row.impulse) <= 1e-6 * abs(row.impulse);
  }
  return exact_ || (retreating && within_bounds);
}

void RowSystem::end() {
  for (size_t i = 0; i < rows.size(); ++i) after_[i].impulse = bounded(rows, i);
  for (size_t i = 0; i < rows.size(); ++i) rows[i].impulse = after_[i].impulse;
  if (exact_) return;
  // The share of these impulses that takes the most energy out, by the dual function. It is 1 at the answer.
  begin();
  double gained = 0, spent = 0;
  for (const Freedoms& change : changes) spent += inner(change, change);
  for (const StiffRow& row : rows) {
    if (row.weight == 0) continue;
    gained += row.impulse * row.offset / row.weight;
    spent += square(row.impulse) / row.weight;
  }
  const double share = clamp(gained * reciprocal_or_zero(spent), 0, 1);
  for (StiffRow& row : rows) row.impulse *= share;
  for (Freedoms& change : changes) {
    for (double& entry : change) entry *= share;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
