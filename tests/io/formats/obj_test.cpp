// The OBJ reader.
#include <gtest/gtest.h>

#include <filesystem>
#include <iterator>
#include <sstream>

#include "failure.hpp"
#include "mesh/mesh.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

const char* const three_vertices = "v 0 0 0\nv 1.5 0 0\nv 0 2 0\n";

std::string obj_refusal(const std::string& text) {
  return guarded<Mesh>("m", [&] { return obj_file_of(text); }).error();
}

TEST(Obj, EverySpellingGivesTheSameTriangle) {
  for (const char* text : {
           "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nf 1 2 3",
           "\xef\xbb\xbfv 0 0 0\r\nv 1.5 0 0\r\n\r\nv 0 2 0\r\nf 1 2 3\r\n",
           "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nfo 1 2 \\\n 3",
           "g a \\\n b\nv 0 0 0\nv 1.5 0 0\nv 0 2 0\nf 1 2\nf 1 2 3",
           "v 0 0 0\rv 1.5 0 0\rv 0 2 0\rf -3 -2 -1\r",
           "mtllib C:\\absent\\\n v\t0 .0 0. 1\nv +15e-1 0 0 1 0.5 0 # Coloured.\nv 0 \\\n 2 0\nf 1 2 \\\r\n 3 # End.",
           "f 1/1/1 2//1 3/1\no a\ng b\nusemtl c\ns off\nvt 0 0\nvn 0 0 1\nv 0 0 0\nv 1.5 0 0\nv 0 2 0\nl 1 2\n",
       }) {
    const Mesh mesh = obj_file_of(text);
    EXPECT_EQ(mesh.vertices, (std::vector<nd::Vec<3, double>>{{0, 0, 0}, {1.5, 0, 0}, {0, 2, 0}})) << text;
    EXPECT_EQ(mesh.triangles, (std::vector<Triangle>{{0, 1, 2}})) << text;
  }
}

TEST(Obj, AFaultHasItsLine) {
  const std::string start = three_vertices;
  EXPECT_EQ(obj_refusal(start + "v 1,5 0 0"), R"(m: line 4: "1,5" is not a finite number)");
  EXPECT_EQ(obj_refusal(start + "v nan 0 0"), R"(m: line 4: "nan" is not a finite number)");
  EXPECT_EQ(obj_refusal(start + "v 1e50 0 0"), "m: line 4: 1e50 is too large for a 32-bit float");
  EXPECT_EQ(obj_refusal(start + "v 1 2"), "m: line 4: a vertex needs 3 numbers");
  EXPECT_EQ(obj_refusal(start + "V 1 2 3"), R"(m: line 4: unknown statement "V")");
  EXPECT_EQ(obj_refusal(start + "f 1 2 3\nf1 3 2"), R"(m: line 5: unknown statement "f1")");
  EXPECT_EQ(obj_refusal(start + "f 1 2 x"), R"(m: line 4: "x" is not a vertex index)");
  for (const std::string index : {"0", "4", "-4"}) {
    EXPECT_EQ(obj_refusal(start + "f 1 2 " + index + "\nf 1 2 3"),
              "m: line 4: there is no vertex " + index + " among 3, counted from 1");
  }
  EXPECT_EQ(obj_refusal(start), "m: there are no faces in it; is it an OBJ file?");
}

TEST(Obj, AConcaveFaceKeepsItsAreaAndWinding) {
  const std::vector<nd::Vec<2>> comb{{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                     {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
  const std::vector<nd::Vec<2>> dart{{0, 0}, {4, 1}, {0, 2}, {1, 1}};
  for (const auto& [outline, area] : {std::pair{comb, 11.0f}, std::pair{dart, 3.0f}}) {
    const size_t count = outline.size();
    for (size_t way = 0; way < 6 * count; ++way) {
      const int axis = int(way / count % 3);
      const float side = way < 3 * count ? 1 : -1;
      Mesh mesh;
      std::vector<uint32_t> corners;
      for (size_t i = 0; i < count; ++i) {
        nd::Vec<3, double>& vertex = mesh.vertices.emplace_back();
        vertex[(axis + 1) % 3] = outline[i].x;
        vertex[(axis + 2) % 3] = outline[i].y * side;
        corners.push_back(uint32_t((i + way) % count));
      }
      add_face(mesh, corners);
      double total = 0;
      for (const auto& [a, b, c] : mesh.triangles) {
        const double part =
            cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])[axis] * side;
        EXPECT_GE(part, 0);
        total += part / 2;
      }
      EXPECT_EQ(total, area);
    }
  }
}

TEST(Obj, ReadsEveryRealFile) {
  const char* const folder = "../shared/data/meshes";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "there is no " << folder;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".obj") continue;
    const std::string text = read_file(entry.path().string());
    size_t vertices = 0;
    size_t triangles = 0;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream stream(line);
      const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
      if (!words.empty() && words[0] == "v") ++vertices;
      if (!words.empty() && words[0] == "f") triangles += words.size() - 3;
    }
    const Mesh mesh = obj_file_of(text);
    EXPECT_EQ(mesh.vertices.size(), vertices) << entry.path();
    EXPECT_EQ(mesh.triangles.size(), triangles) << entry.path();
  }
}

}  // namespace
}  // namespace tumble::io
