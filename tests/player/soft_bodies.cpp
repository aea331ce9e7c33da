// The calls on soft bodies.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

SoftMaterial soft_material(Values& in, SoftType type) {
  SoftMaterial material{in.seldom(4, in.number(64, 4096), infinity), in.seldom(4, in.number(0, 0.0625f))};
  if (in.wild()) material.pressure = in.number(0, 64);
  if (type != SoftType::Solid || in.wild()) material.tear_strength = in.seldom(3, in.number(1, 65), infinity);
  if (type == SoftType::Solid || in.wild()) material.yield_strain = in.seldom(3, in.number(0, 0.125f), infinity);
  if (type == SoftType::Rope || in.wild()) material.reel_speed = in.seldom(4, in.number(-1, 0.5f));
  // A wild speed that is allowed could pay out a million points.
  if (material.reel_speed > 1 && material.reel_speed < 1e15f) material.reel_speed = 1;
  if (type == SoftType::Solid || in.wild()) material.young_modulus = in.maybe(in.number(64, 4096));
  material.poisson_ratio = in.number(0, 0.5f);
  material.internal_damping = in.maybe(in.number(0, 8));
  material.self_collision = !in.one_in(4);
  return material;
}

void add_grid(Values& in, SoftBodyOptions& cloth) {
  const auto side = uint32_t(2 + in.below(3));
  for (uint32_t index = 0; index < side * side; ++index) {
    const uint32_t column = index % side, row = index / side;
    cloth.vertices.push_back(make_vec(float(column) / 4, 0, float(row) / 4) + in.vec(0.0625f));
    if (column + 1 == side || row + 1 == side) continue;
    cloth.triangles.push_back({index, index + side, index + 1});
    cloth.triangles.push_back({index + 1, index + side, in.wild() ? in.byte() : index + side + 1});
  }
  if (!in.one_in(4)) return;
  cloth.bind_pose = {{}, {Position{} + in.vec(1), in.rotation()}};
  for (size_t vertex = 0; vertex < cloth.vertices.size(); ++vertex)
    cloth.skin.push_back(
        {{0, in.integer(0, 1)}, {in.number(0.25f, 1), in.number(0, 1)}, in.seldom(2, in.number(0, 1))});
}

SoftBodyOptions soft_options(Values& in) {
  SoftBodyOptions options{in.name(), in.enumerator(SoftType::Solid), in.position(), in.rotation(), in.vec(2)};
  if (dimensions == 2 && options.type == SoftType::Cloth && !in.wild()) options.type = SoftType::Rope;
  if (options.type == SoftType::Cloth) {
    add_grid(in, options);
  } else if (options.type == SoftType::Rope) {
    options.points = {make_vec(-0.75f, 0) + in.vec(0.25f), in.vec(0.25f), make_vec(0.75f, 0) + in.vec(0.25f)};
    options.radius = in.maybe(in.number(0.015625f, 0.125f));
  } else {
    options.shape = solid_shape(in);
    if (in.one_in(4)) options.vertices = {in.vec(0.5f), in.vec(0.5f), in.vec(0.5f)};
  }
  // A wild spacing or shape that is allowed could give a million points.
  if (options.type != SoftType::Cloth) {
    float size = 0;
    for (const Vec& point : options.points) size = std::max(size, 2 * length(point));
    if (options.shape && *options.shape) size = length(options.shape->bounds().max - options.shape->bounds().min);
    const float spacing = in.number(0.25f, 1);
    options.spacing = spacing > size / 1e7f && spacing < size / 8 ? size / 8 : spacing;
  }
  options.mass = in.maybe(in.number(0.125f, 8), 2);
  options.material = soft_material(in, options.type);
  options.damping = in.seldom(4, in.number(0, 4));
  options.category = in.category();
  options.mask = in.mask();
  options.events = in.flag();
  return options;
}

}  // namespace

SoftPin Game::soft_pin() {
  SoftPin pin{in.integer(-2, 1), in.flag() ? pick_body().value_or(Body()) : Body()};
  if (in.one_in(4)) pin.anchor = pin.body.id() != 0 ? Position{} + in.vec(0.5f) : in.position();
  pin.max_distance = in.seldom(4, in.number(0, 1));
  pin.collide = in.one_in(4);
  return pin;
}

void Game::add_soft_body() {
  SoftBodyOptions options = soft_options(in);
  for (int left = in.below(3); left > 0; --left) options.pins.push_back(soft_pin());
  if (in.one_in(8)) options.body = pick_body().value_or(Body());
  digest(nd::add_soft_body(*world, options));
}

void Game::edit_soft_bodies() {
  const std::vector<SoftBody> live = soft_bodies(*world);
  if (live.size() < 3 && in.flag()) return add_soft_body();
  const std::optional<SoftBody> soft = pick(live, soft_bodies_);
  if (!soft) return;
  const int point = in.integer(-2, 1);
  const Position place = in.position();
  switch (in.below(8)) {
    case 0: return soft->remove();
    case 1: return soft->set_material(soft_material(in, soft->type()));
    case 2: return soft->apply_impulse(point, in.vec(0.25f));
    case 3: return soft->pin(soft_pin());
    case 4: return soft->unpin(point);
    case 5: return soft->set_bones({in.pose(), in.pose()});
    case 6: return digest(soft->cut(place, in.vec(1)));
    default:
      if (live.size() < 4 && *soft) digest(nd::add_soft_body(*world, soft->options()));
  }
}

// A rope that is paid out and breaks makes ever more, and one that is overloaded takes hundreds of substeps.
void Game::thin_out_soft_bodies() {
  if (world->step_count() % 8 != 0 && soft_bodies(*world).size() < 6) return;
  const std::vector<SoftBody> live = soft_bodies(*world);
  for (size_t place = 0; place < live.size(); ++place) {
    if (place == 0 || place >= 4) live[place].remove();
  }
}

void Game::read_soft_bodies() {
  const std::optional<SoftBody> soft = pick(soft_bodies(*world), soft_bodies_);
  if (!soft) return;
  const int point = in.integer(-2, 1);
  const Position place = in.position();
  digest(soft->body(), soft->collider(), soft->type(), soft->point_count(), soft->points(), soft->velocities());
  digest(soft->point(point));
  digest(soft->pin_force(point));
  digest(soft->nearest_point(place));
  digest(soft->vertices(place));
  digest(soft->volume(), soft->rest_length(), soft->pins().size(), soft->torn_from(), soft->normals(),
         soft->triangles(), soft->sources(), soft->revision(), soft->material().internal_damping,
         soft_body_of(soft->body()));
}

}  // namespace tumble::play::TUMBLE_PLAY
