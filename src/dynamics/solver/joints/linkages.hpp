// Linkages: the sets of jointed bodies that have loops, ordered for a sparse factorisation of all their joints at once.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "dynamics/solver/joints/wide/kernels.hpp"
#include "dynamics/solver/range.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Linkage {
  Range members;
  Range links;
  float work;  ///< Of solving it directly, in the budget's units.
  bool affordable;
  bool direct;
};

class Linkages {
 public:
  struct Member {
    uint32_t body;
    uint32_t first_neighbour;  ///< The lowest member that it is joined to, or itself.
  };
  struct Link {
    TreeEntry entry;
    uint32_t member[2];  ///< None for a child that is anchored.
    bool closes_loop;
  };

  void clear();
  /// Takes all the awake joints, by id.
  void find(std::span<const Link> all, size_t body_count);
  /// Those that can pay for it are solved directly for as long as any of their bodies asks for that.
  void choose(const Dynamics& dynamics);

  /// Null if the body is in none.
  [[nodiscard]] const Linkage* of(uint32_t body) const {
    return body < linkage_of_body_.size() && linkage_of_body_[body] != none ? &linkages[linkage_of_body_[body]]
                                                                            : nullptr;
  }
  [[nodiscard]] bool is_direct(uint32_t body) const { return of(body) != nullptr && of(body)->direct; }

  Array<Linkage> linkages;
  Array<Member> members;
  Array<Link> links;  ///< By kind within each linkage.

 private:
  struct Node {
    uint32_t first_end = none;
    uint32_t place = none;
    uint32_t degree = 0;
  };

  void search_from(uint32_t start, std::span<const Link> all, uint32_t first);
  void add_linkage(uint32_t start, std::span<const Link> all);

  Array<uint32_t> linkage_of_body_;
  Array<Node> nodes_;  ///< By body; blank between calls.
  Array<uint32_t> next_ends_;
};

}  // namespace tumble::core::TUMBLE_DIM
