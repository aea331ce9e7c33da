// The characters and vehicles of a world, as its step and its snapshots see them.
#pragma once

#include "controllers/character/characters.hpp"
#include "controllers/vehicle/vehicles.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ControllersState {
  CharactersState characters;
  VehiclesState vehicles;
};

struct Controllers {
  explicit Controllers(Dynamics& dynamics) : characters(dynamics), vehicles(dynamics) {}

  Characters characters;
  Vehicles vehicles;

  [[nodiscard]] bool empty() const { return characters.pool.count() == 0 && vehicles.pool.count() == 0; }
  // The web package leaves out the code behind these tests until a game asks for it.
  void step(ForceField& forces, const Vec& up) {
    if (characters.pool.count() > 0) characters.step(forces, up);
    if (vehicles.pool.count() > 0) vehicles.step();
  }
  void ease_contacts() {
    if (characters.pool.count() > 0) characters.ease_contacts();
  }
  void after_solve(const Solver& solver) {
    if (characters.pool.count() > 0) characters.take_blows(solver);
  }
  void body_ending(uint32_t body) {
    if (characters.pool.count() > 0) characters.body_ending(body);
    if (vehicles.pool.count() > 0) vehicles.body_ending(body);
  }

  void save(ControllersState& into) const {
    into.characters = characters;
    into.vehicles = vehicles;
  }
  void restore(const ControllersState& from) {
    static_cast<CharactersState&>(characters) = from.characters;
    static_cast<VehiclesState&>(vehicles) = from.vehicles;
  }
};

}  // namespace tumble::core::TUMBLE_DIM
