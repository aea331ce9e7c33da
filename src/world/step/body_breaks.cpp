// The stage of the step that shatters bodies which are hit too hard.
//
// An impact that is foreseen breaks its body before the solve, so a stone goes on through the window. Any other is
// judged afterwards, by the impulse that it took.
#include "world/fracture/fracture.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

struct Blow {
  uint32_t body;
  float impulse;
  uint32_t contact;
  Vec local_point;
};

/// How a contact is closing.
struct Closing {
  ContactEvent event;
  float time = infinity;  ///< Until it has closed; infinite if it is only resting.

  Closing(const Dynamics& dynamics, uint32_t contact, const PairMotion& motion) {
    const Space& space = dynamics.space;
    const ContactPatch patch = patch_of(dynamics, contact, motion);
    describe(space, space.pair(dynamics.contacts.record(contact).pair).collider, patch, motion, event);
    const float resting = tuning::least_breaking_speed * space.units_per_meter() +
                          length(dynamics.settings().gravity) * space.time_step();
    if (event.approach_speed > resting) time = max(patch.separation(), 0.0f) / event.approach_speed;
  }
};

/// Whether nothing else may stop either body first, or let it pass.
bool is_certain(const Dynamics& dynamics, uint32_t pair, float time) {
  const Space& space = dynamics.space;
  bool certain = time <= space.time_step() && !space.pair(pair).passing;
  for (const uint32_t collider : space.pair(pair).collider) {
    const ColliderRecord& record = space.collider(collider);
    certain &= !record.hooks && !record.is_one_way();
    if (!certain || !space.is_dynamic(record.body)) continue;
    space.for_body_pairs(record.body, [&](uint32_t other, int /*side*/) {
      dynamics.for_contacts(other, [&](uint32_t contact) {
        certain &= other == pair || Closing(dynamics, contact, motion_of(space, other)).time >= time;
      });
    });
  }
  return certain;
}

float foreseen_impulse(const Dynamics& dynamics, const ContactEntry& entry, const Closing& closing) {
  const ContactEvent& event = closing.event;
  float inverse_mass = 0;
  for (const uint32_t body : entry.body)
    inverse_mass += inverse_mass_at(dynamics, body, event.point - dynamics.space.motion(body).velocity * closing.time,
                                    event.normal);
  return (1 + dynamics.contacts.manifold(entry.id).restitution) * event.approach_speed *
         reciprocal_or_zero(inverse_mass);
}

float taken_impulse(const Dynamics& dynamics, uint32_t pair) {
  float sum = 0;
  dynamics.for_contacts(pair, [&](uint32_t contact) { sum += dynamics.contacts.impulses(contact).total_normal; });
  return sum;
}

}  // namespace

bool SimulatedWorld::break_bodies(bool solved) {
  Array<Blow> blows;
  for (const ContactEntry& entry : graph.contacts.active()) {
    const float limits[2] = {graph.bodies.settings(entry.body[0]).break_impulse,
                             graph.bodies.settings(entry.body[1]).break_impulse};
    if (min(limits[0], limits[1]) == infinity) continue;
    const uint32_t pair = graph.contacts.record(entry.id).pair;
    if (solved && !(graph.contacts.impulses(entry.id).total_normal > 0)) continue;
    const PairMotion motion = solved ? watches.start(pair) : motion_of(space, pair);
    const Closing closing(graph, entry.id, motion);
    if (closing.time == infinity) continue;
    const float impulse = solved ? taken_impulse(graph, pair) : foreseen_impulse(graph, entry, closing);
    if (!(impulse > min(limits[0], limits[1])) || !(solved || is_certain(graph, pair, closing.time))) continue;
    for (size_t side = 0; side < 2; ++side) {
      const Position point = closing.event.point - motion[side].velocity * min(closing.time, space.time_step());
      const Vec local = center_pose(motion[side]).local_point(point) + space.body(entry.body[side]).local_center;
      if (impulse > limits[side]) blows.push_back({entry.body[side], impulse, entry.id, local});
    }
  }
  sort_by(blows, [](const Blow& blow) { return std::tuple(blow.body, -blow.impulse, blow.contact); });
  blows.erase(std::ranges::unique(blows, {}, &Blow::body).begin(), blows.end());

  bool broke = false;
  for (const auto& [body, impulse, contact, point] : blows) {
    const bool overflowed = solved && std::ranges::count(solver.overflows, body) > 0;
    if (overflowed || controllers.characters.find(body) != none || !is_finite(point)) continue;
    Fracture fracture(*this, body);
    if (fracture.fault() != nullptr) continue;
    BodyBreakEvent event{space.step_count() + (solved ? 0 : 1), body_handle(body),
                         space.body_pose(body).world_point(point)};
    const Party party = body_party(body);
    const auto seed = uint32_t(event.step * 7919 + body);
    event.pieces = fracture.replace_by(
        fracture.cutter().shatter(point, graph.bodies.settings(body).break_pieces, ShatterOptions().focus, seed),
        custom_forces.generators, false);
    if (event.pieces.empty()) continue;
    events.add(std::move(event), {party, Party{}});
    broke = true;
  }
  return broke;
}

}  // namespace tumble::core::TUMBLE_DIM
