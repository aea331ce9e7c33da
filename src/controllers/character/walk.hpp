// One step of one character: it is carried, pushed aside, walks, falls and finds its ground, all by casts of its shape.
//
// Invariant: no cast takes it nearer to anything than its skin, or than it was. Only what moves can overlap it.
#pragma once

#include "controllers/character/characters.hpp"
#include "controllers/sensing/surroundings.hpp"
#include "dynamics/solver/force_field.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Working memory, kept so that a steady step allocates nothing.
struct WalkScratch : OnHeap {
  struct Plane {
    Vec normal;
    float depth;
    float push;
  };

  explicit WalkScratch(const Dynamics& dynamics) : surroundings(dynamics) {}

  Surroundings surroundings;
  Array<Plane> planes;
  Array<Drifter> drifters;
};

/// The normals of a few planes, and the motions that go through none of them.
class Cone {
 public:
  static constexpr int capacity = 8;

  void add(const Vec& normal);
  [[nodiscard]] std::span<const Vec> normals() const { return {normals_, size_t(count_)}; }
  /// The motion within the cone that is nearest to `motion`.
  [[nodiscard]] Vec clip(const Vec& motion) const;

 private:
  Vec normals_[capacity];
  int count_ = 0;
};

class Walk {
 public:
  Walk(Characters& characters, uint32_t index, const Dynamics& dynamics, WalkScratch& scratch);

  /// Updates the character's record and appends its hits. Returns how far it goes.
  Vec run(const Vec& walking, const Vec& acceleration);
  /// The same for a given motion that takes no time, so that nothing else moves and no momentum counts.
  Vec run_now(const Vec& motion);
  /// After `run`: its own velocity, had it hit nothing.
  [[nodiscard]] const Vec& unhindered() const { return unhindered_; }
  /// Whether the character would have room as `shape`, given from its body's origin.
  bool has_room_for(const Part& shape);

 private:
  /// What it can stand on.
  struct Footing {
    uint32_t collider;
    Vec point;
    Vec normal;
    float level;  ///< Along `up`, of the surface that it stands on or has a foot on.
    bool on_edge = false;
    uint32_t part = 0;
  };

  // Looking around: walk_senses.cpp.
  [[nodiscard]] Part shape() const { return shape_.moved(at_); }
  [[nodiscard]] Vec flat(const Vec& v) const { return v - up_ * dot(v, up_); }
  [[nodiscard]] bool is_walkable(const Vec& normal) const { return dot(normal, up_) >= limits_.slope_cosine - 1e-4f; }
  [[nodiscard]] bool gives_way(uint32_t body) const;
  [[nodiscard]] bool moves_first(uint32_t body) const;
  [[nodiscard]] Vec feet() const;
  void look_at(const Aabb& box);
  bool lets_through(const Obstacle& obstacle);
  std::optional<Touch> cast(const Part& mover, const Vec& motion, float skin, uint32_t ignored_body = none);
  [[nodiscard]] Vec point_nearest(const Touch& touch, const Vec& target) const;
  std::optional<Footing> find_foothold(uint32_t collider, const Vec& point, const Vec& normal);
  std::optional<Footing> find_footing();
  void record_hit(const Touch& touch);
  void record_side(const Vec& normal);
  void record_neighbours(const std::optional<Footing>& footing);

  // Moving: walk.cpp.
  void ride();
  void dodge();
  bool unbury();
  void recover();
  Cone slide(const Vec& motion, uint32_t ignored_body = none, bool* landed = nullptr);
  std::optional<Vec> stride(const Vec& motion, Vec ground_normal);
  std::optional<Footing> settle(float depth);
  std::optional<Footing> walk(const Vec& motion);
  std::optional<Footing> step_over(const Vec& from, const Vec& motion, const std::optional<Vec>& to_pass);
  std::optional<Footing> step_up(const Vec& from, const Vec& motion, std::optional<Vec> wall);
  std::optional<Footing> fall(const Vec& motion, const Vec& acceleration);
  std::optional<Footing> fly(const Vec& motion, const Vec& acceleration);
  void stop_at_walls(Vec& velocity, size_t first_hit) const;
  void stand_on(const std::optional<Footing>& footing);

  // Its momentum on the ground: walk_skids.cpp.
  bool is_thrown(const Vec& ground_velocity, const Vec& acceleration);
  Vec skid(const Vec& ground_velocity, const Vec& acceleration);
  void land(const Vec& ground_velocity);

  Characters& characters_;
  const uint32_t index_;
  CharacterRecord& character_;
  const CharacterLimits& limits_;
  const Dynamics& dynamics_;
  const Space& space_;
  WalkScratch& scratch_;
  Surroundings& around_;
  const float seconds_;
  const Vec up_;
  const float skin_;
  /// Nearing an obstacle by less is no hit.
  const float slack_;
  const Position origin_;
  const float gravity_;

  uint32_t ground_body_ = none;
  Part shape_;
  Vec at_;
  Vec unhindered_;
  Aabb seen_;
  bool looks_ahead_ = true;
  bool still_dropping_ = false;
  /// The normals of what it hits are its walls and ceilings, and go into its hits.
  bool noting_ = true;
};

/// A character's shape with its body at the origin.
Part place_shape(const Geometry& geometry, const LocalPose& local_pose, const Rotation& rotation);
/// How far a part reaches along the unit `direction`.
inline float extent_along(const Part& part, const Vec& direction) {
  return dot(support(part, direction), direction) + part.radius;
}

}  // namespace tumble::core::TUMBLE_DIM
