// Foreseeing a flight. The projectile flies in a world of its own, so its path is the simulation's by construction.
#include <algorithm>

#include "base/float_mode.hpp"
#include "tumble/ballistics.hpp"

namespace tumble::nd {
namespace {

constexpr double most_steps = 1e5;

template <int D>
class Rehearsal {
 public:
  /// `original` is the body that it stands in for, or null.
  Rehearsal(const World<D>& world, const Body<D>& original, BodyOptions<D> body, const TrajectoryOptions<D>& options)
      : world_(world), original_(original), options_(options), stage_(stage_options()) {
    body.type = BodyType::Dynamic;
    body.enabled = body.awake = true;
    body.velocity = options.velocity.value_or(body.velocity);
    body_ = stage_.add_body(body);
    if (!body_) return;
    for (const Material& material : world.materials()) stage_.set_material(material);
    for (const Force<D>& force : world.forces()) copy(force.options());
  }

  void add_collider(const Shape<D>& shape, const ColliderOptions<D>& options) {
    if (!body_ || !body_.add_collider(shape, options) || options.sensor || !options.response) return;
    const auto may_hit = [this, category = options.category, group = options.group](const Collider<D>& other) {
      return other.body() != original_ &&
             ((group > 0 && other.group() == group) || world_.layers_collide(category, other.category()));
    };
    probes_.push_back({shape,
                       body_.colliders().back().local_pose(),
                       {.category = options.category,
                        .mask = options.mask,
                        .group = options.group,
                        .ignore = options_.ignore,
                        .one_way_backs = false,
                        .predicate = may_hit}});
  }

  Result<Trajectory<D>> fly() {
    const double time_step = stage_.options().time_step, steps = std::ceil(options_.max_time / time_step - 1e-4);
    if (!(options_.max_time >= 0 && steps <= most_steps)) return Error{"max_time must lie between 0 and 100,000 steps"};
    if (!error_.empty()) return Error{error_};
    // Colliders may have moved the centre of mass, and with it the velocity of a body that spins.
    if (original_) body_.set_velocity(options_.velocity.value_or(original_.velocity()));
    Trajectory<D> arc{.points = {body_.position()}, .velocity = body_.velocity()};
    for (double step = 0; step < steps && !arc.hit; ++step) {
      const Pose<D> start = body_.pose();
      stage_.step();
      if (!error_.empty()) return Error{error_};
      const float fraction = find_hit(start, arc.hit);
      arc.points.push_back(arc.hit ? start.position + (body_.position() - start.position) * fraction
                                   : body_.position());
      arc.velocity += (body_.velocity() - arc.velocity) * fraction;
      arc.time = float((step + fraction) * time_step);
    }
    return arc;
  }

 private:
  struct Probe {
    Shape<D> shape;
    LocalPose<D> pose;
    QueryFilter<D> filter;
  };

  WorldOptions<D> stage_options() {
    WorldOptions<D> options = world_.options();
    options.sleep = false;
    options.threads = 1;
    options.jobs = nullptr;
    options.on_error = [this](const Misuse& misuse) {
      if (error_.empty()) error_ = misuse.cause;
    };
    return options;
  }

  void copy(ForceOptions<D> force) {
    if (force.type == ForceType::Custom) return;
    if (force.bodies && std::find(force.bodies->begin(), force.bodies->end(), original_) == force.bodies->end()) return;
    force.bodies.reset();
    stage_.add_force(force);
  }

  /// Gives the part of the last step that passed before the hit, or 1.
  float find_hit(const Pose<D>& start, std::optional<Hit<D>>& first) const {
    for (const Probe& probe : probes_) {
      const Pose<D> from = start * probe.pose;
      const Vec<D> move = (body_.pose() * probe.pose).position - from.position;
      const std::optional<Hit<D>> hit = world_.cast_shape({.shape = probe.shape,
                                                           .pose = from,
                                                           .direction = move,
                                                           .max_distance = length(move),
                                                           .start = StartRule::HitIfClosing},
                                                          probe.filter);
      if (hit && (!first || hit->fraction < first->fraction)) first = hit;
    }
    return first ? first->fraction : 1;
  }

  const World<D>& world_;
  const Body<D>& original_;
  const TrajectoryOptions<D>& options_;
  std::string error_;
  World<D> stage_;
  Body<D> body_;
  std::vector<Probe> probes_;
};

}  // namespace

template <int D>
Result<Trajectory<D>> predict_trajectory(const World<D>& world, const Projectile<D>& projectile,
                                         const TrajectoryOptions<D>& options) {
  const core::StandardFloatMode float_mode;
  const Body<D> none;
  Rehearsal<D> rehearsal(world, none, projectile.body, options);
  rehearsal.add_collider(projectile.shape.value_or(Shape<D>::particle(0.002f * world.options().units_per_meter)),
                         projectile.collider);
  return rehearsal.fly();
}

template <int D>
Result<Trajectory<D>> predict_trajectory(const World<D>& world, const Body<D>& body,
                                         const TrajectoryOptions<D>& options) {
  const core::StandardFloatMode float_mode;
  if (!body || world.body(body.id()) != body) return Error{"the body is not in this world"};
  Rehearsal<D> rehearsal(world, body, body.options(), options);
  for (const Collider<D>& collider : body.colliders()) rehearsal.add_collider(collider.shape(), collider.options());
  return rehearsal.fly();
}

template Result<Trajectory<TUMBLE_DIMENSIONS>> predict_trajectory(const World<TUMBLE_DIMENSIONS>&,
                                                                  const Projectile<TUMBLE_DIMENSIONS>&,
                                                                  const TrajectoryOptions<TUMBLE_DIMENSIONS>&);
template Result<Trajectory<TUMBLE_DIMENSIONS>> predict_trajectory(const World<TUMBLE_DIMENSIONS>&,
                                                                  const Body<TUMBLE_DIMENSIONS>&,
                                                                  const TrajectoryOptions<TUMBLE_DIMENSIONS>&);

}  // namespace tumble::nd
