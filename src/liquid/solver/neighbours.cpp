#include "liquid/solver/neighbours.hpp"

#include <bit>
#include <numeric>

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In spacings. A clump is about as long as a strip is wide.
constexpr float step_length = 0.5f, strip_width = dim == 2 ? 2.8f : 2.21f;
constexpr int64_t longest_clump = 8;
constexpr uint32_t piece = 8192, widest = 16, window = 16;

/// The first row from `row` on that has at least a key. It is mostly near, and is found with no branch to foresee.
TUMBLE_INLINE uint32_t advanced(const int64_t* keys, uint32_t row, int64_t key) {
  while (keys[row + window - 1] < key) row += window;
  for (uint32_t jump = window / 2; jump > 0; jump /= 2) row += jump & -uint32_t(keys[row + jump - 1] < key);
  return row;
}

}  // namespace

void NeighbourSearch::lay_out() {
  using namespace channel;
  const auto is_used = [&](int which) {
    if (which >= Stress && which < Lasting) return state_.granular;
    if (which >= Acceleration && which < Lightness) return state_.pass.forced;
    return state_.mixed || !(which == Kind || which == Spacing || which >= Lightness);
  };
  int lasting = 0, passing = 0;
  for (int which = 0; which < Count; ++which) (which < Lasting ? lasting : passing) += is_used(which) ? 1 : 0;
  // A search reads whole registers. Channels that lay a power of two apart would share their places in the cache.
  const size_t stride = (state_.rows + widest + 31) / 32 * 32 + 16;
  room_.resize(stride * size_t(lasting + max(lasting, passing)));
  float* next = room_.data();
  for (int which = 0; which < Count; ++which)
    state_.pass.channels[which] = is_used(which) ? std::exchange(next, next + stride) : nullptr;
  spares_.clear();
  while (next != room_.end()) spares_.push_back(std::exchange(next, next + stride));
  state_.sources.resize(state_.rows);
  state_.pass.far_row = state_.rows;
  state_.pass.constants[Spacing] = state_.least_spacing;
}

std::pair<int64_t, int> NeighbourSearch::span_of(float reach) const {
  const float length = reach * state_.most_spacing / state_.least_spacing + tuning::neighbour_skin;
  return {int64_t(length / step_length) + 1, int(length / strip_width) + 1};
}

void NeighbourSearch::find_keys() {
  const float limit = 2 * max_stray * state_.least_spacing;
  boxes_.resize((state_.rows + piece - 1) / piece);
  state_.for_pieces(state_.rows, piece, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    boxes_[begin / piece] = state_.bounds_of(channel::Place, {begin, end});
  });
  Aabb box;
  for (const Aabb& own : boxes_) box = merged(box, own);
  // What has overflowed is removed once the step ends.
  box.min = min(max(box.min, Vec::all(-limit)), Vec::all(limit));
  box.max = min(max(box.max, box.min), Vec::all(limit));
  const auto [steps, strips] = span_of(state_.cohesive ? smoothing::cohesion_reach : smoothing::support);
  Vec scale = Vec::all(1 / (strip_width * state_.least_spacing));
  scale.x = 1 / (step_length * state_.least_spacing);
  box_ = box;
  scale_ = scale;
  // The margins keep a neighbour's key from running into the next strip.
  strides_[0] = 1;
  for (int axis = 0; axis < dim; ++axis) {
    const int64_t margin = axis == 0 ? max(steps, longest_clump) : strips;
    strides_[axis + 1] = strides_[axis] * (int64_t((box.max[axis] - box.min[axis]) * scale[axis]) + 1 + margin);
  }
  for (int side = 0; side < 2; ++side) {
    keys_[side].resize(state_.rows + window);
    std::fill_n(&keys_[side][state_.rows], window, INT64_MAX);
    order_[side].resize(state_.rows);
  }
  state_.for_pieces(state_.rows, piece, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    int64_t* keys = keys_[0].data();
    std::fill(keys + begin, keys + end, 0);
    std::iota(order_[0].data() + begin, order_[0].data() + end, begin);
    for (int axis = 0; axis < dim; ++axis) {
      const float* places = state_.pass.channels[channel::Place + axis];
      const float low = box.min[axis], size = box.max[axis] - low, factor = scale[axis];
      const int64_t stride = strides_[axis];
      for (uint32_t row = begin; row < end; ++row)
        keys[row] += int32_t(min(max(places[row] - low, 0.0f), size) * factor) * stride;
    }
  });
}

