// Which bodies are awake, and for how long each has been idle.
//
// An enabled body that is not static is either in a list of awake bodies or in the ring of its sleeping island.
#pragma once

#include "collision/space/space.hpp"

namespace tumble::core::TUMBLE_DIM {

class AwakeSet {
 public:
  [[nodiscard]] std::span<const uint32_t> dynamic() const { return rows_.dynamic; }
  [[nodiscard]] std::span<const uint32_t> kinematic() const { return rows_.kinematic; }
  [[nodiscard]] float idle_time(size_t body) const { return rows_.idle_times[body]; }
  RowWriter<float> write_idle_times() { return RowWriter(rows_.idle_times); }
  /// Of a sleeping body: the next in the ring of its island.
  [[nodiscard]] uint32_t next_sleeper(uint32_t body) const { return rows_.places[body]; }

  /// Whether the lists and rings hold exactly the bodies that they should.
  [[nodiscard]] bool is_sound(const SpaceState& space) const;

 private:
  friend class Dynamics;
  friend StateAccess;

  void add(uint32_t body);
  void list(Space& space, uint32_t body);
  void unlist(Space& space, uint32_t body);
  /// Unlists a body, and makes `next` follow it in its ring.
  void put_in_ring(Space& space, uint32_t body, uint32_t next);
  /// False for a body that is static, disabled or on its way in or out.
  [[nodiscard]] bool holds(uint32_t body) const { return rows_.places[body] != none; }

  struct Rows {
    Table<uint32_t> dynamic;
    Table<uint32_t> kinematic;
    /// By body. Awake, its place in its list. Asleep, the next body in its ring.
    Table<uint32_t> places;
    Table<float> idle_times;
  } rows_;
};

}  // namespace tumble::core::TUMBLE_DIM
