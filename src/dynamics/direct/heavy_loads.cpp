#include "dynamics/direct/heavy_loads.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A heavy load is looked at in every step, and may move on quickly.
constexpr uint8_t load_stay_steps = 6;
/// How many bodies a heavy load is followed into where its path fans out.
constexpr size_t fan_bodies = 14;
constexpr size_t pinned_bodies = 2;
/// How many bodies an island may give to such loads in a step.
constexpr uint32_t island_budget = 32;
/// An island with more is a mixture.
constexpr uint32_t most_heavy_bodies = 4;
/// A body in a pile costs so many times as much, since its neighbours keep upsetting the answer.
constexpr uint32_t pile_cost = 4;
/// Below this ratio of masses, an impact sinks in no further than one between two stacks of equal bodies does.
constexpr float crushing_ratio = 100;
/// In a tiny island even such an impact costs little to solve directly.
constexpr uint32_t tiny_island = 4;

/// A light body is in danger only between the heavy one and something else.
bool threatens(const Dynamics& dynamics, const StiffSearch& search, const HeavyLoads::Mismatch& mismatch, Vec& push) {
  const BodyLinks& links = dynamics.links[mismatch.light];
  if (std::popcount(links.contact_colors) + std::popcount(links.joint_colors) < 2) return false;
  if (mismatch.contact == none) return true;
  const ContactEntry& entry = dynamics.contact_entries[mismatch.contact];
  if (entry.disabled) return false;
  push = search.normal_from(entry, entry.body[0] == mismatch.heavy ? 0 : 1);
  if (search.load(mismatch.contact, mismatch.light) >= mismatch_ratio) return true;
  // Before the load has built up: the heavy body comes faster than a step of such a load could stop it.
  const Vec fall = dynamics.settings.gravity * dynamics.space.time_step;
  const Motion& heavy = dynamics.space.motions[mismatch.heavy];
  const float speed = dot(heavy.velocity + fall - dynamics.space.motions[mismatch.light].velocity, push) +
                      length(heavy.spin) * dynamics.responses[mismatch.heavy].lever;
  if (speed * search.mass(mismatch.heavy) <
      mismatch_ratio * search.mass(mismatch.light) * search.gravity * dynamics.space.time_step)
    return false;
  bool backed = links.joint_colors != 0;
  for_body_contacts(dynamics, mismatch.light, [&](const ContactEntry& other, int side) {
    backed |= dot(search.normal_from(other, side), push) > 0.3f;
  });
  return backed;
}

/// Returns how many bodies it took from the island's budget.
uint32_t follow_load(Dynamics& dynamics, StiffSearch& search, const HeavyLoads::Mismatch& mismatch, const Vec& push,
                     uint32_t island_size) {
  const bool touches = mismatch.contact != none;
  const bool mild = touches && search.mass(mismatch.heavy) < crushing_ratio * search.mass(mismatch.light);
  if (mild && island_size > tiny_island && !(search.is_slow(mismatch.heavy) && search.is_slow(mismatch.light)))
    return 0;
  // A heavy body that ploughs through light ones scatters them well enough, and a pile spreads its load. There, only a
  // few that it pins against something are in danger.
  const float travel = length(dynamics.space.motions[mismatch.heavy].velocity) * dynamics.space.time_step;
  const bool ploughs = !search.is_slow(mismatch.heavy) && travel > 0.05f * dynamics.responses[mismatch.light].lever;
  const bool in_pile = touches && island_size > small_island;
  const bool must_pin = in_pile || (touches && ploughs);
  const size_t most = must_pin ? pinned_bodies : fan_bodies, longest = in_pile ? 2 + pinned_bodies : SIZE_MAX;
  bool pinned = false;
  size_t fanned = 0;
  search.start(mismatch.heavy);
  search.add(mismatch.light, push);
  search.spread(chain_width, [&](const StiffSearch::Found& at) {
    for_body_joints(dynamics, at.body, [&](const JointEntry& entry, int side) {
      pinned = true;
      if (!is_anchored(entry)) search.add(entry.body[1 - side]);
    });
    const size_t before = search.found.size();
    for_body_contacts(dynamics, at.body, [&](const ContactEntry& entry, int side) {
      const Vec onward = search.normal_from(entry, side);
      const bool ahead = dot(onward, at.push) > 0.5f;
      if (is_anchored(entry)) {
        pinned |= ahead;
      } else if (fanned + (search.found.size() - before) < most &&
                 (ahead || search.load(entry.id, mismatch.heavy) > 0.25f)) {
        search.add(entry.body[1 - side], onward);
      }
    });
    // A column costs nothing from the budget: only a body beside another in the queue does.
    if (search.found.size() > before && search.found[search.found.size() - 2].body != at.body)
      fanned += search.found.size() - before;
    return search.found.size() <= longest;
  });
  const bool accept = !must_pin || (pinned && fanned < most && search.found.size() <= longest);
  if (accept) search.stiffen(dynamics.stiff, in_pile ? 2 : load_stay_steps);
  search.end();
  return accept ? (uint32_t(fanned) + 2) * (in_pile ? pile_cost : 1) : 1;
}

}  // namespace

