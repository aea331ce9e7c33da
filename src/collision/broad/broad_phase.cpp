#include "collision/broad/broad_phase.hpp"

namespace tumble::core::TUMBLE_DIM {

void BroadPhase::mark_moved(uint32_t collider) {
  if (proxies_[collider].moved) return;
  proxies_.edit(collider).moved = true;
  moved_.push_back(collider);
}

void BroadPhase::add(uint32_t collider, TreeIndex tree, const Aabb& box) {
  if (collider >= proxies_.size()) proxies_.resize(collider + 1);
  proxies_.edit(collider).tree = tree;
  trees_[tree].insert(collider, box);
  forget(collider);
}

void BroadPhase::remove(uint32_t collider) {
  trees_[proxies_[collider].tree].remove(collider);
  proxies_.edit(collider).tree = tree_count;
}

void BroadPhase::move(uint32_t collider, const Aabb& box) {
  trees_[proxies_[collider].tree].move(collider, box);
  mark_moved(collider);
}

bool BroadPhase::move_unlisted(uint32_t collider, const Aabb& box) {
  Proxy& proxy = proxies_.edit(collider);
  trees_[proxy.tree].move(collider, box);
  return !std::exchange(proxy.moved, true);
}

void BroadPhase::forget(uint32_t collider) {
  proxies_.edit(collider).known = {};
  mark_moved(collider);
}

void BroadPhase::refit() {
  for (Tree& tree : trees_) tree.refit();
}

void BroadPhase::refit(Workers& workers) {
  if (workers.shares(moved_.size(), 128) > 1) trees_[Moving].refit(workers);
  refit();
}

/// The colliders of a leaf that have moved walk the trees together, and the first leads them. For the others this is 0.
uint32_t BroadPhase::slots_led_by(uint32_t collider) const {
  const Tree& tree = trees_[proxies_[collider].tree];
  const TreeNode& leaf = tree.node(tree.leaf_of(collider));
  const uint32_t own = tree.slot_of(collider);
  for (uint32_t slot = own; slot-- > 0;) {
    if (proxies_[leaf.child[slot]].moved) return 0;
  }
  uint32_t slots = 0;
  for (uint32_t slot = own; slot < leaf.count; ++slot) slots |= uint32_t(proxies_[leaf.child[slot]].moved) << slot;
  return slots;
}

/// Returns the most that any of the slots overlaps.
uint32_t BroadPhase::search_leaf(const TreeNode& home, uint32_t slots, const Tree& tree,
                                 Array<Candidate>& found) const {
  Aabb all;
  for (uint32_t left = slots; left != 0; left &= left - 1) all = merged(all, home.box(std::countr_zero(left)));

  uint32_t overlaps[tree_arity] = {};
  tree.for_leaves(all, [&](const TreeNode& leaf) {
    for (uint32_t near = leaf.overlapping(all); near != 0; near &= near - 1) {
      const int other_slot = std::countr_zero(near);
      const uint32_t other = leaf.child[other_slot];
      const Proxy& proxy = proxies_[other];
      for (uint32_t hits = home.overlapping(leaf.box(other_slot)) & slots; hits != 0; hits &= hits - 1) {
        const int slot = std::countr_zero(hits);
        const uint32_t collider = home.child[slot];
        ++overlaps[slot];
        // If both have moved, each finds the other, and the lower index reports it.
        const bool reports = !proxy.moved || collider < other;
        if (reports & !overlap(proxies_[collider].known, proxy.known)) {
          found.push_back({min(collider, other), max(collider, other)});
        }
      }
    }
    return true;
  });
  return std::ranges::max(overlaps);
}

void BroadPhase::search(Receiver& receiver, Workers& workers, bool still_pairs) {
  refit(workers);
  for (Tree& tree : trees_) tree.rebalance(uint32_t(moved_.size()), workers);
  receiver.scratch.fit(workers);
  workers.for_pieces(uint32_t(moved_.size()), 64, [&](uint32_t begin, uint32_t end, int worker) {
    Array<Candidate>& found = receiver.scratch[worker];
    for (const uint32_t collider : std::span(moved_).subspan(begin, end - begin)) {
      const uint8_t own = proxies_[collider].tree;
      const uint32_t slots = own != tree_count ? slots_led_by(collider) : 0;
      if (slots == 0) continue;
      const TreeNode& home = trees_[own].node(trees_[own].leaf_of(collider));
      for (int tree = own == Moving || still_pairs ? Still : Moving; tree < tree_count; ++tree) {
        const uint32_t crowd = search_leaf(home, slots, trees_[tree], found);
        if (!found.empty()) receiver.receive(found, crowd, worker);
        found.clear();
      }
    }
  });
  end_search(workers);
}

void BroadPhase::end_search(Workers& workers) {
  workers.for_pieces(uint32_t(moved_.size()), 256, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    for (const uint32_t collider : std::span(moved_).subspan(begin, end - begin)) {
      Proxy& proxy = proxies_.edit(collider);
      proxy.moved = false;
      if (proxy.tree == tree_count) continue;
      const Tree& tree = trees_[proxy.tree];
      proxy.known = tree.node(tree.leaf_of(collider)).box(int(tree.slot_of(collider)));
    }
  });
  moved_.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
