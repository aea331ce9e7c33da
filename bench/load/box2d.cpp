// Box2D behind the load benchmark, at its default settings.
#include <box2d/box2d.h>

#include <deque>

#include "engine.hpp"

namespace tumble::bench {
namespace {

class Box2d final : public LoadedEngine {
 public:
  explicit Box2d(const EngineOptions& options) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = {0, -9.81f};
    def.enableSleep = options.sleep;
    world_ = b2CreateWorld(&def);
  }
  ~Box2d() override { b2DestroyWorld(world_); }

  void add_box(const Vec& position, const Vec& size, bool dynamic) override {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = dynamic ? b2_dynamicBody : b2_staticBody;
    def.position = {position.x, position.y};
    const b2BodyId body = b2CreateBody(world_, &def);
    const b2ShapeDef shape = b2DefaultShapeDef();
    const b2Polygon box = b2MakeBox(size.x / 2, size.y / 2);
    b2CreatePolygonShape(body, &shape, &box);
    if (dynamic) bodies_.push_back(body);
  }
  void add_sentry(const Vec& position, const Vec& velocity, float range) override {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody;
    def.position = {position.x, position.y};
    def.linearVelocity = {velocity.x, velocity.y};
    def.gravityScale = 0;
    const b2BodyId body = b2CreateBody(world_, &def);
    for (const bool sensor : {false, true}) {
      b2ShapeDef shape = b2DefaultShapeDef();
      shape.isSensor = sensor;
      shape.enableSensorEvents = true;
      const b2Circle circle{{0, 0}, sensor ? range : 0.4f};
      b2CreateCircleShape(body, &shape, &circle);
    }
  }
  void remove_oldest() override {
    b2DestroyBody(bodies_.front());
    bodies_.pop_front();
  }
  void wake_all() override {
    for (const b2BodyId body : bodies_) b2Body_SetAwake(body, true);
  }
  int awake_count() override { return b2World_GetAwakeBodyCount(world_); }
  void step() override { b2World_Step(world_, 1.0f / 60, 4); }

 private:
  b2WorldId world_;
  std::deque<b2BodyId> bodies_;
};

}  // namespace

std::unique_ptr<LoadedEngine> load_box2d(const EngineOptions& options) { return std::make_unique<Box2d>(options); }

}  // namespace tumble::bench
