// A small file of each format, with parts to replace.
#pragma once

#include <functional>

#include "io/import/support.hpp"

namespace tumble::io::test {

/// A level of 3 by 2 cells, with two walls and water below, and a crate on the first wall.
struct Ldtk {
  std::string layout = "Free";
  std::string columns = "3";
  std::string cells = "0,0,0,1,1,2";
  std::string more_levels{};

  [[nodiscard]] std::string level() const {
    return R"({"identifier": "One", "worldX": 0, "worldY": 0, "pxWid": 48, "pxHei": 32, "layerInstances": [
        {"__identifier": "Entities", "__type": "Entities", "layerDefUid": 1, "entityInstances": [
          {"__identifier": "Crate", "px": [8, 16], "__pivot": [0.5, 1], "width": 8, "height": 8,
           "fieldInstances": [{"__identifier": "mass", "__value": 5}, {"__identifier": "loot", "__value": null}]}]},
        {"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 2, "__gridSize": 16, "__cHei": 2, "__cWid": )" +
           columns + R"(, "intGridCsv": [)" + cells + "]}]}";
  }

  [[nodiscard]] std::string text() const {
    return R"({"defs": {"layers": [{"uid": 1, "__type": "Entities", "identifier": "Entities"},
        {"uid": 2, "__type": "IntGrid", "identifier": "Collisions", "gridSize": 16,
         "intGridValues": [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "water"}]}]},
        "worldLayout": ")" +
           layout + R"(", "levels": [)" + level() + more_levels + "]}";
  }
};

/// Of a cube from 0 to 1. Its bottom comes first.
inline std::vector<std::array<float, 9>> cube_triangles() {
  constexpr int faces[6][4] = {{0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  std::vector<std::array<float, 9>> triangles;
  for (const auto& face : faces) {
    for (const int second : {1, 2}) {
      const int corners[3] = {face[0], face[second], face[second + 1]};
      std::array<float, 9>& numbers = triangles.emplace_back();
      for (size_t i = 0; i < 9; ++i) numbers[i] = float(corners[i / 3] >> (i % 3) & 1);
    }
  }
  return triangles;
}

inline std::string stl_text(const std::string& name = "cube", size_t first_triangle = 0, double x = 0) {
  std::string text = "solid " + name + "\n";
  const auto triangles = cube_triangles();
  for (const auto& numbers : std::span(triangles).subspan(first_triangle)) {
    text += " facet normal 0 0 0\n  outer loop\n";
    for (size_t i = 0; i < 9; ++i)
      text += (i % 3 == 0 ? "   vertex " : " ") + std::to_string(numbers[i] + (i % 3 == 0 ? x : 0)) +
              (i % 3 == 2 ? "\n" : "");
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid " + name + "\n";
}

inline std::string stl_binary(std::string header = "", uint32_t count = 12) {
  header.resize(80, ' ');
  header += bytes_of<uint32_t>({count});
  for (const auto& numbers : cube_triangles())
    header += std::string(12, '\0') + bytes_of<float>({numbers.begin(), numbers.end()}) + std::string(2, '\0');
  return header;
}

/// The cube as mesh 0.
inline std::string cube_gltf(const std::string& nodes, const std::string& extensions = "") {
  return R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 432, "uri": "data:;base64,)" +
         to_base64(bytes_of(cube_triangles())) + R"("}], "bufferViews": [{"buffer": 0, "byteLength": 432}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [)" +
         nodes + R"(], "extensions": {)" + extensions + "}}";
}

/// A floor, a ball on a hinge above it, a trigger, and a crate from the mesh.
inline std::string khr_gltf() {
  return cube_gltf(
      R"({"name": "Floor", "translation": [0, -0.5, 0], "scale": [20, 1, 20], "extensions": {"KHR_physics_rigid_bodies":
           {"collider": {"geometry": {"shape": 0}, "physicsMaterial": 0, "collisionFilter": 0}}}},
         {"name": "Bob", "translation": [2, 5, 0], "children": [2], "extensions": {"KHR_physics_rigid_bodies":
           {"motion": {"mass": 3}, "collider": {"geometry": {"shape": 1}, "collisionFilter": 1}}}},
         {"translation": [-2, 0, 0]},
         {"name": "Pivot", "translation": [0, 5, 0], "extensions": {"KHR_physics_rigid_bodies":
           {"joint": {"connectedNode": 2, "joint": 0}}}},
         {"name": "Goal", "translation": [-5, 1, 0], "extensions": {"KHR_physics_rigid_bodies":
           {"trigger": {"geometry": {"shape": 1}}}}},
         {"name": "Crate", "mesh": 0, "translation": [5, 1, 0], "extensions": {"KHR_physics_rigid_bodies":
           {"motion": {"linearVelocity": [0, -1, 0]}, "collider": {"geometry": {"node": 5, "convexHull": true}}}}},
         {"name": "Trim", "mesh": 0})",
      R"("KHR_implicit_shapes": {"shapes": [{"type": "box"}, {"type": "sphere", "sphere": {"radius": 0.25}}]},
         "KHR_physics_rigid_bodies": {
           "physicsMaterials": [{"name": "Ice", "dynamicFriction": 0.05, "frictionCombine": "minimum"}],
           "collisionFilters": [{"collisionSystems": ["land"]}, {"notCollideWithSystems": ["land"]}],
           "physicsJoints": [{"limits": [{"linearAxes": [0, 1, 2], "min": 0, "max": 0},
                                         {"angularAxes": [0, 1], "min": 0, "max": 0}]}]})");
}

