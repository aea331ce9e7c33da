#include "dynamics/solver/force_field.hpp"

#include "dynamics/forces/wind.hpp"
#include "geometry/immersion/immersion.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Sums what acts on one body in one substep. Drag is integrated implicitly, so no strength of it can overshoot.
class BodyLoad {
 public:
  BodyLoad(const Dynamics& dynamics, const SolverContext& context, uint32_t slot)
      : space_(dynamics.space),
        body_(context.bodies[slot]),
        response_(context.responses[body_]),
        velocity_(context.solver_bodies[slot].velocity),
        gravity_(context.settings.gravity),
        substep_(context.settings.substep),
        mass_(dynamics.bodies.mass(body_).mass),
        center_{to_position(context.frames[slot].at.high) + context.frames[slot].at.low + context.progress[slot].shift,
                context.progress[slot].rotation},
        root_(context.frames[slot].root) {
    context.progress[slot].update(root_);
  }
  /// For a body that does not turn, over a whole step.
  BodyLoad(const Space& space, const Drifter& drifter, const Response& response)
      : space_(space),
        body_(drifter.body),
        response_(response),
        velocity_{drifter.velocity, {}},
        gravity_(drifter.gravity),
        substep_(space.time_step()),
        mass_(drifter.mass),
        center_{space.center(body_), space.motion(body_).at.rotation},
        root_(InertiaRootOf<float>::of(response.spin, center_.rotation)) {}

  /// All but air drag, which needs their sum.
  void add_push(const Generator& generator, const Vec& up) {
    if (generator.type == ForceType::Buoyancy) return add_buoyancy(generator, up);
    if (!generator.covers(center_.position)) return;
    if (generator.type == ForceType::Constant) add_constant(generator);
    if (generator.type == ForceType::Attractor) add_attraction(generator);
    if (generator.type == ForceType::Wind) add_wind(generator);
  }

  void add_air_drag(const Generator& air) {
    if (air.type != ForceType::Drag || !air.covers(center_.position)) return;
    // The speed that the substep ends with solves: end + (linear + quadratic * end) * end * time / mass = free.
    const double free = length(free_velocity().linear - air.wind), scale = double(substep_) / mass_;
    const double b = 1 + air.linear * scale;
    const double end = 2 * free / (b + sqrt(b * b + 4 * air.quadratic * scale * free));
    add_drag(air.linear + air.quadratic * end, air.wind);
  }

  [[nodiscard]] VelocityOf<float> acceleration() const {
    VelocityOf<float> result{force_ * response_.inverse_mass, root_.scaled_axis(torque_)};
    if (drag_ == 0) return result;
    const VelocityOf<float> free = free_velocity();
    for (int axis = 0; axis < dim; ++axis) {
      const double inverse_mass = response_.inverse_mass[axis];
      const double force = dragged_flow_[axis] - drag_ * free.linear[axis];
      result.linear[axis] += float(force * inverse_mass / (1 + drag_ * inverse_mass * substep_));
    }
    result.spin -= free.spin * float(spin_drag_ / (1 + spin_drag_ * substep_));
    return result;
  }

 private:
  void add_force(const Vec& force, const Vec& arm) {
    force_ += force;
    torque_ += cross(arm, force);
  }

  void add_drag(double coefficient, const Vec& flow) {
    drag_ += coefficient;
    dragged_flow_ += cast<double>(flow) * coefficient;
  }

  void add_constant(const Generator& constant) {
    const Vec arm =
        constant.has_point ? center_.rotation * (constant.local_point - space_.body(body_).local_center) : Vec{};
    add_force(constant.local ? center_.rotation * constant.force : constant.force, arm);
    torque_ += constant.local ? rotate_angular(center_.rotation, constant.torque) : constant.torque;
  }

  void add_attraction(const Generator& attractor) {
    const VecOf<double> offset = cast<double>(attractor.position) - cast<double>(center_.position);
    const double distance = max(length(offset), double(attractor.radius));
    force_ += cast<float>(offset * (double(mass_) * attractor.strength / (distance * square(distance))));
  }

  void add_wind(const Generator& air) {
    const WindLoad load = find_wind_load(
        space_, body_, air, {center_.rotation, velocity_.linear, root_.spin(velocity_.spin), root_, mass_, substep_});
    force_ += load.force;
    torque_ += load.torque;
  }

