// The API of force generators.
#include <numeric>

#include "base/sort.hpp"
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

/// Marks the index in the id of a custom generator, since those have a registry of their own.
constexpr uint32_t custom_bit = 1U << 31;

/// A generator's place. It is false if there is none.
struct Slot {
  SimulatedWorld* world = nullptr;
  bool custom = false;
  uint32_t index = none;

  static Slot of(SimulatedWorld& world, Id id) {
    Slot slot{&world, (id & custom_bit) != 0};
    slot.index = index_of(slot.registry().records, id & ~Id{custom_bit});
    return slot;
  }
  static Slot of(const Force<dim>& force) {
    WorldBase* world = world_of(force);
    const Slot slot = world != nullptr ? of(static_cast<SimulatedWorld&>(*world), force.id()) : Slot{};
    return slot && slot.record().identity.serial == detail::HandleAccess::serial(force) ? slot : Slot{slot.world};
  }

  explicit operator bool() const { return index != none; }
  [[nodiscard]] Generators& registry() const {
    return custom ? world->custom_forces.generators : world->graph.generators;
  }
  [[nodiscard]] Generator& record() const { return registry().records.edit(index); }
  [[nodiscard]] Force<dim> handle() const {
    return *this ? world->handle<Force<dim>>(index | (custom ? custom_bit : 0), record().identity) : Force<dim>();
  }
};

/// The guard of a call on a handle.
Slot open(const Force<dim>& force, const char* name, int needs) {
  const Slot slot = Slot::of(force);
  if (slot.world == nullptr) {
    print_misuse(name, force.id() == 0 ? "the force is a null handle" : "the force belonged to a world that is gone");
    return {};
  }
  const Call call(*slot.world, name, needs);
  return call && call.require(bool(slot), "the force has been removed") ? slot : Slot{};
}

bool accepts_whom(const Call& call, const ForceOptions<dim>& options) {
  for (int axis = 0; axis < dim && options.region; ++axis) {
    const bool ordered = options.region->min[axis] <= options.region->max[axis];
    if (!call.require(ordered, "region", "must have its min at or below its max")) return false;
  }
  uint32_t index = 0;
  return !options.bodies || std::ranges::all_of(*options.bodies, [&](const Body<dim>& body) {
    return call.own_body("one of bodies", body, index);
  });
}

bool accepts(const Call& call, const ForceOptions<dim>& options) {
  const bool custom = options.type == ForceType::Custom;
  return call.require(options.type <= ForceType::Wind, "type", "is not a force type") &&
         call.require(custom == bool(options.function), "function", custom ? "is empty" : "needs the type Custom") &&
         accepts_whom(call, options) && call.finite("force", options.force) && call.finite("torque", options.torque) &&
         (!options.local_point || call.finite("local_point", *options.local_point)) &&
         call.not_negative("linear", options.linear) && call.not_negative("quadratic", options.quadratic) &&
         call.finite("wind", options.wind) && call.finite("level", options.level) &&
         call.not_negative("density", options.density) && call.not_negative("drag", options.drag) &&
         call.finite("current", options.current) && call.finite("position", options.position) &&
         call.finite("strength", options.strength) && call.not_negative("drag_coefficient", options.drag_coefficient) &&
         call.not_negative("lift_coefficient", options.lift_coefficient) &&
         (!options.radius || call.positive("radius", *options.radius));
}

/// Copies the fields that ForceOptions and Generator have alike.
template <class From, class To>
void copy_fields(const From& from, To& to) {
  to.type = from.type;
  to.mask = from.mask;
  to.force = from.force;
  to.torque = from.torque;
  to.local = from.local;
  to.linear = from.linear;
  to.quadratic = from.quadratic;
  to.wind = from.wind;
  to.level = from.level;
  to.density = from.density;
  to.drag = from.drag;
  to.current = from.current;
  to.position = from.position;
  to.strength = from.strength;
  to.drag_coefficient = from.drag_coefficient;
  to.lift_coefficient = from.lift_coefficient;
  to.wakes = from.wakes;
  to.enabled = from.enabled;
}

void wake_concerned(const Slot& slot) {
  if (!slot.record().enabled) return;
  std::vector<uint32_t> all(slot.record().has_bodies ? 0 : slot.world->space.bodies().size());
  std::iota(all.begin(), all.end(), 0U);
  slot.registry().for_bodies(slot.world->space, slot.record(), all,
                             [&](uint32_t body) { slot.world->graph.wake(body); });
}

