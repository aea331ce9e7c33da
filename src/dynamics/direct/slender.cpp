#include "dynamics/direct/slender.hpp"

#include "dynamics/joints/readings.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Each body is looked at once in so many steps, and stays stiff for a few such periods.
constexpr uint32_t survey_period = 16;
constexpr uint8_t stay_steps = 48;
/// The widest front with which a search may spread and still be in a column.
constexpr size_t column_width = 4;
/// A worker leaves a search that has come this far to the one thread, which does it once for all its seeds.
constexpr size_t trial_bodies = 24;
/// Columns that buckle below this do so before their load has built up, so any such bodies that rest on each other
/// count.
constexpr float frail = 64;

int shared_constraints(uint64_t colors) { return std::popcount(colors << (color_count - first_anchored_color)); }

bool masses_mismatch(const StiffSearch& search) {
  const auto mass = [&](const StiffSearch::Found& found) { return search.mass(found.body); };
  const auto [lightest, heaviest] = std::ranges::minmax(search.found, {}, mass);
  return mass(heaviest) >= mismatch_ratio * mass(lightest);
}

/// A column of soft contacts buckles under its own weight once its height in bodies, cubed, passes this.
float buckling(const StiffSearch& search, uint32_t body) {
  const float frequency = 2 * pi / (contact_period * search.substep);
  return 0.45f * search.dynamics->responses[body].lever * square(frequency) / search.gravity;
}

/// Whether two bodies rest face on face, level and not turning.
bool could_stand(const StiffSearch& search, const ContactEntry& entry) {
  const Dynamics& dynamics = *search.dynamics;
  const auto steady = [&](uint32_t body) {
    return length_squared(dynamics.space.motions[body].spin) * dynamics.responses[body].lever < 0.02f * search.gravity;
  };
  return entry.point_count >= dim && steady(entry.body[0]) && steady(entry.body[1]) &&
         abs(dot(search.normal_from(entry, 0), search.down)) > 0.97f;
}

/// It gives up after `most` bodies, and then says yes.
bool is_in_column(StiffSearch& search, uint32_t body, float greatest, size_t most) {
  const float critical = buckling(search, body);
  int others = 0;
  search.start(body);
  const int levels = search.spread(column_width, [&](const StiffSearch::Found& at) {
    for_body_contacts(*search.dynamics, at.body, [&](const ContactEntry& entry, int side) {
      if (is_anchored(entry) || search.has(entry.body[1 - side])) return;
      const bool bears = search.load(entry.id, body) > greatest / 16;
      if (!bears && critical >= frail) return;
      if (could_stand(search, entry))
        search.add(entry.body[1 - side]);
      else
        others += bears;
    });
    // It may stand on something else and carry something else, but a pile is all something else.
    return others <= 2 && search.found.size() < most;
  });
  // An impact loads a short column as much, and is over in a moment.
  const float height = float(min(search.found.size(), size_t(levels) * 2)) + 1;
  return search.found.size() >= most ||
         (levels > 1 && (height * height * height >= critical || masses_mismatch(search)));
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

/// Where a search starts. In a note, the key is the body, the kind is 1 for a joint, and the item is a contact's load.
bool is_slender(StiffSearch& search, const Note& seed, size_t most) {
  const auto body = uint32_t(seed.key);
  if (search.dynamics->stiff.by_body[body].steps_left > stay_steps - survey_period) return false;
  return seed.kind != 0 ? is_in_chain(search, body, most)
                        : is_in_column(search, body, std::bit_cast<float>(seed.item), most);
}

// Only a body that has few neighbours and bears much can be part of something slender.
std::optional<Note> seed_of(const StiffSearch& search, const ContactEntry& entry) {
  const uint32_t body = entry.body[1];
  if (entry.point_count < dim || is_anchored(entry)) return {};
  if (shared_constraints(search.dynamics->links[body].contact_colors) > 4) return {};
  const float borne = search.load(entry.id, body), critical = buckling(search, body);
  if ((critical >= frail && borne * borne * borne < critical) || !could_stand(search, entry)) return {};
  return Note{body, 0, std::bit_cast<uint32_t>(borne)};
}

std::optional<Note> seed_of(const StiffSearch& search, const JointEntry& entry) {
  const Dynamics& dynamics = *search.dynamics;
  const uint32_t body = entry.body[1];
  if (entry.anchored[1] || shared_constraints(dynamics.links[body].joint_colors) > 2) return {};
  const float stiffness = search.mass(body) * square(2 * pi / (joint_period * search.substep));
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
        count += entries[index].body[1] % survey_period == turn ? 1 : 0;
      }
      StiffSearch& search = searches[worker];
      for (const uint32_t index : std::span(due, count)) {
        const std::optional<Note> seed = seed_of(search, entries[index]);
        if (seed && is_slender(search, *seed, trial_bodies)) seeds_.add(worker, *seed);
        search.end();
      }
    });
  };
  try_seeds(dynamics.contact_entries.active());
  try_seeds(dynamics.joint_entries.active());

  StiffSearch& search = searches[0];
  for (const Note& seed : seeds_.sort(workers)) {
    if (is_slender(search, seed, SIZE_MAX)) search.stiffen(dynamics.stiff, stay_steps);
    search.end();
  }
}

}  // namespace tumble::core::TUMBLE_DIM
