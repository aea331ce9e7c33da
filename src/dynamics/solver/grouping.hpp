// Packs the islands of the awake bodies into groups, each of which is solved as a whole.
#pragma once

#include "dynamics/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] uint32_t size() const { return end - begin; }
  template <class T>
  [[nodiscard]] std::span<const T> of(const Array<T>& all) const {
    return std::span(all).subspan(begin, size());
  }
};

/// An island with more bodies is a pile, which gets less of what is dear.
inline constexpr uint32_t small_island = 64;
/// An island of columns with more bodies is a pile too, and is solved directly only at rest.
inline constexpr uint32_t tallest_column = 160;

struct GroupConstraints {
  Range batches;
  Range colors;
};

struct Group {
  Range bodies;
  GroupConstraints contacts;
  GroupConstraints joints;
  /// Its stiff clusters, which the solver fills in for each step.
  Range clusters;
  /// It is one island too large for one thread, so all work on it together.
  bool shared = false;
  /// It takes so many times the world's substeps.
  uint8_t pace = 1;
};

class Grouping {
 public:
  [[nodiscard]] uint32_t group_of(uint32_t body) const { return group_of_body_[body]; }
  /// How many of an island's bodies are tied to others. Some must be.
  [[nodiscard]] uint32_t island_size(uint32_t root) const { return islands_[root].size; }
  /// Whether it is more than a small island. One that is mostly columns may be larger, since a single column can be.
  [[nodiscard]] bool is_pile(uint32_t root) const {
    return islands_[root].size > (islands_[root].mostly_columns ? tallest_column : small_island);
  }

  Array<Group> groups;
  Array<uint32_t> bodies;
  Array<uint32_t> slot_of_body;

 protected:
  /// Whether the paces that bodies need call for new groups. They are decided by true islands.
  bool review_paces(Dynamics& dynamics, Workers& workers);
  void group_bodies(Dynamics& dynamics, Workers& workers);

  Array<uint32_t> group_of_body_;
  /// A bit for each colour that an awake contact has.
  uint64_t contact_colors_ = 0;

 private:
  /// Workers sum up the awake list piece by piece, so the one thread that packs sees islands and not bodies.
  static constexpr uint32_t piece_size = 128;
  struct Tally {
    uint32_t size = 0;
    uint32_t in_columns = 0;
    uint8_t pace = 0;  ///< The greatest. Joints and the direct solver count as above `max_pace`.

    void add(const Tally& other) { *this = {size + other.size, in_columns + other.in_columns, max(pace, other.pace)}; }
    [[nodiscard]] bool mostly_columns() const { return in_columns * 4 >= size * 3; }
  };
  /// The bodies of one island that lie in a piece, or those of the piece that are tied to no other.
  struct Share {
    uint32_t root;
    Tally tally;
    uint32_t group;
    uint32_t next_slot;
  };
  struct Piece {
    uint64_t contact_colors;
    uint32_t share_count;
    uint8_t share_of[piece_size];
    Share shares[piece_size];
  };
  struct Island {
    Tally tally;  ///< Zero between calls.
    uint32_t size;
    uint32_t group;
    bool mostly_columns;
  };

  void sum_up(Dynamics& dynamics, std::span<const uint32_t> awake, Piece& piece) const;
  void pack(std::span<Piece> pieces, uint32_t body_count, uint32_t workers);

  bool any_columns_ = false;
  bool any_direct_ = false;
  Array<Piece> pieces_;
  Array<Island> islands_;  ///< By root.
};

}  // namespace tumble::core::TUMBLE_DIM
