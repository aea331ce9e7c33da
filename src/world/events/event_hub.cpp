#include "world/events/event_hub.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <class Offset>
Topic topic_after(Topic first, Offset offset) {
  return Topic(int(first) + int(offset));
}

void exchange_sides(nd::PairEvent<dim>& event) {
  std::swap(event.a, event.b);
  std::swap(event.body_a, event.body_b);
}

}  // namespace

SensorEvent flipped(SensorEvent event) {
  exchange_sides(event);
  return event;
}

ContactEvent flipped(ContactEvent event) {
  exchange_sides(event);
  std::swap(event.part_a, event.part_b);
  std::swap(event.facet_a, event.facet_b);
  for (Vec* vector : {&event.normal, &event.tangent, &event.friction_impulse}) *vector = Vec{} - *vector;
  return event;
}

void EventHub::clear() {
  arrays.contacts.clear();
  for (SensorEvent& event : arrays.sensors) old_sensor_events_.push_back(std::move(event));
  arrays.sensors.clear();
  arrays.sleeps.clear();
  arrays.joint_breaks.clear();
  arrays.body_breaks.clear();
}

template <class Event>
void EventHub::post(std::vector<Event>& array, Event& event, Topic topic, const Parties& parties) {
  notices_.push_back({topic, uint32_t(array.size()), parties});
  array.push_back(std::move(event));
}

void EventHub::add(ContactEvent&& event, const Parties& parties) {
  post(arrays.contacts, event, topic_after(Topic::ContactBegin, event.phase), parties);
}

SensorEvent& EventHub::add_sensor_event(Phase phase, const Parties& parties) {
  const Topic topic = topic_after(Topic::SensorEnter, phase);
  // A listener to another event may subscribe to this one before its turn.
  if (phase == Phase::Stay ? listeners.any(topic, topic) : listeners.any(Topic::ContactBegin, Topic::BodyBreak))
    notices_.push_back({topic, uint32_t(arrays.sensors.size()), parties});
  if (old_sensor_events_.empty()) return arrays.sensors.emplace_back();
  arrays.sensors.push_back(std::move(old_sensor_events_.back()));
  old_sensor_events_.pop_back();
  return arrays.sensors.back();
}

void EventHub::add(SleepEvent&& event, const Party& party) {
  post(arrays.sleeps, event, topic_after(Topic::Wake, event.state), {party, Party{}});
}

void EventHub::add(JointBreakEvent&& event, const Parties& parties) {
  post(arrays.joint_breaks, event, Topic::JointBreak, parties);
}

void EventHub::add(BodyBreakEvent&& event, const Parties& parties) {
  post(arrays.body_breaks, event, Topic::BodyBreak, parties);
}

const void* EventHub::event_of(const Notice& notice) const {
  if (notice.topic <= Topic::ContactEnd) return &arrays.contacts[notice.index];
  if (notice.topic <= Topic::SensorExit) return &arrays.sensors[notice.index];
  if (notice.topic <= Topic::Sleep) return &arrays.sleeps[notice.index];
  if (notice.topic == Topic::JointBreak) return &arrays.joint_breaks[notice.index];
  return &arrays.body_breaks[notice.index];
}

void EventHub::before_step() {
  interrupted_ = false;
  listeners.call(Topic::BeforeStep, {}, nullptr, interrupted_);
}

// Only a step adds events, and a listener cannot step, so the arrays hold still.
void EventHub::after_step() {
  for (const Notice& notice : notices_) {
    if (!muted) listeners.call(notice.topic, notice.parties, event_of(notice), interrupted_);
  }
  notices_.clear();
  listeners.call(Topic::AfterStep, {}, nullptr, interrupted_);
}

}  // namespace tumble::core::TUMBLE_DIM