// A radix sort, which is stable, so no thread count changes its order.
void NeighbourSearch::sort_keys() {
  const auto bits = uint32_t(std::bit_width(uint64_t(strides_[dim])));
  const uint32_t most = clamp(uint32_t(std::bit_width(state_.rows)), 4, 11), passes = (bits + most - 1) / most;
  const uint32_t digit = (bits + passes - 1) / passes, digits = 1U << digit, pieces = (state_.rows + piece - 1) / piece;
  for (uint32_t shift = 0; shift < bits; shift += digit) {
    counts_.assign(size_t{pieces} * digits, 0);
    const auto for_keys = [&](const auto& visit) {
      state_.for_pieces(state_.rows, piece, [&](uint32_t begin, uint32_t end, int /*worker*/) {
        uint32_t* counts = &counts_[size_t{begin / piece} * digits];
        const int64_t* keys = keys_[0].data();
        for (uint32_t row = begin; row < end; ++row) visit(row, keys[row], counts[keys[row] >> shift & (digits - 1)]);
      });
    };
    for_keys([](uint32_t /*row*/, int64_t /*key*/, uint32_t& count) { ++count; });
    for (uint32_t value = 0, sum = 0; value < digits; ++value) {
      for (size_t own = value; own < counts_.size(); own += digits) sum += std::exchange(counts_[own], sum);
    }
    for_keys([keys = keys_[1].data(), from = order_[0].data(), to = order_[1].data()](uint32_t row, int64_t key,
                                                                                      uint32_t& next) {
      const uint32_t place = next++;
      keys[place] = key;
      to[place] = from[row];
    });
    std::swap(keys_[0], keys_[1]);
    std::swap(order_[0], order_[1]);
  }
}

void NeighbourSearch::cut_clumps() {
  const Array<int64_t>& keys = keys_[0];
  ClumpChunk* chunk = nullptr;
  state_.chunk_count = 0;
  for (uint32_t first = 0, end = 0; first < state_.rows; first = end) {
    end = min(first + clump_size, state_.rows);
    while (keys[end - 1] - keys[first] > longest_clump) --end;
    if (chunk == nullptr || chunk->clumps.size() == ClumpChunk::most_clumps) {
      if (state_.chunk_count == state_.chunk_room.size()) state_.chunk_room.emplace_back();
      (chunk = &state_.chunk_room[state_.chunk_count++])->clumps.clear();
    }
    chunk->clumps.push_back({first, 0, uint16_t(end - first), false});
  }
}

void NeighbourSearch::sort_rows() {
  find_keys();
  sort_keys();
  float** channels = state_.pass.channels;
  // Each channel that lasts trades places with one that does not.
  float** targets[channel::Lasting] = {};
  for (int which = 0, passing = channel::Lasting, spare = 0; which < channel::Lasting; ++which) {
    while (passing < channel::Count && channels[passing] == nullptr) ++passing;
    if (channels[which] != nullptr)
      targets[which] = passing < channel::Count ? &channels[passing++] : &spares_[size_t(spare++)];
  }
  state_.for_pieces(state_.rows, piece, [&](uint32_t begin, uint32_t end, int /*worker*/) {
    const auto pick = [&, order = order_[0].data()](const auto* from, auto* to) {
      for (uint32_t row = begin; row < end; ++row) to[row] = from[order[row]];
    };
    for (int which = 0; which < channel::Lasting; ++which) {
      if (targets[which] != nullptr) pick(channels[which], *targets[which]);
    }
    pick(state_.sources.data(), order_[1].data());
  });
  for (int which = 0; which < channel::Count; ++which) {
    if (which < channel::Lasting && targets[which] != nullptr) std::swap(channels[which], *targets[which]);
    if (channels[which] != nullptr)
      channels[which][state_.rows] = which == channel::Place     ? 1e7f * state_.most_spacing
                                     : which == channel::Spacing ? state_.least_spacing
                                                                 : 0;
  }
  std::swap(state_.sources, order_[1]);
  cut_clumps();
}

