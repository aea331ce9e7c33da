// Finds the bodies that the wide solver would get visibly wrong, from the state alone.
//
// Its constraints are springs as stiff as the lighter body can bear, which fails in two ways: a light body is crushed
// or torn by a much heavier one, and a slender column or chain adds up the give of all its links. A wide pile or net
// carries great loads too, but it holds its shape, so the search gives up as soon as it finds itself in one.
#pragma once

#include "dynamics/solver/schedule.hpp"

namespace tumble::core::TUMBLE_DIM {

class Survey {
 public:
  explicit Survey(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// Before the schedule is updated.
  void list_mismatches();
  /// After it. Brings `dynamics.stiff` up to date: its list is then sorted, and has only awake dynamic bodies.
  void run(const Schedule& schedule, const SolverSettings& settings);

 private:
  /// A constraint between two bodies of very different mass.
  struct Mismatch {
    uint32_t island;
    uint32_t light;
    uint32_t heavy;
    uint32_t contact;  ///< None for a joint.
    auto operator<=>(const Mismatch&) const = default;
  };
  struct Seed {
    uint32_t body;
    bool is_joint;
    float load;
    auto operator<=>(const Seed&) const = default;
  };
  struct Found {
    uint32_t body;
    Vec push;  ///< The direction in which the load reaches it through a contact, or zero.
  };

  void examine_mismatches(const Schedule& schedule);
  [[nodiscard]] bool threatens(const Mismatch& mismatch, Vec& push) const;
  uint32_t follow_load(const Mismatch& mismatch, const Vec& push);
  void find_seeds();
  [[nodiscard]] float buckling(uint32_t body) const;
  /// Whether two bodies rest face on face, level and not turning.
  [[nodiscard]] bool could_stand(const ContactEntry& entry) const;
  void examine_column(uint32_t body, float greatest);
  void examine_chain(uint32_t body);

  template <class Expand>
  int spread(size_t max_width, const Expand& expand);
  void add(uint32_t body, const Vec& push = {});
  /// What was found stays stiff for at least so many steps.
  void end_search(uint8_t steps);
  [[nodiscard]] bool found_mass_mismatch() const;
  [[nodiscard]] float mass(uint32_t body) const { return dynamics_.stiff.by_body[body].mass; }
  /// A contact's force, in weights of a body.
  [[nodiscard]] float load(uint32_t contact, uint32_t body) const;
  /// Away from a side's body.
  [[nodiscard]] Vec normal_from(const ContactEntry& entry, int side) const;

  Dynamics& dynamics_;
  float substep_ = 0;
  float gravity_ = 0;
  Vec down_;
  bool listed_anew_ = false;
  Array<Mismatch> mismatches_;
  Array<Seed> seeds_;
  Array<uint32_t> counts_;  ///< By island; all zero between calls.
  Array<Found> found_;
  Array<uint8_t> marks_;  ///< By body; all zero between searches.
};

}  // namespace tumble::core::TUMBLE_DIM
