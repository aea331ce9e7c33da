#include "dynamics/solver/direct/clusters.hpp"

#include "base/sort.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Replaces the members from `first` on by those that a breadth-first search finds.
void Clusters::search_from(uint32_t start, size_t first) {
  for (size_t i = first; i < slots.size(); ++i) places_[slots[i]] = none;
  slots.resize(first);
  const auto add = [&](uint32_t slot) {
    if (slot == none || places_[slot] != none) return;
    places_[slot] = uint32_t(slots.size());
    slots.push_back(slot);
  };
  add(start);
  for (size_t next = first; next < slots.size(); ++next) {
    for (uint32_t link = first_links_[slots[next]]; link != none; link = links_[link].next) add(links_[link].other);
  }
}

void Clusters::add_cluster(uint32_t start) {
  // Reverse Cuthill-McKee, from a body at one end.
  const auto first = uint32_t(slots.size()), first_edge = uint32_t(edges.size());
  search_from(start, first);
  search_from(slots.back(), first);
  std::reverse(slots.begin() + first, slots.end());
  const auto end = uint32_t(slots.size());
  for (uint32_t place = first; place < end; ++place) places_[slots[place]] = place;

  for (uint32_t member = 0; member < end - first; ++member) {
    uint32_t lowest = member;
    for (uint32_t next = first_links_[slots[first + member]]; next != none; next = links_[next].next) {
      const Link& link = links_[next];
      const uint32_t other = link.other == none ? none : places_[link.other] - first;
      if (other != none && other > member) continue;
      lowest = min(lowest, other);
      edges.emplace_back(ClusterEdge{link.entry, {other, other}}).member[link.side] = member;
    }
    first_neighbours.push_back(lowest);
  }
  clusters.push_back({{first, end}, {first_edge, uint32_t(edges.size())}});
}

void Clusters::find(const Dynamics& dynamics, const ContactContext& context, Range entries) {
  chosen_.clear();
  for (uint32_t index = entries.begin; index < entries.end; ++index) {
    if (context.direct[index] != 0) chosen_.push_back(index);
  }
  sort_by(chosen_, [&](uint32_t index) { return local_order(dynamics, context.contact_entries[index]); });
  first_links_.assign(context.body_count, none);
  places_.assign(context.body_count, none);
  links_.clear();
  for (const uint32_t index : chosen_) {
    const ContactEntry& entry = context.contact_entries[index];
    const uint32_t slot[2] = {entry.color >= first_anchored_color ? none : context.slot_of_body[entry.body[0]],
                              context.slot_of_body[entry.body[1]]};
    for (int side = slot[0] == none ? 1 : 0; side < 2; ++side)
      links_.push_back({index, slot[1 - side], std::exchange(first_links_[slot[side]], uint32_t(links_.size())), side});
  }
  clusters.clear();
  slots.clear();
  first_neighbours.clear();
  edges.clear();
  for (const uint32_t index : chosen_) {
    const uint32_t slot = context.slot_of_body[context.contact_entries[index].body[1]];
    if (places_[slot] == none) add_cluster(slot);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
