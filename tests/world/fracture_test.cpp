// Slicing and shattering keep what a body had.
#include "support/fair.hpp"
#include "support/joints.hpp"

namespace tumble::test {
namespace {

float volume_of(const Body& body) {
  float volume = 0;
  for (const Collider& collider : body.colliders()) volume += collider.shape().volume();
  return volume;
}

/// Its area times its outward normal.
template <int D>
nd::Vec<D> flux_of(const std::vector<nd::Vec<D>>& face) {
  if constexpr (D == 2) {
    return {face[1].y - face[0].y, face[0].x - face[1].x};
  } else {
    nd::Vec<D> sum;
    for (size_t i = 2; i < face.size(); ++i) sum += cross(face[i - 1] - face[0], face[i] - face[0]) / 2;
    return sum;
  }
}

/// Two legs and a bar.
Shape arch() {
  const Shape leg = Shape::box(vec(1, 2, 1));
  return *Shape::compound({{leg, {vec(-1, 1)}}, {leg, {vec(1, 1)}}, {Shape::box(vec(3, 1, 1)), {vec(0, 2.5f)}}});
}

TEST(Slice, SplitsABoxByTheClosedForm) {
  for (const float size : {0.05f, 1.0f, 80.0f}) {
    for (const float share : {0.5f, 0.25f, 0.01f}) {
      TestWorld world;
      const Body box =
          world.add(cube(size), {.position = at(1e6, 3), .user_data = 9}, {.density = 3, .friction = 0.9f});
      const float mass = box.mass();
      const std::vector<Collider> colliders = box.colliders();
      const std::vector<Piece> pieces = slice(box, at(1e6 + size * (share - 0.5), 3), vec(1));
      ASSERT_EQ(pieces.size(), 2U);
      EXPECT_FALSE(box);
      for (const auto& [body, faces, sources] : pieces) {
        const bool low = body.local_center_of_mass().x < size * (share - 0.5f);
        EXPECT_NEAR(body.mass() / mass, low ? share : 1 - share, 1e-4);
        EXPECT_EQ(body.user_data(), 9U);
        EXPECT_EQ(body.colliders()[0].friction(), 0.9f);
        EXPECT_EQ(sources, colliders);
        ASSERT_EQ(faces.size(), 1U);
        EXPECT_NEAR(flux_of(faces[0]).x / std::pow(size, dimensions - 1), low ? 1 : -1, 1e-4);
      }
    }
  }
}

TEST(Shatter, GivesPiecesOfNextToNoMassOneThatIsAllowed) {
  for (const float density : {1e-44f, 1e-30f, 0.0f}) {
    TestWorld world;
    const Body box = world.add(cube(1), {}, {.density = density});
    const std::vector<Piece> pieces = shatter(box, at(0), {.pieces = 30});
    ASSERT_GT(pieces.size(), 20U);
    for (const Piece& piece : pieces) {
      EXPECT_GE(piece.body.mass(), 1e-15f);
      EXPECT_EQ(length(piece.body.velocity()), 0);
    }
  }
}

TEST(Slice, LeavesABodyThatItMissesOrOnlyGrazes) {
  TestWorld world;
  const Body box = world.add(cube(1));
  for (const double x : {2.0, 0.5, -0.5}) EXPECT_TRUE(slice(box, at(x), vec(1)).empty());
  EXPECT_TRUE(box);
}

TEST(Slice, GivesABodyForEachPartOfAConcaveOne) {
  TestWorld world;
  std::vector<float> volumes;
  for (const Piece& piece : slice(world.add(arch()), at(0, 0.5), vec(0, 1))) volumes.push_back(volume_of(piece.body));
  std::ranges::sort(volumes);
  ASSERT_EQ(volumes.size(), 3U);
  EXPECT_NEAR(volumes[1], 0.5, 1e-4);
  EXPECT_NEAR(volumes[2], 6, 1e-4);
}

TEST(Slice, LeavesEachJointWithItsAnchor) {
  TestWorld world;
  const Body beam = world.add(Shape::box(vec(4, 0.4f, 0.4f)));
  const Joint left = world.add_joint({.type = pivot, .b = beam, .anchor = at(-1.9)});
  const Joint right = world.add_joint({.type = pivot,
                                       .a = beam,
                                       .b = world.add(cube(0.1f), {.type = BodyType::Static, .position = at(1.9, 1)}),
                                       .anchor = at(1.9)});
  slice(beam, at(0.3), vec(1));
  EXPECT_LT(left.b().center_of_mass().x, 0);
  EXPECT_GT(right.a().center_of_mass().x, 0);
  world.run(1);
  EXPECT_LT(anchor_gap(left) + anchor_gap(right), 1e-3);
  EXPECT_NE(left.b().center_of_mass().y, 0);
}

TEST(Shatter, KeepsMassAndMomentumOfEverySolidShape) {
  Random random(5);
  std::vector<Shape> shapes = loose_shapes(random);
  shapes.insert(shapes.end(), {arch(), *Terrain::grid({1}, {20, 3, dimensions == 3 ? 2 : 1, Vec::all(0.1f)})});
  for (const Shape& shape : shapes) {
    for (const int count : {2, 7, 50}) {
      if (shape.volume() == 0) continue;
      SCOPED_TRACE(testing::Message() << "type " << int(shape.type()) << ", " << count << " pieces");
      TestWorld world(weightless);
      const Body body = world.add(shape,
                                  {.rotation = random.rotation(),
                                   .velocity = random.vec(3),
                                   .angular_velocity = random.angular(3),
                                   .mass = count == 7 ? std::optional(5.0f) : std::nullopt},
                                  {.position = random.vec(1), .rotation = random.rotation()});
      const float mass = body.mass();
      const Vec momentum = world.momentum();
      const Position center = body.center_of_mass();
      const Angular spin = world.angular_momentum(center);
      const std::vector<Piece> pieces =
          shatter(body, center + random.vec(0.3f), {count, random.between(0, 1), random.below(99)});
      EXPECT_GE(pieces.size(), size_t(count));
      float sum = 0, volume = 0, area = 0;
      Vec flux;
      for (const Piece& piece : pieces) {
        sum += piece.body.mass();
        volume += volume_of(piece.body);
        for (const std::vector<Vec>& face : piece.faces) {
          flux += flux_of(face);
          area += length(flux_of(face));
        }
      }
      EXPECT_NEAR(sum / mass, 1, 1e-4);
      EXPECT_NEAR(volume / shape.volume(), 1, 0.1);
      EXPECT_LT(length(flux), 2e-3 * area);
      EXPECT_LT(length(world.momentum() - momentum), 1e-4 * mass);
      // What is round is cut as a hull, which has a little less inertia.
      const bool flat_faced = shape.radius() == 0 && shape.type() != ShapeType::Compound;
      EXPECT_LT(size_of(world.angular_momentum(center) - spin),
                (flat_faced ? 2e-3 : 0.08) * size_of(spin) + 1e-4 * mass);
    }
  }
}

TEST(Shatter, PutsEachPointOfTheBodyInOnePiece) {
  Random random(2);
  for (const Shape& shape : {cube(3), arch()}) {
    TestWorld world, whole;
    whole.add(shape);
    shatter(world.add(shape), at(0.7, 1), {.pieces = 40});
    for (int count = 0; count < 500; ++count) {
      const Position point = at(0, 1) + random.vec(2);
      EXPECT_EQ(world.overlap_point(point).size(), whole.overlap_point(point).size());
    }
  }
}

TEST(Shatter, GivesPiecesThatDoNotPushEachOtherApart) {
  for (const float size : {0.2f, 1.0f, 10.0f}) {
    TestWorld world(weightless);
    shatter(world.add(cube(size)), at(0.2 * size), {.pieces = 50});
    world.run(0.5f);
    for (const Body& body : world.bodies()) EXPECT_LT(length(body.position() - at(0)), 0.01 * size);
  }
}

TEST(Shatter, FocusesSmallPiecesAroundThePoint) {
  TestWorld world;
  float near = 0, far = 0;
  for (const Piece& piece : shatter(world.add(cube(2)), at(-1), {.pieces = 100, .focus = 1}))
    (piece.body.center_of_mass().x < 0 ? near : far) += 1;
  EXPECT_GT(near, 3 * far);
}

TEST(BreakImpulse, BreaksAboveItAndNeverUnderAStandingLoad) {
  for (const double hertz : {30, 60, 240}) {
    for (const float speed : {3.5f, 4.5f}) {
      TestWorld world({.gravity = Vec{}, .time_step = 1 / hertz});
      world.add_ground();
      const Body vase = world.add(
          cube(1),
          {.position = at(0, 1), .velocity = vec(0, -speed), .mass = 2, .break_impulse = 8, .break_pieces = 5});
      int pieces = 0;
      world.on_body_break([&](const BodyBreakEvent& event) {
        EXPECT_EQ(event.body, vase);
        EXPECT_NEAR(event.point.y, 0, 0.05);
        pieces += int(event.pieces.size());
      });
      world.run(1);
      EXPECT_EQ(pieces, speed > 4 ? 5 : 0) << hertz;
    }
    TestWorld world({.time_step = 1 / hertz});
    world.add_ground();
    const Body vase = world.add(cube(1), {.position = at(0, 0.5), .mass = 2, .break_impulse = 8});
    world.add(cube(1), {.position = at(0, 1.5), .mass = 100});
    world.run(2);
    EXPECT_TRUE(vase) << hertz;
  }
}

TEST(Shatter, RefusesWhatHasNoVolume) {
  TestWorld world;
  const Body floor = world.add(Shape::plane(), {.type = BodyType::Static}), box = world.add(cube(1));
  EXPECT_TRUE(shatter(floor, {}).empty());
  EXPECT_TRUE(world.reported("shatter"));
  EXPECT_TRUE(shatter(box, {}, {.pieces = 1}).empty());
  EXPECT_TRUE(world.reported("pieces"));
  EXPECT_TRUE(slice(box, {}, {}).empty());
  EXPECT_TRUE(world.reported("normal"));
  EXPECT_EQ(world.bodies().size(), 2U);
}

}  // namespace
}  // namespace tumble::test
