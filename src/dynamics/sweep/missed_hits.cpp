// Mends the hits that the sweep has found: by another solve, or else by putting a body back.
#include "base/sort.hpp"
#include "base/tuning.hpp"
#include "dynamics/sweep/sweep.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Returns false if no contact can stand for the hit.
bool Sweeper::add_contacts(const Hit& hit) {
  uint32_t pair = space_.find_pair(hit.collider[0], hit.collider[1]);
  if (pair == none) pair = space_.add_pair(hit.collider[0], hit.collider[1]);
  if (space_.pair(pair).overlap_only) return false;
  // Each of two deflected bodies may have found the other.
  const uint32_t other = space_.collider(hit.collider[0]).body, body = space_.collider(hit.collider[1]).body;
  const auto body_of = [&](const Hit& each) { return space_.collider(each.collider[1]).body; };
  const auto twin = std::ranges::lower_bound(hits_, other, {}, body_of);
  if (other < body && twin->may_rewind && twin->collider[0] == hit.collider[1] && twin->collider[1] == hit.collider[0])
    return true;

  const int a = space_.pair(pair).collider[0] == hit.collider[0] ? 0 : 1, b = 1 - a;
  const Placement start[2] = {hit.start[a], hit.start[b]};
  contacts_.clear();
  PairView(space_, space_.pair(pair).collider, hit.then[a], hit.then[b])
      .foresee(start, hit.time * space_.time_step(), scratch_, contacts_);
  if (contacts_.empty()) return false;
  if (space_.is_dynamic(other) && !space_.body(other).awake) dynamics_.wake(other);
  for (const FreshContact& fresh : contacts_) dynamics_.add_contact(pair, fresh);
  space_.forget_cache(pair);
  pairs_.push_back(pair);
  bodies_.push_back(body);
  return true;
}

/// With `marks`, only the bodies that have been solved again.
void Sweeper::list_due(const uint8_t* marks) {
  due_.clear();
  std::ranges::set_union(solver_.deflected, near_spinners_, std::back_inserter(due_));
  if (marks != nullptr) due_.erase_if([&](uint32_t body) { return marks[body] == 0; });
}

void Sweeper::run(std::span<const uint32_t> near_spinners, Workers& workers) {
  swept.clear();
  near_spinners_ = near_spinners;
  list_due(nullptr);
  if (due_.empty()) return;
  uint8_t* marks = at_least(marks_, space_.bodies().size());
  const auto body_of = [&](const Hit& hit) { return space_.collider(hit.collider[1]).body; };
  stops_.clear();
  for (int solves_left = tuning::max_sweep_solves;; --solves_left) {
    swept.insert(swept.end(), due_.begin(), due_.end());
    find_hits(workers);
    pairs_.clear();
    bodies_.clear();
    for (Hit& hit : hits_) {
      hit.defies_contacts = hit.may_rewind;
      hit.may_rewind = hit.may_rewind && solves_left > 0 && add_contacts(hit);
      if (!hit.may_rewind) stops_.push_back(hit);
    }
    if (pairs_.empty()) break;
    solver_.rewind(bodies_);
    for (const uint32_t body : solver_.rewound) marks[body] = 1;
    stops_.erase_if([&](const Hit& hit) { return marks[body_of(hit)] != 0; });
    for (const uint32_t pair : pairs_) space_.observer->contacts_added(pair);
    solver_.solve_again(workers);
    list_due(marks);
    for (const uint32_t body : solver_.rewound) marks[body] = 0;
  }
  sort_items(swept);
  swept.erase(std::unique(swept.begin(), swept.end()), swept.end());

  // Putting one body back opens its joints, so it may sink for as long as the next step's contact can push it out.
  leniency_ = tuning::jointed_leniency;
  stops_.erase_if([&](const Hit& hit) {
    return dynamics_.joints.colors(body_of(hit)) != 0 && sweep(body_of(hit)).collider[0] == none;
  });
  leniency_ = 0;

  // The largest go first, since what they dwarf goes with them to wherever they end.
  sort_by(stops_,
          [&](const Hit& hit) { return std::pair(-dynamics_.bodies.response(body_of(hit)).max_extent, body_of(hit)); });
  bodies_.clear();
  for (const Hit& hit : stops_) marks[bodies_.emplace_back(body_of(hit))] = 1;
  for (const Hit& hit : stops_) put_back(hit);
  for (const Hit& hit : stops_) {
    if (hit.defies_contacts && dynamics_.joints.colors(body_of(hit)) == 0) rattle(hit);
  }
  for (const uint32_t body : bodies_) marks[body] = 0;
  space_.update_fat_bounds(bodies_, renewed_);
  space_.commit_fat_bounds(renewed_);
  space_.refit();
}

}  // namespace tumble::core::TUMBLE_DIM
