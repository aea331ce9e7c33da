// Finds the particles in a box, between steps.
#pragma once

#include <span>

#include "base/sort.hpp"
#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

class ParticleIndex {
 public:
  /// Once the particles have changed.
  void outdate() { scans_ = 0; }

  /// Gives them in rising order, until the next call.
  std::span<const uint32_t> find(std::span<const Vec> positions, const Aabb& box) {
    // A tree costs about as much as this many scans.
    constexpr int most_scans = 100;
    found_.clear();
    if (scans_ < most_scans) {
      ++scans_;
      for (uint32_t particle = 0; particle < positions.size(); ++particle) {
        if (contains(box, {positions[particle], positions[particle]})) found_.push_back(particle);
      }
      return found_;
    }
    if (std::exchange(scans_, most_scans + 1) == most_scans) {
      Array<Aabb> boxes;
      boxes.reserve(positions.size());
      for (const Vec& position : positions) boxes.push_back({position, position});
      tree_.build(boxes);
    }
    tree_.query(box, [&](uint32_t particle) {
      found_.push_back(particle);
      return true;
    });
    sort_items(found_);
    return found_;
  }

 private:
  int scans_ = 0;
  Tree tree_;
  Array<uint32_t> found_;
};

}  // namespace tumble::core::TUMBLE_DIM
