#include "dynamics/direct/survey.hpp"

#include "dynamics/direct/neighbours.hpp"
#include "dynamics/joints/readings.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Each body is looked at once in so many steps, and stays stiff for a few such periods.
constexpr uint32_t survey_period = 16;
constexpr uint8_t stay_steps = 48;
/// A heavy load is looked at in every step, and may move on quickly.
constexpr uint8_t load_stay_steps = 6;
/// From this ratio of masses, or of a load to a body's weight, a soft contact gives by millimetres.
constexpr float mismatch_ratio = 12;
/// The widest front with which a search may spread and still be in something slender.
constexpr size_t column_width = 4;
constexpr size_t chain_width = 10;
/// How many bodies a heavy load is followed into where its path fans out.
constexpr size_t fan_bodies = 14;
constexpr size_t pinned_bodies = 2;
/// How many bodies an island may give to such loads in a step, besides one for every 64 that it has.
constexpr uint32_t least_budget = 32;
/// Columns that buckle below this do so before their load has built up, so any such bodies that rest on each other
/// count.
constexpr float frail = 64;

int shared_constraints(uint64_t colors) { return std::popcount(colors << (color_count - first_anchored_color)); }

}  // namespace

float Survey::load(uint32_t contact, uint32_t body) const {
  float impulse = 0;
  for (const float point : dynamics_.contact_impulses[contact].normal) impulse += point;
  return impulse / (mass(body) * gravity_ * substep_);
}

Vec Survey::normal_from(const ContactEntry& entry, int side) const {
  const Placement &a = dynamics_.space.motions[entry.body[0]].at, &b = dynamics_.space.motions[entry.body[1]].at;
  const Vec normal = contact_normal(dynamics_.contacts[entry.id], a, offset_between(a, b));
  return side == 0 ? normal : -normal;
}

void Survey::add(uint32_t body, const Vec& push) {
  if (!std::exchange(marks_[body], uint8_t{1})) found_.push_back({body, push});
}

/// Calls `expand(found)` breadth first from the last body added, while it returns true. Returns the number of levels,
/// or 0 if it was stopped or a level grew too wide.
template <class Expand>
int Survey::spread(size_t max_width, const Expand& expand) {
  int levels = 0;
  for (size_t begin = found_.size() - 1; begin < found_.size(); ++levels) {
    for (const size_t end = found_.size(); begin < end; ++begin) {
      if (!expand(Found(found_[begin])) || found_.size() - end > max_width) return 0;
    }
  }
  return levels;
}

void Survey::end_search(uint8_t steps) {
  for (const Found& found : found_) {
    marks_[found.body] = 0;
    uint8_t& steps_left = dynamics_.stiff.by_body.edit(found.body).steps_left;
    steps_left = max(steps_left, steps);
    dynamics_.stiff.relist(found.body);
  }
  found_.clear();
}

bool Survey::found_mass_mismatch() const {
  const auto [lightest, heaviest] =
      std::ranges::minmax(found_, {}, [&](const Found& found) { return mass(found.body); });
  return mass(heaviest.body) >= mismatch_ratio * mass(lightest.body);
}

void Survey::list_mismatches() {
  if (!dynamics_.graph_changed) return;
  listed_anew_ = true;
  mismatches_.clear();
  float lightest = infinity, heaviest = 0;
  for (const uint32_t body : dynamics_.awake_dynamic) {
    lightest = min(lightest, mass(body));
    heaviest = max(heaviest, mass(body));
  }
  if (heaviest < mismatch_ratio * lightest) return;
  const auto consider = [&](const auto& entry, uint32_t contact) {
    if (is_anchored(entry)) return;
    const auto [a, b] = entry.body;
    if (max(mass(a), mass(b)) < mismatch_ratio * min(mass(a), mass(b))) return;
    mismatches_.push_back({none, mass(a) < mass(b) ? a : b, mass(a) < mass(b) ? b : a, contact});
  };
  for (const ContactEntry& entry : dynamics_.contact_entries.active()) consider(entry, entry.id);
  for (const JointEntry& entry : dynamics_.joint_entries.active()) consider(entry, none);
  // Once a budget could run out, it must be that of a true island, or distant bodies would have a say.
  if (mismatches_.size() > least_budget / (fan_bodies + 2) && dynamics_.islands.may_have_split)
    dynamics_.rebuild_islands();
}

