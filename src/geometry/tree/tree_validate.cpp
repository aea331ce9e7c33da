// The invariants of a tree.
#include "geometry/tree/tree.hpp"

namespace tumble::core::TUMBLE_DIM {

bool Tree::is_sound(uint32_t item_count) const {
  Array<uint32_t> found;
  if (root_ != none) found.push_back(root_);
  uint32_t items = 0;
  for (size_t next = 0; next < found.size(); ++next) {
    const uint32_t index = found[next];
    const TreeNode& current = nodes_[index];
    if (current.count == 0 || current.count > tree_arity || current.height >= max_height) return false;
    for (int slot = 0; slot < current.count; ++slot) {
      const uint32_t child = current.child[slot];
      if (current.is_leaf) {
        if (places_[child] != index * tree_arity + uint32_t(slot)) return false;
        ++items;
        continue;
      }
      const TreeNode& below = nodes_[child];
      if (below.parent != index || below.slot_in_parent != slot || below.height >= current.height) return false;
      for (int inner = 0; inner < below.count && below.stale == 0; ++inner) {
        if (merged(current.box(slot), below.box(inner)) != current.box(slot)) return false;
      }
      found.push_back(child);
    }
  }
  return items == item_count && found.size() == pool_.count();
}

}  // namespace tumble::core::TUMBLE_DIM
