#include "python/native/call.hpp"

#include <unordered_map>

#include "base/misuse.hpp"

namespace tumble::bindings::python {
namespace {

thread_local Call* innermost = nullptr;
auto& hosts = *new std::unordered_map<const WorldLink*, Host*>;

void hear_misuse(std::string_view call, std::string_view cause) {
  if (innermost != nullptr) innermost->note(call, cause);
}
[[maybe_unused]] const bool diverted = (core::divert_misuse(hear_misuse), true);

int traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  if (!nb::inst_ready(self)) return 0;
  for (const Slot* slot : nb::inst_ptr<Host>(self)->slots) Py_VISIT(slot->function.ptr());
  return 0;
}

int clear(PyObject* self) {
  if (nb::inst_ready(self) && nb::inst_ptr<Host>(self)->calls == 0) nb::inst_ptr<Host>(self)->close();
  return 0;
}

}  // namespace

void raise(const char* error_class, const std::string& message) {
  // A file's own bytes may be quoted in it.
  const nb::object text = nb::steal(PyUnicode_DecodeUTF8(message.data(), Py_ssize_t(message.size()), "replace"));
  PyErr_SetObject(nb::module_::import_("tumble.errors").attr(error_class).ptr(), text.ptr());
  throw nb::python_error();
}

Slot::Slot(nb::handle given, Host* holder) : function(nb::borrow(given)), host(holder) {
  if (host != nullptr) host->slots.insert(this);
  // nanobind hides its bound methods from the collector, and one of the world's own would keep that for ever.
  if (PyObject_IS_GC(given.ptr()) && !PyObject_GC_IsTracked(given.ptr())) PyObject_GC_Track(given.ptr());
}

Slot::~Slot() {
  const Locked locked;
  if (host != nullptr) host->slots.erase(this);
  function.reset();
}

const PyType_Slot Host::type_slots[] = {
    {Py_tp_traverse, reinterpret_cast<void*>(traverse)}, {Py_tp_clear, reinterpret_cast<void*>(clear)}, {0, nullptr}};

Host::Host(std::shared_ptr<void> basic_world, const WorldLink* its_link, nb::handle holder)
    : world(std::move(basic_world)), link(its_link), object(holder.ptr()) {
  hosts[link] = this;
}

Host::~Host() {
  close();
  for (Slot* slot : slots) slot->host = nullptr;
}

void Host::close() {
  if (calls > 0) raise("BusyError", "the world cannot be closed while a call on it is running");
  if (!world) return;
  hosts.erase(link);
  // Dropping a listener may run any code, which must find the world closed and its functions still held.
  std::vector<nb::object> functions;
  functions.reserve(slots.size());
  for (const Slot* slot : slots) functions.push_back(slot->function);
  world.reset();
}

Host* Host::of(const WorldLink* link) {
  const auto found = hosts.find(link);
  // One that is being collected may still be reached from a finaliser.
  return found != hosts.end() && Py_REFCNT(found->second->object) > 0 ? found->second : nullptr;
}

Call::Call() : outer_(std::exchange(innermost, this)) {}

Call::~Call() {
  innermost = outer_;
  const auto leave = [](Host* host) {
    --host->calls;
    Py_DECREF(host->object);
  };
  if (host_ != nullptr) leave(host_);
  for (Host* host : other_hosts_) leave(host);
}

void Call::enter(Host* host) {
  if (host == nullptr || host == host_) return;
  const std::thread::id thread = std::this_thread::get_id();
  if (host->calls > 0 && host->user != thread) raise("BusyError", "another thread is using the world");
  if (host_ == nullptr)
    host_ = host;
  else
    other_hosts_.push_back(host);
  host->user = thread;
  ++host->calls;
  Py_INCREF(host->object);
}

void Call::check() {
  if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
  if (!misuse_.empty()) raise("BadValueError", misuse_);
}

Call* Call::current() { return innermost; }

void Call::keep_exception() {
  if (!exception_) exception_ = std::current_exception();
}

void Call::note(std::string_view call, std::string_view cause) {
  if (misuse_.empty()) misuse_.append(call).append(": ").append(cause);
}

void Call::take_errors_of(Call& other) {
  if (!exception_) exception_ = other.exception_;
  if (misuse_.empty()) misuse_ = other.misuse_;
  other.exception_ = nullptr;
  other.misuse_.clear();
}

}  // namespace tumble::bindings::python
