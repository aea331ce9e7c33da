// The scripted game that every language plays: `game DIMENSIONS IN OUT LAST`. It starts from the portable snapshot IN,
// or with "-" from nothing, plays up to step LAST, writes a snapshot to OUT and prints the hash.
#include <fstream>
#include <iostream>
#include <iterator>

#include "tumble/tumble.hpp"

using namespace tumble;
using namespace tumble::nd;

template <int D, class Vector = Vec<D>>
Vector xyz(float x, float y, float z) {
  if constexpr (D == 2)
    return {x, y};
  else
    return {x, y, z};
}

template <int D>
void build(World<D>& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape<D>::plane());
  const Shape<D> shapes[] = {Shape<D>::box(xyz<D>(1, 0.5f, 0.75f)), Shape<D>::ball(0.5f),
                             Shape<D>::capsule(0.25f, 0.5f)};
  for (int i = 0; i < 30; ++i) {
    const auto position = xyz<D, Position<D>>(float(i % 5) * 1.125f - 2, 1 + float(i) * 0.375f, float(i % 4) * 0.125f);
    const Body<D> body =
        world.add_body({.position = position, .rotation = rotation_between(xyz<D>(1, 0, 0), xyz<D>(8, float(i), 1))});
    body.add_collider(shapes[i % 3], {.restitution = 0.25f, .events = true});
    if (i == 0) world.add_joint({.b = body, .motor = JointMotor{.speed = 2, .max_force = 50}});
  }
  world.add_character({.position = xyz<D, Position<D>>(-5, 1, 0)});
}

template <int D>
void play_step(World<D>& world) {
  const int step = int(world.step_count());
  const auto hit = world.cast_ray({xyz<D, Position<D>>(float(step % 8 - 4), 20, 0), xyz<D>(0, -1, 0)});
  if (hit && hit->body.type() == BodyType::Dynamic) hit->body.apply_impulse(xyz<D>(0.25f, 0.5f, 0), hit->point);
  world.characters()[0].set_wanted_velocity(xyz<D>(step % 120 < 80 ? 3 : -3, 0, 0));
  world.step();
  for (const ContactEvent<D>& event : world.events().contacts) {
    if (event.phase == Phase::Begin && event.body_b.type() == BodyType::Dynamic)
      event.body_b.apply_impulse(event.normal);
  }
}

template <int D>
int play(const std::string& in, const char* out, uint64_t last) {
  World<D> world;
  if (in == "-") {
    build(world);
  } else {
    std::ifstream file(in, std::ios::binary);
    if (!world.restore(*from_bytes<D>(std::vector<uint8_t>(std::istreambuf_iterator<char>(file), {})))) return 1;
  }
  while (world.step_count() < last) play_step(world);
  std::ofstream file(out, std::ios::binary);
  for (const uint8_t byte : to_bytes(world.snapshot())) file.put(char(byte));
  std::cout << world.hash() << "\n";
  return 0;
}

int main(int count, char** words) {
  if (count != 5) return 2;
  return (words[1][0] == '2' ? play<2> : play<3>)(words[2], words[3], std::stoull(words[4]));
}
