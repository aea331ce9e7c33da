// Writes the section `soft_bodies`. Their bodies are among the `bodies`, each with a particle for a shape.
#include "save/saver.hpp"

namespace tumble::io {
namespace {

template <int D>
void save_soft_body(Saver<D>& saver, const nd::SoftBody<D>& soft) {
  const Members& put = saver.put;
  const nd::SoftBodyOptions<D> options = soft.options();
  put.always("type", word_for(options.type, soft_types));
  saver.to.key("body");
  saver.refer_to(soft.body());
  put.all_fields(fields::soft_size_fields, options);
  put.changed_fields(fields::soft_material_fields, options.material);
  saver.list("pins", options.pins, [&](const nd::SoftPin<D>& pin) {
    put.always("point", pin.point);
    if (pin.body) {
      saver.to.key("body");
      saver.refer_to(pin.body);
    }
    put.given("anchor", pin.anchor);
    put.unless("max_distance", pin.max_distance);
    put.unless("collide", pin.collide);
  });
  saver.list("skin", options.skin, [&](const SkinWeights& skin) {
    put.unless("bones", skin.bones);
    put.unless("weights", skin.weights);
    put.unless("max_distance", skin.max_distance, infinity);
  });
  const auto put_pose = [&](const nd::Pose<D>& pose) {
    put.unless("position", pose.position);
    put.unless("rotation", pose.rotation);
  };
  saver.list("bind_pose", options.bind_pose, put_pose);
  saver.list("bones", options.bones, put_pose);
  for_soft_lists(options, [&](const char* key, const auto& items) {
    if (!items.empty()) put.always(key, items);
  });
}

}  // namespace

template <int D>
void save_soft_bodies(Saver<D>& saver, const nd::World<D>& world) {
  saver.list("soft_bodies", nd::soft_bodies(world), [&](const auto& soft) { save_soft_body(saver, soft); });
}

template void save_soft_bodies(Saver<2>&, const nd::World<2>&);
template void save_soft_bodies(Saver<3>&, const nd::World<3>&);

}  // namespace tumble::io
