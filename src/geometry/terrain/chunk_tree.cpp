#include "geometry/terrain/chunk_tree.hpp"

#include <bit>

#include "geometry/primitives/mass.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Which child of a node at `level` holds a chunk.
int child_at(const Cell& chunk, int level) {
  int child = 0;
  for (int axis = 0; axis < dim; ++axis) child |= (chunk[axis] >> (level - 1) & 1) << axis;
  return child;
}

Cell child_offset(int child, int level) {
  Cell offset;
  for (int axis = 0; axis < dim; ++axis) offset[axis] = (child >> axis & 1) << (level - 1);
  return offset;
}

}  // namespace

SharedChunk make_leaf(Array<Chunk::Part> parts, Array<uint8_t> cells) {
  if (parts.empty()) return nullptr;
  const auto leaf = share<Chunk>();
  for (Chunk::Part& part : parts) {
    const Geometry& own = *part.geometry;
    part.box = {own.core_bounds.min + part.position, own.core_bounds.max + part.position};
    leaf->box = merged(leaf->box, part.box);
    leaf->solid =
        combined(leaf->solid, {own.solid.mass, own.solid.local_center_of_mass + part.position, own.solid.inertia});
    leaf->thickness += own.solid.mass * own.inner_radius;
  }
  leaf->parts = std::move(parts);
  leaf->cells = std::move(cells);
  return leaf;
}

ChunkTree::ChunkTree(const Lattice& lattice)
    : lattice_(lattice),
      levels_(int(std::bit_width(uint32_t(max_coordinate(lattice.counts) - 1)))),
      part_bits_(min(32 - int(std::bit_width(uint64_t(volume_of(lattice.counts)))), 16)) {}

const ChunkTree* ChunkTree::of(const Shape& shape) {
  return shape ? static_cast<const ChunkTree*>(ShapeData::of(shape)->chunks.get()) : nullptr;
}

const SharedChunk& ChunkTree::leaf(const Cell& chunk) const {
  const SharedChunk* node = &root_;
  for (int level = levels_; level > 0 && *node; --level) node = &(*node)->children[child_at(chunk, level)];
  return *node;
}

Cell ChunkTree::chunk_of(uint32_t index) const {
  Cell chunk;
  auto place = int(index >> part_bits_);
  for (int axis = 0; axis < dim; place /= lattice_.counts[axis++]) chunk[axis] = place % lattice_.counts[axis];
  return chunk;
}

// A contact may still name a part that an edit has taken, until its pair is next looked at. It gets another, or none.
Chunks::Part ChunkTree::part(uint32_t index) const {
  const Cell chunk = chunk_of(index);
  const SharedChunk& own = leaf(chunk);
  if (!own) return {nothing_, {}, 0};
  const Chunk::Part& found = own->parts[min(size_t{place_in_chunk(index)}, own->parts.size() - 1)];
  return {found.geometry, lattice_.corner(chunk) + core::cast<double>(found.position), found.value};
}

SharedChunk ChunkTree::rewritten(const SharedChunk& node, int level, std::span<Change> changes) const {
  if (changes.empty()) return node;
  if (level == 0) return changes[0].leaf;
  const auto branch = share<Chunk>();
  for (int i = 0; i < 1 << dim; ++i) {
    const auto rest = std::partition(changes.begin(), changes.end(),
                                     [&](const Change& change) { return child_at(change.chunk, level) == i; });
    const SharedChunk& child = branch->children[i] =
        rewritten(node ? node->children[i] : nullptr, level - 1, {changes.begin(), rest});
    changes = {rest, changes.end()};
    if (!child) continue;
    const VecOf<double> offset = core::cast<double>(child_offset(i, level)) * lattice_.size;
    branch->box = merged(branch->box, placed(child->box, to_position(offset)));
    branch->solid = combined(
        branch->solid,
        {child->solid.mass, child->solid.local_center_of_mass + core::cast<float>(offset), child->solid.inertia});
    branch->thickness += child->thickness;
  }
  return branch->box != Aabb{} ? branch : nullptr;
}

