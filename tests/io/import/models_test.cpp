// OBJ and glTF models: their transforms and buffers, and the shapes that they become.
#include "io/import/support.hpp"

namespace tumble::io::test {
namespace {

using Vec = nd::Vec<3>;
using Corners = std::vector<std::array<Vec, 3>>;

/// A glTF file of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), with parts to replace.
struct Gltf {
  std::string bytes = bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  std::string views = R"({"buffer": 0, "byteLength": 36})";
  std::string accessors = R"({"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"})";
  std::string primitive = R"("attributes": {"POSITION": 0})";
  std::string nodes = R"({"mesh": 0})";
  std::string more = R"("images": [{"uri": "absent.png"}])";
  std::optional<std::string> uri{};

  /// Adds an accessor with a view of its own.
  void append(const std::string& data, const std::string& accessor) {
    accessors += R"(, {"bufferView": )" + std::to_string(std::ranges::count(views, '{')) + ", " + accessor + "}";
    views += R"(, {"buffer": 0, "byteOffset": )" + std::to_string(bytes.size()) + R"(, "byteLength": )" +
             std::to_string(data.size()) + "}";
    bytes += data;
  }

  [[nodiscard]] std::string text() const {
    const std::string source = uri.value_or("data:application/gltf-buffer;base64," + to_base64(bytes));
    return R"({"asset": {"version": "2.0"}, "buffers": [{)" + (source.empty() ? "" : R"("uri": ")" + source + "\", ") +
           R"("byteLength": )" + std::to_string(bytes.size()) + R"(}], "bufferViews": [)" + views +
           R"(], "accessors": [)" + accessors + R"(], "meshes": [{"primitives": [{)" + primitive +
           R"(}]}], "nodes": [)" + nodes + "], " + more + "}";
  }

