// All the state of a liquid, as the shape of its collider. It has no facets, so other queries pass through it.
#pragma once

#include "dynamics/bodies/response.hpp"
#include "dynamics/forces/generators.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/surfaces/soft_surface.hpp"
#include "tumble/liquid.hpp"

namespace tumble::core::TUMBLE_DIM {

inline constexpr float default_spacing = 0.05f;  ///< In metres.
inline constexpr uint32_t max_particles = 4'000'000;
/// A particle that strays so many spacings from the others is removed, since a float could no longer place it.
inline constexpr float max_stray = 100'000;
inline constexpr float max_nozzle_width = 256;  ///< In spacings.
inline constexpr int stress_values = dim * (dim + 1) / 2;

struct NozzleRecord {
  ChosenBody body{none, 0};
  Position position;
  Vec velocity;
  float width = 0;
  std::optional<Color> color;
  uint64_t tag = 0;
  float phase = 0;
};

/// What all but liquids did to the motion of a body, or of a soft body's facet, in each second of the last step. For a
/// soft body as a whole, `linear` is the acceleration of its burden.
struct Reaction {
  ChosenBody body;
  uint32_t facet = none;
  Vec linear;
  Angular angular{};
  float burden = 0;   ///< The mass that it bears.
  float support = 0;  ///< Of a soft body as a whole: how far the reactions come from outside it, up to 1.
  Vec gap_forces[2];  ///< Of seepage, on the far and the near side along each of its axes.
};

using Tint = std::array<float, 4>;

struct Particles {
  Array<Vec> positions;   ///< In the liquid's frame.
  Array<Vec> velocities;  ///< Over that of its body.
  Array<Vec> moves;       ///< In the last step.
  Array<Tint> tints;
  Array<uint64_t> tags;
  Array<float> ages;
  Array<float> pressures;
  Array<float> slacks;    ///< The strain that is forgiven for now.
  Array<float> stresses;  ///< Of sand: `stress_values` for each.

  [[nodiscard]] uint32_t size() const { return uint32_t(positions.size()); }
  void add(const Vec& position, const Vec& velocity, const Color& color, uint64_t tag);
  /// Keeps the order of the others. `gone` rises.
  void remove(std::span<const uint32_t> gone);
};

struct LiquidState {
  float spacing = 0;
  LiquidMaterial material;  ///< With no default left out.
  Color color;
  Array<NozzleRecord> nozzles;
  Array<nd::Bounds<dim>> drains;
  /// From its body to the origin of its frame. That stays put as the centre of mass moves, so rest is exact.
  VecOf<double> offset;
  Particles particles;
  uint64_t moved_at = 0;      ///< The step count after its moves, if that step was one of `advance`.
  Array<Reaction> reactions;  ///< By rising body and facet.
  float sound_speed = 0;      ///< That it asks for.
  float stiffness = 0;        ///< The bulk modulus of the last step.
  float error = 0;            ///< Its mean compression over the tolerance.

  [[nodiscard]] bool is_granular() const { return material.angle_of_repose.value_or(0) > 0; }
  [[nodiscard]] float particle_volume() const { return square(spacing) * (dim == 3 ? spacing : 1); }
};

class LiquidShape final : public SoftSurface, public LiquidState {
 public:
  // Derived.
  Aabb bounds;  ///< Of the particles' middles, in its frame.
  float top_speed = 0;
  bool motley = false;  ///< Its particles have more than one colour.

  /// How far a particle may get from its body's path. A splash may be several times as fast as anything before it.
  [[nodiscard]] float reach(float seconds) const { return 2 * (top_speed * seconds + spacing); }

  [[nodiscard]] uint32_t facet_count() const override { return 0; }
  [[nodiscard]] Facet facet(uint32_t /*index*/) const override { return {}; }
  void find_facets(const Aabb& /*box*/, Array<uint32_t>& /*found*/) const override {}
  [[nodiscard]] float cast(const Vec& /*origin*/, const Vec& /*direction*/, const Vec& /*half*/, float limit,
                           const FacetVisitor& /*visit*/) const override {
    return limit;
  }
  [[nodiscard]] float nearest(const Aabb& /*box*/, float limit, const FacetVisitor& /*visit*/) const override {
    return limit;
  }
  [[nodiscard]] std::optional<Color> own_color() const override { return color; }
  [[nodiscard]] VecOf<double> origin() const override { return offset; }
  [[nodiscard]] Contents contents() const override;
  [[nodiscard]] Points points() const override { return {particles.positions, particles.velocities}; }
};

struct LiquidData : ShapeData {
  LiquidData();
  LiquidData(const LiquidData&) = delete;
  LiquidData& operator=(const LiquidData&) = delete;
  ~LiquidData() = default;

  LiquidShape liquid;

  /// Derives all else from the state.
  void refresh();
};

inline const LiquidShape& liquid_in(const Geometry& geometry) {
  return static_cast<const LiquidShape&>(*geometry.surface);
}
inline const LiquidShape& liquid_in(const Space& space, uint32_t body) {
  return liquid_in(space.geometry(space.body(body).first_collider));
}
inline Position frame_of(const Space& space, uint32_t body) {
  return to_position(cast<double>(space.center(body)) + liquid_in(space, body).offset);
}

inline Tint tint_of(const Color& color) {
  return {float(color.r) / 255, float(color.g) / 255, float(color.b) / 255, float(color.a) / 255};
}
inline Color color_of(const Tint& tint) {
  const auto byte = [&](size_t channel) { return uint8_t(std::lround(clamp(tint[channel], 0, 1) * 255)); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

/// What keeps the particles from fitting each other and their limits, or null.
const char* find_fault(const LiquidState& state);

}  // namespace tumble::core::TUMBLE_DIM
