#include "base/workers.hpp"

#include "base/thread_pool.hpp"

namespace tumble::core {

void Workers::configure(int threads, JobSystem* jobs) {
  if (threads == count() && (jobs != nullptr ? jobs == jobs_ : jobs_ == pool_.get())) return;
  pool_ = jobs == nullptr && threads > 1 ? make_thread_pool(threads) : nullptr;
  jobs_ = jobs != nullptr ? jobs : pool_.get();
  cursors_ = Array<Counter>(jobs_ != nullptr ? size_t(threads) : 1);
}

}  // namespace tumble::core
