// Bad input is refused with its cause, and changes nothing.
#include <functional>

#include "support/soft.hpp"

namespace tumble::test {
namespace {

TEST(SoftMisuse, BadOptionsAddNothing) {
  TestWorld world, other;
  const SoftBodyOptions rope = rope_between({}, vec(1), 4), solid = jelly({}),
                        cloth = sheet({}, vec(1), vec(0, 1), 3, 3);
  const auto refuses = [&](SoftBodyOptions options, const std::function<void(SoftBodyOptions&)>& spoil,
                           const char* words) {
    spoil(options);
    EXPECT_FALSE(add_soft_body(world, options)) << words;
    EXPECT_TRUE(world.reported(words));
  };
  refuses(rope, [](auto& own) { own.points[1].y = not_a_number; }, "points");
  refuses(rope, [](auto& own) { own.points.pop_back(); }, "points");
  refuses(rope, [](auto& own) { own.points[1] = own.points[0]; }, "at one place");
  refuses(rope, [](auto& own) { own.pins = {{5}}; }, "is 5, and there are only 5 points");
  refuses(rope, [](auto& own) { own.pins = {{-6}}; }, "is -6");
  refuses(rope, [&](auto& own) { own.pins = {{0, other.add_body()}}; }, "another world");
  refuses(rope, [](auto& own) { own.points[1].x = 1e6f; }, "the limit is 1000000");
  refuses(rope, [](auto& own) { own.length = 0.5f; }, "length is less");
  refuses(rope, [](auto& own) { own.material.pressure = 1; }, "needs a closed cloth");
  refuses({.type = SoftType::Rope}, [](auto& own) { own.points.resize(2); }, "points all lie at one place");
  refuses(rope, [](auto& own) { own.material.young_modulus = 1e5f; }, "is for a solid");
  refuses(rope, [](auto& own) { own.mass = 0; }, "mass must be positive");
  refuses(solid, [](auto& own) { own.spacing = 1e-4f; }, "the limit is 1000000");
  refuses(solid, [](auto& own) { own.shape = Shape::plane(); }, "no volume");
  refuses(solid, [](auto& own) { own.shape.reset(); }, "needs a shape");
  refuses(solid, [](auto& own) { own.material.poisson_ratio = 0.5f; }, "poisson_ratio");
  refuses(solid, [](auto& own) { own.positions = {{}}; }, "positions");
  refuses(solid, [](auto& own) { own.dents = {1}; }, "dents");
  refuses(solid, [](auto& own) { own.type = SoftType(9); }, "type");
  refuses(cloth, [](auto& own) { own.triangles[1][2] = 9; }, dimensions == 2 ? "in 2D" : "the index 9");
  refuses(cloth, [](auto& own) { own.triangles = {{0, 1, 1}}; }, dimensions == 2 ? "in 2D" : "none with an area");
  refuses(cloth, [](auto& own) { own.skin.assign(9, {{3}, {1}}); }, dimensions == 2 ? "in 2D" : "bone 3");
  EXPECT_TRUE(world.bodies().empty());
}

TEST(SoftMisuse, ItsBodyRefusesWhatOnlyARigidOneHas) {
  TestWorld world;
  const SoftBody soft = add_soft_body(world, jelly({}));
  const Body body = soft.body(), rigid = world.add_body();
  const uint64_t before = world.hash();
  const std::function<void()> calls[] = {[&] { body.set_type(BodyType::Static); },
                                         [&] { body.add_collider(cube(1)); },
                                         [&] { body.set_mass(2); },
                                         [&] { soft.collider().remove(); },
                                         [&] { soft.collider().set_shape(cube(1)); },
                                         [&] { soft.collider().set_local_pose({}); },
                                         [&] { rigid.add_collider(soft.collider().shape()); },
                                         [&] { world.add_joint({.b = body}); },
                                         [&] { world.add_character({.body = body}); },
                                         [&] { slice(body, at(0), vec(1)); },
                                         [&] { soft.pin({0, body}); },
                                         [&] { add_soft_body(world, {.body = body}); }};
  for (const auto& call : calls) {
    call();
    EXPECT_TRUE(world.reported("is soft")) << &call - calls;
  }
  soft.cut({});
  EXPECT_TRUE(world.reported("cannot be cut"));
  soft.set_material({.young_modulus = -1});
  EXPECT_TRUE(world.reported("young_modulus"));
  EXPECT_EQ(world.hash(), before);
  body.remove();
  EXPECT_TRUE(soft.points().empty());
  EXPECT_TRUE(world.reported("has been removed"));
}

TEST(SoftMisuse, OneThatOverflowsIsSetAside) {
  TestWorld world;
  const SoftBody soft = add_soft_body(world, jelly({}, 1e5f, 1e-9f));
  soft.body().apply_force(vec(1e15f));
  world.step();
  EXPECT_TRUE(world.reported("overflowed"));
  EXPECT_FALSE(soft.body().enabled());
  EXPECT_NEAR(soft.volume(), 1, 1e-4);
}

}  // namespace
}  // namespace tumble::test
