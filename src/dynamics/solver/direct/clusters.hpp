// Splits the contacts that a group solves directly into clusters that share no body, and orders each one's bodies so
// that its matrix stays narrow.
#pragma once

#include "dynamics/solver/contacts/contact_set.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ClusterEdge {
  uint32_t entry;      ///< In the contact context.
  uint32_t member[2];  ///< In its cluster, or none for a body that cannot be moved.
};

struct Cluster {
  Range members;
  Range edges;
};

class Clusters {
 public:
  void find(const Dynamics& dynamics, const ContactContext& context, Range entries);

  Array<Cluster> clusters;
  Array<uint32_t> slots;             ///< Of the members.
  Array<uint32_t> first_neighbours;  ///< For each member, the lowest that it touches, or itself.
  Array<ClusterEdge> edges;

 private:
  /// One end of a contact.
  struct Link {
    uint32_t entry;
    uint32_t other;  ///< A slot, or none.
    uint32_t next;
    int side;
  };

  void search_from(uint32_t start, size_t first);
  void add_cluster(uint32_t start);

  Array<uint32_t> chosen_;
  Array<Link> links_;
  // By slot.
  Array<uint32_t> first_links_;
  Array<uint32_t> places_;  ///< In `slots`, or none.
};

}  // namespace tumble::core::TUMBLE_DIM
