// Reads what the steps have left in a world.
#include "world/saving/progress.hpp"

#include "base/sort.hpp"
#include "dynamics/joints/readings.hpp"
#include "world/api/joints/joint_options.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Id ground_id(const Space& space, const ColliderRef& ground) {
  const uint32_t collider = ground.find(space);
  return collider != none ? make_id(collider, space.collider(collider).identity) : 0;
}

void read_bodies(const Dynamics& dynamics, Progress& progress) {
  const Space& space = dynamics.space;
  Targets targets = dynamics.targets;
  for (uint32_t body = 0; body < space.bodies().size(); ++body) {
    const BodyRecord& record = space.body(body);
    if (record.identity.serial == 0 || record.type == BodyType::Static) continue;
    detail::BodyProgress<dim> own{.id = make_id(body, record.identity),
                                  .asleep = record.enabled && !record.awake,
                                  .idle_time = record.awake ? dynamics.awake.idle_time(body) : 0,
                                  .force = dynamics.bodies.response(body).force,
                                  .torque = dynamics.bodies.response(body).torque,
                                  .effort = dynamics.bodies.effort(body).level,
                                  .direct = dynamics.bodies.effort(body).direct != 0};
    if (const Pose* target = targets.find(body))
      own.target_pose = *target;
    else if (targets.cancel(body) && !space.is_dynamic(body) && record.awake)
      own.target_pose = space.body_pose(body);  // It has arrived, and has yet to stop.
    if (own.asleep || own.idle_time > 0 || own.force != Vec{} || own.torque != Angular{} || own.target_pose ||
        own.effort > 0 || own.direct)
      progress.bodies.push_back(own);
  }
}

void read_joints(Dynamics& dynamics, Progress& progress) {
  for (uint32_t joint = 0; joint < dynamics.joints.records().size(); ++joint) {
    const JointRecord& record = dynamics.joints.record(joint);
    if (record.identity.serial == 0) continue;
    detail::JointProgress own{.id = make_id(joint, record.identity)};
    for_impulses(dynamics, joint, [&](float impulse) { own.impulses.push_back(impulse); });
    const auto usable = [](float impulse) { return abs(impulse) <= largest_value; };
    if (std::ranges::count(own.impulses, 0.0f) == std::ssize(own.impulses) ||
        !std::ranges::all_of(own.impulses, usable))
      own.impulses.clear();
    if (has_path(record.kind))
      own.tooth = read_knot(dynamics.space, dynamics.joints, joint);
    else if (has_tooth(record.kind) && dynamics.joints.memory(joint).track.tooth > -unbounded)
      own.tooth = dynamics.joints.memory(joint).track.tooth;
    const float angle = read_angle(dynamics.space, dynamics.joints, joint).position;
    if (!has_start_angle(record.type))
      own.rough_angle = std::round(angle);
    else if (dynamics.joints.seeks_orientation(joint) && dynamics.joints.unwound(joint, angle) != angle)
      own.rough_angle = std::floor(angle) + 0.5f;  // Never zero, which would be left out.
    if (own.rough_angle != 0 || own.tooth || !own.impulses.empty()) progress.joints.push_back(std::move(own));
  }
}

void read_characters(const Space& space, const Characters& characters, Progress& progress) {
  for (uint32_t index = 0; index < characters.records.size(); ++index) {
    const CharacterRecord& record = characters.records[index];
    if (record.identity.serial == 0) continue;
    progress.characters.push_back({make_id(index, record.identity), ground_id(space, record.ground.collider),
                                   record.ground.point, record.ground.normal});
    copy_footing(record, progress.characters.back());
  }
}

void read_vehicles(const Space& space, const Vehicles& vehicles, Progress& progress) {
  for (uint32_t index = 0; index < vehicles.records.size(); ++index) {
    const auto& record = vehicles.records[index];
    if (record.identity.serial == 0) continue;
    progress.vehicles.push_back(
        {make_id(index, record.identity), record.steering_angle, {}, record.rpm, record.gear, record.shift_left});
    for (const auto& wheel : vehicles.wheels_of(record)) {
      detail::WheelProgress<dim> own{.ground = ground_id(space, wheel.ground), .skidding = wheel.skidding};
      for_wheel_numbers(wheel, own, [](const auto& from, auto& to) { to = from; });
      progress.vehicles.back().wheels.push_back(own);
    }
  }
}

void read_touches(const WorldBase& world, std::vector<Touch>& touches) {
  const Space& space = world.space;
  const auto add = [&](const Parties& parties, Touch touch) {
    int alive = 0;
    bool senses[2] = {};
    for (size_t side = 0; side < 2; ++side) {
      const Party& party = parties[side];
      const uint32_t collider = index_of(space.colliders(), party.collider.id);
      (side == 0 ? touch.a : touch.b) =
          collider != none ? Touch::Side{party.collider.id}
                           : Touch::Side{party.collider.id, party.body.id, party.category, party.group};
      alive += collider != none ? 1 : 0;
      senses[side] = collider != none && space.collider(collider).sensor;
    }
    // Which side of a pair comes first depends on how it was found, so that is left out.
    if (alive == 2 && (senses[0] != senses[1] ? senses[1] : touch.b.collider < touch.a.collider))
      std::swap(touch.a, touch.b);
    touches.push_back(touch);
  };
  for (const Ending& ending : world.watches.endings) add(ending.parties, {.sensor = ending.sensor});
  for (const Watch& watch : world.watches.watches) {
    const PairRecord& pair = space.pair(watch.pair);
    const bool passing = pair.passing && pair.first_contact != none;
    if (!watch.reported && !passing) continue;
    add(world.watches.parties(pair.collider[0], pair.collider[1]),
        {.sensor = watch.sensor, .reported = watch.reported, .passing = passing});
  }
  sort_by(touches, [](const Touch& touch) { return std::tuple(touch.a.collider, touch.b.collider, touch.reported); });
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::detail {

using namespace core::TUMBLE_DIM;

template <int D>
Result<Progress<D>> progress_of(const nd::BasicWorld<D>& world) {
  WorldBase& data = WorldData<D>::of(world);
  if (data.stepping) return Error{"a world cannot be saved from inside its step"};
  const core::StandardFloatMode float_mode;
  Progress<D> progress{.step_count = data.space.step_count()};
  read_touches(data, progress.touches);
  if (data.dynamics == nullptr) return progress;
  auto& simulated = static_cast<SimulatedWorld&>(data);
  progress.step_fraction = simulated.state.clock.owed;
  read_bodies(simulated.graph, progress);
  read_joints(simulated.graph, progress);
  read_characters(data.space, simulated.controllers.characters, progress);
  read_vehicles(data.space, simulated.controllers.vehicles, progress);
  return progress;
}

template Result<Progress<dim>> progress_of(const nd::BasicWorld<dim>&);

}  // namespace tumble::detail
