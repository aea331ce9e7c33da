// The working memory of a pool: liquids that may touch each other or the same body, and so take the same substeps.
// Its frame is that of its first liquid.
#pragma once

#include <optional>

#include "base/parallel/workers.hpp"
#include "base/skyline.hpp"
#include "dynamics/graph/dynamics.hpp"
#include "geometry/casts/ray.hpp"
#include "geometry/distance/support.hpp"
#include "liquid/shape/liquid_shape.hpp"
#include "liquid/shape/smoothing.hpp"
#include "liquid/solver/kernels.hpp"
#include "liquid/solver/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {

inline float volume_of(const Aabb& box) {
  const Vec size = box.max - box.min;
  return size.x * size.y * (dim == 3 ? size[dim - 1] : 1);
}

/// A body, or a facet of a soft one, as the liquids foresee its motion through the step.
struct Mover {
  uint32_t body = none;
  uint32_t facet = none;
  Vec center;  ///< Where its parts were found.
  Rotation rotation;
  std::array<Vec, dim> corners{};  ///< Of a facet, as the step begins.
  float extent = 0;
  bool is_wall = false;  ///< To any member.
  Vec inverse_mass;      ///< Zero unless it yields.
  std::optional<SpinResponseOf<float>> spin_response;
  float heft = 1;  ///< How many times its mass and its inertia a body has with its burden.
  Reaction reaction;
  Vec acceleration;       ///< By gravity and that.
  Vec spared;             ///< The velocity that its reaction has not given it after all.
  float support = 0;      ///< Of a facet: how far the reactions of its soft body come from outside it, up to 1.
  float most_burden = 0;  ///< Of a facet, over the mass near it.
  Vec drift;              ///< The acceleration that its burden is given.
  Vec whole_velocity;     ///< Of a facet's soft body.
  Vec flap;               ///< The velocity that a facet has beside that, as the step begins.
  float joined = 0;       ///< What its burden has grown by in this step.

  Vec velocity;
  Angular spin{};
  Vec travel;
  Rotation turned;
  /// Before its last move.
  Vec last_travel;
  Rotation last_turned;
  InertiaRootOf<float> root{};
  /// Of what a pressed particle has beside its own velocity, the share that it loses in a substep. A body lighter than
  /// the particles on it would else be unstable.
  float damping = 0;
  Vec seen_velocity;  ///< At the last search.
  /// What the liquids have added to its velocity: in this substep, and in all.
  Vec kick, gain;
  Angular spin_kick{}, spin_gain{};
  Vec kicks;  ///< The gain of a facet without that which its burden has brought, which is no lasting load.
  /// The part of the gain which it would need at the start of the step to go as far, were the rest spread evenly.
  Vec early;
  Angular spin_early{};
  float met_mass = 0;  ///< Of the particles that are near it, or have been near a facet in this step.
  /// Of the particles near a facet: their mass, and that of those which run into it.
  float near_mass = 0;
  float oncoming_mass = 0;
  Vec near_momentum;
  /// Of the particles that it wets: their mass, and their inertia about any axis.
  float wet_mass = 0;
  float wet_inertia = 0;
  /// Of the pressure in its gaps, which it is given only in the rigid step.
  Vec seepage;
  Angular seepage_torque{};
  Vec gap_forces[2];  ///< For its next reaction.

  /// Given its own index, that of its body's mover. A soft body's facets follow that.
  [[nodiscard]] uint32_t whole(uint32_t index) const { return facet == none ? index : index - 1 - facet; }
  [[nodiscard]] bool yields() const { return inverse_mass != Vec{} || spin_response; }
  [[nodiscard]] Vec arm_to(const Vec& place) const { return place - (center + travel); }
  /// A place as it lies beside the parts that were found.
  [[nodiscard]] Vec local(const Vec& place) const { return center + inverse(turned) * arm_to(place); }
  [[nodiscard]] Vec velocity_at(const Vec& place) const { return velocity + cross(spin, arm_to(place)); }
};

/// All that a liquid met of one collider in a step. Directions are those on the liquid.
struct LiquidTouch {
  uint32_t collider = none;
  float impulse = 0;
  float approach_speed = 0;
  float weight = 0;
  /// Sums by that weight.
  Vec point{};
  Vec normal{};

  void add(const LiquidTouch& other) {
    impulse += other.impulse;
    approach_speed = max(approach_speed, other.approach_speed);
    weight += other.weight;
    point += other.point;
    normal += other.normal;
  }
};

