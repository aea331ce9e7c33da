// Intrusive lists of the edges at each node of a graph: a collider's pairs, a body's joints.
#pragma once

#include <cstdint>

namespace tumble::core {

/// An edge's place in the lists of its two nodes. A key is twice the edge's index, plus the side that the node is on.
struct EdgeLinks {
  static constexpr uint32_t end = UINT32_MAX;

  uint32_t next[2] = {end, end};
  uint32_t previous[2] = {end, end};
};

/// `Edges` is a table of records with a member `links`.
template <class Edges>
void link_edge(Edges& edges, uint32_t edge, int side, uint32_t& head) {
  const uint32_t key = edge * 2 + uint32_t(side);
  edges.edit(edge).links.next[side] = head;
  edges.edit(edge).links.previous[side] = EdgeLinks::end;
  if (head != EdgeLinks::end) edges.edit(head / 2).links.previous[head % 2] = key;
  head = key;
}

template <class Edges>
void unlink_edge(Edges& edges, uint32_t edge, int side, uint32_t& head) {
  const uint32_t next = edges[edge].links.next[side], previous = edges[edge].links.previous[side];
  (previous == EdgeLinks::end ? head : edges.edit(previous / 2).links.next[previous % 2]) = next;
  if (next != EdgeLinks::end) edges.edit(next / 2).links.previous[next % 2] = previous;
}

/// Calls `visit(edge, side)`, which may unlink that edge.
template <class Edges, class Visit>
void for_edges(const Edges& edges, uint32_t head, const Visit& visit) {
  while (head != EdgeLinks::end) {
    const uint32_t key = head;
    head = edges[key / 2].links.next[key % 2];
    visit(key / 2, int(key % 2));
  }
}

}  // namespace tumble::core
