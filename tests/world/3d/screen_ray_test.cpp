// Rays from a camera that looks down -Z, against the geometry of its frustum.
#include "support/scenes.hpp"

namespace tumble::test {
namespace {

/// A quarter turn high and twice as wide, where clip z = `scale` * z + `offset` in the camera's frame.
std::array<double, 16> camera_at(const Position& eye, double scale, double offset) {
  return {0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, scale, -1, -0.5 * eye.x, -eye.y, offset - scale * eye.z, eye.z};
}

TEST(ScreenRays, RunFromTheNearPlaneToTheFarOne) {
  const ScreenPoint top_right{800, 0, 800, 400};
  for (const Position& eye : {at(0), at(1e6, 5, -1e6)}) {
    // The planes lie at 1 and 101.
    for (const Ray& ray : {Ray::from_screen(top_right, camera_at(eye, -1.02, -2.02)),
                           Ray::from_screen(top_right, camera_at(eye, -1.01, -1.01), DepthRange::ZeroToOne),
                           Ray::from_screen(top_right, camera_at(eye, 0.01, 1.01), DepthRange::OneToZero)}) {
      EXPECT_LT(length(ray.origin - (eye + vec(2, 1, -1))), 1e-6);
      EXPECT_LT(length(ray.direction * ray.max_distance - vec(200, 100, -100)), 1e-3);
    }
  }
  const Ray endless = Ray::from_screen({0.5, 0.5}, camera_at({}, 0, 1), DepthRange::OneToZero);
  EXPECT_EQ(endless.direction, vec(0, 0, -1));
  EXPECT_EQ(endless.max_distance, infinity);
}

TEST(ScreenRays, AreParallelInAnOrthographicView) {
  const Ray ray = Ray::from_screen({0, 1}, {0.25, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.2, 0, 0, 0, -1, 1});
  EXPECT_EQ(ray.origin, at(-4, -2, 0));
  EXPECT_EQ(ray.direction, vec(0, 0, -1));
  EXPECT_FLOAT_EQ(ray.max_distance, 10);
}

TEST(ScreenRays, ASingularMatrixIsReported) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(Ray::from_screen({}, {}).direction, Vec{});
  EXPECT_NE(testing::internal::GetCapturedStderr().find("singular"), std::string::npos);
}

}  // namespace
}  // namespace tumble::test
