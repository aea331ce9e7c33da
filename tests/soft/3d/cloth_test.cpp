// Cloth against closed forms.
#include "support/fair.hpp"
#include "support/random.hpp"
#include "support/soft.hpp"

namespace tumble::test {
namespace {

SoftBodyOptions banner(uint32_t side, float mass = 1, const Body& holder = {}) {
  return pinned(sheet({}, {0, 0, 1}, {0, -1, 0}, side, side, mass), 0, int(side), holder);
}

SoftBodyOptions framed(uint32_t side) {
  SoftBodyOptions cloth = sheet({-1, 0, -1}, {2, 0, 0}, {0, 0, 2}, side, side);
  for (uint32_t i = 0; i < side * side; ++i) {
    if ((i % side + 1) % side < 2 || (i / side + 1) % side < 2) cloth.pins.push_back({int(i)});
  }
  return cloth;
}

/// Each triangle has vertices of its own, and the poles have triangles with no area.
SoftBodyOptions balloon(const Position& where) {
  SoftBodyOptions cloth{.type = SoftType::Cloth, .position = where, .mass = 0.3f};
  const auto vertex = [&](int ring, int slice) {
    const float down = pi * float(ring) / 10, round = pi * float(slice) / 8;
    cloth.vertices.push_back(Vec{std::sin(down) * std::cos(round), std::cos(down), std::sin(down) * std::sin(round)} *
                             0.5f);
    return uint32_t(cloth.vertices.size() - 1);
  };
  for (int ring = 0; ring < 10; ++ring) {
    for (int slice = 0; slice < 16; ++slice) {
      cloth.triangles.push_back({vertex(ring, slice), vertex(ring, slice + 1), vertex(ring + 1, slice)});
      cloth.triangles.push_back({vertex(ring, slice + 1), vertex(ring + 1, slice), vertex(ring + 1, slice + 1)});
    }
  }
  return cloth;
}

Vec pins_force(const SoftBody& soft) {
  Vec sum;
  for (const SoftPin& pin : soft.pins()) sum += soft.pin_force(pin.point);
  return sum;
}

TEST(Cloth, HangsStillAtItsLengthWhateverItsMass) {
  for (const float mass : {0.001f, 1.0f, 1000.0f}) {
    TestWorld world;
    const SoftBody cloth = add_soft_body(world, banner(50, mass));
    world.run(1);
    EXPECT_NEAR(lowest(cloth), -1, 0.002);
    EXPECT_NEAR(pins_force(cloth).y / (mass * g), -1, 0.02);
    EXPECT_FALSE(cloth.body().awake());
  }
}

TEST(Cloth, StretchesByItsStiffnessWhateverItsRowsAndItsStep) {
  for (const uint32_t rows : {5U, 20U, 80U}) {
    for (const double hertz : {60.0, 240.0}) {
      TestWorld world({.time_step = 1 / hertz, .sleep = false});
      SoftBodyOptions strip = pinned(sheet({}, {0, 0, 0.2f}, {0, -1, 0}, 4, rows), 0, 4);
      strip.material.stretch_stiffness = 500;
      strip.damping = 12;
      const SoftBody cloth = add_soft_body(world, strip);
      world.run(2);
      EXPECT_NEAR(cloth.point(-2).y + cloth.point(-3).y, -2.1, 0.005) << rows << " at " << hertz;
    }
  }
}

TEST(Cloth, KeepsItsLengthWhateverHoldsIt) {
  for (int holder = 0; holder < 4; ++holder) {
    for (const uint32_t side : {12U, 40U}) {
      TestWorld world;
      const Body bar = world.add(cube(0.1f), {.type = holder == 0 ? BodyType::Kinematic : BodyType::Dynamic,
                                              .mass = 50,
                                              .linear_damping = 50,
                                              .gravity_scale = 0,
                                              .angular_factor = {}});
      SoftBodyOptions options = sheet({}, {0, 0, 2}, {2, 0, 0}, side, side);
      options = holder == 2 ? pinned(pinned(options, 0, 1), int(side) - 1, 1)
                            : pinned(options, 0, int(side), holder < 2 ? bar : Body());
      if (holder == 3) options.material.tear_strength = 1e6f;
      const SoftBody cloth = add_soft_body(world, options);
      double longest = 0;
      for (int step = 0; step < 100; ++step) {
        world.step();
        longest = std::max(longest, length_of(cloth, side / 2, side));
      }
      EXPECT_LT(longest, 2.02) << holder << ", " << side;
    }
  }
}

TEST(Cloth, ACapeKeepsUpWithItsPins) {
  TestWorld world;
  const Body hero = world.add_body({.type = BodyType::Kinematic, .velocity = {50, 0, 0}});
  SoftBodyOptions options = banner(16, 1, hero);
  options.velocity = hero.velocity();
  options.material.internal_damping = 1;
  const SoftBody cape = add_soft_body(world, options);
  world.run(1);
  EXPECT_LT(length(cape.point(-8) - hero.position() - Vec{0, -1, 8.0f / 15}), 0.005);
  for (int step = 0; step < 420; ++step) {
    hero.set_velocity(hero.velocity() + Vec{g / 60, 0, 0});
    cape.body().apply_force((hero.velocity() - cape.body().velocity()) * 2);
    world.step();
    ASSERT_NEAR(length_of(cape, 8, 16), 1, 0.01) << step;
  }
  const Vec hem = cape.point(-8) - hero.position();
  EXPECT_NEAR(std::atan2(-hem.x, -hem.y), pi / 4, 0.03);
  hero.set_position(at(0, 900));
  world.step();
  EXPECT_LT(length(cape.point(-8) - hero.position() - hem), 0.1);
}

TEST(Cloth, StaysWithinItsDistanceOfASkeleton) {
  TestWorld world;
  SoftBodyOptions options = sheet({}, {0, 0, 1}, {1, 0, 0}, 10, 10);
  options.bind_pose = {{}, {at(1)}};
  for (const Vec& vertex : options.vertices)
    options.skin.push_back({{0, 1}, {1 - vertex.x, vertex.x}, 0.2f * vertex.x});
  const SoftBody cloth = add_soft_body(world, options);
  for (int step = 1; step <= 120; ++step) {
    const Pose root{at(0.2 * step), Rotation::from_angle({0, 0.05f * float(step), 0})};
    cloth.set_bones({root, root * LocalPose{{1, 0, 0}}});
    world.step();
    for (int i = 0; i < 100; ++i)
      ASSERT_LE(length(cloth.point(i) - root.world_point(options.vertices[i])), options.skin[i].max_distance + 1e-4);
  }
  EXPECT_NEAR(length_of(cloth, 5, 10), 1, 0.02);
}

TEST(Cloth, DroopsAsAPlate) {
  for (const uint32_t rows : {12U, 20U}) {
    TestWorld world({.sleep = false});
    const float piece = 0.2f / (float(rows) - 1.5f);
    SoftBodyOptions options =
        pinned(sheet({-piece / 2, 0, 0}, {0, 0, 40 * piece}, {0.2f + piece / 2, 0, 0}, 41, rows), 0, 82);
    options.mass.reset();
    options.density = 0.5f;
    options.thickness = 0.001f;
    options.material.bend_stiffness = 0.1f;
    options.damping = 30;
    const SoftBody cloth = add_soft_body(world, options);
    world.run(1);
    // ρ g L⁴ / 8 B.
    EXPECT_NEAR(cloth.point(-21).y, -0.01, 0.002) << rows;
  }
}

TEST(Cloth, CatchesAnyBallAndThrowsNoneHigher) {
  for (const uint32_t side : {8U, 32U}) {
    for (const auto& [radius, mass, speed] :
         {std::tuple(0.005f, 0.002f, 100.0f), {0.02f, 0.05f, 30.0f}, {0.25f, 50.0f, 4.0f}, {0.4f, 2000.0f, 0.0f}}) {
      TestWorld world;
      const SoftBody cloth = add_soft_body(world, framed(side));
      const Body ball =
          world.add(Shape::ball(radius), {.position = at(0.03, 0.5, 0.07), .velocity = {0, -speed, 0}, .mass = mass});
      const double start = energy_of(world);
      double deepest = 0, most = 0;
      for (int step = 0; step < 60; ++step) {
        world.step();
        if (std::max(std::abs(ball.position().x), std::abs(ball.position().z)) < 1)
          deepest = std::min(deepest, ball.position().y - radius);
        most = std::max(most, energy_of(world));
      }
      EXPECT_GT(deepest, -0.4) << side << ", " << mass << " kg";
      EXPECT_LT(most, 1.01 * start) << side << ", " << mass << " kg";
    }
  }
}

TEST(Cloth, BearsALoadWithItsWeight) {
  for (const auto& [shape, mass] :
       {std::pair(cube(0.4f), 0.01f), {cube(0.4f), 5.0f}, {cube(0.4f), 500.0f}, {Shape::ball(0.2f), 100.0f}}) {
    TestWorld world;
    const SoftBody cloth = add_soft_body(world, framed(16));
    const Body box = world.add(shape, {.position = at(0.03, 0.21, 0.01), .mass = mass, .linear_damping = 4});
    world.run(5);
    EXPECT_GT(box.position().y, -0.1) << mass;
    EXPECT_NEAR(pins_force(cloth).y / ((mass + 1) * g), -1, 0.05) << mass;
    EXPECT_FALSE(box.awake()) << mass;
  }
}

TEST(Cloth, LiesFoldedInThree) {
  TestWorld world;
  world.add_ground();
  SoftBodyOptions options = sheet({}, {0, 0, 1}, {1, 0, 0}, 11, 33);
  for (uint32_t i = 0; i < options.vertices.size(); ++i) {
    const uint32_t layer = i / 121, row = i / 11 % 11;
    options.vertices[i].x = float(layer == 1 ? 10 - row : row) / 10;
    options.vertices[i].y = 0.005f + 0.01f * float(layer);
  }
  const SoftBody cloth = add_soft_body(world, options);
  world.run(10);
  for (int layer = 0; layer < 3; ++layer) EXPECT_NEAR(cloth.point(121 * layer + 60).y, 0.005 + 0.01 * layer, 0.001);
  EXPECT_FALSE(cloth.body().awake());
}

/// How many edges of one pass through triangles of the other.
int crossings(const SoftBody& a, const SoftBody& b) {
  const std::vector<Position> own = a.points(), other = b.points();
  const std::vector<Triangle> triangles = b.triangles();
  int count = 0;
  for (const auto& [from, to] : a.collider().shape().edges()) {
    for (const Triangle& corners : triangles) {
      if (std::abs(other[corners[0]].x - own[from].x) > 0.4 ||
          (a == b && std::ranges::count(corners, from) + std::ranges::count(corners, to) > 0))
        continue;
      const Vec u = other[corners[0]] - own[from], v = other[corners[1]] - own[from], w = other[corners[2]] - own[from],
                way = own[to] - own[from];
      const float size = dot(cross(u, v), w), x = dot(cross(v, w), way) / size, y = dot(cross(w, u), way) / size,
                  z = dot(cross(u, v), way) / size;
      count += x > 0 && y > 0 && z > 0 && x + y + z > 1 ? 1 : 0;
    }
  }
  return count;
}

TEST(Cloth, FallsInAHeapWithoutPassingThroughItself) {
  TestWorld world;
  world.add_ground();
  const SoftBody cloth = add_soft_body(world, sheet({0, 0.2f, 0}, {0.1f, 0.3f, 1}, {0.1f, 1.5f, 0}, 16, 24));
  world.run(6);
  EXPECT_EQ(crossings(cloth, cloth), 0);
  EXPECT_GT(lowest(cloth), 0.004);
  EXPECT_FALSE(cloth.body().awake());
}

TEST(Cloth, LayersStayInOrderUnderACrate) {
  for (const float mass : {1.0f, 300.0f}) {
    TestWorld world;
    world.add_ground();
    const SoftBody low = add_soft_body(world, sheet({-0.5f, 0.05f, -0.5f}, {1, 0, 0}, {0, 0, 1}, 12, 12, 0.3f));
    const SoftBody high = add_soft_body(world, sheet({-0.45f, 0.1f, -0.42f}, {0.9f, 0, 0}, {0, 0, 0.9f}, 10, 10, 0.3f));
    const Body crate = world.add(cube(0.5f), {.position = at(0, 0.6), .mass = mass});
    world.run(2);
    EXPECT_NEAR(crate.position().y, 0.26, 0.012) << mass;
    EXPECT_FALSE(crate.awake()) << mass;
    crate.remove();
    world.run(1);
    EXPECT_EQ(crossings(low, high), 0) << mass;
    EXPECT_NEAR(high.point(55).y, 0.015, 0.002) << mass;
  }
}

TEST(Cloth, DrapesOverCornersWithoutBeingPierced) {
  for (const Shape& shape :
       {cube(0.6f), Shape::cone(0.3f, 0.6f), Shape::capsule(0.03f, 0.5f), Shape::hollow_box(Vec::all(0.6f))}) {
    TestWorld world;
    world.add_ground();
    world.add(shape, {.type = BodyType::Static, .position = at(0.03, 0.7, 0.02)}, {.friction = 1});
    SoftBodyOptions options = sheet({-0.8f, 1.3f, -0.8f}, {1.6f, 0, 0}, {0, 0, 1.6f}, 14, 14);
    options.friction = 1;
    options.damping = 2;
    const SoftBody cloth = add_soft_body(world, options);
    world.run(1.5f);
    EXPECT_GT(highest(cloth), 0.9) << int(shape.type());
    EXPECT_GT(separation(shape, {at(0.03, 0.7, 0.02)}, cloth.collider().shape(), cloth.body().pose())->distance, 0)
        << int(shape.type());
  }
}

TEST(Cloth, ABalloonSwellsByLaplacesLaw) {
  TestWorld world(no_gravity);
  SoftBodyOptions options = balloon(at(3, 4, 5));
  options.material.stretch_stiffness = 5000;
  options.material.internal_damping = 8;
  const SoftBody ball = add_soft_body(world, options);
  const float volume = ball.volume();
  world.run(1);
  ASSERT_FALSE(ball.body().awake());
  SoftMaterial material = ball.material();
  material.pressure = 400;
  ball.set_material(material);
  EXPECT_TRUE(ball.body().awake());
  world.run(3);
  // The strain is p r (1 - ν) / 2 Y, and springs have a ν of up to a third.
  EXPECT_NEAR(ball.volume() / volume, 1.05, 0.015);
  EXPECT_LT(length(ball.body().position() - at(3, 4, 5)), 1e-3);
  EXPECT_FALSE(ball.body().awake());
}

TEST(Cloth, ABalloonBouncesAtAnyPressure) {
  for (const float pressure : {100.0f, 1e4f, 1e7f}) {
    TestWorld world;
    world.add_ground();
    SoftBodyOptions options = balloon(at(0, 1.5));
    options.material.pressure = pressure;
    const SoftBody ball = add_soft_body(world, options);
    const float volume = ball.volume();
    for (int step = 0; step < 90; ++step) {
      world.step();
      ASSERT_LT(ball.body().position().y, 1.51) << pressure;
    }
    EXPECT_NEAR(ball.volume() / volume, 1, 0.15) << pressure;
  }
}

TEST(Cloth, AnExportedMeshHangsAsACleanOne) {
  Random random(3);
  const SoftBodyOptions clean = sheet({}, {0, 0, 1}, {1, 0, 0}, 12, 12);
  SoftBodyOptions messy{.type = SoftType::Cloth, .vertices = {{9, 9, 9}}, .mass = 1};
  for (const auto [a, b, c] : clean.triangles) {
    const auto first = uint32_t(messy.vertices.size());
    for (const uint32_t corner : {a, b, c}) messy.vertices.push_back(clean.vertices[corner] + random.vec(1e-6f));
    // A sliver lies along one edge of each.
    messy.vertices.push_back((clean.vertices[a] + clean.vertices[b]) * 0.49995f + clean.vertices[c] * 1e-4f);
    messy.triangles.insert(messy.triangles.end(), {{first, first + 1, first + 3},
                                                   {first + 1, first + 3, first + 2},
                                                   {first + 2, first, first + 3},
                                                   {first, first + 2, first + 3},
                                                   {first, first, first + 1}});
  }
  messy.material.bend_stiffness = 1e-4f;
  messy.damping = 3;
  for (size_t i = 0; i < messy.vertices.size(); ++i) {
    if (messy.vertices[i].x < 1e-4f) messy.pins.push_back({int(i)});
  }
  TestWorld world;
  const SoftBody cloth = add_soft_body(world, messy);
  world.run(6);
  EXPECT_NEAR(lowest(cloth), -1, 0.02);
  EXPECT_EQ(cloth.point_count(), int(messy.vertices.size()));
  EXPECT_FALSE(cloth.body().awake());
  for (const Vec& normal : cloth.normals()) EXPECT_NEAR(length(normal), 1, 1e-4);
}

TEST(Cloth, TearsAtItsStrength) {
  for (const uint32_t side : {10U, 24U}) {
    for (const float load : {0.25f, 2.0f}) {
      TestWorld world;
      const Body bar = world.add(cube(0.1f), {.position = at(0, -1, 0.5), .mass = 100 * load / g, .linear_damping = 3});
      SoftBodyOptions options = pinned(banner(side, 0.2f), int(side * (side - 1)), int(side), bar);
      options.material.tear_strength = 100;
      const SoftBody cloth = add_soft_body(world, options);
      world.run(2.5f);
      EXPECT_EQ(bar.position().y < -2, load > 1) << side << ", " << load;
      EXPECT_EQ(cloth.revision() > 0, load > 1);
      double mass = 0;
      size_t triangles = 0;
      for (const SoftBody& part : soft_bodies(world)) {
        mass += part.body().mass();
        triangles += part.triangles().size();
        EXPECT_LT(std::ranges::max(part.sources()), side * side);
      }
      EXPECT_NEAR(mass, 0.2, 1e-4);
      EXPECT_EQ(triangles, options.triangles.size());
    }
  }
}

TEST(Cloth, IsSlitAcross) {
  TestWorld world;
  const SoftBody cloth = add_soft_body(world, banner(9));
  std::vector<SoftBody> parts;
  for (int i = 0; i < 9; ++i) parts = cloth.cut(at(0, -0.75, i / 8.0), {0, 1, 0});
  ASSERT_EQ(parts.size(), 1U);
  world.run(1);
  EXPECT_NEAR(lowest(cloth), -0.75, 0.01);
  EXPECT_NEAR(parts[0].body().velocity().y, -g, 0.2);
  EXPECT_NEAR(parts[0].body().mass(), 0.25, 1e-4);
}

TEST(Cloth, AWindPressesOnItByItsArea) {
  for (const float mass : {0.2f, 5.0f}) {
    TestWorld world(no_gravity);
    SoftBodyOptions options = framed(12);
    options.mass = mass;
    const SoftBody sail = add_soft_body(world, options);
    world.add_force({.type = ForceType::Wind, .wind = {0, 5, 0}, .density = 1.2f, .lift_coefficient = 0});
    world.run(2);
    EXPECT_NEAR(pins_force(sail).y, 0.6 * 25 * 4, 3) << mass;
  }
}

TEST(Cloth, ABalloonDoesNotSpinItselfUp) {
  for (const float pressure : {500.0f, 2000.0f}) {
    TestWorld world({.gravity = Vec{}, .sleep = false});
    SoftBodyOptions options = balloon(at(0));
    options.material = {.stretch_stiffness = 2000, .pressure = pressure};
    const SoftBody ball = add_soft_body(world, options);
    world.run(10);
    EXPECT_LT(top_speed(ball), 0.1) << pressure;
  }
}

}  // namespace
}  // namespace tumble::test
