// How values cross between Python and C++. `pull` takes one from Python and `push` gives one. The generated code has a
// `visit` for each struct, which goes through its fields.
#pragma once

#include "common/kinds.hpp"
#include "python/native/values.hpp"

namespace tumble::bindings::python {

template <class T>
concept IsVector = Is<T, Position> || std::same_as<T, Vec<2>> || std::same_as<T, Vec<3>>;

/// What a Python object of each kind of class holds.
template <class T>
struct Held {
  T value;
  const WorldLink* link = nullptr;  ///< Of a ragdoll's world.
};
template <IsHandle T>
struct Held<T> {
  T value;
};
template <int D>
struct Held<BasicWorld<D>> : Host {
  using Host::Host;
};
template <IsWorld T>
struct Held<T> : Held<BasicWorld<dimensions_of<T>>> {
  using Held<BasicWorld<dimensions_of<T>>>::Held;
};

template <class T>
bool is(nb::handle given) {
  return PyObject_TypeCheck(given.ptr(), kind_of<T>.type);
}

template <class T>
T& inside(Call& call, nb::handle given) {
  if (!is<T>(given)) expected(kind_of<T>.type->tp_name, given);
  if (!nb::inst_ready(given)) throw Mismatch{"", "has not been initialised"};
  Held<T>& held = *nb::inst_ptr<Held<T>>(given);
  if constexpr (IsWorld<T>) {
    if (!held.world) raise("StaleError", "the world is closed");
    call.enter(&held);
    return static_cast<T&>(*static_cast<BasicWorld<dimensions_of<T>>*>(held.world.get()));
  } else {
    if constexpr (IsHandle<T>) call.enter(Host::of(HandleAccess::link(held.value)));
    if constexpr (Is<T, Ragdoll>) call.enter(Host::of(held.link));
    return held.value;
  }
}

/// Fills an object that has only been allocated. A world is moved from.
template <class T>
void emplace(Call& call, nb::handle object, const T& value) {
  void* place = nb::inst_ptr<Held<T>>(object);
  if constexpr (IsWorld<T>) {
    const std::shared_ptr<BasicWorld<dimensions_of<T>>> world = std::make_shared<T>(std::move(const_cast<T&>(value)));
    new (place) Held<T>(world, link_of(*world), object);
  } else {
    [[maybe_unused]] auto* held = new (place) Held<T>{value};
    if constexpr (Is<T, Ragdoll>) held->link = call.host() != nullptr ? call.host()->link : nullptr;
  }
}

template <class T>
T pull(Call& call, nb::handle given);
template <class T>
nb::object push(Call& call, const T& value);

struct Reader {
  Call& call;
  Fields fields;

  template <class T>
  void operator()(T& value) {
    const nb::object given = fields.next();
    try {
      if (given) value = pull<T>(call, given);
    } catch (Mismatch& mismatch) {
      mismatch.place.insert(0, "." + fields.last_name());
      throw;
    }
  }
};

struct Writer {
  Call& call;
  std::vector<nb::object> fields;

  void operator()(const auto& value) { fields.push_back(push(call, value)); }
};

/// Changes the fields that are given.
template <class T>
void update(Call& call, nb::handle given, T& value) {
  Reader reader{call, Fields(kind_of<T>, given)};
  visit(reader, value);
}

/// A Python function as a C++ one. If it raises, the answer is true or a default value. A visitor of hits need give
/// none.
template <class Function>
struct Callback;
template <class Answer, class... Arguments>
struct Callback<std::function<Answer(Arguments...)>> {
  std::shared_ptr<Slot> slot;

  Answer operator()(Arguments... arguments) const {
    const Locked locked;
    Call* outer = Call::current();
    try {
      return ask(arguments...);
    } catch (const std::exception&) {
      if (outer != nullptr) outer->keep_exception();
    }
    if constexpr (std::same_as<Answer, bool>)
      return true;
    else
      return Answer();
  }

  Answer ask(Arguments... arguments) const try {
    Call call;
    const std::array<nb::object, sizeof...(Arguments)> given{push(call, arguments)...};
    const nb::object function = slot->function,
                     all = std::apply([](auto... each) { return nb::make_tuple(each...); }, given);
    const nb::object answer =
        nb::steal(or_wait_for_exit([&] { return PyObject_CallObject(function.ptr(), all.ptr()); }));
    if (!answer) throw nb::python_error();
    [[maybe_unused]] size_t place = 0;
    (take_back<Arguments>(call, given[place++], arguments), ...);
    constexpr bool visits = (Is<std::remove_cvref_t<Arguments>, Hit> || ...);
    if constexpr (std::same_as<Answer, bool>) return (visits && answer.is_none()) || bool(nb::bool_(answer));
    if constexpr (std::is_class_v<Answer>) return pull<Answer>(call, answer);
  } catch (const Mismatch& mismatch) {
    mismatch.raise_in("a callback's answer");
  }

