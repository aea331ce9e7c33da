// The game's own force functions. They are code and not state, so they stay with the world through a restore.
#pragma once

#include "dynamics/forces/generators.hpp"
#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

class CustomForces {
 public:
  using Function = decltype(nd::ForceOptions<dim>::function);

  Generators generators;
  Table<Function> functions;  ///< By generator.

  /// Calls the functions, and adds what they give to the bodies' forces.
  void run(WorldBase& world);

 private:
  Array<uint32_t> candidates_;
};

}  // namespace tumble::core::TUMBLE_DIM
