// Finds the slender columns and chains, which add up the give of all their links.
#pragma once

#include "dynamics/direct/stiff_search.hpp"

namespace tumble::core::TUMBLE_DIM {

class SlenderParts {
 public:
  /// `searches` are set up. Workers weed out the seeds that lead to nothing, which in a pile are all.
  void examine(Dynamics& dynamics, PerWorker<StiffSearch>& searches, Workers& workers);

 private:
  SortedNotes seeds_;
};

}  // namespace tumble::core::TUMBLE_DIM
