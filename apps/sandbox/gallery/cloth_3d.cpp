// A flag flies, a cloth covers a table, a balloon and a jelly bounce, and a stone tears through a sheet.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

/// `place(u, v)` gives each vertex, for u and v from 0 to 1. Its first row is pinned if it `hangs`.
template <class Place>
SoftBodyOptions grid(const char* name, uint32_t side, bool hangs, const Place& place) {
  SoftBodyOptions cloth{.name = name, .type = SoftType::Cloth};
  for (uint32_t index = 0; index < side * side; ++index) {
    const uint32_t column = index % side, row = index / side;
    cloth.vertices.push_back(place(float(column) / float(side - 1), float(row) / float(side - 1)));
    if (hangs && row == 0) cloth.pins.push_back({int(index)});
    if (column + 1 < side && row + 1 < side)
      cloth.triangles.insert(cloth.triangles.end(),
                             {{index, index + side, index + 1}, {index + 1, index + side, index + side + 1}});
  }
  return cloth;
}

void build(World& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  world.add_body({.type = BodyType::Static, .position = {-3.5, 1.75, -1}}).add_collider(Shape::cylinder(0.03f, 3.5f));
  const SoftBody flag = add_soft_body(
      world, grid("flag", 14, true, [](float u, float v) { return Vec{1.5f * v - 3.45f, 3.4f - u, -1}; }));
  world.add_force({.type = ForceType::Wind, .bodies = std::vector{flag.body()}, .wind = {7, 0, 1}, .density = 1.2f});

  world.add_body({.type = BodyType::Static, .position = {-2, 0.45, 1}}).add_collider(Shape::cylinder(0.6f, 0.9f));
  add_soft_body(world, grid("cover", 16, false, [](float u, float v) { return Vec{2 * u - 3, 1.2f, 2 * v}; }));

  SoftBodyOptions sheet = grid("sheet", 18, true, [](float u, float v) { return Vec{2 * u - 0.5f, 3 - 2 * v, -1}; });
  sheet.material.tear_strength = 250;
  for (int point = -18; point < 0; ++point) sheet.pins.push_back({point});
  add_soft_body(world, sheet);

  SoftBodyOptions balloon = grid("balloon", 13, false, [](float u, float v) {
    const auto ring = float(exact::sin(pi * v));
    return Vec{ring * float(exact::cos(2 * pi * u)), float(exact::cos(pi * v)), ring * float(exact::sin(2 * pi * u))} *
           0.4f;
  });
  balloon.position = {1, 2, 1.5};
  balloon.material.pressure = 150;
  add_soft_body(world, balloon);
  add_soft_body(world, {.name = "jelly",
                        .position = {2.8, 1.5, 0.5},
                        .rotation = Rotation::from_angle({0.4f, 0, 0.6f}),
                        .shape = Shape::box(Vec::all(0.8f))});
}

void play(World& world, const Input<3>& input) {
  if (!input.playing && world.step_count() == 90)
    world
        .add_body(
            {.name = "stone", .position = {0.5, 2.1, 1}, .velocity = {0, 0, -9}, .mass = 80, .linear_damping = 0.5f})
        .add_collider(Shape::ball(0.25f));
  const std::optional<Hit> hit = input.action ? world.cast_ray(input.pointer) : std::nullopt;
  if (const SoftBody soft = hit ? soft_body_of(hit->body) : SoftBody(); soft && soft.type() == SoftType::Cloth)
    soft.cut(hit->point, {0, 1, 0});
}

}  // namespace

const Program<3> cloth_3d{build, play};

}  // namespace tumble::gallery