/// A light body is in danger only between the heavy one and something else.
bool Survey::threatens(const Mismatch& mismatch, Vec& push) const {
  const BodyLinks& links = dynamics_.links[mismatch.light];
  if (std::popcount(links.contact_colors) + std::popcount(links.joint_colors) < 2) return false;
  if (mismatch.contact == none) return true;
  const ContactEntry& entry = dynamics_.contact_entries[mismatch.contact];
  if (entry.disabled) return false;
  push = normal_from(entry, entry.body[0] == mismatch.heavy ? 0 : 1);
  if (load(mismatch.contact, mismatch.light) >= mismatch_ratio) return true;
  // Before the load has built up: the heavy body comes faster than a step of such a load could stop it.
  const Vec fall = dynamics_.settings.gravity * dynamics_.space.time_step;
  const Motion& heavy = dynamics_.space.motions[mismatch.heavy];
  const float speed = dot(heavy.velocity + fall - dynamics_.space.motions[mismatch.light].velocity, push) +
                      length(heavy.spin) * dynamics_.responses[mismatch.heavy].lever;
  if (speed * mass(mismatch.heavy) < mismatch_ratio * mass(mismatch.light) * gravity_ * dynamics_.space.time_step)
    return false;
  bool backed = links.joint_colors != 0;
  for_body_contacts(dynamics_, mismatch.light,
                    [&](const ContactEntry& other, int side) { backed |= dot(normal_from(other, side), push) > 0.3f; });
  return backed;
}

/// Returns how many bodies it took from the island's budget.
uint32_t Survey::follow_load(const Mismatch& mismatch, const Vec& push) {
  // A heavy body that ploughs through light ones scatters them well enough, unless it pins a few against something.
  const float travel = length(dynamics_.space.motions[mismatch.heavy].velocity) * dynamics_.space.time_step;
  const float fall = 4 * gravity_ * square(dynamics_.space.time_step);
  const bool ploughs =
      mismatch.contact != none && travel > max(0.05f * dynamics_.responses[mismatch.light].lever, fall);
  const size_t most = ploughs ? pinned_bodies : fan_bodies;
  bool pinned = false;
  size_t fanned = 0;
  add(mismatch.heavy);
  add(mismatch.light, push);
  spread(chain_width, [&](const Found& at) {
    for_body_joints(dynamics_, at.body, [&](const JointEntry& entry, int side) {
      pinned = true;
      if (!is_anchored(entry)) add(entry.body[1 - side]);
    });
    const size_t before = found_.size();
    for_body_contacts(dynamics_, at.body, [&](const ContactEntry& entry, int side) {
      const Vec onward = normal_from(entry, side);
      const bool ahead = dot(onward, at.push) > 0.5f;
      if (is_anchored(entry)) {
        pinned |= ahead;
      } else if (fanned + (found_.size() - before) < most && (ahead || load(entry.id, mismatch.heavy) > 0.25f)) {
        add(entry.body[1 - side], onward);
      }
    });
    // A column costs nothing from the budget: only a body beside another in the queue does.
    if (found_.size() > before && found_[found_.size() - 2].body != at.body) fanned += found_.size() - before;
    return true;
  });
  const bool accept = !ploughs || (pinned && fanned < most);
  end_search(accept ? load_stay_steps : 0);
  return accept ? uint32_t(fanned) + 2 : 1;
}

void Survey::examine_mismatches(const Schedule& schedule) {
  if (std::exchange(listed_anew_, false)) {
    for (Mismatch& mismatch : mismatches_) mismatch.island = dynamics_.islands.root(mismatch.light);
    // Where masses are mixed all through an island, no part of it is the one to mend.
    counts_.resize(dynamics_.links.size());
    for (const Mismatch& mismatch : mismatches_) counts_[mismatch.island] += mismatch.contact != none;
    std::erase_if(mismatches_, [&](const Mismatch& mismatch) {
      return mismatch.contact != none && counts_[mismatch.island] > 32 + schedule.island_size(mismatch.island) / 16;
    });
    for (const uint32_t body : dynamics_.awake_dynamic) counts_[body] = 0;
    std::sort(mismatches_.begin(), mismatches_.end());
  }
  uint32_t island = none, budget = 0;
  for (const Mismatch& mismatch : mismatches_) {
    if (std::exchange(island, mismatch.island) != island) budget = least_budget + schedule.island_size(island) / 64;
    const auto renewed = [&](uint32_t body) { return dynamics_.stiff.by_body[body].steps_left >= load_stay_steps; };
    if ((budget == 0 && mismatch.contact != none) || (renewed(mismatch.light) && renewed(mismatch.heavy))) continue;
    if (Vec push; threatens(mismatch, push)) {
      const uint32_t taken = follow_load(mismatch, push);
      if (mismatch.contact != none) budget -= min(budget, taken);
    }
  }
}

