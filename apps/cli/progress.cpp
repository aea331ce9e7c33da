// The progress line.
#include "progress.hpp"

#include <cinttypes>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tumble::cli {
namespace {

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  return _isatty(_fileno(stream)) != 0;
#else
  return isatty(fileno(stream)) != 0;
#endif
}

}  // namespace

Progress::Progress(uint64_t total, bool beside_output)
    : total_(total), enabled_(is_terminal(stderr) && !(beside_output && is_terminal(stdout))) {}

void Progress::update(uint64_t done) {
  if (!enabled_ || done == 0) return;
  const Clock::time_point now = Clock::now();
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(100);
  const double share = double(done) / double(total_);
  const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - share) / share;
  erase();
  width_ = std::fprintf(stderr, "step %" PRIu64 " of %" PRIu64 " (%.0f%%), %.0f s left", done, total_, 100 * share,
                        seconds_left);
}

void Progress::erase() {
  if (width_ > 0) std::fprintf(stderr, "\r%*s\r", width_, "");
  width_ = 0;
}

}  // namespace tumble::cli
