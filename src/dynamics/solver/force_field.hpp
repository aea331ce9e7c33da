// What the built-in force generators do in one step: which act on which body, and the accelerations of each substep.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

class BodyLoad;

/// A kinematic body whose controller wants to know what the generators would do to it.
struct Drifter {
  uint32_t body = none;
  float mass = 0;
  Vec velocity;
  Vec gravity;
  bool falls = false;  ///< Nothing holds it against that.
  Vec acceleration;    ///< The answer, without gravity.
};

class ForceField {
 public:
  explicit ForceField(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// Before the solve, once it is known which bodies are awake.
  void gather(const Vec& up) {
    up_ = up;
    gather();
  }
  /// Again, after more have woken.
  void gather();
  /// Before `gather`, in a world with generators.
  void find_pushes(std::span<Drifter> drifters, const Vec& up);
  [[nodiscard]] bool acts_on(std::span<const uint32_t> bodies) const;
  /// Fills the accelerations of a range of slots, for the coming kick. Threads may do so for different slots at once.
  void accelerate(const SolverContext& context, uint32_t first_slot, uint32_t end_slot) const;

 private:
  struct Link {
    uint32_t body;
    uint32_t generator;
    uint32_t next;
  };

  void link_bodies();
  void index_regions();
  template <class Visit>
  void for_unindexed(const Visit& visit);
  template <class Visit>
  void for_regions_near(uint32_t body, const Visit& visit) const;
  void clear_links();
  void insert_link(uint32_t body, uint32_t index);
  void add_link(uint32_t body, uint32_t index);
  [[nodiscard]] VelocityOf<float> total(BodyLoad load, uint32_t body) const;

  Dynamics& dynamics_;
  Vec up_;
  Array<Link> links_;
  Array<uint32_t> first_link_;  ///< By body.
  Array<uint32_t> regional_;
  Array<Aabb> regions_;
  Tree region_tree_;
};

}  // namespace tumble::core::TUMBLE_DIM
