#include "soft/solver/forces.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

class ParticleLoads {
 public:
  ParticleLoads(ClusterState& state, const Member& member, float seconds)
      : state_(state), member_(member), model_(*member.model), seconds_(seconds), rows_(&state.at[member.rows.begin]) {}

  /// As on a rigid body of even inertia.
  void add_wrench(const Vec& force, const Angular& torque, const Generator& within) const {
    const Angular turning = torque / (member_.mass * model_.gyration);
    const Vec center = member_.entry->start.velocity * state_.time;
    add(within, [&](uint32_t particle, const Vec& /*velocity*/) {
      return force / member_.mass + cross(turning, rows_[particle].value - center);
    });
  }

  void add_attraction(const Generator& attractor) const {
    add(attractor,
        [&](uint32_t particle, const Vec& /*velocity*/) { return attractor.attraction_at(place(particle)); });
  }

  void add_drag(const Generator& air) const {
    add(air, [&](uint32_t /*particle*/, const Vec& velocity) {
      const Vec flow = air.wind - velocity;
      return flow * min((air.linear + air.quadratic * length(flow)) / member_.mass, 1 / seconds_);
    });
  }

  /// By the law of a rigid body's faces. A rope shows the wind its side, and a cloth either of its own.
  void add_wind(const Generator& air, Array<Vec>& areas) const {
    find_areas(areas);
    const float density = air.density * state_.space().density_scale();
    add(air, [&](uint32_t particle, const Vec& velocity) {
      const Vec flow = air.wind - velocity, along = normalized(flow);
      Vec normal = normalized(areas[particle]);
      if (model_.facet_corners != dim) normal = normalized(normal * dot(normal, along) - along);
      if (!model_.closed && dot(normal, along) > 0) normal = -normal;
      const float sine = max(-dot(normal, along), 0.0f),
                  rate = density * length(flow) * length(areas[particle]) * rows_[particle].inverse_mass / 2;
      const Vec push = along * air.drag_coefficient + (-normal - along * sine) * air.lift_coefficient;
      return push * (rate * length(flow) * sine /
                     max(rate * max(air.drag_coefficient, air.lift_coefficient) * seconds_, 1.0f));
    });
  }

  /// Each particle stands for its share of the volume, which goes under over the height of a cell.
  void add_buoyancy(const Generator& fluid) const {
    const Space& space = state_.space();
    const Vec& up = state_.up;
    const double level = space.is_in_pixels() ? -fluid.level : fluid.level;
    const float volume = model_.type() == SoftType::Cloth && model_.closed
                             ? abs(model_.volume_at(member_.entry->shape->motion.positions))
                             : model_.volume;
    const float ratio = fluid.density * space.density_scale() * volume / member_.mass;
    const Vec lift = state_.dynamics->settings().gravity * -ratio;
    // Under a very light body the surface would be a spring too stiff for these seconds.
    const float height = max(model_.closed ? model_.edge : 2 * model_.radius, 4 * length(lift) * square(seconds_));
    add({}, [&](uint32_t particle, const Vec& velocity) {
      const auto above = float(dot(cast<double>(place(particle)), cast<double>(up)) - level);
      if (!fluid.covers(place(particle) - up * max(above + 1e-3f * state_.meter, 0.0f))) return Vec{};
      const float share = clamp(0.5f - above / height, 0, 1);
      return lift * share + (fluid.current - velocity) * min(fluid.drag * ratio * share, 1 / seconds_);
    });
  }

 private:
  [[nodiscard]] Position place(uint32_t particle) const { return member_.entry->origin + rows_[particle].value; }

  template <class Acceleration>
  void add(const Generator& within, const Acceleration& acceleration) const {
    for (uint32_t particle = 0; particle < model_.size(); ++particle) {
      const uint32_t row = member_.rows.begin + particle;
      if (!within.has_region || within.covers(place(particle)))
        state_.accelerations[row].value += acceleration(particle, state_.velocity[row].value);
    }
  }

  /// For a rope in 3D, they lie along it.
  void find_areas(Array<Vec>& areas) const {
    areas.assign(model_.size(), {});
    const auto at = [&](uint32_t particle) { return rows_[particle].value; };
    for (const uint32_t facet : model_.patches.facets) {
      const Triangle& corners = model_.facets[facet];
      const Vec area = model_.facet_corners == dim ? area_vector(corners, at)
                                                   : (at(corners[1]) - at(corners[0])) * (2 * model_.radius);
      for (const uint32_t corner : model_.corners(facet)) areas[corner] += area / float(model_.facet_corners);
    }
  }

  ClusterState& state_;
  const Member& member_;
  const SoftModel& model_;
  float seconds_;
  const SoftRow* rows_;
};

}  // namespace

bool is_forced(const Dynamics& dynamics, uint32_t body) {
  bool forced = dynamics.bodies.response(body).force != Vec{} || dynamics.bodies.response(body).torque != Angular{};
  dynamics.generators.for_acting_on(dynamics.space, body, [&](const Generator& /*generator*/) { forced = true; });
  return forced;
}

void find_accelerations(ClusterState& state, const Member& member, float seconds, Array<Vec>& areas) {
  const Dynamics& dynamics = *state.dynamics;
  const Response& response = dynamics.bodies.response(member.entry->body);
  std::fill_n(&state.accelerations[member.rows.begin], member.items() * rows_in_item,
              SoftRow{dynamics.settings().gravity * response.gravity_scale});
  const ParticleLoads loads(state, member, seconds);
  if (response.force != Vec{} || response.torque != Angular{}) loads.add_wrench(response.force, response.torque, {});
  dynamics.generators.for_acting_on(dynamics.space, member.entry->body, [&](const Generator& generator) {
    const Angular turning = generator.has_point ? cross(generator.local_point, generator.force) : Angular{};
    if (generator.type == ForceType::Constant) loads.add_wrench(generator.force, generator.torque + turning, generator);
    if (generator.type == ForceType::Attractor) loads.add_attraction(generator);
    if (generator.type == ForceType::Drag) loads.add_drag(generator);
    if (generator.type == ForceType::Wind) loads.add_wind(generator, areas);
    if (generator.type == ForceType::Buoyancy) loads.add_buoyancy(generator);
  });
  // What a liquid adds to a particle has no weight.
  for (uint32_t particle = 0; particle < member.entry->loads.size(); ++particle) {
    Vec& acceleration = state.accelerations[member.rows.begin + particle].value;
    acceleration =
        (acceleration * (member.mass * member.model->shares[particle]) + member.entry->loads[particle].force) /
        member.mass_of(particle);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
