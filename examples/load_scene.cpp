// Loads a scene file and runs it with its scripted actions.
#include <cstdio>
#include <tumble/3d.hpp>
#include <tumble/io/scene.hpp>

using namespace tumble::d3;

int main() {
  auto loaded = io::load_world<3>("scenes/dominoes_3d.json");
  if (!loaded) {
    std::puts(loaded.error().c_str());
    return 1;
  }
  auto& [world, scene] = *loaded;

  const Body last = world.find_body("domino 39");
  while (last.position().y > 0.4) {
    if (!scene.apply_actions(world) || world.step_count() == 1200) return 1;
    world.step();
  }
  std::printf("The last domino fell after %.1f s.\n", double(world.step_count()) / 60);
}
