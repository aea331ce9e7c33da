// What shattering costs beside a step of a pile, and a crater in a large level beside one in a small level.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "support/random.hpp"
#include "tumble/tumble.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using World = nd::World<dim>;
using Shape = nd::Shape<dim>;
using Terrain = nd::Terrain<dim>;

/// The median of so many calls of `work(index)`.
template <class Work>
double milliseconds(int count, const Work& work) {
  std::vector<double> times;
  for (int index = 0; index < count; ++index) {
    const auto start = std::chrono::steady_clock::now();
    work(index);
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Position at(double x, double y, double z) {
  Position place{x, y};
  if (dim == 3) place[dim - 1] = z;
  return place;
}

Shape rock(Random& random) {
  std::vector<Vec> points(dim == 2 ? 8 : 20);
  for (Vec& point : points) point = random.direction() * 0.5f;
  return *Shape::convex(points);
}

double shattering() {
  Random random(1);
  World world;
  std::vector<nd::Body<dim>> rocks;
  rocks.reserve(41);
  for (int i = 0; i < 41; ++i)
    rocks.push_back(world.add_body({.position = at(2 * i, 0, 0)}).add_collider(rock(random)).body());
  return milliseconds(41, [&](int i) { shatter(rocks[size_t(i)], at(2 * i + 0.2, 0, 0), {.pieces = 50}); });
}

/// Of rocks that have just come down in a box.
double pile_step() {
  constexpr int side = dim == 2 ? 30 : 9, layer = dim == 2 ? side : side * side;
  Random random(2);
  World world({.sleep = false});
  Vec room = Vec::all(side + 1);
  room.y = 100;
  world.add_body({.type = BodyType::Static, .position = at(side / 2.0, 49.5, side / 2.0)})
      .add_collider(Shape::hollow_box(room));
  for (int i = 0; i < 1000; ++i) {
    const int level = i / layer, row = i % layer / side;
    world.add_body({.position = at(i % side, level, row)}).add_collider(rock(random));
  }
  for (int step = 0; step < 120; ++step) world.step();
  return milliseconds(61, [&](int /*index*/) { world.step(); });
}

/// With the step after it. The level's top lies near `height`, and it is at least 30 m long and deep.
double crater(const Shape& level, double height) {
  World world;
  const nd::Collider<dim> ground = world.add_body({.type = BodyType::Static}).add_collider(level);
  const Shape blast = Shape::ball(2);
  world.step();
  return milliseconds(dim == 2 ? 21 : 49, [&](int i) {
    const int row = i / 7;
    Terrain::dig(ground, blast, {at(3 + 4 * (dim == 2 ? i : i % 7), height, 3 + 4 * row)});
    world.step();
  });
}

/// Of cells 0.5 m wide.
double grid_crater(double cells) {
  constexpr int rows = 40;
  const int side = int(dim == 2 ? cells / rows : std::sqrt(cells / rows));
  return crater(*Terrain::grid({1}, {side, rows, dim == 2 ? 1 : side, Vec::all(0.5f)}), rows / 2.0);
}

#if TUMBLE_DIMENSIONS == 2
double outline_crater(int edges) {
  std::vector<Vec> hills{{0.25f * float(edges), 0}, {0, 0}};
  for (int i = 0; i < edges; ++i) hills.push_back({0.25f * float(i), 20 + std::sin(float(i) / 5)});
  return crater(*Terrain::outlines({hills}), 20);
}
#endif

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

int main() {
  using namespace tumble::core::TUMBLE_DIM;
  std::printf("ms to shatter a rock into 50: %.3f, and to step a pile of 1,000: %.3f\n", shattering(), pile_step());
  std::printf("ms a crater among 160,000 cells: %.3f, and among 16 million: %.3f\n", grid_crater(1.6e5),
              grid_crater(1.6e7));
#if TUMBLE_DIMENSIONS == 2
  std::printf("ms a crater among 1,000 edges: %.3f, and among 100,000: %.3f\n", outline_crater(1000),
              outline_crater(100'000));
#endif
}