  void add_buoyancy(const Generator& fluid, const Vec& up) {
    const double level = space_.is_in_pixels() ? -fluid.level : fluid.level;
    const auto height = float(dot(cast<double>(center_.position), cast<double>(up)) - level);
    // A pool's region may end at its surface, so a body that rides high is judged by the water under it.
    if (!fluid.covers(center_.position - up * max(height + 1e-3f * space_.units_per_meter(), 0.0f))) return;
    Immersion under;
    space_.for_colliders(body_, [&](uint32_t collider) {
      const ColliderRecord& record = space_.collider(collider);
      if (record.sensor || !fluid.takes(record.filter)) return;
      under += immersion(space_.geometry(collider), LocalPose{{}, center_.rotation} * record.from_center, up, -height);
    });
    if (!(under.volume > 0)) return;
    const Vec arm = under.moment / under.volume;
    const float displaced = fluid.density * space_.density_scale() * under.volume;
    add_force(gravity_ * -displaced, arm);

    // Under a very light body the surface is a spring too stiff for a substep. The excess is taken implicitly.
    const double draught = max(-2 * (height + dot(arm, up)), 1e-7f * space_.units_per_meter());
    const double stiffness = double(displaced) * length(gravity_) / draught;
    const double drag = double(fluid.drag) * displaced + max(stiffness * substep_ - 0.25 * mass_ / substep_, 0.0);
    add_drag(drag, fluid.current);
    spin_drag_ += drag / mass_;
  }

  /// The velocity that the kick would give with no drag.
  [[nodiscard]] VelocityOf<float> free_velocity() const {
    const Vec linear = gravity_ * response_.gravity_scale + (response_.force + force_) * response_.inverse_mass;
    const Angular spin = root_.scaled_axis(response_.torque + torque_);
    return {velocity_.linear * decay(response_.linear_damping * substep_) + linear * substep_,
            velocity_.spin * decay(response_.angular_damping * substep_) + spin * substep_};
  }

  const Space& space_;
  uint32_t body_;
  const Response& response_;
  VelocityOf<float> velocity_;
  Vec gravity_;
  float substep_;
  float mass_;
  Pose center_;
  InertiaRootOf<float> root_;

  Vec force_;
  Angular torque_{};
  double drag_ = 0;             ///< Force per speed, of all media together.
  VecOf<double> dragged_flow_;  ///< The sum of each one's share of that times its velocity.
  double spin_drag_ = 0;        ///< A rate.
};

namespace {

/// Whether it would set a free body moving, however slowly.
bool drives(const Generator& generator) {
  switch (generator.type) {
    case ForceType::Constant: return generator.force != Vec{} || generator.torque != Angular{};
    case ForceType::Wind:
    case ForceType::Drag: return generator.wind != Vec{};
    case ForceType::Attractor: return generator.strength != 0;
    default: return false;
  }
}

bool is_regional(const Generator& generator) {
  return generator.identity.serial != 0 && generator.enabled && generator.has_region && !generator.has_bodies;
}

/// A region may be endless.
Position clamped(Position point) {
  for (int axis = 0; axis < dim; ++axis) point[axis] = clamp(point[axis], -2e15, 2e15);
  return point;
}

bool is_free(const Dynamics& dynamics, uint32_t body) {
  bool free = true;
  dynamics.for_joints(body, [&](uint32_t /*joint*/, int /*side*/) { free = false; });
  dynamics.space.for_body_pairs(
      body, [&](uint32_t pair, int /*side*/) { free &= dynamics.space.pair(pair).first_contact == none; });
  return free;
}

}  // namespace

/// Keeps the tree of the regions that any body may enter, and lists their generators.
void ForceField::index_regions() {
  const Table<Generator>& records = dynamics_.generators.records;
  regional_.clear();
  bool same = true;
  for (uint32_t index = 0; index < records.size(); ++index) {
    const Generator& generator = records[index];
    if (!is_regional(generator)) continue;
    const Aabb box =
        merged(placed({{}, {}}, clamped(generator.region.min)), placed({{}, {}}, clamped(generator.region.max)));
    if (regional_.size() == regions_.size()) regions_.emplace_back();
    same &= std::exchange(regions_[regional_.size()], box) == box;
    regional_.push_back(index);
  }
  if (same && regional_.size() == regions_.size()) return;
  regions_.resize(regional_.size());
  region_tree_.build(regions_);
}

template <class Visit>
void ForceField::for_regions_near(uint32_t body, const Visit& visit) const {
  if (regional_.empty()) return;
  const Vec half = Vec::all(Generators::margin_of(dynamics_.space, body));
  region_tree_.query(placed({-half, half}, dynamics_.space.center(body)), [&](uint32_t item) {
    visit(regional_[item]);
    return true;
  });
}

