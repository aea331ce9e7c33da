// The world: it owns every body, collider and joint, and steps them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tumble/body.hpp"
#include "tumble/character.hpp"
#include "tumble/events.hpp"
#include "tumble/force.hpp"
#include "tumble/joint.hpp"
#include "tumble/machine.hpp"
#include "tumble/material.hpp"
#include "tumble/query.hpp"
#include "tumble/ragdoll.hpp"
#include "tumble/result.hpp"
#include "tumble/snapshot.hpp"
#include "tumble/vehicle.hpp"

namespace tumble {

namespace detail {
template <int D>
struct WorldData;
}

/// A call that was refused, or a fault that the world has set aside.
struct Misuse {
  std::string_view call;   ///< Its name: "Body::set_velocity".
  std::string_view cause;  ///< "velocity is not finite".
};

/// Told of each misuse. The default prints it to standard error.
using ErrorHandler = std::function<void(const Misuse&)>;

/// What the last step did and how long its stages took.
struct Stats {
  /// One stage of the step.
  struct Stage {
    const char* name = "";    ///< Stages may change between versions.
    double milliseconds = 0;  ///< Wall time.
  };

  uint32_t bodies = 0;          ///< All of them.
  uint32_t awake_bodies = 0;    ///< Dynamic and kinematic.
  uint32_t colliders = 0;       ///< All of them.
  uint32_t joints = 0;          ///< All of them.
  uint32_t pairs = 0;           ///< Of colliders that are near each other.
  uint32_t awake_contacts = 0;  ///< Patches of contact points that were solved.
  float mean_substeps = 0;      ///< That the awake dynamic bodies take. More than the world's is extra effort.
  uint32_t direct_bodies = 0;   ///< Those of them that bear so much that their contacts are solved directly.
  float solver_error = 0;       ///< The worst give at the last review, over the tolerance. Above 1, a budget ran out.
  std::vector<Stage> stages;    ///< In the order in which they ran.
};

namespace nd {

/// How a world is made. What is left empty is filled in from `up` and `units_per_meter`.
template <int D>
struct WorldOptions {
  OptionalVector<Vec<D>> gravity;         ///< Else 9.81 m/s² against `up`. For none, give zeros.
  Vec<D> up{0, 1};                        ///< The direction that defaults take as up.
  float units_per_meter = 1;              ///< With 30, every length is in thirtieths of a metre.
  double time_step = 1.0 / 60;            ///< The length of a step, in seconds.
  int substeps = 4;                       ///< The fewest that the solver takes in a step, from 1 to 1,024.
  bool sleep = true;                      ///< Whether idle bodies sleep.
  std::optional<float> sleep_speed;       ///< A body whose every point is slower is idle. Else 0.05 m/s.
  float sleep_time = 0.5f;                ///< Bodies that touch sleep once all have been idle for so many seconds.
  std::optional<float> bounce_threshold;  ///< Slower impacts do not bounce. Else 1 m/s.
  float solver_tolerance = 0.02f;         ///< How far a contact may give, as a share of the thinner body or of 0.2 m.
  float solver_budget = 1;  ///< Scales what an island may spend to meet the tolerance. With 0 it takes only `substeps`.
  double time_scale = 1;    ///< Simulated seconds for each second given to `advance`.
  int max_catch_up_steps = 8;  ///< The most that one `advance` runs. The time beyond them is dropped.
  bool paused = false;         ///< While set, `advance` runs no step.
  bool sleep_events = false;   ///< Sleep events are gathered even with no listener for them.
  int threads = 1;             ///< With the caller's, from 1 to 256. One thread starts none.
  JobSystem* jobs = nullptr;   ///< Runs the `threads` tasks in place of a built-in pool. It must outlive the world.
  Simd simd = Simd::Best;      ///< The instruction set to use.
  ErrorHandler on_error;       ///< Else misuse is printed.
  /// The world lies as on a canvas: in pixels, with Y down. This sets `units_per_meter` and `up`, and densities stay by
  /// the metre.
  std::optional<float> pixels_per_meter;
};

/// What every kind of world has: bodies with colliders.
template <int D>
class BasicWorld {
 public:
  BasicWorld(const BasicWorld&) = delete;
  BasicWorld& operator=(const BasicWorld&) = delete;

  /// Adds a body with no colliders yet. With bad options it adds nothing and gives a null handle.
  Body<D> add_body(const BodyOptions<D>& options = {});

