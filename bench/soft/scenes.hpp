// The scenes of the benchmark of soft bodies. bench/web/soft.ts has the same.
#pragma once

#include <cmath>

#include "engine.hpp"

namespace tumble::bench {

struct SoftScene {
  int soft_bodies = 1;
  int wearers = 0;
  /// Of each soft body's grid.
  int side = 0;
  int axes = 2;
};

/// `place(u, v)` gives a vertex, for u and v from 0 to 1.
template <class Place>
Sheet make_sheet(int side, const Place& place) {
  Sheet sheet{.side = side};
  const auto columns = uint32_t(side);
  for (uint32_t index = 0; index < columns * columns; ++index) {
    const uint32_t i = index % columns, k = index / columns;
    sheet.vertices.push_back(place(float(i) / float(side - 1), float(k) / float(side - 1)));
    if (i + 1 == columns || k + 1 == columns) continue;
    sheet.triangles.push_back({index, index + columns, index + 1});
    sheet.triangles.push_back({index + 1, index + columns, index + columns + 1});
  }
  return sheet;
}

/// A level square with a vertex every 3 cm swings from one edge.
inline SoftScene add_cloth(SoftEngine& engine, int times) {
  const int side = int(128 * std::sqrt(times));
  const float width = 0.03f * float(side - 1);
  engine.add_cloth(make_sheet(side, [&](float u, float v) { return Vec{u - 0.5f, 0.32f, v - 0.5f} * width; }));
  return {.side = side};
}

inline SoftScene add_capes(SoftEngine& engine, int times) {
  for (int index = 0; index < 100 * times; ++index) {
    const int row = index / 10;
    const Vec center{12.0f * float(index % 10), 0, 12.0f * float(row)};
    engine.add_wearer(center);
    engine.add_cloth(make_sheet(16, [&](float u, float v) {
      const float angle = 2 * (u - 0.5f), radius = 0.28f + 0.2f * v;
      return center + Vec{radius * std::sin(angle), 0.55f - 1.1f * v, -radius * std::cos(angle)};
    }));
  }
  return {.soft_bodies = 100 * times, .wearers = 100 * times, .side = 16};
}

/// Each speeds up, runs in a curve and slows down, and bobs as it goes.
inline void move_wearers(SoftEngine& engine, const SoftScene& scene, int step) {
  for (int wearer = 0; wearer < scene.wearers; ++wearer) {
    const float time = float(step) / 60, spin = 1.5f + 0.01f * float(wearer % 100), speed = 2 - 2 * std::cos(2 * time);
    engine.move_wearer(wearer, Vec{std::sin(spin * time), 0.1f * std::sin(12 * time), std::cos(spin * time)} * speed,
                       spin);
  }
}

inline SoftScene add_cubes(SoftEngine& engine, int times) {
  const int across = int(std::ceil(std::sqrt(200 * times))), columns = 64 * int(std::ceil(std::sqrt(times)));
  std::vector<float> heights;
  for (int row = 0; row < columns; ++row) {
    for (int column = 0; column < columns; ++column)
      heights.push_back(0.4f * std::sin(float(column) / 2.3f) * std::cos(float(row) / 2.9f));
  }
  engine.add_terrain(heights, columns);
  for (int index = 0; index < 200 * times; ++index) {
    const int row = index / across;
    engine.add_cube({4 + 3.7f * float(index % across), 1.5f, 4 + 3.7f * float(row)});
  }
  return {.soft_bodies = 200 * times, .side = cube_side, .axes = 3};
}

}  // namespace tumble::bench
