// A liquid presses in gaps that are too narrow for its particles. Without that, a crate would stay on the floor of a
// room that floods, or be held against its wall.
#pragma once

#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

class Seepage {
 public:
  explicit Seepage(PoolState& state) : state_(state) {}

  /// Once the particles have pressed on the walls: gives each body what the pressure in its gaps lacks.
  void run();

 private:
  /// Of a particle on a body, in the frame of the body's parts.
  struct Press {
    uint32_t mover;
    uint32_t order;
    Vec point;
    Vec normal;
    float force;
    float pressure;
    Vec gradient;  ///< Of that at rest.
    float density;
  };
  /// Where a ray of a grid meets a body.
  struct Cell {
    Vec point;
    Vec normal;
    Vec across;            ///< The normal of the wall before it.
    float narrowness = 0;  ///< Of the gap before it, up to 1.
    bool roomy = false;    ///< That could hold a particle.
    float force = 0;
    uint32_t beyond = none;  ///< The mover across the gap, if that is to be pushed too.
  };
  static constexpr int cells_across = dim == 2 ? 16 : 6, cell_count = dim == 2 ? cells_across : square(cells_across);
  /// A body as it is seen from along one of its axes. The forces are against `outward`.
  struct Side {
    int axis = 0;
    Vec outward;
    float cell_area = 0;
    float pressure = 0;  ///< At the body's centre.
    Vec gradient;
    float wetness = 0;  ///< How well the liquid reaches the gap.
    float wanted = 0;   ///< The force of that pressure in the gap.
    // What the particles give.
    float in_gap = 0;
    float whole = 0;
    Cell cells[cell_count];
  };

  void gather_presses();
  /// Lists its colliders and those around it. False if there are none of the second.
  bool surround(const Mover& mover);
  [[nodiscard]] std::optional<RayResult> cast(std::span<const uint32_t> colliders, const Vec& from,
                                              const Vec& direction, float limit, uint32_t& found) const;
  void survey(const Mover& mover, Side& side) const;
  [[nodiscard]] const Cell& cell_at(const Mover& mover, const Side& side, const Vec& point) const;
  void leave_out_hollows(const Mover& mover, Side& side, std::span<const Press> presses) const;
  void read_presses(const Mover& mover, Side& side, std::span<const Press> presses) const;
  void fill_gap(uint32_t index, const Side& side, float force);
  void seep_around(uint32_t index, std::span<const Press> presses);

  PoolState& state_;
  Array<Press> presses_;
  // Of one body.
  Array<uint32_t> own_, others_;
  Aabb box_;             ///< Around its centre, along its axes.
  bool convex_ = false;  ///< Or nearly, so that no liquid lies within it.
  float volume_ = 0;     ///< The most that it could displace.
};

}  // namespace tumble::core::TUMBLE_DIM
