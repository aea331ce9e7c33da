// What other engines get wrong, over seeded shapes, sizes, mass ratios and time steps.
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::dot;
using core::length;
using core::TUMBLE_DIM::Random;

class Accuracy : public testing::TestWithParam<int> {
 protected:
  /// Evenly spread over the orders of magnitude.
  float spread(float low, float high) { return low * std::pow(high / low, random.between(0, 1)); }
  [[nodiscard]] WorldOptions options(bool weightless = false) const {
    return {
        .gravity = weightless ? Vec{} : vec(0, -g), .time_step = 1.0 / hertz, .sleep = false, .bounce_threshold = 0};
  }
  /// It stands `size` high, on a flat base.
  Shape block() {
    const float half = size / 2, wide = size * random.between(0.5f, 0.9f);
    if (random.below(2) == 0) return Shape::box(vec(2 * wide, size, 2 * wide));
    std::vector<Vec> points;
    for (const float x : {-wide, wide}) {
      for (const float z : {-wide, wide})
        points.insert(points.end(), {vec(x, -half, z), vec(0.9f * x, half, 0.9f * z)});
    }
    return *Shape::convex(points);
  }
  Shape any_shape() {
    const uint32_t kind = random.below(3);
    return kind == 0 ? Shape::ball(size / 2) : kind == 1 ? Shape::capsule(size / 4, size / 2) : cube(0.55f * size);
  }
  /// How long a fall through a body's own size takes, roughly.
  [[nodiscard]] float beat() const { return std::sqrt(size / g); }

  static double energy(const World& world) {
    double sum = 0;
    for (const Body& body : world.bodies()) {
      if (body.type() != BodyType::Dynamic) continue;
      const Angular spin = core::rotate_angular(inverse(body.rotation()), body.angular_velocity());
      sum += body.mass() * (length_squared(body.velocity()) / 2 - world.gravity().y * body.center_of_mass().y);
      sum += dot(spin, body.inertia() * spin) / 2;
    }
    return sum;
  }
  static Vec momentum(const World& world) {
    Vec sum;
    for (const Body& body : world.bodies()) sum += body.velocity() * body.mass();
    return sum;
  }

  Random random{uint64_t(GetParam())};
  /// The first four seeds are the corners of the range.
  const float size = GetParam() < 4 ? (GetParam() % 2 == 0 ? 0.02f : 20.0f) : spread(0.02f, 20);
  const int hertz = GetParam() < 4 ? (GetParam() < 2 ? 30 : 240) : int(spread(30, 240));
  const testing::ScopedTrace trace{__FILE__, __LINE__, std::to_string(size) + " m at " + std::to_string(hertz) + " Hz"};
};

TEST_P(Accuracy, HeavyBodyStandsOnLightOne) {
  TestWorld world(options());
  world.add_ground();
  world.add(block(), {.position = at(0, size / 2), .mass = 1});
  const float x = random.between(-0.1f, 0.1f) * size;
  const float mass = spread(20, 1000);
  const Body heavy = world.add(block(), {.position = at(x, 1.6f * size), .mass = mass});
  world.run(1 + 3 * beat());
  EXPECT_LT(length(heavy.position() - at(x, 1.5f * size)), 0.01f * size + 0.001f);
}

TEST_P(Accuracy, HeavyBodyDoesNotBounceOffLightOne) {
  TestWorld world(options());
  world.add_ground();
  world.add(block(), {.position = at(0, size / 2), .mass = 1});
  const float mass = spread(20, 300), speed = spread(2, 6);
  const Body heavy = world.add(block(), {.position = at(0, 1.6f * size), .velocity = vec(0, -speed), .mass = mass});
  for (int step = 0; step < hertz; ++step) {
    world.step();
    ASSERT_LT(heavy.velocity().y, 0.25f * speed) << mass << " kg at " << speed << " m/s";
  }
}

TEST_P(Accuracy, ColumnStands) {
  TestWorld world(options());
  world.add_ground();
  const int count = 12 + int(random.below(19));
  Body top;
  for (int i = 0; i < count; ++i) {
    const Vec off = random.vec(0.01f * size);
    top = world.add(cube(size), {.position = at(off.x, (i + 0.5) * size, off.y)});
  }
  const Position start = top.position();
  world.run(3);
  EXPECT_LT(length(top.position() - start), 0.005f * size * float(count) + 0.01f);
}