struct PoolMember {
  uint32_t body;
  uint32_t collider;
  const LiquidShape* shape;
  Position frame;  ///< Of its pool.
  uint32_t first;  ///< Of the numbers that its particles have in the pool.
  Vec shift;       ///< From that frame to its own.
  float density;
  float mass;                    ///< Of a particle.
  Vec acceleration;              ///< By gravity and the force on its body.
  float tension;                 ///< In the world's units, or 0 if it would not show.
  float viscosity;               ///< In those.
  float traits[channel::Count];  ///< What its particles have in the channels from `Lightness` on.
  /// The colliders beside it that are not static, each with its first mover.
  Array<std::pair<uint32_t, uint32_t>> neighbours;
  Array<uint32_t> apart;       ///< The colliders that a hook keeps from it, in rising order.
  Array<LiquidTouch> touches;  ///< By rising collider.

  [[nodiscard]] bool is_held_by(const Space& space, uint32_t other) const {
    return space.collider(other).blocks() && space.filters_allow(collider, other) &&
           !std::ranges::binary_search(apart, other);
  }
  void add_touch(const LiquidTouch& touch) {
    LiquidTouch* sum = std::ranges::lower_bound(touches, touch.collider, {}, &LiquidTouch::collider);
    if (sum == touches.end() || sum->collider != touch.collider)
      touches.insert(sum, touch);
    else
      sum->add(touch);
  }
};

/// A collider of a body that is too small to be a wall to a member.
struct Chip {
  uint32_t member;
  uint32_t mover;
  float volume;
  float radius;
  LiquidTouch touch;
  float added_mass = 0;
  RowRange neighbours{};
};

struct ChipNeighbour {
  uint32_t row;
  Vec before{};  ///< Its velocity as the substep began.
  float weight = 0;
};

/// A convex part, as one clump of one member meets it.
struct Wall {
  Part part;
  uint32_t member;
  uint32_t mover;
  uint32_t load = none;  ///< Among those of its chunk, if the mover yields.
  float friction = 0;
  Vec belt{};
  LiquidTouch touch;
};

/// The plane between a particle and a wall, in the frame of that wall's parts.
struct WallContact {
  uint32_t row;
  uint32_t wall;
  Vec normal;
  float level;
  Vec base;    ///< Where the particle was when it was measured,
  float play;  ///< and how far it may slide from there.
  // In this substep.
  Vec at;
  Vec facing;  ///< The normal, in the frame of the pool.
  float gap;
  float nearness;      ///< Less if other walls share it, and zero if it counts for nothing.
  float wetness;       ///< Likewise: 1 if the particle lies on it, and 0 in the second layer.
  float slope;         ///< How fast its own nearness falls with the gap,
  float corner_slope;  ///< and how fast the density of its corners with other walls rises with the nearness.
  float push;          ///< The change of the particle's speed along the normal.
  bool blended;        ///< The particle has walls that lean the same way.
  /// The shares that the particle loses of its velocity beside the wall's, along the normal and across it.
  float along;
  float across;
};

/// What a chunk's contacts do to a mover, in its scaled freedoms: an impulse, and how that falls as it gives way.
struct MoverLoad {
  static constexpr int size = dim == 2 ? 3 : 6;

  uint32_t mover;
  float impulse[size];
  float inertia[size][size];  ///< The lower half.
};

/// One with more walls than it can keep.
struct CrowdedParticle {
  uint32_t row;
  RowRange obstacles;
  Vec from;
};

/// So many clumps, whatever the number of threads.
struct ClumpChunk {
  static constexpr uint32_t most_clumps = 64;

  Array<Clump> clumps;
  Array<uint32_t> candidates;
  Array<Wall> walls;
  Array<WallContact> contacts;  ///< By rising row.
  Array<CrowdedParticle> crowded;
  Array<uint32_t> obstacles;  ///< For each of their clumps: one wall of each rigid collider.
  Array<MoverLoad> loads;
  TopSpeeds top_speeds;
  float travel_left = 0;  ///< That its walls allow for.

  [[nodiscard]] uint32_t first_row() const { return clumps[0].first; }
  [[nodiscard]] uint32_t end_row() const { return clumps.back().first + clumps.back().count; }
  [[nodiscard]] RowRange rows() const { return {first_row(), end_row()}; }
  [[nodiscard]] ClumpRun run() const { return {clumps.data(), uint32_t(clumps.size()), candidates.data()}; }
};

