// What the generated code makes classes and functions with.
#pragma once

#include "common/present.hpp"
#include "python/native/convert.hpp"

namespace tumble::bindings::python {

template <class T>
T argument(Call& call, const char* name, nb::handle given) try {
  return pull<T>(call, given);
} catch (const Mismatch& mismatch) {
  mismatch.raise_in(name);
}

template <class T>
T& held(Call& call, const char* name, nb::handle given) try {
  return inside<T>(call, given);
} catch (const Mismatch& mismatch) {
  mismatch.raise_in(name);
}

/// A struct, or else `start`, with the keywords in place of its fields.
template <class T>
T options(Call& call, const char* name, nb::handle given, const nb::kwargs& keywords, T start) try {
  if (!given.is_none()) start = argument<T>(call, name, given);
  if (!keywords.empty()) update(call, keywords, start);
  return start;
} catch (const Mismatch& mismatch) {
  mismatch.raise_in("");
}

template <class T>
decltype(auto) receiver(Call& call, nb::handle object, bool lenient) {
  if constexpr (IsHandle<T> || IsOwned<T> || IsWorld<T>) {
    T& self = held<T>(call, "self", object);
    if constexpr (IsHandle<T> || Is<T, Ragdoll>) {
      if (!lenient && !self.valid())
        raise("StaleError", call.host() != nullptr ? "it has been removed from its world" : "its world is gone");
    }
    return (self);
  } else {
    return argument<T>(call, "self", object);
  }
}

template <class Engine>
auto without_lock(const Engine& engine) {
  return [engine] {
    const Unlocked released;
    return engine();
  };
}

template <class Engine>
nb::object run(Call& call, const Engine& engine) {
  if constexpr (std::is_void_v<decltype(engine())>) {
    engine();
    call.check();
    return nb::none();
  } else {
    // A copy, since making objects may run a finaliser, which may step the world.
    auto result = engine();
    call.check();
    if (const std::string_view cause = failure_of(result); !cause.empty()) raise("BadValueError", std::string(cause));
    if constexpr (std::same_as<decltype(result), Result<>>)
      return nb::none();
    else if constexpr (IsResult<decltype(result)>)
      return push(call, *result);
    else
      return push(call, result);
  }
}

template <class Engine>
nb::object construct(Call& call, nb::handle object, const Engine& engine) {
  if (!is<decltype(engine())>(object) || nb::inst_ready(object)) throw nb::type_error("it cannot be initialised");
  auto made = engine();
  call.check();
  emplace(call, object, made);
  nb::inst_mark_ready(object);
  return nb::none();
}

template <class T>
nb::object defaults_of() {
  Call call;
  Writer writer{call, {}};
  T value;
  visit(writer, value);
  nb::list values;
  for (const nb::object& field : writer.fields) values.append(field);
  return values;
}

/// A class, or the class that holds a namespace's functions.
inline nb::object scope_in(nb::handle module, const char* name) {
  return nb::module_::import_("tumble.records").attr("scope_in")(module, name);
}
inline void add_scope(nb::handle module, const char* name, const char* doc) {
  scope_in(module, name).attr("__doc__") = doc;
}

template <class Function, class... Notes>
void add_function(nb::handle scope, const char* name, const char* doc, Function function, const Notes&... notes) {
  nb::cpp_function_def(function, nb::scope(scope), nb::name(name), doc, notes...);
}

inline void add_property(nb::handle scope, const char* name, const char* doc, nb::object (*get)(nb::handle),
                         nb::object (*set)(nb::handle, nb::handle)) {
  const nb::object setter = set != nullptr ? nb::cpp_function(set, nb::is_method(), nb::arg().none()) : nb::none();
  const nb::handle property = reinterpret_cast<PyObject*>(&PyProperty_Type);
  scope.attr(name) = property(nb::cpp_function(get, nb::is_method()), setter, nb::none(), doc);
}

template <class T, class... Base, class... Notes>
nb::class_<Held<T>, Base...> add_class(nb::handle module, const char* name, const char* doc, const Notes&... notes) {
  nb::class_<Held<T>, Base...> made(module, name, doc, notes...);
  kind_of<T>.type = reinterpret_cast<PyTypeObject*>(made.inc_ref().ptr());
  return made;
}

template <class T>
void add_handle(nb::handle module, const char* name, const char* doc) {
  using Self = const Held<T>&;
  add_class<T>(module, name, doc)
      .def_prop_ro("id", [](Self self) { return self.value.id(); })
      .def_prop_ro("_world",
                   [](Self self) {
                     const Host* host = Host::of(HandleAccess::link(self.value));
                     return host != nullptr ? nb::borrow(host->object) : nb::none();
                   })
      .def(
          "__eq__", [](Self a, Self b) { return a.value == b.value; }, nb::is_operator())
      .def(
          "__lt__", [](Self a, Self b) { return a.value.id() < b.value.id(); }, nb::is_operator())
      .def("__hash__", [](Self self) { return std::hash<T>()(self.value) >> 2; });
}

template <class T>
void add_owned(nb::handle module, const char* name, const char* doc) {
  // tumble/_pickling.py notes how a ragdoll was made.
  if constexpr (Is<T, Ragdoll>)
    add_class<T>(module, name, doc, nb::dynamic_attr());
  else
    add_class<T>(module, name, doc);
}

template <class T>
void add_world(nb::handle module, const char* name, const char* doc) {
  const nb::type_slots slots(Host::type_slots);
  if constexpr (Is<T, BasicWorld>)
    add_class<T>(module, name, doc, slots).def("close", [](Held<T>& self) { self.close(); });
  else
    add_class<T, Held<BasicWorld<dimensions_of<T>>>>(module, name, doc, slots);
}

void fill_common(nb::handle module);
void fill_d2(nb::handle module);
void fill_d3(nb::handle module);
template <int D>
void add_arrays(nb::handle module);
template <int D>
void add_step_worlds(nb::handle module);

}  // namespace tumble::bindings::python
