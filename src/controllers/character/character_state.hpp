// All that a snapshot must hold of the characters.
#pragma once

#include "controllers/sensing/loads.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A place where a character touches a collider.
struct CharacterTouch {
  ColliderRef collider;
  Position point;
  Vec normal;
  uint32_t part = 0;
};

struct CharacterLimits {
  float max_slope = 0;
  float slope_cosine = 1;
  float step_height = 0;
  float snap_distance = 0;
  float skin = 0;
  float mass = 0;
  float max_push_force = 0;
};

struct CharacterRecord {
  uint32_t body = none;
  CharacterLimits limits;
  Vec up;
  float gravity_scale = 1;
  /// What its body is to have after the next step.
  Rotation rotation;
  Vec wanted_velocity;
  /// On the ground it is what is left of a knock-back, relative to that.
  Vec air_velocity;
  /// What other characters have added to its wanted velocity. It fades.
  Vec shove;

  /// With no collider while it is in the air.
  CharacterTouch ground;
  /// The height of what it stands on, along `up` from its body's origin.
  float ground_level = 0;
  /// The velocity that its ground has given it.
  Vec carried;
  /// The force with which it pressed on a dynamic ground in the last step, and how fast that was rising before.
  float load = 0;
  float ground_rise = 0;

  bool dropping = false;
  bool at_wall = false;
  bool at_ceiling = false;
  bool crushed = false;
  /// Its share of `CharactersState::hits`.
  uint32_t first_hit = 0;
  uint32_t hit_count = 0;
  Identity identity;
};

struct CharactersState {
  IndexPool pool;
  Table<CharacterRecord> records;
  /// By body, and only as long as needed: the index of its character plus one, or 0.
  Table<uint32_t> of_body;
  Table<CharacterTouch> hits;
};

}  // namespace tumble::core::TUMBLE_DIM
