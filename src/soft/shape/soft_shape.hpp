// A soft body at one moment. It is its collider's shape, so queries see it, and a snapshot shares it as it does any
// shape.
#pragma once

#include "dynamics/forces/generators.hpp"
#include "dynamics/solver/kernels.hpp"
#include "geometry/surfaces/soft_surface.hpp"
#include "soft/model/tethers.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Pin {
  uint32_t point = 0;
  ChosenBody body{none, 0};  ///< None for the world.
  Position anchor;
  float max_distance = 0;
  bool collide = false;
  Vec force;
};

/// False once its body has gone, or has turned soft.
inline bool holds(const Pin& pin, const Space& space) {
  return pin.body.index == none || (pin.body.alive(space) && !space.is_soft(pin.body.index));
}

/// What soft bodies added to a rigid one's velocity in each second of the last substep, as the solver keeps that.
struct SoftLoad {
  ChosenBody body;
  VelocityOf<float> acceleration;
  VelocityOf<float> held;  ///< And beyond that, what its joints took away.
};

/// What a step hands on as it is.
struct SoftSetup {
  SoftMaterial material;  ///< With no default left out.
  Array<Pin> pins;        ///< By rising point.
  Array<Pose> bones;
  uint32_t revision = 0;
  Id torn_from = 0;
};

/// How hard the solver works on it.
struct SoftEffort {
  float rate = 0;  ///< The substeps that it asks for in a second.
  /// Beyond the budget a cloth or a solid takes on a little of its load's mass, which stiffens it as more substeps
  /// would.
  float heft = 1;
  float firmness = 0;  ///< The heft over the square of the last substep.
  float error = 0;     ///< Its give over the tolerance.
  float tangled = 0;   ///< The seconds for which a solid may still pass through itself.
};

/// What a step makes anew.
struct SoftMotion {
  /// By particle, in the frame of its body and over that body's velocity.
  Array<Vec> positions;
  Array<Vec> velocities;
  /// How far each moved in the step that ended at this count, if that was one of `advance`.
  Array<Vec> moves;
  uint64_t moved_at = 0;
  Array<float> dents;  ///< Empty, or `dent_values` for each cell.
  /// Empty, or for each particle of a rope: the tension after it, and the force with which it presses on things.
  Array<float> tensions;
  Array<float> presses;
  Array<float> burdens;  ///< Empty, or for each particle of a cloth: the force with which it is pressed on its support.
  Array<SoftLoad> loads;
  /// Empty, or for each lane of a cloth's springs and tethers: the stretch that is forgiven for now.
  Array<float> slack;
  SoftEffort effort;
};

class SoftShape final : public SoftSurface {
 public:
  std::shared_ptr<const SoftModel> model;
  SoftSetup setup;
  SoftMotion motion;
  /// Derived, and renewed by the step that needs others.
  std::shared_ptr<const Tethers> tethers;
  Array<Aabb> boxes;  ///< Of the model's nodes.

  // A rope shows a tube, and a cloth its middle.
  [[nodiscard]] uint32_t facet_count() const override { return uint32_t(model->facets.size()) * sides(); }
  [[nodiscard]] Facet facet(uint32_t index) const override;
  void find_facets(const Aabb& box, Array<uint32_t>& found) const override;
  float cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
             const FacetVisitor& visit) const override;
  float nearest(const Aabb& box, float limit, const FacetVisitor& visit) const override;
  [[nodiscard]] float height_at(const Vec& point) const override;
  [[nodiscard]] Contents contents() const override;
  [[nodiscard]] Points points() const override { return {motion.positions, motion.velocities}; }
  [[nodiscard]] FacetMotion motion_of(uint32_t facet) const override;
  [[nodiscard]] std::span<const uint32_t> corners_of(uint32_t facet) const { return model->corners(facet / sides()); }

  /// The farthest that a point gets from its place in the body in so many seconds.
  [[nodiscard]] float reach(float seconds) const { return top_speed * seconds; }
  float top_speed = 0;

 private:
  [[nodiscard]] uint32_t sides() const { return model->type() != SoftType::Rope ? 1 : dim == 2 ? 2 : 12; }
  template <class Distance>
  float search(uint32_t node, const Distance& distance, float limit, const FacetVisitor& visit) const;
};

struct SoftData : ShapeData {
  SoftData();
  SoftData(const SoftData&) = delete;
  SoftData& operator=(const SoftData&) = delete;
  ~SoftData() = default;

  SoftShape soft;

  /// Derives all else from the model and the motion.
  void refresh();
};

inline const SoftShape& soft_of(const Geometry& geometry) { return static_cast<const SoftShape&>(*geometry.surface); }
inline const SoftShape& soft_of(const Space& space, uint32_t body) {
  return soft_of(space.geometry(space.body(body).first_collider));
}

/// What keeps the parts of a shape from fitting its model, or nothing. The material is not looked at.
std::string check_soft_shape(const SoftShape& shape);

}  // namespace tumble::core::TUMBLE_DIM
