// What must hold of a world whatever has been done to it.
#include <algorithm>
#include <cmath>

#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

template <class Vector>
bool all_finite(const Vector& vector) {
  if constexpr (std::is_same_v<Vector, float>)
    return std::isfinite(vector);
  else
    return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector[dimensions - 1]);
}

void check_links(const World& world, const std::vector<Body>& bodies, size_t colliders) {
  const Stats stats = world.stats();
  const std::vector<Joint> joints = world.joints();
  require(stats.bodies == bodies.size() && stats.colliders == colliders && stats.joints == joints.size(),
          "the counts are those of the lists");
  require(stats.awake_bodies == size_t(std::ranges::count_if(bodies, &Body::awake)), "the awake bodies are counted");
  for (const Joint& joint : joints) {
    require(world.joint(joint.id()) == joint, "a joint is found by its id");
    require(std::ranges::count(joint.b().joints(), joint) == 1, "a joint is on its second body");
    require(joint.a().id() == 0 || std::ranges::count(joint.a().joints(), joint) == 1, "a joint is on its first body");
  }
  for (const Character& character : world.characters())
    require(world.character_of(character.body()) == character, "a character has a body");
  for (const SoftBody& soft : soft_bodies(world)) {
    require(soft_body_of(soft.body()) == soft, "a soft body has a body");
    require(std::ranges::all_of(soft.points(), all_finite<Position>), "a soft body's points are finite");
  }
  for (const Liquid& liquid : liquids(world)) {
    require(liquid_of(liquid.body()) == liquid, "a liquid has a body");
    require(std::ranges::all_of(liquid.points(), all_finite<Position>), "a liquid's particles are finite");
  }
}

}  // namespace

void Game::check_invariants() {
  const std::vector<Body> bodies = basic().bodies();
  size_t colliders = 0;
  for (const Body& body : bodies) {
    require(basic().body(body.id()) == body, "a body is found by its id");
    const Pose pose = body.pose();
    require(all_finite(pose.position) && std::abs(length(pose.rotation * Vec{1, 0}) - 1) < 0.01f, "a pose is sound");
    if (world) {
      require(all_finite(body.velocity()) && all_finite(body.angular_velocity()), "a velocity is finite");
      require(body.mass() > 0 && std::isfinite(body.mass()), "a mass is positive and finite");
    }
    for (const Collider& collider : body.colliders()) {
      require(collider.body() == body && basic().collider(collider.id()) == collider, "a collider knows its body");
      ++colliders;
    }
  }
  if (world) check_links(*world, bodies, colliders);
}

void Game::check_rollback() {
  if (!world) return;
  const ErrorHandler silent = [](const Misuse& /*misuse*/) {};
  World fresh({.threads = machine_.threads, .jobs = machine_.jobs, .simd = machine_.simd, .on_error = silent});
  if (!used_twin_) used_twin_.emplace(WorldOptions{.on_error = silent});
  const auto outcome = [snapshot = world->snapshot(), hash = world->hash()](World& twin) {
    require(twin.restore(snapshot) && twin.hash() == hash, "a snapshot is restored in another world");
    Digest seen;
    for (int step = 0; step < 3; ++step) {
      twin.step();
      seen(twin.hash(), twin.events().contacts.size(), twin.events().sensors);
    }
    seen(twin.add_body());
    return seen.value();
  };
  require(outcome(fresh) == outcome(*used_twin_), "a snapshot alone decides what follows");
}

}  // namespace tumble::play::TUMBLE_PLAY
