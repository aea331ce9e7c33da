// What a game reads of every body in every frame, straight from the engine's tables. It is compiled for speed.
#include "wire.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::web {
namespace {

using core::TUMBLE_DIM::SimulatedWorld;
using core::TUMBLE_DIM::Space;
using core::TUMBLE_DIM::WorldBase;

// Each of these writes a value as `push` does, and gives the place after it.
template <class Vector>
double* write_vector(double* out, const Vector& value) {
  for (int axis = 0; axis < D; ++axis) *out++ = value[axis];
  return out;
}
[[maybe_unused]] double* write(double* out, float value) { return &(*out = value) + 1; }
double* write(double* out, const Vec<D>& value) { return write_vector(out, value); }
[[maybe_unused]] double* write(double* out, const Rotation<2>& value) {
  return &(*out = exact::atan2(value.sin, value.cos)) + 1;
}
[[maybe_unused]] double* write(double* out, const Rotation<3>& value) {
  for (const float part : {value.x, value.y, value.z, value.w}) *out++ = part;
  return out;
}
double* write(double* out, const Pose<D>& value) { return write(write_vector(out, value.position), value.rotation); }

Pose<D> interpolated_pose(const WorldBase& world, uint32_t body) {
  const auto& state = static_cast<const SimulatedWorld&>(world).state;
  return state.pose_history.pose_at(world.space, body, state.clock.fraction());
}

}  // namespace

/// As `glanced` in tools/choices.ts lists them. The last three need dynamics.
enum class Glance : uint8_t { Position, Rotation, Pose, Velocity, AngularVelocity, InterpolatedPose, Awake, Mass };

/// Writes a property of a body to `Host::glance`. If it returns false, the ordinary call must give the answer or the
/// error.
[[clang::export_name("glance")]] bool glance(const ::tumble::detail::WorldLink* link, uint32_t body, double serial,
                                             Glance what) {
  const auto* world = static_cast<const WorldBase*>(link->world);
  if (world == nullptr) return false;
  const Space& space = world->space;
  if (body >= space.bodies().size() || double(space.body(body).identity.serial) != serial) return false;
  double* out = host().glance;
  const auto* dynamics = world->dynamics;
  if (what >= Glance::InterpolatedPose && dynamics == nullptr) return false;
  switch (what) {
    case Glance::Position: write_vector(out, space.body_pose(body).position); break;
    case Glance::Rotation: write(out, space.motion(body).at.rotation); break;
    case Glance::Pose: write(out, space.body_pose(body)); break;
    case Glance::Velocity: write(out, space.motion(body).velocity); break;
    case Glance::AngularVelocity: write(out, space.motion(body).spin); break;
    case Glance::InterpolatedPose: write(out, interpolated_pose(*world, body)); break;
    case Glance::Awake: *out = space.body(body).awake ? 1 : 0; break;
    case Glance::Mass:
      *out = dynamics->bodies.mass(body).mass;
      return space.body(body).type != BodyType::Static && !dynamics->bodies.is_mass_outdated(body);
  }
  return true;
}

void write_moved_poses(const World<D>& self, bool interpolated) {
  constexpr uint32_t stride = 3 + (D == 2 ? 3 : 7);
  const SimulatedWorld& world = SimulatedWorld::of(self);
  const core::Array<uint32_t> bodies = world.moved_bodies();
  put_count(bodies.size());
  reserve(host().writing + bodies.size() * stride);
  double* out = host().wire + std::exchange(host().writing, host().writing + bodies.size() * stride);
  for (const uint32_t body : bodies) {
    *out++ = body;
    *out++ = world.space.body(body).identity.generation;
    *out++ = double(world.space.body(body).identity.serial);
    out = write(out, interpolated ? interpolated_pose(world, body) : world.space.body_pose(body));
  }
}

}  // namespace tumble::web
