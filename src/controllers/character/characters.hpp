// The characters of a world. Each is a kinematic body, whose velocity for a step leads to where its walk has ended.
#pragma once

#include <memory>

#include "controllers/character/character_state.hpp"

namespace tumble::core::TUMBLE_DIM {

struct WalkScratch;
class ForceField;
class Solver;

class Characters : public CharactersState {
 public:
  explicit Characters(Dynamics& dynamics);
  ~Characters();
  Characters(const Characters&) = delete;
  Characters& operator=(const Characters&) = delete;

  uint32_t add(const CharacterRecord& record);
  /// The character that a body is, or none.
  [[nodiscard]] uint32_t find(uint32_t body) const { return body < of_body.size() ? of_body[body] - 1 : none; }
  void body_ending(uint32_t body);
  void body_teleported(uint32_t body);

  /// Whether its body is still enabled and kinematic, with a convex first collider.
  [[nodiscard]] bool can_walk(const CharacterRecord& character) const;
  [[nodiscard]] float gravity_of(const CharacterRecord& character) const {
    return length(dynamics_.settings().gravity) * character.gravity_scale;
  }
  /// Whether a body is dynamic and no heavier, so that the solver and not the walk keeps them apart.
  [[nodiscard]] bool outweighs(const CharacterRecord& character, uint32_t body) const {
    return space_.is_dynamic(body) && dynamics_.bodies.mass(body).mass <= character.limits.mass;
  }
  [[nodiscard]] Vec ground_velocity(const CharacterRecord& character) const;
  void leave_ground(CharacterRecord& character);
  /// Its velocity without its walking.
  [[nodiscard]] Vec own_velocity(const CharacterRecord& character) const;
  /// It stays on its ground unless that is too slow to keep up with it.
  void set_own_velocity(CharacterRecord& character, const Vec& velocity);
  void apply_impulse(CharacterRecord& character, const Vec& impulse);
  void jump(CharacterRecord& character, const Vec& velocity);
  /// Changes its shape and keeps its feet in place, if there is room.
  bool try_shape(uint32_t index, const Shape& shape);
  /// Between steps. Gives how far it got.
  Vec move_now(uint32_t index, const Vec& motion);

  /// Before the pairs are found.
  void step(ForceField& forces, const Vec& world_up);
  /// After the contacts are updated: keeps the characters' own motion from moving any body through the solver.
  void ease_contacts();
  /// After the solve, in which lighter bodies have met the characters as they would a wall.
  void take_blows(const Solver& solver);

 private:
  /// Of a body on a character.
  struct Blow {
    Vec impulse;
    Position point;
    Vec velocity;  ///< Of the body at that point, when the step began.
    float restitution;
  };

  [[nodiscard]] Vec walking_of(const CharacterRecord& character) const;
  void move(uint32_t index, const Vec& acceleration);
  void drop_old_hits();

  // What they do to dynamic bodies and to each other: character_contacts.cpp.
  void collide(CharacterRecord& character, Vec own, const Vec& walking, bool was_grounded);
  void shove(CharacterRecord& character);
  void take_blow(CharacterRecord& character, uint32_t body, const Blow& blow);
  void weigh(CharacterRecord& character);
  void push(const CharacterRecord& character, const Vec& walking);

  Dynamics& dynamics_;
  Space& space_;
  std::unique_ptr<WalkScratch> scratch_;
};

}  // namespace tumble::core::TUMBLE_DIM
