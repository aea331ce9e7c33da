// A soft body's options as a whole: making it from them, and reading them back.
#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "world/api/soft/soft_call.hpp"
#include "world/deformable/stand_in.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using SoftOptions = nd::SoftBodyOptions<dim>;

template <class T>
Array<T> as_array(const std::vector<T>& items) {
  return {items.begin(), items.end()};
}
bool accepts_fault(const Call& call, const std::string& fault) { return call.require(fault.empty(), fault); }

float path_length(std::span<const Vec> points) {
  double sum = 0;
  for (size_t i = 1; i < points.size(); ++i) sum += length(points[i] - points[i - 1]);
  return float(sum);
}

/// Bends the points between its ends into a parabola of that length.
void let_sag(Array<Vec>& points, float wanted, const Vec& down) {
  const Array<Vec> straight = points;
  const Vec along = normalized(straight.back() - straight.front());
  Vec way = normalized(down - along * dot(down, along));
  if (abs(dot(down, along)) > 0.99f) way = perpendicular(along);
  float depth = 0;
  for (float span = wanted / 2; span > 1e-7f * wanted; span /= 2) {
    for (size_t i = 0; i < points.size(); ++i) {
      const float share = float(i) / float(points.size() - 1);
      points[i] = straight[i] + way * (4 * (depth + span) * share * (1 - share));
    }
    if (path_length(points) < wanted) depth += span;
  }
}

bool lay_rope(const Call& call, const SoftOptions& options, const Vec& down, SoftRecipe& recipe) {
  const std::span<const Vec> path = options.points;
  if (!accepts_fault(call, check_count("points", path.size(), 2, max_soft_points)) ||
      !accepts_fault(call, check_points("points", path)))
    return false;
  const float span = path_length(path), slack = options.length.value_or(span) * reciprocal_or_zero(span);
  if (!call.require(span > 0 || options.length, "points", "all lie at one place") ||
      !call.require(!options.length || (path.size() == 2 && options.spacing), "length",
                    "needs two ends and a spacing") ||
      !call.require(slack >= 0.9999f || span == 0, "length", "is less than the distance between the ends"))
    return false;
  recipe.spacing = options.spacing.value_or(span / float(path.size() - 1));
  if (!options.spacing || !options.positions.empty()) return true;
  const auto pieces = [&](size_t leg) {
    return max(std::floor(double(length(path[leg + 1] - path[leg])) * slack / recipe.spacing + 0.5),
               slack > 1.0001f ? 2.0 : 1.0);
  };
  double count = 1;
  for (size_t leg = 0; leg + 1 < path.size(); ++leg) count += pieces(leg);
  if (!call.require(count <= max_soft_points, "spacing",
                    "would give " + to_text(count) + " points, and the limit is " + std::to_string(max_soft_points)))
    return false;
  recipe.points.clear();
  for (size_t leg = 0; leg + 1 < path.size(); ++leg) {
    for (uint32_t piece = 0, all = uint32_t(pieces(leg)); piece < all; ++piece)
      recipe.points.push_back(path[leg] + (path[leg + 1] - path[leg]) * (float(piece) / float(all)));
  }
  recipe.points.push_back(path.back());
  if (slack > 1.0001f) let_sag(recipe.points, span * slack, down);
  return true;
}

/// Gives the volume of the shape, if there is one.
bool fill_solid(const Call& call, const SoftOptions& options, SoftRecipe& recipe, float& volume) {
  if (!options.cells.empty()) return call.require(!options.shape, "shape", "cannot be given with cells");
  const Collider collider = options.body && !options.shape ? options.body.colliders()[0] : Collider();
  if (!call.require(options.shape || collider, "a solid needs a shape") ||
      !call.require(options.points.empty(), "points", "of a solid need cells"))
    return false;
  const Shape shape = options.shape ? *options.shape : collider.shape();
  if (!call.shape(shape)) return false;
  volume = shape.volume();
  // The cube root, nearly.
  const float size = dim == 2 ? sqrt(volume) : sqrt(volume / (2 * ShapeData::of(shape)->outer_radius / sqrt(3.0f)));
  if (!accepts_fault(call, fill_with_cells(*ShapeData::of(shape), options.spacing.value_or(size / 4), recipe)))
    return false;
  if (collider)
    std::ranges::transform(recipe.points, recipe.points.begin(),
                           [pose = collider.local_pose()](const Vec& point) { return pose * point; });
  return true;
}

