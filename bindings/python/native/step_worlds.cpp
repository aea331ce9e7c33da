// Stepping many worlds on all cores.
#include <atomic>

#include "python/native/classes.hpp"

namespace tumble::bindings::python {
namespace {

template <int D>
void step_worlds(nb::handle given, int steps, int threads) {
  Call call;
  std::vector<std::pair<World<D>*, Host*>> worlds;
  std::unordered_set<World<D>*> seen;
  for (const nb::handle object : nb::tuple(given)) {
    World<D>& world = held<World<D>>(call, "each world", object);
    if (!seen.insert(&world).second) raise("BadValueError", "a world is given twice");
    worlds.emplace_back(&world, nb::inst_ptr<Host>(object));
  }

  std::atomic<size_t> next = 0;
  const auto work = [&] {
    Call own;
    for (size_t i = next++; i < worlds.size(); i = next++) {
      // Its listeners may use it, and no other world of these.
      std::atomic<std::thread::id>& user = worlds[i].second->user;
      user = std::this_thread::get_id();
      for (int step = 0; step < steps && !own.has_failed(); ++step) worlds[i].first->step();
      user = std::thread::id();
      if (own.has_failed()) {
        const nb::gil_scoped_acquire locked;
        call.take_errors_of(own);
      }
    }
  };
  for (const auto& [world, host] : worlds) host->user = std::thread::id();
  without_lock([&] {
    // Threads of its own for each call, since a pool would not outlive the fork of a training process.
    std::vector<std::thread> helpers;
    try {
      while (helpers.size() + 1 < std::min(size_t(threads), worlds.size())) helpers.emplace_back(work);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
    }
    work();
    for (std::thread& helper : helpers) helper.join();
  })();
  for (const auto& [world, host] : worlds) host->user = std::this_thread::get_id();
  call.check();
}

}  // namespace

template <int D>
void add_step_worlds(nb::handle module) {
  add_function(module, "_step_worlds", "", &step_worlds<D>);
}
template void add_step_worlds<2>(nb::handle module);
template void add_step_worlds<3>(nb::handle module);

}  // namespace tumble::bindings::python