void NeighbourSearch::find_rows(const Aabb& box, Array<RowRange>& ranges) const {
  ranges.clear();
  if (!overlap(box, box_)) return;
  int64_t low[3] = {}, high[3] = {};
  for (int axis = 0; axis < dim; ++axis) {
    low[axis] = int64_t((max(box.min[axis], box_.min[axis]) - box_.min[axis]) * scale_[axis]);
    high[axis] = int64_t((min(box.max[axis], box_.max[axis]) - box_.min[axis]) * scale_[axis]);
  }
  if ((high[1] - low[1]) * (high[2] - low[2] + 1) > state_.rows) return ranges.push_back({0, state_.rows});
  const int64_t* keys = keys_[0].data();
  const auto row_of = [&](int64_t key) { return uint32_t(std::lower_bound(keys, keys + state_.rows, key) - keys); };
  for (int64_t z = low[2]; z <= high[2]; ++z) {
    for (int64_t y = low[1]; y <= high[1]; ++y) {
      const int64_t strip = y * strides_[1] + z * strides_[2];
      ranges.push_back({row_of(strip + low[0]), row_of(strip + high[0] + 1)});
    }
  }
}

// Each strip in reach is walked once, beside the chunk's own.
void NeighbourSearch::list_candidates(ClumpChunk& chunk, float reach) const {
  const auto [steps, strips_aside] = span_of(reach);
  const int64_t* keys = keys_[0].data();
  const int side = 2 * strips_aside + 1;
  const auto strips = size_t(dim == 2 ? side : side * side);
  struct Cursor {
    int64_t offset;
    RowRange rows;
  };
  constexpr size_t few = 25;
  Cursor few_cursors[few];
  RowRange few_ranges[few];
  Array<Cursor> many_cursors(strips > few ? strips : 0);
  Array<RowRange> many_ranges(many_cursors.size());
  Cursor* cursors = strips > few ? many_cursors.data() : few_cursors;
  RowRange* ranges = strips > few ? many_ranges.data() : few_ranges;
  for (int strip = 0; strip < int(strips); ++strip) {
    const int64_t offset =
        (strip % side - strips_aside) * strides_[1] + (dim == 3 ? (strip / side - strips_aside) * strides_[2] : 0);
    const auto begin =
        uint32_t(std::lower_bound(keys, keys + state_.rows, keys[chunk.first_row()] + offset - steps) - keys);
    cursors[strip] = {offset, {begin, begin}};
  }
  uint32_t count = 0;
  for (Clump& clump : chunk.clumps) {
    const int64_t low = keys[clump.first] - steps, high = keys[clump.first + clump.count - 1] + steps;
    size_t needed = count + widest;
    for (size_t strip = 0; strip < strips; ++strip) {
      auto& [offset, rows] = cursors[strip];
      rows = {advanced(keys, rows.begin, low + offset), advanced(keys, rows.end, high + offset + 1)};
      // Only what has been crushed to a speck has more, and would cost the square of its count.
      ranges[strip] = {rows.begin, min(rows.end, rows.begin + uint32_t(tuning::most_in_step * (high - low)))};
      needed += ranges[strip].end - rows.begin;
    }
    if (needed > chunk.candidates.size()) {
      Array<uint32_t> larger(needed + needed / 8);
      std::copy_n(chunk.candidates.begin(), count, larger.begin());
      chunk.candidates = std::move(larger);
    }
    uint32_t* found = chunk.candidates.data();
    count = uint32_t(state_.kernels->find_candidates(state_.pass, clump, ranges, strips, reach, found + count) - found);
    clump.candidates_end = count;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
