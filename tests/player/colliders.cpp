// The calls on colliders, materials and layers.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {

ColliderOptions Game::collider_options() {
  ColliderOptions options{.material = in.material(), .events = in.flag()};
  if (!in.one_in(3)) return options;
  options.name = in.name();
  options.position = in.vec(0.5f);
  options.rotation = in.rotation();
  options.density = in.maybe(in.number(0, 16));
  if (!options.density) options.mass = in.maybe(in.number(0, 16));
  options.friction = in.maybe(in.number(0, 2));
  options.restitution = in.maybe(in.number(0, 1));
  options.rolling_resistance = in.maybe(in.number(0, 0.5f));
  if (in.flag()) options.facet_materials = {in.material(), in.material()};
  options.surface_velocity = in.seldom(4, in.vec(2));
  options.sensor = in.one_in(4);
  options.response = !in.one_in(8);
  options.category = in.category();
  options.mask = in.mask();
  options.group = in.integer(-1, 1);
  options.one_way = in.maybe(in.vec(1));
  options.event_mask = in.mask();
  options.hooks = in.flag();
  return options;
}

void Game::edit_collider(const Collider& collider) {
  switch (in.below(20)) {
    case 0: return collider.remove();
    case 1: return in.flag() ? collider.set_name(in.name()) : collider.set_user_data(in.byte());
    case 2: return collider.set_shape(any_shape(in));
    case 3: return collider.set_shape(changed_shape(in, collider.shape()));
    case 4: return collider.set_local_pose(in.local_pose());
    case 5: return in.flag() ? collider.set_density(in.number(0, 16)) : collider.set_mass(in.number(0, 16));
    case 6: return collider.set_friction(in.number(0, 2));
    case 7: return collider.set_restitution(in.number(0, 1));
    case 8: return collider.set_rolling_resistance(in.number(0, 0.5f));
    case 9: return collider.set_category(in.category());
    case 10: return collider.set_mask(in.mask());
    case 11: return collider.set_group(in.integer(-1, 1));
    case 12: return collider.set_material(in.material());
    case 13: return collider.set_surface_velocity(in.vec(2));
    case 14: return collider.set_sensor(in.flag());
    case 15: return collider.set_response(in.flag());
    case 16: return collider.set_one_way(in.maybe(in.vec(1), 2));
    case 17: return collider.set_events(in.flag());
    case 18: return collider.set_event_mask(in.mask());
    default: return collider.set_hooks(in.flag());
  }
}

void Game::read_collider(const Collider& collider) {
  digest(collider.body(), collider.name(), collider.user_data(), collider.shape(), collider.local_pose(),
         collider.pose(), collider.bounds(), collider.mass_properties(), collider.density(), collider.mass(),
         collider.friction(), collider.restitution(), collider.category(), collider.mask(), collider.group(),
         collider.rolling_resistance(), collider.material(), collider.surface_velocity(), collider.sensor(),
         collider.response(), collider.one_way(), collider.events(), collider.event_mask(), collider.hooks(),
         collider.sensor_overlaps(), collider.options().facet_materials);
}

void Game::edit_materials_or_layers() {
  const std::string layer = "layer " + std::to_string(in.below(80));
  const uint64_t category = in.category(), other = in.category();
  switch (in.below(6)) {
    case 0: return digest(basic().add_layer(layer));
    case 1: return digest(basic().layer(layer));
    case 2: return basic().set_layers_collide(category, other, category + other == 2 || !in.one_in(4));
    case 3:
      return basic().set_material({in.material(), in.number(0.25f, 8), in.number(0, 2), in.number(0, 1),
                                   in.number(0, 0.25f), in.enumerator(Combine::Max), in.enumerator(Combine::Max)});
    default:
      return basic().set_material_pair(
          {in.material(), in.material(), in.maybe(in.number(0, 2)), in.maybe(in.number(0, 1)),
           in.maybe(in.number(0, 0.25f)), in.seldom(3, in.number(64, 1024)), in.seldom(3, in.number(0, 16)),
           in.seldom(4, in.vec(1)), in.seldom(4, in.number(64, 1024)), in.seldom(4, in.number(0, 16))});
  }
}

}  // namespace tumble::play::TUMBLE_PLAY
