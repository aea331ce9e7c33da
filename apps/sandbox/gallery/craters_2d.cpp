// Shells dig craters into an arch, until its far end comes loose and falls.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

void build(World& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  world.add_body({.name = "cliff", .type = BodyType::Static})
      .add_collider(*Terrain::outlines({{{-12, 0}, {-3, 0}, {-2, 4}, {7, 4.5f}, {7, 6}, {-4, 6.5f}, {-12, 7}}}));
  for (int i = 0; i < 4; ++i) world.add_body({.position = {3.0 + i, 6.6}}).add_collider(Shape::box({0.7f, 0.7f}));
}

void play(World& world, const Input<2>& input) {
  if (world.step_count() % 30 == 0 && (input.action || (!input.playing && world.step_count() < 240))) {
    const double x = input.playing ? input.pointer.origin.x : 0.3 * exact::sin(double(world.step_count()));
    world.add_body({.name = "shell", .position = {x, 11}, .velocity = {0, -15}}).add_collider(Shape::ball(0.15f));
  }
  const Body shell = world.find_body("shell"), cliff = world.find_body("cliff");
  if (!shell || !cliff || shell.contacts().empty()) return;
  const Position where = shell.position();
  shell.remove();
  Terrain::dig(cliff.colliders()[0], Shape::ball(0.9f), {where}, {.drop_loose = true});
  world.explode({.position = where, .radius = 3, .impulse = 1});
}

}  // namespace

const Program<2> craters_2d{build, play};

}  // namespace tumble::gallery
