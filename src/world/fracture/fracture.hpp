// Replacing a body by the shards that it is cut into.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "geometry/cutting/cutter.hpp"
#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

using Piece = nd::Piece<dim>;

class Fracture {
 public:
  Fracture(WorldBase& world, uint32_t body);

  /// Why the body cannot be cut, or null.
  [[nodiscard]] const char* fault() const { return fault_; }
  /// In the body's frame.
  [[nodiscard]] Cutter cutter() const { return Cutter(solids_); }
  /// Masses must be up to date. It does nothing with no shards. `custom` are the game's own force generators.
  std::vector<Piece> replace_by(Array<Shard> shards, Generators& custom, bool may_break_again);

 private:
  struct Source {
    uint32_t collider;
    uint32_t material;  ///< Of the part's own, or none.
    float mass;
  };

  void add_solids(uint32_t collider);
  void add_fragments(uint32_t piece, std::span<const Fragment> fragments);
  [[nodiscard]] uint32_t nearest_piece(const Vec& local) const;
  void share_mass_and_motion();

  WorldBase& world_;
  Space& space_;
  Dynamics& dynamics_;
  uint32_t body_;
  const char* fault_ = nullptr;
  Array<Geometry::Child> solids_;
  Array<Source> sources_;
  Array<std::pair<uint32_t, Geometry::Child>> uncut_;  ///< Sensors and what has no volume, each with its collider.
  Array<uint32_t> pieces_;
};

/// A dynamic body with no colliders yet, that has the name, the user data and the settings of another.
uint32_t add_body_like(WorldBase& world, uint32_t body, const Pose& pose, bool may_break);
/// A copy of a collider's record that `Space::add_collider` takes, for another body and another place in it.
ColliderRecord collider_like(const Space& space, uint32_t collider, uint32_t body, const LocalPose& pose);
/// Adds it with that collider's name and user data.
void add_collider_like(Space& space, uint32_t collider, const ColliderRecord& record, const Shape& shape);

}  // namespace tumble::core::TUMBLE_DIM
