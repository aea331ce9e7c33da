// One call from C, or back into it: its error, the world that it keeps alive, and the memory of its result.
#pragma once

#include <string>
#include <string_view>

#include "c/native/results.hpp"
#include "tumble/c/runtime.h"

namespace tumble::bindings::c {

struct Outcome {
  tb_Error error = TB_OK;
  std::string message;
};

/// Ends a call whose outcome has been set.
struct Failure {};

class Call {
 public:
  /// With no name it is a callback's, which cannot fail, since the engine is below it.
  explicit Call(const char* name = nullptr);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Names what is being read, for an error.
  Call& about(const char* subject) {
    subject_ = subject;
    return *this;
  }
  /// Keeps the first error only.
  void note(tb_Error error, std::string_view cause);
  void fail(tb_Error error, std::string_view cause);
  /// "options" + " is null".
  void fail_subject(tb_Error error, std::string_view predicate);
  [[nodiscard]] tb_Error error() const { return outcome_.error; }

  /// Null if that world is gone. It cannot be destroyed until the call ends.
  WorldSlot* enter(uint64_t key);
  uint64_t key_of(const ::tumble::detail::WorldLink* link) {
    if (link != last_link_) last_key_ = key_of_world(last_link_ = link);
    return last_key_;
  }

  [[nodiscard]] Results& results() const;
  bool gives_values = false;  ///< Else the shapes and the like in its result are lent.
  bool keeps_text = false;    ///< The strings of its result last, and need no copy.

 private:
  friend struct Thread;

  struct Thread& thread_;
  const char* name_;
  const char* subject_ = "";
  Call* outer_;
  Outcome outcome_;
  Results::Level outer_floor_;
  WorldSlot* world_ = nullptr;
  uint64_t world_key_ = 0;
  std::vector<WorldSlot*> other_worlds_;
  const ::tumble::detail::WorldLink* last_link_ = nullptr;
  uint64_t last_key_ = 0;
};

/// Runs the body of a C function, and lets no exception out.
template <class Answer, class Body>
auto guard(const char* name, const Body& body) noexcept {
  Call call(name);
  try {
    if constexpr (std::is_void_v<Answer>)
      body(call);
    else
      return Answer(body(call));
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the call has its error already.
  } catch (const std::bad_alloc&) {
    call.note(TB_ERROR_OUT_OF_MEMORY, "out of memory");
  }
  if constexpr (std::is_void_v<Answer>)
    return call.error();
  else if constexpr (std::is_same_v<Answer, const char*>)
    return static_cast<Answer>("");
  else
    return Answer{};
}

tb_Error destroy(const char* name, uint64_t world);

}  // namespace tumble::bindings::c
