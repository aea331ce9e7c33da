// Gives a newly filled world the progress of a saved one. Contacts are not saved: they are found again here.
#include "dynamics/joints/setup.hpp"
#include "dynamics/solver/contacts/loads_at_rest.hpp"
#include "dynamics/solver/ladder.hpp"
#include "world/api/joints/joint_options.hpp"
#include "world/saving/progress.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Finds the first fault of a progress.
class ProgressChecker {
 public:
  explicit ProgressChecker(WorldBase& world) : world_(world), space_(world.space) {}

  std::string check(const Progress& progress) {
    if (world_.stepping || space_.step_count() > 0) return "only a world that has not been stepped can resume";
    if (!(abs(progress.step_fraction) <= 1)) return "step_fraction must lie between 0 and 1";
    each("touches", progress.touches, [&](const Touch& touch) {
      for (const Touch::Side& side : {touch.a, touch.b}) {
        if (side.body == 0) find(space_.colliders(), side.collider, "collider");
      }
      require(touch.a.collider != touch.b.collider, "a collider cannot touch itself");
    });
    if (world_.dynamics != nullptr) {
      check_dynamics(static_cast<SimulatedWorld&>(world_), progress);
    } else if (progress.bodies.size() + progress.joints.size() + progress.characters.size() + progress.vehicles.size() >
               0) {
      return "a world without dynamics has only touches";
    }
    return fault_;
  }

 private:
  void check_dynamics(SimulatedWorld& world, const Progress& progress) {
    each("bodies", progress.bodies, [&](const detail::BodyProgress<dim>& own) {
      const uint32_t body = find(space_.bodies(), own.id, "body");
      require(body == none || space_.body(body).type != BodyType::Static, "a static body has no progress");
      require(own.idle_time >= 0, "idle_time must not be negative");
      require(own.effort >= 0, "effort must not be negative");
      finite(own.idle_time, own.target_pose.value_or(Pose{}).position);
      // Sums and products of what was given, so they may lie beyond its limit.
      require(own.force * 0.0f == Vec{} && own.torque * 0.0f == Angular{}, "a force or a torque is not finite");
      require(is_rotation(own.target_pose.value_or(Pose{}).rotation), "target_pose has no proper rotation");
    });
    each("joints", progress.joints, [&](const detail::JointProgress& own) {
      find(world.graph.joints.records(), own.id, "joint");
      finite(own.rough_angle, own.tooth.value_or(0));
      for (const float impulse : own.impulses) finite(impulse);
    });
    each("characters", progress.characters, [&](const detail::CharacterProgress<dim>& own) {
      find(world.controllers.characters.records, own.id, "character");
      check_ground(own);
      finite(own.point, own.ground_level, own.ground_rise, own.load, own.carried, own.shove);
    });
    each("vehicles", progress.vehicles, [&](const auto& own) { check_vehicle(world.controllers.vehicles, own); });
  }

  void check_vehicle(const Vehicles& vehicles, const detail::VehicleProgress<dim>& own) {
    const uint32_t index = find(vehicles.records, own.id, "vehicle");
    require(index == none || vehicles.records[index].wheel_count == own.wheels.size(), "wheels has the wrong count");
    finite(own.steering_angle, own.rpm, own.shift_left);
    const int top = index == none ? 0 : int(vehicles.records[index].traits.engine.gears.count);
    require(own.gear >= -min(top, 1) && own.gear <= top, "the vehicle has no such gear");
    for (const detail::WheelProgress<dim>& wheel : own.wheels) {
      check_ground(wheel);
      for_wheel_numbers(wheel, wheel, [&](const auto& number, const auto& /*same*/) { finite(number); });
    }
  }

  template <class Standing>
  void check_ground(const Standing& own) {
    finite(own.normal);
    if (own.ground != 0) find(space_.colliders(), own.ground, "collider");
  }

  template <class Item, class Check>
  void each(const char* list, const std::vector<Item>& items, const Check& check_item) {
    for (size_t i = 0; i < items.size() && fault_.empty(); ++i) {
      check_item(items[i]);
      if (!fault_.empty()) fault_ = list + ('[' + std::to_string(i)) + "]: " + fault_;
    }
  }
  template <class Record>
  uint32_t find(const Table<Record>& records, Id id, const char* kind) {
    const uint32_t index = index_of(records, id);
    if (index == none) require(false, std::string("no ").append(kind) + " has the id " + std::to_string(id));
    return index;
  }
  static bool is_finite(double value) { return abs(value) <= largest_value; }
  static bool is_finite(const Vec& value) { return is_finite(length(value)); }
  static bool is_finite(const Position& value) { return is_finite(value - Position{}); }
  template <class... Values>
  void finite(const Values&... values) {
    require((is_finite(values) && ...), "a number is too large or not finite");
  }
  void require(bool holds, std::string_view fault) {
    if (!holds && fault_.empty()) fault_ = fault;
  }

