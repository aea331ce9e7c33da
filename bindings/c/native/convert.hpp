// How values cross between C and C++. `get` takes one from C and `put` gives one. The generated code has a `pair` for
// each struct, which visits its fields in both languages, and an `invoke` for each kind of callback.
#pragma once

#include <cstring>

#include "c/native/call.hpp"
#include "c/native/services.hpp"
#include "common/kinds.hpp"

namespace tumble::bindings::c {

/// Shows that a struct came from the library, and so has its defaults.
inline constexpr uint64_t mark = 0x656c626d7554;

template <class Enum>
inline constexpr int count_of = 0;

template <class T, class C>
T get(Call& call, const C& given);
template <class C, class T>
C put(Call& call, const T& value);

template <IsWorld T>
T& world_of(Call& call, uint64_t key) {
  constexpr int dim = dimensions_of<T>;
  const WorldSlot* slot = call.enter(key);
  if (key == 0) call.fail(TB_ERROR_NULL_HANDLE, "the world is null");
  if (slot == nullptr) call.fail(TB_ERROR_DESTROYED_WORLD, "the world has been destroyed");
  const bool any =
      Is<T, BasicWorld> && (slot->kind == &kind_of<World<dim>> || slot->kind == &kind_of<CollisionWorld<dim>>);
  if (!any && slot->kind != &kind_of<T>) call.fail(TB_ERROR_BAD_ARGUMENT, "this call is for another kind of world");
  return static_cast<T&>(*static_cast<BasicWorld<dim>*>(slot->world.get()));
}

template <IsOwned T>
std::shared_ptr<T> owned_of(Call& call, uint64_t key) {
  constexpr const char* what = Is<T, Shape>      ? "shape"
                               : Is<T, Snapshot> ? "snapshot"
                               : Is<T, Ragdoll>  ? "ragdoll"
                                                 : "scene";
  std::shared_ptr<T> value = std::static_pointer_cast<T>(find_value(key, &kind_of<T>));
  if (key == 0) call.fail(TB_ERROR_NULL_HANDLE, std::string("the ") + what + " is null");
  if (!value) call.fail(TB_ERROR_STALE_HANDLE, std::string("the ") + what + " has been released");
  return value;
}

/// For the handles of worlds that are gone.
WorldLink* link_to_nothing();

template <IsHandle T, class C>
T get_handle(Call& call, const C& given) {
  if (given.world == 0) return {};
  const WorldSlot* slot = call.enter(given.world);
  return HandleAccess::make<T>(slot != nullptr ? slot->link : link_to_nothing(), given.id, given.serial);
}

void refuse_handle(Call& call, uint64_t world);
void require_valid(Call& call, const IsHandle auto& handle, uint64_t world) {
  if (!handle.valid()) refuse_handle(call, world);
}

/// A C callback as a C++ function.
template <class C>
struct Callback {
  struct Held {
    C callback;

    explicit Held(const C& given) : callback(given) { tell(1); }
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { tell(-1); }
    void tell(int32_t change) const {
      if (callback.hold != nullptr) callback.hold(callback.context, change);
    }
  };
  std::shared_ptr<const Held> held;

