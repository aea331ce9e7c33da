// Finds the bodies that the wide solver would get visibly wrong, from the state alone.
//
// Its constraints are springs as stiff as the lighter body can bear, which fails in two ways: a light body is crushed
// or torn by a much heavier one, and a slender column or chain adds up the give of all its links. A wide pile or net
// carries great loads too, but it holds its shape, so the search gives up as soon as it finds itself in one.
#pragma once

#include "dynamics/direct/heavy_loads.hpp"
#include "dynamics/direct/slender.hpp"

namespace tumble::core::TUMBLE_DIM {

class Survey {
 public:
  explicit Survey(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// Before the bodies are grouped.
  void prepare(Workers& workers) { heavy_loads_.list(dynamics_, workers); }
  /// After that. Brings `dynamics.stiff` up to date: its list is then sorted, and has only awake dynamic bodies.
  void run(const Grouping& grouping, const SolverSettings& settings, Workers& workers);

 private:
  void review_column(const Grouping& grouping, uint32_t body, StiffBodies::Entry& entry);

  Dynamics& dynamics_;
  HeavyLoads heavy_loads_;
  SlenderParts slender_parts_;
  PerWorker<StiffSearch> searches_;
};

}  // namespace tumble::core::TUMBLE_DIM
