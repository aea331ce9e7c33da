// A hash of whatever the API gives, field by field, so that neither padding nor the size of a type takes part.
#pragma once

#include <bit>
#include <optional>
#include <type_traits>

#include "tumble/tumble.hpp"

namespace tumble::play {

class Digest {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }

  [[nodiscard]] uint64_t value() const { return hash_ ^ hash_ >> 32; }

 private:
  void mix(uint64_t word) { hash_ = std::rotl(hash_ ^ word, 27) * 0x9e3779b97f4a7c15; }

  template <class T>
  void add(const T& value) {
    if constexpr (std::is_same_v<T, char>) {
      mix(uint8_t(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      mix(uint64_t(value));
    } else if constexpr (std::is_base_of_v<Handle, T>) {
      mix(value.id());
    } else {
      mix(value.size());
      for (const auto& item : value) add(item);
    }
  }
  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class T>
  void add(const nd::OptionalVector<T>& value) {
    add(std::optional<T>(value));
  }
  template <class T>
  void add(const Result<T>& result) {
    add(result.error());
    if constexpr (!std::is_void_v<T>) {
      if (result) add(*result);
    }
  }

  void add(const Color& color) { (*this)(color.r, color.g, color.b, color.a); }
  void add(float value) { mix(std::bit_cast<uint32_t>(value)); }
  void add(double value) { mix(std::bit_cast<uint64_t>(value)); }
  void add(const nd::Rotation<2>& r) { (*this)(r.cos, r.sin); }
  void add(const nd::Rotation<3>& r) { (*this)(r.x, r.y, r.z, r.w); }
  void add(const nd::Tensor<>& t) { (*this)(t.xx, t.yy, t.zz, t.xy, t.xz, t.yz); }
  template <int D>
  void add(const nd::Vec<D>& v) {
    (*this)(v.x, v.y, v[D - 1]);
  }
  template <int D>
  void add(const nd::Position<D>& p) {
    (*this)(p.x, p.y, p[D - 1]);
  }
  template <int D>
  void add(const nd::Pose<D>& pose) {
    (*this)(pose.position, pose.rotation);
  }
  template <int D>
  void add(const nd::LocalPose<D>& pose) {
    (*this)(pose.position, pose.rotation);
  }
  template <int D>
  void add(const nd::Bounds<D>& box) {
    (*this)(box.min, box.max);
  }
  template <int D>
  void add(const nd::MassProperties<D>& mass) {
    (*this)(mass.mass, mass.local_center_of_mass, mass.inertia);
  }

  template <int D>
  void add(const nd::Shape<D>& shape) {
    (*this)(shape.type(), shape.error(), shape.volume(), shape.mass_properties(), shape.bounds(), shape.radius());
  }
  template <int D>
  void add(const nd::ShapePart<D>& part) {
    (*this)(part.shape, part.shape.points(), part.pose);
  }
  template <int D>
  void add(const nd::ShapeHit<D>& hit) {
    (*this)(hit.point, hit.normal, hit.distance, hit.fraction, hit.part, hit.facet, hit.inside);
  }
  template <int D>
  void add(const nd::Separation<D>& gap) {
    (*this)(gap.distance, gap.normal, gap.point_a, gap.point_b);
  }
  template <int D>
  void add(const nd::Penetration<D>& patch) {
    (*this)(patch.normal, patch.depth, patch.part, patch.facet);
    for (int i = 0; i < patch.point_count; ++i) (*this)(patch.points[i].position, patch.points[i].depth);
  }
  template <int D>
  void add(const nd::Hit<D>& found) {
    (*this)(static_cast<const nd::ShapeHit<D>&>(found), found.body, found.collider, found.material);
  }
  template <int D>
  void add(const nd::ColliderSeparation<D>& found) {
    (*this)(static_cast<const nd::Separation<D>&>(found), found.body, found.collider);
  }
  template <int D>
  void add(const nd::ColliderPenetration<D>& found) {
    (*this)(static_cast<const nd::Penetration<D>&>(found), found.body, found.collider);
  }

  template <int D>
  void add(const nd::SensorEvent<D>& event) {
    (*this)(event.step, event.phase, event.a, event.b, event.body_a, event.body_b);
  }
  template <int D>
  void add(const nd::ContactEvent<D>& event) {
    (*this)(event.step, event.phase, event.a, event.b, event.point, event.normal, event.tangent, event.approach_speed,
            event.impulse, event.friction_impulse, event.first, event.part_a, event.part_b, event.facet_a,
            event.facet_b);
    for (int i = 0; i < event.point_count; ++i) (*this)(event.points[i].position, event.points[i].separation);
  }
  template <int D>
  void add(const nd::SleepEvent<D>& event) {
    (*this)(event.step, event.body, event.state);
  }
  template <int D>
  void add(const nd::JointBreakEvent<D>& event) {
    (*this)(event.step, event.joint, event.body_a, event.body_b);
  }
  template <int D>
  void add(const nd::Piece<D>& piece) {
    (*this)(piece.body, piece.faces, piece.sources);
  }
  template <int D>
  void add(const nd::BodyBreakEvent<D>& event) {
    (*this)(event.step, event.body, event.point, event.pieces);
  }
  template <int D>
  void add(const nd::TerrainChange<D>& change) {
    (*this)(change.volume, change.bounds, change.loose);
  }
  template <int D>
  void add(const nd::Events<D>& events) {
    (*this)(events.contacts, events.sensors, events.sleeps, events.joint_breaks, events.body_breaks);
  }

  template <int D>
  void add(const nd::CharacterHit<D>& hit) {
    (*this)(hit.collider, hit.point, hit.normal);
  }
  template <int D>
  void add(const nd::WheelState<D>& wheel) {
    (*this)(wheel.local_pose, wheel.ground, wheel.point, wheel.normal, wheel.compression, wheel.load,
            wheel.steering_angle, wheel.spin, wheel.forward_slip, wheel.side_slip, wheel.skidding, wheel.torque);
  }
  template <int D>
  void add(const nd::Launch<D>& launch) {
    (*this)(launch.velocity, launch.time);
  }
  template <int D>
  void add(const nd::Trajectory<D>& path) {
    (*this)(path.points, path.time, path.velocity, path.hit);
  }

  uint64_t hash_ = 0xcbf29ce484222325;
};

}  // namespace tumble::play
