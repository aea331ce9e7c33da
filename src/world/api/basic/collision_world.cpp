// A world without dynamics: no body is ever awake, so a step looks only at the pairs of what was edited.
#include "tumble/collision_world.hpp"

#include "simd/dispatch.hpp"
#include "world/common/field_checks.hpp"
#include "world/snapshot/snapshot.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

class OverlapWorld final : public WorldData {
 public:
  Simd simd = Simd::Best;

  void step() {
    stepping = true;
    space.find_pairs(workers);
    remove_parted_pairs();
    space.clear_dirty_colliders();
    space.set_step_count(space.step_count() + 1);
    watches.report();
    stepping = false;
    TUMBLE_ASSERT(find_fault(space.state()) == nullptr);
  }

  void pair_disturbed(uint32_t pair) override { watches.consider(pair); }
  void pair_added(uint32_t pair) override { watches.consider(pair); }
  void pair_ending(uint32_t pair) override { watches.pair_ending(pair); }

 private:
  void remove_parted_pairs() {
    space.pair_editor.expect_parted(workers);
    const std::span<const PairEntry> entries = space.active_pairs();
    for (uint32_t position = 0; position < entries.size(); ++position) {
      const PairEntry& entry = entries[position];
      const FatBounds &a = space.fat_bounds(entry.collider[0]), &b = space.fat_bounds(entry.collider[1]);
      if (overlap(Aabb{a.min, a.max}, Aabb{b.min, b.max})) continue;
      pair_ending(entry.id);
      space.pair_editor.queue_parted(0, position, entry);
    }
    space.pair_editor.remove_parted(workers);
  }
};

OverlapWorld& data_of(const nd::CollisionWorld<dim>& world) { return static_cast<OverlapWorld&>(WorldData::of(world)); }

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
CollisionWorld<D>::CollisionWorld() : CollisionWorld(CollisionWorldOptions{}) {}

template <int D>
CollisionWorld<D>::CollisionWorld(const CollisionWorldOptions& options)
    : BasicWorld<D>(std::make_unique<OverlapWorld>()) {
  OverlapWorld& world = data_of(*this);
  world.on_error = options.on_error;
  const Call call = edit(world, "CollisionWorld::CollisionWorld");
  static constexpr Field scale{"units_per_meter", detail::valid::scale, ""};
  static constexpr Field pixels{"pixels_per_meter", detail::valid::scale, ""};
  if (accepts_field(call, scale, options.units_per_meter) && accepts_field(call, pixels, options.pixels_per_meter) &&
      call.pixels_suit(options.pixels_per_meter, options.units_per_meter))
    world.space.set_units(options.pixels_per_meter.value_or(options.units_per_meter),
                          options.pixels_per_meter.has_value());
  const bool usable =
      call.require(is_supported(options.simd), "simd", "is an instruction set that this CPU or build lacks");
  world.simd = resolve(usable ? options.simd : Simd::Best);
  world.space.kernels = &collision_kernels_for(world.simd);
  world.space.collision_only = true;
  world.workers.configure(1, nullptr);
}

template <int D>
void CollisionWorld<D>::step() {
  OverlapWorld& world = data_of(*this);
  const Call call = edit(world, "CollisionWorld::step");
  if (!call || !world.begin_steps("CollisionWorld::step")) return;
  world.before_step();
  world.step();
  world.after_step();
  world.end_steps();
}

template <int D>
CollisionWorldOptions CollisionWorld<D>::options() const {
  const OverlapWorld& world = data_of(*this);
  return {world.space.units_per_meter(), world.simd, world.on_error, world.space.pixels_per_meter()};
}

template <int D>
Snapshot<D> CollisionWorld<D>::snapshot() const {
  Snapshot<D> taken;
  snapshot(taken);
  return taken;
}

template <int D>
void CollisionWorld<D>::snapshot(Snapshot<D>& into) const {
  if (into.data_.use_count() != 1 || !into.data_->collision_only) into.data_ = share<SnapshotData>();
  into.data_->take(data_of(*this));
}

template <int D>
Result<> CollisionWorld<D>::restore(const Snapshot<D>& snapshot) {
  const Result<Snapshot<D>> ready = SnapshotData::ready_for(data_of(*this), snapshot);
  if (!ready) return Error{ready.error()};
  ready->data_->restore(data_of(*this));
  return {};
}

TUMBLE_INSTANTIATE(CollisionWorld)

}  // namespace tumble::nd