  [[nodiscard]] std::string glb() const {
    std::string json = Gltf{.uri = ""}.text();
    json.append(3 - (json.size() + 3) % 4, ' ');
    return "glTF" + bytes_of<uint32_t>({2, uint32_t(28 + json.size() + bytes.size()), uint32_t(json.size())}) + "JSON" +
           json + bytes_of<uint32_t>({uint32_t(bytes.size()), 0x004e4942}) + bytes;
  }
};

const Corners plain = {{Vec{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};

class Models : public Import {
 protected:
  nd::Shape<3> shape(const std::string& name, const std::string& bytes, const ImportOptions& options = {}) {
    world = load<3>(name, bytes, options);
    return colliders_of(world).at(0).shape();
  }

  testing::AssertionResult gives(const std::string& bytes, const Corners& wanted, const ImportOptions& options = {}) {
    const nd::Shape<3> mesh = shape("model.gltf", bytes, options);
    if (mesh.triangles().size() != wanted.size()) return testing::AssertionFailure() << mesh.triangles().size();
    for (size_t i = 0; i < 3 * wanted.size(); ++i) {
      const Vec found = mesh.points()[mesh.triangles()[i / 3][i % 3]];
      if (length(found - wanted[i / 3][i % 3]) > 1e-5f) {
        return testing::AssertionFailure() << "corner " << i << " is " << found.x << ", " << found.y << ", " << found.z;
      }
    }
    return testing::AssertionSuccess();
  }

  testing::AssertionResult refuses(const Gltf& file, const std::string& message) {
    return refused("model.gltf", file.text(), message);
  }

  nd::World<3> world;
};

// A prism over an L of area 3, and a vertex that no face uses.
const std::string l_shape =
    "mtllib absent.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
    "v 0 0 1\nv 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 50 50 50\n"
    "f 6 5 4 3 2 1\nf 7 8 9 10 11 12\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n";

TEST_F(Models, AModelIsAMeshAHullOrStoredParts) {
  EXPECT_EQ(shape("l.obj", l_shape).triangles().size(), 20U);
  EXPECT_EQ(world.find_body("l").type(), BodyType::Static);
  EXPECT_NEAR(shape("l.obj", l_shape, {.shape = ImportShape::Hull}).volume(), 3.5, 1e-4);
  EXPECT_NEAR(shape("l.obj", l_shape, {.scale = 2, .body_type = BodyType::Dynamic}).volume(), 24, 0.3);
  EXPECT_EQ(world.find_body("l").type(), BodyType::Dynamic);
  const std::string text = import_text("l.obj", l_shape, {.shape = ImportShape::Parts})->text;
  EXPECT_NE(text.find("\"convex\""), std::string::npos);
  EXPECT_EQ(text.find("triangles"), std::string::npos);
  EXPECT_TRUE(refused("l.obj", l_shape, "no mass", {.shape = ImportShape::Mesh, .body_type = BodyType::Dynamic}));
  EXPECT_TRUE(refused("l.obj", "v 0 0 0\nf 1 2 3\n", "line 2: there is no vertex 3"));
}

TEST_F(Models, TheAccountOfAnObjFileTellsWhatIsNoFace) {
  EXPECT_TRUE(import_text("l.obj", l_shape)->skipped.empty());
  const std::string others = "p 1\nl 1 2\ncstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\n";
  EXPECT_EQ(import_text("l.obj", l_shape + others)->skipped,
            std::vector<std::string>{"3 elements: points, lines, curves or free-form surfaces"});
}

TEST_F(Models, ZUpIsTurnedAndNotMirrored) {
  EXPECT_TRUE(gives(Gltf().text(), {{Vec{0, 0, 0}, {1, 0, 0}, {0, 0, -1}}}, {.z_up = true}));
}

TEST_F(Models, BuffersLieInTheTextBesideItOrInAChunk) {
  EXPECT_TRUE(gives(Gltf().text(), plain));
  EXPECT_TRUE(gives(Gltf().glb(), plain));
  scratch.write("a b+é.bin", Gltf().bytes + "longer than it need be");
  EXPECT_TRUE(gives(Gltf{.uri = "a%20b+%C3%A9.bin"}.text(), plain));
  EXPECT_TRUE(import_text("model.json", "\xef\xbb\xbf" + Gltf().text()));
}

TEST_F(Models, TransformsComposeAndAMirrorKeepsTheFront) {
  const std::string nodes =
      R"({"mesh": 0, "translation": [1, 0, 0], "scale": [2, 3, 1], "rotation": [0, 0, 0.7071068, 0.7071068]},
      {"children": [0], "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]})";
  EXPECT_TRUE(gives(Gltf{.nodes = nodes}.text(), {{Vec{-1, 0, 5}, {2, 0, 5}, {-1, 2, 5}}}));
}

TEST_F(Models, OnlyTheDefaultSceneAndTheChosenNodesAreTaken) {
  const Gltf file{.nodes = R"({"mesh": 0, "scale": [2, 2, 2]}, {"name": "wall-col", "children": [2]}, {"mesh": 0},
                              {"mesh": 0, "name": "trim", "scale": [3, 3, 3]})",
                  .more = R"("scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1, 3]}])"};
  EXPECT_TRUE(gives(file.text(), plain, {.layers = {"*-col"}}));
  EXPECT_TRUE(gives(file.text(), plain, {.skip = {"trim"}}));
}

TEST_F(Models, StripsAndFansKeepTheirWinding) {
  Gltf file;
  file.append(bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}),
              R"("componentType": 5126, "count": 4, "type": "VEC3")");
  file.append(bytes_of<uint8_t>({0, 1, 3, 2}), R"("componentType": 5121, "count": 4, "type": "SCALAR")");
  file.primitive = R"("attributes": {"POSITION": 1}, "mode": 5)";
  EXPECT_TRUE(gives(file.text(), {plain[0], {Vec{1, 0, 0}, {1, 1, 0}, {0, 1, 0}}}));
  file.primitive = R"("attributes": {"POSITION": 1}, "indices": 2, "mode": 6)";
  EXPECT_TRUE(gives(file.text(), {{Vec{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}, {Vec{0, 0, 0}, {1, 1, 0}, {0, 1, 0}}}));
}

