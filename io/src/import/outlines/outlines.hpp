// Merges the shapes of neighbouring tiles or pixels, so that nothing catches on the seams between them.
//
// All corners lie on a lattice, so every test is exact. Where two pieces share a stretch of a line, their edges run
// against each other and cancel; what is left is the rim.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace tumble::io {

/// A point of the lattice. Within `max_coordinate` of 0, no product overflows.
struct Dot {
  static constexpr int64_t max_coordinate = (int64_t{1} << 30) - 1;

  int64_t x = 0;
  int64_t y = 0;

  auto operator<=>(const Dot&) const = default;
};

using Path = std::vector<Dot>;

/// The rim of pieces that hang together, with the solid on its left. Unless they overlap, the first ring is the outline
/// and the rest are holes. If they do, rings may cross, and all that they wind around is solid.
using Region = std::vector<Path>;

/// Twice the area, which is positive if the inside lies on the left.
double doubled_area(const Path& ring);

class Outlines {
 public:
  /// Adds a polygon of either winding that does not cross itself.
  void add(Path piece);
  [[nodiscard]] size_t corner_count() const { return corners_.size(); }
  [[nodiscard]] std::vector<Region> merged() const;

 private:
  bool extend_last(const Path& piece);

  std::vector<Dot> corners_;
  std::vector<size_t> starts_;
};

/// Joins lines where one ends and another begins.
std::vector<Path> joined(std::vector<Path> lines);

}  // namespace tumble::io
