// The sweep stage: the safety net under the contacts.
//
// Contacts are made for the motion that a body has at the start of the step, however fast, so most fast bodies need
// nothing more. A body that was struck, bounced or spun onto another path is swept along it, and put back to where it
// first met something. It keeps its velocity, so the next step's contact gives it its whole bounce.
#pragma once

#include "dynamics/solver/solver.hpp"

namespace tumble::core::TUMBLE_DIM {

class Sweeper {
 public:
  explicit Sweeper(Dynamics& dynamics) : dynamics_(dynamics), space_(dynamics.space) {}

  /// `strays` are in the order of their bodies.
  void run(std::span<const Stray> strays, Workers& workers);

 private:
  struct Stop {
    float fraction = 1;
    uint32_t obstacle = none;
    Pose center;
    uint32_t collider = none;
    Vec normal;
    Position point;
  };

  [[nodiscard]] Pose start_of(uint32_t body) const;
  [[nodiscard]] bool may_block(uint32_t obstacle, uint32_t collider) const;
  void sweep_against(uint32_t obstacle, uint32_t collider, const Pose& start, Stop& stop) const;
  [[nodiscard]] Stop sweep(const Stray& stray) const;
  void ask_hooks(const Stray& stray, Stop& stop);

  Dynamics& dynamics_;
  Space& space_;
  std::span<const Stray> strays_;
  Array<Stop> stops_;
  /// Obstacles and colliders of the stray being swept again, which a hook has let pass.
  Array<std::pair<uint32_t, uint32_t>> vetoed_;
  Array<uint32_t> stopped_;
  Array<uint32_t> renewed_;
};

}  // namespace tumble::core::TUMBLE_DIM
