#include "collision/broad/broad_phase.hpp"

#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <set>

#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

struct Gatherer : BroadPhase::Receiver {
  void receive(std::span<const BroadPhase::Candidate> found, uint32_t /*crowd*/, int /*worker*/) override {
    const std::lock_guard lock(mutex);
    all.insert(all.end(), found.begin(), found.end());
  }

  std::mutex mutex;
  std::vector<BroadPhase::Candidate> all;
};

TEST(BroadPhase, ReportsExactlyTheOverlapsThatBruteForceFindsNew) {
  using Pairs = std::set<BroadPhase::Candidate>;
  Random random(3);
  BroadPhase phase;
  Gatherer gatherer;
  Workers workers;
  workers.configure(3, nullptr);
  std::map<uint32_t, Aabb> boxes;
  Pairs known;
  const auto is_still = [](uint32_t collider) { return collider % 4 == 0; };
  for (int round = 0; round < 100; ++round) {
    for (int edit = 0; edit < 300; ++edit) {
      const uint32_t collider = random.below(300);
      const bool exists = boxes.contains(collider);
      const Vec center = exists ? boxes[collider].center() + random.vec(0.5f) : random.vec(8),
                half = abs(random.vec(1));
      boxes[collider] = {center - half, center + half};
      if (!exists) {
        phase.add(collider, is_still(collider) ? BroadPhase::Still : BroadPhase::Moving, boxes[collider]);
      } else if (random.below(20) > 0) {
        phase.move(collider, boxes[collider]);
      } else {
        phase.remove(collider);
        boxes.erase(collider);
        std::erase_if(known, [&](const auto& pair) { return pair.first == collider || pair.second == collider; });
      }
    }
    Pairs now;
    std::vector<BroadPhase::Candidate> expected;
    for (auto a = boxes.begin(); a != boxes.end(); ++a) {
      for (auto b = std::next(a); b != boxes.end(); ++b) {
        if (!overlap(a->second, b->second) || (is_still(a->first) && is_still(b->first))) continue;
        now.insert({a->first, b->first});
        if (!known.contains({a->first, b->first})) expected.push_back({a->first, b->first});
      }
    }
    gatherer.all.clear();
    phase.search(gatherer, workers, false);
    std::sort(gatherer.all.begin(), gatherer.all.end());
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(gatherer.all, expected) << "round " << round;
    known = now;
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
