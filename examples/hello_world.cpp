// A ball bounces on the ground until it comes to rest.
#include <cmath>
#include <cstdio>
#include <tumble/2d.hpp>  // Or <tumble/3d.hpp>; both can live in one program.

using namespace tumble::d2;

int main() {
  World world;
  world.add_body({.type = BodyType::Static}).add_collider(Shape::plane());

  Body ball = world.add_body({.position = {0, 4}});
  ball.add_collider(Shape::ball(0.5), {.restitution = 0.6f, .events = true});

  world.on_contact_begin([](const ContactEvent& hit) {
    std::printf("Thud at x = %.1f, with an impulse of %.2f.\n", hit.point.x, double(hit.impulse));
  });

  const double frame_seconds = 1.0 / 144;
  for (int frame = 0; frame < 1440 && ball && ball.awake(); ++frame) {
    world.advance(frame_seconds);  // As many fixed steps as are due; world.step() runs exactly one.
    if (frame % 48 == 0) std::printf("%4.1f s: %.2f m\n", frame * frame_seconds, ball.interpolated_pose().position.y);
    if (ball.position().y < -10) ball.remove();
  }

  const bool rests = ball && !ball.awake() && std::abs(ball.position().y - 0.5) < 0.01;
  std::puts(rests ? "The ball rests on the ground." : "The ball has not come to rest.");

  if (auto hit = world.cast_ray({.origin = {-5, 0.5}, .direction = {1, 0}, .max_distance = 50})) hit->body.wake();
  return rests && ball.awake() ? 0 : 1;
}
