// The kinds of C++ type that the bindings tell apart, as generator/model.py does.
#pragma once

#include <concepts>

#include "base/world_link.hpp"
#include "common/additions.hpp"

namespace tumble::bindings {

using ::tumble::detail::HandleAccess;
using ::tumble::detail::WorldLink;

template <class T, template <int> class Kind>
concept Is = std::same_as<T, Kind<2>> || std::same_as<T, Kind<3>>;

template <class T>
concept IsHandle = std::derived_from<T, Handle>;
template <class T>
concept IsWorld = std::derived_from<T, BasicWorld<2>> || std::derived_from<T, BasicWorld<3>>;
template <class T>
concept IsOwned = Is<T, Shape> || Is<T, Snapshot> || Is<T, Ragdoll> || Is<T, Scene> || std::same_as<T, SceneFile>;
template <class T>
concept IsOptional = requires(T value) { value.has_value(); };
template <class T>
concept IsText = std::convertible_to<T, std::string_view>;
template <class T>
concept IsArray = requires { std::tuple_size<T>::value; };
template <class T>
concept IsList = !IsText<T> && !IsArray<T> && requires(T value) { value.data(); };
template <class T>
concept IsFunction = requires { typename T::result_type; };
template <class T>
concept IsResult = !IsOwned<T> && requires(T value) { value.error(); };

template <IsWorld T>
inline constexpr int dimensions_of = std::derived_from<T, BasicWorld<2>> ? 2 : 3;

/// A shape or a ragdoll that stands for none.
template <IsOwned T>
bool is_nothing(const T& value) {
  if constexpr (Is<T, Shape>) return value == T();
  if constexpr (Is<T, Ragdoll>) return !value.valid();
  return false;
}

/// Why a call's result is a failure; empty if it is none.
template <class T>
std::string_view failure_of(const T& result) {
  if constexpr (IsResult<T>) return result.error();
  if constexpr (Is<T, Shape>) return is_nothing(result) ? std::string_view() : result.error();
  return {};
}

/// What a world's handles know it by.
template <int D>
WorldLink* link_of(const BasicWorld<D>& world);

}  // namespace tumble::bindings
