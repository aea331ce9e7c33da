// What every kind of world holds behind its API, and the step from indices to handles.
#pragma once

#include "base/platform.hpp"
#include "base/world_link.hpp"
#include "collision/space/space.hpp"
#include "tumble/world.hpp"
#include "world/common/deformables.hpp"

/// Ends a file that defines members of a public class. A batch of files may instantiate a class only once, after all
/// its members, so there the batch does it (cmake/write_batch.cmake).
#if defined(TUMBLE_BATCHED)
#define TUMBLE_INSTANTIATE(Class)
#else
#define TUMBLE_INSTANTIATE(Class) template class Class<TUMBLE_DIMENSIONS>;  // NOLINT(bugprone-macro-parentheses)
#endif

namespace tumble::core::TUMBLE_DIM {

class Dynamics;

using Body = nd::Body<dim>;
using Collider = nd::Collider<dim>;
using Joint = nd::Joint<dim>;

inline Id make_id(uint32_t index, const Identity& identity) { return Id(identity.generation) << 32 | index; }

inline Mark mark_of(uint32_t index, const Identity& identity) { return {make_id(index, identity), identity.serial}; }

/// The index of the live record with that id, or none.
template <class Record>
uint32_t index_of(const Table<Record>& records, Id id) {
  const auto index = uint32_t(id);
  if (index >= records.size()) return none;
  const Identity& identity = records[index].identity;
  return identity.serial != 0 && make_id(index, identity) == id ? index : none;
}

class WorldBase : public SpaceObserver, public OnHeap {
 public:
  WorldBase();
  ~WorldBase() override;
  WorldBase(const WorldBase&) = delete;
  WorldBase& operator=(const WorldBase&) = delete;

  Space space;
  Workers workers;
  EventHub events;
  Watches watches{*this};
  ErrorHandler on_error;
  /// Null in a world with none.
  Dynamics* dynamics = nullptr;
  std::unique_ptr<Deformables> soft;
  /// A step is under way, so a hook may read the world but not change it.
  bool stepping = false;
  /// How many predicates of queries are running. They too may read the world but not change it.
  std::atomic<uint32_t> asking = 0;

  void report(std::string_view call, std::string_view cause) const;

  template <class Kind>
  [[nodiscard]] Kind handle(uint32_t index, const Identity& identity) const {
    return detail::HandleAccess::make<Kind>(link_, make_id(index, identity), identity.serial);
  }
  template <class Kind>
  void assign(Kind& handle, uint32_t index, const Identity& identity) const {
    detail::HandleAccess::assign(handle, link_, make_id(index, identity), identity.serial);
  }

  /// Null for an empty mark, and stale if its object is gone.
  template <class Kind>
  [[nodiscard]] Kind handle(const Mark& mark) const {
    return mark.serial != 0 ? detail::HandleAccess::make<Kind>(link_, mark.id, mark.serial) : Kind();
  }
  template <class Kind>
  void assign(Kind& handle, const Mark& mark) const {
    if (mark.serial == 0) return void(handle = Kind());
    detail::HandleAccess::assign(handle, link_, mark.id, mark.serial);
  }
  /// Empty for a hidden body.
  [[nodiscard]] Mark body_mark(uint32_t body) const;
  /// A body as one side of an event, with the categories of all its colliders.
  [[nodiscard]] Party body_party(uint32_t body) const;
  /// Whether all that they name is alive.
  [[nodiscard]] bool exist(const Parties& parties) const;
  /// Tells whether a listener's objects are alive or have an end to come, until the world next changes.
  [[nodiscard]] Listeners::IsAlive listener_is_needed();
  /// Null for none, and for a hidden body.
  [[nodiscard]] Body body_handle(uint32_t body) const;
  [[nodiscard]] Collider collider_handle(uint32_t collider) const;

  /// Each call of `step` or `advance` begins with this, which empties the event arrays. False if it may not run now.
  bool begin_steps(const char* call);
  /// Around each step, while the world may be edited: they call the listeners.
  void before_step();
  void after_step();
  /// Ends the call. It destroys a world that was abandoned, so nothing may touch the world after it.
  void end_steps();
  /// Lets go of a world. One that a listener or a hook drops lives on, unseen, until its call ends.
  static void abandon(std::unique_ptr<WorldBase> world);
  [[nodiscard]] bool abandoned() const { return link_->world == nullptr; }

  void pile_formed(uint32_t collider) override { new_pile_ = collider_handle(collider).id(); }

  /// For a watched pair with contacts: whether it touches after the solve, and what its event holds.
  virtual void judge_contact(Watch& /*watch*/) {}
  virtual void describe_contact(uint32_t /*pair*/, ContactEvent& /*event*/) {}

  /// After the solve: the body's motion as the step began.
  [[nodiscard]] virtual const Motion& start_of(uint32_t body) const { return space.motion(body); }
  /// Its centre of mass, which the space may not know yet if its colliders have just changed.
  [[nodiscard]] virtual Position center_of(uint32_t body) const { return space.center(body); }

  /// Gives a new body those of its options that are not the space's. They have been checked.
  virtual void set_up_body(uint32_t /*body*/, const BodyOptions& /*options*/) {}
  /// One of its colliders has another category.
  virtual void layers_changed(uint32_t /*body*/) {}

 private:
  detail::WorldLink* link_;
  bool in_steps_ = false;
  Id new_pile_ = 0;  ///< A collider in it. It is reported after the step.
  std::unique_ptr<WorldBase> own_;
  /// Serials whose ends are to come. A function that held them would take memory that is not the game's.
  Array<uint64_t> awaited_;
};

}  // namespace tumble::core::TUMBLE_DIM

template <>
struct tumble::detail::WorldData<TUMBLE_DIMENSIONS> : core::TUMBLE_DIM::WorldBase {
  static WorldData& of(const nd::BasicWorld<TUMBLE_DIMENSIONS>& world) { return *world.data_; }
};

namespace tumble::core::TUMBLE_DIM {

using WorldData = detail::WorldData<dim>;

}  // namespace tumble::core::TUMBLE_DIM
