// Seeded runs of random edits, from listeners too, that check the world's invariants and the pairing of its events.
#include <set>

#include "dynamics/graph/dynamics.hpp"
#include "geometry/distance/distance.hpp"
#include "support/event_log.hpp"
#include "support/random.hpp"
#include "world/common/world_base.hpp"

namespace tumble::test {
namespace {

namespace inner = core::TUMBLE_DIM;
using inner::Random;

void add_collider(const Body& body, Random& random) {
  const auto rarely = [&] { return random.below(7) == 0; };
  const float size = random.between(0.3f, 1);
  const Shape shapes[] = {cube(size), Shape::ball(size / 2), Shape::capsule(size / 3, size)};
  const Shape& shape = shapes[random.below(3)];
  body.add_collider(shape, {.position = random.vec(0.3f),
                            .restitution = rarely() ? 0.7f : 0.0f,
                            .material = rarely() ? "odd" : "",
                            .sensor = rarely(),
                            .response = !rarely(),
                            .category = uint64_t{1} << random.below(3),
                            .one_way = rarely() ? std::optional(vec(0, 1)) : std::nullopt,
                            .events = random.below(3) > 0,
                            .hooks = rarely()});
}

void edit(BasicWorld& world, Random& random, bool simulated) {
  const std::vector<Body> bodies = world.bodies();
  const Position place = at(0, 2) + random.vec(2);
  const auto type = BodyType(std::min(random.below(9), 2U));
  if (bodies.size() < 8 + random.below(24))
    return add_collider(world.add_body({.type = type, .position = place}), random);
  // The first body is the room.
  const Body& body = bodies[1 + random.below(uint32_t(bodies.size() - 1))];
  const std::vector<Collider> colliders = body.colliders();
  if (colliders.empty()) return add_collider(body, random);
  const Collider& collider = colliders[random.below(uint32_t(colliders.size()))];
  const bool yes = random.below(4) > 0, moves = simulated && body.type() == BodyType::Dynamic;
  const uint64_t bits = random.below(8);
  switch (random.below(18)) {
    case 0: return body.remove();
    case 1: return collider.remove();
    case 2: return add_collider(body, random);
    case 3: return body.set_position(place);
    case 4: return body.set_position(body.position() + random.vec(0.1f));
    case 5: return body.set_type(type);
    case 6: return body.set_enabled(yes);
    case 7: return collider.set_mask(yes ? all_categories : bits);
    case 8: return collider.set_sensor(!yes);
    case 9: return collider.set_response(yes);
    case 10: return collider.set_events(yes);
    case 11: return collider.set_shape(cube(random.between(0.2f, 1)));
    case 12: return collider.set_hooks(!yes);
    case 13: return world.set_layers_collide(bits, 4, yes);
    case 14: return collider.set_surface_velocity(random.vec(1));
    case 15: return moves ? body.drop_through() : void();
    case 16: return moves ? body.sleep() : void();
    default: return moves ? body.set_velocity(random.vec(yes ? 5 : 60)) : void();
  }
}

void furnish(BasicWorld& world) {
  world.set_material({.name = "odd", .rolling_resistance = 0.1f, .friction_combine = Combine::Max});
  world.add_body({.type = BodyType::Static, .position = at(0, 3)}).add_collider(Shape::hollow_box(Vec::all(7)));
}

/// After a step, and before any edit.
void check_invariants(const BasicWorld& world) {
  const inner::WorldBase& data = inner::WorldData::of(world);
  const inner::Space& space = data.space;
  std::set<std::pair<uint32_t, uint32_t>> paired;
  size_t watched = 0;
  for (const inner::PairEntry& entry : space.state().pair_entries.all()) {
    const inner::PairRecord& pair = space.state().pairs[entry.id];
    EXPECT_TRUE(paired.insert(std::minmax(pair.collider[0], pair.collider[1])).second) << "a pair exists twice";
    EXPECT_TRUE(space.filters_allow(pair.collider[0], pair.collider[1]));
    EXPECT_TRUE(!pair.overlap_only || pair.first_contact == inner::none);
    if (pair.watch == inner::none) continue;
    ++watched;
    EXPECT_EQ(data.watches.watches[pair.watch].pair, entry.id);
  }
  EXPECT_EQ(watched, data.watches.watches.size());
  EXPECT_STREQ(find_fault(space.state()), nullptr);
  if (data.dynamics != nullptr) {
    EXPECT_STREQ(data.dynamics->find_fault(space.state()), nullptr);
    for (const inner::ContactEntry& contact : data.dynamics->contacts.all())
      EXPECT_EQ(data.dynamics->contacts.is_active(contact.id), space.state().bodies[contact.body[1]].awake);
  }

  // Sensors against brute force.
  int sensors = 0;
  for (uint32_t a = 0; a < space.state().colliders.size(); ++a) {
    const inner::ColliderRecord& first = space.state().colliders[a];
    if (first.identity.serial == 0) continue;
    sensors += first.sensor ? 1 : 0;
    if (!first.sensor && !space.collision_only) continue;
    const std::vector<Collider> seen = data.collider_handle(a).sensor_overlaps();
    for (uint32_t b = 0; b < space.state().colliders.size(); ++b) {
      const inner::ColliderRecord& second = space.state().colliders[b];
      if (second.identity.serial == 0 || ((first.hooks || second.hooks) && !space.collision_only)) continue;
      const inner::BodyRecord &one = space.state().bodies[first.body], &other = space.state().bodies[second.body];
      const bool level = one.type == BodyType::Static && other.type == BodyType::Static && !second.sensor;
      const bool may = first.body != second.body && one.enabled && other.enabled && space.filters_allow(a, b) &&
                       (!level || space.collision_only);
      const auto within = [&](float gap) {
        return may && inner::overlaps(space.geometry(a), space.collider_pose(a), space.geometry(b),
                                      space.collider_pose(b), gap);
      };
      const bool listed = std::ranges::find(seen, data.collider_handle(b)) != seen.end();
      EXPECT_TRUE(listed ? within(0.002f) : !within(-0.0001f)) << "step " << world.step_count();
    }
  }
  EXPECT_EQ(sensors, space.state().sensor_count);
}

/// A world under random edits. The edits, the log and the digest are saved and restored with it.
template <class AnyWorld>
struct Session {
  static constexpr bool simulated = std::is_same_v<AnyWorld, World>;
  struct Game {
    Random random;
    EventLog log;
    uint64_t digest = 0;
    int begins = 0;
  };