bool HeavyLoads::masses_differ(const Dynamics& dynamics, Workers& workers) {
  for (Desk& desk : desks_) {
    desk.lightest = infinity;
    desk.heaviest = 0;
  }
  const std::span<const uint32_t> awake = dynamics.awake_dynamic;
  workers.for_pieces(uint32_t(awake.size()), 1024, [&](uint32_t begin, uint32_t end, int worker) {
    float lightest = desks_[worker].lightest, heaviest = desks_[worker].heaviest;
    for (const uint32_t body : awake.subspan(begin, end - begin)) {
      lightest = min(lightest, dynamics.stiff.by_body[body].mass);
      heaviest = max(heaviest, dynamics.stiff.by_body[body].mass);
    }
    desks_[worker].lightest = lightest;
    desks_[worker].heaviest = heaviest;
  });
  float lightest = infinity, heaviest = 0;
  for (const Desk& desk : desks_) {
    lightest = min(lightest, desk.lightest);
    heaviest = max(heaviest, desk.heaviest);
  }
  return heaviest >= mismatch_ratio * lightest;
}

void HeavyLoads::list(Dynamics& dynamics, Workers& workers) {
  if (!dynamics.graph_changed) return;
  listed_anew_ = true;
  mismatches_.clear();
  desks_.fit(workers);
  if (!masses_differ(dynamics, workers)) return;
  const auto consider = [&]<class Entry>(std::span<const Entry> entries) {
    workers.for_pieces(uint32_t(entries.size()), 1024, [&](uint32_t begin, uint32_t end, int worker) {
      for (const Entry& entry : entries.subspan(begin, end - begin)) {
        if (is_anchored(entry)) continue;
        const float mass[2] = {dynamics.stiff.by_body[entry.body[0]].mass, dynamics.stiff.by_body[entry.body[1]].mass};
        if (max(mass[0], mass[1]) < mismatch_ratio * min(mass[0], mass[1])) continue;
        const int light = mass[0] < mass[1] ? 0 : 1;
        const uint32_t contact = std::is_same_v<Entry, ContactEntry> ? entry.id : none;
        desks_[worker].found.push_back({none, entry.body[light], entry.body[1 - light], contact});
      }
    });
  };
  consider(dynamics.contact_entries.active());
  consider(dynamics.joint_entries.active());
  for (Desk& desk : desks_) {
    mismatches_.insert(mismatches_.end(), desk.found.begin(), desk.found.end());
    desk.found.clear();
  }
  // The limits must be those of true islands, or distant bodies would have a say.
  if (!mismatches_.empty() && dynamics.islands.may_have_split) dynamics.rebuild_islands(workers);
}

void HeavyLoads::sort_by_island(Dynamics& dynamics) {
  if (mismatches_.empty()) return;
  at_least(counts_, dynamics.links.size());
  for (Mismatch& mismatch : mismatches_) {
    mismatch.island = dynamics.islands.root(mismatch.light);
    if (mismatch.contact == none || std::exchange(counts_[mismatch.heavy].is_heavy, true)) continue;
    ++counts_[mismatch.island].heavy_bodies;
    counted_.insert(counted_.end(), {mismatch.heavy, mismatch.island});
  }
  // Where masses are mixed all through an island, no part of it is the one to mend.
  std::erase_if(mismatches_, [&](const Mismatch& mismatch) {
    return mismatch.contact != none && counts_[mismatch.island].heavy_bodies > most_heavy_bodies;
  });
  for (const uint32_t body : counted_) counts_[body] = {};
  counted_.clear();
  std::sort(mismatches_.begin(), mismatches_.end());
}

void HeavyLoads::examine(Dynamics& dynamics, const Grouping& grouping, StiffSearch& search) {
  if (std::exchange(listed_anew_, false)) sort_by_island(dynamics);
  uint32_t island = none, budget = 0;
  for (const Mismatch& mismatch : mismatches_) {
    if (std::exchange(island, mismatch.island) != island) budget = island_budget;
    const auto renewed = [&](uint32_t body) { return dynamics.stiff.by_body[body].steps_left >= load_stay_steps; };
    if ((budget == 0 && mismatch.contact != none) || (renewed(mismatch.light) && renewed(mismatch.heavy))) continue;
    if (Vec push; threatens(dynamics, search, mismatch, push)) {
      const uint32_t taken = follow_load(dynamics, search, mismatch, push, grouping.island_size(island));
      if (mismatch.contact != none) budget -= min(budget, taken);
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
