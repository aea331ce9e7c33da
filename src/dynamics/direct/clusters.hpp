// Sorts the stiff bodies into connected clusters, each in an order that keeps its matrix narrow.
#pragma once

#include "dynamics/solver/schedule.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A contact or a joint of a cluster.
struct Tie {
  uint32_t id;
  uint32_t body[2];
  uint32_t member[2];  ///< Each body's place in the cluster, or none if it is not dynamic.
};

struct Cluster {
  uint32_t group;
  Range bodies;
  Range contacts;
  Range joints;
};

class Clusters {
 public:
  void update(const Dynamics& dynamics, const Schedule& schedule);
  /// In `clusters`.
  [[nodiscard]] Range of_group(uint32_t group) const;

  /// In the order of their groups.
  Array<Cluster> clusters;
  Array<uint32_t> bodies;
  /// Beside `bodies`: the lowest member that each is tied to, or itself.
  Array<uint32_t> first_neighbours;
  Array<Tie> contacts;
  Array<Tie> joints;

 private:
  template <class Visit>
  void for_ties(const Dynamics& dynamics, uint32_t body, const Visit& visit) const;
  void search_from(const Dynamics& dynamics, uint32_t start, size_t first);
  bool add_cluster(const Dynamics& dynamics, const Schedule& schedule, uint32_t start);

  /// Whether contacts between members count, or only their joints and what anchors them.
  bool shared_contacts_ = true;
  Array<uint32_t> places_;  ///< By body: one more than its place in `bodies`; all zero between calls.
  Array<uint32_t> refused_;
};

}  // namespace tumble::core::TUMBLE_DIM
