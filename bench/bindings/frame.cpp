// `frame DIMENSIONS COUNT` prints the mean milliseconds of a frame in which a pile is stepped, all poses are read and
// the contact events are gone through, and then what it read. frame.py and Frames.cs do the same.
#include <chrono>
#include <cstdio>

#include "tumble/tumble.hpp"

using namespace tumble;
using namespace tumble::nd;

template <int D>
void time_frames(int count) {
  World<D> world({.sleep = false});
  world.add_body({.type = BodyType::Static}).add_collider(Shape<D>::plane());
  const Shape<D> shapes[] = {Shape<D>::box(Vec<D>::all(1)), Shape<D>::ball(0.5f)};
  for (int i = 0; i < count; ++i) {
    const int column = i % 500, layer = i / 500, row = D == 3 ? column / 25 : 0;
    Position<D> position{(D == 3 ? column % 25 : column) * 1.125 + layer % 2 * 0.25, 1 + layer * 1.25};
    if constexpr (D == 3) position.z = row * 1.125 + layer % 3 * 0.125;
    world.add_body({.position = position}).add_collider(shapes[i % 3 / 2], {.events = i % 10 == 0});
  }

  constexpr int frames = 600;
  double heights = 0;
  long begun = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) {
    world.step();
    for (const Body<D>& body : world.bodies()) heights += body.pose().position.y;
    for (const ContactEvent<D>& event : world.events().contacts) begun += event.phase == Phase::Begin;
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("%f %.0f %ld\n", time.count() / frames, heights, begun);
}

int main(int count, char** words) {
  if (count != 3) return 2;
  (words[1][0] == '2' ? time_frames<2> : time_frames<3>)(std::stoi(words[2]));
}
