// One step of a cluster. It takes one or more substeps within each of the rigid solver's, and in those it moves the
// rigid bodies that it touches as free ones. Their other constraints then answer to what it has done to them.
#pragma once

#include "soft/solver/rope_system.hpp"
#include "soft/solver/search.hpp"

namespace tumble::core::TUMBLE_DIM {

/// What all clusters share in a step.
struct SoftScene {
  const Dynamics* dynamics = nullptr;
  const SoftKernels* kernels = nullptr;
  const SoftKernels* narrow = nullptr;  ///< For a solid whose blocks would leave the widest half empty.
  Vec up;
};

/// So many particles gain from more threads.
inline constexpr uint32_t least_shared_particles = 2000;

/// A worker that comes late runs through the same stages as the others, so what decides those is written only once.
class SoftCluster : public OnHeap {
 public:
  /// Takes memory, before any other worker joins in. `rigid` is null if no dynamic body takes part.
  void open(const SoftScene& scene, std::span<SoftEntry* const> entries, const SolverContext* rigid);
  void load(Runner& runner);
  /// One of the rigid solver's substeps.
  void advance(Runner& runner, int substep);
  /// Once the rigid bodies have moved: gives them the velocities that they ended with.
  void relax();
  void store(Runner& runner);
  /// All of those, if no dynamic body takes part.
  void run(Runner& runner);

  [[nodiscard]] std::span<const Proxy> proxies() const { return state_.proxies; }

 private:
  // cluster_load.cpp.
  void add_proxies(std::span<SoftEntry* const> entries);
  void add_member(SoftEntry& entry);
  void add_holds(Member& member);
  void load_member(Member& member);
  void catch_up(Member& member);
  void load_dents(const Member& member);

  // cluster.cpp.
  template <class Work>
  void for_members(Runner& runner, const Work& work);
  [[nodiscard]] int choose_count() const;
  void begin_substep(int substep);
  void take_over(Proxy& proxy, int substep) const;
  void move_proxies(float share);
  void move_member(Runner& runner, Member& member, int stands_for);
  void solve_holds(const Member& member, bool with_yielding);
  void search();
  float solve_contacts(Range contacts, bool settled, bool takes);
  float solve_firm(bool settled, bool takes);
  float solve_contacts(bool settled);
  void collide(float share);
  void end_substep(int substep);

  // cluster_store.cpp.
  void gather_touches(bool at_end);
  void store_member(const Member& member);
  void store_pins(const Member& member);
  void store_slack(const Member& member);
  void find_tears(const Member& member);
  void store_proxies();

  ClusterState state_;
  ContactSearch search_{state_};
  RopeSystem ropes_{state_};
  const SoftKernels* narrow_ = nullptr;
  const SolverContext* rigid_ = nullptr;
  int rigid_substeps_ = 0;
  Array<int> counts_;  ///< Of its own substeps within each.
  bool has_ropes_ = false;
  bool searched_ = false;
  bool planned_ = false;
  bool crowded_ = false;
  Array<uint32_t> bodies_;
  Array<uint32_t> unsure_;
  Array<Vec> areas_;
};

}  // namespace tumble::core::TUMBLE_DIM
