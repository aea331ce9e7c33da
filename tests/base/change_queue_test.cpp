#include "base/parallel/change_queue.hpp"

#include <gtest/gtest.h>

#include <random>

namespace tumble::core {
namespace {

TEST(ChangeQueue, AgreeWithAPlainSortForAnyWorkersAndKeys) {
  std::mt19937_64 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const int threads : {1, 3, 8}) {
    Workers workers;
    workers.configure(threads, nullptr);
    ChangeQueue changes;
    changes.fit(workers);
    for (int round = 0; round < 60; ++round) {
      std::vector<Change> expected(random() % (round % 2 == 0 ? 20 : 1500));
      for (Change& change : expected) {
        // From all alike, through skewed, to even.
        const uint64_t shift = 1 + (round % 3 == 0 ? random() % 63 : uint64_t(round) + 3);
        change = {random() >> shift, uint32_t(random() % 2), uint32_t(random())};
        changes.add(int(random() % uint64_t(threads)), change);
      }
      std::sort(expected.begin(), expected.end());
      ASSERT_TRUE(std::ranges::equal(changes.sort(workers), expected)) << threads << " threads, round " << round;
    }
  }
}

}  // namespace
}  // namespace tumble::core
