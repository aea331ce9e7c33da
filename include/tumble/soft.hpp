// Ropes, cloth and soft solids.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "tumble/world.hpp"

namespace tumble {

/// What a soft body is made as.
enum class SoftType : uint8_t {
  Rope,   ///< A line of points.
  Cloth,  ///< 3D: a mesh of triangles.
  Solid,  ///< A shape that is filled with cells.
};

/// How a vertex of a cloth follows a skeleton.
struct SkinWeights {
  std::array<int, 4> bones{};      ///< Places among the bones.
  std::array<float, 4> weights{};  ///< Of those bones. They are scaled to add up to 1.
  float max_distance = infinity;   ///< How far it may be from where the bones put it. With 0 it is pinned there.
};

/// What a soft body is made of. All of it can be changed later.
struct SoftMaterial {
  float stretch_stiffness = infinity;  ///< Of a rope, EA in N. Of a cloth, in N/m.
  float bend_stiffness = 0;            ///< Of a rope, EI in N·m². Of a cloth, in N·m.
  float pressure = 0;                  ///< In a closed cloth, over that outside.
  float tear_strength = infinity;      ///< A rope breaks at this tension, and a cloth tears at this for each width.
  /// Of a solid. Else it is a firm jelly, which its own weight squeezes by about 2%.
  std::optional<float> young_modulus;
  float poisson_ratio = 0.3f;     ///< Of a solid, from 0 to 0.499.
  float yield_strain = infinity;  ///< What a solid is sheared beyond this stays as a dent.
  /// Its motion within itself decays as exp(-internal_damping * time). Else 0 for a rope, 0.5 for a cloth, and for a
  /// solid its speed of sound over its size.
  std::optional<float> internal_damping;
  float reel_speed = 0;        ///< A rope is paid out at its first point at this speed. Negative reels it in.
  bool self_collision = true;  ///< It cannot pass through itself.
};

namespace nd {

/// Holds a point of a soft body.
template <int D>
struct SoftPin {
  int point = 0;  ///< Among `points()`. A negative one counts from the end, so -1 is the last.
  Body<D> body;   ///< What holds it. Else the world.
  /// In that body's frame. Else where the point is now. The point gets there in one step, or a rope draws a
  /// dynamic body to it in a few.
  OptionalVector<Position<D>> anchor;
  float max_distance = 0;  ///< How far the point may be from there.
  bool collide = false;    ///< Unless all its pins to the body have this, the two do not collide.
};

/// How a soft body is made. Points, vertices and the shape are given in the frame of `position` and `rotation`.
template <int D>
struct SoftBodyOptions {
  std::string name;                 ///< Of its body.
  SoftType type = SoftType::Solid;  ///< What it is made as.
  Position<D> position{};           ///< Of that frame.
  Rotation<D> rotation{};           ///< Of that frame.
  Vec<D> velocity{};                ///< Of all its points.

  std::vector<Vec<D>> points;       ///< Of a rope: its two ends, or a path. Of a solid: the corners of `cells`.
  std::vector<Vec<D>> vertices;     ///< Of a cloth, or of a mesh that is drawn in place of a solid.
  std::vector<Triangle> triangles;  ///< Over those vertices.
  std::optional<Shape<D>> shape;    ///< Of a solid: any that has a volume. Else that of `body`.
  /// Between the points of a solid, or else about a quarter of its size. A rope's path is divided into such pieces.
  std::optional<float> spacing;
  std::optional<float> length;     ///< Of a rope. Else that of its path.
  std::optional<float> radius;     ///< Of a rope. Else 0.02 m.
  std::optional<float> thickness;  ///< Of a cloth. Else 0.01 m.
  std::optional<float> mass;       ///< Of the whole. Else from `density`.
  /// Mass for each length of rope, area of cloth or volume of solid. Else 0.1 kg/m, 0.25 kg/m², and a collider's.
  std::optional<float> density;

  SoftMaterial material{};         ///< How it resists and gives.
  std::vector<SoftPin<D>> pins;    ///< A point has one at most.
  std::vector<SkinWeights> skin;   ///< For each vertex of a cloth, or empty.
  std::vector<Pose<D>> bind_pose;  ///< Of each bone, in the frame of the vertices.

  float damping = 0;               ///< The speed of every point decays as exp(-damping * time).
  std::optional<float> friction;   ///< Coulomb's coefficient. Else that of the default material.
  uint64_t category = 1;           ///< As a collider's.
  uint64_t mask = all_categories;  ///< As a collider's.
  int32_t group = 0;               ///< As a collider's.
  bool events = false;             ///< As a collider's.
  uint64_t user_data = 0;          ///< Of its body.