  Session(uint64_t seed, AnyWorld made) : world(std::move(made)), game{Random(seed)} {
    world.set_error_handler([](const Misuse& misuse) { ADD_FAILURE() << misuse.call << ": " << misuse.cause; });
    furnish(world);
    const auto sensed = [this](const SensorEvent& event) { hear(event, 's'); };
    world.on_sensor_enter(sensed);
    world.on_sensor_stay(sensed);
    world.on_sensor_exit(sensed);
    if constexpr (simulated) {
      const auto touched = [this](const ContactEvent& event) { hear(event, 'c'); };
      world.on_contact_begin(touched);
      world.on_contact_stay(touched);
      world.on_contact_end(touched);
      world.set_hooks({.filter_pair = [](const Collider& a, const Collider& b) { return (a.id() + b.id()) % 5 != 0; },
                       .accept_contact = [](const ContactEvent& contact) { return contact.step % 4 != 0; },
                       .before_solve = [](const ContactEvent& contact,
                                          ContactSettings& settings) { settings.enabled = contact.step % 9 != 0; }});
    }
  }

  void hear(const PairEvent& event, char kind) {
    game.log.hear(event, kind);
    game.digest = game.digest * 31 + event.a.id() * 7 + event.b.id() + event.step + uint64_t(event.phase);
    game.begins += event.phase == Phase::Begin ? 1 : 0;
    if (event.phase == Phase::Stay || !editing || game.random.below(8) != 0) return;
    edit(world, game.random, simulated);
    edited = true;
  }

  void run(int steps) {
    for (; steps > 0 && !testing::Test::HasFailure(); --steps) {
      if (game.random.below(2) == 0) edit(world, game.random, simulated);
      edited = false;
      world.step();
      if (!edited) check_invariants(world);
    }
  }

  /// Gives a digest of all that happened.
  uint64_t play(bool rollback) {
    for (int stretch = 0; stretch < 20; ++stretch) {
      if (rollback) {
        const Snapshot snapshot = world.snapshot();
        const Game saved = game;
        game.random.below(2);  // A wrong guess at the inputs.
        run(7);
        EXPECT_TRUE(world.restore(snapshot));
        game = saved;
      }
      run(20);
    }
    const uint64_t digest = game.digest ^ world.hash();
    editing = false;
    for (const Body& body : world.bodies()) body.remove();
    world.step();
    EXPECT_TRUE(game.log.open.empty());
    EXPECT_GT(game.begins, 30);
    return digest;
  }

  AnyWorld world;
  Game game;
  bool editing = true;
  bool edited = false;
};

TEST(RandomEdits, KeepInvariantsAndPairEventsWithTheSameBitsThroughRollbackAndThreads) {
  const Simd narrow = is_supported(Simd::Scalar) ? Simd::Scalar : Simd::Best;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const uint64_t plain = Session(seed, World()).play(false);
    EXPECT_EQ(Session(seed, World({.threads = 2, .simd = narrow})).play(true), plain);
  }
}

TEST(RandomEdits, DoSoInACollisionWorld) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_EQ(Session(seed, CollisionWorld()).play(true), Session(seed, CollisionWorld()).play(false));
  }
}

TEST(RandomEdits, ListeningChangesNoBits) {
  uint64_t hashes[2] = {};
  for (const bool listens : {false, true}) {
    TestWorld world;
    furnish(world);
    Random random(1);
    for (int step = 0; step < 400; ++step) {
      if (listens && step == 100) {
        world.on_contact_stay([](const ContactEvent&) {});
        world.on_sleep([](const SleepEvent&) {});
      }
      edit(world, random, true);
      world.step();
    }
    hashes[listens ? 1 : 0] = world.hash();
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

}  // namespace
}  // namespace tumble::test
