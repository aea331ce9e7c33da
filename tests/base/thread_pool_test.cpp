#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "base/parallel/workers.hpp"

namespace tumble::core {
namespace {

/// Linux counts each time that a thread is given a core. Empty unless all other threads are asleep.
std::string turns_of_sleeping_threads() {
  std::string turns;
  int running = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(thread.path() / "status");
    bool sleeps = false;
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with("State:")) {
        sleeps = line.find("sleeping") != std::string::npos;
        running += sleeps ? 0 : 1;
      }
      if (sleeps && line.find("ctxt_switches") != std::string::npos) turns += line;
    }
  }
  return running == 1 ? turns : "";
}

TEST(ThreadPool, SleepsWhileIdleAndWakesForWork) {
  if (!std::filesystem::exists("/proc/self/task")) GTEST_SKIP() << "it needs Linux's /proc";
  Workers workers;
  workers.configure(6, nullptr);
  for (int round = 0; round < 2; ++round) {
    std::atomic<uint32_t> done = 0;
    workers.for_pieces(1000, 7, [&](uint32_t begin, uint32_t end, int /*worker*/) { done += end - begin; });
    EXPECT_EQ(done, 1000U);
    bool still = false;
    for (int attempt = 0; attempt < 1000 && !still; ++attempt) {
      const std::string before = turns_of_sleeping_threads();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      still = !before.empty() && turns_of_sleeping_threads() == before;
    }
    EXPECT_TRUE(still);
  }
}

}  // namespace
}  // namespace tumble::core