  template <class Argument>
  static void take_back(Call& call, nb::handle given, auto& argument) {
    if constexpr (std::is_reference_v<Argument> && !std::is_const_v<std::remove_reference_t<Argument>>)
      argument = pull<std::remove_reference_t<Argument>>(call, given);
  }
};

template <class T>
T pull_items(Call& call, nb::handle given) {
  if constexpr (std::same_as<T, std::vector<uint8_t>>) {
    if (const nb::bytes bytes = nb::borrow<nb::bytes>(given); PyBytes_Check(given.ptr()))
      return T(bytes.c_str(), bytes.c_str() + bytes.size());
  }
  // A NumPy grid of numbers is taken row by row.
  const bool is_grid = std::is_arithmetic_v<typename T::value_type> && nb::hasattr(given, "ravel");
  const nb::tuple items = to_items(is_grid ? given.attr("ravel")().attr("tolist")() : nb::borrow(given));
  T all{};
  if constexpr (IsArray<T>) {
    if (items.size() != all.size()) throw Mismatch{"", "must have " + std::to_string(all.size()) + " items"};
  } else {
    all.resize(items.size());
  }
  size_t i = 0;
  try {
    for (; i < all.size(); ++i) all[i] = pull<typename T::value_type>(call, items[i]);
  } catch (Mismatch& mismatch) {
    mismatch.place.insert(0, "[" + std::to_string(i) + "]");
    throw;
  }
  return all;
}

template <class T>
T pull(Call& call, nb::handle given) {
  if constexpr (std::is_enum_v<T>) {
    return T(to_enum(kind_of<T>, given));
  } else if constexpr (std::same_as<T, bool>) {
    return to_bool(given);
  } else if constexpr (std::same_as<T, uint64_t>) {
    return to_bits(given);
  } else if constexpr (std::integral<T>) {
    return T(to_integer(given, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else if constexpr (std::floating_point<T>) {
    return T(to_number(given));
  } else if constexpr (IsText<T>) {
    return to_text(given);
  } else if constexpr (IsVector<T>) {
    std::array<double, sizeof(T) / sizeof(T::x)> coordinates{};
    to_coordinates(given, coordinates);
    return std::apply([](auto... each) { return T{decltype(T::x)(each)...}; }, coordinates);
  } else if constexpr (IsHandle<T> || Is<T, Shape>) {
    return given.is_none() ? T() : inside<T>(call, given);
  } else if constexpr (IsOwned<T>) {
    return inside<T>(call, given);
  } else if constexpr (IsOptional<T>) {
    return given.is_none() ? T() : T(pull<typename T::value_type>(call, given));
  } else if constexpr (IsList<T> || IsArray<T>) {
    return pull_items<T>(call, given);
  } else if constexpr (IsFunction<T>) {
    if (given.is_none()) return {};
    if (!PyCallable_Check(given.ptr())) expected("a function", given);
    return Callback<T>{std::make_shared<Slot>(given, call.host())};
  } else {
    constexpr bool is_planar = std::same_as<T, Rotation<2>>;
    if constexpr (is_planar) {
      if (PyNumber_Check(given.ptr()) && !PySequence_Check(given.ptr())) return T::from_angle(to_number(given));
    }
    if constexpr (is_planar || std::same_as<T, Rotation<3>>) {
      // Three angles would otherwise pass for the start of a quaternion.
      if (PySequence_Check(given.ptr()) && nb::len(given) != kind_of<T>.names.size())
        throw Mismatch{"", is_planar ? "must be an angle or (cos, sin)" : "must be a quaternion (x, y, z, w)"};
    }
    T value;
    update(call, given, value);
    return value;
  }
}

template <class T>
nb::object push(Call& call, const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return nb::borrow(kind_of<T>.members[size_t(value)]);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return nb::cast(value);
  } else if constexpr (IsText<T>) {
    return from_text(value);
  } else if constexpr (IsVector<T>) {
    std::array<double, sizeof(T) / sizeof(T::x)> coordinates{};
    for (size_t axis = 0; axis < coordinates.size(); ++axis) coordinates[axis] = value[int(axis)];
    return from_coordinates(coordinates);
  } else if constexpr (IsHandle<T> || IsOwned<T> || IsWorld<T>) {
    if constexpr (IsHandle<T>) {
      if (value.id() == 0) return nb::none();
    } else if constexpr (IsOwned<T>) {
      if (is_nothing(value)) return nb::none();
    }
    nb::object made = nb::inst_alloc(reinterpret_cast<PyObject*>(kind_of<T>.type));
    emplace(call, made, value);
    nb::inst_mark_ready(made);
    return made;
  } else if constexpr (IsOptional<T>) {
    return value ? push(call, *value) : nb::none();
  } else if constexpr (std::same_as<T, std::vector<uint8_t>>) {
    return nb::bytes(value.data(), value.size());
  } else if constexpr (IsList<T> || IsArray<T>) {
    nb::list items;
    for (const auto& item : value) items.append(push(call, item));
    return IsArray<T> ? nb::object(nb::tuple(items)) : items;
  } else if constexpr (IsFunction<T>) {
    const auto* callback = value.template target<Callback<T>>();
    return callback != nullptr ? callback->slot->function : nb::none();
  } else {
    Writer writer{call, {}};
    writer.fields.reserve(kind_of<T>.names.size());
    visit(writer, const_cast<T&>(value));
    return to_record(kind_of<T>, writer.fields);
  }
}

}  // namespace tumble::bindings::python
