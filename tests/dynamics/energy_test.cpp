// Random jointed and stacked scenes with every option that gives no energy. None may gain any.
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

using core::dot;
using core::TUMBLE_DIM::Random;

class Passive : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    world.set_material({.name = "foam"});
    world.set_material_pair({.b = "foam", .stiffness = spread(1e5f, 1e8f), .damping = spread(10, 1e4f)});
  }

  float spread(float low, float high) { return low * std::pow(high / low, random.between(0, 1)); }
  bool chance(uint32_t one_in) { return random.below(one_in) == 0; }

  ColliderOptions material() {
    ColliderOptions options{.friction = random.between(0, 1)};
    if (chance(4)) options.restitution = random.between(0, 0.8f);
    if (chance(5)) options.rolling_resistance = spread(1e-3f, 0.1f);
    if (chance(8)) options.material = "foam";
    return options;
  }
  Shape shape(float size) {
    const uint32_t kind = random.below(3);
    return kind == 0 ? Shape::ball(size / 2) : kind == 1 ? Shape::capsule(size / 4, size / 2) : cube(0.55f * size);
  }

  /// The draws are in statements of their own, since compilers take a call's arguments in different orders.
  Body add_body(float size, const Position& place, float heaviest) {
    const ColliderOptions surface = material();
    const BodyOptions options{.position = place, .rotation = random.rotation(), .mass = spread(1, heaviest)};
    return world.add(shape(size), options, surface);
  }

  /// It starts with no stretch, and any motor is a brake.
  JointOptions joint(const Body& a, const Body& b, const Position& between) {
    using enum JointType;
    const JointType types[] = {pivot, pivot, Hinge, Hinge, Fixed, Slider, Distance, Wheel};
    JointOptions options{.type = types[random.below(std::size(types))], .a = a, .b = b};
    if (options.type != Distance) options.anchor = between;
    if (options.type == Distance && !a) options.anchor_a = between;
    if (options.type == Slider || (options.type == Hinge && dimensions == 3)) options.axis = random.vec(1) + vec(1.5f);
    if (options.type == Hinge || options.type == Slider || options.type == Wheel) {
      if (chance(2) || options.type != Hinge)
        options.limits = JointLimits{-random.between(0, 0.6f), random.between(0, 0.6f)};
      if (chance(2)) options.motor = JointMotor{.max_force = chance(3) ? infinity : spread(0.1f, 1e4f)};
      if (chance(3)) options.spring = JointSpring{.stiffness = spread(10, 1e7f), .damping = spread(0.1f, 1e3f)};
    }
    if (options.type == Ball && chance(2)) options.cone = random.between(0.2f, 1.5f);
    if (chance(6)) options.max_force = spread(100, 1e9f);
    if (chance(8)) options.break_force = spread(1e3f, 1e9f);
    return options;
  }

  double energy() const {
    double sum = 0;
    for (const Body& body : world.bodies()) {
      if (body.type() != BodyType::Dynamic) continue;
      const Angular spin = core::rotate_angular(inverse(body.rotation()), body.angular_velocity());
      sum += body.mass() * (length_squared(body.velocity()) / 2 + g * body.center_of_mass().y);
      sum += dot(spin, body.inertia() * spin) / 2;
    }
    return sum;
  }

  /// The energy is measured from the ground, with steps whose length changes if the seed is odd.
  void expect_no_gain() {
    const double start = energy();
    for (int step = 0; step < 150; ++step) {
      world.step(GetParam() % 2 == 0 ? step_seconds : chance(20) ? 1e-4f : spread(1.0f / 144, 1.0f / 40));
      ASSERT_LT(energy(), 1.005 * start) << "step " << step;
    }
  }

  Random random{uint64_t(GetParam())};
  TestWorld world{{.sleep = false}};
};

TEST_P(Passive, AssemblyGainsNoEnergy) {
  world.add_ground(material());
  std::vector<Body> bodies;
  const float heaviest = spread(2, 10);
  for (int i = 0, count = 4 + int(random.below(20)); i < count; ++i) {
    const Body last = bodies.empty() ? Body{} : bodies[bodies.size() - 1 - random.below(uint32_t(std::min(i, 2)))];
    const Position place = at(0.7 * i, 3) + random.vec(0.1f), between = place - vec(0.35f);
    bodies.push_back(add_body(0.45f, place, heaviest));
    if (last || chance(2)) world.add_joint(joint(last, bodies.back(), between));
    if (i > 2 && chance(6))
      world.add_joint(joint(chance(3) ? Body{} : bodies[size_t(i) - 3], bodies.back(), between - vec(0.5f, 0.5f)));
  }
  expect_no_gain();
}

TEST_P(Passive, HeapGainsNoEnergy) {
  world.add_ground(material());
  const float heaviest = spread(2, 1e4f), size = spread(0.1f, 3);
  for (int i = 0, count = 4 + int(random.below(30)); i < count; ++i) {
    const Position place = at(i % 2 * 1.1 * size, (0.6 + i / 2 * 1.1) * size) + random.vec(0.04f * size);
    add_body(size, place, heaviest);
  }
  expect_no_gain();
}

TEST_P(Passive, StackUnderALoadGainsNoEnergy) {
  world.add_ground();
  const float size = spread(0.1f, 3);
  const int base = 1 + int(random.below(5)), height = 1 + int(random.below(4));
  for (int i = 0; i < base * height; ++i) {
    const ColliderOptions surface = material();
    world.add(cube(size), {.position = at(i % base * 1.02 * size, (i / base + 0.5) * size), .mass = spread(1, 3)},
              surface);
  }
  world.add(
      Shape::box(vec(float(base) * size, size, size)),
      {.position = at((base - 1) * 0.5 * size, (height + random.between(0.5f, 2)) * size), .mass = spread(10, 1e5f)});
  expect_no_gain();
}

INSTANTIATE_TEST_SUITE_P(Seeds, Passive, testing::Range(0, 40));
// These have stiff springs that close loops, linkages that pass their dead points, and joints that give way.
INSTANTIATE_TEST_SUITE_P(Loops, Passive, testing::Values(118, 125, 183, 339, 408, 585, 587, 683, 1085, 1242, 1307));

}  // namespace
}  // namespace tumble::test
