#include "liquid/solver/neighbours.hpp"

#include <bit>
#include <numeric>

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In spacings. A clump is about as long as a strip is wide.
constexpr float step_length = 0.5f, strip_width = dim == 2 ? 2.8f : 2.21f;
constexpr int64_t longest_clump = 8;
constexpr uint32_t piece = 8192, widest = 16, window = 16;
/// That a particle reaches in its own grid.
constexpr int most_aside = int((2 * smoothing::cohesion_reach + tuning::neighbour_skin) / strip_width) + 1;
constexpr int most_strips = (2 * most_aside + 1) * (dim == 3 ? 2 * most_aside + 1 : 1);

/// The first row from `row` on that has at least a key. It is mostly near, and is found with no branch to foresee.
TUMBLE_INLINE uint32_t advanced(const int64_t* keys, uint32_t row, int64_t key) {
  while (keys[row + window - 1] < key) row += window;
  for (uint32_t jump = window / 2; jump > 0; jump /= 2) row += jump & -uint32_t(keys[row + jump - 1] < key);
  return row;
}

/// Only what has been crushed to a speck has more in so many steps, and would cost the square of its count.
TUMBLE_INLINE RowRange capped(RowRange rows, int64_t steps) {
  return {rows.begin, min(rows.end, rows.begin + uint32_t(tuning::most_in_step * steps))};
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
  choose_grids();
}

void NeighbourSearch::choose_grids() {
  grids_.clear();
  for (float covered = 0; covered < state_.most_spacing; covered = grids_.back().most_spacing) {
    float least = infinity, most = 0;
    for (const PoolMember& member : state_.members)
      least = member.shape->spacing > covered ? min(member.shape->spacing, least) : least;
    for (const PoolMember& member : state_.members)
      most = member.shape->spacing <= 2 * least ? max(member.shape->spacing, most) : most;
    grids_.push_back({least, most});
  }
}

uint32_t NeighbourSearch::grid_of(float spacing) const {
  uint32_t index = 0;
  while (grids_[index].most_spacing < spacing) ++index;
  return index;
}

uint32_t NeighbourSearch::grid_at(uint32_t row) const {
  return grids_.size() > 1 ? grid_of(state_.at(channel::Spacing, row)) : 0;
}

std::pair<int64_t, int> NeighbourSearch::Grid::span_of(float reach) const {
  const float length = reach * most_spacing / least_spacing + tuning::neighbour_skin;
  return {int64_t(length / step_length) + 1, int(length / strip_width) + 1};
}

void NeighbourSearch::Grid::fit(const Aabb& places, float reach) {
  // What has overflowed is removed once the step ends.
  const float limit = 2 * max_stray * least_spacing;
  box.min = min(max(places.min, Vec::all(-limit)), Vec::all(limit));
  box.max = min(max(places.max, box.min), Vec::all(limit));
  scale = Vec::all(1 / (strip_width * least_spacing));
  scale.x = 1 / (step_length * least_spacing);
  // The margins keep a neighbour's key from running into the next strip.
  const auto [steps, strips] = span_of(reach);
  strides[0] = 1;
  for (int axis = 0; axis < dim; ++axis) {
    const int64_t margin = axis == 0 ? max(steps, longest_clump) : strips;
    strides[axis + 1] = strides[axis] * (int64_t((box.max[axis] - box.min[axis]) * scale[axis]) + 1 + margin);
  }
}

/// Calls `work(grid, begin, end)` on rows that share a piece and a grid.
template <class Work>
void NeighbourSearch::for_runs(const Work& work) {
  state_.for_pieces(state_.rows, piece, [&](uint32_t begin, uint32_t last, int /*worker*/) {
    for (uint32_t end = grids_.size() > 1 ? begin : last; begin < last; begin = end) {
      const uint32_t grid = grid_at(begin);
      while (end < last && grid_at(end) == grid) ++end;
      work(grid, begin, end);
    }
  });
}

void NeighbourSearch::find_keys() {
  const size_t count = grids_.size();
  boxes_.assign((state_.rows + piece - 1) / piece * count, Aabb{});
  for_runs([&](uint32_t grid, uint32_t begin, uint32_t end) {
    Aabb& box = boxes_[begin / piece * count + grid];
    box = merged(box, state_.bounds_of(channel::Place, {begin, end}));
  });
  key_count_ = 0;
  for (size_t index = 0; index < count; ++index) {
    Aabb places;
    for (size_t own = index; own < boxes_.size(); own += count) places = merged(places, boxes_[own]);
    Grid& grid = grids_[index];
    grid.fit(places, state_.cohesive ? smoothing::cohesion_reach : smoothing::support);
    // The gap keeps a neighbour's key from running into the grid before.
    grid.first_key = index > 0 ? key_count_ + grid.strides[dim] : 0;
    key_count_ = grid.first_key + grid.strides[dim];
  }
  for (int side = 0; side < 2; ++side) {
    keys_[side].resize(state_.rows + window);
    std::fill_n(&keys_[side][state_.rows], window, INT64_MAX);
    order_[side].resize(state_.rows);
  }
  for_runs([&](uint32_t index, uint32_t begin, uint32_t end) {
    const Grid& grid = grids_[index];
    int64_t* keys = keys_[0].data();
    std::fill(keys + begin, keys + end, grid.first_key);
    std::iota(order_[0].data() + begin, order_[0].data() + end, begin);
    for (int axis = 0; axis < dim; ++axis) {
      const float* places = state_.pass.channels[channel::Place + axis];
      const float low = grid.box.min[axis], size = grid.box.max[axis] - low, factor = grid.scale[axis];
      const int64_t stride = grid.strides[axis];
      for (uint32_t row = begin; row < end; ++row)
        keys[row] += int32_t(min(max(places[row] - low, 0.0f), size) * factor) * stride;
    }
  });
}