  auto operator()(auto&&... arguments) const {
    Call call;
    return invoke(call, held->callback, arguments...);
  }
};

template <class T, class C>
T get_list(Call& call, const C* items, size_t count) {
  if (items == nullptr && count > 0) call.fail_subject(TB_ERROR_BAD_ARGUMENT, " is null, but its count is not 0");
  if (count > INT32_MAX) call.fail_subject(TB_ERROR_BAD_ARGUMENT, " has a count above 2,147,483,647");
  T list;
  list.reserve(count);
  for (size_t i = 0; i < count; ++i) list.push_back(get<typename T::value_type>(call, items[i]));
  return list;
}

template <class T, class C>
T get_from(Call& call, const C* given, bool may_be_null) {
  if (given == nullptr && !may_be_null) call.fail_subject(TB_ERROR_BAD_ARGUMENT, " is null");
  if (given == nullptr) return {};
  if constexpr (IsOptional<T>)
    return get<typename T::value_type>(call, *given);
  else
    return get<T>(call, *given);
}

struct Reader {
  Call& call;
  template <class T>
  void operator()(const char* name, const auto& given, T& value) const {
    value = get<T>(call.about(name), given);
  }
};

template <class T, class C>
T get(Call& call, const C& given) {
  if constexpr (std::is_enum_v<T>) {
    if (given < 0 || given >= count_of<T>) call.fail_subject(TB_ERROR_BAD_ARGUMENT, " is none of its enumerators");
    return T(given);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return given;
  } else if constexpr (std::same_as<T, JobSystem*>) {
    return to_jobs(given);
  } else if constexpr (IsText<T>) {
    return given != nullptr ? given : "";
  } else if constexpr (IsHandle<T>) {
    return get_handle<T>(call, given);
  } else if constexpr (IsOwned<T>) {
    if constexpr (Is<T, Shape>) {
      if (given.key == 0) return {};
    }
    return *owned_of<T>(call, given.key);
  } else if constexpr (IsOptional<T>) {
    return given.present ? T(get<typename T::value_type>(call, given.value)) : T();
  } else if constexpr (IsList<T>) {
    return get_list<T>(call, given.items, given.count);
  } else if constexpr (IsFunction<T>) {
    return given.call != nullptr ? T(Callback<C>{std::make_shared<typename Callback<C>::Held>(given)}) : T();
  } else if constexpr (IsArray<T>) {
    T array;
    for (size_t i = 0; i < array.size(); ++i) array[i] = get<typename T::value_type>(call, given.items[i]);
    return array;
  } else {
    if constexpr (requires { given.mark; }) {
      if (given.mark != mark) call.fail_subject(TB_ERROR_BAD_ARGUMENT, " did not come from its tb_default_ function");
    }
    T value;
    pair(Reader{call}, const_cast<C&>(given), value);
    return value;
  }
}

struct Writer {
  Call& call;
  template <class C>
  void operator()(const char* /*name*/, C& given, const auto& value) const {
    given = put<C>(call, value);
  }
};

/// A frame's poses and events go through here, so it is all inlined.
template <class C>
[[gnu::flatten]] void put_items(Call& call, const auto& values, C* items) {
  for (const auto& value : values) new (items++) C(put<C>(call, value));
}

/// A world is moved from.
template <class C, class T>
C put(Call& call, const T& value) {
  if constexpr (std::is_enum_v<T> || std::is_arithmetic_v<T>) {
    return C(value);
  } else if constexpr (std::same_as<T, JobSystem*>) {
    return from_jobs(value);
  } else if constexpr (IsText<T>) {
    const std::string_view text = value;
    if (text.empty()) return "";
    if (call.keeps_text) return text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): it ends in 0.
    auto* copy = static_cast<char*>(call.results().allocate(text.size() + 1));
    copy[text.copy(copy, text.size())] = 0;
    return copy;
  } else if constexpr (IsHandle<T>) {
    const WorldLink* link = HandleAccess::link(value);
    return link != nullptr ? C{call.key_of(link), value.id(), HandleAccess::serial(value)} : C{};
  } else if constexpr (IsWorld<T>) {
    const std::shared_ptr<BasicWorld<dimensions_of<T>>> world = std::make_shared<T>(std::move(const_cast<T&>(value)));
    return {add_world(world, link_of(*world), &kind_of<T>)};
  } else if constexpr (IsOwned<T>) {
    if (is_nothing(value)) return {};
    const uint64_t key = add_value(std::make_shared<T>(value), &kind_of<T>);
    if (!call.gives_values) call.results().lend(key);
    return {key};
  } else if constexpr (IsOptional<T>) {
    return value ? C{true, put<decltype(C::value)>(call, *value)} : C{};
  } else if constexpr (IsList<T>) {
    using Item = std::remove_const_t<std::remove_pointer_t<decltype(C::items)>>;
    if (value.empty()) return {};
    auto* items = static_cast<Item*>(call.results().allocate(value.size() * sizeof(Item)));
    put_items(call, value, items);
    return {items, value.size()};
  } else if constexpr (IsFunction<T>) {
    const auto* callback = value.template target<Callback<C>>();
    return callback != nullptr ? callback->held->callback : C{};
  } else if constexpr (IsArray<T>) {
    C array;
    for (size_t i = 0; i < value.size(); ++i) Writer{call}("", array.items[i], value[i]);
    return array;
  } else {
    C given{};
    if constexpr (requires { given.mark; }) given.mark = mark;
    pair(Writer{call}, given, const_cast<T&>(value));
    return given;
  }
}

/// Makes a call of the engine, and gives its result unless it failed.
template <class C, class Engine>
C run(Call& call, bool gives_values, const Engine& engine) {
  if constexpr (std::is_void_v<decltype(engine())>) {
    engine();
  } else {
    auto&& result = engine();
    if (const std::string_view cause = failure_of(result); !cause.empty()) call.note(TB_ERROR_BAD_DATA, cause);
    if (call.error() != TB_OK) throw Failure();
    call.gives_values = gives_values;
    if constexpr (!IsResult<std::remove_cvref_t<decltype(result)>>)
      return put<C>(call, result);
    else if constexpr (!std::is_void_v<C>)
      return put<C>(call, *result);
  }
}

template <class C, class T>
C defaults(const char* name) {
  // Options may be kept for longer than results are, so their text is made once.
  return guard<C>(name, [](Call& call) {
    call.keeps_text = true;
    static const T& value = *new T{};
    return put<C>(call, value);
  });
}

template <class T, class C>
C copy(const char* name, C value) {
  return guard<C>(
      name, [&](Call& call) { return C{add_value(std::make_shared<T>(*owned_of<T>(call, value.key)), &kind_of<T>)}; });
}

template <class T, class C>
tb_Error release(const char* name, C value) {
  return guard<void>(name, [&](Call& call) {
    if (value.key != 0 && owned_of<T>(call, value.key)) remove_value(value.key);
  });
}

}  // namespace tumble::bindings::c
