// Gathers the events of a call of `step` or `advance`, and hands each step's to the listeners after it.
//
// A new kind of event needs an array in `Events`, a Topic, an overload of `add` and a method that subscribes to it.
#pragma once

#include "world/events/listeners.hpp"

namespace tumble::core::TUMBLE_DIM {

using ContactEvent = nd::ContactEvent<dim>;
using SensorEvent = nd::SensorEvent<dim>;
using SleepEvent = nd::SleepEvent<dim>;
using BodyBreakEvent = nd::BodyBreakEvent<dim>;
using JointBreakEvent = nd::JointBreakEvent<dim>;

class EventHub {
 public:
  nd::Events<dim> arrays;
  Listeners listeners;
  /// Only the listeners before and after a step are called.
  bool muted = false;

  void clear();
  void add(ContactEvent&& event, const Parties& parties);
  /// For the caller to fill in. It may hold the handles of an old one, which are cheaper to point elsewhere than to
  /// make.
  SensorEvent& add_sensor_event(Phase phase, const Parties& parties);
  void add(SleepEvent&& event, const Party& party);
  void add(JointBreakEvent&& event, const Parties& parties);
  void add(BodyBreakEvent&& event, const Parties& parties);

  void before_step();
  void after_step();
  /// Between the two, unless the world is gone.
  void resume() { interrupted_ = false; }
  /// The events that are still waiting for their listeners belong to a state that is gone.
  void interrupt() { interrupted_ = true; }

 private:
  struct Notice {
    Topic topic;
    uint32_t index;  ///< In the topic's array.
    Parties parties;
  };

  template <class Event>
  void post(std::vector<Event>& array, Event& event, Topic topic, const Parties& parties);
  [[nodiscard]] const void* event_of(const Notice& notice) const;

  Array<Notice> notices_;
  Array<SensorEvent> old_sensor_events_;
  bool interrupted_ = false;
};

/// The same event with its sides exchanged.
SensorEvent flipped(SensorEvent event);
ContactEvent flipped(ContactEvent event);

}  // namespace tumble::core::TUMBLE_DIM
