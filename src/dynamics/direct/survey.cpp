#include "dynamics/direct/survey.hpp"

namespace tumble::core::TUMBLE_DIM {

// A column whose island cannot take its pace is solved directly instead. In a pile that is dear once anything moves.
void Survey::review_column(const Grouping& grouping, uint32_t body, StiffBodies::Entry& entry) {
  const StiffSearch& search = searches_[0];
  const bool direct =
      grouping.groups[grouping.group_of(body)].pace < entry.pace && may_be_tied(dynamics_.links[body].contact_colors);
  const bool stirs_in_pile = direct && !search.is_slow(body, 0.5f) && grouping.is_pile(dynamics_.islands.root(body));
  if (--entry.column_steps == 0 || stirs_in_pile || !search.is_steady(body, 4)) {
    entry.column_steps = entry.pace = 0;
    dynamics_.graph_changed = true;
  } else if (direct) {
    entry.steps_left = max<uint8_t>(entry.steps_left, 1);
  }
}

void Survey::run(const Grouping& grouping, const SolverSettings& settings, Workers& workers) {
  searches_.fit(workers);
  for (StiffSearch& search : searches_) search.set_up(dynamics_, settings);
  StiffBodies& stiff = dynamics_.stiff;
  const Space& space = dynamics_.space;
  stiff.list.erase_if([&](uint32_t body) {
    StiffBodies::Entry& entry = stiff.by_body.edit(body);
    const bool solved = space.bodies[body].awake && space.is_dynamic(body);
    if (solved && entry.steps_left > 0) --entry.steps_left;
    if (solved && entry.column_steps > 0) review_column(grouping, body, entry);
    entry.listed = solved && entry.has_steps();
    return !entry.listed;
  });
  heavy_loads_.examine(dynamics_, grouping, searches_[0]);
  slender_parts_.examine(dynamics_, searches_, workers);
  stiff.list.sort_distinct();
}

}  // namespace tumble::core::TUMBLE_DIM
