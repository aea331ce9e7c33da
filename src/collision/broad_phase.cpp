#include "collision/broad_phase.hpp"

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

void BroadPhase::forget(uint32_t collider) {
  proxies_.edit(collider).known = {};
  mark_moved(collider);
}

void BroadPhase::refit() {
  for (Tree& tree : trees_) tree.refit();
}

void BroadPhase::make_packets(Search& search) const {
  search.packets.clear();
  for (int tree = 0; tree < tree_count; ++tree) at_least(search.packet_of_leaf[tree], trees_[tree].node_end());
  for (const uint32_t collider : moved_) {
    const uint8_t tree = proxies_[collider].tree;
    if (tree == tree_count) continue;
    // An entry left from an earlier search is told apart by the packet that it points to.
    const uint32_t leaf = trees_[tree].leaf_of(collider);
    uint32_t& packet = search.packet_of_leaf[tree][leaf];
    if (packet >= search.packets.size() || search.packets[packet].leaf != leaf || search.packets[packet].tree != tree) {
      packet = uint32_t(search.packets.size());
      search.packets.push_back({leaf, tree, 0});
    }
    search.packets[packet].slots |= uint8_t(1U << trees_[tree].slot_of(collider));
  }
}

void BroadPhase::search_packet(const Search::Packet& packet, const Tree& tree, Array<Candidate>& found) const {
  const TreeNode& home = trees_[packet.tree].node(packet.leaf);
  Aabb all;
  for (uint32_t slots = packet.slots; slots != 0; slots &= slots - 1)
    all = merged(all, home.box(std::countr_zero(slots)));

  tree.for_leaves(all, [&](const TreeNode& leaf) {
    for (uint32_t near = leaf.overlapping(all); near != 0; near &= near - 1) {
      const int other_slot = std::countr_zero(near);
      const uint32_t other = leaf.child[other_slot];
      const Proxy& proxy = proxies_[other];
      for (uint32_t hits = home.overlapping(leaf.box(other_slot)) & packet.slots; hits != 0; hits &= hits - 1) {
        const uint32_t collider = home.child[std::countr_zero(hits)];
        // If both have moved, each finds the other, and the lower index reports it.
        const bool reports = !proxy.moved || collider < other;
        if (reports & !overlap(proxies_[collider].known, proxy.known)) {
          found.push_back({min(collider, other), max(collider, other)});
        }
      }
    }
    return true;
  });
}

void BroadPhase::search(Search& search, Workers& workers, bool still_pairs) {
  search.candidates.clear();
  if (moved_.empty()) return;
  for (Tree& tree : trees_) {
    tree.refit();
    tree.tidy();
  }
  make_packets(search);
  search.found.fit(workers);
  workers.for_pieces(uint32_t(search.packets.size()), 24, [&](uint32_t begin, uint32_t end, int worker) {
    for (const Search::Packet& packet : std::span(search.packets).subspan(begin, end - begin)) {
      search_packet(packet, trees_[Moving], search.found[worker]);
      if (packet.tree == Moving || still_pairs) search_packet(packet, trees_[Still], search.found[worker]);
    }
  });
  for (Array<Candidate>& found : search.found) {
    search.candidates.insert(search.candidates.end(), found.begin(), found.end());
    found.clear();
  }
  std::sort(search.candidates.begin(), search.candidates.end());
}

void BroadPhase::end_search() {
  for (const uint32_t collider : moved_) {
    Proxy& proxy = proxies_.edit(collider);
    proxy.moved = false;
    if (proxy.tree == tree_count) continue;
    const Tree& tree = trees_[proxy.tree];
    proxy.known = tree.node(tree.leaf_of(collider)).box(int(tree.slot_of(collider)));
  }
  moved_.clear();
}

}  // namespace tumble::core::TUMBLE_DIM
