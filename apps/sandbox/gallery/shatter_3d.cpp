// A stone goes through two panes, a blade slices a pillar, and a wall of voxels loses its top.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

void build(World& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  for (const double x : {-2, 0}) {
    world.add_body({.name = "pane", .position = {x, 1.5, 0}, .break_impulse = 20, .break_pieces = 30})
        .add_collider(Shape::box({0.1f, 3, 2.5f}), {.density = 100});
  }
  world.add_body({.name = "stone", .position = {-9, 1.5, 0}, .velocity = {16, 2.5f, 0}})
      .add_collider(Shape::ball(0.25f), {.density = 2500});
  world.add_body({.name = "pillar", .position = {-3, 1.5, -4}}).add_collider(Shape::cylinder(0.4f, 3));
  world.add_body({.name = "wall", .type = BodyType::Static, .position = {0, 0, -4.5}})
      .add_collider(*Terrain::grid({1}, {12, 16, 3, Vec::all(0.25f)}));
}

void play(World& world, const Input<3>& input) {
  if (input.action && world.step_count() % 10 == 0) {
    const std::optional<Hit> hit = world.cast_ray(input.pointer);
    if (hit && hit->body.type() == BodyType::Dynamic) shatter(hit->body, hit->point, {.pieces = 6});
  }
  const Body pillar = world.find_body("pillar"), wall = world.find_body("wall");
  if (pillar && world.step_count() == 60) slice(pillar, {-3, 1.8, -4}, {1, 1, 0});
  if (const auto crater = int(world.step_count() / 20) - 4;
      wall && world.step_count() % 20 == 0 && crater >= 0 && crater < 4)
    Terrain::dig(wall.colliders()[0], Shape::ball(0.75f), {{1.0 * crater, 2.4, -4.1}}, {.drop_loose = true});
}

}  // namespace

const Program<3> shatter_3d{build, play};

}  // namespace tumble::gallery
