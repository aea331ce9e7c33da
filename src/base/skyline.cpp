#include "base/skyline.hpp"

#include <algorithm>

namespace tumble::core {

void SkylineSystem::clear() {
  rows_.clear();
  values_.clear();
}

void SkylineSystem::add_row(uint32_t first_column) {
  values_.resize(values_.size() + (rows_.size() - first_column + 1));
  rows_.push_back({first_column, uint32_t(values_.size() - 1)});
}

void SkylineSystem::set_identity() {
  std::fill(values_.begin(), values_.end(), 0);
  for (const Row& row : rows_) values_[row.diagonal] = 1;
}

// Each diagonal entry is replaced by its reciprocal.
void SkylineSystem::factor() {
  for (uint32_t i = 0; i < rows_.size(); ++i) {
    const uint32_t first = rows_[i].first_column;
    double* row = at(i, first);
    for (uint32_t j = first + 1; j < i; ++j) {
      const uint32_t shared = std::max(first, rows_[j].first_column);
      const double *own = row + (shared - first), *other = at(j, shared);
      double sum = 0;
      for (uint32_t k = 0; k < j - shared; ++k) sum += own[k] * other[k];
      row[j - first] -= sum;
    }
    double diagonal = row[i - first];
    for (uint32_t j = first; j < i; ++j) {
      const double lower = row[j - first] * values_[rows_[j].diagonal];
      diagonal -= row[j - first] * lower;
      row[j - first] = lower;
    }
    // In exact arithmetic no pivot is below 1.
    row[i - first] = 1 / std::max(diagonal, 1.0);
  }
}

void SkylineSystem::solve(std::span<double> x) const {
  const auto size = uint32_t(rows_.size());
  for (uint32_t i = 0; i < size; ++i) {
    double sum = 0;
    for (uint32_t j = rows_[i].first_column; j < i; ++j) sum += values_[rows_[i].diagonal - (i - j)] * x[j];
    x[i] -= sum;
  }
  for (uint32_t i = 0; i < size; ++i) x[i] *= values_[rows_[i].diagonal];
  for (uint32_t i = size; i-- > 0;) {
    const double known = x[i];
    for (uint32_t j = rows_[i].first_column; j < i; ++j) x[j] -= values_[rows_[i].diagonal - (i - j)] * known;
  }
}

}  // namespace tumble::core