struct PoolState {
  const Dynamics* dynamics = nullptr;
  const LiquidKernels* kernels = nullptr;
  Workers* workers = nullptr;  ///< Null if one thread has the whole pool.
  Vec up;
  Position frame;
  Array<PoolMember> members;
  Array<Mover> movers;
  Array<Chip> chips;
  Array<ChipNeighbour> chip_neighbours;
  SkylineSystem mover_system;

  uint32_t rows = 0;
  bool mixed = false;     ///< It has more than one member.
  bool granular = false;  ///< One of them is sand.
  bool cohesive = false;  ///< One has a surface tension that counts.
  float least_spacing = 0;
  float most_spacing = 0;
  LiquidPass pass{};
  Array<uint32_t> sources;  ///< By row: the number of its particle.
  Array<ClumpChunk> chunk_room;
  uint32_t chunk_count = 0;

  [[nodiscard]] const Space& space() const { return dynamics->space; }
  [[nodiscard]] std::span<ClumpChunk> chunks() { return {chunk_room.data(), chunk_count}; }
  [[nodiscard]] float& at(int which, uint32_t row) const { return pass.channels[which][row]; }
  [[nodiscard]] TUMBLE_INLINE Vec vec(int which, uint32_t row) const {
    Vec found;
    for (int axis = 0; axis < dim; ++axis) found[axis] = at(which + axis, row);
    return found;
  }
  TUMBLE_INLINE void set(int which, uint32_t row, const Vec& value) const {
    for (int axis = 0; axis < dim; ++axis) at(which + axis, row) = value[axis];
  }
  [[nodiscard]] Aabb bounds_of(int which, RowRange range) const {
    Aabb box;
    kernels->find_bounds(pass, which, range, box.min, box.max);
    return box;
  }
  /// At a collider as it lies when the step begins. A ray passes out of a solid that it starts in.
  [[nodiscard]] std::optional<RayResult> cast_at(uint32_t collider, const Vec& from, RayInput ray) const {
    const Pose pose = space().collider_pose(collider);
    ray.origin = to_position(from);
    ray.skip_inside = true;
    return cast_ray(space().geometry(collider), {to_position(pose.position - frame), pose.rotation}, ray);
  }
  [[nodiscard]] uint32_t kind_of(uint32_t row) const { return mixed ? uint32_t(at(channel::Kind, row)) : 0; }
  [[nodiscard]] const PoolMember& member_of(uint32_t row) const { return members[kind_of(row)]; }
  /// Whether a particle is squeezed so far that soft solids let it through.
  [[nodiscard]] bool is_crushed(uint32_t row) const { return at(channel::Slack, row) > tuning::crushing_slack; }
  [[nodiscard]] const Mover* mover_of(const Wall& wall) const {
    return wall.mover != none ? &movers[wall.mover] : nullptr;
  }
  /// By all but the liquid and its walls.
  [[nodiscard]] Vec acceleration_of(uint32_t row) const {
    return pass.forced ? vec(channel::Acceleration, row) : member_of(row).acceleration;
  }

  /// Calls `work(begin, end, worker)` on pieces of `grain`.
  template <class Work>
  void for_pieces(uint32_t count, uint32_t grain, const Work& work) const {
    if (workers != nullptr) return workers->for_pieces(count, grain, work);
    for (uint32_t begin = 0; begin < count; begin += grain) work(begin, min(begin + grain, count), 0);
  }
  template <class Work>
  void for_rows(const Work& work) const {
    for_pieces(rows, 4096, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      for (uint32_t row = begin; row < end; ++row) work(row);
    });
  }
  template <class Work>
  void for_chunks(const Work& work) {
    for_pieces(chunk_count, 1, [&](uint32_t begin, uint32_t end, int worker) {
      for (uint32_t index = begin; index < end; ++index) work(chunk_room[index], worker);
    });
  }
};

/// Calls `visit(row, contacts, member)` for each particle that has any.
template <class Visit>
void for_particles(const PoolState& state, ClumpChunk& chunk, const Visit& visit) {
  for (WallContact *first = chunk.contacts.begin(), *end = first; first != chunk.contacts.end(); first = end) {
    while (end != chunk.contacts.end() && end->row == first->row) ++end;
    visit(first->row, std::span(first, end), state.member_of(first->row));
  }
}

}  // namespace tumble::core::TUMBLE_DIM
