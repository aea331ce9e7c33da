// What collides in a model: by its physics, by its names, or as a whole.
#include "io/import/samples.hpp"

namespace tumble::io::test {
namespace {

class ModelBodies : public Import {
 protected:
  /// Each body's name, and the type of each of its shapes.
  std::string bodies(const std::string& nodes) {
    std::string found;
    const auto world = load<3>("level.gltf", cube_gltf(nodes));
    for (const nd::Body<3>& body : world.bodies()) {
      found += (found.empty() ? "" : ", ") + body.name() + (body.type() == BodyType::Dynamic ? " moves" : "");
      for (const auto& collider : body.colliders())
        found += collider.shape().type() == ShapeType::Mesh ? " mesh" : " hull";
    }
    return found;
  }

  static std::string nodes(std::initializer_list<std::string> names) {
    std::string text;
    for (const std::string& name : names)
      text += std::string(text.empty() ? "" : ",") + R"({"mesh": 0, "name": ")" + name + "\"}";
    return text;
  }

  static double height_at(const nd::World<3>& world, double x, double z = 0.5) {
    const auto hit = world.cast_ray({{x, 50, z}, {0, -1, 0}});
    return hit ? hit->point.y : -1;
  }
};

TEST_F(ModelBodies, KhrPhysicsGivesBodiesMaterialsFiltersTriggersAndJoints) {
  auto world = load<3>("rig.gltf", khr_gltf());
  EXPECT_FALSE(world.find_body("Trim"));
  const nd::Collider<3> floor = world.find_body("Floor").colliders().at(0);
  EXPECT_EQ(floor.shape().size(), (nd::Vec<3>{20, 1, 20}));
  EXPECT_EQ(floor.friction(), 0.05f);
  EXPECT_TRUE(world.find_body("Goal").colliders().at(0).sensor());
  const nd::Body<3> bob = world.find_body("Bob"), crate = world.find_body("Crate");
  EXPECT_EQ(bob.mass(), 3);
  EXPECT_EQ(bob.colliders().at(0).mask() & floor.category(), 0U);
  EXPECT_NEAR(crate.mass(), 1000, 0.1);
  EXPECT_EQ(crate.velocity().y, -1);
  ASSERT_EQ(world.joints().size(), 1U);
  EXPECT_EQ(world.joints()[0].type(), JointType::Hinge);
  double lowest = 5;
  for (int step = 0; step < 120; ++step) {
    world.step();
    EXPECT_NEAR(length(bob.position() - nd::Position<3>{0, 5, 0}), 2, 0.01);
    lowest = std::min(lowest, bob.position().y);
  }
  EXPECT_NEAR(lowest, 3, 0.01);
  EXPECT_NEAR(crate.position().y, 0, 0.01);
}

TEST_F(ModelBodies, OmiPhysicsPutsAChildsShapeOnItsBody) {
  auto world = load<3>("rig.gltf", omi_gltf());
  for (int step = 0; step < 120; ++step) world.step();
  EXPECT_EQ(world.find_body("Crate").mass(), 7);
  EXPECT_NEAR(world.find_body("Crate").position().y, 0, 0.01);
  EXPECT_EQ(load<3>("rig.gltf", khr_gltf(), {.shape = ImportShape::Hull}).bodies().size(), 1U);
}

TEST_F(ModelBodies, SuffixesAndPrefixesSayWhatCollides) {
  EXPECT_EQ(bodies(nodes({"Wall-col", "Door-colonly.001", "Rock-convcolonly", "Crate-rigid", "Fog-noimp", "Grass"})),
            "Wall mesh, Door.001 mesh, Rock hull, Crate moves hull");
  EXPECT_EQ(bodies(nodes({"Arch", "UCX_Arch_01", "UCX_Arch_02", "Floor"})), "Arch hull hull, Floor mesh");
  EXPECT_EQ(bodies(R"({"name": "Town-col", "children": [1, 2]}, )" + nodes({"House", "Sign-noimp"})), "Town mesh");
}

TEST_F(ModelBodies, APlainLevelKeepsItsNodesNames) {
  const auto world =
      load<3>("level.gltf", cube_gltf(nodes({"Floor"}) + R"(, {"mesh": 0, "name": "Door", "translation": [3, 0, 0]})"));
  EXPECT_EQ(world.cast_ray({{3.5, 5, 0.5}, {0, -1, 0}}).value().collider.name(), "Door");
}

TEST_F(ModelBodies, CompressedMeshesAreUnpacked) {
  for (const std::string name : {"draco", "meshopt"}) {
    const Result<ImportedScene> scene = import_scene("acceptance/inputs/steps_" + name + ".glb");
    ASSERT_TRUE(scene) << scene.error();
    const auto loaded = load_world<3>(scene->file);
    for (const int step : {0, 1, 2}) EXPECT_NEAR(height_at(loaded->world, 2 * step, 0), step + 1, 0.01) << name;
  }
}

TEST_F(ModelBodies, ACrateWithNoBottomHasItsWholeVolume) {
  for (const double scale : {0.01, 1.0, 50.0}) {
    const auto world = load<3>("crate.stl", stl_text("crate", 2), {.scale = scale, .body_type = BodyType::Dynamic});
    EXPECT_NEAR(colliders_of(world).at(0).shape().volume() / (scale * scale * scale), 1, 0.02);
  }
}

TEST_F(ModelBodies, AFarModelKeepsItsEdges) {
  const double x = 4e6 + 0.11;
  const auto world = load<3>("far.stl", stl_text("far", 0, x));
  EXPECT_EQ(height_at(world, x - 0.002), -1);
  EXPECT_NEAR(height_at(world, x + 0.002), 1, 1e-4);
}

TEST_F(ModelBodies, AnStlIsTextOrBinaryAsToolsWriteIt) {
  std::string shouted = stl_text();
  for (char& letter : shouted) letter = letter == '\n' ? '\r' : char(std::toupper(letter));
  const std::string unended = stl_text().substr(0, stl_text().rfind("endsolid"));
  for (const std::string& bytes : {stl_text(), "\xef\xbb\xbf" + stl_text(), shouted, unended, stl_binary(),
                                   stl_binary("solid from a CAD program"), stl_binary("", 0), stl_binary() + "\n"}) {
    const nd::Shape<3> shape = colliders_of(load<3>("cube.stl", bytes)).at(0).shape();
    EXPECT_EQ(shape.triangles().size(), 12U);
    EXPECT_EQ(shape.points().size(), 8U);
  }
}

TEST_F(ModelBodies, AFaultNamesItsPlaceAndCause) {
  EXPECT_TRUE(refused("cube.stl", stl_binary("", 13), "byte 684: the file is cut short"));
  EXPECT_TRUE(refused("cube.stl", "solid\nfacet outer loop\nvertex 1,5 0 0", "line 3, column 8: expected a number"));
  std::string text = khr_gltf();
  text.replace(text.find(R"("shape": 0)"), 10, R"("shape": 7)");
  EXPECT_TRUE(refused("rig.gltf", text, "geometry.shape: there is no entry 7"));
}

}  // namespace
}  // namespace tumble::io::test
