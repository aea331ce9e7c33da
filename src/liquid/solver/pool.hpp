// One step of a pool. It comes before that of the rigid bodies, whose motion it foresees.
#pragma once

#include "dynamics/solver/kernels.hpp"
#include "liquid/solver/neighbours.hpp"
#include "liquid/solver/seepage.hpp"
#include "liquid/solver/wall_search.hpp"

namespace tumble::core::TUMBLE_DIM {

class Pool : public OnHeap {
 public:
  /// The caller gives it all down to its movers.
  PoolState state;

  void run();
  /// Calls `visit(row, mover)` for each particle that wets a mover which yields, with the nearest of those.
  template <class Visit>
  void for_wetting(const Visit& visit);
  /// Once each mover has been set to where it was foreseen, and its velocity to what takes it from there to where it is
  /// in a second: pushes aside the particles that lie between.
  void sweep(float farthest);
  /// Writes the particles of a member, and the effort.
  void store(const PoolMember& member, LiquidState& liquid);

 private:
  // pool_load.cpp.
  void load();
  void choose_effort();
  void choose_traits();
  void keep_pressures();
  void spread_traits();

  // pool.cpp.
  void search(float time_left);
  void gather_touches(ClumpChunk& chunk);
  void search_walls(ClumpChunk& chunk, int worker, float horizon, float travel);
  void keep_walls_in_sight();
  void find_mixing();
  void find_forces();
  void substep(int index, bool searched);

  NeighbourSearch neighbours_{state};
  Seepage seepage_{state};
  struct Scratch {
    WallSearch walls;
    ClumpChunk wide;  ///< With the candidates of surface tension.
    Array<RowRange> ranges;
  };
  Array<Scratch> scratch_;
  Array<MoverLoad> sums_;
  Array<float> tints_, changes_;
  Array<Tint> mixing_;  ///< By particle: how its neighbours' colours differ from its own.
  int substeps_ = 0;
  int drags_ = 0;             ///< In how many of those viscosity acts.
  float capillary_time_ = 0;  ///< For how long a surface tension may be held.
  float wanted_speed_ = 0;    ///< Of sound.
  float error_ = 0;
  double mean_pressure_ = 0;
  double mean_squeeze_ = 0;
  float mean_speed_ = 0;  ///< Beside the mean velocity, as the step begins,
  float top_speed_ = 0;   ///< and the greatest, as it goes on.
  /// What the last search allows for.
  float travel_left_ = 0;
  float horizon_left_ = 0;
};

template <class Visit>
void Pool::for_wetting(const Visit& visit) {
  for (const ClumpChunk& chunk : state.chunks()) {
    const WallContact* nearest = nullptr;
    for (size_t index = 0; index < chunk.contacts.size() && !chunk.loads.empty(); ++index) {
      const WallContact& contact = chunk.contacts[index];
      if (chunk.walls[contact.wall].load != none && contact.wetness > 0 &&
          (nearest == nullptr || contact.gap < nearest->gap))
        nearest = &contact;
      if (nearest != nullptr && (index + 1 == chunk.contacts.size() || chunk.contacts[index + 1].row != contact.row))
        visit(contact.row, state.movers[chunk.walls[std::exchange(nearest, nullptr)->wall].mover]);
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
