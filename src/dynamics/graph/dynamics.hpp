// The constraint graph over a space: masses, contacts, joints, and which of them are awake.
//
// Invariant: a contact or a joint is active exactly while its dynamic bodies are awake, so an island sleeps and wakes
// as a whole.
#pragma once

#include "collision/space/space.hpp"
#include "dynamics/graph/state.hpp"

namespace tumble::core::TUMBLE_DIM {

class Dynamics : public DynamicsState {
 public:
  explicit Dynamics(Space& its_space) : space(its_space) {}

  Space& space;
  /// Within a step: awake dynamic bodies that share an island though no contact or joint is between them.
  Array<std::array<uint32_t, 2>> ties;

  void restore(const DynamicsState& state);
  /// Wakes the bodies that the change concerns.
  void set_settings(const DynamicsSettings& given);

  /// Whether the graph has changed since the solver's plan was made.
  [[nodiscard]] bool is_plan_outdated() const { return plan_outdated_; }
  void outdate_plan() { plan_outdated_ = true; }
  void mark_planned() { plan_outdated_ = false; }
  /// Rises with each change to which joints are active, or to their kinds.
  [[nodiscard]] uint64_t joint_revision() const { return joint_revision_; }

  // Bodies: bodies.cpp. The first few follow the space's observer calls.
  void body_added(uint32_t body);
  void body_ending(uint32_t body);
  void body_leaving(uint32_t body);
  void body_joined(uint32_t body);
  void update_mass(uint32_t body);
  /// The same, but it may wait for `update_masses`, so that a run of changes to its colliders costs one update.
  void outdate_mass(uint32_t body);
  /// Comes before a step, and before an edit that needs a mass, once that is sure not to be refused.
  void update_masses();
  /// For a body that has just been added to the space.
  void set_up_body(uint32_t body, const BodyOptions& options);
  void give_mass(uint32_t body, const GivenMass& given);
  void set_body_settings(uint32_t body, const BodySettings& given);
  /// The length that the solver's tolerance is a share of, where nothing could buckle.
  [[nodiscard]] float plain_length_scale(uint32_t body) const;
  /// Has the solver foresee the loads on its island, where it would otherwise wait to measure them.
  void mark_untried(uint32_t body);
  void set_velocity(uint32_t body, const Vec& velocity, const Angular& spin);
  /// `torque` is about the centre of mass.
  void apply_impulse(uint32_t body, const Vec& impulse, const Angular& torque);
  void apply_force(uint32_t body, const Vec& force, const Angular& torque);

  // Target poses: steering.cpp.
  /// Sets the velocities for a step of the space's length, and stops the kinematic bodies that have arrived.
  void steer_to_targets();
  /// Cancels its target pose, and stops a kinematic body that was following one.
  void drop_target(uint32_t body);

  // Sleep: sleep.cpp.
  /// Wakes its island, and restarts its own idle time.
  void wake(uint32_t body);
  void wake_joined(uint32_t body);
  void wake_all();
  /// A moving kinematic body keeps awake whatever it is joined to. The collide stage sees to what it touches.
  void wake_towed();
  [[nodiscard]] bool is_moving(uint32_t body) const {
    return space.motion(body).velocity != Vec{} || space.motion(body).spin != Angular{};
  }
  /// The bodies put to sleep since `forget_fallen_asleep`.
  [[nodiscard]] std::span<const uint32_t> fallen_asleep() const { return fallen_asleep_; }
  void forget_fallen_asleep() { fallen_asleep_.clear(); }
  void sleep_now(uint32_t body);
  void sleep_idle_islands(Workers& workers);
  void rebuild_islands(Workers& workers);

  // Contacts: contacts.cpp.
  /// Gives a new contact between the entry's bodies its id and colour. The colour given tells only whether it is
  /// anchored. Its bodies are awake, and its rows are then owed.
  void admit_contact(ContactEntry& entry);
  /// The same with its rows, for a pair of awake bodies.
  void add_contact(uint32_t pair, const FreshContact& fresh);
  void remove_contact(uint32_t contact);
  void remove_contacts(uint32_t pair);
  void set_extras(uint32_t contact, const ContactExtras& extras);
  /// A disabled contact is left out of the solve.
  void set_enabled(uint32_t contact, bool enabled);
  /// `visit(contact)` may remove that contact.
  template <class Visit>
  void for_contacts(uint32_t pair, const Visit& visit) const {
    for (uint32_t next = space.pair(pair).first_contact; next != none;) {
      visit(std::exchange(next, contacts.record(next).next));
    }
  }

  // Joints: joints.cpp.
  uint32_t add_joint(const JointRecord& record, const JointSettings& given, float angle);
  /// Takes from `record` all that the user may change.
  void change_joint(uint32_t joint, const JointRecord& record, const JointSettings& given);
  /// After the solve: running motors keep their bodies awake, and overloaded joints are listed, in order.
  void review_joints(Array<uint32_t>& overloaded);
  void remove_joint(uint32_t joint);
  /// Gives one side of a joint to a body with the same frame, whose mass is up to date.
  void move_joint(uint32_t joint, int side, uint32_t body);
  /// Whether a joint forbids the two bodies to collide.
  [[nodiscard]] bool keeps_apart(uint32_t body, uint32_t other) const;
  /// `visit(joint, side)`, where `side` is the body's own, may remove that joint.
  template <class Visit>
  void for_joints(uint32_t body, const Visit& visit) const {
    joints.for_body(body, visit);
  }

 private:
  void update_response(uint32_t body);
  void list_awake(uint32_t body);
  void put_to_sleep(std::span<const uint32_t> island);
  void link_joint(uint32_t joint);
  void unlink_joint(uint32_t joint);
  void mark_joints_changed();
  void refilter_joined(const JointRecord& record);

  struct Sleeper {
    uint32_t root;
    uint32_t body;
    auto operator<=>(const Sleeper&) const = default;
  };
  Array<uint8_t> marks_;  ///< By body; all zero between calls.
  Array<Sleeper> sleepers_;
  Array<uint32_t> island_;
  Array<uint32_t> fallen_asleep_;
  uint64_t joint_revision_ = 1;
  bool plan_outdated_ = true;
  bool updating_masses_ = false;
};

}  // namespace tumble::core::TUMBLE_DIM