  WorldBase& world_;
  const Space& space_;
  std::string fault_;
};

ColliderRef ground_of(const Space& space, Id id) {
  return id != 0 ? ColliderRef::to(space, uint32_t(id)) : ColliderRef{};
}

void resume_touch(WorldBase& world, const Touch& touch) {
  Space& space = world.space;
  const uint32_t a = index_of(space.colliders(), touch.a.collider), b = index_of(space.colliders(), touch.b.collider);
  const uint32_t pair = a != none && b != none ? space.find_pair(a, b) : none;
  if (pair != none && world.watches.watch(pair).sensor == touch.sensor) {
    const PairRecord& record = space.pair(pair);
    Watch& watch = world.watches.watch(pair);
    watch.reported |= touch.reported;
    watch.touching = watch.reported;
    watch.accepted = true;
    watch.ruled |= touch.passing;
    if (touch.passing) space.set_passing(pair, true);
    watch.sensor_is_second = !space.collider(record.collider[0]).sensor && space.collider(record.collider[1]).sensor;
    for (int side = 0; side < 2; ++side) {
      watch.category[side] = space.collider(record.collider[side]).filter.category;
      watch.group[side] = space.collider(record.collider[side]).filter.group;
    }
    return;
  }
  // An edit has parted them since the last step, and the next one reports that.
  const auto party = [&](const Touch::Side& side, uint32_t collider) {
    if (collider != none) return world.watches.parties(collider, collider)[0];
    const uint32_t body = index_of(space.bodies(), side.body);
    const Mark gone{side.collider, space.take_serial()};
    return Party{gone, body != none ? world.body_mark(body) : Mark{side.body, space.take_serial()}, side.category,
                 side.group};
  };
  if (touch.reported) world.watches.endings.push_back({{party(touch.a, a), party(touch.b, b)}, touch.sensor});
}

/// Marks the bodies that are to sleep: none that joints tie to one that is not.
std::vector<bool> find_sleepers(const Dynamics& dynamics, const Progress& progress) {
  const Space& space = dynamics.space;
  std::vector<bool> asleep(space.bodies().size());
  for (const auto& own : progress.bodies) asleep[uint32_t(own.id)] = own.asleep;
  std::vector<uint32_t> waking;
  for (uint32_t body = 0; body < asleep.size(); ++body) {
    if (!asleep[body] && space.is_dynamic(body)) waking.push_back(body);
  }
  for (size_t next = 0; next < waking.size(); ++next) {
    dynamics.for_joints(waking[next], [&](uint32_t joint, int side) {
      const uint32_t other = dynamics.joints.record(joint).body[1 - side];
      if (!dynamics.joints.record(joint).linked || !space.is_dynamic(other) || !asleep[other]) return;
      asleep[other] = false;
      waking.push_back(other);
    });
  }
  return asleep;
}

void resume_sleep(Dynamics& dynamics, const Progress& progress) {
  Space& space = dynamics.space;
  const std::vector<bool> asleep = find_sleepers(dynamics, progress);
  // What is about to hit a sleeper finds that contact again, and wakes it, in the next step.
  for (const PairEntry& entry : space.active_pairs()) {
    if (!space.is_dynamic(entry.body[0]) || asleep[entry.body[0]] == asleep[entry.body[1]]) continue;
    dynamics.remove_contacts(entry.id);
    space.forget_cache(entry.id);
  }
  for (uint32_t body = 0; body < asleep.size(); ++body) {
    if (asleep[body]) dynamics.sleep_now(body);
  }
  dynamics.forget_fallen_asleep();
}

void resume_bodies(SimulatedWorld& world, const Progress& progress) {
  Dynamics& dynamics = world.graph;
  for (const auto& own : progress.bodies) {
    const auto body = uint32_t(own.id);
    dynamics.apply_force(body, own.force, own.torque);
    if (own.target_pose && world.space.body(body).enabled)
      dynamics.targets.set(body, {own.target_pose->position, renormalized(own.target_pose->rotation)});
    dynamics.awake.write_idle_times().edit(body) = own.idle_time;
    if (!world.space.is_dynamic(body) || (own.effort == 0 && !own.direct)) continue;
    // Another plan would give by another amount, and move the load.
    BodyEffort& effort = dynamics.bodies.edit_effort(body);
    effort.level = uint8_t(min(own.effort, top_level));
    effort.direct = own.direct && dynamics.joints.colors(body) == 0 ? 1 : 0;
    effort.untried = 0;
  }
  for (uint32_t body = 0; body < world.space.bodies().size(); ++body)
    world.state.sleep_watch.assume_told(dynamics, body);
}

