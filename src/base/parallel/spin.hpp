// Waiting for another thread that is about to finish.
#pragma once

namespace tumble::core {

/// Spins at first, then gives up its time slice, so that more threads than cores still make progress.
class Spinner {
 public:
  void wait();
  [[nodiscard]] int turns() const { return turns_; }

 private:
  int turns_ = 0;
};

}  // namespace tumble::core
