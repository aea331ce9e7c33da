// The collide stage: keeps the contacts of the active pairs in step with where the bodies are.
//
// Workers screen the pairs, run the narrow phase on those that have moved too far, and rewrite existing contacts in
// place. What changes the graph is then applied on one thread, in the order of the pairs.
#pragma once

#include "collision/manifold.hpp"
#include "dynamics/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

class ContactUpdate {
 public:
  explicit ContactUpdate(Dynamics& dynamics) : dynamics_(dynamics), space_(dynamics.space) {}

  void run(Workers& workers);

 private:
  struct Change {
    enum Kind : uint8_t { Remove, Add, Part };

    uint64_t order;  ///< From the pair's colliders, so that no distant pair has a say in it.
    uint32_t pair;
    uint32_t item;  ///< The contact to remove, or the worker's addition to add.
    Kind kind;
    uint8_t worker;
  };
  struct Addition {
    Contact contact;
    uint32_t part[2];
    uint8_t point_count;
  };
  struct Scratch {
    CollideScratch collide;
    Array<uint32_t> unmatched;
    Array<Change> changes;
    Array<Addition> additions;
    bool reshaped = false;  ///< A contact's number of points has changed.
  };
  struct Look;

  void refresh(uint64_t order, PairEntry& entry, int worker);
  void rewrite(uint32_t contact, const Addition& fresh, Scratch& scratch);
  void apply_changes();

  Dynamics& dynamics_;
  Space& space_;
  PerWorker<Scratch> scratch_;
  Array<Change> changes_;
};

}  // namespace tumble::core::TUMBLE_DIM
