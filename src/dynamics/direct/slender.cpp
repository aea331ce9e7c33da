#include "dynamics/direct/slender.hpp"

#include "dynamics/joints/readings.hpp"
#include "dynamics/solver/springs.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Each body is looked at once in so many steps, and stays stiff for a few such periods.
constexpr uint32_t survey_period = 16;
constexpr uint8_t stay_steps = 48;
/// The widest front with which a search may spread and still be in a column.
constexpr size_t column_width = 4;
/// A worker leaves a search that has come this far to the one thread, which does it once for all its seeds.
constexpr size_t trial_bodies = 16;
/// Columns that buckle below this do so before their load has built up, so any such bodies that rest on each other
/// count.
constexpr float frail = 64;

bool masses_mismatch(const StiffSearch& search) {
  const auto mass = [&](const StiffSearch::Found& found) { return search.mass(found.body); };
  const auto [lightest, heaviest] = std::ranges::minmax(search.found, {}, mass);
  return mass(heaviest) >= mismatch_ratio * mass(lightest);
}

/// A column of soft contacts buckles under its own weight once its height in bodies, cubed, passes this.
float buckling(const StiffSearch& search, uint32_t body) {
  return 0.45f * search.dynamics->responses[body].lever * contact_spring.stiffness(search.substep) / search.gravity;
}

/// Whether two bodies lie face on face, and are not turning.
bool lie_flat(const StiffSearch& search, const ContactEntry& entry) {
  return entry.point_count >= dim && search.is_steady(entry.body[0]) && search.is_steady(entry.body[1]);
}

constexpr float level_cosine = 0.97f;

constexpr uint8_t direct_pace = max_pace + 1;

/// The pace that the column around a body needs, or 0 if there is none. After `most` bodies it assumes the worst.
uint8_t find_column(StiffSearch& search, uint32_t body, float greatest, size_t most) {
  const float critical = buckling(search, body);
  int others = 0;
  search.start(body);
  const int levels = search.spread(column_width, [&](const StiffSearch::Found& at) {
    for_body_contacts(*search.dynamics, at.body, [&](const ContactEntry& entry, int side) {
      const uint32_t other = entry.body[1 - side];
      if (is_anchored(entry) || search.has(other)) return;
      const float descent = lie_flat(search, entry) ? dot(search.normal_from(entry, side), search.down) : 0.5f;
      if (abs(descent) < 1 - level_cosine)
        search.add(other, {}, at.storey);  // Columns side by side are a wall, which soon grows too wide.
      else if (abs(descent) <= level_cosine)
        others += search.load(entry.id, body) > greatest / 16;
      else
        search.add(other, {}, at.storey + (descent > 0 ? -1 : 1));
    });
    // It may stand on something else and carry something else, but a pile is all something else.
    return others <= 2 && search.found.size() < most;
  });
  if (search.found.size() >= most) return direct_pace;
  if (levels <= 1) return 0;
  const auto [lowest, highest] = std::ranges::minmax(search.found, {}, &StiffSearch::Found::storey);
  const auto storeys = float(highest.storey - lowest.storey + 1);
  if (storeys > 1 && masses_mismatch(search)) return direct_pace;
  // An impact loads a short column as much, and is over in a moment.
  const float overload = square(storeys + 1) * (storeys + 1) / critical;
  if (storeys < 2 || overload < 1) return 0;
  // What it can bear grows with the square of the pace. It is to bear more than it has to, or it would sway far.
  constexpr float reserve = dim == 2 ? 1.6f : 2;
  float mass = 0, lightest = infinity;
  for (const StiffSearch::Found& found : search.found) {
    mass += search.mass(found.body);
    lightest = min(lightest, search.mass(found.body));
  }
  const float firmer = column_spring.stiffness(1) / contact_spring.stiffness(1);
  const float needed = reserve * overload * mass / (lightest * float(search.found.size()) * firmer);
  uint8_t pace = 2;
  while (pace < direct_pace && float(pace * pace) < needed) ++pace;
  return pace;
}

void mark_column(Dynamics& dynamics, const StiffSearch& search, uint8_t pace) {
  for (const StiffSearch::Found& found : search.found) {
    StiffBodies::Entry& entry = dynamics.stiff.by_body.edit(found.body);
    entry.column_steps = stay_steps;
    dynamics.graph_changed |= std::exchange(entry.pace, pace) != pace;
  }
  // A new pace takes effect in the next step, but the direct solver can begin now.
  search.stiffen(dynamics.stiff, pace == direct_pace ? 1 : 0);
}

bool is_in_chain(StiffSearch& search, uint32_t body, size_t most) {
  search.start(body);
  const int levels = search.spread(chain_width, [&](const StiffSearch::Found& at) {
    for_body_joints(*search.dynamics, at.body, [&](const JointEntry& entry, int side) {
      if (!is_anchored(entry)) search.add(entry.body[1 - side]);
    });
    return search.found.size() < most;
  });
  // Nothing as short as a ragdoll stretches enough to see, unless it holds something heavy.
  const size_t count = search.found.size();
  return count >= most || (levels >= 7 && count >= 14) || (levels > 1 && masses_mismatch(search));
}

