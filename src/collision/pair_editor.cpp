#include "collision/pair_editor.hpp"

#include "base/shared_word.hpp"
#include "collision/space.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// About how many pairs a collider gets in the densest of crowds.
constexpr uint32_t least_pairs_in_crowd = 24;

/// The `kind` of a new pair's note.
enum Trait : uint8_t { Swapped = 1, Ghost = 2, Minded = 4, Asleep = 8 };

uint32_t side_of(const Note& pair, uint32_t side) {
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

uint32_t PairEditor::crowd_around(uint32_t collider, uint8_t tree) {
  uint64_t& memory = crowds_[size_t(collider) * BroadPhase::tree_count + tree];
  if (const uint64_t known = load_shared(memory); known >> 32 == search_number_) return uint32_t(known);
  uint32_t count = 0;
  const Reach& reach = space_.reaches[collider];
  space_.broad_phase.tree(tree).query({reach.min, reach.max}, [&](uint32_t other) {
    count += space_.may_meet(collider, other) ? 1 : 0;
    return true;
  });
  store_shared(memory, uint64_t(search_number_) << 32 | count);
  return count;
}

// Static and moving colliders are counted apart, so a crowd does not fall through its floor.
bool PairEditor::fits_in_crowd(uint32_t collider, uint32_t other) {
  const uint64_t hash = (uint64_t(collider) << 32 | other) * 0x9e3779b97f4a7c15ULL;
  // The smaller is quicker to count, and mostly settles it.
  if (space_.extents[other].radius < space_.extents[collider].radius) std::swap(collider, other);
  uint32_t crowd = crowd_around(collider, space_.broad_phase.tree_of(other));
  if (crowd > crowd_size) crowd = min(crowd, crowd_around(other, space_.broad_phase.tree_of(collider)));
  if (crowd <= crowd_size) return true;
  const uint64_t chance = (hash ^ hash >> 32) * 0xd6e8feb86659fd93ULL >> 32;
  return (chance * crowd >> 32) < max(crowd_size * crowd_size / crowd, least_pairs_in_crowd);
}

void PairEditor::receive(std::span<const BroadPhase::Candidate> found, uint32_t crowd, int worker) {
  const Space& space = space_;
  uint32_t refused[tree_arity * 2] = {};
  for (const auto [first, second] : found) {
    if (crowd > crowd_size && !fits_in_crowd(first, second)) {
      // Forgetting either side brings the pair up again. The first is mostly the same few.
      if (std::exchange(refused[first % std::size(refused)], first + 1) != first + 1) refused_.add(worker, {first});
      continue;
    }
    if (!space.may_pair(first, second)) continue;
    const bool may_exist =
        space.unscreened || space.broad_phase.was_forgotten(first) || space.broad_phase.was_forgotten(second);
    if (may_exist && space.find_pair(first, second) != none) continue;

    // Contacts keep their normal in the frame of a and their points in that of b. That holds best if a is the one that
    // does not roll: the unmoved, then the flatter, then the larger.
    const auto rank = [&](uint32_t collider) {
      return std::pair(!space.is_dynamic(space.colliders[collider].body), length_squared(space.extents[collider].half));
    };
    const ColliderRecord &a = space.colliders[first], &b = space.colliders[second];
    uint32_t traits = rank(second) > rank(first) ? Swapped : 0;
    if (space.collision_only || !a.is_solid() || !b.is_solid()) traits |= Ghost;
    if (space.observer->minds_pair(first, second)) traits |= Minded;
    if (!space.bodies[a.body].awake && !space.bodies[b.body].awake) traits |= Asleep;
    found_.add(worker, {uint64_t(first) << 32 | second, traits});
  }
}

void PairEditor::insert(std::span<Note> pairs, Workers& workers) {
  Space& space = space_;
  uint32_t all_traits = 0;
  for (Note& pair : pairs) {
    pair.item = space.pair_pool.take();
    all_traits |= pair.kind;
  }
  space.pairs.resize(space.pair_pool.end());
  const auto gap = space.pair_entries.open(uint32_t(pairs.size()), space.pair_pool.end());
  const auto collider_of = [&](uint32_t index, uint32_t side) { return side_of(pairs[index], side); };
  const auto link = [&](uint32_t index, uint32_t side) {
    link_edge(space.pairs, pairs[index].item, int(side), space.colliders.edit(collider_of(index, side)).first_pair);
  };
  edit_pairs(workers, gap.count, collider_of, link, [&](uint32_t index) {
    const uint32_t a = collider_of(index, 0), b = collider_of(index, 1), id = pairs[index].item;
    // Member by member, since other workers are setting its links.
    PairRecord& record = space.pairs.edit(id);
    record.collider[0] = a;
    record.collider[1] = b;
    record.first_contact = record.watch = none;
    record.ghost = (pairs[index].kind & Ghost) != 0;
    record.passing = false;
    space.pair_entries.set(gap, index,
                           {.body = {space.colliders[a].body, space.colliders[b].body}, .collider = {a, b}, .id = id});
  });
  if ((all_traits & (Minded | Asleep)) == 0) return;
  for (const Note& pair : pairs) {
    if ((pair.kind & Asleep) != 0) space.visitors.push_back(side_of(pair, 1));
    if ((pair.kind & Minded) != 0) space.observer->pair_added(pair.item);
  }
}

void PairEditor::retry_refused(Workers& workers) {
  const std::span<const Note> refused = refused_.sort(workers);
  for (const Note& note : refused) space_.broad_phase.forget(uint32_t(note.key));
  if (!std::exchange(crowded_, !refused.empty()) && crowded_) space_.observer->crowd_formed(uint32_t(refused[0].key));
}

void PairEditor::add_new(Workers& workers) {
  found_.fit(workers);
  refused_.fit(workers);
  if (space_.broad_phase.any_moved()) {
    if (++search_number_ == 0) {
      crowds_.clear();
      search_number_ = 1;
    }
    at_least(crowds_, space_.colliders.size() * BroadPhase::tree_count);
    space_.broad_phase.search(*this, workers, space_.collision_only || space_.sensor_count > 1);
    insert(found_.sort(workers), workers);
  }
  retry_refused(workers);
}

void PairEditor::remove_parted(Workers& workers) {
  const std::span<const Note> parted = parted_.sort(workers);
  if (parted.empty()) return;
  Space& space = space_;
  const auto position = [&](size_t index) { return uint32_t(parted[index].key >> 32); };
  // The entries that stay in the gap fill the holes before it.
  const auto gap = space.pair_entries.last_active(uint32_t(parted.size()));
  uint32_t* holes = at_least(holes_, gap.count);
  std::fill_n(holes, gap.count, none);
  for (size_t end = gap.count; end > 0 && position(end - 1) >= gap.first; --end)
    holes[position(end - 1) - gap.first] = position(end - 1);
  for (uint32_t offset = 0, next = 0; offset < gap.count; ++offset) {
    if (holes[offset] == none) holes[offset] = position(next++);
    space.pair_pool.release(uint32_t(parted[offset].key));
  }

  const auto collider_of = [&](uint32_t index, uint32_t side) {
    return side == 0 ? parted[index].kind : parted[index].item;
  };
  const auto unlink = [&](uint32_t index, uint32_t side) {
    unlink_edge(space.pairs, uint32_t(parted[index].key), int(side),
                space.colliders.edit(collider_of(index, side)).first_pair);
  };
  edit_pairs(workers, gap.count, collider_of, unlink,
             [&](uint32_t offset) { space.pair_entries.vacate(gap, offset, holes[offset]); });
  space.pair_entries.close(gap);
}

}  // namespace tumble::core::TUMBLE_DIM
