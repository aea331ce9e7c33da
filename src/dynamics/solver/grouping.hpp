// Packs the islands of the awake bodies into groups, each of which is solved as a whole. How it packs changes no
// result.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "dynamics/solver/range.hpp"

namespace tumble::core::TUMBLE_DIM {

struct Group {
  Range bodies;
  int level = 0;  ///< On the ladder of substep counts.
  /// No island needs a review out of turn while all its errors are below this.
  float alarm = infinity;
  bool shared = false;    ///< It is one island too large for one thread, so all work on it together.
  bool lean = false;      ///< Its islands' budgets are under twice their plain work.
  bool restless = false;  ///< Some island is reviewed at the short interval.
  bool direct = false;    ///< Some body's contacts are solved directly.
  bool untried = false;   ///< Some body is.
  bool posed = false;     ///< Some constraint needs its bodies' poses in each substep.
};

class Grouping {
 public:
  /// `chosen` are whole islands of the awake bodies. The others are left in no group.
  void group_bodies(Dynamics& dynamics, std::span<const uint32_t> chosen, Workers& workers);

  Array<Group> groups;
  Array<uint32_t> bodies;
  Array<uint32_t> slot_of_body;
  Array<uint32_t> group_of_body;
  /// A bit for each colour that a contact in some group has.
  uint64_t contact_colors = 0;

 private:
  /// Workers sum up the list piece by piece, so the one thread that packs sees islands and not bodies.
  static constexpr uint32_t piece_size = 128;
  struct Tally {
    uint32_t size = 0;
    uint32_t half_work = 0;
    float alarm = 1;
    uint8_t level = 0;
    uint8_t direct = 0;
    uint8_t untried = 0;
    uint8_t restless = 0;

    void add(const Tally& other) {
      *this = {
          size + other.size,         half_work + other.half_work, max(alarm, other.alarm),      max(level, other.level),
          max(direct, other.direct), max(untried, other.untried), max(restless, other.restless)};
    }
  };
  /// The bodies of one island that lie in a piece, or those of the piece that are coupled to no other and take no
  /// effort.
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
    uint32_t group;
  };

  static void sum_up(Dynamics& dynamics, std::span<const uint32_t> awake, Piece& piece);
  void pack(std::span<Piece> pieces, uint32_t body_count, uint32_t workers, float budget);

  Array<Piece> pieces_;
  Array<Island> islands_;  ///< By root.
};

}  // namespace tumble::core::TUMBLE_DIM