bool accepts_kind(const Call& call, const SoftOptions& options) {
  const bool rope = options.type == SoftType::Rope, cloth = options.type == SoftType::Cloth;
  return call.require(options.type <= SoftType::Solid, "type", "is not one of SoftType") &&
         call.require(!options.mass || !options.density, "mass", "cannot be given with density") &&
         call.require(rope || !options.radius, "radius", "is for a rope") &&
         call.require(rope || !options.length, "length", "is for a rope") &&
         call.require(cloth || !options.thickness, "thickness", "is for a cloth") &&
         call.require(!cloth || !options.spacing, "spacing", "is not for a cloth") &&
         call.require(!cloth || options.points.empty(), "points", "are not for a cloth, which has vertices") &&
         call.require(cloth || (options.skin.empty() && options.welds.empty()), "skin and welds are for a cloth") &&
         call.require(!(rope || cloth) || !options.shape, "shape", "is for a solid");
}

float mass_of(const Call& call, const SoftOptions& options, const SoftModel& model, float volume) {
  if (options.mass) return *options.mass;
  if (options.body && !options.density) return options.body.mass();
  const Space& space = call.space();
  if (model.type() == SoftType::Solid)
    return options.density.value_or(space.materials().records[0].density) * space.density_scale() *
           (volume > 0 ? volume : model.volume);
  const bool rope = model.type() == SoftType::Rope;
  const float meter = space.is_in_pixels() || !options.density ? space.units_per_meter() : 1;
  return options.density.value_or(rope ? 0.1f : 0.25f) * model.measure / (rope ? meter : square(meter));
}

