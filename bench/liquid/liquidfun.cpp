// LiquidFun behind the benchmark of liquids.
#include <Box2D/Box2D.h>

#include "engine.hpp"

namespace tumble::bench {
namespace {

class LiquidFun final : public LiquidEngine {
 public:
  LiquidFun(const Tank& tank, const LiquidEngineOptions& options) : iterations_(options.iterations) {
    b2BodyDef body;
    b2ChainShape walls;
    const b2Vec2 corners[4] = {{0, 0}, {tank.size.x, 0}, {tank.size.x, tank.size.y}, {0, tank.size.y}};
    walls.CreateLoop(corners, 4);
    world_.CreateBody(&body)->CreateFixture(&walls, 0);
    b2PolygonShape paddle;
    body.position = {tank.water.x / 2, tank.water.y / 2};
    if (tank.paddle != Vec{}) {
      body.type = b2_kinematicBody;
      body.angularVelocity = tank.spin;
      paddle.SetAsBox(tank.paddle.x / 2, tank.paddle.y / 2);
      world_.CreateBody(&body)->CreateFixture(&paddle, 0);
    }
    // Its particles rest at three quarters of their diameter.
    b2ParticleSystemDef system;
    system.radius = tank.spacing / 1.5f;
    water_ = world_.CreateParticleSystem(&system);
    for (float y = tank.spacing / 2; y < tank.water.y; y += tank.spacing) {
      for (float x = tank.spacing / 2; x < tank.water.x; x += tank.spacing) {
        b2ParticleDef particle;
        particle.position = {x, y};
        if (2 * std::abs(x - body.position.x) > tank.paddle.x || 2 * std::abs(y - body.position.y) > tank.paddle.y)
          water_->CreateParticle(particle);
      }
    }
  }

  void step() override { world_.Step(1.0f / 60, 8, 3, iterations_); }
  std::vector<Vec> points() override {
    std::vector<Vec> found;
    const b2Vec2* places = water_->GetPositionBuffer();
    for (int i = 0; i < water_->GetParticleCount(); ++i) found.push_back({places[i].x, places[i].y});
    return found;
  }

 private:
  b2World world_{{0, -9.81f}};
  b2ParticleSystem* water_ = nullptr;
  int iterations_;
};

}  // namespace

std::unique_ptr<LiquidEngine> liquid_liquidfun(const Tank& tank, const LiquidEngineOptions& options) {
  return std::make_unique<LiquidFun>(tank, options);
}

}  // namespace tumble::bench
