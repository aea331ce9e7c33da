// A liquid presses in gaps that are too narrow for its particles. Without that, a crate would stay on the floor of a
// room that floods, or be held against its wall.
#pragma once

#include "geometry/casts/ray.hpp"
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
  };
  /// Where a ray of a grid meets a body.
  struct Cell {
    Vec point;
    Vec normal;
    float narrowness = 0;
    float share = 0;         ///< Of the force in the gap.
    uint32_t beyond = none;  ///< The mover across the gap, if that yields.
  };
  static constexpr int cells_across = dim == 2 ? 16 : 6, cell_count = dim == 2 ? cells_across : square(cells_across);
  /// A body as it is seen from along one of its axes.
  struct Side {
    int axis;
    Vec outward;
    float cell_area;
    float lack = 0;  ///< Of that force.
    float most = 0;  ///< What the body lacks of its buoyancy, away from the gap.
    Cell cells[cell_count];
  };

  void gather_presses();
  /// Lists its colliders and those around it. False if there are none of the second.
  bool surround(const Mover& mover);
  [[nodiscard]] std::optional<RayResult> cast(std::span<const uint32_t> colliders, const Vec& from,
                                              const Vec& direction, float limit, uint32_t& found) const;
  /// False if it has no gap.
  bool survey(const Mover& mover, Side& side) const;
  [[nodiscard]] const Cell& cell_at(const Mover& mover, const Side& side, const Vec& point) const;
  void find_lack(const Mover& mover, Side& side, std::span<const Press> presses) const;
  void fill_gap(Mover& mover, const Side& side, float force);

  PoolState& state_;
  Array<Press> presses_;
  // Of one body.
  Array<uint32_t> own_, others_;
  Aabb box_;          ///< Around its centre, along its axes.
  float volume_ = 0;  ///< The most that it could displace.
};

}  // namespace tumble::core::TUMBLE_DIM
