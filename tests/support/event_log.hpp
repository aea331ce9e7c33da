// Hears a world's contact and sensor events, and checks that they pair up.
#pragma once

#include <map>

#include "support/scenes.hpp"

namespace tumble::test {

/// Keeps the begins and ends of each call in words: "+c" and "-c" for contacts, "+s" and "-s" for sensors.
class EventLog {
 public:
  /// Steps the world and gives the words for those steps.
  template <class AnyWorld>
  std::string run(AnyWorld& world, int steps = 1) {
    std::string words;
    for (; steps > 0; --steps) {
      world.step();
      for (const ContactEvent& event : world.events().contacts) words += hear(event, 'c');
      for (const SensorEvent& event : world.events().sensors) words += hear(event, 's');
    }
    return words;
  }

  /// Fails the test if the event does not fit those before it.
  std::string hear(const PairEvent& event, char kind) {
    const std::pair<Collider, Collider> key = std::minmax(event.a, event.b);
    const auto found = open.find(key);
    EXPECT_EQ(found == open.end() ? '\0' : found->second, event.phase == Phase::Begin ? '\0' : kind) << event.step;
    if (event.phase == Phase::Stay) return "";
    if (event.phase == Phase::Begin)
      open[key] = kind;
    else
      open.erase(key);
    return {event.phase == Phase::Begin ? '+' : '-', kind};
  }

  /// What has begun and not ended.
  std::map<std::pair<Collider, Collider>, char> open;
};

}  // namespace tumble::test
