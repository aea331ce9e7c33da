// Runs the passes of one group: all of each on the calling thread, or one worker's share with a barrier after it.
#pragma once

#include "base/parallel/workers.hpp"
#include "dynamics/solver/range.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Batches of one colour, counted from the first of their group.
struct ColorRun {
  Range batches;
  bool serial;
};

class Runner {
 public:
  Runner() = default;
  /// `answers` has room for every `ask`, so that a worker who comes late takes the same turns as the others.
  Runner(Workers::Stages& stages, std::atomic<bool>* answers, int lanes)
      : stages_(&stages), answers_(answers), grain_(uint32_t(max(96 / lanes, 1))) {}

  /// Calls `work(begin, end)` on blocks that are independent.
  template <class Work>
  void all(uint32_t count, const Work& work) {
    if (is_shared())
      stages_->run(0, count, grain_, work);
    else if (count > 0)
      work(0, count);
  }

  /// Calls `work(index)` for jobs that are each worth a thread.
  template <class Work>
  void each(uint32_t count, const Work& work) {
    const auto jobs = [&](uint32_t begin, uint32_t end) {
      for (uint32_t index = begin; index < end; ++index) work(index);
    };
    is_shared() ? stages_->run(0, count, 1, jobs) : jobs(0, count);
  }

  /// Calls `work(begin, end)` on batches, one colour after another.
  template <class Work>
  void by_color(std::span<const ColorRun> colors, const Work& work) {
    if (colors.empty()) return;
    if (!is_shared()) return void(work(0, colors.back().batches.end));
    // Colours that are too small to share make one stage, with no barrier between them.
    uint32_t done = 0;
    for (const auto& [batches, serial] : colors) {
      if (serial || batches.size() < 2 * grain_) continue;
      stages_->run(done, batches.begin, UINT32_MAX, work);
      stages_->run(batches.begin, batches.end, grain_, work);
      done = batches.end;
    }
    stages_->run(done, colors.back().batches.end, UINT32_MAX, work);
  }

  /// Likewise, and returns whether any call of `work` returned true.
  template <class Work>
  bool ask(std::span<const ColorRun> colors, const Work& work) {
    if (!is_shared()) return !colors.empty() && work(0, colors.back().batches.end);
    std::atomic<bool>& answer = *answers_++;
    by_color(colors, [&](uint32_t begin, uint32_t end) {
      if (work(begin, end)) answer.store(true, std::memory_order_relaxed);
    });
    return answer.load(std::memory_order_relaxed);
  }

 private:
  [[nodiscard]] bool is_shared() const { return has_threads && stages_ != nullptr; }

  Workers::Stages* stages_ = nullptr;
  std::atomic<bool>* answers_ = nullptr;
  uint32_t grain_ = 1;
};

}  // namespace tumble::core::TUMBLE_DIM
