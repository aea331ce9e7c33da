// A spanning tree of each assembly of jointed bodies, and the order in which its joints are eliminated.
//
// Bodies that cannot be moved are no part of the graph, so a bridge between two banks is a tree. A tree is peeled from
// all its leaves at once, which halves the depth of a chain. Nothing here depends on any other assembly.
#pragma once

#include "dynamics/solver/joints/linkages.hpp"

namespace tumble::core::TUMBLE_DIM {

struct CarriedGear {
  uint32_t id;
  uint32_t body[3];  ///< Its a and b, and the body that carries them.
};

class Forest {
 public:
  struct Branch {
    TreeEntry entry;
    uint32_t assembly;
    /// Joints of one rank share no body, and can share a batch. Each needs only those of lower ranks to be done.
    uint32_t rank;
    uint32_t turn;  ///< How many joints of its assembly and rank come before it.
  };
  struct Assembly {
    uint32_t body;  ///< Any of them.
    uint32_t joint_count;
  };

  explicit Forest(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// Keeps the trees while the awake joints are as they were.
  void update();

  Array<Branch> branches;  ///< By rank and turn.
  Array<Assembly> assemblies;
  Array<TreeEntry> loops;            ///< The joints that are in no tree, by colour and kind.
  Array<CarriedGear> carried_gears;  ///< By id. They are neither branches nor loops.
  Linkages linkages;

 private:
  struct Node {
    uint32_t body;
    uint32_t leader;  ///< For union-find.
    uint32_t first_end = none;
    uint32_t assembly = none;
    uint32_t degree = 0;     ///< Its joints in the tree.
    uint32_t left = 0;       ///< Those to other nodes that have yet to be eliminated,
    uint32_t edges = 0;      ///< and the exclusive or of their indices.
    uint32_t free_from = 0;  ///< The first level at which no joint has it.
    uint32_t source = none;  ///< The node that the search reached it from, in the end.
  };
  struct Edge {
    JointEntry joint;
    uint32_t node[2];
    uint32_t next_end[2];
    bool leads_out;  ///< It is the first by which a search from the anchors reaches some body.
    bool in_seam;
  };

  void grow();
  void make_graph();
  void search();
  void find_seams();
  void choose_trees();
  void list_assemblies();
  void peel();
  void add_branch(const Edge& edge, int child_side);
  uint32_t leader_of(uint32_t node);

  Dynamics& dynamics_;
  uint64_t revision_ = 0;         ///< Of the joints that it was grown from.
  Array<uint32_t> node_of_body_;  ///< None between calls.
  Array<Node> nodes_;
  Array<Edge> edges_;
  Array<uint32_t> queue_;
  Array<Linkages::Link> links_;
  Array<std::pair<uint64_t, uint32_t>> seams_;
};

}  // namespace tumble::core::TUMBLE_DIM
