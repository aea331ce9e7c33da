// A registry of force generators, as flat state.
#pragma once

#include "collision/space/space.hpp"
#include "tumble/force.hpp"

namespace tumble::core::TUMBLE_DIM {

/// The fields are those of ForceOptions.
struct Generator {
  ForceType type = ForceType::Constant;
  bool enabled = true;
  bool local = false;
  bool wakes = false;
  bool has_bodies = false;
  bool has_region = false;
  bool has_point = false;
  uint32_t first_chosen = 0;  ///< In `Generators::chosen`.
  uint32_t chosen_count = 0;
  uint64_t mask = all_categories;
  nd::Bounds<dim> region;
  Vec force;
  Angular torque{};
  Vec local_point;
  float linear = 0;
  float quadratic = 0;
  Vec wind;
  double level = 0;
  float density = 0;
  float drag = 0;
  Vec current;
  Position position;
  float strength = 0;
  float radius = 0;
  float drag_coefficient = 0;
  float lift_coefficient = 0;
  Identity identity;

  [[nodiscard]] bool takes(const Filter& filter) const {
    return mask == all_categories || (filter.category & mask) != 0;
  }
  /// Whether a point is in its region, or within `margin` of it.
  [[nodiscard]] bool covers(const Position& point, float margin = 0) const;
  /// The acceleration that an attractor gives.
  [[nodiscard]] Vec attraction_at(const Position& point) const {
    const VecOf<double> offset = cast<double>(position) - cast<double>(point);
    const double distance = max(length(offset), double(radius));
    return cast<float>(offset * (strength / (distance * square(distance))));
  }
};

/// A body that may be gone by now.
struct ChosenBody {
  uint32_t index;
  uint32_t generation;

  [[nodiscard]] bool alive(const Space& space) const {
    if (index >= space.bodies().size()) return false;
    return space.body(index).identity.serial != 0 && space.body(index).identity.generation == generation;
  }
  auto operator<=>(const ChosenBody&) const = default;
};

struct Generators {
  IndexPool pool;
  Table<Generator> records;
  Table<ChosenBody> chosen;
  Names names;

  [[nodiscard]] std::span<const ChosenBody> chosen_of(const Generator& generator) const {
    return std::span(chosen).subspan(generator.first_chosen, generator.chosen_count);
  }
  /// Replaces a generator's list of bodies.
  void choose(uint32_t generator, std::span<const ChosenBody> bodies);

  /// Adds pieces to each list that has the body that they came of.
  void hand_on(const Space& space, uint32_t body, std::span<const uint32_t> pieces);

  /// Calls `visit(body)` for each dynamic body that the generator may act on within a step. A generator with no list of
  /// its own looks among `candidates`.
  template <class Candidates, class Visit>
  void for_bodies(const Space& space, const Generator& generator, const Candidates& candidates,
                  const Visit& visit) const {
    if (generator.has_bodies) {
      for (const ChosenBody& body : chosen_of(generator)) {
        if (body.alive(space) && concerns(space, generator, body.index)) visit(body.index);
      }
    } else {
      for (const uint32_t body : candidates) {
        if (concerns(space, generator, body)) visit(body);
      }
    }
  }

  /// Calls `visit(generator)` for each that may act on a body.
  template <class Visit>
  void for_acting_on(const Space& space, uint32_t body, const Visit& visit) const {
    const ChosenBody own{body, space.body(body).identity.generation};
    for (const Generator& generator : records) {
      if (generator.identity.serial == 0 || !generator.enabled || !reaches(space, generator, body)) continue;
      if (!generator.has_bodies || std::ranges::binary_search(chosen_of(generator), own)) visit(generator);
    }
  }

  static bool concerns(const Space& space, const Generator& generator, uint32_t body) {
    return space.is_dynamic(body) && reaches(space, generator, body);
  }
  /// The same for a body of any type.
  static bool reaches(const Space& space, const Generator& generator, uint32_t body);
  /// How far from a region its centre may be for the body to be concerned.
  static float margin_of(const Space& space, uint32_t body);
};

}  // namespace tumble::core::TUMBLE_DIM
