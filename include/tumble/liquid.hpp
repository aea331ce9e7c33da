// Liquids and sand, as particles.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tumble/debug_draw.hpp"
#include "tumble/world.hpp"

namespace tumble {

/// The ready materials.
enum class LiquidType : uint8_t {
  Water,  ///< 1,000 kg/m³, 0.001 Pa·s and 0.072 N/m.
  Oil,    ///< 900 kg/m³, 0.08 Pa·s and 0.032 N/m.
  Honey,  ///< 1,400 kg/m³, 50 Pa·s and 0.06 N/m.
  Sand,   ///< 1,600 kg/m³, and piles at 0.6 rad.
};

/// What a liquid is made of. All of it can be changed later.
struct LiquidMaterial {
  LiquidType type = LiquidType::Water;   ///< Gives the next four, where they are left out.
  std::optional<float> density;          ///< In kg/m³. In 2D it is 1 m thick.
  std::optional<float> viscosity;        ///< In Pa·s.
  std::optional<float> surface_tension;  ///< In N/m.
  std::optional<float> angle_of_repose;  ///< The steepest that it piles, up to 1.2 rad. With 0 it is a liquid.
  float mixing = 2;                      ///< The rate, per second, at which neighbours take each other's colours.
  float lifetime = infinity;             ///< A particle is removed at this age.
};

namespace nd {

/// A shape to fill. What would lie in a collider or in other liquid is left out.
template <int D>
struct LiquidFill {
  Shape<D> shape;              ///< Any that has a volume.
  Position<D> position{};      ///< Of the shape.
  Rotation<D> rotation{};      ///< Of the shape.
  Vec<D> velocity{};           ///< Of its particles.
  std::optional<Color> color;  ///< Else the liquid's own.
  uint64_t tag = 0;            ///< The game's own 64 bits, for each of its particles.
};

/// Emits a round jet, but not into or through a collider. Under a liquid, it stops once that has no room left.
template <int D>
struct Nozzle {
  Position<D> position{};      ///< Of its mouth.
  Vec<D> velocity{};           ///< Of the jet. With zero it is shut.
  float width = 0;             ///< Of the jet, which is at least one particle and at most 256.
  Body<D> body;                ///< What carries it, and gives the frame of the first two. Else the world.
  std::optional<Color> color;  ///< Else the liquid's own.
  uint64_t tag = 0;            ///< The game's own 64 bits, for each of its particles.
  float phase = 0;             ///< How far it has come toward its next layer of particles, from 0 to 1.
};

/// How a liquid is made.
template <int D>
struct LiquidOptions {
  std::string name;                 ///< Of its body.
  std::optional<float> spacing;     ///< Of its particles at rest. Else 0.05 m.
  LiquidMaterial material{};        ///< How it flows.
  std::optional<Color> color;       ///< Else that of its material's type.
  std::vector<LiquidFill<D>> fill;  ///< What it begins with.
  std::vector<Nozzle<D>> nozzles;   ///< What adds to it.
  std::vector<Bounds<D>> drains;    ///< A particle that enters one of these is removed.

  float damping = 0;               ///< The speed of every particle decays as exp(-damping * time).
  std::optional<float> friction;   ///< As a collider's. With 0 it slips along all walls.
  uint64_t category = 1;           ///< As a collider's.
  uint64_t mask = all_categories;  ///< As a collider's.
  int32_t group = 0;               ///< As a collider's.
  bool events = false;             ///< As a collider's.
  uint64_t user_data = 0;          ///< Of its body.

  /// A dynamic body with one collider and no joints, which is to stand for it. It gives `position`, `velocity`, its
  /// name and the seven above.
  Body<D> body;
  Position<D> position{};          ///< What `positions` are measured from.
  Vec<D> velocity{};               ///< What `velocities` are measured from.
  std::vector<Vec<D>> positions;   ///< Of particles that it begins with. The rest have one for each of those, or none.
  std::vector<Vec<D>> velocities;  ///< Of those.
  std::vector<Color> colors;       ///< Of those.
  std::vector<uint64_t> tags;      ///< Of those.
  std::vector<float> ages;         ///< Of those.
  std::vector<float> pressures;    ///< Of those.
  std::vector<float> stresses;     ///< Of those, in sand: 3 each in 2D, and 6 in 3D.
};

/// A liquid at one place.
template <int D>
struct LiquidSample {
  float share = 0;     ///< Of the space there that it fills: 1 within it, and about a half at its surface.
  float depth = 0;     ///< How far it reaches straight up from there, or 0.
  Vec<D> velocity{};   ///< Of its flow.
  float pressure = 0;  ///< Over that outside.
  Color color{};       ///< The mean.
};

/// The surface of a liquid.
template <int D>
struct LiquidSurface {
  std::vector<Vec<D>> vertices;                 ///< From the origin that was asked for.
  std::vector<Vec<D>> normals;                  ///< Of those, outward. Within a liquid in 2D they are zero.
  std::vector<Triangle> triangles;              ///< In 3D they close it, and in 2D they fill it.
  std::vector<std::vector<uint32_t>> outlines;  ///< 2D: rings of vertices, each with the liquid on its left.
};

/// A handle to a liquid, with the id of its `body()`. Its particles keep their order, and new ones come last.
template <int D>
class Liquid : public Handle {
 public:
  /// A null handle.
  Liquid() = default;

