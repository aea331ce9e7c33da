#include "c/native/call.hpp"

#include <cstdio>

#include "base/misuse.hpp"

namespace tumble::bindings::c {

struct Thread {
  Call* call = nullptr;
  Outcome last;
  Results results;
  Results::Level floor;  ///< What is below it belongs to the callers of a callback.

  static void hear_misuse(std::string_view call, std::string_view cause);
};

namespace {

thread_local Thread this_thread;

void print(void* /*context*/, tb_Error /*error*/, const char* message) {
  std::fprintf(stderr, "tumble: %s\n", message);
}

tb_ErrorHandler error_handler = print;
void* error_context = nullptr;

[[maybe_unused]] const bool diverted = (core::divert_misuse(Thread::hear_misuse), true);

}  // namespace

void Thread::hear_misuse(std::string_view /*call*/, std::string_view cause) {
  if (this_thread.call != nullptr)
    this_thread.call->note(TB_ERROR_REFUSED, cause);
  else if (error_handler != nullptr)
    error_handler(error_context, TB_ERROR_REFUSED, std::string(cause).c_str());
}

Call::Call(const char* name) : thread_(this_thread), name_(name), outer_(std::exchange(thread_.call, this)) {
  if (name_ == nullptr) outer_floor_ = std::exchange(thread_.floor, thread_.results.level());
}

Call::~Call() {
  if (world_ != nullptr) leave_world(*world_);
  for (WorldSlot* other : other_worlds_) leave_world(*other);
  thread_.call = outer_;
  if (name_ == nullptr) {
    thread_.results.release_to(std::exchange(thread_.floor, outer_floor_));
  } else if (outcome_.error != TB_OK) {
    if (error_handler != nullptr) error_handler(error_context, outcome_.error, outcome_.message.c_str());
    thread_.last = std::move(outcome_);
  } else {
    thread_.last.error = TB_OK;
  }
}

void Call::note(tb_Error error, std::string_view cause) {
  if (name_ != nullptr && outcome_.error == TB_OK) outcome_ = {error, std::string(name_).append(": ").append(cause)};
}

void Call::fail(tb_Error error, std::string_view cause) {
  note(error, cause);
  if (name_ != nullptr) throw Failure();
}

void Call::fail_subject(tb_Error error, std::string_view predicate) {
  fail(error, std::string(subject_).append(predicate));
}

WorldSlot* Call::enter(uint64_t key) {
  if (key == world_key_) return world_;
  WorldSlot* slot = enter_world(key);
  if (slot == nullptr) return nullptr;
  if (world_ != nullptr) return other_worlds_.emplace_back(slot);
  last_link_ = slot->link;
  last_key_ = world_key_ = key;
  return world_ = slot;
}

Results& Call::results() const { return thread_.results; }

tb_Error destroy(const char* name, uint64_t world) {
  return guard<void>(name, [&](Call& call) {
    if (world == 0 || remove_world(world)) return;
    if (call.enter(world) != nullptr) call.fail(TB_ERROR_BUSY, "a call on the world is still running");
    call.fail(TB_ERROR_DESTROYED_WORLD, "the world has been destroyed");
  });
}

}  // namespace tumble::bindings::c

using namespace tumble::bindings::c;

tb_Error tb_last_error() { return this_thread.last.error; }

const char* tb_last_error_message() { return tb_last_error() == TB_OK ? "" : this_thread.last.message.c_str(); }

void tb_set_error_handler(tb_ErrorHandler handler, void* context) {
  error_handler = handler;
  error_context = context;
}

void tb_release_results() { this_thread.results.release_to(this_thread.floor); }