// A radix sort, which is stable, so no thread count changes its order.
void NeighbourSearch::sort_keys() {
  const auto bits = uint32_t(std::bit_width(uint64_t(key_count_)));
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
    if (chunk == nullptr || chunk->clumps.size() == ClumpChunk::most_clumps || grid_at(first) != grid_at(first - 1)) {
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

// Empty strips are skipped, since a box may span millions.
void NeighbourSearch::find_rows(float spacing, const Aabb& box, Array<RowRange>& ranges) const {
  const Grid& grid = grids_[grid_of(spacing)];
  if (!overlap(box, grid.box)) return;
  int64_t low[3] = {}, high[3] = {};
  for (int axis = 0; axis < dim; ++axis) {
    low[axis] = int64_t((max(box.min[axis], grid.box.min[axis]) - grid.box.min[axis]) * grid.scale[axis]);
    high[axis] = int64_t((min(box.max[axis], grid.box.max[axis]) - grid.box.min[axis]) * grid.scale[axis]);
  }
  const int64_t *keys = keys_[0].data(), length = grid.strides[1], layer = grid.strides[2] / length;
  uint32_t row = 0;
  const auto seek = [&](int64_t key) {
    return row = uint32_t(std::lower_bound(keys + row, keys + state_.rows, grid.first_key + key) - keys);
  };
  for (int64_t strip = low[1] + low[2] * layer; strip <= high[1] + high[2] * layer;) {
    if (const int64_t y = strip % layer; y < low[1] || y > high[1]) {
      strip += low[1] - y + (y > high[1] ? layer : 0);
      continue;
    }
    const uint32_t begin = seek(strip * length + low[0]);
    if (seek(strip * length + high[0] + 1) > begin) ranges.push_back({begin, row});
    strip = max(strip + 1, (keys[row] - grid.first_key) / length);
  }
}

void NeighbourSearch::find_other_rows(const Grid& own, const Clump& clump, Array<RowRange>& ranges) const {
  const Aabb places = state_.bounds_of(channel::Place, {clump.first, clump.first + clump.count});
  const float within = own.most_spacing * (smoothing::support - 1) + tuning::neighbour_skin * state_.least_spacing;
  for (const Grid& other : grids_) {
    if (&other == &own) continue;
    const size_t first = ranges.size();
    const Aabb box = grown(places, within + other.most_spacing);
    find_rows(other.most_spacing, box, ranges);
    const float steps = (box.max.x - box.min.x) * other.scale.x + 2;
    for (RowRange& range : std::span(ranges).subspan(first)) range = capped(range, int64_t(min(steps, max_stray * 8)));
  }
}

// Each strip in reach is walked once, beside the chunk's own.
void NeighbourSearch::list_candidates(ClumpChunk& chunk, bool cohesion, Array<RowRange>& ranges) const {
  const float reach = cohesion ? smoothing::cohesion_reach : smoothing::support;
  const Grid& grid = grids_[grid_at(chunk.first_row())];
  const auto [steps, strips_aside] = grid.span_of(reach);
  const int64_t* keys = keys_[0].data();
  const int side = 2 * strips_aside + 1;
  const auto strips = size_t(dim == 2 ? side : side * side);
  struct Cursor {
    int64_t offset;
    RowRange rows;
  } cursors[most_strips];
  for (int strip = 0; strip < int(strips); ++strip) {
    const int64_t offset = (strip % side - strips_aside) * grid.strides[1] +
                           (dim == 3 ? (strip / side - strips_aside) * grid.strides[2] : 0);
    const auto begin =
        uint32_t(std::lower_bound(keys, keys + state_.rows, keys[chunk.first_row()] + offset - steps) - keys);
    cursors[strip] = {offset, {begin, begin}};
  }
  uint32_t count = 0;
  for (Clump& clump : chunk.clumps) {
    const int64_t low = keys[clump.first] - steps, high = keys[clump.first + clump.count - 1] + steps;
    ranges.resize(strips);
    for (size_t strip = 0; strip < strips; ++strip) {
      auto& [offset, rows] = cursors[strip];
      rows = {advanced(keys, rows.begin, low + offset), advanced(keys, rows.end, high + offset + 1)};
      ranges[strip] = capped(rows, high - low);
    }
    if (grids_.size() > 1 && !cohesion) find_other_rows(grid, clump, ranges);
    size_t needed = count + widest;
    for (const RowRange& range : ranges) needed += range.end - range.begin;
    if (needed > chunk.candidates.size()) {
      Array<uint32_t> larger(needed + needed / 8);
      std::copy_n(chunk.candidates.begin(), count, larger.begin());
      chunk.candidates = std::move(larger);
    }
    uint32_t* found = chunk.candidates.data();
    count = uint32_t(
        state_.kernels->find_candidates(state_.pass, clump, ranges.data(), ranges.size(), reach, found + count) -
        found);
    clump.candidates_end = count;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
