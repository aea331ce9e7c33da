#include "collision/space/pair_editor.hpp"

#include "base/parallel/shared_word.hpp"
#include "collision/space/space.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// About how many pairs a collider gets in a pile-up, which is enough to spread it.
constexpr uint32_t pairs_in_pile = 24;

/// The `kind` of the change for a collider that has been refused a pair.
enum Delay : uint32_t { Passing, Piled };

/// The `kind` of a new pair's change.
enum Trait : uint8_t { Swapped = 1, OverlapOnly = 2, Minded = 4, Asleep = 8 };

uint32_t side_of(const Change& pair, uint32_t side) {
  return uint32_t(side == (pair.kind & Swapped) ? pair.key >> 32 : pair.key);
}

/// Shares out the work on `count` pairs. A worker calls `fill(index)` for its stretch of them, and `link(index, side)`,
/// in order, for the sides whose colliders are its own, so no two touch one list.
template <class ColliderOf, class Link, class Fill>
void edit_pairs(Workers& workers, uint32_t count, const ColliderOf& collider_of, const Link& link, const Fill& fill) {
  const uint32_t shares = std::bit_floor(workers.shares(count, 48));
  workers.for_pieces(shares, 1, [&](uint32_t share, uint32_t next, int /*worker*/) {
    const auto start = [&](uint32_t index) { return uint32_t(uint64_t(count) * index / shares); };
    for (uint32_t index = start(share), end = start(next); index < end; ++index) fill(index);
    constexpr uint32_t block = 256, neighbours = 64;
    for (uint32_t first = 0; first < count * 2; first += block) {
      uint32_t own[block], size = 0;
      for (uint32_t key = first; key < min(first + block, count * 2); ++key) {
        own[size] = key;
        size += (collider_of(key / 2, key % 2) / neighbours & (shares - 1)) == share ? 1 : 0;
      }
      for (const uint32_t key : std::span(own, size)) link(key / 2, key % 2);
    }
  });
}

}  // namespace

// Solid and overlap-only partners are counted apart, so a sensor never costs a contact. So are static and moving ones,
// so a pile-up does not fall through its floor.
uint32_t PairEditor::pile_around(uint32_t collider, uint8_t tree, bool overlaps_only) {
  uint64_t& memory = piles_[(size_t(collider) * BroadPhase::tree_count + tree) * 2 + size_t(overlaps_only)];
  if (const uint64_t known = load_shared(memory); known >> 32 == search_number_) return uint32_t(known);
  const Extent& own = state_.extents[collider];
  const Placement& at = state_.motions[state_.colliders[collider].body].at;
  const Vec arm = at.rotation * own.center,
            half = Vec::all(0.9f * min(space_.geometry(collider).inner_radius, own.radius));
  uint32_t count = 0;
  state_.broad_phase.tree(tree).query(
      placed({arm - half, arm + half}, to_position(at.high) + at.low), [&](uint32_t other) {
        if (!space_.may_meet(collider, other) || is_overlap_only(collider, other) != overlaps_only) return true;
        const Extent& extent = state_.extents[other];
        const Placement& other_at = state_.motions[state_.colliders[other].body].at;
        const Vec local = inverse(other_at.rotation) * (offset_between(other_at, at) + arm) - extent.center;
        count += length(max(abs(local) - extent.half, Vec{})) <= extent.rounding + half.x ? 1 : 0;
        return true;
      });
  store_shared(memory, uint64_t(search_number_) << 32 | count);
  return count;
}

bool PairEditor::fits_in_pile(uint32_t collider, uint32_t other) {
  const uint64_t hash = (uint64_t(collider) << 32 | other) * 0x9e3779b97f4a7c15ULL;
  // The smaller is quicker to count, and mostly settles it.
  if (state_.extents[other].radius < state_.extents[collider].radius) std::swap(collider, other);
  const bool overlaps_only = is_overlap_only(collider, other);
  uint32_t pile = pile_around(collider, state_.broad_phase.tree_of(other), overlaps_only);
  if (pile > max_pile) pile = min(pile, pile_around(other, state_.broad_phase.tree_of(collider), overlaps_only));
  if (pile <= max_pile) return true;
  const uint64_t chance = (hash ^ hash >> 32) * 0xd6e8feb86659fd93ULL >> 32;
  return (chance * pile >> 32) < pairs_in_pile;
}

bool PairEditor::is_overlap_only(uint32_t collider, uint32_t other) const {
  return space_.collision_only || !state_.colliders[collider].is_solid() || !state_.colliders[other].is_solid();
}

/// The faster of two loose colliders that pass each other by in this step, or none. A slow one keeps its fat bounds for
/// many steps, so a pair is cheaper than asking again.
uint32_t PairEditor::passer_by(uint32_t collider, uint32_t other) const {
  const uint32_t bodies[2] = {state_.colliders[collider].body, state_.colliders[other].body};
  const Motion &a = state_.motions[bodies[0]], &b = state_.motions[bodies[1]];
  const bool second = length_squared(b.velocity) > length_squared(a.velocity);
  const uint32_t faster = second ? other : collider;
  if (length_squared((second ? b : a).velocity * state_.time_step) < square(state_.extents[faster].radius * 2))
    return none;
  if (!space_.is_dynamic(bodies[0]) || !space_.is_dynamic(bodies[1]) || is_overlap_only(collider, other)) return none;
  const auto radius = [](const Extent& extent) { return length(extent.center) + extent.radius + extent.margin; };
  const Vec apart = offset_between(a.at, b.at), travel = (b.velocity - a.velocity) * state_.time_step;
  const float nearest = clamp(-dot(apart, travel) * reciprocal_or_zero(length_squared(travel)), 0, 1);
  const float range = radius(state_.extents[collider]) + radius(state_.extents[other]);
  return length_squared(apart + travel * nearest) > square(range) ? faster : none;
}

