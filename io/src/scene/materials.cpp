// The sections `materials` and `material_pairs`.
#include "scene/fields.hpp"

namespace tumble::io {

template <int D>
std::string read_material(BasicLoader<D>& loader, const Reader& name) {
  return name.string() == "default" ? "default" : loader.materials.find(name);
}

template <int D>
void load_materials(BasicLoader<D>& loader, const Reader& section) {
  for (const Reader value : section.members()) {
    Object object(value);
    Material material{.name = std::string(value.key())};
    if (material.name.empty()) value.fail("a material needs a name");
    read_fields(loader, object, fields::material_fields, material);
    object.finish();
    loader.world.set_material(material);
    loader.check(object);
    loader.materials.add(material.name, material.name, value);
  }
}

template <int D>
void load_material_pairs(BasicLoader<D>& loader, const Reader& section) {
  Names<bool> given("pair");
  for (const Reader value : section.items()) {
    Object object(value);
    nd::MaterialPair<D> pair{.a = read_material(loader, object.at("a")), .b = read_material(loader, object.at("b"))};
    read_fields(loader, object, fields::material_pair_fields, pair);
    object.finish();
    const std::string both = in_quotes(std::min(pair.a, pair.b)) + " and " + in_quotes(std::max(pair.a, pair.b));
    const std::string key = std::min(pair.a, pair.b) + '\0' + std::max(pair.a, pair.b);
    if (given.find(key) != nullptr) value.fail(both + " have an earlier entry");
    given.add(key, true, value);
    loader.world.set_material_pair(pair);
    loader.check(object);
  }
}

template std::string read_material(BasicLoader<2>&, const Reader&);
template std::string read_material(BasicLoader<3>&, const Reader&);
template void load_materials(BasicLoader<2>&, const Reader&);
template void load_materials(BasicLoader<3>&, const Reader&);
template void load_material_pairs(BasicLoader<2>&, const Reader&);
template void load_material_pairs(BasicLoader<3>&, const Reader&);

}  // namespace tumble::io
