// Writes the sections `materials` and `material_pairs`.
#include "save/saver.hpp"

namespace tumble::io {

template <int D>
void save_materials(Saver<D>& saver) {
  const Members& put = saver.put;
  saver.to.key("materials").begin_object();
  for (const Material& material : saver.world.materials()) {
    check_name(material.name);
    saver.to.key(material.name).begin_object();
    put.changed_fields(fields::material_fields, material);
    saver.to.end_object();
  }
  saver.to.end_object();

  saver.list("material_pairs", saver.world.material_pairs(), [&](const nd::MaterialPair<D>& pair) {
    put.always("a", pair.a);
    put.always("b", pair.b);
    put.changed_fields(fields::material_pair_fields, pair);
  });
}

template void save_materials(Saver<2>&);
template void save_materials(Saver<3>&);

}  // namespace tumble::io