void PairEditor::receive(std::span<const BroadPhase::Candidate> found, uint32_t crowd, int worker) {
  // Forgetting either side brings a pair up again. It is mostly the same few.
  uint32_t queued[2][tree_arity * 2] = {};
  const auto put_off = [&](uint32_t collider, Delay why) {
    if (std::exchange(queued[why][collider % std::size(queued[why])], collider + 1) != collider + 1)
      put_off_.add(worker, {collider, why});
  };
  for (const auto [first, second] : found) {
    if (const uint32_t passer = space_.collision_only ? none : passer_by(first, second); passer != none) {
      put_off(passer, Passing);
      continue;
    }
    if (crowd > max_pile && !fits_in_pile(first, second)) {
      put_off(first, Piled);
      continue;
    }
    if (!space_.may_pair(first, second)) continue;
    const bool may_exist =
        state_.unscreened || state_.broad_phase.was_forgotten(first) || state_.broad_phase.was_forgotten(second);
    if (may_exist && space_.find_pair(first, second) != none) continue;

    const ColliderRecord &a = state_.colliders[first], &b = state_.colliders[second];
    uint32_t traits = space_.goes_first(second, first) ? Swapped : 0;
    if (is_overlap_only(first, second)) traits |= OverlapOnly;
    if (space_.observer->minds_pair(first, second)) traits |= Minded;
    if (!state_.bodies[a.body].awake && !state_.bodies[b.body].awake) traits |= Asleep;
    found_.add(worker, {uint64_t(first) << 32 | second, traits});
  }
}

void PairEditor::insert(std::span<Change> pairs, Workers& workers) {
  uint32_t all_traits = 0;
  for (Change& pair : pairs) {
    pair.item = state_.pair_pool.take();
    all_traits |= pair.kind;
  }
  state_.pairs.resize(state_.pair_pool.end());
  const auto gap = state_.pair_entries.open(uint32_t(pairs.size()), state_.pair_pool.end());
  const auto collider_of = [&](uint32_t index, uint32_t side) { return side_of(pairs[index], side); };
  const auto link = [&](uint32_t index, uint32_t side) {
    link_edge(state_.pairs, pairs[index].item, int(side), state_.colliders.edit(collider_of(index, side)).first_pair);
  };
  edit_pairs(workers, gap.count, collider_of, link, [&](uint32_t index) {
    const uint32_t a = collider_of(index, 0), b = collider_of(index, 1), id = pairs[index].item;
    // Member by member, since other workers are setting its links.
    PairRecord& record = state_.pairs.edit(id);
    record.collider[0] = a;
    record.collider[1] = b;
    record.first_contact = record.watch = none;
    record.overlap_only = (pairs[index].kind & OverlapOnly) != 0;
    record.passing = false;
    state_.pair_entries.set(
        gap, index, {.body = {state_.colliders[a].body, state_.colliders[b].body}, .collider = {a, b}, .id = id});
  });
  if ((all_traits & (Minded | Asleep)) == 0) return;
  for (const Change& pair : pairs) {
    if ((pair.kind & Asleep) != 0) state_.dirty_colliders.push_back(side_of(pair, 1));
    if ((pair.kind & Minded) != 0) space_.observer->pair_added(pair.item);
  }
}

void PairEditor::retry_put_off(Workers& workers) {
  const std::span<const Change> changes = put_off_.sort(workers);
  for (const Change& change : changes) state_.broad_phase.forget(uint32_t(change.key));
  const auto piled = std::ranges::find(changes, Piled, &Change::kind);
  if (!std::exchange(piled_, piled != changes.end()) && piled_) space_.observer->pile_formed(uint32_t(piled->key));
}

void PairEditor::add_new(Workers& workers) {
  found_.fit(workers);
  put_off_.fit(workers);
  if (state_.broad_phase.any_moved()) {
    if (++search_number_ == 0) {
      piles_.clear();
      search_number_ = 1;
    }
    at_least(piles_, state_.colliders.size() * BroadPhase::tree_count * 2);
    state_.broad_phase.search(*this, workers, space_.collision_only || state_.sensor_count > 1);
    insert(found_.sort(workers), workers);
  }
  retry_put_off(workers);
}

void PairEditor::remove_parted(Workers& workers) {
  const std::span<const Change> parted = parted_.sort(workers);
  if (parted.empty()) return;
  const auto position = [&](size_t index) { return uint32_t(parted[index].key >> 32); };
  // The entries that stay in the gap fill the holes before it.
  const auto gap = state_.pair_entries.last_active(uint32_t(parted.size()));
  uint32_t* holes = at_least(holes_, gap.count);
  std::fill_n(holes, gap.count, none);
  for (size_t end = gap.count; end > 0 && position(end - 1) >= gap.first; --end)
    holes[position(end - 1) - gap.first] = position(end - 1);
  for (uint32_t offset = 0, next = 0; offset < gap.count; ++offset) {
    if (holes[offset] == none) holes[offset] = position(next++);
    state_.pair_pool.release(uint32_t(parted[offset].key));
  }

  const auto collider_of = [&](uint32_t index, uint32_t side) {
    return side == 0 ? parted[index].kind : parted[index].item;
  };
  const auto unlink = [&](uint32_t index, uint32_t side) {
    unlink_edge(state_.pairs, uint32_t(parted[index].key), int(side),
                state_.colliders.edit(collider_of(index, side)).first_pair);
  };
  edit_pairs(workers, gap.count, collider_of, unlink,
             [&](uint32_t offset) { state_.pair_entries.vacate(gap, offset, holes[offset]); });
  state_.pair_entries.close(gap);
}

}  // namespace tumble::core::TUMBLE_DIM