  /// The body with an id, or a null handle.
  [[nodiscard]] Body<D> body(Id id) const;
  /// The collider with an id, or a null handle.
  [[nodiscard]] Collider<D> collider(Id id) const;
  /// The first body with a name, or a null handle. It looks through all bodies.
  [[nodiscard]] Body<D> find_body(std::string_view name) const;
  /// All bodies, in an order that is the same on every machine.
  [[nodiscard]] std::vector<Body<D>> bodies() const;

  /// Names the next category bit and gives it, or gives the bit that has the name already. Bit 0 is "default".
  uint64_t add_layer(std::string_view name);
  /// The category bit of a layer. An unknown name is reported and gives 0.
  [[nodiscard]] uint64_t layer(std::string_view name) const;
  /// The names of the layers, from bit 0 up.
  [[nodiscard]] std::vector<std::string> layers() const;
  /// Whether the matrix lets some layer of `a` collide with some layer of `b`. At first it lets all.
  [[nodiscard]] bool layers_collide(uint64_t a, uint64_t b) const;
  /// Sets the matrix, both ways, for each layer of `a` with each of `b`. It acts on existing contacts.
  void set_layers_collide(uint64_t a, uint64_t b, bool collide);

  /// Adds a material, or changes the one with that name for all its colliders and their contacts.
  void set_material(const Material& material);
  /// All materials, "default" first.
  [[nodiscard]] std::vector<Material> materials() const;
  /// Sets the overrides for two materials, in place of any that they had.
  void set_material_pair(const MaterialPair<D>& pair);
  /// All overrides.
  [[nodiscard]] std::vector<MaterialPair<D>> material_pairs() const;

  // Queries see every edit at once, and any number of threads may make them between steps. Colliders that tie come in
  // an order that is the same on every machine.

  /// The nearest hit of a ray.
  [[nodiscard]] std::optional<Hit<D>> cast_ray(const Ray<D>& ray, const QueryFilter<D>& filter = {}) const;
  /// Whether a ray hits anything, which is quicker to tell.
  [[nodiscard]] bool cast_ray_any(const Ray<D>& ray, const QueryFilter<D>& filter = {}) const;
  /// A ray's first hit on each collider, nearest first.
  [[nodiscard]] std::vector<Hit<D>> cast_ray_all(const Ray<D>& ray, const QueryFilter<D>& filter = {}) const;
  /// Gives the same hits to `visit`, until it returns false. It may edit the world.
  void cast_ray_each(const Ray<D>& ray, const std::function<bool(const Hit<D>&)>& visit,
                     const QueryFilter<D>& filter = {}) const;
  /// Sets each of `hits` to exactly what `cast_ray` gives for its ray, in less time. Both must be equally many.
  void cast_rays(List<Ray<D>> rays, std::span<std::optional<Hit<D>>> hits, const QueryFilter<D>& filter = {}) const;

  /// The nearest hit of a moving shape.
  [[nodiscard]] std::optional<Hit<D>> cast_shape(const ShapeCast<D>& cast, const QueryFilter<D>& filter = {}) const;
  /// A moving shape's first hit on each collider, nearest first.
  [[nodiscard]] std::vector<Hit<D>> cast_shape_all(const ShapeCast<D>& cast, const QueryFilter<D>& filter = {}) const;

  /// The colliders that contain a point or are within `margin` of it, deepest or nearest first.
  [[nodiscard]] std::vector<Collider<D>> overlap_point(const Position<D>& point, float margin = 0,
                                                       const QueryFilter<D>& filter = {}) const;
  /// The colliders whose shapes overlap a box, which may be flat or endless.
  [[nodiscard]] std::vector<Collider<D>> overlap_box(const Bounds<D>& box, const QueryFilter<D>& filter = {}) const;
  /// The colliders that overlap a shape.
  [[nodiscard]] std::vector<Collider<D>> overlap_shape(const Shape<D>& shape, const Pose<D>& pose,
                                                       const QueryFilter<D>& filter = {}) const;
  /// The collider (a) that is nearest to a point (b), or that holds it deepest.
  [[nodiscard]] std::optional<ColliderSeparation<D>> nearest(const Position<D>& point, float max_distance = infinity,
                                                             const QueryFilter<D>& filter = {}) const;
  /// The patches in which a shape (b) overlaps colliders (a) or is within `margin` of them, deepest first.
  [[nodiscard]] std::vector<ColliderPenetration<D>> penetrations(const Shape<D>& shape, const Pose<D>& pose,
                                                                 float margin = 0,
                                                                 const QueryFilter<D>& filter = {}) const;

