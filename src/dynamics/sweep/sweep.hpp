// The sweep stage: the safety net under the contacts.
//
// Contacts are made for the motion that a body has at the start of the step, however fast, so most fast bodies need
// nothing more. A body that was struck, bounced or spun onto another path is swept along it. What it hits gets a
// contact, and the two islands are solved again. Where that is too dear or keeps failing, the body is put back to the
// hit and keeps its velocity, so the next step's contact gives it its whole bounce. One that rattles against the level
// too fast for any contact goes on from there alone, an impact at a time.
#pragma once

#include "dynamics/collide/pair_view.hpp"
#include "dynamics/solver/solver.hpp"
#include "geometry/casts/cast.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Where a pose ends that is fixed to a frame which goes from one pose to another.
inline Pose moved_with(const Pose& pose, const Pose& from, const Pose& to) {
  const Pose relative = relative_pose(from, pose);
  return to * LocalPose{cast<float>(relative.position), relative.rotation};
}

class Sweeper {
 public:
  Sweeper(Dynamics& dynamics, Solver& solver) : dynamics_(dynamics), space_(dynamics.space), solver_(solver) {}

  /// Follows a solve. `near_spinners` are swept even if they were not deflected, and are in rising order.
  void run(std::span<const uint32_t> near_spinners, Workers& workers);

  /// All that were deflected in the last step, in rising order.
  Array<uint32_t> swept;

 private:
  /// A stretch of a body's path along which its centre of mass goes straight. Times are shares of the step.
  struct Leg {
    float begin, end;
    Pose from, to;
    /// Its whole turn, if that is too long to tell from the two poses; else zero.
    Angular turn{};
    bool is_free = false;  ///< The body has yet to fly it, just as it is given.
  };
  struct Tube {
    Position from;
    Vec travel;
    float radius;
    float swing;  ///< How far turning about its own middle moves the collider's surface.

    [[nodiscard]] bool meets(const Tube& other) const;
  };
  /// Side 0 is the obstacle, and side 1 the body that was swept.
  struct Hit {
    float time = 1;
    uint32_t collider[2] = {none, none};
    Vec normal;
    Position point;
    Placement start[2];
    Motion then[2];
    float depth = 0;  ///< That the sweep has let it sink.
    bool may_rewind = false;
    bool defies_contacts = false;  ///< Solving again was paid for, and has not helped.
  };

  // sweep_paths.cpp.
  [[nodiscard]] const Placement& start_of(uint32_t body) const;
  [[nodiscard]] int find_legs(uint32_t body, Leg* legs) const;
  void follow_long_turns(uint32_t body, std::span<Leg> legs, bool turned_early) const;
  [[nodiscard]] Tube tube_of(uint32_t collider, const Leg& leg) const;
  [[nodiscard]] Sweep path_of(uint32_t collider, const Leg& leg) const;

  // sweep.cpp: finding the hits.
  [[nodiscard]] bool spins_around(uint32_t obstacle, uint32_t body) const;
  [[nodiscard]] bool dwarfs(uint32_t obstacle, uint32_t body) const;
  [[nodiscard]] bool may_block(uint32_t obstacle, uint32_t collider) const;
  [[nodiscard]] bool may_reach(uint32_t obstacle, uint32_t collider, const Tube& other, const Tube& own) const;
  [[nodiscard]] bool may_pass_loose_bodies(uint32_t body) const;
  [[nodiscard]] bool take(const uint32_t* colliders, const Impact& impact, float time, Hit& hit) const;
  [[nodiscard]] bool is_carried(uint32_t body, uint32_t carrier) const;
  void sweep_within(uint32_t obstacle, uint32_t collider, Hit& hit) const;
  void sweep_against(uint32_t obstacle, uint32_t collider, const Leg& leg, const Tube& tube, Hit& hit) const;
  /// Against bodies of that type and of those before it, and on a free leg against all that dwarf the body.
  void sweep_leg(uint32_t body, const Leg& leg, BodyType loosest, Hit& hit, uint32_t ignored = none) const;
  [[nodiscard]] Hit sweep(uint32_t body) const;
  void find_hits(Workers& workers);

  // missed_hits.cpp: mending them.
  void list_due(const uint8_t* marks);
  bool add_contacts(const Hit& hit);

  // put_back.cpp.
  [[nodiscard]] Pose pose_after(const Hit& hit) const;
  [[nodiscard]] std::optional<Pose> pose_beside(const Hit& hit) const;
  [[nodiscard]] bool is_beside_moving_wall(uint32_t body) const;
  void put_back(Hit hit);
  [[nodiscard]] bool is_plain(const Hit& hit) const;
  void rebound(const Hit& hit);
  void rattle(const Hit& first);

  Dynamics& dynamics_;
  Space& space_;
  Solver& solver_;
  std::span<const uint32_t> near_spinners_;
  Array<uint32_t> due_;  ///< The bodies to sweep, in rising order.
  float leniency_ = 0;   ///< The share of its inner radius by which a collider may sink before that is a hit.
  Array<Hit> hits_;      ///< In the order of their bodies.
  Array<Hit> stops_;
  /// Obstacles and colliders of the body being swept again, which a hook has let pass.
  Array<std::pair<uint32_t, uint32_t>> vetoed_;
  Array<uint32_t> pairs_;  ///< That have got contacts in this round.
  Array<uint32_t> bodies_;
  Array<uint32_t> renewed_;
  Array<uint8_t> marks_;  ///< By body; all zero between uses.
  Array<FreshContact> contacts_;
  CollideScratch scratch_;
};

}  // namespace tumble::core::TUMBLE_DIM
