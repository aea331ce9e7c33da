// The calls on liquids.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {
namespace {

/// A wild size that is allowed could give millions of particles. One beyond the limit is kept.
bool is_costly(float size, float spacing) { return size > 6 * spacing && size < 1e7f * spacing; }

LiquidMaterial liquid_material(Values& in) {
  LiquidMaterial material{in.enumerator(LiquidType::Sand)};
  material.density = in.maybe(in.number(0.5f, 4), 2);
  material.viscosity = in.maybe(in.number(0, 1));
  material.surface_tension = in.maybe(in.number(0, 1));
  material.angle_of_repose = in.maybe(in.number(0, 1));
  material.mixing = in.number(0, 8);
  material.lifetime = in.seldom(4, in.number(0.0625f, 1), infinity);
  return material;
}

Color any_color(Values& in) { return {in.byte(), in.byte(), in.byte()}; }

LiquidFill liquid_fill(Values& in, float spacing) {
  LiquidFill fill{solid_shape(in), in.position(), in.rotation(), in.vec(2), in.maybe(any_color(in)), in.byte()};
  if (fill.shape && is_costly(length(fill.shape.bounds().max - fill.shape.bounds().min), spacing))
    fill.shape = Shape::box(Vec::all(3 * spacing));
  return fill;
}

std::vector<Bounds> liquid_drains(Values& in) {
  return in.one_in(8) ? std::vector{in.bounds()} : std::vector<Bounds>();
}

}  // namespace

std::vector<Nozzle> Game::nozzles(float spacing) {
  if (!in.one_in(3)) return {};
  Nozzle nozzle{in.position(), in.vec(4), in.number(0, 0.5f), in.flag() ? pick_body().value_or(Body()) : Body()};
  if (is_costly(2 * nozzle.width, spacing)) nozzle.width = 0;
  nozzle.color = in.maybe(any_color(in));
  nozzle.phase = in.number(0, 1);
  return {nozzle};
}

void Game::add_liquid() {
  const float spacing = in.flag() ? 0.25f : in.number(0.1875f, 0.375f);
  LiquidOptions options{in.name(), spacing, liquid_material(in), in.maybe(any_color(in))};
  for (int left = 1 + in.below(2); left > 0; --left) options.fill.push_back(liquid_fill(in, spacing));
  options.nozzles = nozzles(spacing);
  options.drains = liquid_drains(in);
  options.damping = in.seldom(4, in.number(0, 4));
  options.friction = in.maybe(in.number(0, 1));
  options.category = in.category();
  options.mask = in.mask();
  options.events = in.flag();
  if (in.one_in(8)) options.body = pick_body().value_or(Body());
  if (in.one_in(8)) options.positions = {in.vec(1), in.vec(1)};
  if (in.wild()) options.velocities = {in.vec(1), in.vec(1)};
  if (in.wild()) options.pressures = {in.number(0, 64), in.number(0, 64)};
  digest(nd::add_liquid(*world, options));
}

void Game::edit_liquids() {
  const std::vector<Liquid> live = liquids(*world);
  if (live.size() < 2 && in.flag()) return add_liquid();
  const std::optional<Liquid> liquid = pick(live, liquids_);
  if (!liquid) return;
  const float spacing = *liquid ? liquid->spacing() : 1, radius = in.number(0.25f, 2);
  const Pose pose = in.pose();
  const int particle = in.integer(0, 3);
  switch (in.below(9)) {
    case 0: return liquid->remove();
    case 1: return liquid->set_material(liquid_material(in));
    case 2: return digest(liquid->fill(liquid_fill(in, spacing)));
    case 3: return digest(liquid->drain(solid_shape(in), pose));
    case 4: return liquid->set_nozzles(nozzles(spacing));
    case 5: return liquid->set_drains(liquid_drains(in));
    case 6: return liquid->stir(pose.position, radius, in.vec(4));
    case 7:
      if (in.wild() || (*liquid && particle < liquid->particle_count())) liquid->mark(particle, any_color(in), 7);
      return;
    default:
      if (live.size() < 3 && *liquid) digest(nd::add_liquid(*world, liquid->options()));
  }
}

// A nozzle makes ever more.
void Game::thin_out_liquids() {
  for (const Liquid& liquid : liquids(*world)) {
    if (liquid.particle_count() > 100 || world->step_count() % 32 == 0) liquid.remove();
  }
}

void Game::read_liquids() {
  const std::optional<Liquid> liquid = pick(liquids(*world), liquids_);
  if (!liquid) return;
  const Position place = in.position();
  digest(liquid->body(), liquid->collider(), liquid->spacing(), liquid->particle_count(), liquid->points(),
         liquid->velocities(), liquid->tags(), liquid->material().density, liquid->nozzles().size(), liquid->drains(),
         liquid_of(liquid->body()));
  digest(liquid->vertices(place), liquid->colors());
  if (const std::optional<Collider> collider = pick_collider())
    digest(liquid->particles_in(*collider), liquid->count_in(*collider));
  const LiquidSample sample = liquid->sample(in.flag() && *liquid ? liquid->body().position() : place);
  digest(sample.share, sample.depth, sample.velocity, sample.pressure, sample.color);
  const LiquidSurface surface = liquid->surface(place);
  digest(surface.vertices, surface.normals, surface.triangles, surface.outlines);
}

}  // namespace tumble::play::TUMBLE_PLAY
