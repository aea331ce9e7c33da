// Box3D behind the load benchmark, at its default settings.
#include <box3d/box3d.h>

#include <deque>

#include "engine.hpp"

namespace tumble::bench {
namespace {

class Box3d final : public LoadedEngine {
 public:
  explicit Box3d(const EngineOptions& options) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = {0, -9.81f, 0};
    def.enableSleep = options.sleep;
    world_ = b3CreateWorld(&def);
  }
  ~Box3d() override { b3DestroyWorld(world_); }

  void add_box(const Vec& position, const Vec& size, bool dynamic) override {
    b3BodyDef def = b3DefaultBodyDef();
    def.type = dynamic ? b3_dynamicBody : b3_staticBody;
    def.position = {position.x, position.y, position.z};
    const b3BodyId body = b3CreateBody(world_, &def);
    const b3ShapeDef shape = b3DefaultShapeDef();
    const b3BoxHull box = b3MakeBoxHull(size.x / 2, size.y / 2, size.z / 2);
    b3CreateHullShape(body, &shape, &box.base);
    if (dynamic) bodies_.push_back(body);
  }
  void add_sentry(const Vec& position, const Vec& velocity, float range) override {
    b3BodyDef def = b3DefaultBodyDef();
    def.type = b3_dynamicBody;
    def.position = {position.x, position.y, position.z};
    def.linearVelocity = {velocity.x, velocity.y, velocity.z};
    def.gravityScale = 0;
    const b3BodyId body = b3CreateBody(world_, &def);
    for (const bool sensor : {false, true}) {
      b3ShapeDef shape = b3DefaultShapeDef();
      shape.isSensor = sensor;
      shape.enableSensorEvents = true;
      const b3Sphere sphere{{0, 0, 0}, sensor ? range : 0.4f};
      b3CreateSphereShape(body, &shape, &sphere);
    }
  }
  void remove_oldest() override {
    b3DestroyBody(bodies_.front());
    bodies_.pop_front();
  }
  void wake_all() override {
    for (const b3BodyId body : bodies_) b3Body_SetAwake(body, true);
  }
  int awake_count() override { return b3World_GetAwakeBodyCount(world_); }
  void step() override { b3World_Step(world_, 1.0f / 60, 4); }

 private:
  b3WorldId world_;
  std::deque<b3BodyId> bodies_;
};

}  // namespace

std::unique_ptr<LoadedEngine> load_box3d(const EngineOptions& options) { return std::make_unique<Box3d>(options); }

}  // namespace tumble::bench
