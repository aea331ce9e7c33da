// Writes the sections `materials` and `material_pairs`.
#include "save/saver.hpp"

namespace tumble::io {
namespace {

void save_material(const Members& put, const Material& material) {
  const Material usual;
  put.unless("density", material.density, usual.density);
  put.unless("friction", material.friction, usual.friction);
  put.unless("restitution", material.restitution);
  put.unless("rolling_resistance", material.rolling_resistance);
  put.unless("friction_combine", word_for(material.friction_combine, combine_rules), "default");
  put.unless("restitution_combine", word_for(material.restitution_combine, combine_rules), "default");
}

}  // namespace

template <int D>
void save_materials(Saver<D>& saver) {
  const Members& put = saver.put;
  saver.to.key("materials").begin_object();
  for (const Material& material : saver.world.materials()) {
    check_name(material.name);
    saver.to.key(material.name).begin_object();
    save_material(put, material);
    saver.to.end_object();
  }
  saver.to.end_object();

  saver.list("material_pairs", saver.world.material_pairs(), [&](const nd::MaterialPair<D>& pair) {
    put.always("a", pair.a);
    put.always("b", pair.b);
    put.given("friction", pair.friction);
    put.given("restitution", pair.restitution);
    put.given("rolling_resistance", pair.rolling_resistance);
    put.unless("stiffness", pair.stiffness);
    put.unless("damping", pair.damping);
    put.unless("surface_velocity", pair.surface_velocity);
  });
}

template void save_materials(Saver<2>&);
template void save_materials(Saver<3>&);

}  // namespace tumble::io