TEST_P(Accuracy, ChainWithAHeavyEndNeitherStretchesNorGainsEnergy) {
  TestWorld world(options());
  const int count = 8 + int(random.below(23));
  Body last;
  for (int i = 0; i <= count; ++i) {
    const Body link =
        world.add(i < count ? Shape::box(vec(size, size / 5, size / 5)) : Shape::ball(size / 2),
                  {.position = at((i + 0.5) * size), .mass = i < count ? 1 : spread(20, 1000)}, {.group = -1});
    world.add_joint({.type = pivot, .a = last, .b = link, .anchor = at(i * size)});
    last = link;
  }
  const float reach = (float(count) + 0.5f) * size;
  double leftmost = 0;
  for (int step = 0; step < int(4.2f * std::sqrt(reach / g) * float(hertz)); ++step) {
    world.step();
    ASSERT_LT(length(last.position() - Position{}), 1.005f * reach);
    ASSERT_LT(energy(world), 1e-3 * last.mass() * g * reach);
    leftmost = std::min(leftmost, last.position().x);
  }
  EXPECT_LT(leftmost, -0.85f * reach);
}

TEST_P(Accuracy, ElasticGasKeepsEnergy) {
  TestWorld world(options(true));
  const ColliderOptions elastic{.friction = 0, .restitution = 1};
  for (int wall = 0; wall < 2 * dimensions; ++wall) {
    Vec inward;
    inward[wall / 2] = wall % 2 == 0 ? 1 : -1;
    world.add(Shape::plane(),
              {.type = BodyType::Static,
               .position = Position{} - inward * (3 * size),
               .rotation = rotation_between(vec(0, 1), inward)},
              elastic);
  }
  const float speed = std::min(4 * size, 10.0f);
  for (int i = 0; i < (dimensions == 2 ? 9 : 27); ++i) {
    const Position place = Position{} + vec(float(i % 3 - 1), float(i / 3 % 3 - 1), float(i / 9 - 1)) * (1.6f * size);
    const Vec velocity = random.vec(speed);
    world.add(Shape::ball(size / 2), {.position = place, .velocity = velocity, .mass = spread(1, 10)}, elastic);
  }
  const double start = energy(world);
  world.run(6);
  EXPECT_NEAR(energy(world) / start, 1, 1e-3);
}

TEST_P(Accuracy, BreakKeepsMomentumAndEnergy) {
  TestWorld world(options(true));
  const ColliderOptions elastic{.friction = 0, .restitution = 1};
  for (int row = 0; row < 5; ++row) {
    for (int i = 0; i <= row; ++i) {
      world.add(Shape::ball(size / 2),
                {.position = at(row * 0.8661 * size, (i - row / 2.0) * 1.0001 * size), .mass = 1}, elastic);
    }
  }
  const float speed = std::min(30 * size, 20.0f);
  world.add(Shape::ball(size / 2),
            {.position = at(-1.5 * size, random.between(-0.1f, 0.1f) * size), .velocity = vec(speed), .mass = 1},
            elastic);
  world.run(2 * size / speed + 0.5f);
  EXPECT_NEAR(energy(world) / (speed * speed / 2), 1, 1e-3);
  EXPECT_LT(length(momentum(world) - vec(speed)), 1e-4f * speed);
}

TEST_P(Accuracy, FlatBoxBouncesWithoutSpin) {
  TestWorld world(options());
  world.add_ground({.restitution = 1});
  const Body box = world.add(block(), {.position = at(0, 1.5 * size + 0.3)}, {.friction = 0});
  const double start = energy(world);
  for (int step = 0; step < int((2 + 6 * beat()) * float(hertz)); ++step) {
    world.step();
    ASSERT_LT(length(box.angular_velocity()) * beat(), 1e-2f);
  }
  // Velocities are half a substep behind positions, which shows as a little energy on the way up or down.
  EXPECT_NEAR(energy(world) / start, 1, 0.04);
}

