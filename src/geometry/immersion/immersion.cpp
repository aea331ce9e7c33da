#include "geometry/immersion/immersion.hpp"

namespace tumble::core::TUMBLE_DIM {

Immersion Waterline::result(float volume) const {
  if (!(whole_ > 0 && under_.volume > 0)) return {};
  const float scale = volume / whole_;
  return {under_.volume * scale, (under_.moment + apex_ * under_.volume) * scale};
}

Immersion immersion(const Geometry& geometry, const LocalPose& pose, const Vec& up, float level) {
  const float depth = level - dot(up, pose * geometry.core_bounds.center());
  Immersion under;
  if (geometry.solid.mass <= 0 || depth <= -geometry.outer_radius) return under;
  if (geometry.form == Form::Compound) {
    for (const Geometry::Child& child : geometry.children)
      under += immersion(*child.geometry, pose * child.pose, up, level);
    return under;
  }
  if (geometry.form == Form::Chunked && depth < geometry.outer_radius) {
    geometry.chunks->query(geometry.core_bounds, [&](uint32_t index) {
      const Chunks::Part part = geometry.chunks->part(index);
      under += immersion(*part.geometry, pose * LocalPose{cast<float>(part.position)}, up, level);
    });
    return under;
  }
  if (depth >= geometry.outer_radius)
    under = {geometry.solid.mass, geometry.solid.local_center_of_mass * geometry.solid.mass};
  else
    under = cut_convex(geometry, inverse(pose.rotation) * up, level - dot(up, pose.position));
  return {under.volume, pose.rotation * under.moment + pose.position * under.volume};
}

}  // namespace tumble::core::TUMBLE_DIM