TEST_F(Models, PositionsMayBeInterleavedAndQuantized) {
  Gltf file{
      .bytes = bytes_of<int16_t>({9, 0, 0, 0, 9, -32768, 0, 0, 9, 0, 32767, 0}),
      .views = R"({"buffer": 0, "byteLength": 24, "byteStride": 8})",
      .accessors =
          R"({"bufferView": 0, "byteOffset": 2, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC3"})",
      .more = R"("extensionsRequired": ["KHR_mesh_quantization", "KHR_texture_basisu"])"};
  EXPECT_TRUE(gives(file.text(), {{Vec{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}}}));
}

TEST_F(Models, ASparseAccessorChangesABaseOrZeros) {
  Gltf file;
  file.append(bytes_of<uint16_t>({0, 2}), R"("componentType": 5123, "count": 2, "type": "SCALAR")");
  const std::string sparse = R"("componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 2,
      "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 12}}})";
  file.accessors = "{" + sparse;
  EXPECT_TRUE(gives(file.text(), {{Vec{1, 0, 0}, {0, 0, 0}, {0, 1, 0}}}));
  file.accessors = R"({"bufferView": 0, )" + sparse;
  EXPECT_TRUE(refuses(file, "none of its triangles has an area"));
}

TEST_F(Models, MorphsSkinsAndInstancesAreAtRest) {
  const Gltf morphed{.primitive = R"("attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}])",
                     .nodes = R"({"mesh": 0, "weights": [0.5]})"};
  EXPECT_TRUE(gives(morphed.text(), {{Vec{0, 0, 0}, {1.5f, 0, 0}, {0, 1.5f, 0}}}));

  Gltf skinned{.primitive = R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})",
               .nodes = R"({"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 0, 4]})",
               .more = R"("skins": [{"joints": [1], "inverseBindMatrices": 3}])"};
  skinned.append(std::string(12, '\0'), R"("componentType": 5121, "count": 3, "type": "VEC4")");
  skinned.append(bytes_of<uint32_t>({255, 255, 255}),
                 R"("componentType": 5121, "normalized": true, "count": 3, "type": "VEC4")");
  skinned.append(bytes_of<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1}),
                 R"("componentType": 5126, "count": 1, "type": "MAT4")");
  EXPECT_TRUE(gives(skinned.text(), {{Vec{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}}));

  Gltf many{
      .nodes =
          R"({"mesh": 0, "scale": [1, 1, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})"};
  many.append(bytes_of<float>({0, 0, 0, 0, 0, 1}), R"("componentType": 5126, "count": 2, "type": "VEC3")");
  EXPECT_TRUE(gives(many.text(), {plain[0], {Vec{0, 0, 2}, {1, 0, 2}, {0, 1, 2}}}));
}

