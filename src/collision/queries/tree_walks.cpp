#include "collision/queries/tree_walks.hpp"

#include <algorithm>
#include <array>

#include "base/read_ahead.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

static_assert(tree_arity == 8 && offsetof(TreeNode, low) == 0, "the kernel reads a node as rows of eight floats");

/// The baseline instruction set may lack an instruction for it.
constexpr std::array<uint8_t, 256> bit_counts = [] {
  std::array<uint8_t, 256> counts{};
  for (uint32_t set = 0; set < 256; ++set) counts[set] = uint8_t(std::popcount(set));
  return counts;
}();

/// How many of the boxes `met` are farther than that of `slot`. No two boxes get the same number.
TUMBLE_INLINE uint32_t count_farther(const float* entries, uint32_t slot, uint32_t met) {
  const Float4 own = entries[slot], first = Float4::load(entries), second = Float4::load(entries + 4);
  const uint32_t farther = bits(first > own) | bits(second > own) << 4;
  const uint32_t as_far = bits(first >= own) | bits(second >= own) << 4;
  return bit_counts[(farther | as_far >> slot >> 1 << 1 << slot) & met];
}

}  // namespace

TreeWalks::TreeWalks(const RayKernels& kernels, uint32_t count)
    : kernels_(kernels), stacks_(new Pending[count * stack_size]) {
  for (uint32_t walk = 0; walk < count; ++walk) stacks_[walk * stack_size] = {end_mark, -infinity};
}

// As in TreeRay.
void TreeWalks::aim(uint32_t walk, const Vec& origin, const Vec& direction) {
  constexpr uint32_t to_high = offsetof(TreeNode, high) / sizeof(float);
  RayPath& path = paths_[walk];
  TUMBLE_UNROLL
  for (int axis = 0; axis < dim; ++axis) {
    const float slope = abs(direction[axis]) > 1e-19f ? 1 / direction[axis] : 1e19f;
    const float padding = std::copysign(abs(origin[axis]) * 0x1p-22f + 1e-9f, slope);
    const uint32_t backwards = slope < 0;
    path.slope[axis] = slope;
    path.near_origin[axis] = origin[axis] + padding;
    path.far_origin[axis] = origin[axis] - padding;
    path.near_row[axis] = uint16_t(axis * tree_arity + backwards * to_high);
    path.far_row[axis] = uint16_t(axis * tree_arity + (1 - backwards) * to_high);
  }
}

void TreeWalks::step() {
  NodeProbe probes[capacity + 1];
  uint32_t probing[capacity + 1];
  uint32_t probe_count = 0, kept = 0, visit_count = visits.size, end_count = ended.size;
  for (const uint32_t walk : walking_.take()) {
    Walk& state = walks_[walk];
    const Pending next = *state.top;
    const uint32_t is_near = next.distance <= paths_[walk].limit, is_end = next.index == end_mark;
    const uint32_t is_item = next.index >> 31, stops = is_near & is_item;
    state.top -= 1 - is_end;
    probes[probe_count] = {reinterpret_cast<const float*>(state.nodes + (next.index & (is_item - 1))), &paths_[walk]};
    probing[probe_count] = walk;
    probe_count += is_near - stops;
    visits.items[visit_count] = {walk, next.index & ~item_flag};
    visit_count += stops - is_end;
    ended.items[end_count] = walk;
    end_count += is_end;
    walking_.items[kept] = walk;
    kept += 1 - stops;
  }
  walking_.size = kept;
  visits.size = visit_count;
  ended.size = end_count;
  push_children(probes, probing, probe_count);
}

void TreeWalks::push_children(const NodeProbe* probes, const uint32_t* walks, uint32_t count) {
  for (const NodeProbe& probe : std::span(probes, count)) read_ahead(*reinterpret_cast<const TreeNode*>(probe.boxes));
  alignas(64) float entries[capacity * tree_arity];
  uint8_t met[capacity + 8];
  kernels_.meet_nodes(probes, count, met, entries);
  std::fill_n(met + count, 8, 0);

  Pending* bases[capacity];
  for (uint32_t probe = 0; probe < count; ++probe) {
    Walk& state = walks_[walks[probe]];
    bases[probe] = state.top + 1;
    state.top += bit_counts[met[probe]];
  }
  // One loop over the boxes that eight rays have met, since the end of each loop is mispredicted.
  for (uint32_t first = 0; first < count; first += 8) {
    uint64_t hits = 0;
    TUMBLE_UNROLL
    for (uint32_t i = 0; i < 8; ++i) hits |= uint64_t(met[first + i]) << 8 * i;
    for (; hits != 0; hits &= hits - 1) {
      const auto bit = uint32_t(std::countr_zero(hits));
      const uint32_t probe = first + bit / 8, slot = bit % 8;
      const auto& node = *reinterpret_cast<const TreeNode*>(probes[probe].boxes);
      const float* own = entries + probe * tree_arity;
      bases[probe][count_farther(own, slot, met[probe])] = {node.child[slot] | uint32_t(node.is_leaf) << 31, own[slot]};
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
