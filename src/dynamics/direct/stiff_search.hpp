// A breadth-first search for bodies that need the direct solver, and what it measures on the way.
#pragma once

#include "dynamics/direct/neighbours.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

/// From this ratio of masses, or of a load to a body's weight, a soft contact gives by millimetres.
inline constexpr float mismatch_ratio = 12;
/// The widest front with which a search may spread and still be in a chain.
inline constexpr size_t chain_width = 10;

class StiffSearch {
 public:
  struct Found {
    uint32_t body;
    Vec push;    ///< The direction in which the load reaches it through a contact, or zero.
    int storey;  ///< In a column, from where the search began.
  };

  /// Before the searches of a step.
  void set_up(const Dynamics& its_dynamics, const SolverSettings& settings) {
    dynamics = &its_dynamics;
    substep = settings.substep;
    gravity = max(length(settings.gravity), dynamics->space.units_per_meter);
    down = normalized(settings.gravity);
  }

  [[nodiscard]] float mass(uint32_t body) const { return dynamics->stiff.by_body[body].mass; }
  /// A contact's force, in weights of a body.
  [[nodiscard]] float load(uint32_t contact, uint32_t body) const {
    float impulse = 0;
    for (const float point : dynamics->contact_impulses[contact].normal) impulse += point;
    return impulse / (mass(body) * gravity * substep);
  }
  /// Away from a side's body.
  [[nodiscard]] Vec normal_from(const ContactEntry& entry, int side) const {
    const Placement &a = dynamics->space.motions[entry.body[0]].at, &b = dynamics->space.motions[entry.body[1]].at;
    const Vec normal = contact_normal(dynamics->contacts[entry.id], a, offset_between(a, b));
    return side == 0 ? normal : -normal;
  }

  /// Whether it hardly turns. `slack` widens the limit.
  [[nodiscard]] bool is_steady(uint32_t body, float slack = 1) const {
    return length_squared(dynamics->space.motions[body].spin) * dynamics->responses[body].lever <
           0.02f * slack * gravity;
  }
  /// No faster than so many steps of falling make it.
  [[nodiscard]] bool is_slow(uint32_t body, float steps = 4) const {
    return length_squared(dynamics->space.motions[body].velocity) <=
           square(steps * gravity * dynamics->space.time_step);
  }

  void start(uint32_t body) {
    at_least(marks_, dynamics->links.size());
    add(body);
  }
  [[nodiscard]] bool has(uint32_t body) const { return marks_[body] != 0; }
  void add(uint32_t body, const Vec& push = {}, int storey = 0) {
    if (!std::exchange(marks_[body], uint8_t{1})) found.push_back({body, push, storey});
  }

  /// Calls `expand(found)` from the last body added on, while it returns true. Returns the number of levels, or 0 if it
  /// was stopped or a level grew too wide.
  template <class Expand>
  int spread(size_t max_width, const Expand& expand) {
    int levels = 0;
    for (size_t begin = found.size() - 1; begin < found.size(); ++levels) {
      for (const size_t end = found.size(); begin < end; ++begin) {
        if (!expand(Found(found[begin])) || found.size() - end > max_width) return 0;
      }
    }
    return levels;
  }

  /// What was found stays stiff for at least so many steps.
  void stiffen(StiffBodies& stiff, uint8_t steps) const {
    for (const Found& one : found) {
      if (stiff.by_body[one.body].steps_left < steps) stiff.by_body.edit(one.body).steps_left = steps;
      stiff.relist(one.body);
    }
  }
  void end() {
    for (const Found& one : found) marks_[one.body] = 0;
    found.clear();
  }

  const Dynamics* dynamics = nullptr;
  float substep = 0;
  float gravity = 0;
  Vec down;
  Array<Found> found;

 private:
  Array<uint8_t> marks_;  ///< By body; all zero between searches.
};

}  // namespace tumble::core::TUMBLE_DIM
