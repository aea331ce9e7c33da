// Solves a cluster's ropes directly, with their pins, their contacts and the bodies that those hold.
//
// It is Newton's method on a step of implicit Euler. Tension resists a sideways move of a segment, which keeps a light
// rope under a heavy load quiet (Tournier and others 2015). Each unknown is a move times the root of its mass, so the
// matrix is at least the identity.
#pragma once

#include "base/skyline.hpp"
#include "soft/solver/contact.hpp"

namespace tumble::core::TUMBLE_DIM {

class RopeSystem {
 public:
  explicit RopeSystem(ClusterState& state) : state_(state) {}

  /// After a search, and as tensions change: chooses the contacts, and orders the unknowns.
  void plan();
  /// Returns whether it came to an end, so that its contacts need no more.
  bool solve();
  /// Whether tension, and not mass, is what resists a move of one of its particles.
  [[nodiscard]] bool is_taut(const SoftContact& contact) const;

 private:
  using Precise = VecOf<double>;

  /// A particle or a proxy.
  struct Node {
    uint32_t item;
    bool rigid;
    uint32_t first = 0;  ///< Of its unknowns.
    double root = 0;     ///< Of a particle's inverse mass.
  };
  /// A weighted sum of particles, less a point of a proxy.
  struct Sum {
    int count = 0;
    uint32_t node[4] = {};
    double weight[4] = {};
    uint32_t rigid = none;
    Vec arm{};
  };
  /// What a sum is pulled by: `force` now, and more as it moves along `direction` and across.
  struct Spring {
    Precise force;
    Precise direction;
    double along = 0;
    double across = 0;

    [[nodiscard]] Precise times(const Precise& move) const {
      return move * across + direction * (dot(direction, move) * (along - across));
    }
    [[nodiscard]] Precise after(const Precise& move) const { return force + times(move); }
  };
  struct Segment {
    uint32_t row;
    float length;
    double stiffness;
    double buckling;  ///< The most that it can push.
    bool buckled = false;
    double sway = 0;  ///< The tension that is taken to resist its turning. Too much is safe, and too little is not.
    Spring spring{};
  };
  struct Touch {
    uint32_t contact;
    Sum sum;
    float scale;  ///< The length of its segments.
    bool active = false;
    double limit = 0;    ///< Of its friction.
    double brace = 0;    ///< The load that is taken to resist its sliding within a step of Newton's method.
    bool gains = false;  ///< It slid faster in the last solve than in the one before.
    Vec slip{};
    Spring spring{};
    Spring relief{};  ///< Takes the stiffness out of a slip.
  };
  struct Tie {
    uint32_t hold;
    Sum sum;
    float scale;
    Spring spring{};
  };

  /// Where a step of Newton's method has left everything.
  struct Iterate {
    double step = 0;  ///< The square of its size.
    Array<double> moved;
    Array<float> tensions;
    Array<Touch> touches;
    Array<SoftContact> contacts;  ///< Of those.
    Array<Tie> ties;
  };

  // rope_plan.cpp.
  uint32_t node_of_row(uint32_t row);
  [[nodiscard]] float load_of(const Proxy& proxy) const;
  uint32_t node_of_proxy(uint32_t proxy);
  [[nodiscard]] bool is_taut(uint32_t row, float edge) const;
  void list_parts(bool with_soft);
  void couple(const Sum& sum);
  void order_nodes();
  bool lay_out(double allowed);

  // rope_system.cpp.
  void begin();
  bool review_contacts();
  void add(const Sum& sum, const Spring& spring);
  void add_segment(Segment& segment);
  void add_bends(const Member& member);
  void add_tie(Tie& tie);
  template <class View>
  [[nodiscard]] float error_of(const Touch& touch, const View& view) const;
  void add_touch(Touch& touch);
  [[nodiscard]] Precise column_of(const Sum& sum, int index) const;
  [[nodiscard]] Precise move_of(uint32_t node) const;
  [[nodiscard]] Precise move_of(const Sum& sum) const;
  /// Its tension after the step, and the square of the angle that it turns by.
  [[nodiscard]] std::pair<double, double> outcome_of(const Segment& segment) const;
  bool outruns_sway();
  bool outruns_grip();
  /// By a share of the step.
  void move_nodes(double share);
  /// Returns whether the step was small enough to be the last.
  bool take_step();
  bool weigh_touch(Touch& touch);
  [[nodiscard]] double slack_of(const Touch& touch) const;
  bool renew_friction();
  void end();

  // rope_iterates.cpp.
  void keep_if_best();
  void go_back_to_best();

  // rope_mounts.cpp.
  /// What it resists of the moves so far: along a freedom, or along its own axis if it held.
  [[nodiscard]] double resistance_of(const Mount& mount, int index) const;
  [[nodiscard]] double resistance_of(const Brake& brake) const;
  void add_mounts();
  /// Returns whether none has begun or ceased to slip.
  bool review_brakes();
  void load_mounts();

  ClusterState& state_;
  Array<Node> nodes_;
  Array<uint32_t> row_nodes_;
  Array<uint32_t> proxy_nodes_;
  Array<Segment> segments_;
  Array<Touch> touches_;
  Array<Tie> ties_;
  Array<uint8_t> held_;     ///< By row.
  double weight_ = 0;       ///< Of all that it has, on Earth.
  bool laden_ = false;      ///< Most of that is not rope.
  bool struggles_ = false;  ///< This solve has taken more steps than most do.
  double firmness_ = 0;     ///< The stiffness of what is rigid, times its length and the square of the substep.

  Array<std::pair<uint32_t, uint32_t>> couplings_;
  Array<uint32_t> first_coupling_;
  Array<uint32_t> neighbours_;
  Array<uint32_t> order_;
  SkylineSystem system_;
  Array<double> step_;
  Array<double> moved_;
  Iterate best_;
};

}  // namespace tumble::core::TUMBLE_DIM