TEST_P(Accuracy, BodySlidesOverSeparateTiles) {
  TestWorld world(options());
  for (int i = 0; i < 14; ++i) {
    world.add(Shape::box(vec(size, size, 8 * size)),
              {.type = BodyType::Static, .position = at(i * double(size), -size / 2)}, {.friction = 0});
  }
  const float speed = spread(0.5f, 8) * std::sqrt(size);
  const Body slider = world.add(random.below(3) == 0 ? Shape::ball(size / 2) : block(),
                                {.position = at(0.5 * size, size / 2), .velocity = vec(speed)});
  world.run(std::min(10 * size / speed, 20.0f));
  EXPECT_NEAR(slider.velocity().x / speed, 1, 0.01);
}

TEST_P(Accuracy, NearMissIsAMiss) {
  TestWorld world(options(true));
  world.add(cube(4 * size),
            {.type = random.below(2) == 0 ? BodyType::Static : BodyType::Dynamic, .position = at(4 * size, -2 * size)});
  const float speed = spread(2, 100) * size;
  const Body passer = world.add(random.below(2) == 0 ? Shape::ball(size / 2) : cube(size),
                                {.position = at(0, 0.55 * size), .velocity = vec(speed)});
  world.run(8 * size / speed);
  EXPECT_LT(length(passer.velocity() - vec(speed)), 1e-3f * speed);
}

TEST_P(Accuracy, FreeSpinKeepsAngularMomentum) {
  TestWorld world(options(true));
  const Shape shape = Shape::box(vec(size, size * spread(0.05f, 1), size * spread(0.05f, 1)));
  const Body body = world.add(shape, {.angular_velocity = random.angular(10)});
  const auto angular_momentum = [&] {
    const Angular own = core::rotate_angular(inverse(body.rotation()), body.angular_velocity());
    return core::rotate_angular(body.rotation(), Angular(body.inertia() * own));
  };
  const Angular start = angular_momentum();
  const double start_energy = energy(world);
  world.run(10);
  EXPECT_LT(length(angular_momentum() - start), 0.005f * length(start));
  EXPECT_NEAR(energy(world) / start_energy, 1, 0.005);
}

TEST_P(Accuracy, PassivePileNeverGainsEnergyAndComesToRest) {
  WorldOptions sleepy = options();
  sleepy.sleep = true;
  sleepy.bounce_threshold.reset();
  TestWorld world(sleepy);
  world.add(Shape::plane(), {.type = BodyType::Static});
  for (int i = 0; i < 16; ++i) {
    const Position place = at(i % 2 * 1.3 * size, (1 + i / 2 * 1.3) * size) + random.vec(0.1f * size);
    const Shape shape = any_shape();
    world.add(shape, {.position = place, .rotation = random.rotation(), .mass = spread(1, 100), .angular_damping = 2},
              {.restitution = random.between(0, 0.8f)});
  }
  const double start = energy(world);
  int steps = 0;
  for (; world.stats().awake_bodies > 0 && steps < 200 * hertz; ++steps) {
    world.step();
    if (steps < 5 * hertz) {
      ASSERT_LT(energy(world), 1.002 * start) << "step " << steps;
    }
  }
  EXPECT_LT(steps, 200 * hertz);
}

TEST_P(Accuracy, SmashGainsNoEnergy) {
  TestWorld world(options());
  world.add(Shape::plane(), {.type = BodyType::Static});
  for (int row = 0; row < 7; ++row) {
    for (int i = 0; i < 7 - row; ++i) {
      world.add(cube(size), {.position = at((i + row / 2.0) * size, (row + 0.5) * size), .mass = 1},
                {.restitution = i % 3 == 0 ? 0.5f : 0});
    }
  }
  const Vec velocity = vec(3, -1) * spread(1, 8) * std::sqrt(size);
  world.add(Shape::ball(1.5f * size),
            {.position = at(-2 * size, 3 * size), .velocity = velocity, .mass = spread(20, 1000)});
  const double start = energy(world);
  for (int step = 0; step < int(6 * beat() * float(hertz)) + 10; ++step) {
    world.step();
    ASSERT_LT(energy(world), 1.002 * start) << "step " << step;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Accuracy, testing::Range(0, 12));

TEST(Conditioning, HeavyOnLightStandsWhileTouchingALargePile) {
  TestWorld world({.sleep = false});
  world.add_ground();
  const int base = 63;
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i) world.add(cube(1), {.position = at(-1 - i - row / 2.0, row + 0.5)});
  }
  world.add(cube(1), {.position = at(0, 0.5)});
  const Body heavy = world.add(cube(1), {.position = at(0.1, 1.6), .mass = 1000});
  world.run(2);
  EXPECT_NEAR(heavy.position().y, 1.5, 0.01);
  EXPECT_LT(length(heavy.velocity()), 0.05f);
}

