// How the cost of sensors, forces, bullets, edits and characters grows from one size to ten times that, at the same
// density. Each figure is the least of five runs.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "tumble/2d.hpp"
#include "tumble/3d.hpp"

namespace tumble::bench {
namespace {

#if TUMBLE_DIMENSIONS == 2
using namespace d2;
#else
using namespace d3;
#endif

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// After a few steps in which the pairs are made.
double step_time(World& world, int steps = 20) {
  for (int step = 0; step < 3; ++step) world.step();
  return milliseconds([&] {
           for (int step = 0; step < steps; ++step) world.step();
         }) /
         steps;
}

/// In a strip 20 wide, which is level in 3D.
Position on_grid(int index, double spacing) {
  Position place{spacing * int(index / 20)};
  place[dimensions - 1] = spacing * (index % 20);
  return place;
}

double auras(int count) {
  World world({.gravity = Vec{}, .sleep = false});
  for (int i = 0; i < count; ++i) {
    const Body unit = world.add_body({.position = on_grid(i, 2), .velocity = {float(i % 3) / 4, 0}});
    unit.add_collider(Shape::ball(0.4f));
    unit.add_collider(Shape::ball(5), {.sensor = true});
  }
  return step_time(world);
}

double static_sensors(int count) {
  World world;
  for (int i = 0; i < count; ++i)
    world.add_body({.type = BodyType::Static, .position = on_grid(i, 1)})
        .add_collider(Shape::box(Vec::all(4)), {.sensor = true});
  return step_time(world, 1000);
}

double regions(int count) {
  World world({.gravity = Vec{}, .sleep = false});
  for (int i = 0; i < count; ++i) {
    const Position place = on_grid(i, 3);
    world.add_body({.position = place, .velocity = {0.1f, 0}}).add_collider(Shape::ball(0.2f));
    world.add_force(
        {.type = ForceType::Drag, .region = Bounds{place - Vec::all(1), place + Vec::all(1)}, .linear = 0.01f});
  }
  return step_time(world);
}

double bullets(int count) {
  World world({.gravity = Vec{}});
  world.add_body({.type = BodyType::Static, .position = {0, 130}}).add_collider(Shape::box(Vec::all(200)));
  for (int i = 0; i < count; ++i) {
    world
        .add_body({.position = (dimensions == 2 ? Position{0.3 * int(i / 10), 0} : on_grid(i / 10, 0.3)) +
                               Vec{0, float(i % 10) * (-0.3f)},
                   .velocity = {0, 300},
                   .bullet = true})
        .add_collider(Shape::ball(0.05f));
  }
  return step_time(world);
}

double colliders(int count) {
  World world({.gravity = Vec{}});
  const Shape shape = Shape::box(Vec::all(1));
  return milliseconds([&] {
    const Body body = world.add_body();
    for (int i = 0; i < count; ++i) body.add_collider(shape, {.position = on_grid(i, 1) - Position{}});
    body.set_velocity({1, 0});
  });
}

double names(int count) {
  World world;
  std::vector<std::string> all;
  all.reserve(size_t(count));
  for (int i = 0; i < count; ++i) world.add_body({.name = all.emplace_back("body " + std::to_string(i))});
  return milliseconds([&] {
    for (const std::string& name : all) static_cast<void>(world.find_body(name));
  });
}

/// Hills with cells of 0.25 m under places that `on_ground` gives.
Collider add_terrain(World& world, int count) {
  const int columns = 8 * (dimensions == 2 ? count : count / 20) + 40, rows = dimensions == 2 ? 1 : 200;
  std::vector<float> heights(size_t(columns) * rows);
  for (size_t i = 0; i < heights.size(); ++i) {
    const int row = int(i) / columns, column = int(i) % columns;
    heights[i] = 0.3f * std::sin(float(column) / 7) * std::cos(float(row) / 9);
  }
  return world.add_body({.type = BodyType::Static})
      .add_collider(*Shape::heightfield(heights, {.spacing = 0.25f, .columns = columns}));
}

Position on_ground(int index, float height) {
  Position place = dimensions == 2 ? Position{2.0 * index, 0} : on_grid(index, 2) + Vec::all(1);
  place.x += 2;
  place.y = height;
  return place;
}

double terrain_edits(int count) {
  World world;
  const Collider terrain = add_terrain(world, count);
  for (int i = 0; i < count; ++i)
    world.add_body({.position = on_ground(i, 0.6f), .awake = false}).add_collider(Shape::box(Vec::all(0.5f)));
  world.step();
  return milliseconds([&] {
    terrain.set_shape(*terrain.shape().with_heights({.columns = 1}, {-0.1f}));
    world.step();
  });
}

double characters(int count) {
  World world;
  add_terrain(world, count);
  for (int i = 0; i < count; ++i) world.add_character({.position = on_ground(i, 1.25f)}).set_wanted_velocity({3, 0});
  step_time(world);
  return step_time(world);
}

void measure(const char* name, int count, double (*scene)(int)) {
  double least[2] = {1e9, 1e9};
  for (int run = 0; run < 10; ++run)
    least[run % 2] = std::fmin(least[run % 2], scene(run % 2 == 0 ? count : 10 * count));
  std::printf("%-16s %5d: %8.4f ms  %6d: %8.4f ms  %5.1f times\n", name, count, least[0], 10 * count, least[1],
              least[1] / least[0]);
}

}  // namespace
}  // namespace tumble::bench

int main() {
  using namespace tumble::bench;
  measure("auras", 600, auras);
  measure("static sensors", 500, static_sensors);
  measure("regions", 200, regions);
  measure("bullets", 200, bullets);
  measure("colliders", 200, colliders);
  measure("names", 500, names);
  measure("terrain edit", 200, terrain_edits);
  measure("characters", 40, characters);
}
