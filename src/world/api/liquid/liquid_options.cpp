// Makes liquids from their options, and the reverse.
#include "world/api/liquid/liquid_call.hpp"
#include "world/deformable/stand_in.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

struct Preset {
  float density;
  float viscosity;
  float surface_tension;
  float angle_of_repose;
  Color color;
};

/// By `LiquidType`.
constexpr Preset presets[] = {{1000, 0.001f, 0.072f, 0, {64, 144, 224}},
                              {900, 0.08f, 0.032f, 0, {96, 80, 48}},
                              {1400, 50, 0.06f, 0, {232, 168, 40}},
                              {1600, 0, 0, 0.6f, {214, 190, 138}}};

bool accepts_particles(const Call& call, const nd::LiquidOptions<dim>& options, LiquidState& state) {
  Particles& particles = state.particles;
  const size_t count = options.positions.size();
  if (!call.require(count <= max_particles, "positions has more than the limit of 4000000")) return false;
  for (const Vec& position : options.positions) particles.add(position, {}, state.color, 0);
  const auto take = [](const auto& from, auto& to) {
    if (!from.empty()) to.assign(from.begin(), from.end());
  };
  take(options.velocities, particles.velocities);
  take(options.tags, particles.tags);
  take(options.ages, particles.ages);
  take(options.pressures, particles.pressures);
  take(options.stresses, particles.stresses);
  if (!options.colors.empty()) particles.tints.clear();
  for (const Color& color : options.colors) particles.tints.push_back(tint_of(color));
  const char* fault = find_fault(state);
  return call.require(fault == nullptr, fault != nullptr ? fault : "");
}

}  // namespace

bool accepts_material(const Call& call, LiquidMaterial& material) {
  if (!call.require(material.type <= LiquidType::Sand, "type", "is not a type of liquid") ||
      !accepts_fields(call, detail::liquid_material_fields, material) ||
      !call.require(material.lifetime > 0, "lifetime", "must be positive"))
    return false;
  const Preset& preset = presets[size_t(material.type)];
  material.density = material.density.value_or(preset.density);
  material.viscosity = material.viscosity.value_or(preset.viscosity);
  material.surface_tension = material.surface_tension.value_or(preset.surface_tension);
  material.angle_of_repose = material.angle_of_repose.value_or(preset.angle_of_repose);
  return true;
}

bool accepts_nozzles(const Call& call, std::span<const nd::Nozzle<dim>> given, float spacing,
                     Array<NozzleRecord>& nozzles) {
  for (const auto& [position, velocity, width, body, color, tag, phase] : given) {
    uint32_t index = none;
    if (!call.finite("the position of a nozzle", position) || !call.finite("the velocity of a nozzle", velocity) ||
        !call.not_negative("the width of a nozzle", width) || !call.fraction("the phase of a nozzle", phase) ||
        !call.require(width <= max_nozzle_width * spacing, "the width of a nozzle",
                      "is beyond the limit of 256 spacings") ||
        (body.id() != 0 && !(call.own_body("the body of a nozzle", body, index) && call.rigid(index))))
      return false;
    nozzles.push_back({{index, uint32_t(body.id() >> 32)}, position, velocity, width, color, tag, phase});
  }
  return true;
}

bool accepts_drains(const Call& call, std::span<const nd::Bounds<dim>> drains) {
  return std::ranges::all_of(drains, [&](const nd::Bounds<dim>& drain) {
    bool ordered = true;
    for (int axis = 0; axis < dim; ++axis) ordered &= drain.min[axis] <= drain.max[axis];
    return call.require(ordered, "a drain", "must have its min at or below its max");
  });
}

bool accepts_fill(const Call& call, const nd::LiquidFill<dim>& fill, float spacing, size_t room, Array<Vec>& places) {
  if (!call.shape(fill.shape) || !call.finite("the position of a fill", fill.position) ||
      !call.rotation("the rotation of a fill", fill.rotation) ||
      !call.finite("the velocity of a fill", fill.velocity) ||
      !call.require(fill.shape.volume() > 0 && !is_boundless(*ShapeData::of(fill.shape)), "the shape of a fill",
                    "has no volume"))
    return false;
  std::optional<Array<Vec>> found = places_in(*ShapeData::of(fill.shape), renormalized(fill.rotation), spacing, room);
  if (!found)
    return call.require(false, "a fill", "at this spacing would give more than the limit of 4000000 particles");
  places = *std::move(found);
  return true;
}