  /// Whether any colliders of two bodies are at most `margin` apart, whatever their filters.
  [[nodiscard]] bool overlaps(const Body<D>& a, const Body<D>& b, float margin = 0) const;
  /// The nearest points of two bodies' colliders, whatever their filters, if they are within `max_distance`.
  [[nodiscard]] std::optional<Separation<D>> separation(const Body<D>& a, const Body<D>& b,
                                                        float max_distance = infinity) const;

  /// The events of the last call of `step` or `advance`. Edits leave them alone; the next such call replaces them.
  [[nodiscard]] const Events<D>& events() const;
  /// Calls a function after each step in which something enters a sensor. Any edit inside a listener is safe.
  Listener<D> on_sensor_enter(SensorListener<D> listener, const ListenOptions<D>& options = {});
  /// After each later step that it stays there, asleep too.
  Listener<D> on_sensor_stay(SensorListener<D> listener, const ListenOptions<D>& options = {});
  /// After it has left, or either side has been removed, disabled or filtered out.
  Listener<D> on_sensor_exit(SensorListener<D> listener, const ListenOptions<D>& options = {});
  /// Calls a function before each step.
  Listener<D> before_step(std::function<void()> listener, const StepListenOptions& options = {});
  /// Calls a function after each step and the listeners to its events.
  Listener<D> after_step(std::function<void()> listener, const StepListenOptions& options = {});
  /// Whether the listeners to events are left uncalled.
  [[nodiscard]] bool muted() const;
  /// Mutes them, as for steps that are run again. The arrays, hooks, `before_step` and `after_step` carry on.
  void set_muted(bool muted);

  /// How many steps have run.
  [[nodiscard]] uint64_t step_count() const;
  /// A hash of the bits of every body's pose and velocity, for spotting a desync.
  [[nodiscard]] uint64_t hash() const;

  /// The error handler; empty if misuse is printed.
  [[nodiscard]] ErrorHandler error_handler() const;
  /// Replaces the error handler; an empty one prints.
  void set_error_handler(ErrorHandler handler);

 protected:
  explicit BasicWorld(std::unique_ptr<detail::WorldData<D>> data);
  BasicWorld(BasicWorld&&) noexcept;
  BasicWorld& operator=(BasicWorld&&) noexcept;
  ~BasicWorld();

 private:
  friend struct detail::WorldData<D>;

  std::unique_ptr<detail::WorldData<D>> data_;
};

/// A simulated world. Handles stay valid when it is moved; a world that was moved from can only be assigned or
/// destroyed.
template <int D>
class World : public BasicWorld<D> {
 public:
  /// An empty world with the default options.
  World();
  /// An empty world. A bad option is reported and takes its default.
  explicit World(const WorldOptions<D>& options);

  /// Runs exactly one step of `time_step`.
  void step();
  /// Runs one step of another length, for a game that keeps its own clock. A length of 0 changes nothing.
  void step(double seconds);
  /// Lets a frame's time pass: runs as many steps of `time_step` as are due, perhaps none, and gives their number.
  int advance(double frame_seconds);
  /// The part of a step, from 0 to 1, that `advance` has left over. Interpolated poses lie this far into the last step.
  [[nodiscard]] float interpolation_fraction() const;
  /// Simulated seconds for each second given to `advance`.
  [[nodiscard]] double time_scale() const;
  /// Changes how many steps are due, never their length.
  void set_time_scale(double scale);
  /// Whether `advance` runs no step. `step` still does.
  [[nodiscard]] bool paused() const;
  /// Pauses or resumes `advance`.
  void set_paused(bool paused);

  /// Adds a joint. With bad options it adds nothing and gives a null handle.
  Joint<D> add_joint(const JointOptions<D>& options);
  /// The joint with an id, or a null handle.
  [[nodiscard]] Joint<D> joint(Id id) const;
  /// All joints, in an order that is the same on every machine.
  [[nodiscard]] std::vector<Joint<D>> joints() const;

  /// Adds a character and its body. With bad options it adds nothing and gives a null handle.
  Character<D> add_character(const CharacterOptions<D>& options = {});
  /// The character with an id, or a null handle.
  [[nodiscard]] Character<D> character(Id id) const;
  /// The character that a body is, or a null handle.
  [[nodiscard]] Character<D> character_of(const Body<D>& body) const;
  /// All characters, in the order in which they move.
  [[nodiscard]] std::vector<Character<D>> characters() const;

