// Contacts as soft constraints, solved colour by colour in the wide kernels.
#pragma once

#include "base/room.hpp"
#include "dynamics/solver/batches.hpp"
#include "dynamics/solver/constraint_set.hpp"
#include "dynamics/solver/contacts/buckling.hpp"
#include "dynamics/solver/contacts/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

class ContactSet final : public ConstraintSet {
 public:
  explicit ContactSet(Dynamics& dynamics) : dynamics_(dynamics) {}

  void use(Simd simd) override { kernels_ = &contact_kernels_for(simd); }
  void plan(Grouping& grouping, Workers& workers) override;
  void mark_dirty(Workers& workers) override;
  void rewind(std::span<const uint8_t> marks) override;
  bool open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) override;
  bool prepare(GroupStep& step) override;
  void bounce(GroupStep& step) override;
  void solve(GroupStep& step) override;
  void relax(GroupStep& step) override;
  bool measure(GroupStep& step) override;
  void report(const GroupStep& step, Array<Strain>& strains) override;
  void finish(GroupStep& step) override;

  /// Where a group's entries lie in its context, once it is open.
  [[nodiscard]] Range entries_of(uint32_t group) const { return order_.entries_of(group); }
  [[nodiscard]] const ContactContext& context_of(int workspace) { return workspaces_[workspace].context; }

 private:
  struct Workspace {
    ContactContext context;
    Room blocks;
    Buckling buckling;
  };

  void add_overflow(uint32_t group, Range entries, size_t body_count);

  Dynamics& dynamics_;
  const ContactKernels* kernels_ = nullptr;
  Dealer dealer_;
  ColoredBatches order_;
  Array<ContactEntry> entries_;
  Array<ContactEntry> overflow_;
  Array<uint32_t> next_round_;  ///< By body.
  Array<uint32_t> round_places_;
  Array<float> errors_;
  Array<uint8_t> direct_;
  PerWorker<Workspace> workspaces_;
};

/// An order of contacts in which no distant one has a say.
inline auto local_order(const Dynamics& dynamics, const ContactEntry& entry) {
  const ContactRecord& record = dynamics.contacts.record(entry.id);
  const auto [a, b] = dynamics.space.pair(record.pair).collider;
  return std::tuple(a, b, record.part[0], record.part[1], entry.id);
}

}  // namespace tumble::core::TUMBLE_DIM