/// `seed` tells where to start: its key is the body, its kind is 1 for a joint, and its item is a contact's load.
/// It is fresh if a search from another seed has lately come by.
bool is_fresh(const StiffSearch& search, const Note& seed) {
  const StiffBodies::Entry& entry = search.dynamics->stiff.by_body[uint32_t(seed.key)];
  return max(entry.steps_left, seed.kind == 0 ? entry.column_steps : uint8_t{0}) > stay_steps - survey_period;
}

uint8_t find_slender(StiffSearch& search, const Note& seed, size_t most) {
  const auto body = uint32_t(seed.key);
  if (is_fresh(search, seed)) return 0;
  if (seed.kind == 0) return find_column(search, body, std::bit_cast<float>(seed.item), most);
  return is_in_chain(search, body, most) ? direct_pace : 0;
}

/// A column that is known already needs no trial.
bool is_promising(StiffSearch& search, const Note& seed) {
  const bool known = seed.kind == 0 && search.dynamics->stiff.by_body[uint32_t(seed.key)].pace > 0;
  return known ? !is_fresh(search, seed) : find_slender(search, seed, trial_bodies) != 0;
}

/// A flat contact with the ground that has borne nothing yet. A column that is put there is found at once, since it
/// would hop if it were stiffened after it had begun to sag.
bool is_new_footing(const Dynamics& dynamics, const ContactEntry& entry) {
  return is_anchored(entry) && entry.point_count >= dim && may_be_tied(dynamics.links[entry.body[1]].contact_colors) &&
         dynamics.contact_impulses[entry.id].total_normal == 0;
}
bool is_new_footing(const Dynamics& /*dynamics*/, const JointEntry& /*entry*/) { return false; }

// Only a body that has few neighbours and bears much can be part of something slender.
std::optional<Note> seed_of(const StiffSearch& search, const ContactEntry& entry) {
  const uint32_t body = entry.body[1];
  const bool footing = is_new_footing(*search.dynamics, entry);
  if (entry.point_count < dim || (is_anchored(entry) && !footing)) return {};
  if (shared_constraints(search.dynamics->links[body].contact_colors) > 4) return {};
  const float borne = search.load(entry.id, body), critical = buckling(search, body);
  if ((!footing && critical >= frail && borne * borne * borne < critical) || !lie_flat(search, entry)) return {};
  if (abs(dot(search.normal_from(entry, 0), search.down)) <= level_cosine) return {};
  return Note{body, 0, std::bit_cast<uint32_t>(borne)};
}

std::optional<Note> seed_of(const StiffSearch& search, const JointEntry& entry) {
  const Dynamics& dynamics = *search.dynamics;
  const uint32_t body = entry.body[1];
  if (entry.anchored[1] || shared_constraints(dynamics.links[body].joint_colors) > 2) return {};
  const float stiffness = search.mass(body) * joint_spring.stiffness(search.substep);
  const float stretch = 2 * length(read_load(dynamics, entry.id).force) / stiffness;
  return stretch >= 0.003f * 2 * dynamics.responses[body].lever ? std::optional(Note{body, 1}) : std::nullopt;
}

}  // namespace

void SlenderParts::examine(Dynamics& dynamics, PerWorker<StiffSearch>& searches, Workers& workers) {
  seeds_.fit(workers);
  const auto turn = uint32_t(dynamics.space.step_count % survey_period);
  const auto try_seeds = [&](auto entries) {
    constexpr uint32_t grain = 512;
    workers.for_pieces(uint32_t(entries.size()), grain, [&](uint32_t begin, uint32_t end, int worker) {
      uint32_t due[grain], count = 0;
      for (uint32_t index = begin; index < end; ++index) {
        due[count] = index;
        count += entries[index].body[1] % survey_period == turn || is_new_footing(dynamics, entries[index]) ? 1 : 0;
      }
      StiffSearch& search = searches[worker];
      for (const uint32_t index : std::span(due, count)) {
        const std::optional<Note> seed = seed_of(search, entries[index]);
        if (seed && is_promising(search, *seed)) seeds_.add(worker, *seed);
        search.end();
      }
    });
  };
  try_seeds(dynamics.contact_entries.active());
  try_seeds(dynamics.joint_entries.active());

  StiffSearch& search = searches[0];
  for (const Note& seed : seeds_.sort(workers)) {
    const uint8_t pace = find_slender(search, seed, SIZE_MAX);
    if (pace != 0 && seed.kind == 0) mark_column(dynamics, search, pace);
    if (pace != 0 && seed.kind != 0) search.stiffen(dynamics.stiff, stay_steps);
    search.end();
  }
}

}  // namespace tumble::core::TUMBLE_DIM
