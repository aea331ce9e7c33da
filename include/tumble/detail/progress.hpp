// What a saved game needs besides the options of its objects. It serves `tumble::io`, and is not part of the API.
//
// To save: keep every object's id and options, `spare_ids` and `progress_of`. To load: `plan_ids` on a new world, add
// the objects in that order, and `resume`.
#pragma once

#include "tumble/world.hpp"

namespace tumble::detail {

/// Ids of each kind of object. Custom forces have none here.
struct IdLists {
  std::vector<Id> bodies;      ///< A joint to the world uses one up too.
  std::vector<Id> colliders;   ///< Of colliders.
  std::vector<Id> joints;      ///< Of joints.
  std::vector<Id> characters;  ///< Of characters.
  std::vector<Id> vehicles;    ///< Of vehicles.
  std::vector<Id> forces;      ///< Of force generators.
};

/// Two colliders between which something has begun and not yet ended.
struct Touch {
  /// One of the two.
  struct Side {
    Id collider = 0;        ///< It may have been removed since the last step; only then is the rest set.
    Id body = 0;            ///< The body that it was on.
    uint64_t category = 0;  ///< The category that it had.
    int32_t group = 0;      ///< The group that it had.
  };

  Side a;                ///< The sensor, if only one is.
  Side b;                ///< The other.
  bool sensor = false;   ///< Its events are a sensor's.
  bool reported = true;  ///< Its begin has been reported, and its end has not.
  bool passing = false;  ///< They pass through each other until they have parted.
};

/// What a body has gathered.
template <int D>
struct BodyProgress {
  Id id = 0;                               ///< Of the body.
  bool asleep = false;                     ///< It sleeps, unless a joint ties it to one that does not.
  float idle_time = 0;                     ///< See `Body::idle_time`.
  nd::Vec<D> force{};                      ///< For the next step.
  nd::Angular<D> torque{};                 ///< For the next step.
  std::optional<nd::Pose<D>> target_pose;  ///< Where it is to be after the next step.
  int32_t effort = 0;                      ///< Its level on the solver's ladder. Past the top counts as the top.
  bool direct = false;                     ///< Its contacts are solved directly.
};

/// What a joint carries from step to step.
struct JointProgress {
  Id id = 0;                    ///< Of the joint.
  float rough_angle = 0;        ///< To within a radian, where no `start_angle` counts the turns, or it would unwind.
  std::optional<float> tooth;   ///< How far along its free direction a ratchet's last tooth lies; or a path's knot.
  std::vector<float> impulses;  ///< The solver's first guess. It is ignored if it is not of the size that is needed.
};

/// What a character knows of its surroundings.
template <int D>
struct CharacterProgress {
  Id id = 0;                ///< Of the character.
  Id ground = 0;            ///< The collider that it stands on, or 0.
  nd::Position<D> point{};  ///< Where it stands.
  nd::Vec<D> normal{};      ///< Of the ground there.
  float ground_level = 0;   ///< The height of the ground, from its body's origin.
  float ground_rise = 0;    ///< How fast a dynamic ground was rising.
  float load = 0;           ///< The force that it put on a dynamic ground.
  nd::Vec<D> carried{};     ///< The velocity that its ground has given it.
  nd::Vec<D> shove{};       ///< What other characters have added to its wanted velocity.
  bool dropping = false;    ///< It is falling through a one-way platform.
  bool at_wall = false;     ///< See `Character::at_wall`.
  bool at_ceiling = false;  ///< See `Character::at_ceiling`.
  bool crushed = false;     ///< See `Character::crushed`.
};

/// How a wheel moves. `WheelState` tells more of the fields that it shares.
template <int D>
struct WheelProgress {
  Id ground = 0;             ///< The collider that it stands on, or 0.
  nd::Position<D> point{};   ///< Where it touches.
  nd::Vec<D> normal{};       ///< Of the ground there.
  float compression = 0;     ///< Of its spring.
  float steering_angle = 0;  ///< In radians.
  float spin = 0;            ///< In radians a second.
  float roll_angle = 0;      ///< How far it has rolled.
  float load = 0;            ///< The ground's force along the normal.
  float forward_force = 0;   ///< The ground's force forward.
  float side_force = 0;      ///< The ground's force to the left.
  float forward_creep = 0;   ///< How far a tyre that should stand still has crept forward.
  float side_creep = 0;      ///< And to the left.
  float forward_slip = 0;    ///< The speed at which it slides forward.
  float side_slip = 0;       ///< And to the left.
  bool skidding = false;     ///< It has no grip to spare.
  float torque = 0;          ///< With which it is driven.
};

/// How a vehicle's parts move.
template <int D>
struct VehicleProgress {
  Id id = 0;                             ///< Of the vehicle.
  float steering_angle = 0;              ///< How far the steering has followed the controls.
  std::vector<WheelProgress<D>> wheels;  ///< One for each of its wheels.
  float rpm = 0;                         ///< Of its engine.
  int32_t gear = 0;                      ///< That it is in.
  float shift_left = 0;                  ///< Seconds until its clutch closes.
};

/// What the steps have left in a world. An object with nothing to tell may be left out.
template <int D>
struct Progress {
  uint64_t step_count = 0;                       ///< How many steps have run.
  double step_fraction = 0;                      ///< The part of a step that `advance` has left over.
  std::vector<BodyProgress<D>> bodies;           ///< In the order of `World::bodies`.
  std::vector<JointProgress> joints;             ///< In the order of `World::joints`.
  std::vector<CharacterProgress<D>> characters;  ///< In the order of `World::characters`.
  std::vector<VehicleProgress<D>> vehicles;      ///< In the order of `World::vehicles`.
  std::vector<Touch> touches;                    ///< Those that have events or are passing, by rising ids.
};

/// All joints from the oldest on. Added again in this order, they keep their order on each body.
template <int D>
std::vector<nd::Joint<D>> joints_by_age(const nd::World<D>& world);

/// The ids that removals have left over, in the order in which they will be given out. The first of `bodies` are
/// those that the joints to the world have used up, from the oldest on.
template <int D>
IdLists spare_ids(const nd::BasicWorld<D>& world);

/// Chooses the ids of the next objects to be added to a world that has never had any. For a 0 the world chooses.
template <int D>
Result<> plan_ids(nd::BasicWorld<D>& world, const IdLists& ids);

/// What the steps have left in a world. It is refused inside a step.
template <int D>
Result<Progress<D>> progress_of(const nd::BasicWorld<D>& world);

/// Lets a world that has been filled but not stepped go on from there. On an error nothing changes.
template <int D>
Result<> resume(nd::BasicWorld<D>& world, const Progress<D>& progress);

}  // namespace tumble::detail
