// The API of explosions.
#include "base/sort.hpp"
#include "collision/queries/queries.hpp"
#include "dynamics/forces/shown_area.hpp"
#include "world/common/call.hpp"
#include "world/step/simulated_world.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

struct Struck {
  uint32_t body;
  float distance;  ///< Negative if the blast is within it.
  uint32_t collider;
  Position<dim> point;
  Vec<dim> direction;
};

/// The dynamic bodies and characters within reach, in rising order, each at its nearest point.
std::vector<Struck> find_struck(const Space& space, const Characters& characters, const Explosion<dim>& blast) {
  std::vector<Struck> struck;
  const Aabb box = placed(grown({{}, {}}, blast.radius), blast.position);
  visit_in_box(space, box, {.bits = {all_categories, blast.mask}, .without_response = true}, [&](uint32_t collider) {
    const uint32_t body = space.collider(collider).body;
    if (!space.is_dynamic(body) && characters.find(body) == none) return true;
    if (is_liquid(space, body)) {
      struck.push_back({body, 0, collider});
      return true;
    }
    const std::optional<Closest> near =
        find_closest(space.geometry(collider), space.collider_pose(collider), blast.position, blast.radius);
    if (near) struck.push_back({body, near->distance, collider, near->point_a, -near->normal});
    return true;
  });
  sort_by(struck, [](const Struck& one) { return std::tuple(one.body, one.distance, one.collider); });
  struck.erase(std::ranges::unique(struck, {}, &Struck::body).begin(), struck.end());
  return struck;
}

bool is_shielded(const Space& space, const Explosion<dim>& blast, const Struck& struck) {
  // The ray keeps clear of both ends, or the floor under the bomb or under the body would shield it.
  const float clearance = 0.01f * space.units_per_meter();
  if (blast.shield_mask == 0 || struck.distance <= 2 * clearance) return false;
  const RayInput ray{.origin = blast.position + struck.direction * clearance,
                     .direction = struck.direction,
                     .limit = struck.distance - 2 * clearance,
                     .skip_inside = true};
  return first_hit(space, ray, {.bits = {all_categories, blast.shield_mask}, .ignored_body = struck.body}).has_value();
}

float share_of(const Space& space, const Explosion<dim>& blast, const Struck& struck) {
  const float fading = blast.falloff * blast.radius, left = blast.radius - max(struck.distance, 0.0f);
  return left < 0 || is_shielded(space, blast, struck) ? 0 : left < fading ? left / fading : 1;
}

}  // namespace

template <int D>
std::vector<Body<D>> World<D>::explode(const Explosion<D>& explosion) {
  SimulatedWorld& world = SimulatedWorld::of(*this);
  const Call call = edit(world, "World::explode");
  const bool accepted = call && call.finite("position", explosion.position) &&
                        call.positive("radius", explosion.radius) && call.finite("impulse", explosion.impulse) &&
                        call.finite("impulse_per_area", explosion.impulse_per_area) &&
                        call.fraction("falloff", explosion.falloff);
  std::vector<Body<D>> pushed;
  if (!accepted) return pushed;
  world.graph.update_masses();
  Characters& characters = world.controllers.characters;
  for (Struck& struck : find_struck(world.space, characters, explosion)) {
    if (is_liquid(world.space, struck.body)) {
      const auto reach_of = [&](const Vec<D>& offset) {
        return share_of(world.space, explosion, {struck.body, length(offset), struck.collider, {}, normalized(offset)});
      };
      if (world.soft->explode(struck.body, explosion, reach_of)) pushed.push_back(world.body_handle(struck.body));
      continue;
    }
    const float share = share_of(world.space, explosion, struck);
    if (share == 0) continue;
    const Position<D> center = world.space.center(struck.body);
    if (struck.distance < 0) {
      struck.point = center;
      struck.direction = normalized(center - explosion.position);
      if (struck.direction == Vec<D>{}) struck.direction = world.state.up;
    }
    float impulse = explosion.impulse;
    if (explosion.impulse_per_area != 0) {
      const Vec<D> flow = inverse(world.space.motion(struck.body).at.rotation) * struck.direction;
      const auto ignore = [](const Exposure& /*face*/) { return 0.0f; };
      impulse += explosion.impulse_per_area * expose(world.space, struck.body, explosion.mask, flow, ignore).area;
    }
    impulse *= share;
    if (impulse == 0) continue;
    const Vec<D> push = struck.direction * impulse;
    if (world.space.is_dynamic(struck.body))
      world.graph.apply_impulse(struck.body, push, cross(struck.point - center, push));
    else
      characters.apply_impulse(characters.records.edit(characters.find(struck.body)), push);
    pushed.push_back(world.body_handle(struck.body));
  }
  return pushed;
}

TUMBLE_INSTANTIATE(World)

}  // namespace tumble::nd
