// Finds the walls that the particles of a chunk could meet before the next search.
#pragma once

#include "geometry/distance/part_search.hpp"
#include "liquid/solver/pool_state.hpp"

namespace tumble::core::TUMBLE_DIM {

/// One for each worker.
class WallSearch {
 public:
  /// Particles and movers go on as they are for `horizon`, and may stray from that by `margin`. With `still`, only the
  /// movers do.
  void run(const PoolState& state, ClumpChunk& chunk, float horizon, float margin, bool still);

 private:
  /// The rows of one member in one clump.
  struct Group {
    uint32_t member;
    uint32_t count;
    uint32_t rows[clump_size];
    Aabb places;
    Aabb velocities;
  };

  [[nodiscard]] Vec velocity_of(uint32_t row) const { return still_ ? Vec{} : state_->vec(channel::Velocity, row); }
  /// What a group could reach, beside the parts of a mover or of none.
  [[nodiscard]] Aabb reach_of(const Group& group, const Mover* mover) const;
  /// Whether some rows could meet any wall.
  bool probe(RowRange rows);
  void search_clump(const Clump& clump);
  void search_group(const Group& group);
  void search_collider(const Group& group, uint32_t collider, uint32_t mover, const Aabb& box);
  void search_part(const Group& group, const FoundPart& found, uint32_t collider, uint32_t mover);
  void add_wall(const Group& group, const FoundPart& found, uint32_t collider, uint32_t mover);
  /// Of a clump, whose walls are the last.
  void keep_nearest(uint32_t first_wall);
  RowRange list_obstacles(uint32_t first_wall);

  const PoolState* state_ = nullptr;
  ClumpChunk* chunk_ = nullptr;
  float horizon_ = 0;
  float margin_ = 0;
  bool still_ = false;
  bool probing_ = false;  ///< It ends once a part is found.
  bool hit_ = false;
  Array<uint32_t> colliders_;
  Array<FoundPart> parts_;
  Array<WallContact> found_;
};

/// Sets the plane of a contact for a particle at a place, and gives the gap.
float measure(WallContact& contact, const Part& part, const Vec& at, float spacing);

}  // namespace tumble::core::TUMBLE_DIM
