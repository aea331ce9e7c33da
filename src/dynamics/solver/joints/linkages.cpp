#include "dynamics/solver/joints/linkages.hpp"

#include "base/sort.hpp"
#include "dynamics/solver/ladder.hpp"

namespace tumble::core::TUMBLE_DIM {

void Linkages::clear() {
  for (const Member& member : members) linkage_of_body_[member.body] = none;
  linkages.clear();
  members.clear();
  links.clear();
}

/// Replaces the members from `first` on by those that a breadth-first search finds.
void Linkages::search_from(uint32_t start, std::span<const Link> all, uint32_t first) {
  for (size_t i = first; i < members.size(); ++i) nodes_[members[i].body].place = none;
  members.resize(first);
  const auto add = [&](uint32_t body) {
    if (std::exchange(nodes_[body].place, 0) == none) members.push_back({body});
  };
  add(start);
  for (size_t next = first; next < members.size(); ++next) {
    for (uint32_t end = nodes_[members[next].body].first_end; end != none; end = next_ends_[end]) {
      if (!all[end / 2].entry.anchored) add(all[end / 2].entry.body[1 - end % 2]);
    }
  }
}

void Linkages::add_linkage(uint32_t start, std::span<const Link> all) {
  // Reverse Cuthill-McKee, from a body at one end.
  const auto first = uint32_t(members.size()), first_link = uint32_t(links.size());
  search_from(start, all, first);
  search_from(members.back().body, all, first);
  std::reverse(members.begin() + first, members.end());
  const auto count = uint32_t(members.size()) - first;
  for (uint32_t place = 0; place < count; ++place) nodes_[members[first + place].body].place = place;

  float fill = 0;
  for (uint32_t place = 0; place < count; ++place) {
    Member& member = members[first + place];
    linkage_of_body_[member.body] = uint32_t(linkages.size());
    member.first_neighbour = place;
    for (uint32_t end = nodes_[member.body].first_end; end != none; end = next_ends_[end]) {
      Link link = all[end / 2];
      for (int side = 0; side < 2; ++side) {
        const Node node = side == child && link.entry.anchored ? Node{} : nodes_[link.entry.body[side]];
        link.member[side] = node.place;
        link.entry.share[side] = 1 / float(max(node.degree, 1U));
        member.first_neighbour = min(member.first_neighbour, node.place);
      }
      if (end % 2 == parent) links.push_back(link);
    }
    fill += square(float(place - member.first_neighbour + 1));
  }
  sort_by(std::span(links).subspan(first_link),
          [](const Link& link) { return std::tuple(link.entry.kind, link.entry.anchored, link.entry.id); });
  const Range own{first_link, uint32_t(links.size())};
  linkages.push_back({{first, first + count}, own, tuning::link_work * float(own.size()) + tuning::fill_work * fill});
}

void Linkages::find(std::span<const Link> all, size_t body_count) {
  if (nodes_.size() < body_count) {
    nodes_.resize(body_count);
    linkage_of_body_.resize(body_count, none);
  }
  at_least(next_ends_, 2 * all.size());
  const auto for_ends = [&](const auto& visit) {
    for (uint32_t end = 0; end < 2 * all.size(); ++end) {
      if (end % 2 == parent || !all[end / 2].entry.anchored) visit(end, nodes_[all[end / 2].entry.body[end % 2]]);
    }
  };
  for_ends([&](uint32_t end, Node& node) {
    next_ends_[end] = std::exchange(node.first_end, end);
    ++node.degree;
  });
  for (const Link& link : all) {
    if (link.closes_loop && of(link.entry.body[parent]) == nullptr) add_linkage(link.entry.body[parent], all);
  }
  for_ends([](uint32_t /*end*/, Node& node) { node = {}; });
}

void Linkages::choose(const Dynamics& dynamics) {
  for (Linkage& linkage : linkages) {
    const float plain = max(float(linkage.members.size() + linkage.links.size()), tuning::least_work);
    linkage.affordable = plain + linkage.work <= allowed_work(plain, dynamics.settings().budget);
    linkage.direct = linkage.affordable && std::ranges::any_of(linkage.members.of(members), [&](const Member& member) {
                       return dynamics.bodies.effort(member.body).linked != 0;
                     });
  }
}

}  // namespace tumble::core::TUMBLE_DIM