void assign(const Slot& slot, const ForceOptions<dim>& options) {
  Generator& record = slot.record();
  copy_fields(options, record);
  record.has_bodies = options.bodies.has_value();
  record.has_region = options.region.has_value();
  record.has_point = options.local_point.has_value();
  record.region = options.region.value_or(Bounds<dim>{});
  record.local_point = options.local_point.value_or(Vec<dim>{});
  record.radius = options.radius.value_or(0.05f * slot.world->space.units_per_meter());
  record.identity.user_data = options.user_data;
  slot.registry().names.set(record.identity.name, options.name);

  std::vector<ChosenBody> chosen;
  if (options.bodies) {
    for (const Body<dim>& body : *options.bodies) chosen.push_back({uint32_t(body.id()), uint32_t(body.id() >> 32)});
  }
  sort_items(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  slot.registry().choose(slot.index, chosen);
  wake_concerned(slot);
  if (slot.custom) put(slot.world->custom_forces.functions, slot.index, options.function);
}

}  // namespace

template <int D>
Force<D> World<D>::add_force(const ForceOptions<D>& options) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::add_force");
  if (!call || !accepts(call, options)) return {};
  Slot slot{&world, options.type == ForceType::Custom};
  slot.index = world.space.open_slot(slot.registry().pool, slot.registry().records);
  assign(slot, options);
  return slot.handle();
}

template <int D>
Force<D> World<D>::force(Id id) const {
  return Slot::of(SimulatedWorld::of(*this), id).handle();
}

template <int D>
std::vector<Force<D>> World<D>::forces() const {
  std::vector<Force<D>> found;
  for (const bool custom : {false, true}) {
    for (Slot slot{&SimulatedWorld::of(*this), custom, 0}; slot.index < slot.registry().records.size(); ++slot.index) {
      if (slot.record().identity.serial != 0) found.push_back(slot.handle());
    }
  }
  return found;
}

template <int D>
bool Force<D>::valid() const {
  return bool(Slot::of(*this));
}

template <int D>
void Force<D>::remove() const {
  const StandardFloatMode float_mode;
  const Slot slot = open(*this, "Force::remove", Call::Editing);
  if (!slot) return;
  wake_concerned(slot);
  slot.registry().choose(slot.index, {});
  slot.registry().names.set(slot.record().identity.name, {});
  slot.record().identity.serial = 0;
  slot.registry().pool.release(slot.index);
  if (slot.custom) slot.world->custom_forces.functions.edit(slot.index) = nullptr;
}

template <int D>
std::string Force<D>::name() const {
  const Slot slot = open(*this, "Force::name", Call::Reading);
  return slot ? std::string(slot.registry().names.get(slot.record().identity.name)) : std::string();
}

template <int D>
void Force<D>::set_name(std::string_view name) const {
  const Slot slot = open(*this, "Force::set_name", Call::Editing);
  if (slot) slot.registry().names.set(slot.record().identity.name, name);
}

template <int D>
uint64_t Force<D>::user_data() const {
  const Slot slot = open(*this, "Force::user_data", Call::Reading);
  return slot ? slot.record().identity.user_data : 0;
}

template <int D>
void Force<D>::set_user_data(uint64_t value) const {
  const Slot slot = open(*this, "Force::set_user_data", Call::Editing);
  if (slot) slot.record().identity.user_data = value;
}

template <int D>
bool Force<D>::enabled() const {
  const Slot slot = open(*this, "Force::enabled", Call::Reading);
  return slot && slot.record().enabled;
}

template <int D>
void Force<D>::set_enabled(bool enabled) const {
  const StandardFloatMode float_mode;
  const Slot slot = open(*this, "Force::set_enabled", Call::Editing);
  if (!slot || slot.record().enabled == enabled) return;
  wake_concerned(slot);
  slot.record().enabled = enabled;
  wake_concerned(slot);
}

template <int D>
ForceOptions<D> Force<D>::options() const {
  const Slot slot = open(*this, "Force::options", Call::Reading);
  if (!slot) return {};
  const Generator& record = slot.record();
  ForceOptions<D> options{.name = std::string(slot.registry().names.get(record.identity.name)),
                          .radius = record.radius,
                          .user_data = record.identity.user_data};
  copy_fields(record, options);
  if (record.has_bodies) options.bodies.emplace();
  for (const ChosenBody& body : slot.registry().chosen_of(record)) {
    if (body.alive(slot.world->space)) options.bodies->push_back(slot.world->body_handle(body.index));
  }
  if (record.has_region) options.region = record.region;
  if (record.has_point) options.local_point = record.local_point;
  if (slot.custom) options.function = slot.world->custom_forces.functions[slot.index];
  return options;
}

template <int D>
void Force<D>::set_options(const ForceOptions<D>& options) const {
  const Slot slot = open(*this, "Force::set_options", Call::Editing);
  if (!slot) return;
  const Call call = edit(*slot.world, "Force::set_options");
  if (!call.require(options.type == slot.record().type, "type", "cannot change") || !accepts(call, options)) return;
  wake_concerned(slot);
  assign(slot, options);
}

TUMBLE_INSTANTIATE(World)
TUMBLE_INSTANTIATE(Force)

}  // namespace tumble::nd