TEST(Conditioning, BridgeWithLoopsCarriesAHeavyLoad) {
  TestWorld world({.sleep = false});
  // Two chains that sag a little, with rungs between them.
  const int links = 24;
  const auto point = [&](int i, int rail) { return at(i * 0.5, rail - 0.01 * i * (links - i)); };
  std::vector<Body> last(2);
  for (int i = 0; i < links; ++i) {
    for (int rail = 0; rail < 2; ++rail) {
      const Position middle = point(i, rail) + (point(i + 1, rail) - point(i, rail)) / 2;
      const Body link = world.add(Shape::box(vec(0.5, 0.1, 0.1)), {.position = middle, .mass = 1, .linear_damping = 1},
                                  {.group = -1});
      world.add_joint({.type = pivot, .a = std::exchange(last[rail], link), .b = link, .anchor = point(i, rail)});
    }
    if (i % 3 != 0) continue;
    const Body rung =
        world.add(Shape::box(vec(0.1, 1, 0.1)),
                  {.position = last[0].position() + vec(0, 0.5), .mass = i == 12 ? 1000.0f : 1.0f, .linear_damping = 2},
                  {.group = -1});
    for (const Body& link : last) world.add_joint({.type = pivot, .a = link, .b = rung, .anchor = link.position()});
  }
  for (int rail = 0; rail < 2; ++rail) world.add_joint({.type = pivot, .b = last[rail], .anchor = point(links, rail)});
  world.run(8);
  // With no stretch, the lower chain hangs no deeper than a V of its own length.
  float length_of_chain = 0;
  for (int i = 0; i < links; ++i) length_of_chain += length(point(i + 1, 0) - point(i, 0));
  const double deepest = std::sqrt(std::pow(1.005 * length_of_chain / 2, 2) - std::pow(links * 0.25, 2));
  for (const Body& body : world.bodies()) {
    EXPECT_GT(body.position().y, -deepest);
    EXPECT_LT(length(body.velocity()), 0.1f);
  }
}

// The stack topples, so a solver that jumps where a loaded point opens blows the last bit up to centimetres.
TEST(Conditioning, SceneFarOutMovesAsAtTheOrigin) {
  for (const float speed : {2.8f, 2.9f, 3.0f, 3.1f, 3.5f}) {
    Vec travelled[2];
    for (const int far : {0, 1}) {
      TestWorld world;
      world.add(Shape::plane(), {.type = BodyType::Static});
      const Position start = at(far * 1e6, 0.5, far * -1e6);
      const Body top = world.add(cube(1), {.position = start + vec(0.1, 1), .velocity = vec(speed)}, {.friction = 1});
      world.add(cube(1), {.position = start, .velocity = vec(speed)});
      world.run(2);
      travelled[far] = top.position() - start;
    }
    EXPECT_LT(length(travelled[0] - travelled[1]), 0.005f) << speed;
  }
}

// The heights cover more than a substep's travel, in steps finer than what gravity adds within one.
TEST(Bounce, IsKeptWhereverInASubstepItComes) {
  for (const float speed : {3.0f, 6.0f, 20.0f}) {
    World world;
    world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
    std::vector<Body> bodies;
    for (float gap = 0.03f; gap < 0.03f + speed / 230; gap += 4e-5f) {
      const Body body =
          world.add_body({.position = at(2.0 * double(bodies.size()), 0.5 + gap), .velocity = vec(0, -speed)});
      body.add_collider(bodies.size() % 2 == 0 ? cube(1) : Shape::ball(0.5f), {.restitution = 1});
      bodies.push_back(body);
    }
    for (int step = 0; step < 2; ++step) world.step();
    for (const Body& body : bodies) ASSERT_GT(body.velocity().y, speed - 0.4f) << speed << ", " << body.position().x;
  }
}

}  // namespace
}  // namespace tumble::test
