#include "base/parallel/workers.hpp"

#include "base/parallel/thread_pool.hpp"

namespace tumble::core {

void Workers::configure(int threads, JobSystem* jobs) {
  if (!has_threads) return;
  if (threads == count() && (jobs != nullptr ? jobs == jobs_ : jobs_ == pool_.get())) return;
  pool_ = jobs == nullptr && threads > 1 ? make_thread_pool(threads) : nullptr;
  jobs_ = jobs != nullptr ? jobs : pool_.get();
  cursors_ = Array<Counter>(jobs_ != nullptr ? size_t(threads) : 1);
}

void Workers::run_pieces(uint32_t size, uint32_t grain, Piece run, const void* context) {
  const uint32_t pieces = (size - 1) / grain + 1;
  const uint32_t used = std::min(uint32_t(count()), pieces);
  const auto run_piece = [&](uint32_t piece, int worker) {
    run(context, piece * grain, std::min(size, (piece + 1) * grain), worker);
  };
  if (used == 1) {
    for (uint32_t piece = 0; piece < pieces; ++piece) run_piece(piece, 0);
    return;
  }
  const auto start = [&](uint32_t stretch) { return uint32_t(uint64_t(pieces) * stretch / used); };
  for (uint32_t stretch = 0; stretch < used; ++stretch) cursors_[stretch].value.store(start(stretch), relaxed);
  each(int(used), [&](int worker) {
    for (uint32_t offset = 0; offset < used; ++offset) {
      const uint32_t stretch = (uint32_t(worker) + offset) % used, end = start(stretch + 1);
      std::atomic<uint32_t>& cursor = cursors_[stretch].value;
      for (uint32_t piece = 0; cursor.load(relaxed) < end && (piece = cursor.fetch_add(1, relaxed)) < end;)
        run_piece(piece, worker);
    }
  });
}

}  // namespace tumble::core
