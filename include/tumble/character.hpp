// A character: a convex shape that walks where it is told, as far as the level lets it.
#pragma once

#include "tumble/body.hpp"

namespace tumble::nd {

/// How a character is made. What is left empty is filled in from the world's `up` and `units_per_meter`.
template <int D>
struct CharacterOptions {
  std::string name;                     ///< Of its body.
  std::optional<Shape<D>> shape;        ///< One convex part. Else a capsule 1.8 m tall and 0.6 m wide.
  Vec<D> local_shape_position{};        ///< Of the shape's origin, in the body's frame.
  Position<D> position{};               ///< Of its body's origin.
  std::optional<Rotation<D>> rotation;  ///< Else the shape stands upright along `up`.
  OptionalVector<Vec<D>> up;            ///< It falls the other way. Else the world's.
  float max_slope = pi / 4;             ///< The steepest ground that it stands on, in radians.
  std::optional<float> step_height;     ///< The highest ledge that it walks onto. Else 0.3 m.
  std::optional<float> snap_distance;   ///< The deepest drop that it follows on foot. Else `step_height`.
  std::optional<float> skin;            ///< The gap that it keeps from everything. Else 0.01 m.
  float gravity_scale = 1;              ///< Of the strength of the world's gravity. With 0 it flies.
  std::optional<float> mass;            ///< For its weight and momentum. Else its shape's at density 1, like a body's.
  std::optional<float> max_push_force;  ///< The most that it puts on dynamic bodies in its way. Else mass * 9.81 m/s².
  Vec<D> wanted_velocity{};             ///< See `Character::set_wanted_velocity`.
  Vec<D> air_velocity{};                ///< See `Character::set_air_velocity`.
  uint64_t category = 1;                ///< Of its collider.
  uint64_t mask = all_categories;       ///< Of its collider.
  int32_t group = 0;                    ///< Of its collider.
  uint64_t user_data = 0;               ///< Of its body.
  /// A body to walk with, whose first collider is the shape. The options of a body and a collider are then unused.
  Body<D> body{};
};

/// Something that a character stands on or has run into.
template <int D>
struct CharacterHit {
  Body<D> body;          ///< That of `collider`.
  Collider<D> collider;  ///< What it touches.
  Position<D> point{};   ///< On that collider.
  Vec<D> normal{};       ///< Of that collider, towards the character.
};

/// A handle to a character. The world moves it at the start of each step.
template <int D>
class Character : public Handle {
 public:
  /// A null handle.
  Character() = default;

  /// Whether the character still exists. It goes with its body.
  [[nodiscard]] bool valid() const;
  /// Whether the character still exists.
  explicit operator bool() const { return valid(); }
  /// Whether both name the same character.
  bool operator==(const Character& other) const { return compare(other) == 0; }
  /// Orders by id.
  std::strong_ordering operator<=>(const Character& other) const { return compare(other); }

  /// Removes it with its body.
  void remove() const;
  /// The kinematic body that rays, sensors and other bodies meet. Its first collider has the character's shape.
  [[nodiscard]] Body<D> body() const;
  /// Where its body's origin is.
  [[nodiscard]] Position<D> position() const;
  /// The pose to draw it at.
  [[nodiscard]] Pose<D> interpolated_pose() const;
  /// How it moved in the last step, whatever the cause.
  [[nodiscard]] Vec<D> velocity() const;
  /// Puts it somewhere else at once, and ends any fall.
  void set_position(const Position<D>& position) const;
  /// Moves it at once by as much of `motion` as the level allows, and gives that. It slides, climbs and follows its
  /// ground as in a step, but pushes nothing. `hits` and `grounded` then tell of this move.
  Vec<D> move(const Vec<D>& motion) const;
  /// Turns it during the next step.
  void set_target_rotation(const Rotation<D>& rotation) const;

  /// The velocity that it tries to have, relative to its ground.
  [[nodiscard]] Vec<D> wanted_velocity() const;
  /// It holds until changed. The part along `up` counts only while the character has no gravity.
  void set_wanted_velocity(const Vec<D>& velocity) const;
  /// Leaves the ground at `speed`, on top of the ground's own velocity: along `up` with a `lean` of 0, along the
  /// ground's normal with 1. In the air it does nothing and returns false.
  bool jump(float speed, float lean = 0) const;
  /// Replaces its air velocity, grounded or not: for a double jump, a jump cut short or a knock-back.
  void set_air_velocity(const Vec<D>& air_velocity) const;
  /// Changes its velocity at once by `impulse / mass`.
  void apply_impulse(const Vec<D>& impulse) const;
  /// What jumps, falls, blows and the ground that it left add to the wanted velocity. On the ground it is how it skids
  /// over that, until friction ends it.
  [[nodiscard]] Vec<D> air_velocity() const;
  /// Lets it fall through the one-way platforms that it stands on.
  void drop_through() const;
  /// Crouches or stands up: changes its shape and keeps its feet in place. Without room it returns false instead.
  bool try_shape(const Shape<D>& shape) const;
  /// The direction that it stands along. It falls the other way.
  [[nodiscard]] Vec<D> up() const;
  /// Changes its up direction, and turns it to match during the next step.
  void set_up(const Vec<D>& up) const;
  /// How much of the strength of the world's gravity it feels.
  [[nodiscard]] float gravity_scale() const;
  /// With 0 it stops falling, and follows the whole wanted velocity.
  void set_gravity_scale(float scale) const;

  /// Whether it stands on something.
  [[nodiscard]] bool grounded() const;
  /// Whether it touches something too steep to stand on.
  [[nodiscard]] bool at_wall() const;
  /// Whether it touches something overhead.
  [[nodiscard]] bool at_ceiling() const;
  /// Whether something has moved into it and it has nowhere to go.
  [[nodiscard]] bool crushed() const;
  /// What it stands on.
  [[nodiscard]] std::optional<CharacterHit<D>> ground() const;
  /// The velocity at which its ground carries it, that of a conveyor included.
  [[nodiscard]] Vec<D> ground_velocity() const;
  /// What it ran into or was pushed by in the last step, in order.
  [[nodiscard]] std::vector<CharacterHit<D>> hits() const;

  /// Everything that `add_character` needs to make it again as it is now, with every default filled in.
  [[nodiscard]] CharacterOptions<D> options() const;
  /// Changes its limits, `skin`, `mass` and `max_push_force`. The other options have calls of their own, and are
  /// ignored.
  void set_options(const CharacterOptions<D>& options) const;
};

}  // namespace tumble::nd
