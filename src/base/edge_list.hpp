// Intrusive lists of the edges at each node of a graph: a collider's pairs, a body's joints.
#pragma once

#include <cstdint>
#include <utility>

#include "base/assert.hpp"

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
  TUMBLE_ASSERT((previous == EdgeLinks::end) == (head == edge * 2 + uint32_t(side)));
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

/// Whether the list of each node, which starts at `head_of(node)`, holds exactly its own edges, of which there are
/// `count` in all.
template <class Edges, class Edge, class HeadOf>
bool are_linked(const Edges& edges, uint32_t count, uint32_t (Edge::*ends)[2], size_t nodes, const HeadOf& head_of) {
  uint64_t found = 0;
  for (uint32_t node = 0; node < nodes; ++node) {
    // A list that ran in a circle would come to some edge from a second predecessor.
    for (uint32_t key = head_of(node), previous = EdgeLinks::end; key != EdgeLinks::end; ++found) {
      if (key / 2 >= edges.size()) return false;
      const Edge& edge = edges[key / 2];
      if ((edge.*ends)[key % 2] != node || edge.links.previous[key % 2] != previous) return false;
      previous = std::exchange(key, edge.links.next[key % 2]);
    }
  }
  return found == uint64_t{count} * 2;
}

}  // namespace tumble::core
