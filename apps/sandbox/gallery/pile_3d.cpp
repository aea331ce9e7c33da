// Ten thousand boxes, balls and capsules fall into a heap.
#include "gallery.hpp"
#include "tumble/3d.hpp"

namespace tumble::gallery {
namespace {

using namespace d3;

void build(World& world) {
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());
  const Shape shapes[] = {Shape::box({0.9f, 0.9f, 0.9f}), Shape::ball(0.5f), Shape::capsule(0.3f, 0.5f)};
  int count = 0;
  for (int y = 0; y < 16; ++y) {
    for (int x = -12; x <= 12; ++x) {
      for (int z = -12; z <= 12; ++z, ++count) {
        const double jitter = 0.15 * exact::sin(count);
        world.add_body({.position = {1.5 * x + jitter, 1 + 1.3 * y, 1.5 * z - jitter}})
            .add_collider(shapes[count % 3], {.rolling_resistance = 0.05f});
      }
    }
  }
}

}  // namespace

const Program<3> pile_3d{build};

}  // namespace tumble::gallery