/// A crate that is made of its child, and a static floor.
inline std::string omi_gltf() {
  return cube_gltf(
      R"({"name": "Crate", "translation": [0, 3, 0], "children": [1], "extensions": {"OMI_physics_body":
           {"motion": {"type": "dynamic", "mass": 7}}}},
         {"translation": [0, 1, 0], "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}},
         {"name": "Floor", "scale": [9, 1, 9], "translation": [-4, -1, -4], "extensions": {"OMI_physics_body":
           {"collider": {"shape": 1}}}})",
      R"("OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [1, 2, 1]}},
                                          {"type": "trimesh", "trimesh": {"mesh": 0}}]})");
}

inline std::string svg(const std::string& content, const std::string& attributes = "") {
  return "<?xml version='1.0'?>\n<svg xmlns='http://www.w3.org/2000/svg' " + attributes + ">" + content + "</svg>";
}

/// In grey and alpha of 8 bits each, and not compressed. The reader heeds no checksums.
inline std::string png(int width, int height, const std::function<std::array<int, 2>(int, int)>& pixel) {
  const auto big_endian = [](size_t number) {
    return std::string{char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
  };
  const auto chunk = [&](const std::string& type, const std::string& data) {
    return big_endian(data.size()) + type + data + big_endian(0);
  };
  std::string packed = "\x78\x01";
  for (int y = 0; y < height && pixel; ++y) {
    const auto size = uint16_t(1 + 2 * width);
    packed += char(y + 1 == height) + bytes_of<uint16_t>({size, uint16_t(~size)}) + '\0';
    for (int x = 0; x < width; ++x) packed += {char(pixel(x, y)[0]), char(pixel(x, y)[1])};
  }
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR", big_endian(size_t(width)) + big_endian(size_t(height)) + std::string("\x08\x04\0\0\0", 5)) +
         chunk("IDAT", packed + big_endian(0)) + chunk("IEND", "");
}

/// Opaque from a quarter of its size to a half, around its middle.
inline std::string ring_png(int size) {
  return png(size, size, [=](int x, int y) {
    const double reach = std::hypot(x + 0.5 - size / 2.0, y + 0.5 - size / 2.0) / size;
    return std::array{90, reach > 0.25 && reach < 0.5 ? 255 : 0};
  });
}

}  // namespace tumble::io::test
