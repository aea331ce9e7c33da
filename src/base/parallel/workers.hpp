// Parallel loops over a job system. A worker only ever waits for work that another has already started, so all of this
// finishes even when the tasks run one after another.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>

#include "base/array.hpp"

#include "base/float_mode.hpp"
#include "base/parallel/spin.hpp"
#include "tumble/machine.hpp"

namespace tumble::core {

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

class Workers {
 public:
  Workers() { configure(1, nullptr); }

  void configure(int threads, JobSystem* jobs);
  [[nodiscard]] int count() const { return has_threads ? int(cursors_.size()) : 1; }

  /// Among how many workers to share `size` items, if each should get at least `least`.
  [[nodiscard]] uint32_t shares(size_t size, uint32_t least) const {
    return uint32_t(std::clamp<size_t>(size / least, 1, size_t(count())));
  }

  /// Calls `work(worker)` for each worker below `used`.
  template <class Work>
  void each(int used, Work work) {
    if (used <= 1) return work(0);
    const JobSystem::Task task = [](void* context, int worker) {
      const StandardFloatMode mode;
      (*static_cast<Work*>(context))(worker);
    };
    jobs_->run(used, task, &work);
  }

  /// Calls `work(begin, end, worker)` on pieces of `grain` that cover 0 to `size`. Each worker starts on its own
  /// stretch, which it probably had in the last step too, and then helps the others.
  template <class Work>
  void for_pieces(uint32_t size, uint32_t grain, const Work& work) {
    [[maybe_unused]] const auto run = [](const void* context, uint32_t begin, uint32_t end, int worker) {
      (*static_cast<const Work*>(context))(begin, end, worker);
    };
    if constexpr (has_threads) {
      if (size > 0) run_pieces(size, grain, run, &work);
    } else {
      for (uint32_t begin = 0; begin < size; begin += grain) work(begin, std::min(size, begin + grain), 0);
    }
  }

  /// One worker's view of a sequence of stages, each of which must end before the next begins.
  class Stages {
   public:
    Stages(Workers& workers, int worker) : workers_(workers), worker_(uint32_t(worker)) {}

    /// Calls `work(begin, end)` on slices of at least `grain` that cover `first` to `last`.
    template <class Work>
    void run(uint32_t first, uint32_t last, uint32_t grain, const Work& work) {
      if (first == last) return;
      const uint32_t slices = std::clamp((last - first) / grain, 1U, uint32_t(workers_.count()));
      ++stage_;
      target_ += slices;
      const auto attempt = [&](uint32_t slice) {
        if (!claim(slice)) return false;
        const auto start = [&](uint32_t index) { return first + uint32_t(uint64_t(last - first) * index / slices); };
        work(start(slice), start(slice + 1));
        workers_.finished_.value.fetch_add(1, std::memory_order_acq_rel);
        return true;
      };
      if (worker_ < slices) attempt(worker_);
      // Another's slice is taken only when its owner seems absent, since its data is in the owner's cache.
      Spinner spinner;
      while (!ended() && !alone_ && spinner.turns() < 100) spinner.wait();
      alone_ = false;
      for (uint32_t slice = 0; slice < slices && !ended(); ++slice) alone_ |= attempt(slice);
      while (!ended()) spinner.wait();
    }

   private:
    [[nodiscard]] bool ended() const { return workers_.finished_.value.load(std::memory_order_acquire) >= target_; }
    bool claim(uint32_t slice) {
      std::atomic<uint32_t>& last_stage = workers_.cursors_[slice].value;
      uint32_t seen = last_stage.load(relaxed);
      return seen < stage_ && last_stage.compare_exchange_strong(seen, stage_, relaxed);
    }

    Workers& workers_;
    uint32_t worker_;
    uint32_t stage_ = 0;
    uint32_t target_ = 0;
    bool alone_ = false;
  };

  /// Calls `work(stages, worker)` on every worker. Each must run the same sequence of stages.
  template <class Work>
  void together(const Work& work) {
    for (Counter& cursor : cursors_) cursor.value.store(0, relaxed);
    finished_.value.store(0, relaxed);
    each(count(), [&](int worker) {
      Stages stages(*this, worker);
      work(stages, worker);
    });
  }

 private:
  static constexpr std::memory_order relaxed = std::memory_order_relaxed;
  struct alignas(64) Counter {
    std::atomic<uint32_t> value = 0;
  };

  using Piece = void (*)(const void* context, uint32_t begin, uint32_t end, int worker);
  void run_pieces(uint32_t size, uint32_t grain, Piece run, const void* context);

  JobSystem* jobs_ = nullptr;
  std::unique_ptr<JobSystem> pool_;
  Array<Counter> cursors_;
  Counter finished_;
};

/// One `T` for each worker, no two in a cache line.
template <class T>
class PerWorker {
 public:
  struct alignas(64) Padded : T {};

  void fit(const Workers& workers) { items_.resize(size_t(workers.count())); }
  T& operator[](int worker) { return items_[size_t(worker)]; }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }

 private:
  Array<Padded> items_;
};

}  // namespace tumble::core
