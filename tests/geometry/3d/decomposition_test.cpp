#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "geometry/containment.hpp"
#include "support/random.hpp"

namespace tumble::core::in3d {
namespace {

using Profile = std::vector<nd::Vec<2>>;

/// A profile turned about Y. Points on the axis give degenerate triangles.
Shape lathe(const Profile& profile, const LocalPose& pose = {}) {
  constexpr uint32_t steps = 32;
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
  for (uint32_t i = 0; i < profile.size(); ++i) {
    for (uint32_t k = 0; k < steps; ++k) {
      const auto turn = nd::Rotation<2>::from_angle(2.0 * pi * k / steps);
      vertices.push_back(pose * Vec{profile[i].x * turn.cos, profile[i].y, profile[i].x * turn.sin});
      const uint32_t a = i * steps + k, b = i * steps + (k + 1) % steps;
      if (i > 0) triangles.insert(triangles.end(), {{a - steps, a, b}, {a - steps, b, b - steps}});
    }
  }
  return *Shape::mesh(vertices, triangles);
}

Profile ring_profile() {
  Profile profile;
  for (int i = 0; i <= 12; ++i) {
    profile.push_back(nd::Vec<2>{1, 0} + nd::Rotation<2>::from_angle(i % 12 * pi / 6) * nd::Vec<2>{0.25f, 0});
  }
  return profile;
}

const Profile mug{{0, 0}, {1, 0}, {1, 2}, {0.85f, 2}, {0.85f, 0.2f}, {0, 0.2f}};

void expect_covered(const Shape& mesh, const Shape& parts) {
  const float diagonal = length(mesh.bounds().max - mesh.bounds().min);
  const std::vector<Vec> points = mesh.points();
  const std::vector<Triangle> triangles = mesh.triangles();
  for (size_t i = 0; i < triangles.size(); i += 1 + triangles.size() / 100) {
    const auto [a, b, c] = triangles[i];
    EXPECT_GE(parts_at(parts, (points[a] + points[b] + points[c]) / 3, 0.005f * diagonal), 1) << i;
  }
}

TEST(Decomposition, ARingKeepsItsHoleAtAnyPose) {
  Random random(1);
  for (const LocalPose& pose : {LocalPose{}, LocalPose{{500, -20, 3}, random.rotation()}}) {
    const Shape mesh = lathe(ring_profile(), pose), ring = *Shape::decomposed(mesh);
    EXPECT_LE(ring.parts().size(), 20U);
    EXPECT_NEAR(ring.volume() / (2 * pi * 3 * 0.0625f), 1, 0.12);
    for (int i = 0; i < 300; ++i) EXPECT_EQ(parts_at(ring, pose * (random.direction() * 0.68f)), 0);
    expect_covered(mesh, ring);
  }
}

TEST(Decomposition, AMugHoldsABallEvenAsASingleSheet) {
  Random random(2);
  for (const Profile& profile : {mug, Profile{{0, 0.2f}, {0.85f, 0.2f}, {0.85f, 2}}}) {
    const Shape mesh = lathe(profile), cup = *Shape::decomposed(mesh);
    for (int i = 0; i < 300; ++i) {
      EXPECT_EQ(parts_at(cup, Vec{0, random.between(1.05f, 2), 0} + random.direction() * 0.78f), 0);
    }
    expect_covered(mesh, cup);
  }
}

TEST(Decomposition, TheCapOnPartsWins) {
  for (const int cap : {1, 2, 6}) {
    const Shape mesh = lathe(ring_profile()), ring = *Shape::decomposed(mesh, {.tolerance = 0, .max_parts = cap});
    EXPECT_EQ(ring.parts().size(), size_t(cap));
    EXPECT_EQ(parts_at(ring, {}) == 0, cap == 6);
    expect_covered(mesh, ring);
  }
}

TEST(Decomposition, AConvexMeshGivesItsExactHull) {
  Random random(3);
  std::vector<Vec> cloud(600);
  for (Vec& point : cloud) point = random.direction() * Vec{1, 2, 3};
  const Shape hull = *Shape::convex(cloud, {.max_vertices = 600});
  const Shape solid = *Shape::decomposed(*Shape::mesh(hull.points(), hull.triangles()), {.tolerance = 0.001f});
  ASSERT_EQ(solid.parts().size(), 1U);
  EXPECT_EQ(solid.parts()[0].shape.points(), hull.points());
}

TEST(Decomposition, FlawedTrianglesAreTolerated) {
  const Shape sound = lathe(mug);
  for (int flaw = 0; flaw < 4; ++flaw) {
    std::vector<Triangle> triangles;
    int count = 0;
    for (const auto& [a, b, c] : sound.triangles()) {
      const bool is_picked = ++count % 23 == 0;
      if (flaw == 0 && is_picked) continue;
      triangles.push_back(flaw == 1 || (flaw == 2 && is_picked) ? Triangle{a, c, b} : Triangle{a, b, c});
      if (flaw == 3) triangles.insert(triangles.end(), {{a, c, b}, {a, a, b}});
    }
    const Shape cup = *Shape::decomposed(*Shape::mesh(sound.points(), triangles));
    EXPECT_NEAR(cup.volume() / (pi * (2 - 1.8f * 0.85f * 0.85f)), 1, 0.15) << flaw;
    EXPECT_EQ(parts_at(cup, {0, 1, 0}), 0) << flaw;
  }
}

TEST(Decomposition, AFlatSheetGetsAThickness) {
  const Shape washer = *Shape::decomposed(lathe({{0.5f, 0}, {1, 0}}));
  EXPECT_GT(washer.volume(), 0);
  EXPECT_EQ(parts_at(washer, {0.1f, 0, 0.1f}), 0);
  EXPECT_GE(parts_at(washer, {0.6f, 0, 0.4f}), 1);
}

TEST(Decomposition, BadInputIsRefused) {
  EXPECT_EQ(Shape::decomposed(Shape::ball(1)).error(), "decomposed: the shape is not a mesh");
  EXPECT_FALSE(Shape::decomposed(lathe(mug), {.tolerance = NAN}));
  EXPECT_FALSE(Shape::decomposed(lathe(mug), {.max_parts = 0}));
}

Shape read_obj(const std::filesystem::path& path) {
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
  std::ifstream file(path);
  for (std::string line, word; std::getline(file, line);) {
    std::istringstream words(line);
    if (!(words >> word)) continue;
    if (Vec v; word == "v" && words >> v.x >> v.y >> v.z) vertices.push_back(v);
    if (word != "f") continue;
    std::vector<uint32_t> face;
    while (words >> word) face.push_back(uint32_t(std::stoi(word) + (word[0] == '-' ? int(vertices.size()) : -1)));
    for (size_t i = 2; i < face.size(); ++i) triangles.push_back({face[0], face[i - 1], face[i]});
  }
  return *Shape::mesh(vertices, triangles);
}

TEST(Decomposition, RealMeshesAreCovered) {
  const std::filesystem::path folder = "../shared/data/meshes";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".obj") continue;
    SCOPED_TRACE(entry.path());
    const Shape mesh = read_obj(entry.path()), solid = *Shape::decomposed(mesh, {.max_parts = 12});
    EXPECT_LE(solid.parts().size(), 12U);
    expect_covered(mesh, solid);
  }
}

}  // namespace
}  // namespace tumble::core::in3d
