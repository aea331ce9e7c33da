// A ball bounces on the ground until it comes to rest.
#include <cmath>
#include <cstdio>
#include <tumble/2d.hpp>  // Or <tumble/3d.hpp>; both can live in one program.

using namespace tumble::d2;

int main() {
  World world;
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());

  Body ball = world.add_body({.position = {0, 4}});
  ball.add_collider(Shape::ball(0.5f), {.restitution = 0.6f});

  for (int step = 0; step < 600 && ball.awake(); ++step) {
    if (step % 20 == 0) std::printf("%4.1f s: %.2f m\n", step / 60.0, ball.position().y);
    world.step();
  }

  const bool rests = !ball.awake() && std::abs(ball.position().y - 0.5) < 0.01;
  std::puts(rests ? "The ball rests on the ground." : "The ball has not come to rest.");
  return rests ? 0 : 1;
}
