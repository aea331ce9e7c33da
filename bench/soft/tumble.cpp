// Tumble behind the benchmark of soft bodies, at its default settings. The cubes are 40 times as firm as those.
#include "tumble/3d.hpp"

#include "engine.hpp"

namespace tumble::bench {
namespace {

using namespace d3;

class Tumble final : public SoftEngine {
 public:
  explicit Tumble(const SoftEngineOptions& options)
      : world_({.sleep = false, .threads = options.threads}), self_collision_(options.self_collision) {}

  void add_terrain(const std::vector<float>& heights, int columns) override {
    world_.add_body({.type = BodyType::Static})
        .add_collider(*Shape::heightfield(heights, {1, columns}), {.friction = soft_friction});
  }
  void add_wearer(const Vec& position) override {
    wearers_.push_back(world_.add_body({.type = BodyType::Kinematic, .position = Position{} + position}));
    wearers_.back().add_collider(Shape::capsule(wearer_radius, wearer_length), {.friction = soft_friction});
  }
  void add_cloth(const Sheet& sheet) override {
    SoftBodyOptions cloth{.type = SoftType::Cloth,
                          .vertices = sheet.vertices,
                          .triangles = sheet.triangles,
                          .thickness = cloth_thickness};
    for (int point = 0; point < sheet.side; ++point)
      cloth.pins.push_back({.point = point, .body = wearers_.empty() ? Body() : wearers_.back(), .collide = true});
    add(std::move(cloth));
  }
  void add_cube(const Vec& center) override {
    add({.position = Position{} + center,
         .shape = Shape::box(Vec::all(1)),
         .spacing = 1.0f / (cube_side - 1),
         .material = {.young_modulus = 1e4f}});
  }
  void move_wearer(int wearer, const Vec& velocity, float spin) override {
    wearers_[size_t(wearer)].set_velocity(velocity);
    wearers_[size_t(wearer)].set_angular_velocity({0, spin, 0});
  }
  void step() override { world_.step(); }
  std::vector<Vec> points(int soft_body) override {
    std::vector<Vec> points;
    for (const Position& point : soft_[size_t(soft_body)].points()) points.push_back(point - Position{});
    return points;
  }

 private:
  void add(SoftBodyOptions options) {
    options.material.self_collision = self_collision_;
    options.damping = soft_damping;
    options.friction = soft_friction;
    soft_.push_back(add_soft_body(world_, options));
  }

  World world_;
  bool self_collision_;
  std::vector<Body> wearers_;
  std::vector<SoftBody> soft_;
};

}  // namespace

std::unique_ptr<SoftEngine> soft_tumble(const SoftEngineOptions& options) { return std::make_unique<Tumble>(options); }

}  // namespace tumble::bench