TEST_F(Models, ASkinIsARagdollAsThickAsItsMesh) {
  // In centimetres under a scaled armature, with its joints listed child first. Each bone wears two square rings.
  std::vector<float> points, weights;
  std::string joints;
  for (int corner = 0; corner < 18; ++corner) {
    const int ring = std::min(corner / 4, 3);
    const float radius = ring < 2 ? 10 : 5, across = corner % 2 == 0 ? radius : -radius;
    points.insert(points.end(), {corner % 4 < 2 ? across : 0, 20 * float(ring + 1), corner % 4 < 2 ? 0 : across});
    joints += std::string{ring < 2 ? '\1' : '\0', '\0', '\0', '\0'};
    weights.insert(weights.end(), {1, 0, 0, 0});
  }
  Gltf file{.primitive = R"("attributes": {"POSITION": 1, "JOINTS_0": 2, "WEIGHTS_0": 3})",
            .nodes = R"({"mesh": 0, "skin": 0}, {"scale": [0.01, 0.01, 0.01], "children": [2]},
                        {"name": "arm", "children": [3]}, {"name": "hand", "translation": [0, 50, 0]})",
            .more = R"("skins": [{"name": "rig", "joints": [3, 2], "inverseBindMatrices": 4}])"};
  file.append(bytes_of(points), R"("componentType": 5126, "count": 18, "type": "VEC3")");
  file.append(joints, R"("componentType": 5121, "count": 18, "type": "VEC4")");
  file.append(bytes_of(weights), R"("componentType": 5126, "count": 18, "type": "VEC4")");
  file.append(bytes_of<float>(
                  {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -50, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}),
              R"("componentType": 5126, "count": 2, "type": "MAT4")");
  const Result<ImportedScene> imported = import_text("rig.gltf", file.text(), {.shape = ImportShape::Ragdoll});
  ASSERT_TRUE(imported) << imported.error();
  const LoadedWorld<3> loaded = *load_world<3>(imported->file);
  const nd::Ragdoll<3> doll = loaded.scene.find_ragdoll(loaded.world, "rig");
  EXPECT_EQ(doll.body(0).name(), "rig/hand");
  EXPECT_NEAR(doll.body(0).colliders()[0].shape().radius(), 0.05, 1e-4);
  EXPECT_NEAR(doll.body(1).colliders()[0].shape().radius(), 0.1, 1e-4);
  EXPECT_NEAR(doll.body(0).position().y, 0.5, 1e-5);
  EXPECT_NEAR(doll.body(0).bounds().max.y, 0.8, 0.01);
  EXPECT_TRUE(refused("plain.gltf", Gltf().text(), "has a skin", {.shape = ImportShape::Ragdoll}));
}

TEST_F(Models, AFaultNamesItsPlaceAndCause) {
  EXPECT_TRUE(
      refuses({.more = R"("extensionsRequired": ["X_new"])"}, "extensionsRequired[0]: it needs the extension X_new"));
  EXPECT_TRUE(refuses({.uri = "gone.bin"}, "buffers[0].uri: gone.bin: cannot open"));
  EXPECT_TRUE(refuses({.views = R"({"buffer": 0, "byteLength": 40})"}, "bufferViews[0]: it runs past the end"));
  EXPECT_TRUE(refuses({.views = R"({"buffer": 0, "byteLength": 35})"}, "accessors[0]: with 3 elements it runs past"));
  EXPECT_TRUE(refuses({.bytes = std::string(36, '\xff')}, "accessors[0]: element 0 is not a finite number"));
  EXPECT_TRUE(refuses({.accessors = R"({"componentType": 5126, "count": 4000000000, "type": "VEC3"})"}, "limit"));
  EXPECT_TRUE(refuses({.nodes = R"({"mesh": 1})"}, "nodes[0].mesh: there is no entry 1"));
  EXPECT_TRUE(refuses({.nodes = R"({"children": [1]}, {"children": [0]})"}, "nodes[0]: its parents form a loop"));
  EXPECT_TRUE(refuses({.primitive = R"("attributes": {"POSITION": 0}, "mode": 1)"}, "no triangles"));
  Gltf file{.primitive = R"("attributes": {"POSITION": 0}, "indices": 1)"};
  file.append(bytes_of<uint32_t>({0, 1, 3}), R"("componentType": 5125, "count": 3, "type": "SCALAR")");
  EXPECT_TRUE(refuses(file, "meshes[0].primitives[0].indices: index 2 names a vertex beyond"));
  EXPECT_TRUE(refused("old.gltf", R"({"asset": {"version": "1.0"}})", "only glTF 2"));
}

TEST_F(Models, NoCutOrChangedByteOfAGlbGoesUnanswered) {
  const std::string whole = Gltf().glb();
  for (size_t at = 0; at < whole.size(); ++at) {
    EXPECT_FALSE(import_text("model.glb", whole.substr(0, at))) << at;
    std::string changed = whole;
    changed[at] = '9';
    const Result<ImportedScene> scene = import_text("model.glb", changed);
    EXPECT_TRUE(scene || scene.error().starts_with(scratch.path("model.glb") + ": ")) << at;
  }
}

}  // namespace
}  // namespace tumble::io::test
