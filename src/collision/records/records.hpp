// The cold records of the collision layer: what a body, a collider and a pair are, as opposed to where.
#pragma once

#include "base/edge_list.hpp"
#include "base/names.hpp"
#include "base/partition.hpp"
#include "collision/filters/materials.hpp"
#include "collision/records/rows.hpp"
#include "tumble/body.hpp"

namespace tumble::core::TUMBLE_DIM {

using BodyOptions = nd::BodyOptions<dim>;

/// What ties a slot of a table to the ids and handles that name it.
struct Identity {
  /// Unique among all that its world ever made, whatever was undone since; 0 in a free slot.
  uint64_t serial = 0;
  uint64_t user_data = 0;
  /// How often the slot has been used. With the slot's index it makes the id.
  uint32_t generation = 0;
  uint32_t name = Names::unnamed;
};

/// That of every hidden body. No handle has it, so none comes to name such a body when another world's state is
/// restored.
inline constexpr uint64_t hidden_serial = UINT64_MAX;

template <class Record>
bool is_used(const Table<Record>& records, uint32_t index) {
  return index < records.size() && records[index].identity.serial != 0;
}

/// Whether the records with a serial are exactly those that the pool has given out.
template <class Record>
bool fills_pool(const Table<Record>& records, const IndexPool& pool) {
  const Array<uint8_t> used = pool.used();
  for (uint32_t index = 0; index < used.size(); ++index) {
    if (is_used(records, index) != (used[index] != 0)) return false;
  }
  return used.size() == records.size();
}

/// Makes an empty table give out these ids, in this order. Together they name each slot once.
template <class Record>
void plan_slots(IndexPool& pool, Table<Record>& records, std::span<const Id> ids) {
  TUMBLE_ASSERT(pool.end() == 0);
  records.resize(ids.size());
  while (pool.end() < ids.size()) pool.take();
  for (auto id = ids.rbegin(); id != ids.rend(); ++id) {
    records.edit(uint32_t(*id)).identity.generation = uint32_t(*id >> 32) - 1;
    pool.release(uint32_t(*id));
  }
}

struct BodyRecord {
  uint32_t first_collider = none;
  uint32_t last_collider = none;
  BodyType type = BodyType::Static;
  bool enabled = true;
  bool hidden = false;    ///< The engine made it for itself; the API never shows it.
  bool awake = false;     ///< Its pairs are looked at in every step.
  bool touched = false;   ///< It is in `SpaceState::touched_bodies`.
  uint8_t dominance = 0;  ///< The bits of a signed number. It is kept here for the search for pairs.
  Vec local_center;
  /// The last bits of a position that was set, beyond the two floats of its placement.
  Vec center_rest;
  Identity identity;
};

inline bool is_asleep(const BodyRecord& body) { return body.enabled && body.type != BodyType::Static && !body.awake; }

struct Filter {
  uint64_t category = 1;
  uint64_t mask = all_categories;
  int32_t group = 0;
};

struct ColliderRecord {
  uint32_t body = none;
  uint32_t shape = none;  ///< In the world's ShapeStore.
  /// Along its body's axes, from its centre of mass.
  LocalPose from_center;
  float friction = 0;
  float restitution = 0;
  uint32_t first_pair = EdgeLinks::end;
  uint32_t next = none;  ///< On its body.
  uint32_t previous = none;
  bool sensor = false;
  bool response = true;
  bool events = false;
  bool hooks = false;
  bool soft = false;  ///< Its shape is, and it is the only one of its body.
  Filter filter;
  uint64_t event_mask = all_categories;
  Vec one_way;  ///< Unit, in its own frame; zero if it blocks from every side.
  Vec surface_velocity;
  float rolling_resistance = 0;
  uint32_t material = 0;
  MaterialList facet_materials;
  /// Which values are its own and not its material's.
  struct Given {
    bool density = false;
    bool friction = false;
    bool restitution = false;
    bool rolling_resistance = false;
    bool mass = false;  ///< `density` holds a mass, which is its own.
  } given;
  Vec local_position;  ///< From its body's origin.
  float density = 0;
  Identity identity;

  [[nodiscard]] bool blocks() const { return response && !sensor; }
  /// Whether it does so with rigid contacts.
  [[nodiscard]] bool is_solid() const { return blocks() && !soft; }
  [[nodiscard]] bool is_one_way() const { return one_way != Vec{}; }
};

inline void inherit(ColliderRecord& collider, const MaterialRecord& material) {
  if (!collider.given.density && !collider.given.mass) collider.density = material.density;
  if (!collider.given.friction) collider.friction = material.friction;
  if (!collider.given.restitution) collider.restitution = material.restitution;
  if (!collider.given.rolling_resistance) collider.rolling_resistance = material.rolling_resistance;
}

/// Two colliders whose fat bounds overlap and whose filters let them meet. Side 1 is on a dynamic body if either is.
struct PairRecord {
  uint32_t collider[2] = {none, none};
  EdgeLinks links;
  uint32_t first_contact = none;  ///< Kept by the dynamics.
  uint32_t watch = none;          ///< Kept by the world, for the few pairs that have events or rules.
  bool overlap_only = false;      ///< It never has contacts: a side is not solid, or a hook has vetoed it.
  bool passing = false;           ///< Its contacts are disabled until the two have parted.
};

}  // namespace tumble::core::TUMBLE_DIM
