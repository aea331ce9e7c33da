// Tightens the tolerance of bodies that carry a load up a slender path, where a small give would let it buckle.
//
// A footing of radius r that gives by d under its load tilts by d H / r² for each radian that a height H above it
// leans. So a stack buckles when d times its slenderness, the sum of H / r² along the path, nears 1. Paths follow the
// loaded contacts outward from whatever cannot move, so they need no notion of up.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

class Buckling {
 public:
  /// `entries` are all the group's contacts, in the order of their colours. Out of turn, only untried islands change.
  void set_length_scales(Dynamics& dynamics, const SolverContext& context, std::span<const ContactEntry> entries,
                         bool in_turn);

 private:
  /// By slot.
  struct Body {
    uint32_t first_link = none;
    uint32_t depth = none;  ///< In contacts from the nearest anchor.
    float share = 0;        ///< How much of a tilt it hands on.
    float tilt = 0;         ///< The sum of 1 / r² up to it.
    float slenderness = 0;  ///< Up to it, and then the most of any path through it.
  };
  /// One end of a loaded contact.
  struct Link {
    uint32_t entry;
    uint32_t other;  ///< A slot, or none.
    uint32_t next;
  };

  void link(const Dynamics& dynamics, const SolverContext& context, std::span<const ContactEntry> entries);
  void climb(const Dynamics& dynamics, const SolverContext& context, std::span<const ContactEntry> entries,
             uint32_t slot);

  Array<Body> bodies_;
  Array<Link> links_;
  Array<uint32_t> order_;
};

}  // namespace tumble::core::TUMBLE_DIM
