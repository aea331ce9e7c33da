// What the dynamics know of each body: its settings and mass, how it answers to forces, and what the solver spends on
// it.
#pragma once

#include "collision/space/space.hpp"
#include "dynamics/bodies/response.hpp"
#include "tumble/detail/fields.hpp"

namespace tumble::core::TUMBLE_DIM {

/// As the user gave them.
struct BodySettings {
  using Options = BodyOptions;
  TUMBLE_BODY_SETTINGS(TUMBLE_STORE_FIELD)
};

/// The parts of its mass that the user has given. The others follow its colliders.
struct GivenMass {
  std::optional<float> mass;
  std::optional<Vec> center;
  std::optional<Inertia> inertia;
};

struct BodyMass {
  MassProperties in_force;
  bool mass_given = false;
  bool center_given = false;
  bool inertia_given = false;
  bool outdated = false;  ///< Its colliders have changed since `in_force` was found.
  /// The step count when it was added. Until its first step, changes of mass keep the state that it was given.
  uint64_t born = 0;
};

/// What the solver spends on a body. The last review gave all of an island the same `level`, `error` and `alarm`.
struct BodyEffort {
  float thickness = 0;
  float error = 0;      ///< The island's worst give, in tolerances.
  float alarm = 1;      ///< Its island is reviewed out of turn once a constraint gives more than this.
  uint8_t level = 0;    ///< On the ladder of substep counts.
  uint8_t untried = 1;  ///< 1 until its first step in this place with this mass, when its contacts have no load yet.
  uint8_t wary = 0;     ///< For so many more long intervals, a direct solve of it is known to be slow.
  uint8_t jammed = 0;  ///< For so many more long intervals, its error is put down to a jam, which no effort would mend.
  uint8_t spare = 0;   ///< The levels that reviews in a row have found it could do without, added up.
  uint8_t direct = 0;  ///< 1 if its contacts are solved directly.
  uint8_t restless = 0;  ///< So many more reviews come at the short interval.
  uint8_t linked = 0;    ///< For so many more long intervals, it asks for its linkage to be solved directly.
};

/// Its rows share the indices of the space's bodies. Whatever also wakes a body or moves it goes through `Dynamics`.
class BodyTable {
 public:
  [[nodiscard]] size_t size() const { return rows_.settings.size(); }
  [[nodiscard]] const BodySettings& settings(size_t body) const { return rows_.settings[body]; }
  [[nodiscard]] const MassProperties& mass(size_t body) const { return rows_.masses[body].in_force; }
  [[nodiscard]] GivenMass given_mass(uint32_t body) const;
  [[nodiscard]] bool is_mass_outdated(uint32_t body) const { return rows_.masses[body].outdated; }
  /// What its colliders and the given parts make it now, whatever its type.
  [[nodiscard]] MassProperties find_mass(const Space& space, uint32_t body) const;
  /// Whether it has yet to take its first step.
  [[nodiscard]] bool is_new(const Space& space, uint32_t body) const {
    return rows_.masses[body].born == space.step_count();
  }
  [[nodiscard]] const Response& response(size_t body) const { return rows_.responses[body]; }
  [[nodiscard]] const Response* responses() const { return rows_.responses.data(); }
  [[nodiscard]] const BodyEffort& effort(size_t body) const { return rows_.efforts[body]; }
  /// Those that have been given a force or a torque for the next step.
  [[nodiscard]] std::span<const uint32_t> forced() const { return rows_.forced; }

  /// False only if none has a `break_impulse`.
  [[nodiscard]] bool may_break() const { return rows_.any_breakable; }

  // The solver's notes. Threads may write those of different bodies at once.
  BodyEffort& edit_effort(size_t body) { return rows_.efforts.edit(body); }
  void set_length_scale(uint32_t body, float length) { rows_.responses.edit(body).length_scale = length; }

  /// For one step, in which a liquid clings to it. Only `length_scale` may change before it is put back.
  Response& edit_response(uint32_t body) { return rows_.responses.edit(body); }

  void clear_forces();

 private:
  friend class Dynamics;
  friend StateAccess;

  void add(const Space& space, uint32_t body);
  void set_settings(uint32_t body, const BodySettings& given) {
    rows_.settings.edit(body) = given;
    rows_.any_breakable |= given.break_impulse < infinity;
  }
  void give_mass(uint32_t body, const GivenMass& given);
  const MassProperties& update_mass(const Space& space, uint32_t body);
  void outdate_mass(uint32_t body);
  /// Calls `update(body)` for those whose mass is outdated, by rising index.
  template <class Update>
  void take_outdated(const Update& update) {
    rows_.outdated.sort_distinct();
    for (const uint32_t body : rows_.outdated) {
      rows_.masses.edit(body).outdated = false;
      update(body);
    }
    rows_.outdated.clear();
  }
  [[nodiscard]] bool any_outdated() const { return !rows_.outdated.empty(); }
  /// Derives its response from its mass, settings and colliders. Returns whether that needs a new length scale.
  bool update_response(const Space& space, uint32_t body);
  /// `usual` is the world's.
  void update_sleep_speed(const Space& space, uint32_t body, float usual);
  void add_force(uint32_t body, const Vec& force, const Angular& torque);
  void clear_force(uint32_t body);

  struct Rows {
    Table<BodySettings> settings;
    Table<BodyMass> masses;
    Table<Response> responses;
    Table<BodyEffort> efforts;
    Table<uint32_t> forced;
    Table<uint32_t> outdated;
    bool any_breakable = false;
  } rows_;
};

}  // namespace tumble::core::TUMBLE_DIM
