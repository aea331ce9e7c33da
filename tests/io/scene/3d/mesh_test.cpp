// The shapes of scene files that only 3D has.
#include "io/scene/support.hpp"
#include "support/scratch.hpp"

namespace tumble::io::test {
namespace {

using tumble::test::Scratch;

const char* const unit_cube_obj =
    "v 0 0 0\nv 0 0 1\nv 0 1 0\nv 0 1 1\nv 1 0 0\nv 1 0 1\nv 1 1 0\nv 1 1 1\n"
    "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";

TEST(Meshes, AFileIsFoundBesideTheScene) {
  const Scratch scratch;
  scratch.write("関卡/modèles/cube.obj", unit_cube_obj);
  scratch.write("関卡/scène.json",
                scene_text(one_body(R"({"type": "mesh", "file": "modèles\\cube.obj", "scale": 3})")));
  const auto loaded = load_world<3>(scratch.path("関卡/scène.json"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(first_shape(*loaded).triangles().size(), 12U);
  EXPECT_NEAR(first_shape(*loaded).bounds().max.y, 3, 1e-3);
}

TEST(Meshes, OnDynamicBodiesItIsDecomposedOnce) {
  const Scratch scratch;
  scratch.write("cube.obj", unit_cube_obj);
  const std::string body = R"({"colliders": [{"shape": {"type": "mesh", "file": "cube.obj", "scale": 2}}]})";
  const auto loaded = load(R"("bodies": [)" + body + ", " + body + "]", scratch.path("scene.json"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_NEAR(loaded->world.find_body("#0").mass(), 8, 0.1);
  EXPECT_EQ(first_shape(*loaded, 0), first_shape(*loaded, 1));
}

TEST(Meshes, AFaultNamesBothFiles) {
  const Scratch scratch;
  scratch.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
  const std::string scene = scratch.path("scene.json");
  const std::string message = load(R"("shapes": {"s": {"type": "mesh", "file": "bad.obj"}})", scene).error();
  EXPECT_TRUE(message.starts_with(scene + ": shapes.s.file: bad.obj: line 2: ")) << message;
  EXPECT_TRUE(
      refused(R"("shapes": {"s": {"type": "mesh", "file": "absent.obj"}})", "shapes.s.file: absent.obj: cannot"));
  EXPECT_TRUE(refused(R"("shapes": {"s": {"type": "mesh", "file": "a.obj", "vertices": []}})", "shapes.s: ", "either"));
  EXPECT_TRUE(
      refused(R"("shapes": {"s": {"type": "mesh", "vertices": [[0, 0, 0]], "triangles": [[0, 1, 2]]}})", "shapes.s."));
}

TEST(Meshes, CylindersAndConesHaveTheirVolumes) {
  const auto cylinder = load(one_body(R"({"type": "cylinder", "radius": 2, "height": 3})"));
  const auto cone = load(one_body(R"({"type": "cone", "radius": 2, "height": 3})"));
  ASSERT_TRUE(cylinder && cone) << cylinder.error() << cone.error();
  EXPECT_NEAR(first_shape(*cylinder).volume(), 12 * pi, 1e-4);
  EXPECT_NEAR(first_shape(*cone).volume(), 4 * pi, 1e-4);
}

TEST(Meshes, AHeightfieldHasEqualRowsAlongZ) {
  const auto loaded = load(one_body(R"({"type": "heightfield", "heights": [[0, 0, 0], [0, 0, 5]], "spacing": 2})"));
  ASSERT_TRUE(loaded) << loaded.error();
  EXPECT_EQ(first_shape(*loaded).points().back(), (nd::Vec<3>{4, 5, 2}));
  EXPECT_TRUE(refused(R"("shapes": {"s": {"type": "heightfield", "heights": [[0, 0], [0]], "spacing": 1}})",
                      "shapes.s.heights[1]: expected a list of 2"));
}

}  // namespace
}  // namespace tumble::io::test
