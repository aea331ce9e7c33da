#include "world/common/world_base.hpp"

#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {

WorldBase::WorldBase() : link_(new detail::WorldLink{.world = this}) { space.observer = this; }

WorldBase::~WorldBase() {
  link_->world = nullptr;
  detail::release(link_);
}

void WorldBase::report(std::string_view call, std::string_view cause) const {
  if (!on_error) return print_misuse(call, cause);
  // A copy, since a handler may replace itself.
  const ErrorHandler handler = on_error;
  handler({call, cause});
}

bool WorldBase::begin_steps(const char* call) {
  if (std::exchange(in_steps_, true)) {
    report(call, "the world cannot be stepped from inside a listener");
    return false;
  }
  events.clear();
  return true;
}

void WorldBase::before_step() {
  events.before_step();
  if (!abandoned()) events.resume();
}

void WorldBase::after_step() {
  if (const Id id = std::exchange(new_pile_, 0); id != 0) {
    report(space.collision_only ? "CollisionWorld::step" : "World::step",
           "collider " + std::to_string(id) + " and more than " + std::to_string(max_pile) +
               " others lie inside each other, so some of their pairs are left out until they spread");
  }

  events.after_step();
  if (events.listeners.crowded()) events.listeners.drop_orphans(listener_is_needed());
}

Listeners::IsAlive WorldBase::listener_is_needed() {
  // The listeners of what has just been removed are yet to hear its ends.
  awaited_.clear();
  for (const Ending& ending : watches.endings) {
    for (const Party& party : ending.parties)
      awaited_.insert(awaited_.end(), {party.collider.serial, party.body.serial});
  }
  sort_items(awaited_);
  return [this](const Listeners::Entry& entry) {
    const auto waits = [&](const Mark& mark) {
      return mark.serial != 0 && std::ranges::binary_search(awaited_, mark.serial);
    };
    const auto party_waits = [&](const Party& party) { return waits(party.collider) || waits(party.body); };
    return exist(entry.wanted) || std::ranges::any_of(entry.wanted, party_waits);
  };
}

void WorldBase::end_steps() {
  in_steps_ = false;
  const std::unique_ptr<WorldBase> last = std::move(own_);
}

void WorldBase::abandon(std::unique_ptr<WorldBase> world) {
  if (world == nullptr || !world->in_steps_) return;
  WorldBase& running = *world;
  running.link_->world = nullptr;
  running.events.interrupt();
  running.own_ = std::move(world);
}

Mark WorldBase::body_mark(uint32_t body) const {
  return body == none || space.body(body).hidden ? Mark{} : mark_of(body, space.body(body).identity);
}

Party WorldBase::body_party(uint32_t body) const {
  Party party{.body = body_mark(body)};
  if (party.body.serial == 0) return party;
  space.for_colliders(body, [&](uint32_t collider) {
    const Filter& filter = space.collider(collider).filter;
    party.category |= filter.category;
    if (party.group == 0) party.group = filter.group;
  });
  return party;
}

bool WorldBase::exist(const Parties& parties) const {
  const auto alive = [](const auto& records, const Mark& mark) {
    const uint32_t index = index_of(records, mark.id);
    return mark.serial == 0 || (index != none && records[index].identity.serial == mark.serial);
  };
  return std::ranges::all_of(parties, [&](const Party& party) {
    return alive(space.colliders(), party.collider) && alive(space.bodies(), party.body);
  });
}

Body WorldBase::body_handle(uint32_t body) const {
  return body == none || space.body(body).hidden ? Body() : handle<Body>(body, space.body(body).identity);
}

Collider WorldBase::collider_handle(uint32_t collider) const {
  return collider == none ? Collider() : handle<Collider>(collider, space.collider(collider).identity);
}

}  // namespace tumble::core::TUMBLE_DIM
