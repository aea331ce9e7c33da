// One call from Python: the worlds that it keeps from other threads, and the error that it will raise.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string>
#include <thread>
#include <unordered_set>
#include <vector>

#include "base/world_link.hpp"
#include "python/native/lock.hpp"

namespace tumble::bindings::python {

namespace nb = nanobind;
using ::tumble::detail::WorldLink;

/// Raises a class of tumble/errors.py.
[[noreturn]] void raise(const char* error_class, const std::string& message);

struct Host;

/// A Python function that the engine holds. Any thread may drop it.
struct Slot {
  nb::object function;
  Host* host;

  Slot(nb::handle given, Host* holder);
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot();
};

/// What a Python world is. The interpreter's lock guards all of it but `user`.
struct Host {
  std::shared_ptr<void> world;  ///< As a `BasicWorld`. Null once it is closed.
  const WorldLink* link;
  PyObject* object;  ///< That holds it.
  std::atomic<std::thread::id> user;
  int calls = 0;
  std::unordered_set<Slot*> slots;  ///< Shown to the garbage collector, since a listener often refers to its world.

  Host(std::shared_ptr<void> basic_world, const WorldLink* its_link, nb::handle holder);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  void close();
  /// Null for a world that is gone.
  static Host* of(const WorldLink* link);
  static const PyType_Slot type_slots[];
};

class Call {
 public:
  Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Refuses a world that another thread is in the middle of. It lives until the call ends, even if a listener drops
  /// it.
  void enter(Host* host);
  /// The first world that it entered, or null.
  [[nodiscard]] Host* host() const { return host_; }
  /// Raises what a callback has raised, or else what the engine has refused.
  void check();

  /// This thread's innermost.
  static Call* current();
  /// Keeps the exception that is being handled, unless it has one.
  void keep_exception();
  void note(std::string_view call, std::string_view cause);
  [[nodiscard]] bool has_failed() const { return exception_ || !misuse_.empty(); }
  void take_errors_of(Call& other);

 private:
  Call* outer_;
  Host* host_ = nullptr;
  std::vector<Host*> other_hosts_;
  std::exception_ptr exception_;
  std::string misuse_;
};

}  // namespace tumble::bindings::python
