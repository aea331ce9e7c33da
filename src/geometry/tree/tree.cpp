#include "geometry/tree/tree.hpp"

#include <algorithm>

#include "base/parallel/shared_word.hpp"
#include "base/parallel/workers.hpp"
#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Half the perimeter: the chance of being met, and it cannot overflow on an unbounded box.
float half_perimeter(const Aabb& box) { return dot(box.max - box.min, Vec::all(1)); }

Aabb bounds_of(const TreeNode& node) {
  Aabb result;
  for (int axis = 0; axis < dim; ++axis) {
    float low[4], high[4];
    min(Float4::load(node.low[axis]), Float4::load(node.low[axis] + 4)).store(low);
    max(Float4::load(node.high[axis]), Float4::load(node.high[axis] + 4)).store(high);
    result.min[axis] = min(min(low[0], low[1]), min(low[2], low[3]));
    result.max[axis] = max(max(high[0], high[1]), max(high[2], high[3]));
  }
  return result;
}

int cheapest_slot(const TreeNode& node, const Aabb& box) {
  int best = 0;
  float least = infinity;
  for (int slot = 0; slot < node.count; ++slot) {
    const float size = half_perimeter(node.box(slot));
    const float cost = half_perimeter(merged(node.box(slot), box)) - size * 0.9f;
    if (cost < least) {
      least = cost;
      best = slot;
    }
  }
  return best;
}

/// The axis across which a cut through `middle` leaves the halves that rays meet least, for what they hold.
template <class Piece>
int cheapest_axis(std::span<Piece> pieces, const Vec& middle, int otherwise) {
  Aabb halves[dim][2];
  size_t counts[dim][2] = {};
  for (const Piece& piece : pieces) {
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const int side = piece.box.min[axis] + piece.box.max[axis] < middle[axis];
      halves[axis][side] = merged(halves[axis][side], piece.box);
      ++counts[axis][side];
    }
  }
  int best = otherwise;
  double least = infinity;
  for (int turn = 0; turn < dim; ++turn) {
    const int axis = (otherwise + turn) % dim;
    if (counts[axis][0] == 0 || counts[axis][1] == 0) continue;
    double cost = 0;
    for (int side = 0; side < 2; ++side) {
      const VecOf<double> size = cast<double>(halves[axis][side].max - halves[axis][side].min);
      const double area = dim == 2 ? size.x + size.y : size.x * size.y + (size.x + size.y) * size[dim - 1];
      cost += area * double(counts[axis][side]);
    }
    if (cost < least) {
      least = cost;
      best = axis;
    }
  }
  return best;
}

/// Reorders the pieces into two spatial halves and returns the size of the first. `evenly` bounds the depth.
template <class Piece>
size_t divide(std::span<Piece> pieces, bool evenly, bool carefully = false) {
  Aabb centers;
  for (const Piece& piece : pieces) centers = merged(centers, piece.box.min + piece.box.max);
  const Vec spread = centers.max - centers.min;
  int axis = 0;
  while (axis < dim - 1 && spread[axis] < max_coordinate(spread)) ++axis;
  if (carefully && !evenly) axis = cheapest_axis(pieces, centers.center(), axis);
  const auto place = [axis](const Piece& piece) { return piece.box.min[axis] + piece.box.max[axis]; };

  if (!evenly) {
    // Swapping unconditionally costs less than the mispredicted branches of std::partition.
    const float middle = centers.center()[axis];
    size_t below = 0;
    for (Piece& piece : pieces) {
      const bool is_below = place(piece) < middle;
      std::swap(piece, pieces[below]);
      below += is_below;
    }
    if (below > 0 && below < pieces.size()) return below;
  }
  const size_t half = pieces.size() / 2;
  const auto before = [&](const Piece& a, const Piece& b) {
    return place(a) != place(b) ? place(a) < place(b) : a.index * 2 + a.is_node < b.index * 2 + b.is_node;
  };
  if constexpr (small_code)
    sort_items(pieces, before);
  else
    std::nth_element(pieces.begin(), pieces.begin() + half, pieces.end(), before);
  return half;
}

}  // namespace