void resume_joint(Dynamics& dynamics, const detail::JointProgress& own) {
  const auto joint = uint32_t(own.id);
  if (own.tooth && has_tooth(dynamics.joints.record(joint).kind))
    dynamics.joints.write_memories().edit(joint).track.tooth = *own.tooth;
  const bool wound = own.rough_angle != 0 && dynamics.joints.seeks_orientation(joint);
  if (wound || !has_start_angle(dynamics.joints.record(joint).type))
    dynamics.joints.write_memories().edit(joint).track.angle = own.rough_angle;
  size_t count = 0;
  for_impulses(dynamics, joint, [&](float /*impulse*/) { ++count; });
  // Format 1 lists each drive's motor and then its spring after the rows, which now hold all of their impulses.
  const bool split = count == max_joint_rows && own.impulses.size() == max_joint_rows + 2 * max_drives;
  if (std::exchange(count, 0) != own.impulses.size() && !split) return;
  const auto locks = size_t(lock_count(dynamics.joints.record(joint).kind));
  for_impulses(dynamics, joint, [&](float& impulse) {
    impulse = own.impulses[count];
    const size_t drive = count++ - locks, motor = max_joint_rows + drive;
    if (split && count > locks && drive < max_drives) impulse += own.impulses[motor] + own.impulses[motor + max_drives];
  });
}

void resume_vehicle(const Space& space, Vehicles& vehicles, const detail::VehicleProgress<dim>& own) {
  auto& record = vehicles.records.edit(uint32_t(own.id));
  record.steering_angle = own.steering_angle;
  if (record.traits.engine.exists()) record.rpm = max(own.rpm, record.rpm);
  record.gear = own.gear;
  record.shift_left = max(own.shift_left, 0.0f);
  auto given = own.wheels.begin();
  for (auto& wheel : vehicles.edit_wheels(record)) {
    for_wheel_numbers(*given, wheel, [](const auto& from, auto& to) { to = from; });
    wheel.skidding = given->skidding;
    wheel.ground = ground_of(space, given->ground);
    if (given->ground != 0) wheel.ground_pose = space.collider_pose(wheel.ground.index);
    ++given;
  }
}

void resume_dynamics(SimulatedWorld& world, const Progress& progress) {
  world.state.clock.owed = progress.step_fraction;
  world.contact_update.run(world.workers);
  resume_sleep(world.graph, progress);
  resume_bodies(world, progress);
  guess_loads_at_rest(world.graph);
  for (const auto& own : progress.joints) resume_joint(world.graph, own);
  for (const auto& own : progress.vehicles) resume_vehicle(world.space, world.controllers.vehicles, own);
  for (const auto& own : progress.characters) {
    CharacterRecord& record = world.controllers.characters.records.edit(uint32_t(own.id));
    record.ground = {ground_of(world.space, own.ground), own.point, own.normal};
    copy_footing(own, record);
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::detail {

using namespace core::TUMBLE_DIM;

template <int D>
Result<> resume(nd::BasicWorld<D>& world, const Progress<D>& progress) {
  WorldBase& data = WorldData<D>::of(world);
  const core::StandardFloatMode float_mode;
  if (std::string fault = ProgressChecker(data).check(progress); !fault.empty()) return Error{std::move(fault)};

  // Hooks may be asked about the pairs, and must not edit the world.
  data.stepping = true;
  if (data.dynamics != nullptr) {
    data.dynamics->update_masses();
    for (uint32_t body = 0; body < data.space.bodies().size(); ++body) data.dynamics->wake(body);
  }
  data.space.find_pairs(data.workers);
  if (data.dynamics != nullptr) resume_dynamics(static_cast<SimulatedWorld&>(data), progress);
  for (const Touch& touch : progress.touches) resume_touch(data, touch);
  data.space.set_step_count(progress.step_count);
  data.stepping = false;
  return {};
}

template Result<> resume(nd::BasicWorld<dim>&, const Progress<dim>&);

}  // namespace tumble::detail
