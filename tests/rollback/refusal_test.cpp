// Bytes that are not a sound snapshot are refused, with the cause.
#include "support/fair.hpp"
#include "world/portable/form.hpp"

namespace tumble::test {
namespace {

namespace inner = core::TUMBLE_DIM;
using Bytes = std::vector<uint8_t>;

testing::AssertionResult is_refused(const Bytes& bytes, const std::string& words) {
  const std::string error = from_bytes(bytes).error();
  return testing::AssertionResult(error.find(words) != std::string::npos) << "the error is: " << error;
}

Bytes small_form() {
  TestWorld world;
  world.add_ground();
  world.add_joint({.b = world.add(cube(1), {.position = at(0, 0.5)})});
  world.step();
  return to_bytes(world.snapshot());
}

TEST(Refusal, EveryTruncationAndEveryFlippedBit) {
  const Bytes good = small_form();
  ASSERT_TRUE(from_bytes(good));
  for (size_t size = 0; size < good.size(); ++size)
    ASSERT_TRUE(is_refused({good.begin(), good.begin() + ptrdiff_t(size)}, "is truncated")) << size;
  for (size_t bit = 0; bit < 8 * good.size(); ++bit) {
    Bytes bad = good;
    bad[bit / 8] ^= uint8_t(1 << bit % 8);
    ASSERT_TRUE(is_refused(bad, bit < 8 * 16 ? "not a snapshot" : bit < 8 * 24 ? "should have" : "checksum")) << bit;
  }
  Bytes longer = good;
  longer.push_back(0);
  EXPECT_TRUE(is_refused(longer, "is damaged"));
  inner::seal_form(longer);
  EXPECT_TRUE(is_refused(longer, "goes on past its end"));
}

TEST(Refusal, AnotherVersionOrDimension) {
  Bytes bytes = small_form();
  EXPECT_EQ(nd::from_bytes<5 - dimensions>(bytes).error(),
            dimensions == 2 ? "the snapshot is of a world in 2D, not 3D" : "the snapshot is of a world in 3D, not 2D");
  bytes[25] = '9';
  inner::seal_form(bytes);
  EXPECT_TRUE(is_refused(bytes, "of another version (9."));
}

TEST(Refusal, ABrokenStructureWhoseChecksumIsRight) {
  using Access = core::StateAccess;
  using State = inner::SimulatedSnapshot;
  TestWorld world;
  build_fair(world);
  world.run(1);
  const Snapshot sound = world.snapshot();
  const auto broken = [&](void (*edit)(State&)) {
    const auto copy = inner::copy_of(*inner::SnapshotData::of(sound));
    edit(static_cast<State&>(*copy));
    return to_bytes(inner::SnapshotData::wrap(copy));
  };
  const std::pair<const char*, void (*)(State&)> cases[] = {
      {"not finite", [](State& s) { s.space.motions.edit(1).velocity.x = not_a_number; }},
      {"not finite", [](State& s) { s.space.motions.edit(1).at.high.x = infinity; }},
      {"too far out", [](State& s) { s.space.motions.edit(1).at.high.x = 1e30f; }},
      {"unit length", [](State& s) { s.space.motions.edit(1).at.rotation = {2, 2}; }},
      {"out of range", [](State& s) { s.space.bodies.edit(1).type = BodyType{3}; }},  // NOLINT
      {"out of range", [](State& s) { Access::settings(s.dynamics).substeps = 1 << 30; }},
      {"out of range", [](State& s) { s.space.colliders.edit(1).material = 99; }},
      {"lacks its body",
       [](State& s) {
         s.space.colliders.edit(1).shape = s.space.colliders[0].shape, s.space.bodies.edit(0).identity.serial = 0,
         s.space.body_pool.release(0);
       }},
      {"list of colliders", [](State& s) { s.space.colliders.edit(1).next = 0; }},
      {"list of pairs", [](State& s) { s.space.colliders.edit(0).first_pair = inner::none; }},
      {"list of joints", [](State& s) { Access::rows(s.dynamics.joints).records.edit(1).links.next[1] = 3; }},
      {"awake and sleeping", [](State& s) { Access::rows(s.dynamics.awake).dynamic.pop_back(); }},
      {"contact is wrong", [](State& s) { Access::rows(s.dynamics.contacts).entries.edit_at(0).point_count = 5; }},
      {"does not fit", [](State& s) { Access::rows(s.dynamics.contacts).entries.edit_at(0).color = 64; }},
      {"list of contacts", [](State& s) { Access::rows(s.dynamics.contacts).colors.edit(1) ^= 1; }},
      {"character is wrong", [](State& s) { s.controllers.characters.records.edit(0).ground.collider.index = 999; }},
      {"what is not there", [](State& s) { s.space.dirty_colliders.push_back(999); }}};
  for (const auto& [words, edit] : cases) EXPECT_TRUE(is_refused(broken(edit), words)) << words;
}

TEST(Refusal, AKinematicBodyThatWouldBeSwept) {
  TestWorld world;
  const Body body = world.add(cube(1));
  for (const BodyType type : {BodyType::Dynamic, BodyType::Static, BodyType::Kinematic}) {
    for (const bool enabled : {false, true}) {
      body.set_type(BodyType::Dynamic);
      world.step();
      body.set_enabled(enabled);
      body.set_type(type);
      body.set_type(BodyType::Kinematic);
      EXPECT_TRUE(from_bytes(to_bytes(world.snapshot())));
      world.step();
      EXPECT_TRUE(from_bytes(to_bytes(world.snapshot())));
    }
  }
  const auto copy = inner::copy_of(*inner::SnapshotData::of(world.snapshot()));
  auto& [settings, masses, responses, efforts, forced, outdated, any_breakable] =
      core::StateAccess::rows(static_cast<inner::SimulatedSnapshot&>(*copy).dynamics.bodies);
  responses.edit(0).sweep_distance = 0;
  EXPECT_TRUE(is_refused(to_bytes(inner::SnapshotData::wrap(copy)), "kinematic body is swept"));
}

TEST(Refusal, ARestoreThatIsRefusedChangesNothing) {
  TestWorld world;
  world.add(cube(1));
  const Snapshot earlier = world.snapshot();
  world.step();
  const Bytes before = to_bytes(world.snapshot());
  EXPECT_EQ(world.restore(Snapshot()).error(), "the snapshot is empty");
  EXPECT_EQ(world.restore(CollisionWorld().snapshot()).error(), "the snapshot is of a collision world");
  QueryFilter restoring;
  std::string error;
  restoring.predicate = [&](const Collider&) { return (error = world.restore(earlier).error()).empty(); };
  EXPECT_TRUE(world.overlap_point({}, 0, restoring).empty());
  EXPECT_EQ(error, "the world cannot be changed during a query");
  EXPECT_TRUE(to_bytes(world.snapshot()) == before);
}

}  // namespace
}  // namespace tumble::test
