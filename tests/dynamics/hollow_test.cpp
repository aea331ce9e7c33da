// Meshes and chains as moving bodies, on solid ground that is larger than they are.
#include "support/joints.hpp"

namespace tumble::test {
namespace {

/// The surface of a convex shape, with nothing inside.
template <int D = dimensions>
nd::Shape<D> shell_of(const nd::Shape<D>& solid) {
  if constexpr (D == 2)
    return *nd::Shape<D>::chain(solid.points(), {.loop = true});
  else
    return *nd::Shape<D>::mesh(solid.points(), solid.triangles());
}

Shape lump(float radius, int rings) {
  std::vector<Vec> points;
  for (int i = 0; i < 2 * rings; ++i) {
    for (int k = 1; k < (dimensions == 2 ? 2 : rings); ++k) {
      const float turn = pi * float(i) / float(rings), tilt = pi * float(k) / float(dimensions == 2 ? 2 : rings);
      points.push_back(vec(std::cos(turn) * std::sin(tilt), 0.6f * std::sin(turn) * std::sin(tilt), std::cos(tilt)) *
                       radius);
    }
  }
  return *Shape::convex(points);
}

TEST(HollowBody, ComesToRestOnABoxOrAHullWithoutGainingEnergy) {
  for (const Shape& solid : {Shape::box(vec(1, 0.8f, 1)), lump(0.5f, 5), lump(1, 10), lump(0.15f, 4)}) {
    for (const float thickness : {1e-5f, 1e-3f, 0.02f, 1.0f, 30.0f}) {
      for (const float width : {14.0f, 200.0f}) {
        for (const float drop : {0.1f, 1.0f, 5.0f}) {
          SCOPED_TRACE(testing::Message()
                       << solid.volume() << " from " << drop << " on " << width << " by " << thickness);
          TestWorld world;
          const Shape slab = Shape::box(vec(width, thickness, width));
          world.add(drop == 1 && thickness > 0.01f ? *Shape::convex(slab.points()) : slab,
                    {.type = BodyType::Static, .position = at(0, -thickness / 2)});
          const MassProperties mass = solid.mass_properties(100);
          const Body body = world.add(shell_of(solid), {.position = at(1, 1 + drop, 0.5),
                                                        .rotation = Rotation::from_angle(about_z(0.4f)),
                                                        .mass = mass.mass,
                                                        .inertia = mass.inertia,
                                                        .angular_damping = 5});
          const double energy = world.potential_energy();
          double most = 0;
          run_with(world, 8, [&] { most = std::max(most, world.potential_energy() + world.kinetic_energy()); });
          EXPECT_LT(most, 1.01 * energy);
          EXPECT_NEAR(solid.bounds(body.pose()).min.y, 0, 0.012);
          EXPECT_LT(length(body.velocity()), 0.1);
        }
      }
    }
  }
}

/// A rock and, far below it, a wide floor: one surface, as a level has them.
template <int D = dimensions>
nd::Shape<D> level_with(const nd::Shape<D>& rock) {
  std::vector<nd::Vec<D>> points = rock.points();
  if constexpr (D == 2) {
    std::ranges::rotate(points, std::ranges::min_element(points, {}, &nd::Vec<D>::y));
    points.insert(points.end(), {points[0], {-300, -50}, {300, -50}});
    return *nd::Shape<D>::chain(points);
  } else {
    std::vector<Triangle> triangles = rock.triangles();
    const auto first = uint32_t(points.size());
    triangles.push_back({first, first + 1, first + 2});
    points.insert(points.end(), {{-300, -50, -300}, {0, -50, 300}, {300, -50, -300}});
    return *nd::Shape<D>::mesh(points, triangles);
  }
}

TEST(HollowRock, BearsAWideSlabOffItsMiddle) {
  for (const Shape& solid : {lump(0.5f, 5), lump(1, 10), lump(0.15f, 4)}) {
    for (const float thickness : {1e-3f, 0.02f, 1.0f}) {
      for (const float width : {3.0f, 14.0f, 100.0f}) {
        for (const float turn : {0.0f, 0.05f, 0.4f}) {
          SCOPED_TRACE(testing::Message()
                       << solid.volume() << " from " << turn << " under " << width << " by " << thickness);
          TestWorld world(sleepless);
          const Pose pose{.rotation = Rotation::from_angle(about_z(turn))};
          world.add(level_with(solid), {.type = BodyType::Static, .rotation = pose.rotation});
          const double top = solid.bounds(pose).max.y + thickness / 2;
          const Body slab = world.add(Shape::box(vec(width, thickness, width)),
                                      {.position = at(0.3 * width, top + 0.5, 0.1 * width), .angular_factor = {}});
          double fastest = 0;
          run_with(world, 2, [&] { fastest = std::max(fastest, double(length(slab.velocity()))); });
          EXPECT_LT(fastest, std::sqrt(g) + 0.01);
          EXPECT_LT(distance(slab.position(), at(0.3 * width, top, 0.1 * width)), 0.01);
        }
      }
    }
  }
}

}  // namespace
}  // namespace tumble::test
