#include "dynamics/solver/grouping.hpp"

#include "dynamics/solver/ladder.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// With its contacts, a group of this many bodies fits a core's own cache.
constexpr uint32_t bodies_in_cache = dim == 2 ? 768 : 384;
/// Below this, an island gains less from more threads than their barriers cost.
constexpr uint32_t least_shared_bodies = dim == 2 ? 1000 : 400;
constexpr uint32_t least_group_bodies = 96;

}  // namespace

void Grouping::sum_up(Dynamics& dynamics, std::span<const uint32_t> awake, Piece& piece) {
  // An open hash table from a root to its share plus one.
  uint8_t places[256] = {};
  static_assert(piece_size < std::size(places));
  uint64_t colors = 0;
  uint32_t count = 0;
  for (size_t i = 0; i < awake.size(); ++i) {
    const uint64_t contact_colors = dynamics.contacts.colors(awake[i]);
    const BodyEffort& effort = dynamics.bodies.effort(awake[i]);
    const bool coupled = may_be_coupled(contact_colors | dynamics.joints.colors(awake[i])) ||
                         (effort.level | effort.direct | dynamics.ties.size()) != 0;
    const uint32_t root = dynamics.islands.flatten(awake[i]) | (coupled ? 0 : none);
    colors |= contact_colors;
    auto place = uint8_t(root * 0x9e3779b9U >> 24);
    while (places[place] != 0 && piece.shares[places[place] - 1].root != root) ++place;
    if (places[place] == 0) {
      piece.shares[count] = {root};
      places[place] = uint8_t(++count);
    }
    Tally& tally = piece.shares[piece.share_of[i] = places[place] - 1].tally;
    tally.add({1, coupled ? half_work(dynamics, awake[i]) : 0, effort.alarm, effort.level, effort.direct,
               effort.untried, effort.restless});
  }
  piece.contact_colors = colors;
  piece.share_count = count;
}

void Grouping::pack(std::span<Piece> pieces, uint32_t body_count, uint32_t workers, float budget) {
  const auto for_shares = [&](const auto& visit) {
    for (Piece& piece : pieces) std::for_each_n(piece.shares, piece.share_count, visit);
  };
  for_shares([&](const Share& share) {
    if (share.root != none) islands_[share.root].tally.add(share.tally);
  });

  const uint32_t fair_share = body_count / (workers * 2);
  const uint32_t capacity = workers == 1 ? bodies_in_cache : clamp(fair_share, least_group_bodies, bodies_in_cache);
  groups.clear();
  uint32_t open_groups[2 * (top_level + 1)];
  std::ranges::fill(open_groups, none);
  const auto find_group = [&](const Tally& island) {
    const float work = max(float(island.half_work) / 2, tuning::least_work);
    // What a part of it took while it was alone may be more than the whole can pay for.
    const int level = island.level > 0 ? min<int>(island.level, affordable_level(work, budget)) : 0;
    const bool lean = !can_rerun(work, budget), mixes = island.size < capacity;
    uint32_t& open = open_groups[2 * level + int(lean)];
    if (mixes && open != none && groups[open].bodies.end < capacity) return open;
    if (mixes) open = uint32_t(groups.size());
    const bool shared = workers > 1 && island.size >= max(least_shared_bodies, fair_share);
    groups.push_back({.level = level, .shared = shared, .lean = lean});
    return uint32_t(groups.size() - 1);
  };
  for_shares([&](Share& share) {
    Island loose{share.tally};
    Island& island = share.root != none ? islands_[share.root] : loose;
    if (island.tally.size > 0) {
      island.group = find_group(island.tally);
      Group& group = groups[island.group];
      group.bodies.end += island.tally.size;
      group.alarm = min(group.alarm, share.root != none ? island.tally.alarm : 1);
      group.restless |= island.tally.restless != 0 && !group.lean;
      group.untried |= island.tally.untried != 0;
      group.direct |= std::exchange(island.tally, {}).direct != 0;
    }
    share.group = island.group;
    // `begin` counts the slots that have been dealt.
    share.next_slot =
        std::exchange(groups[share.group].bodies.begin, groups[share.group].bodies.begin + share.tally.size);
  });
  uint32_t first = 0;
  for (Group& group : groups) first += std::exchange(group.bodies, {first, first + group.bodies.end}).end;
}

void Grouping::group_bodies(Dynamics& dynamics, std::span<const uint32_t> chosen, Workers& workers) {
  const auto count = uint32_t(chosen.size()), piece_count = (count + piece_size - 1) / piece_size;
  at_least(group_of_body, dynamics.bodies.size());
  at_least(slot_of_body, dynamics.bodies.size());
  at_least(islands_, dynamics.bodies.size());
  at_least(bodies, count);
  if (count < dynamics.awake.dynamic().size()) {
    for (const uint32_t body : dynamics.awake.dynamic()) group_of_body[body] = none;
  }
  if (pieces_.size() < piece_count) pieces_.resize(piece_count);
  const auto for_pieces = [&](const auto& visit) {
    workers.for_pieces(piece_count, 3, [&](uint32_t begin, uint32_t end, int /*worker*/) {
      for (uint32_t first = begin * piece_size; begin < end; first += piece_size)
        visit(chosen.subspan(first, min(piece_size, count - first)), pieces_[begin++]);
    });
  };

  for_pieces([&](std::span<const uint32_t> own, Piece& piece) { sum_up(dynamics, own, piece); });
  const std::span<Piece> pieces(pieces_.data(), piece_count);
  contact_colors = 0;
  for (const Piece& piece : pieces) contact_colors |= piece.contact_colors;
  pack(pieces, count, uint32_t(workers.count()), dynamics.settings().budget);
  for_pieces([&](std::span<const uint32_t> own, Piece& piece) {
    for (size_t i = 0; i < own.size(); ++i) {
      Share& share = piece.shares[piece.share_of[i]];
      const uint32_t body = own[i], slot = share.next_slot++;
      group_of_body[body] = share.group;
      slot_of_body[body] = slot;
      bodies[groups[share.group].bodies.begin + slot] = body;
    }
  });
}

}  // namespace tumble::core::TUMBLE_DIM
