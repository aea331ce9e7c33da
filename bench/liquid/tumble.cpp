// Tumble behind the benchmark of liquids, at its default settings.
#include "engine.hpp"
#include "tumble/liquid.hpp"

namespace tumble::bench {
namespace {

constexpr int dim = TUMBLE_DIMENSIONS;

class Tumble final : public LiquidEngine {
 public:
  Tumble(const Tank& tank, const LiquidEngineOptions& options) : world_({.sleep = false, .threads = options.threads}) {
    const auto middle = [](const Vec& size) { return nd::Position<dim>{} + size / 2.0f; };
    world_.add_body({.type = BodyType::Static, .position = middle(tank.size)})
        .add_collider(nd::Shape<dim>::hollow_box(tank.size));
    if (tank.paddle != Vec{}) {
      const nd::Body<dim> paddle = world_.add_body({.type = BodyType::Kinematic, .position = middle(tank.water)});
      paddle.add_collider(nd::Shape<dim>::box(tank.paddle));
#if TUMBLE_DIMENSIONS == 2
      paddle.set_angular_velocity(tank.spin);
#else
      paddle.set_angular_velocity({0, 0, tank.spin});
#endif
    }
    water_ =
        add_liquid(world_, {.spacing = tank.spacing, .fill = {{nd::Shape<dim>::box(tank.water), middle(tank.water)}}});
  }

  void step() override { world_.step(); }
  std::vector<Vec> points() override {
    std::vector<Vec> found;
    for (const nd::Position<dim>& point : water_.points()) found.push_back(point - nd::Position<dim>{});
    return found;
  }

 private:
  nd::World<dim> world_;
  nd::Liquid<dim> water_;
};

}  // namespace

std::unique_ptr<LiquidEngine> liquid_tumble(const Tank& tank, const LiquidEngineOptions& options) {
  return std::make_unique<Tumble>(tank, options);
}

}  // namespace tumble::bench