uint32_t pour(LiquidWorld& liquids, const Space& space, uint32_t body, const nd::LiquidFill<dim>& fill,
              Array<Vec>& places) {
  liquids.aim_frame(body, fill.position);
  const Vec shift = fill.position - frame_of(space, body);
  for (Vec& place : places) place += shift;
  return liquids.add_particles(body, places, fill.velocity, fill.color, fill.tag);
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
Liquid<D> add_liquid(World<D>& world, const LiquidOptions<D>& options) {
  const Call call = edit(SimulatedWorld::of(world), "add_liquid");
  if (!call || !accepts_fields(call, detail::liquid_body_fields, options) ||
      !accepts_fields(call, detail::liquid_size_fields, options) ||
      (options.body.id() != 0 && !accepts_stand_in(call, options.body)))
    return {};
  const std::shared_ptr<LiquidData> data = share<LiquidData>();
  LiquidState& state = data->liquid;
  state.spacing = options.spacing.value_or(default_spacing * call.space().units_per_meter());
  state.material = options.material;
  if (!accepts_material(call, state.material) ||
      !accepts_nozzles(call, options.nozzles, state.spacing, state.nozzles) || !accepts_drains(call, options.drains))
    return {};
  state.color = options.color.value_or(presets[size_t(state.material.type)].color);
  state.drains.assign(options.drains.begin(), options.drains.end());
  if (!accepts_particles(call, options, state)) return {};
  Array<Array<Vec<D>>> places(options.fill.size());
  size_t room = max_particles - state.particles.size();
  for (size_t i = 0; i < places.size(); room -= places[i++].size()) {
    const Position<D>& first = options.positions.empty() ? options.fill[0].position
                               : options.body            ? options.body.position()
                                                         : options.position;
    if (!accepts_fill(call, options.fill[i], state.spacing, room, places[i]) ||
        !accepts_distance(call, options.fill[i].position - first, state.spacing))
      return {};
  }
  const auto body = uint32_t((options.body ? options.body : make_stand_in(world, options)).id());
  LiquidWorld& liquids = LiquidWorld::of(call.world());
  liquids.install(body, data, !options.body);
  for (size_t i = 0; i < places.size(); ++i) pour(liquids, call.space(), body, options.fill[i], places[i]);
  return liquid_handle(call.world(), body);
}

template <int D>
LiquidOptions<D> Liquid<D>::options() const {
  const LiquidCall call(*this, "Liquid::options");
  if (!call) return {};
  const LiquidShape& liquid = call.shape();
  const BodyOptions<D> own = body().options();
  const ColliderOptions<D> surface = collider().options();
  LiquidOptions<D> options{.name = own.name,
                           .spacing = liquid.spacing,
                           .material = liquid.material,
                           .color = liquid.color,
                           .nozzles = nozzles(),
                           .drains = drains(),
                           .damping = own.linear_damping,
                           .friction = surface.friction,
                           .category = surface.category,
                           .mask = surface.mask,
                           .group = surface.group,
                           .events = surface.events,
                           .user_data = own.user_data,
                           .position = own.position,
                           .velocity = own.velocity,
                           .velocities = as_vector(liquid.particles.velocities),
                           .tags = as_vector(liquid.particles.tags),
                           .ages = as_vector(liquid.particles.ages),
                           .pressures = as_vector(liquid.particles.pressures),
                           .stresses = as_vector(liquid.particles.stresses)};
  for (const Vec<D>& position : liquid.particles.positions)
    options.positions.push_back(cast<float>(cast<double>(position) + liquid.offset));
  for (const Tint& tint : liquid.particles.tints) options.colors.push_back(color_of(tint));
  return options;
}

template <int D>
Liquid<D> liquid_of(const Body<D>& body) {
  return body.valid() ? liquid_handle(*world_of(body), uint32_t(body.id())) : Liquid<D>();
}

template <int D>
std::vector<Liquid<D>> liquids(const World<D>& world) {
  return handles_of<LiquidWorld>(SimulatedWorld::of(world), liquid_handle);
}

template Liquid<dim> add_liquid(World<dim>&, const LiquidOptions<dim>&);
template Liquid<dim> liquid_of(const Body<dim>&);
template std::vector<Liquid<dim>> liquids(const World<dim>&);

TUMBLE_INSTANTIATE(Liquid)

}  // namespace tumble::nd
