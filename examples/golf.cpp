// Crazy golf, seen from above: past a windmill and through sand to the cup. A bot plays it. golf.ts is the same game.
#include <cstdio>
#include <tumble/2d.hpp>

using namespace tumble::d2;

namespace {

constexpr Position cup{4, 1.2};
constexpr float grass_damping = 0.8f;
constexpr float sand_damping = 3;
constexpr float sinking_speed = 1.5f;
constexpr int par = 6;

class Golf {
 public:
  Golf() {
    const Body course = world_.add_body({.type = BodyType::Static});
    course.add_collider(Shape::hollow_box({10, 4}));
    course.add_collider(Shape::box({0.2f, 2.4f}), {.position = {1, 0.8f}});
    const Collider sand = course.add_collider(Shape::box({1.5f, 1.5f}), {.position = {2.5f, -1}, .sensor = true});
    const Collider hole = course.add_collider(Shape::ball(0.1f), {.position = cup - Position{}, .sensor = true});

    const Body windmill = world_.add_body({.position = {-1.5, -0.5}});
    windmill.add_collider(Shape::box({1.6f, 0.1f}));
    world_.add_joint({.type = JointType::Hinge, .b = windmill, .motor = JointMotor{.speed = 1, .max_force = 50}});

    ball_ = world_.add_body({.position = {-4, 0}, .mass = 0.05f, .linear_damping = grass_damping, .angular_factor = 0});
    ball_.add_collider(Shape::ball(0.05f), {.friction = 0, .restitution = 0.8f});

    world_.on_sensor_enter([this](const SensorEvent&) { ball_.set_linear_damping(sand_damping); },
                           {.collider = sand, .other_body = ball_});
    world_.on_sensor_exit([this](const SensorEvent&) { ball_.set_linear_damping(grass_damping); },
                          {.collider = sand, .other_body = ball_});
    world_.on_sensor_stay([this](const SensorEvent&) { sunk_ |= length(ball_.velocity()) < sinking_speed; },
                          {.collider = hole, .other_body = ball_});
  }

  [[nodiscard]] bool sunk() const { return sunk_; }
  [[nodiscard]] Position ball() const { return ball_.position(); }

  /// Hits the ball, and plays frames until it rests or drops.
  void putt(const Vec& velocity) {
    ball_.apply_impulse(velocity * ball_.mass());
    for (int frame = 0; frame < 1000 && ball_.awake() && !sunk_; ++frame) world_.advance(1.0 / 50);
  }

  /// Tries putts all round, takes each back, and gives the one that ends nearest to the cup.
  Vec best_putt() {
    const Snapshot before = world_.snapshot();
    Vec best;
    float least = infinity;
    for (int turn = 0; turn < 24; ++turn) {
      for (const float power : {1.0f, 2.5f}) {
        const Vec velocity = Rotation::from_angle(turn * pi / 12) * (cup - ball()) * (power * grass_damping);
        putt(velocity);
        if (const float left = sunk_ ? 0 : length(cup - ball()) + (sees_cup() ? 0.0f : 5.0f); left < least) {
          least = left;
          best = velocity;
        }
        sunk_ = false;  // A snapshot holds the world, and not the game's own state.
        if (!world_.restore(before)) return {};
      }
    }
    return best;
  }

 private:
  [[nodiscard]] bool sees_cup() const { return !world_.cast_ray_any(Ray::between(ball(), cup), {.ignore = ball_}); }

  World world_{{.gravity = {0, 0}, .bounce_threshold = 0.05f}};
  Body ball_;
  bool sunk_ = false;
};

}  // namespace

int main() {
  Golf golf;
  for (int stroke = 1; stroke <= par && !golf.sunk(); ++stroke) {
    golf.putt(golf.best_putt());
    std::printf("Stroke %d ends at (%.2f, %.2f).\n", stroke, golf.ball().x, golf.ball().y);
  }
  std::puts(golf.sunk() ? "In the cup!" : "Over par.");
  return golf.sunk() ? 0 : 1;
}
