// Tumble behind the load benchmark.
#include "tumble/tumble.hpp"

#include <deque>

#include "engine.hpp"

namespace tumble::bench {
namespace {

class Tumble final : public LoadedEngine {
 public:
  explicit Tumble(const EngineOptions& options) : world_({.sleep = options.sleep}) {}

  void add_box(const Vec& position, const Vec& size, bool dynamic) override {
    const nd::Body<dim> body = world_.add_body(
        {.type = dynamic ? BodyType::Dynamic : BodyType::Static, .position = nd::Position<dim>{} + position});
    body.add_collider(size == Vec::all(1) ? cube_ : nd::Shape<dim>::box(size));
    if (dynamic) bodies_.push_back(body.id());
  }
  void add_sentry(const Vec& position, const Vec& velocity, float range) override {
    const nd::Body<dim> body =
        world_.add_body({.position = nd::Position<dim>{} + position, .velocity = velocity, .gravity_scale = 0});
    body.add_collider(nd::Shape<dim>::ball(0.4f));
    body.add_collider(nd::Shape<dim>::ball(range), {.sensor = true});
  }
  bool add_walkers(const std::vector<Vec>& places, const std::vector<float>& heights, int columns,
                   float spacing) override {
    world_.add_body({.type = BodyType::Static})
        .add_collider(*nd::Shape<dim>::heightfield(heights, {.spacing = spacing, .columns = columns}));
    for (const Vec& at : places)
      world_.add_character({.position = nd::Position<dim>{} + at}).set_wanted_velocity({3, 0});
    return true;
  }
  void remove_oldest() override {
    world_.body(bodies_.front()).remove();
    bodies_.pop_front();
  }
  void wake_all() override {
    for (const Id body : bodies_) world_.body(body).wake();
  }
  int awake_count() override { return int(world_.stats().awake_bodies); }
  void step() override { world_.step(); }

 private:
  nd::World<dim> world_;
  nd::Shape<dim> cube_ = nd::Shape<dim>::box(Vec::all(1));
  std::deque<Id> bodies_;
};

}  // namespace

std::unique_ptr<LoadedEngine> load_tumble(const EngineOptions& options) { return std::make_unique<Tumble>(options); }

}  // namespace tumble::bench
