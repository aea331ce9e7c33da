// A pyramid of boxes that share one shape.
#include "gallery.hpp"
#include "tumble/2d.hpp"

namespace tumble::gallery {
namespace {

using namespace d2;

void build(World& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  constexpr int rows = 60;
  const Shape box = Shape::box({1, 1});
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < rows - row; ++i)
      world.add_body({.position = {i + (row - rows) / 2.0, row + 0.5}}).add_collider(box);
  }
}

}  // namespace

const Program<2> pyramid_2d{build};

}  // namespace tumble::gallery
