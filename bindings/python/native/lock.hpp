// The interpreter's lock.
#pragma once

#include <nanobind/nanobind.h>

#include <thread>

namespace tumble::bindings::python {

/// Runs a call of Python's C API. As the program exits, Python ends a daemon thread by unwinding it, which C++ code in
/// the middle of a step cannot bear. Such a thread waits for the end instead.
template <class Work>
auto or_wait_for_exit(const Work& work) {
  try {
    return work();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

class Locked {
 public:
  Locked() = default;
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = or_wait_for_exit([] { return PyGILState_Ensure(); });
};

class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    or_wait_for_exit([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

}  // namespace tumble::bindings::python
