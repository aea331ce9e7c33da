// Times a snapshot and a restore against one step, in a ring of reused snapshots. It fails if they cost as much.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "support/random.hpp"
#include "tumble/tumble.hpp"

namespace {

using namespace tumble;
using core::TUMBLE_DIM::dim;
using core::TUMBLE_DIM::Random;
using World = nd::World<dim>;
using Shape = nd::Shape<dim>;
using Vec = nd::Vec<dim>;

constexpr int level_bodies = 100'000;
constexpr size_t ring_size = 8;

enum class Crowd { Stacks, Pile, Flying };
enum class Level { None, Static, Asleep };

/// The place with this number on a grid over the ground.
nd::Position<dim> on_grid(int number, int count, double spacing, double x, double y) {
  const int columns = dim == 2 ? count : int(std::ceil(std::sqrt(count))), row = number / columns;
  nd::Position<dim> place{x + spacing * (number % columns), y};
  if (dim == 3) place[dim - 1] = spacing * row;
  return place;
}

/// Each of its bodies has a name and a shape of its own.
void add_level(World& world, Level level) {
  Random random(1);
  for (int i = 0; i < level_bodies; ++i) {
    const float size = random.between(0.5f, 1);
    world
        .add_body({.name = "block " + std::to_string(i),
                   .type = level == Level::Static ? BodyType::Static : BodyType::Dynamic,
                   .position = on_grid(i, level_bodies, -1.5, -200, size / 2)})
        .add_collider(Shape::box(Vec::all(size)));
  }
  for (int step = 0; step < 300 && world.stats().awake_bodies > 0; ++step) world.step();
}

void add_crowd(World& world, Crowd crowd, int count) {
  constexpr int height = 10;
  Random random(2);
  const Shape box = Shape::box(Vec::all(1)), ball = Shape::ball(0.5f);
  for (int i = 0; i < count; ++i) {
    const int layer = i % height;
    nd::BodyOptions<dim> options{.position = on_grid(i / height, count / height, 1.2, 0, 0.5 + layer),
                                 .allow_sleep = false};
    if (crowd == Crowd::Pile) options.position = options.position + Vec{0, 0.3f * float(layer + 1)} + random.vec(0.1f);
    if (crowd == Crowd::Flying) {
      options.position = on_grid(i / height, count / height, 4, 0, 50 + 4 * layer);
      options.velocity = Vec{0, 3} + random.vec(0.1f);
      options.gravity_scale = 0;
    }
    world.add_body(options).add_collider(crowd == Crowd::Pile && random.below(2) == 0 ? ball : box);
  }
}

World make_world(Crowd crowd, int count, Level level) {
  World world;
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  if (level != Level::None) add_level(world, level);
  add_crowd(world, crowd, count);
  // A restore must see to it that a listener hears the pairs that it brings back.
  world.on_contact_begin([](const nd::ContactEvent<dim>&) {}, {.mask = 2});
  for (int step = 0; step < 60; ++step) world.step();
  return world;
}

class Timings {
 public:
  template <class Work>
  void time(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    all_.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  }
  double median() {
    std::sort(all_.begin(), all_.end());
    return all_[all_.size() / 2];
  }

 private:
  std::vector<double> all_;
};

/// Gives the ratio. The step is that of a twin that takes no snapshots, and so bears none of their cost. The two take
/// turns, since a pile changes as it settles and a machine's speed drifts.
double measure(Crowd crowd, int count, Level level) {
  World world = make_world(crowd, count, level), twin = make_world(crowd, count, level);
  const int rounds = count > 1000 ? 3 : 25;
  Timings plain, noted, taken, restored;
  nd::Snapshot<dim> ring[ring_size];
  const auto slot = [&](uint64_t step) -> nd::Snapshot<dim>& { return ring[step % ring_size]; };
  const auto run = [&](size_t steps) {
    for (; steps > 0; --steps) {
      noted.time([&] { world.step(); });
      taken.time([&] { world.snapshot(slot(world.step_count())); });
    }
  };
  run(ring_size);
  for (int round = 0; round < rounds; ++round) {
    restored.time([&] { (void)world.restore(slot(world.step_count() + 1)); });
    run(2 * ring_size - 1);
    while (twin.step_count() < world.step_count()) plain.time([&] { twin.step(); });
  }
  const double ratio = (taken.median() + restored.median()) / plain.median();
  constexpr const char *crowds[] = {"stacks", "pile", "flying"}, *levels[] = {"none", "static", "asleep"};
  std::printf("%dD %-7s %6u %-7s %9.1f %9.1f %9.1f %9.1f %6.2f\n", dim, crowds[int(crowd)], world.stats().awake_bodies,
              levels[int(level)], plain.median(), noted.median(), taken.median(), restored.median(), ratio);
  std::fflush(stdout);
  return ratio;
}

}  // namespace

/// An argument leaves out the crowds of more bodies than that.
int main(int argc, char** argv) {
  const long most = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000;
  std::printf("Medians in microseconds. A level has %d bodies. The ratio is of snapshot + restore to step.\n",
              level_bodies);
  std::printf("   %-7s %6s %-7s %9s %9s %9s %9s %6s\n", "crowd", "awake", "level", "step", "in a ring", "snapshot",
              "restore", "ratio");
  double worst = 0;
  for (const Crowd crowd : {Crowd::Stacks, Crowd::Pile, Crowd::Flying}) {
    for (const int count : {200, 10'000}) {
      if (count > most) continue;
      for (const Level level : {Level::None, Level::Static, Level::Asleep})
        worst = std::max(worst, measure(crowd, count, level));
    }
  }
  return worst < 1 ? 0 : 1;
}