Shape ChunkTree::shape() const {
  const auto data = share<ShapeData>();
  data->form = Form::Chunked;
  data->type = lattice_.is_grid() ? ShapeType::Grid : ShapeType::Outlines;
  data->chunks = share<ChunkTree>(*this);
  data->core_bounds = {{}, {}};
  if (root_) {
    data->core_bounds = placed(root_->box, to_position(lattice_.corner({})));
    data->solid = root_->solid;
    data->solid.local_center_of_mass += core::cast<float>(lattice_.corner({}));
    // The slabs of outlines lean on each other, so the thinnest says nothing.
    data->inner_radius = lattice_.is_grid() ? min_coordinate(lattice_.cell_size) / 2
                                            : root_->thickness * reciprocal_or_zero(root_->solid.mass);
  }
  data->outer_radius = length(data->core_bounds.half());
  return ShapeData::wrap(data);
}

/// `distance(box)` is negative for a box that is missed.
template <class Distance>
float ChunkTree::search(const Chunk& node, int level, const Cell& chunk, const Distance& distance, float limit,
                        const Visitor<uint32_t>& visit) const {
  if (level == 0) {
    const Position corner = to_position(lattice_.corner(chunk));
    const uint32_t first = uint32_t(place_of(chunk, lattice_.counts)) << part_bits_;
    for (uint32_t i = 0; i < node.parts.size() && limit >= 0; ++i) {
      const float away = distance(placed(node.parts[i].box, corner));
      if (away >= 0 && away <= limit) limit = visit(first + i);
    }
    return limit;
  }
  std::pair<float, int> order[1 << dim];
  int count = 0;
  for (int i = 0; i < 1 << dim; ++i) {
    if (!node.children[i]) continue;
    const float away =
        distance(placed(node.children[i]->box, to_position(lattice_.corner(chunk + child_offset(i, level)))));
    if (away < 0 || away > limit) continue;
    int at = count++;
    for (; at > 0 && order[at - 1].first > away; --at) order[at] = order[at - 1];
    order[at] = {away, i};
  }
  for (int i = 0; i < count && order[i].first <= limit; ++i) {
    const int child = order[i].second;
    limit = search(*node.children[child], level - 1, chunk + child_offset(child, level), distance, limit, visit);
  }
  return limit;
}

float ChunkTree::cast(const Vec& origin, const Vec& direction, const Vec& half, float limit,
                      const Visitor<uint32_t>& visit) const {
  return root_ ? search(*root_, levels_, {}, BoxEntry(origin, direction, half), limit, visit) : limit;
}

float ChunkTree::nearest(const Aabb& box, float limit, const Visitor<uint32_t>& visit) const {
  const auto gap = [&](const Aabb& other) { return least_gap(box, other); };
  return root_ ? search(*root_, levels_, {}, gap, limit, visit) : limit;
}

Aabb ChunkTree::changes_in(const Chunk* node, const Chunk* earlier, int level, const Cell& chunk) const {
  Aabb box;
  if (node == earlier) return box;
  for (const Chunk* leaf : {node, earlier}) {
    if (level == 0 && leaf != nullptr) box = merged(box, placed(leaf->box, to_position(lattice_.corner(chunk))));
  }
  for (int i = 0; i < 1 << dim && level > 0; ++i) {
    const auto child = [&](const Chunk* of) { return of != nullptr ? of->children[i].get() : nullptr; };
    box = merged(box, changes_in(child(node), child(earlier), level - 1, chunk + child_offset(i, level)));
  }
  return box;
}

Aabb ChunkTree::changes_since(const Chunks& earlier) const {
  const auto& other = static_cast<const ChunkTree&>(earlier);
  if (lattice_ != other.lattice_) return {Vec::all(-far_away), Vec::all(far_away)};
  return changes_in(root_.get(), other.root_.get(), levels_, {});
}

}  // namespace tumble::core::TUMBLE_DIM
