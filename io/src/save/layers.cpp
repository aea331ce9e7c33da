// Writes the sections `layers` and `layer_pairs`.
#include "save/saver.hpp"

namespace tumble::io {

template <int D>
void save_layers(Saver<D>& saver) {
  if (const std::vector<std::string> names = saver.world.layers(); names.size() > 1) {
    saver.to.key("layers").begin_list();
    for (const std::string& name : std::span(names).subspan(1)) {
      if (!is_numeral(name)) {
        saver.put.write(name);
        continue;
      }
      Members(saver.to.begin_object()).always("name", name);
      saver.to.end_object();
    }
    saver.to.end_list();
  }

  std::vector<std::pair<uint64_t, uint64_t>> apart;
  for (uint64_t a = 1; a != 0; a <<= 1) {
    uint64_t others = 0;
    for (uint64_t b = a; b != 0; b <<= 1) others |= saver.world.layers_collide(a, b) ? 0 : b;
    if (others != 0) apart.emplace_back(a, others);
  }
  saver.list("layer_pairs", apart, [&](const auto& pair) {
    saver.put.always("a", pair.first);
    saver.put.always("b", pair.second);
    saver.put.always("collide", false);
  });
}

template void save_layers(Saver<2>&);
template void save_layers(Saver<3>&);

}  // namespace tumble::io
