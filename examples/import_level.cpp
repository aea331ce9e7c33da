// Imports a Tiled map, and lets its boulder roll into its goal.
#include <cstdio>
#include <tumble/2d.hpp>
#include <tumble/io/import.hpp>

using namespace tumble::d2;

int main() {
  const auto level = io::import_scene("examples/level.tmx");
  if (!level) {
    std::puts(level.error().c_str());
    return 1;
  }
  for (const std::string& line : level->taken) std::puts(line.c_str());

  World world;
  if (!io::add_scene(world, level->file)) return 1;

  const Collider goal = world.find_body("goal").colliders()[0];
  while (goal.sensor_overlaps().empty()) {
    if (world.step_count() == 600) return 1;
    world.step();
  }
  std::printf("The boulder reached the goal after %.1f s.\n", double(world.step_count()) / 60);
}
