#include "collision/filters/materials.hpp"

namespace tumble::core::TUMBLE_DIM {

const MaterialPairRecord* Materials::find_pair(uint32_t a, uint32_t b) const {
  const uint64_t key = MaterialPairRecord{.a = a, .b = b}.key();
  const auto found = std::ranges::lower_bound(pairs, key, {}, &MaterialPairRecord::key);
  return found != pairs.end() && found->key() == key ? &*found : nullptr;
}

void Materials::set_pair(const MaterialPairRecord& pair) {
  const auto place = std::ranges::lower_bound(pairs, pair.key(), {}, &MaterialPairRecord::key);
  if (place != pairs.end() && place->key() == pair.key())
    pairs.edit(size_t(place - pairs.begin())) = pair;
  else
    pairs.insert(size_t(place - pairs.begin()), pair);
}

MaterialList Materials::store(std::span<const uint32_t> list) {
  const auto first = size_t(std::search(lists.begin(), lists.end(), list.begin(), list.end()) - lists.begin());
  if (first == lists.size()) lists.append(list);
  return {uint32_t(first), uint32_t(list.size())};
}

}  // namespace tumble::core::TUMBLE_DIM
