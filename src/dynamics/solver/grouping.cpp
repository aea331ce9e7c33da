#include "dynamics/solver/grouping.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// With its contacts, a group of this many bodies fits a core's own cache.
constexpr uint32_t bodies_in_cache = dim == 2 ? 768 : 384;
/// Below this, an island gains less from more threads than their barriers cost.
constexpr uint32_t least_shared_bodies = dim == 2 ? 1000 : 400;
constexpr uint32_t least_group_bodies = 96;

}  // namespace

bool Grouping::review_paces(Dynamics& dynamics, Workers& workers) {
  const bool had_direct = std::exchange(any_direct_, false);
  any_columns_ = false;
  for (const uint32_t body : dynamics.stiff.list) {
    any_columns_ |= dynamics.stiff.by_body[body].pace > 0;
    any_direct_ |= dynamics.stiff.by_body[body].steps_left > 1;
  }
  if (any_columns_ && dynamics.islands.may_have_split) dynamics.rebuild_islands(workers);
  return any_columns_ && (any_direct_ || had_direct);
}

void Grouping::sum_up(Dynamics& dynamics, std::span<const uint32_t> awake, Piece& piece) const {
  // An open hash table from a root to its share plus one.
  uint8_t places[256] = {};
  static_assert(piece_size < std::size(places));
  uint64_t colors = 0;
  uint32_t count = 0;
  for (size_t i = 0; i < awake.size(); ++i) {
    const BodyLinks& links = dynamics.links[awake[i]];
    const bool tied = may_be_tied(links.contact_colors | links.joint_colors);
    const uint32_t root = dynamics.islands.flatten(awake[i]) | (tied ? 0 : none);
    colors |= links.contact_colors;
    auto place = uint8_t(root * 0x9e3779b9U >> 24);
    while (places[place] != 0 && piece.shares[places[place] - 1].root != root) ++place;
    if (places[place] == 0) {
      piece.shares[count] = {root};
      places[place] = uint8_t(++count);
    }
    Tally& tally = piece.shares[piece.share_of[i] = places[place] - 1].tally;
    ++tally.size;
    if (!any_columns_ || !tied) continue;
    // A last step with the direct solver may be owed only to the lack of a pace.
    const StiffBodies::Entry& stiff = dynamics.stiff.by_body[awake[i]];
    tally.add({0, stiff.pace > 0 ? 1U : 0U,
               links.joint_colors != 0 || stiff.steps_left > 1 ? uint8_t(UINT8_MAX) : stiff.pace});
  }
  piece.contact_colors = colors;
  piece.share_count = count;
}

void Grouping::pack(std::span<Piece> pieces, uint32_t body_count, uint32_t workers) {
  const auto for_shares = [&](const auto& visit) {
    for (Piece& piece : pieces) std::for_each_n(piece.shares, piece.share_count, visit);
  };
  for_shares([&](const Share& share) {
    if (share.root != none) islands_[share.root].tally.add(share.tally);
  });

  const uint32_t fair_share = body_count / (workers * 2);
  const uint32_t capacity = workers == 1 ? bodies_in_cache : clamp(fair_share, least_group_bodies, bodies_in_cache);
  groups.clear();
  uint32_t open_by_pace[max_pace + 1];
  std::ranges::fill(open_by_pace, none);
  const auto find_group = [&](const Tally& island) {
    const uint32_t size = island.size;
    // A pile that is mostly something else does not pay for a column.
    const bool paced = island.pace <= max_pace && (size <= small_island || island.mostly_columns());
    const uint8_t pace = paced ? max<uint8_t>(island.pace, 1) : 1;
    uint32_t& open = open_by_pace[pace];
    if (size < capacity && open != none && groups[open].bodies.end < capacity) return open;
    if (size < capacity) open = uint32_t(groups.size());
    groups.push_back({.shared = workers > 1 && size >= max(least_shared_bodies, fair_share), .pace = pace});
    return uint32_t(groups.size() - 1);
  };
  for_shares([&](Share& share) {
    Island loose{share.tally};
    Island& island = share.root != none ? islands_[share.root] : loose;
    if (island.tally.size > 0) {
      island = {{}, island.tally.size, find_group(island.tally), island.tally.mostly_columns()};
      groups[island.group].bodies.end += island.size;
    }
    share.group = island.group;
    // `begin` counts the slots that have been dealt.
    share.next_slot =
        std::exchange(groups[share.group].bodies.begin, groups[share.group].bodies.begin + share.tally.size);
  });
  uint32_t first = 0;
  for (Group& group : groups) first += std::exchange(group.bodies, {first, first + group.bodies.end}).end;
}

void Grouping::group_bodies(Dynamics& dynamics, Workers& workers) {
  const std::span<const uint32_t> awake = dynamics.awake_dynamic;
  const auto count = uint32_t(awake.size()), piece_count = (count + piece_size - 1) / piece_size;
  at_least(group_of_body_, dynamics.links.size());
  at_least(slot_of_body, dynamics.links.size());
  at_least(islands_, dynamics.links.size());
  at_least(bodies, count);
  if (pieces_.size() < piece_count) pieces_.resize(piece_count);
  const auto for_pieces = [&](const auto& visit) {
    workers.for_pieces(piece_count, 3, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      for (uint32_t first = begin * piece_size; begin < end; first += piece_size)
        visit(awake.subspan(first, min(piece_size, count - first)), pieces_[begin++]);
    });
  };

  for_pieces([&](std::span<const uint32_t> own, Piece& piece) { sum_up(dynamics, own, piece); });
  const std::span<Piece> pieces(pieces_.data(), piece_count);
  contact_colors_ = 0;
  for (const Piece& piece : pieces) contact_colors_ |= piece.contact_colors;
  pack(pieces, count, uint32_t(workers.count()));
  for_pieces([&](std::span<const uint32_t> own, Piece& piece) {
    for (size_t i = 0; i < own.size(); ++i) {
      Share& share = piece.shares[piece.share_of[i]];
      const uint32_t body = own[i], slot = share.next_slot++;
      group_of_body_[body] = share.group;
      slot_of_body[body] = slot;
      bodies[groups[share.group].bodies.begin + slot] = body;
    }
  });
}

}  // namespace tumble::core::TUMBLE_DIM