  /// A dynamic body with one collider and no joints, which turns soft. It gives the frame, and its own name, velocity,
  /// damping, surface and filter. It keeps its mass unless one is given.
  Body<D> body{};
  /// In place of a solid's shape: 4 or 8 points for each cell, along X first, then Y, then Z.
  std::vector<uint32_t> cells;
  std::vector<uint32_t> welds;     ///< For each vertex of a cloth, the first that it is one with. Else by their places.
  std::vector<uint32_t> sources;   ///< What `SoftBody::sources()` is to give.
  std::vector<Vec<D>> positions;   ///< Of its points, if it does not start at rest in its shape.
  std::vector<Vec<D>> velocities;  ///< Of its points, over that of the whole.
  std::vector<float> dents;        ///< As `SoftBody::options()` gives them.
  std::vector<Pose<D>> bones;      ///< In the world. Else as in the bind pose.
};

/// A handle to a soft body, with the id of its `body()`.
template <int D>
class SoftBody : public Handle {
 public:
  /// A null handle.
  SoftBody() = default;

  /// Whether the soft body still exists.
  [[nodiscard]] bool valid() const;
  /// Whether the soft body still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same soft body.
  bool operator==(const SoftBody& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const SoftBody& other) const { return compare(other); }

  /// Removes it and its body.
  void remove() const;
  /// What stands for the whole in events, queries and forces. It lies at the centre of mass, and does not turn.
  [[nodiscard]] Body<D> body() const;
  /// That body's collider, which has its friction and its filter.
  [[nodiscard]] Collider<D> collider() const;
  /// What it was made as.
  [[nodiscard]] SoftType type() const;

  /// What it is made of, with the defaults filled in.
  [[nodiscard]] SoftMaterial material() const;
  /// Changes that, and wakes it. With a bad value nothing changes.
  void set_material(const SoftMaterial& material) const;

  /// How many points it has. Those of a cloth are its vertices.
  [[nodiscard]] int point_count() const;
  /// Where a point is. A negative index counts from the end.
  [[nodiscard]] Position<D> point(int index) const;
  /// Where all are.
  [[nodiscard]] std::vector<Position<D>> points() const;
  /// How fast each is moving.
  [[nodiscard]] std::vector<Vec<D>> velocities() const;
  /// The index of the point that is nearest to a place.
  [[nodiscard]] int nearest_point(const Position<D>& place) const;
  /// Gives one point a kick.
  void apply_impulse(int point, const Vec<D>& impulse) const;
  /// What a solid or a closed cloth holds now. Else 0.
  [[nodiscard]] float volume() const;
  /// Of a rope, when it is not stretched. Else 0.
  [[nodiscard]] float rest_length() const;

  /// Adds a pin, in place of any that its point has. So this also drags a point.
  void pin(const SoftPin<D>& pin) const;
  /// Lets a point go.
  void unpin(int point) const;
  /// All pins, with their anchors filled in.
  [[nodiscard]] std::vector<SoftPin<D>> pins() const;
  /// The force with which a point pulled on its pin in the last step.
  [[nodiscard]] Vec<D> pin_force(int point) const;
  /// Where the bones of its skin are to be after the next step, in the world.
  void set_bones(List<Pose<D>> bones) const;

  /// Cuts a rope at the point that is nearest to a place, or slits a cloth there, along the plane across `normal`. It
  /// gives the parts that have come off, which are soft bodies of their own.
  std::vector<SoftBody> cut(const Position<D>& place, const Vec<D>& normal = {}) const;
  /// What it has come off, or a null handle.
  [[nodiscard]] SoftBody torn_from() const;

  /// The vertices to draw, from `origin`, interpolated as poses are. They lie in the world's own memory, until this is
  /// next called or the soft body is gone.
  [[nodiscard]] List<Vec<D>> vertices(const Position<D>& origin = {}) const;
  /// A unit normal for each of those, likewise.
  [[nodiscard]] List<Vec<D>> normals() const;
  /// Over those vertices. A rope has none.
  [[nodiscard]] std::vector<Triangle> triangles() const;
  /// For each of those vertices, the one that it came of when it was first made, as for its place in a texture.
  [[nodiscard]] std::vector<uint32_t> sources() const;
  /// Changes whenever the last two do.
  [[nodiscard]] uint32_t revision() const;

  /// What makes it again as it is now, in the frame of its `body`, which is left out.
  [[nodiscard]] SoftBodyOptions<D> options() const;
};

/// Adds a soft body and its body. With bad options it adds nothing and gives a null handle.
template <int D>
SoftBody<D> add_soft_body(World<D>& world, const SoftBodyOptions<D>& options);
/// The soft body that a body stands for, or a null handle.
template <int D>
SoftBody<D> soft_body_of(const Body<D>& body);
/// All soft bodies, in an order that is the same on every machine.
template <int D>
std::vector<SoftBody<D>> soft_bodies(const World<D>& world);

}  // namespace nd
}  // namespace tumble