uint32_t Tree::new_node(bool is_leaf) {
  const uint32_t index = pool_.take();
  TreeNode& node = put(nodes_, index);
  node.is_leaf = is_leaf;
  for (int slot = 0; slot < tree_arity; ++slot) node.set_box(slot, {});
  return index;
}

void Tree::attach(uint32_t parent, uint32_t child, const Aabb& box) {
  TreeNode& node = nodes_.edit(parent);
  const uint8_t slot = node.count++;
  node.child[slot] = child;
  node.set_box(slot, box);
  if (node.is_leaf) {
    put(places_, child, parent * tree_arity + slot);
  } else {
    nodes_.edit(child).parent = parent;
    nodes_.edit(child).slot_in_parent = slot;
    node.height = max<uint8_t>(node.height, nodes_[child].height + 1);
  }
}

void Tree::detach(uint32_t parent, int slot) {
  TreeNode& node = nodes_.edit(parent);
  const int last = node.count - 1;
  const uint32_t moved = node.child[last];
  const Aabb box = node.box(last);
  node.set_box(last, {});
  if (slot != last) {
    node.count = uint8_t(slot);
    attach(parent, moved, box);
  }
  node.count = uint8_t(last);
}

void Tree::wear(uint32_t index) {
  for (; index != none && !nodes_[index].worn; index = nodes_[index].parent) {
    nodes_.edit(index).worn = 1;
    ++worn_nodes_;
  }
}

void Tree::mark_stale(uint32_t index) {
  for (; index != none && load_shared(nodes_[index].stale) == 0; index = nodes_[index].parent)
    store_shared(nodes_.edit(index).stale, 1U);
}

void Tree::move(uint32_t item, const Aabb& box) {
  nodes_.edit(leaf_of(item)).set_box(int(slot_of(item)), box);
  mark_stale(leaf_of(item));
}

Aabb Tree::refit_below(uint32_t index, uint32_t& newly_worn) {
  TreeNode& node = nodes_.edit(index);
  node.stale = 0;
  newly_worn += 1 - std::exchange(node.worn, 1);
  for (int slot = 0; slot < node.count && !node.is_leaf; ++slot) {
    if (nodes_[node.child[slot]].stale) node.set_box(slot, refit_below(node.child[slot], newly_worn));
  }
  return bounds_of(node);
}

void Tree::refit() {
  if (root_ != none && nodes_[root_].stale) refit_below(root_, worn_nodes_);
}

void Tree::refit(Workers& workers) {
  uint32_t tops[tree_arity * tree_arity], count = 0;
  const auto for_stale_children = [&](uint32_t index, const auto& visit) {
    const TreeNode& node = nodes_[index];
    for (int slot = 0; slot < node.count && !node.is_leaf; ++slot) {
      if (nodes_[node.child[slot]].stale) visit(node.child[slot]);
    }
  };
  if (root_ != none)
    for_stale_children(root_,
                       [&](uint32_t child) { for_stale_children(child, [&](uint32_t top) { tops[count++] = top; }); });
  std::atomic<uint32_t> all_worn = worn_nodes_;
  workers.for_pieces(count, 4, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    uint32_t newly_worn = 0;
    for (const uint32_t top : std::span(tops + begin, tops + end))
      nodes_.edit(nodes_[top].parent).set_box(nodes_[top].slot_in_parent, refit_below(top, newly_worn));
    all_worn += newly_worn;
  });
  worn_nodes_ = all_worn;
  refit();
}

