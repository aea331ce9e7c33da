// The built-in job system.
#pragma once

#include <memory>

#include "tumble/machine.hpp"

namespace tumble::core {

/// Starts `threads` - 1 threads; the caller of `run` is the other. Null on a platform with no threads.
std::unique_ptr<JobSystem> make_thread_pool(int threads);

}  // namespace tumble::core
