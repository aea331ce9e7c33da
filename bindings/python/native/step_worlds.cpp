// Stepping many worlds on all cores.
#include <atomic>

#include "python/native/classes.hpp"

namespace tumble::bindings::python {
namespace {

/// As by Ctrl-C.
bool is_interrupted(Call& call) {
  const Locked locked;
  try {
    if (PyErr_CheckSignals() == 0) return false;
    throw nb::python_error();
  } catch (const nb::python_error&) {
    call.keep_exception();
    return true;
  }
}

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
  std::atomic<bool> interrupted = false;
  const auto work = [&](bool hears_signals) {
    Call own;
    auto last_check = std::chrono::steady_clock::now();
    const auto goes_on = [&] {
      if (hears_signals && std::chrono::steady_clock::now() - last_check > std::chrono::milliseconds(100)) {
        if (is_interrupted(own)) interrupted = true;
        last_check = std::chrono::steady_clock::now();
      }
      return !interrupted && !own.has_failed();
    };
    for (size_t i = next++; i < worlds.size(); i = next++) {
      // Its listeners may use it, and no other world of these.
      std::atomic<std::thread::id>& user = worlds[i].second->user;
      user = std::this_thread::get_id();
      for (int step = 0; step < steps && goes_on(); ++step) worlds[i].first->step();
      user = std::thread::id();
      if (own.has_failed()) {
        const Locked locked;
        call.take_errors_of(own);
      }
    }
  };
  for (const auto& [world, host] : worlds) host->user = std::thread::id();
  without_lock([&] {
    // Threads of its own for each call, since a pool would not outlive the fork of a training process.
    std::vector<std::thread> helpers;
    try {
      while (helpers.size() + 1 < std::min(size_t(threads), worlds.size())) helpers.emplace_back(work, false);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
    }
    work(true);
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