// A full node splits in two and hands the new half to its own parent, as in a B-tree.
void Tree::add_child(uint32_t parent, const Piece& piece) {
  wear(parent);
  if (nodes_[parent].count < tree_arity) {
    attach(parent, piece.index, piece.box);
    return;
  }
  Piece all[tree_arity + 1];
  all[tree_arity] = piece;
  for (int slot = tree_arity - 1; slot >= 0; --slot) {
    all[slot] = {nodes_[parent].box(slot), nodes_[parent].child[slot], piece.is_node};
    detach(parent, slot);
  }
  const size_t kept = divide(std::span<Piece>(all), true);
  const uint32_t sibling = new_node(!piece.is_node);
  for (size_t i = 0; i <= tree_arity; ++i) attach(i < kept ? parent : sibling, all[i].index, all[i].box);
  wear(sibling);
  if (parent == root_) {
    root_ = new_node(false);
    attach(root_, parent, {});
  }
  const TreeNode& split = nodes_[parent];
  nodes_.edit(split.parent).set_box(split.slot_in_parent, bounds_of(split));
  add_child(split.parent, {bounds_of(nodes_[sibling]), sibling, 1});
}

void Tree::insert(uint32_t item, const Aabb& box) {
  refit();
  if (root_ == none) root_ = new_node(true);
  uint32_t index = root_;
  while (!nodes_[index].is_leaf) {
    TreeNode& node = nodes_.edit(index);
    const int slot = cheapest_slot(node, box);
    node.set_box(slot, merged(node.box(slot), box));
    index = node.child[slot];
  }
  add_child(index, {box, item, 0});
  // A split node overlaps its neighbours for good, so a tree that was filled item by item is worth rebuilding.
  constexpr uint32_t changes_per_insertion = 16;
  changes_ += changes_per_insertion;
  if (nodes_[root_].height >= max_height - 1) rebuild(true);
}

void Tree::remove(uint32_t item) {
  uint32_t index = leaf_of(item);
  detach(index, int(slot_of(item)));
  while (index != none && nodes_[index].count == 0) {
    const TreeNode& node = nodes_[index];
    if (node.parent == none)
      root_ = none;
    else
      detach(node.parent, node.slot_in_parent);
    worn_nodes_ -= node.worn;
    pool_.release(index);
    index = node.parent;
  }
  mark_stale(index);
  ++changes_;
}

void Tree::take_apart(uint32_t index, const Aabb& box, bool everything) {
  const TreeNode& node = nodes_[index];
  // A nearly empty leaf is dissolved too, or leaves would only ever get smaller.
  if (!everything && !node.worn && !(node.is_leaf && node.count <= 2)) {
    pieces_.push_back({box, index, 1});
    return;
  }
  for (int slot = 0; slot < node.count; ++slot) {
    if (node.is_leaf)
      pieces_.push_back({node.box(slot), node.child[slot], 0});
    else
      take_apart(node.child[slot], node.box(slot), everything);
  }
  pool_.release(index);
}

/// Builds nodes over pieces. It first only sorts them and notes how, which workers can share; then it makes the nodes.
class Tree::Assembly {
 public:
  // A tree that is built from nothing belongs to a shape, and lasts long enough to repay more care.
  explicit Assembly(Tree& tree) : tree_(tree), carefully_(tree.root_ == none) {}

  Piece run(std::span<Piece> pieces, Workers* workers) {
    if (workers == nullptr || workers->shares(pieces.size(), 256) == 1 || is_final(pieces)) return make(pieces, 0);
    const Split split = split_of(pieces, 0);
    workers->for_pieces(uint32_t(split.count), 1,
                        [&](uint32_t index, uint32_t /*end*/, int /*worker*/) { plan(split.groups[index], 1); });
    planned_ = true;
    return join(split, [&](int index) { return make(split.groups[index], 1); });
  }

 private:
  struct Split {
    std::span<Piece> groups[tree_arity];
    int count = 1;
  };

  static bool fits_one_leaf(std::span<Piece> group) {
    return group.size() <= tree_arity && std::ranges::none_of(group, [](const Piece& piece) { return piece.is_node; });
  }
  static bool is_final(std::span<Piece> group) { return group.size() == 1 || fits_one_leaf(group); }

