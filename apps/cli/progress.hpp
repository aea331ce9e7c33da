// A line on the terminal that shows how far a long run has come.
#pragma once

#include <chrono>
#include <cstdint>

namespace tumble::cli {

/// It shows nothing for a short run, or if standard error is not a terminal.
class Progress {
 public:
  /// `beside_output` says that standard output is being written too, which the line must not get mixed into.
  Progress(uint64_t total, bool beside_output);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void update(uint64_t done);
  /// Makes room for a message.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  uint64_t total_;
  bool enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_ + std::chrono::milliseconds(500);
  int width_ = 0;
};

}  // namespace tumble::cli