/// Null, once the fault has been reported.
std::shared_ptr<SoftData> make_soft_shape(const Call& call, const SoftOptions& options, const Pose& frame,
                                          float& mass) {
  const float meter = call.space().units_per_meter();
  const bool cloth = options.type == SoftType::Cloth;
  SoftDraft draft{{options.type, as_array(cloth ? options.vertices : options.points),
                   cloth ? Array<Vec>() : as_array(options.vertices), as_array(options.triangles),
                   as_array(options.cells), as_array(options.welds), as_array(options.sources), as_array(options.skin)},
                  {options.material},
                  {.positions = as_array(options.positions),
                   .velocities = as_array(options.velocities),
                   .dents = as_array(options.dents)}};
  if (options.type != SoftType::Solid)
    draft.recipe.radius =
        cloth ? options.thickness.value_or(0.01f * meter) / 2 : options.radius.value_or(0.02f * meter);
  const Vec down = inverse(frame.rotation) * -static_cast<SimulatedWorld&>(call.world()).state.up;
  float volume = 0;
  if ((options.type == SoftType::Rope && !lay_rope(call, options, down, draft.recipe)) ||
      (options.type == SoftType::Solid && !fill_solid(call, options, draft.recipe, volume)) ||
      !accepts_poses(call, "bind_pose", options.bind_pose, draft.recipe.bind_pose) ||
      !accepts_poses(call, "bones", options.bones, draft.setup.bones))
    return nullptr;
  for (size_t i = 0; options.bones.empty() && i < options.bind_pose.size(); ++i)
    draft.setup.bones.push_back(
        frame * LocalPose{cast<float>(draft.recipe.bind_pose[i].position), draft.recipe.bind_pose[i].rotation});
  const Result<std::shared_ptr<SoftData>> built = build_shape(std::move(draft));
  if (!call.require(bool(built), built.error())) return nullptr;
  SoftShape& shape = (*built)->soft;
  mass = mass_of(call, options, *shape.model, volume);
  if (!call.positive("mass", mass) || !accepts_material(call, *shape.model, mass, shape.setup.material)) return nullptr;
  const auto place_of = [&](uint32_t point) {
    return frame.world_point(shape.motion.positions[shape.model->particle_of[point]]);
  };
  Array<Pin> pins(options.pins.size());
  for (size_t i = 0; i < pins.size(); ++i) {
    if (!accepts_pin(call, options.pins[i], shape.model->particle_of.size(), place_of, pins[i]) ||
        !call.require(!options.body || options.pins[i].body != options.body, "pins", "cannot hold it to its own body"))
      return nullptr;
  }
  // Of two on one point, the later holds.
  Array<const Pin*> order;
  for (const Pin& pin : pins) order.push_back(&pin);
  sort_by(order, [](const Pin* pin) { return std::pair(pin->point, pin); });
  for (const Pin* pin : order) put_pin(shape.setup.pins, *pin);
  return *built;
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
SoftBody<D> add_soft_body(World<D>& world, const SoftBodyOptions<D>& options) {
  const Call call = edit(SimulatedWorld::of(world), "add_soft_body");
  if (!call || !accepts_fields(call, detail::soft_body_fields, options) ||
      !accepts_fields(call, detail::soft_size_fields, options) || !accepts_kind(call, options) ||
      (options.body.id() != 0 && !accepts_stand_in(call, options.body)))
    return {};
  float mass = 0;
  const Pose<D> frame = options.body ? options.body.pose() : Pose<D>{options.position, renormalized(options.rotation)};
  const std::shared_ptr<SoftData> data = make_soft_shape(call, options, frame, mass);
  if (!data) return {};
  const auto body = uint32_t((options.body ? options.body : make_stand_in(world, options, options.rotation)).id());
  SoftWorld::of(call.world()).install(body, data, mass, !options.body || options.positions.empty());
  return soft_handle(call.world(), body);
}

template <int D>
SoftBodyOptions<D> SoftBody<D>::options() const {
  const SoftCall call(*this, "SoftBody::options");
  if (!call) return {};
  const SoftDraft draft = draft_of(call.shape(), call.soft().mass_of(call.index()));
  const SoftRecipe& recipe = draft.recipe;
  const BodyOptions<D> own = body().options();
  const ColliderOptions<D> surface = collider().options();
  const bool cloth = recipe.type == SoftType::Cloth, rope = recipe.type == SoftType::Rope;
  const auto given = [](bool wanted, float value) { return wanted ? std::optional(value) : std::nullopt; };
  return {.name = own.name,
          .type = recipe.type,
          .position = own.position,
          .rotation = own.rotation,
          .velocity = own.velocity,
          .points = cloth ? std::vector<Vec<D>>() : as_vector(recipe.points),
          .vertices = as_vector(cloth ? recipe.points : recipe.vertices),
          .triangles = as_vector(recipe.triangles),
          .spacing = given(rope, recipe.spacing),
          .radius = given(rope, recipe.radius),
          .thickness = given(cloth, 2 * recipe.radius),
          .mass = draft.mass,
          .material = draft.setup.material,
          .pins = pins(),
          .skin = as_vector(recipe.skin),
          .bind_pose = as_vector(recipe.bind_pose),
          .damping = own.linear_damping,
          .friction = surface.friction,
          .category = surface.category,
          .mask = surface.mask,
          .group = surface.group,
          .events = surface.events,
          .user_data = own.user_data,
          .cells = as_vector(recipe.cells),
          .welds = as_vector(recipe.welds),
          .sources = as_vector(recipe.sources),
          .positions = as_vector(draft.motion.positions),
          .velocities = as_vector(draft.motion.velocities),
          .dents = as_vector(draft.motion.dents),
          .bones = as_vector(draft.setup.bones)};
}

template <int D>
SoftBody<D> soft_body_of(const Body<D>& body) {
  return body.valid() ? soft_handle(*world_of(body), uint32_t(body.id())) : SoftBody<D>();
}

template <int D>
std::vector<SoftBody<D>> soft_bodies(const World<D>& world) {
  return handles_of<SoftWorld>(SimulatedWorld::of(world), soft_handle);
}

template SoftBody<dim> add_soft_body(World<dim>&, const SoftBodyOptions<dim>&);
template SoftBody<dim> soft_body_of(const Body<dim>&);
template std::vector<SoftBody<dim>> soft_bodies(const World<dim>&);

TUMBLE_INSTANTIATE(SoftBody)

}  // namespace tumble::nd