/// A column of soft contacts buckles under its own weight once its height in bodies, cubed, passes this.
float Survey::buckling(uint32_t body) const {
  return 0.45f * dynamics_.responses[body].lever * square(2 * pi / (8 * substep_)) / gravity_;
}

bool Survey::could_stand(const ContactEntry& entry) const {
  const auto steady = [&](uint32_t body) {
    return length_squared(dynamics_.space.motions[body].spin) * dynamics_.responses[body].lever < 0.02f * gravity_;
  };
  return entry.point_count >= dim && steady(entry.body[0]) && steady(entry.body[1]) &&
         abs(dot(normal_from(entry, 0), down_)) > 0.97f;
}

void Survey::examine_column(uint32_t body, float greatest) {
  const float critical = buckling(body);
  int others = 0;
  add(body);
  const int levels = spread(column_width, [&](const Found& at) {
    for_body_contacts(dynamics_, at.body, [&](const ContactEntry& entry, int side) {
      if (is_anchored(entry) || marks_[entry.body[1 - side]] != 0) return;
      const bool bears = load(entry.id, body) > greatest / 16;
      if (!bears && critical >= frail) return;
      if (could_stand(entry))
        add(entry.body[1 - side]);
      else
        others += bears;
    });
    // It may stand on something else and carry something else, but a pile is all something else.
    return others <= 2;
  });
  // An impact loads a short column as much, and is over in a moment.
  const float height = float(min(found_.size(), size_t(levels) * 2)) + 1;
  const bool tall = levels > 1 && (height * height * height >= critical || found_mass_mismatch());
  end_search(tall ? stay_steps : 0);
}

void Survey::examine_chain(uint32_t body) {
  add(body);
  const int levels = spread(chain_width, [&](const Found& at) {
    for_body_joints(dynamics_, at.body, [&](const JointEntry& entry, int side) {
      if (!is_anchored(entry)) add(entry.body[1 - side]);
    });
    return true;
  });
  // Nothing as short as a ragdoll stretches enough to see, unless it holds something heavy.
  const bool stretches = (levels >= 7 && found_.size() >= 14) || (levels > 1 && found_mass_mismatch());
  end_search(stretches ? stay_steps : 0);
}

// Only a body that has few neighbours and bears much can be part of something slender.
void Survey::find_seeds() {
  seeds_.clear();
  const auto turn = uint32_t(dynamics_.space.step_count % survey_period);
  for (const ContactEntry& entry : dynamics_.contact_entries.active()) {
    const uint32_t body = entry.body[1];
    if (body % survey_period != turn || entry.point_count < dim || is_anchored(entry)) continue;
    if (shared_constraints(dynamics_.links[body].contact_colors) > 4) continue;
    const float borne = load(entry.id, body), critical = buckling(body);
    if ((critical < frail || borne * borne * borne >= critical) && could_stand(entry))
      seeds_.push_back({body, false, borne});
  }
  for (const JointEntry& entry : dynamics_.joint_entries.active()) {
    const uint32_t body = entry.body[1];
    if (body % survey_period != turn || entry.anchored[1]) continue;
    if (shared_constraints(dynamics_.links[body].joint_colors) > 2) continue;
    const float stretch =
        2 * length(read_load(dynamics_, entry.id).force) / (mass(body) * square(2 * pi / (4 * substep_)));
    if (stretch >= 0.003f * 2 * dynamics_.responses[body].lever) seeds_.push_back({body, true, 0});
  }
  std::sort(seeds_.begin(), seeds_.end());
}

void Survey::run(const Schedule& schedule, const SolverSettings& settings) {
  StiffBodies& stiff = dynamics_.stiff;
  const Space& space = dynamics_.space;
  substep_ = settings.substep;
  gravity_ = max(length(settings.gravity), space.units_per_meter);
  down_ = normalized(settings.gravity);
  at_least(marks_, dynamics_.links.size());
  stiff.list.erase_if([&](uint32_t body) {
    StiffBodies::Entry& entry = stiff.by_body.edit(body);
    const bool solved = space.bodies[body].awake && space.is_dynamic(body);
    if (solved && entry.steps_left > 0) --entry.steps_left;
    entry.listed = solved && entry.steps_left > 0;
    return !entry.listed;
  });

  examine_mismatches(schedule);

  find_seeds();
  for (const Seed& seed : seeds_) {
    if (stiff.by_body[seed.body].steps_left > stay_steps - survey_period) continue;
    if (seed.is_joint)
      examine_chain(seed.body);
    else
      examine_column(seed.body, seed.load);
  }
  stiff.list.sort_distinct();
}

}  // namespace tumble::core::TUMBLE_DIM
