// The API of the events and hooks that need dynamics, and of a body's contacts.
#include "base/sort.hpp"
#include "world/api/basic/subscribe.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

Listener<dim> subscribe_to_sleep(SimulatedWorld& world, const char* name, Topic topic, SleepListener<dim> listener,
                                 const ListenOptions<dim>& options) {
  Listener<dim> added = subscribe(world, name, topic, std::move(listener), options);
  world.state.sleep_watch.update(world);
  return added;
}

}  // namespace

template <int D>
Listener<D> World<D>::on_contact_begin(ContactListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(SimulatedWorld::of(*this), "World::on_contact_begin", Topic::ContactBegin, std::move(listener),
                   options);
}

template <int D>
Listener<D> World<D>::on_contact_stay(ContactListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(SimulatedWorld::of(*this), "World::on_contact_stay", Topic::ContactStay, std::move(listener),
                   options);
}

template <int D>
Listener<D> World<D>::on_contact_end(ContactListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(SimulatedWorld::of(*this), "World::on_contact_end", Topic::ContactEnd, std::move(listener), options);
}

template <int D>
Listener<D> World<D>::on_sleepy(SleepListener<D> listener, const ListenOptions<D>& options) {
  return subscribe_to_sleep(SimulatedWorld::of(*this), "World::on_sleepy", Topic::Sleepy, std::move(listener), options);
}

template <int D>
Listener<D> World<D>::on_sleep(SleepListener<D> listener, const ListenOptions<D>& options) {
  return subscribe_to_sleep(SimulatedWorld::of(*this), "World::on_sleep", Topic::Sleep, std::move(listener), options);
}

template <int D>
Listener<D> World<D>::on_wake(SleepListener<D> listener, const ListenOptions<D>& options) {
  return subscribe_to_sleep(SimulatedWorld::of(*this), "World::on_wake", Topic::Wake, std::move(listener), options);
}

template <int D>
Listener<D> World<D>::on_joint_break(JointBreakListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(SimulatedWorld::of(*this), "World::on_joint_break", Topic::JointBreak, std::move(listener), options);
}

template <int D>
Listener<D> World<D>::on_body_break(BodyBreakListener<D> listener, const ListenOptions<D>& options) {
  return subscribe(SimulatedWorld::of(*this), "World::on_body_break", Topic::BodyBreak, std::move(listener), options);
}

template <int D>
std::vector<Body<D>> World<D>::moved_bodies() const {
  const SimulatedWorld& world = SimulatedWorld::of(*this);
  const Array<uint32_t> moved = world.moved_bodies();
  std::vector<Body<D>> found;
  found.reserve(moved.size());
  for (const uint32_t body : moved) found.push_back(world.body_handle(body));
  return found;
}

template <int D>
void World<D>::set_hooks(Hooks<D> hooks) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  if (!edit(world, "World::set_hooks")) return;
  const bool filtered = hooks.filter_pair || world.contact_watch.hooks.filter_pair;
  world.contact_watch.hooks = std::move(hooks);
  for (uint32_t collider = 0; collider < world.space.colliders().size(); ++collider) {
    if (!world.space.collider(collider).hooks) continue;
    filtered ? world.space.renew_pairs(collider) : world.space.invalidate_pairs(collider);
  }
}

template <int D>
std::vector<ContactEvent<D>> Body<D>::contacts() const {
  std::vector<ContactEvent<D>> found;
  const Call call = read_dynamics(*this, "Body::contacts");
  if (!call) return found;
  const Space& space = call.space();
  const Dynamics& dynamics = call.dynamics();
  const Watches& watches = call.world().watches;
  space.for_body_pairs(call.index(), [&](uint32_t pair, int side) {
    const PairMotion motion = motion_of(space, pair);
    const float slack = margin_of(space, pair) / 4;
    dynamics.for_contacts(pair, [&](uint32_t contact) {
      const ContactPatch patch = patch_of(dynamics, contact, motion);
      if (!is_touching(dynamics, contact, patch, slack)) return;
      ContactEvent<D> event;
      watches.name_sides(watches.parties(space.pair(pair).collider[0], space.pair(pair).collider[1]), Phase::Stay,
                         event);
      describe(space, space.pair(pair).collider, patch, motion, event);
      event.impulse = dynamics.contacts.impulses(contact).total_normal;
      event.friction_impulse = dynamics.contacts.impulses(contact).total_friction;
      found.push_back(side == 0 ? std::move(event) : flipped(std::move(event)));
    });
  });
  return found;
}

template <int D>
void Body<D>::drop_through() const {
  const Call call = edit_dynamics(*this, "Body::drop_through");
  if (!call) return;
  Space& space = call.space();
  space.for_body_pairs(call.index(), [&](uint32_t pair, int side) {
    const PairRecord& record = space.pair(pair);
    if (record.first_contact == none || !space.collider(record.collider[1 - side]).is_one_way()) return;
    space.set_passing(pair, true);
    call.dynamics().wake(call.index());
  });
}

TUMBLE_INSTANTIATE(World)
TUMBLE_INSTANTIATE(Body)

}  // namespace tumble::nd
