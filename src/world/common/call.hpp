// The guard at the top of every call of the API: it finds the object and checks the arguments, in every build.
#pragma once

#include "world/common/world_base.hpp"

namespace tumble::core::TUMBLE_DIM {

/// No length, speed or other quantity may be larger, so that products of them stay finite.
inline constexpr double largest_value = 1e15;

class Call {
 public:
  enum Needs : uint8_t { Reading = 0, Editing = 1, Simulation = 2 };

  /// A call on nothing but its arguments.
  explicit Call(const char* name) : name_(name), allowed_(true) {}
  /// A call on a world.
  Call(WorldBase& world, const char* name, int needs);
  /// A call on a handle.
  Call(const Body& body, const char* name, int needs);
  Call(const Collider& collider, const char* name, int needs);
  Call(const Joint& joint, const char* name, int needs);
  /// A call on any other handle. `kind` is for messages: "the vehicle".
  Call(const Handle& handle, bool alive, const char* kind, const char* name, int needs);

  /// If false, the cause has been reported.
  explicit operator bool() const { return allowed_; }

  [[nodiscard]] WorldBase& world() const { return *world_; }
  [[nodiscard]] Space& space() const { return world_->space; }
  [[nodiscard]] Dynamics& dynamics() const { return *world_->dynamics; }
  /// Of the handle's object.
  [[nodiscard]] uint32_t index() const { return index_; }
  [[nodiscard]] const BodyRecord& body() const { return space().body(index_); }
  [[nodiscard]] const ColliderRecord& collider() const { return space().collider(index_); }

  // Each of these reports "<what> <fault>" and returns false if the check fails.
  bool require(bool holds, std::string_view what, std::string_view fault = {}) const {
    if (!holds) refuse(what, fault);
    return holds;
  }
  bool finite(const char* what, double value) const;
  bool finite(const char* what, const Vec& value) const { return finite(what, to_position(value)); }
  bool finite(const char* what, const Position& value) const;
  bool not_negative(const char* what, double value) const;
  bool not_negative(const char* what, const Vec& value) const {
    return finite(what, value) && not_negative(what, min_coordinate(value));
  }
  bool positive(const char* what, double value) const;
  /// Not negative, and perhaps infinite.
  bool limit(const char* what, float value) const { return value == infinity || not_negative(what, value); }
  bool fraction(const char* what, float value) const;
  bool direction(const char* what, const Vec& value) const;
  bool rotation(const char* what, const Rotation& value) const;
  bool inertia(const char* what, float value) const;
  bool inertia(const char* what, const nd::Tensor<float>& value) const;
  bool body_type(BodyType type) const;
  bool shape(const Shape& value) const;
  bool pixels_suit(std::optional<float> pixels_per_meter, float units_per_meter) const;
  bool rigid(uint32_t body) const;
  bool shape_for(uint32_t body, const Shape& value) const;
  /// Gives the index of a body that must be alive in this call's world.
  bool own_body(const char* what, const Body& body, uint32_t& index) const;

 private:
  void refuse(std::string_view what, std::string_view fault) const;
  void open(const Handle& handle, bool alive, const char* kind, int needs);
  void admit(int needs);

  StandardFloatMode float_mode_;
  WorldBase* world_ = nullptr;
  const char* name_;
  uint32_t index_ = none;
  bool allowed_ = false;
};

template <class Subject>
Call read(Subject& subject, const char* name) {
  return {subject, name, Call::Reading};
}
template <class Subject>
Call edit(Subject& subject, const char* name) {
  return {subject, name, Call::Editing};
}
/// For what a world with no dynamics lacks.
template <class Subject>
Call read_dynamics(Subject& subject, const char* name) {
  return {subject, name, Call::Simulation};
}
template <class Subject>
Call edit_dynamics(Subject& subject, const char* name) {
  return {subject, name, Call::Editing | Call::Simulation};
}

/// Null if the handle is, or if its world is gone.
inline WorldBase* world_of(const Handle& handle) {
  const detail::WorldLink* link = detail::HandleAccess::link(handle);
  return link != nullptr ? static_cast<WorldBase*>(link->world) : nullptr;
}

template <class Record>
bool is_alive(const Handle& handle, const Table<Record>& records) {
  const uint32_t index = index_of(records, handle.id());
  return index != none && records[index].identity.serial == detail::HandleAccess::serial(handle);
}

/// Normalised, but untouched if it is as near to unit length as rounding allows, so that it survives being saved.
inline Rotation renormalized(const Rotation& rotation) {
  return abs(length_squared(rotation) - 1) < 1e-6f ? rotation : normalized(rotation);
}

inline Vec renormalized(const Vec& direction) {
  return abs(length_squared(direction) - 1) < 1e-6f ? direction : normalized(direction);
}

/// The shapes that have no end cannot be on a dynamic body.
inline bool is_boundless(const Geometry& geometry) {
  return geometry.type == ShapeType::Plane || geometry.type == ShapeType::Heightfield;
}

}  // namespace tumble::core::TUMBLE_DIM