  /// Whether the liquid still exists.
  [[nodiscard]] bool valid() const;
  /// Whether the liquid still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same liquid.
  bool operator==(const Liquid& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Liquid& other) const { return compare(other); }

  /// Removes it and its body.
  void remove() const;
  /// What stands for the whole in events and forces. It lies at the centre of mass, and does not turn.
  [[nodiscard]] Body<D> body() const;
  /// That body's collider, which has its friction and its filter.
  [[nodiscard]] Collider<D> collider() const;
  /// Of its particles at rest. Each stands for a square or a cube of this size.
  [[nodiscard]] float spacing() const;
  /// What it is made of, with the defaults filled in.
  [[nodiscard]] LiquidMaterial material() const;
  /// Changes that, and wakes it. With a bad value nothing changes.
  void set_material(const LiquidMaterial& material) const;

  /// Adds particles, and gives their count.
  int fill(const LiquidFill<D>& fill) const;  // NOLINT(modernize-use-nodiscard)
  /// Removes the particles in a shape, and gives their count.
  int drain(const Shape<D>& shape, const Pose<D>& pose = {}) const;  // NOLINT(modernize-use-nodiscard)
  /// What adds to it in each step.
  [[nodiscard]] std::vector<Nozzle<D>> nozzles() const;
  /// Replaces those.
  void set_nozzles(List<Nozzle<D>> nozzles) const;
  /// Where it is removed in each step.
  [[nodiscard]] std::vector<Bounds<D>> drains() const;
  /// Replaces those.
  void set_drains(List<Bounds<D>> drains) const;
  /// Brings the particles at a place to a velocity, and less so toward `radius` from there.
  void stir(const Position<D>& place, float radius, const Vec<D>& velocity) const;
  /// Gives one particle another colour and tag.
  void mark(int particle, const Color& color, uint64_t tag) const;

  /// How many particles it has.
  [[nodiscard]] int particle_count() const;
  /// Where they are.
  [[nodiscard]] std::vector<Position<D>> points() const;
  /// How fast each is moving.
  [[nodiscard]] std::vector<Vec<D>> velocities() const;
  /// The game's own 64 bits of each.
  [[nodiscard]] std::vector<uint64_t> tags() const;
  /// Those whose middles lie in a collider, such as a sensor, in order.
  [[nodiscard]] std::vector<uint32_t> particles_in(const Collider<D>& collider) const;
  /// How many those are.
  [[nodiscard]] int count_in(const Collider<D>& collider) const;
  /// What there is of it at a place.
  [[nodiscard]] LiquidSample<D> sample(const Position<D>& place) const;

  /// Where to draw the particles, from `origin`, interpolated as poses are. They lie in the world's own memory, until
  /// this is next called or the liquid is gone.
  [[nodiscard]] List<Vec<D>> vertices(const Position<D>& origin = {}) const;
  /// Their red, green, blue and opacity, from 0 to 1. They lie there too, until the liquid changes.
  [[nodiscard]] List<float> colors() const;
  /// Its surface around those vertices.
  [[nodiscard]] LiquidSurface<D> surface(const Position<D>& origin = {}) const;

  /// What makes it again as it is now. Its `body` is left out.
  [[nodiscard]] LiquidOptions<D> options() const;
};

/// Adds a liquid and its body. With bad options it adds nothing and gives a null handle.
template <int D>
Liquid<D> add_liquid(World<D>& world, const LiquidOptions<D>& options);
/// The liquid that a body stands for, or a null handle.
template <int D>
Liquid<D> liquid_of(const Body<D>& body);
/// All liquids, in an order that is the same on every machine.
template <int D>
std::vector<Liquid<D>> liquids(const World<D>& world);

}  // namespace nd
}  // namespace tumble
