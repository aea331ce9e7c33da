// The API of the events that every kind of world has, and of listeners.
#include "base/sort.hpp"
#include "world/api/basic/subscribe.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Gives the mark of a handle that is null or alive in the call's world.
template <class Kind>
bool accept(const Call& call, const char* what, const Kind& handle, Mark& mark) {
  mark = {handle.id(), detail::HandleAccess::serial(handle)};
  return handle.id() == 0 || (call.require(world_of(handle) == &call.world(), what, "belongs to another world") &&
                              call.require(handle.valid(), what, "has been removed"));
}

Listener subscribe_to_step(WorldBase& world, const char* name, Topic topic, std::function<void()> function, bool once) {
  Listeners::Function adapter;
  if (function) adapter = [heard = std::move(function)](const void* /*event*/, bool /*flipped*/) { heard(); };
  return subscribe(world, name, topic, std::move(adapter), {.once = once});
}

}  // namespace

Listener subscribe(WorldBase& world, const char* name, Topic topic, Listeners::Function function,
                   const ListenOptions& options) {
  const Call call = edit(world, name);
  Parties wanted{Party{.category = options.mask, .group = options.group}, Party{.category = options.other_mask}};
  const bool accepted = call && call.require(bool(function), "the listener is an empty function") &&
                        accept(call, "body", options.body, wanted[0].body) &&
                        accept(call, "collider", options.collider, wanted[0].collider) &&
                        accept(call, "other_body", options.other_body, wanted[1].body) &&
                        accept(call, "other_collider", options.other_collider, wanted[1].collider);
  if (!accepted) return {};
  const uint64_t id = world.events.listeners.add({topic, wanted, options.once, std::move(function)});
  if (topic <= Topic::ContactEnd) world.watches.offer_pairs_of(wanted);
  return world.handle<Listener>(Mark{id, id});
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
bool Listener<D>::valid() const {
  const WorldBase* world = world_of(*this);
  const Listeners::Entry* entry = world != nullptr ? world->events.listeners.find(id()) : nullptr;
  return entry != nullptr && world->exist(entry->wanted);
}

template <int D>
void Listener<D>::remove() const {
  WorldBase* world = world_of(*this);
  if (world != nullptr && edit(*world, "Listener::remove")) world->events.listeners.remove(id());
}

template <int D>
const Events<D>& BasicWorld<D>::events() const {
  return data_->events.arrays;
}

template <int D>
Listener<D> BasicWorld<D>::on_sensor_enter(SensorListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(*data_, "World::on_sensor_enter", Topic::SensorEnter, std::move(listener), options);
}

template <int D>
Listener<D> BasicWorld<D>::on_sensor_stay(SensorListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(*data_, "World::on_sensor_stay", Topic::SensorStay, std::move(listener), options);
}

template <int D>
Listener<D> BasicWorld<D>::on_sensor_exit(SensorListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(*data_, "World::on_sensor_exit", Topic::SensorExit, std::move(listener), options);
}

template <int D>
Listener<D> BasicWorld<D>::before_step(std::function<void()> listener, const StepListenOptions& options) {
  return subscribe_to_step(*data_, "World::before_step", Topic::BeforeStep, std::move(listener), options.once);
}

template <int D>
Listener<D> BasicWorld<D>::after_step(std::function<void()> listener, const StepListenOptions& options) {
  return subscribe_to_step(*data_, "World::after_step", Topic::AfterStep, std::move(listener), options.once);
}

template <int D>
bool BasicWorld<D>::muted() const {
  return data_->events.muted;
}

template <int D>
void BasicWorld<D>::set_muted(bool muted) {
  data_->events.muted = muted;
}

template <int D>
std::vector<Collider<D>> Collider<D>::sensor_overlaps() const {
  std::vector<Collider<D>> found;
  const Call call = read(*this, "Collider::sensor_overlaps");
  if (!call) return found;
  call.space().for_pairs(call.index(), [&](uint32_t pair, int side) {
    const PairRecord& record = call.space().pair(pair);
    if (record.watch == none) return;
    const Watch& watch = call.world().watches.watches[record.watch];
    if (watch.sensor && watch.touching) found.push_back(call.world().collider_handle(record.collider[1 - side]));
  });
  sort_items(found);
  return found;
}

TUMBLE_INSTANTIATE(Listener)
TUMBLE_INSTANTIATE(BasicWorld)
TUMBLE_INSTANTIATE(Collider)

}  // namespace tumble::nd