void ForceField::insert_link(uint32_t body, uint32_t index) {
  // Each list is in falling order, since the order of a sum shows in its bits.
  links_.push_back({body, index, none});
  uint32_t* place = &first_link_[body];
  while (*place != none && links_[*place].generator > index) place = &links_[*place].next;
  links_.back().next = std::exchange(*place, uint32_t(links_.size() - 1));
}

void ForceField::add_link(uint32_t body, uint32_t index) {
  // A soft body feels them point by point.
  if (dynamics_.space.is_soft(body)) return;
  insert_link(body, index);
  // A weak thruster needs longer than the sleep time to bring its ship up to the sleep speed.
  const Generator& generator = dynamics_.generators.records[index];
  float& idle_time = dynamics_.awake.write_idle_times().edit(body);
  if (idle_time > 0 && drives(generator) && generator.covers(dynamics_.space.center(body)) && is_free(dynamics_, body))
    idle_time = 0;
}

void ForceField::clear_links() {
  for (const Link& link : links_) first_link_[link.body] = none;
  links_.clear();
}

void ForceField::gather() {
  clear_links();
  if (dynamics_.generators.pool.count() > 0 && !dynamics_.awake.dynamic().empty()) link_bodies();
}

/// Visits the generators in use that are not in the tree of regions.
template <class Visit>
void ForceField::for_unindexed(const Visit& visit) {
  const Table<Generator>& records = dynamics_.generators.records;
  first_link_.resize(max(first_link_.size(), dynamics_.space.bodies().size()), none);
  index_regions();
  for (uint32_t index = 0; index < records.size(); ++index) {
    if (records[index].identity.serial != 0 && records[index].enabled && !is_regional(records[index]))
      visit(index, records[index]);
  }
}

void ForceField::link_bodies() {
  const Generators& generators = dynamics_.generators;
  const Space& space = dynamics_.space;
  for_unindexed([&](uint32_t index, const Generator& generator) {
    generators.for_bodies(space, generator, dynamics_.awake.dynamic(), [&](uint32_t body) {
      if (space.body(body).awake) add_link(body, index);
    });
  });
  if (regional_.empty()) return;
  for (const uint32_t body : dynamics_.awake.dynamic()) {
    for_regions_near(body, [&](uint32_t index) {
      if (Generators::concerns(space, generators.records[index], body)) add_link(body, index);
    });
  }
}

void ForceField::find_pushes(std::span<Drifter> drifters, const Vec& up) {
  const Generators& generators = dynamics_.generators;
  const Space& space = dynamics_.space;
  up_ = up;
  clear_links();
  const auto offer = [&](uint32_t body, uint32_t index) {
    if (Generators::reaches(space, generators.records[index], body)) insert_link(body, index);
  };
  for_unindexed([&](uint32_t index, const Generator& generator) {
    for (const ChosenBody& body : generators.chosen_of(generator)) {
      if (body.alive(space) && !space.is_dynamic(body.index)) offer(body.index, index);
    }
    for (size_t i = 0; i < drifters.size() && !generator.has_bodies; ++i) offer(drifters[i].body, index);
  });
  for (Drifter& drifter : drifters) {
    for_regions_near(drifter.body, [&](uint32_t index) { offer(drifter.body, index); });
    if (first_link_[drifter.body] == none) continue;
    Response response{};
    response.inverse_mass = Vec::all(reciprocal_or_zero(drifter.mass));
    response.gravity_scale = Vec::all(drifter.falls ? 1 : 0);
    drifter.acceleration = total(BodyLoad(space, drifter, response), drifter.body).linear;
  }
}

bool ForceField::acts_on(std::span<const uint32_t> bodies) const {
  return !links_.empty() && std::ranges::any_of(bodies, [&](uint32_t body) { return first_link_[body] != none; });
}

VelocityOf<float> ForceField::total(BodyLoad load, uint32_t body) const {
  const Table<Generator>& generators = dynamics_.generators.records;
  const uint32_t first = first_link_[body];
  for (uint32_t at = first; at != none; at = links_[at].next) load.add_push(generators[links_[at].generator], up_);
  for (uint32_t at = first; at != none; at = links_[at].next) load.add_air_drag(generators[links_[at].generator]);
  return load.acceleration();
}

void ForceField::accelerate(const SolverContext& context, uint32_t first_slot, uint32_t end_slot) const {
  // Only minus zero leaves every bit of a sum alone, and a body's bits must not depend on who shares its group.
  const VelocityOf<float> nothing{-Vec{}, -Angular{}};
  for (uint32_t slot = first_slot; slot < end_slot; ++slot) {
    const bool forced = slot < context.body_count && first_link_[context.bodies[slot]] != none;
    context.accelerations[slot] = forced ? total(BodyLoad(dynamics_, context, slot), context.bodies[slot]) : nothing;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