  /// Puts a dynamic body on wheels. With bad options it adds nothing and gives a null handle.
  Vehicle<D> add_vehicle(const VehicleOptions<D>& options);
  /// The vehicle with an id, or a null handle.
  [[nodiscard]] Vehicle<D> vehicle(Id id) const;
  /// All vehicles, in an order that is the same on every machine.
  [[nodiscard]] std::vector<Vehicle<D>> vehicles() const;

  /// Adds the bodies and joints of a skeleton, in its bind pose. With bad options it adds nothing and gives no ragdoll.
  Ragdoll<D> add_ragdoll(const RagdollOptions<D>& options);
  /// The ragdoll that these options made, as in a game that was loaded, or none. It goes by the names, from its topmost
  /// body if that is given.
  [[nodiscard]] Ragdoll<D> find_ragdoll(const RagdollOptions<D>& options, const Body<D>& top = {}) const;

  /// Adds a force generator. With bad options it adds nothing and gives a null handle.
  Force<D> add_force(const ForceOptions<D>& options);
  /// The force generator with an id, or a null handle.
  [[nodiscard]] Force<D> force(Id id) const;
  /// All force generators, in an order that is the same on every machine.
  [[nodiscard]] std::vector<Force<D>> forces() const;
  /// Gives the bodies near a point an impulse away from it, at once. Returns those that it pushed.
  std::vector<Body<D>> explode(const Explosion<D>& explosion);

  /// Calls a function after each step in which two colliders begin to touch. It turns their events on.
  Listener<D> on_contact_begin(ContactListener<D> listener, const ListenOptions<D>& options = {});
  /// After each later step that they touch while awake.
  Listener<D> on_contact_stay(ContactListener<D> listener, const ListenOptions<D>& options = {});
  /// After they have parted, or either has been removed, disabled or filtered out.
  Listener<D> on_contact_end(ContactListener<D> listener, const ListenOptions<D>& options = {});
  /// After a body has become slower than the sleep speed.
  Listener<D> on_sleepy(SleepListener<D> listener, const ListenOptions<D>& options = {});
  /// After a body has fallen asleep.
  Listener<D> on_sleep(SleepListener<D> listener, const ListenOptions<D>& options = {});
  /// After a body has woken.
  Listener<D> on_wake(SleepListener<D> listener, const ListenOptions<D>& options = {});
  /// After a joint has broken.
  Listener<D> on_joint_break(JointBreakListener<D> listener, const ListenOptions<D>& options = {});
  /// After an impact has shattered a body.
  Listener<D> on_body_break(BodyBreakListener<D> listener, const ListenOptions<D>& options = {});
  /// The bodies that the last call of `step` or `advance` may have moved: all that are awake or have just fallen
  /// asleep.
  [[nodiscard]] std::vector<Body<D>> moved_bodies() const;
  /// Replaces all the hooks. A change to `filter_pair` makes the pairs of the colliders with `hooks` anew.
  void set_hooks(Hooks<D> hooks);

  /// The options in force, with every default filled in and `simd` the set in use.
  [[nodiscard]] WorldOptions<D> options() const;
  /// Changes the options between steps. With a bad one nothing changes.
  void set_options(const WorldOptions<D>& options);
  /// The acceleration of free fall.
  [[nodiscard]] Vec<D> gravity() const;
  /// Changes gravity, and wakes every body.
  void set_gravity(const Vec<D>& gravity);

  /// Of the enabled dynamic bodies, their spin included.
  [[nodiscard]] double kinetic_energy() const;
  /// Of the same bodies in the world's gravity, and zero at the origin.
  [[nodiscard]] double potential_energy() const;
  /// Of the enabled dynamic bodies.
  [[nodiscard]] Vec<D> momentum() const;
  /// Of the enabled dynamic bodies, about a point.
  [[nodiscard]] Angular<D> angular_momentum(const Position<D>& about = {}) const;

  /// The present state.
  [[nodiscard]] Snapshot<D> snapshot() const;
  /// The present state, reusing the memory of an older snapshot.
  void snapshot(Snapshot<D>& into) const;
  /// Goes back to a state of this world or of another. The same inputs then give the same bits and ids.
  Result<> restore(const Snapshot<D>& snapshot);

  /// Counts and timings of the last step.
  [[nodiscard]] Stats stats() const;
};

}  // namespace nd
}  // namespace tumble
