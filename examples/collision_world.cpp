// A game that moves its own bodies, and only asks what overlaps. It links no dynamics.
#include <cstdio>
#include <tumble/2d.hpp>

using namespace tumble::d2;

int main() {
  CollisionWorld world;
  const uint64_t coins = world.add_layer("coins");
  for (int i = 1; i <= 5; ++i)
    world.add_body({.position = {2.0 * i, 0}}).add_collider(Shape::ball(0.3f), {.category = coins});

  Body player = world.add_body();
  player.add_collider(Shape::capsule(0.4f, 1));

  int collected = 0;
  world.on_sensor_enter(
      [&](const SensorEvent& touch) {
        touch.body_b.remove();
        ++collected;
      },
      {.body = player, .other_mask = coins});

  for (int frame = 0; frame < 120; ++frame) {
    player.set_position({0.1 * frame, 0});
    world.step();
  }
  std::printf("Collected %d coins.\n", collected);
  return collected == 5 ? 0 : 1;
}
