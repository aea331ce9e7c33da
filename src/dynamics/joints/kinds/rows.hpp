// The hot records of joints, over a number type: floats in the world's tables, wide floats in a kernel.
#pragma once

#include "collision/records/rows.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A joint has a row for each direction that it locks, and then one for each that it leaves to a drive.
inline constexpr int max_locks = dim == 2 ? 3 : 6;
inline constexpr int max_drives = dim == 2 ? 3 : 6;
inline constexpr int max_joint_rows = dim == 2 ? 3 : 7;

/// Stands for infinity, where a product with zero must be zero.
inline constexpr float unbounded = 1e18f;

/// Which rows a joint has. Joints of one kind go through the kernel together.
enum class JointKind : uint8_t {
  Pivot,  ///< A shared point and nothing else. It is kept in less memory.
  Fixed,
  Hinge,
  Ball,
  Slider,
  Groove,
  Wheel,
  Path,
  Rail,  ///< A path that b turns with.
  Rod,
  Distance,
  Target,
  Pulley,
  Rotary,
  Motor,
  Ratchet,
  Gear,
  Rack,
  Axes,  ///< The first of many: a bit is added for each locked axis, the linear ones lowest.
};

TUMBLE_INLINE constexpr bool has_path(JointKind kind) { return kind == JointKind::Path || kind == JointKind::Rail; }

/// What the solver needs to sort a joint.
struct JointEntry {
  uint32_t id;
  uint32_t body[2];
  uint8_t color;
  JointKind kind;
  uint8_t anchored[2];  ///< That body is not dynamic.
};

template <class T>
struct TUMBLE_ROW(T) JointAnchorsOf {
  VecOf<T> anchor[2];  ///< In each body's frame, from its centre of mass.
};

/// What a pivot carries from one step to the next.
template <class T>
struct TUMBLE_ROW(T) PivotMemoryOf {
  VecOf<T> impulse;  ///< Of the last substep, on b, in the world's frame.
  T rough_angle{};   ///< 2D: of body b in body a, to within a radian or so, which is enough to count turns.
};

/// What any other joint needs besides its anchors and drives.
template <class T>
struct TUMBLE_ROW(T) JointSetupOf {
  RotationOf<T> rotation[2];  ///< Of each frame in its body.
  T max_force{};
  T max_torque{};
  T ratio{};  ///< A gear's, a rack's or a pulley's, a ratchet's step, or that of a cone's two angles.
  T phase{};
  // A joint whose bodies share a point needs nothing below.
  T length{};          ///< Of a rod.
  VecOf<T> direction;  ///< Of a wheel's suspension or a rack, in a's frame.
  /// Each is the sum of two floats, as a placement is.
  VecOf<T> pulley_high[2];
  VecOf<T> pulley_low[2];
};

/// The limits, motor and spring on one row. The default has none.
template <class T>
struct TUMBLE_ROW(T) DriveOf {
  T lower{-unbounded};
  T upper{unbounded};
  T strength{};  ///< The motor's most force.
  T speed{};
  T servo{};  ///< 1 if the motor goes to `goal`, at no more than `speed`.
  T goal{};
  T goal_speed{};
  T stiffness{};
  T damping{};
  T per_mass{};    ///< 1 if those two are for a unit of the mass that the row moves.
  T rest_lower{};  ///< The spring is slack between these.
  T rest_upper{};
};

/// What the present poses cannot tell.
template <class T>
struct TrackOf {
  T angle{};
  T tooth{-unbounded};    ///< The last that a ratchet passed, along its free direction; or the knot of a path.
  RotationOf<T> last[2];  ///< A gear's frames when `angle` was taken.
};

/// The place on a path that is nearest to b's anchor, in a's frame.
template <class T>
struct TUMBLE_ROW(T) PathPlaceOf {
  VecOf<T> point;
  RotationOf<T> rotation;  ///< Its X is the tangent.
  AngularOf<T> bend{};     ///< How that turns for each unit of distance.
  T distance{};            ///< With whole laps.
  T knot{};                ///< The curve's parameter, which is whole at its points.
};

/// What a joint with rows carries from one step to the next.
template <class T>
struct TUMBLE_ROW(T) JointMemoryOf {
  T impulses[max_joint_rows]{};  ///< Of the last substep, by row.
  TrackOf<T> track;
  // The means over the last step, on b and about its anchor.
  VecOf<T> force;
  AngularOf<T> torque{};
  T running{};  ///< 1 if a motor is making headway.
};

using JointAnchors = JointAnchorsOf<float>;
using PivotMemory = PivotMemoryOf<float>;
using JointSetup = JointSetupOf<float>;
using Drive = DriveOf<float>;
using PathPlace = PathPlaceOf<float>;
using Track = TrackOf<float>;
using JointMemory = JointMemoryOf<float>;

}  // namespace tumble::core::TUMBLE_DIM
