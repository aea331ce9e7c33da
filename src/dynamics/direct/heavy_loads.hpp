// Finds the light bodies that a much heavier one would crush or tear.
#pragma once

#include "dynamics/direct/stiff_search.hpp"
#include "dynamics/solver/grouping.hpp"

namespace tumble::core::TUMBLE_DIM {

class HeavyLoads {
 public:
  /// Before the bodies are grouped.
  void list(Dynamics& dynamics, Workers& workers);
  /// After that.
  void examine(Dynamics& dynamics, const Grouping& grouping, StiffSearch& search);

  /// A constraint between two bodies of very different mass.
  struct Mismatch {
    uint32_t island;
    uint32_t light;
    uint32_t heavy;
    uint32_t contact;  ///< None for a joint.
    auto operator<=>(const Mismatch&) const = default;
  };

 private:
  struct Desk {
    float lightest;
    float heaviest;
    Array<Mismatch> found;
  };

  struct Count {
    uint32_t heavy_bodies;  ///< Of the island whose root it is.
    bool is_heavy;
  };

  bool masses_differ(const Dynamics& dynamics, Workers& workers);
  void sort_by_island(Dynamics& dynamics);

  bool listed_anew_ = false;
  PerWorker<Desk> desks_;
  Array<Mismatch> mismatches_;
  Array<Count> counts_;  ///< By body; all zero between calls.
  Array<uint32_t> counted_;
};

}  // namespace tumble::core::TUMBLE_DIM
