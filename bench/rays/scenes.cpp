// Seeded scenes: scattered shapes, a dense stack and a terrain, under long, short and fanned rays.
#include "bench.hpp"
#include "support/random.hpp"

namespace tumble::bench {
namespace {

using core::TUMBLE_DIM::Random;

constexpr int ray_count = 32768;

Vec vec(float x, float y, float z) {
  Vec v = Vec::all(z);
  v.x = x;
  v.y = y;
  return v;
}

Object random_object(Random& random, const Vec& position, bool dynamic) {
  Object object{Object::Kind(random.below(4)), dynamic, position, random.rotation()};
  object.half = Vec::all(0.4f) + random.vec(0.15f);
  if (object.kind == Object::Capsule) object.half.x /= 2;
  for (int i = 0; object.kind == Object::Hull && i < (dim == 2 ? 7 : 14); ++i) {
    object.points.push_back(random.direction() * 0.6f);
  }
  return object;
}

/// Of a cell in a square or a cube that is filled row by row.
Vec grid_place(int index, int side) {
  const int row = index / side, layer = row / side;
  return vec(float(index % side), float(row % side), float(layer));
}

/// One object to a cell, in no order, each too far from the next to touch. Returns half the width of it all.
float scatter(Scene& scene, Random& random, int side) {
  constexpr float cell = 3;
  const int count = dim == 2 ? side * side : side * side * side;
  const float half = cell * float(side) / 2;
  for (int i = 0; i < count; ++i) {
    const Vec corner = grid_place(i, side) * cell;
    const Vec position = corner + Vec::all(cell / 2 - half) + random.vec(0.5f);
    scene.objects.push_back(random_object(random, position, i % 4 == 0));
    std::swap(scene.objects.back(), scene.objects[random.below(uint32_t(i + 1))]);
  }
  return half;
}

Scene scattered(const char* name, int side, float length, int rays_per_origin) {
  Scene scene{name};
  Random random(1);
  const float half = scatter(scene, random, side);
  Vec origin;
  for (int i = 0; i < ray_count; ++i) {
    if (i % rays_per_origin == 0) origin = random.vec(half);
    scene.rays.push_back({origin, random.direction() * length});
  }
  return scene;
}

/// A wall or a block of dynamic boxes, shot at from all around.
Scene stack() {
  Scene scene{"stack"};
  Random random(2);
  constexpr int side = dim == 2 ? 64 : 16;
  constexpr float cell = 1.05f, half = cell * side / 2;
  for (int i = 0; i < 4096; ++i) {
    const Vec corner = grid_place(i, side) * cell;
    scene.objects.push_back({Object::Box, true, corner - Vec::all(half), {}, Vec::all(0.5f)});
  }
  for (int i = 0; i < ray_count; ++i) {
    const Vec origin = random.direction() * (3 * half);
    scene.rays.push_back({origin, (random.vec(half) - origin) * 2});
  }
  return scene;
}

/// Hills, under rays that slant down from above.
Scene terrain() {
  Scene scene{"terrain"};
  Random random(3);
  constexpr uint32_t columns = dim == 2 ? 10001 : 257, rows = dim == 2 ? 1 : columns;
  constexpr uint32_t middle_column = columns / 2, middle_row = rows / 2;
  for (uint32_t i = 0; i < columns * rows; ++i) {
    const uint32_t column = i % columns, row = i / columns;
    const auto x = float(column) - float(middle_column), z = float(row) - float(middle_row);
    scene.ground.push_back(vec(x, float(3 * exact::sin(x * 0.21) * exact::cos(z * 0.17) + exact::sin(x * 0.9)), z));
    if (column + 1 == columns || row + 1 == rows) continue;
    scene.triangles.push_back({i, i + columns, i + 1});
    scene.triangles.push_back({i + 1, i + columns, i + columns + 1});
  }
  for (int i = 0; i < ray_count; ++i) {
    Vec origin = random.vec(0.4f * columns), direction = random.direction();
    origin.y = random.between(5, 15);
    direction.y = -std::abs(direction.y);
    scene.rays.push_back({origin, direction * 100});
  }
  return scene;
}

}  // namespace

std::vector<Scene> make_scenes() {
  constexpr int large = dim == 2 ? 100 : 22, small = dim == 2 ? 15 : 6;
  return {scattered("long", large, 100, 1),
          scattered("short", large, 3, 1),
          scattered("fans", large, 30, 256),
          scattered("small", small, 100, 1),
          stack(),
          terrain()};
}

}  // namespace tumble::bench
