// The bodies of trees, kept in lanes between the sweeps.
//
// Each body but a root is the child of one joint, and lies in that joint's lane. Trees that are alike put its other
// joints in the same lane, so they pass whole registers on; any others go lane by lane.
#pragma once

#include "dynamics/solver/joints/wide/rows.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

template <class Field>
inline constexpr size_t wides_in = sizeof(Field) / sizeof(Wide);  // NOLINT(bugprone-sizeof-expression)

TUMBLE_INLINE Wide lane_items(uint32_t count) {
  static constexpr float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static_assert(sizeof numbers >= sizeof(Wide));
  return min(Wide::load(numbers), Wide(float(count - 1)));
}

struct Nodes {
  Nodes* next;  ///< In its bundle.
  uint32_t count;
  uint32_t slot[lanes];
  WideVec inverse_mass;
  Wide steadying;      ///< The damping of its spin in this substep, over its inertia, plus one.
  Wide spin_mobility;  ///< One over that.
  Velocity added;      ///< What the joints have added in this substep, and the next kick will add again.
  Velocity free;       ///< Its velocity before a solve or a relaxation.
  Velocity filtered;   ///< That, with the joints that have been eliminated into it.
  Velocity impulse;
  Mobility mobility;  ///< With those joints.

  [[nodiscard]] TUMBLE_INLINE Velocity steadied() const { return {free.linear, free.spin * spin_mobility}; }
  [[nodiscard]] TUMBLE_INLINE Velocity change() const {
    return {impulse.linear * inverse_mass, impulse.spin * spin_mobility};
  }
};

/// The parents of a batch of joints, no two of which are the same.
class Parents {
 public:
  /// Those that have no place yet are roots, and get one in `roots`.
  TUMBLE_INLINE void find(NodePlace* places, const uint32_t* slot, uint32_t count, Nodes& roots) {
    count_ = count;
    roots.count = 0;
    bool aligned = true;
    for (uint32_t lane = 0; lane < count; ++lane) {
      NodePlace& place = places[slot[lane]];
      if (place.nodes == nullptr) {
        place = {&roots, roots.count};
        roots.slot[roots.count++] = slot[lane];
      }
      places_[lane] = place;
      aligned &= place.nodes == places_[0].nodes && place.lane == lane;
    }
    for (uint32_t lane = roots.count; roots.count > 0 && lane < lanes; ++lane) roots.slot[lane] = roots.slot[lane - 1];
    aligned_ = aligned && nodes(0).count == count ? &nodes(0) : nullptr;
  }

  /// Returns the field itself, or else a copy in `room`. Changes to either are complete after `put`.
  template <class Field>
  [[nodiscard]] TUMBLE_INLINE Field& get(Field Nodes::* field, Uncleared<Field>& room) const {
    if (aligned_ != nullptr) return aligned_->*field;
    pick<wides_in<Field>>(offset_of(field), reinterpret_cast<Wide*>(&room.value));
    return room.value;
  }

  template <class Field>
  TUMBLE_INLINE void put(Field Nodes::* field, const Field& value) const {
    if (aligned_ == nullptr) deal<wides_in<Field>>(offset_of(field), reinterpret_cast<const float*>(&value));
  }

 private:
  [[nodiscard]] TUMBLE_INLINE Nodes& nodes(uint32_t lane) const { return *static_cast<Nodes*>(places_[lane].nodes); }
  template <class Field>
  [[nodiscard]] TUMBLE_INLINE ptrdiff_t offset_of(Field Nodes::* field) const {
    return reinterpret_cast<char*>(&(nodes(0).*field)) - reinterpret_cast<char*>(&nodes(0));
  }
  [[nodiscard]] TUMBLE_INLINE char* address(uint32_t lane, ptrdiff_t offset) const {
    return static_cast<char*>(places_[lane].nodes) + offset;
  }

  // By blending, since a register that is read back after narrow stores stalls.
  template <int Count>
  void pick(ptrdiff_t offset, Wide* to) const {
    const auto source = [&](uint32_t lane) {
      return reinterpret_cast<const float*>(address(lane, offset)) + places_[lane].lane;
    };
    Wide fields[Count];
    TUMBLE_UNROLL
    for (int i = 0; i < Count; ++i) fields[i] = source(0)[i * lanes];
    for (uint32_t lane = 1; lane < min(count_, uint32_t(lanes)); ++lane) {
      const float* from = source(lane);
      const Mask own = lane_items(lanes) >= float(lane);
      TUMBLE_UNROLL
      for (int i = 0; i < Count; ++i) fields[i] = select(own, Wide(from[i * lanes]), fields[i]);
    }
    copy_fields<Count>(to, fields);
  }

  template <int Count>
  void deal(ptrdiff_t offset, const float* from) const {
    for (uint32_t lane = 0; lane < count_; ++lane, ++from) {
      Wide* to = reinterpret_cast<Wide*>(address(lane, offset));
      const Mask other = abs(lane_items(nodes(lane).count) - float(places_[lane].lane)) > 0.0f;
      TUMBLE_UNROLL
      for (int i = 0; i < Count; ++i) to[i] = select(other, to[i], Wide(from[i * lanes]));
    }
  }

  Nodes* aligned_;
  uint32_t count_;
  NodePlace places_[lanes];
};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