  [[nodiscard]] Split split_of(std::span<Piece> pieces, int depth) const {
    Split split{{pieces}};
    for (; split.count < tree_arity; ++split.count) {
      std::span<Piece>* largest = nullptr;
      for (std::span<Piece>& group : std::span(split.groups, size_t(split.count))) {
        const bool larger = group.size() > (largest != nullptr ? largest->size() : 1);
        if (larger && !fits_one_leaf(group)) largest = &group;
      }
      if (largest == nullptr) break;
      const size_t first = divide(*largest, depth > max_height / 3, carefully_);
      split.groups[split.count] = largest->subspan(first);
      *largest = largest->first(first);
    }
    return split;
  }

  void plan(std::span<Piece> pieces, int depth) const {
    if (is_final(pieces)) return;
    const Split split = split_of(pieces, depth);
    for (const std::span<Piece> group : std::span(split.groups, size_t(split.count))) {
      plan(group, depth + 1);
      group[0].starts_at_depth = uint16_t(depth);
    }
  }

  static Split planned_split(std::span<Piece> pieces, int depth) {
    Split split{{}, 0};
    for (size_t first = 0, end = 1; end <= pieces.size(); ++end) {
      if (end < pieces.size() && pieces[end].starts_at_depth != depth) continue;
      split.groups[split.count++] = pieces.subspan(first, end - first);
      first = end;
    }
    return split;
  }

  template <class MakeChild>
  Piece join(const Split& split, const MakeChild& make_child) {
    const uint32_t parent = tree_.new_node(false);
    for (int index = 0; index < split.count; ++index) {
      const Piece child = make_child(index);
      tree_.attach(parent, child.index, child.box);
    }
    return {bounds_of(tree_.nodes_[parent]), parent, 1};
  }

  Piece make(std::span<Piece> pieces, int depth) {
    if (pieces.size() == 1 && pieces[0].is_node) return pieces[0];
    if (fits_one_leaf(pieces)) {
      const uint32_t leaf = tree_.new_node(true);
      for (const Piece& piece : pieces) tree_.attach(leaf, piece.index, piece.box);
      return {bounds_of(tree_.nodes_[leaf]), leaf, 1};
    }
    const Split split = planned_ ? planned_split(pieces, depth) : split_of(pieces, depth);
    return join(split, [&](int index) { return make(split.groups[index], depth + 1); });
  }

  Tree& tree_;
  bool carefully_;
  bool planned_ = false;
};

void Tree::rebuild(bool everything, Workers* workers) {
  refit();
  if (root_ != none) take_apart(root_, bounds_of(nodes_[root_]), everything);
  root_ = pieces_.empty() ? none : Assembly(*this).run(pieces_.edit_all(), workers).index;
  pieces_.clear();
  worn_nodes_ = changes_ = 0;
  if (root_ == none) return;
  nodes_.edit(root_).parent = none;
  // Subtrees kept whole can sink a little with every rebuild.
  if (!everything && nodes_[root_].height > max_height * 2 / 3) rebuild(true, workers);
}

void Tree::rebalance(uint32_t moves, Workers& workers) {
  // A rebuild costs about as much for each worn node as a poor tree wastes in this many updates.
  constexpr uint32_t changes_per_node = 48;
  if (worn_nodes_ <= 1) return;
  changes_ += moves;
  if (changes_ >= changes_per_node * worn_nodes_) rebuild(false, &workers);
}

void Tree::build(std::span<const Aabb> boxes) {
  *this = {};
  pieces_.reserve(boxes.size());
  places_.resize(boxes.size());
  for (const Aabb& box : boxes) pieces_.push_back({box, uint32_t(pieces_.size()), 0});
  rebuild(true);
  pieces_.shrink_to_fit();
  nodes_.shrink_to_fit();
}

}  // namespace tumble::core::TUMBLE_DIM
