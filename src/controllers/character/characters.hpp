// The characters of a world. Each is a kinematic body, whose velocity for a step leads to where its walk has ended.
#pragma once

#include <memory>

#include "controllers/character/character_state.hpp"

namespace tumble::core::TUMBLE_DIM {

struct WalkScratch;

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
  [[nodiscard]] Vec ground_velocity(const CharacterRecord& character) const;
  void leave_ground(CharacterRecord& character);
  /// Changes its shape and keeps its feet in place, if there is room.
  bool try_shape(uint32_t index, const Shape& shape);

  /// Before the pairs are found.
  void step();
  /// After the contacts are updated: keeps the characters' own motion from moving any body through the solver.
  void ease_contacts();

 private:
  void weigh(CharacterRecord& character);
  void push(const CharacterRecord& character, const Vec& velocity);

  Dynamics& dynamics_;
  Space& space_;
  std::unique_ptr<WalkScratch> scratch_;
};

}  // namespace tumble::core::TUMBLE_DIM
