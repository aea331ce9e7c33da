// A symmetric positive definite system whose rows are each stored from their first nonzero entry to the diagonal.
// Factoring fills nothing outside that outline, so a chain or a stack costs time in proportion to its length.
#pragma once

#include <cstdint>
#include <span>

#include "base/array.hpp"

namespace tumble::core {

class SkylineSystem {
 public:
  void clear();
  void add_row(uint32_t first_column);

  void set_identity();
  /// `column` lies between the row's first column and the diagonal. The entries to its right follow in memory.
  double* at(uint32_t row, uint32_t column) { return &values_[rows_[row].diagonal - (row - column)]; }

  /// L D Lᵀ in place, for a matrix that is at least the identity.
  void factor();
  void solve(std::span<double> x) const;

 private:
  struct Row {
    uint32_t first_column;
    uint32_t diagonal;  ///< Its place among the values.
  };

  Array<Row> rows_;
  Array<double> values_;
};

}  // namespace tumble::core
