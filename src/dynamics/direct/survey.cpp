#include "dynamics/direct/survey.hpp"

namespace tumble::core::TUMBLE_DIM {

void Survey::run(const Grouping& grouping, const SolverSettings& settings, Workers& workers) {
  StiffBodies& stiff = dynamics_.stiff;
  const Space& space = dynamics_.space;
  stiff.list.erase_if([&](uint32_t body) {
    StiffBodies::Entry& entry = stiff.by_body.edit(body);
    const bool solved = space.bodies[body].awake && space.is_dynamic(body);
    if (solved && entry.steps_left > 0) --entry.steps_left;
    entry.listed = solved && entry.steps_left > 0;
    return !entry.listed;
  });
  searches_.fit(workers);
  for (StiffSearch& search : searches_) search.set_up(dynamics_, settings);
  heavy_loads_.examine(dynamics_, grouping, searches_[0]);
  slender_parts_.examine(dynamics_, searches_, workers);
  stiff.list.sort_distinct();
}

}  // namespace tumble::core::TUMBLE_DIM
