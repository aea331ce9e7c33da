// The portable form of a soft body's shape, which holds all its state.
#include "world/liquid/liquid_world.hpp"
#include "world/portable/form.hpp"
#include "world/soft/soft_world.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_CHOICES(SoftType::Solid)
TUMBLE_SETTINGS(SoftMaterial, detail::soft_material_fields)
TUMBLE_FIELDS_WITH_LIMITS(SkinWeights, bones, weights, max_distance)
TUMBLE_FIELDS(SoftRecipe, type, points, vertices, triangles, cells, welds, sources, skin, bind_pose, radius, spacing)
TUMBLE_FIELDS(VelocityOf<float>, linear, spin)
TUMBLE_FIELDS(SoftSetup, material, pins, bones, revision, torn_from)
TUMBLE_FIELDS(SoftEffort, rate, heft, firmness, error, tangled)
TUMBLE_FIELDS(SoftMotion, positions, velocities, moves, moved_at, dents, tensions, presses, burdens, loads, slack,
              effort)

inline void code(Coder& coder, Pin& pin) {
  auto& [point, body, anchor, max_distance, collide, force] = pin;
  coder(point, body.index, body.generation, anchor, collide, force);
  const bool outer_limits = std::exchange(coder.limits, true);
  coder(max_distance);
  coder.limits = outer_limits;
}

inline void code(Coder& coder, SoftLoad& load) {
  auto& [body, acceleration, held] = load;
  coder(body.index, body.generation, acceleration, held);
}

namespace {

bool is_sound(const SoftMaterial& material, SoftType type) {
  const auto& [stretch, bend, pressure, tear, young, poisson, yield, damping, reel, self_collision] = material;
  return stretch > 0 && min(min(bend, pressure), min(tear, yield)) >= 0 && is_in_range(max(bend, pressure)) &&
         is_in_range(reel) && poisson >= 0 && poisson < 0.5f && damping && *damping >= 0 && is_in_range(*damping) &&
         (type != SoftType::Solid || (young && *young > 0 && is_in_range(*young) && tear == infinity));
}

}  // namespace

void code_soft_shape(Coder& coder, std::shared_ptr<const ShapeData>& shape) {
  bool flows = !coder.reading() && soft_surface(*shape).flows;
  coder(flows);
  if (flows) return code_liquid_shape(coder, shape);
  SoftDraft own;
  if (!coder.reading()) own = {soft_of(*shape).model->recipe, soft_of(*shape).setup, soft_of(*shape).motion};
  coder(own.recipe, own.setup, own.motion);
  if (!coder.reading() ||
      !coder.require(is_sound(own.setup.material, own.recipe.type), "a soft body's material is out of range"))
    return;
  const Result<std::shared_ptr<const SoftModel>> model =
      build_model(std::move(own.recipe), own.setup.material.bend_stiffness > 0);
  if (!model) return;
  const std::shared_ptr<SoftData> data = share<SoftData>();
  data->soft.model = *model;
  data->soft.setup = std::move(own.setup);
  data->soft.motion = std::move(own.motion);
  if (!check_soft_shape(data->soft).empty()) return;
  data->refresh();
  shape = data;
}

void list_soft_body(Coder& coder, SimulatedSnapshot& data, uint32_t collider) {
  const ColliderRecord& record = data.space.colliders[collider];
  const BodyRecord& body = data.space.bodies[record.body];
  bool sound = body.type == BodyType::Dynamic && body.first_collider == body.last_collider &&
               record.from_center.rotation == Rotation{} && record.local_position == Vec{} &&
               body.local_center == Vec{} && data.dynamics.bodies.mass(record.body).mass > 0;
  for_edges(data.space.pairs, record.first_pair,
            [&](uint32_t pair, int /*side*/) { sound &= data.space.pairs[pair].overlap_only; });
  coder.require(sound, "a soft body is wrong");
  data.world.soft_bodies.push_back(record.body);
  const bool flows = soft_surface(data.space.shapes.geometry(record.shape)).flows;
  data.world.equip[flows ? LiquidWorld::kind : SoftWorld::kind] = flows ? LiquidWorld::equip : SoftWorld::equip;
}

}  // namespace tumble::core::TUMBLE_DIM
