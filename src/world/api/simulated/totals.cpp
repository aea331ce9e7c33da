// The API of a world's energy and momentum.
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

MassProperties<dim> mass_of(const SimulatedWorld& world, uint32_t body) {
  return world.graph.bodies.is_mass_outdated(body) ? world.graph.bodies.find_mass(world.graph.space, body)
                                                   : world.graph.bodies.mass(body);
}

/// The sum of `term(body, mass)` over the enabled dynamic bodies.
template <class Term>
auto sum(const SimulatedWorld& world, const Term& term) {
  const StandardFloatMode float_mode;
  decltype(term(0U, 0.0)) total{};
  for (uint32_t body = 0; body < world.space.bodies().size(); ++body) {
    if (world.space.body(body).enabled && world.space.is_dynamic(body))
      total += term(body, double(mass_of(world, body).mass));
  }
  return total;
}

Angular<dim> spin_momentum(const SimulatedWorld& world, uint32_t body) {
  const Motion& motion = world.space.motion(body);
  return rotate_inertia<dim, float>(motion.at.rotation, mass_of(world, body).inertia) * motion.spin;
}

template <class To, class From>
auto convert(const From& angular) {
  if constexpr (Scalar<From>)
    return To(angular);
  else
    return cast<To>(angular);
}

}  // namespace

template <int D>
double World<D>::kinetic_energy() const {
  const SimulatedWorld& world = SimulatedWorld::of(*this);
  const double within = world.soft ? world.soft->totals().kinetic_energy : 0;
  return within + sum(world, [&](uint32_t body, double mass) {
           using core::dot;
           const Motion& motion = world.space.motion(body);
           return (mass * length_squared(cast<double>(motion.velocity)) +
                   dot(motion.spin, spin_momentum(world, body))) /
                  2;
         });
}

template <int D>
double World<D>::potential_energy() const {
  const SimulatedWorld& world = SimulatedWorld::of(*this);
  return sum(world, [&](uint32_t body, double mass) {
    const double weight = mass * world.graph.bodies.settings(body).gravity_scale;
    return -weight * dot(cast<double>(gravity()), cast<double>(world.center_of(body)));
  });
}

template <int D>
Vec<D> World<D>::momentum() const {
  const SimulatedWorld& world = SimulatedWorld::of(*this);
  return cast<float>(
      sum(world, [&](uint32_t body, double mass) { return cast<double>(world.space.motion(body).velocity) * mass; }));
}

template <int D>
Angular<D> World<D>::angular_momentum(const Position<D>& about) const {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  if (!read(world, "World::angular_momentum").finite("point", about)) return {};
  const AngularOf<double> within = world.soft ? world.soft->totals().angular_momentum : AngularOf<double>{};
  return convert<float>(within + sum(world, [&](uint32_t body, double mass) {
                          const Vec<D, double> arm = cast<double>(world.center_of(body)) - cast<double>(about);
                          return cross(arm, cast<double>(world.space.motion(body).velocity) * mass) +
                                 convert<double>(spin_momentum(world, body));
                        }));
}

TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
