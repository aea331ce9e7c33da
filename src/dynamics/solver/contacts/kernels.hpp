// The wide passes over contacts, as their set sees them.
#pragma once

#include "dynamics/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

struct ContactContext : SolverContext {
  const Contact* contacts;
  const ContactExtras* contact_extras;
  ContactImpulses* contact_impulses;
  const ContactEntry* contact_entries;
  uint32_t entry_end;  ///< Of the group.
  const Batch* contact_batches;
  /// By entry, 1 for a contact that is solved directly and only bounces here. Null if the group has none.
  const uint8_t* direct;
  float* errors;  ///< By entry, in tolerances.
  void* contact_blocks;
};
using ContactPass = PassOver<ContactContext>;

struct ContactKernels {
  int lanes;
  size_t block_size;
  /// Returns whether any contact can bounce.
  bool (*prepare)(const ContactPass&);
  /// Returns whether any will.
  bool (*aim_rebounds)(const ContactPass&);
  bool (*time_rebounds)(const ContactPass&);
  /// Returns whether another pass may help.
  bool (*solve_rebounds)(const ContactPass&);
  bool (*end_rebounds)(const ContactPass&);
  void (*solve)(const ContactPass&);
  void (*relax)(const ContactPass&);
  /// Returns whether any error is above the alarm.
  bool (*measure)(const ContactPass&);
  void (*finish)(const ContactPass&);
};

const ContactKernels& contact_kernels_for(Simd simd);

}  // namespace tumble::core::TUMBLE_DIM
