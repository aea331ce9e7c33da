#include "base/parallel/thread_pool.hpp"

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)

std::unique_ptr<tumble::JobSystem> tumble::core::make_thread_pool(int /*threads*/) { return nullptr; }

#else

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/array.hpp"

#include "base/parallel/spin.hpp"

namespace tumble::core {
namespace {

/// Task i goes to thread i, whose cache still holds its data. The caller takes back any that has not been started.
class ThreadPool final : public JobSystem, public OnHeap {
 public:
  explicit ThreadPool(int threads) : mailboxes_(size_t(threads)) {
    for (int index = 1; index < threads; ++index) threads_.emplace_back([this, index] { serve(index); });
  }

  ~ThreadPool() override {
    for (Mailbox& mailbox : mailboxes_) mailbox.state = State::Quit;
    wake_sleepers();
    for (std::thread& thread : threads_) thread.join();
  }

  void run(int count, Task task, void* context) override {
    task_ = task;
    context_ = context;
    for (int index = 1; index < count; ++index) mailboxes_[index].state = State::Posted;
    wake_sleepers();
    task(context, 0);
    for (int index = 1; index < count; ++index) try_task(index);
    for (int index = 1; index < count; ++index) {
      for (Spinner spinner; mailboxes_[index].state.load(std::memory_order_acquire) != State::Idle;) spinner.wait();
    }
  }

 private:
  enum class State : uint8_t { Idle, Running, Posted, Quit };
  struct alignas(64) Mailbox {
    std::atomic<State> state = State::Idle;
  };

  void wake_sleepers() {
    if (sleepers_ == 0) return;
    const std::lock_guard lock(mutex_);
    posted_.notify_all();
  }

  void try_task(int index) {
    State expected = State::Posted;
    if (!mailboxes_[index].state.compare_exchange_strong(expected, State::Running)) return;
    task_(context_, index);
    mailboxes_[index].state.store(State::Idle, std::memory_order_release);
  }

  void serve(int index) {
    // Long enough to bridge the serial parts of a step, short enough that an idle pool is soon asleep.
    constexpr int turns_before_sleep = 2500;
    const std::atomic<State>& state = mailboxes_[index].state;
    while (state != State::Quit) {
      for (Spinner spinner; state < State::Posted && spinner.turns() < turns_before_sleep;) spinner.wait();
      if (state < State::Posted) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        // Any wake-up starts a new spin, even if the caller has taken the task back: more are about to come.
        if (state < State::Posted) posted_.wait(lock);
        --sleepers_;
      }
      try_task(index);
    }
  }

  Array<Mailbox> mailboxes_;
  Array<std::thread> threads_;
  Task task_ = nullptr;
  void* context_ = nullptr;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable posted_;
};

}  // namespace

std::unique_ptr<JobSystem> make_thread_pool(int threads) { return std::make_unique<ThreadPool>(threads); }

}  // namespace tumble::core

#endif
