// The API of slicing and shattering.
#include "world/common/field_checks.hpp"
#include "world/fracture/fracture.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

/// `cut(cutter, pose)` gives the shards.
template <class Cut>
std::vector<Piece<dim>> cut_body(const Call& call, const Cut& cut) {
  auto& world = static_cast<SimulatedWorld&>(call.world());
  if (!call.rigid(call.index()) ||
      !call.require(world.controllers.characters.find(call.index()) == none, "a character cannot be cut"))
    return {};
  Fracture fracture(world, call.index());
  if (fracture.fault() != nullptr && !call.require(false, fracture.fault())) return {};
  Array<Shard> shards = cut(fracture.cutter(), world.space.body_pose(call.index()));
  if (!shards.empty()) world.graph.update_masses();
  return fracture.replace_by(std::move(shards), world.custom_forces.generators, true);
}

}  // namespace

template <int D>
std::vector<Piece<D>> slice(const Body<D>& body, const Position<D>& point, const Vec<D>& normal) {
  const Call call = edit_dynamics(body, "slice");
  if (!call || !call.finite("point", point) || !call.direction("normal", normal)) return {};
  return cut_body(call, [&](Cutter cutter, const Pose<D>& pose) {
    return cutter.slice(cast<double>(relative_pose(pose, Pose<D>{point}).position),
                        normalized(cast<double>(inverse(pose.rotation)) * cast<double>(normal)));
  });
}

template <int D>
std::vector<Piece<D>> shatter(const Body<D>& body, const Position<D>& point, const ShatterOptions& options) {
  const Call call = edit_dynamics(body, "shatter");
  if (!call || !call.finite("point", point) || !call.fraction("focus", options.focus) ||
      !accepts_field(call, {"pieces", detail::valid::piece_count, ""}, options.pieces))
    return {};
  return cut_body(call, [&](Cutter cutter, const Pose<D>& pose) {
    return cutter.shatter(pose.local_point(point), options.pieces, options.focus, options.seed);
  });
}

template std::vector<Piece<dim>> slice(const Body<dim>&, const Position<dim>&, const Vec<dim>&);
template std::vector<Piece<dim>> shatter(const Body<dim>&, const Position<dim>&, const ShatterOptions&);

}  // namespace tumble::nd
