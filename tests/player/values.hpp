// Choices of the API's values, in the dimension being compiled.
#pragma once

#include <string>

#include "player/choices.hpp"

#if TUMBLE_DIMENSIONS == 2
#include "tumble/2d.hpp"
#define TUMBLE_PLAY in_2d
namespace tumble::play::in_2d {
using namespace d2;
}
#else
#include "tumble/3d.hpp"
#define TUMBLE_PLAY in_3d
namespace tumble::play::in_3d {
using namespace d3;
}
#endif

namespace tumble::play::TUMBLE_PLAY {

/// Z is dropped in 2D.
inline Vec make_vec(float x, float y, float z = 0) {
  Vec v = Vec::all(z);
  v.x = x;
  v.y = y;
  return v;
}

class Values : public Choices {
 public:
  using Choices::Choices;

  template <class T = Vec>
  T each(float low, float high) {
    T value{};
    if constexpr (std::is_same_v<T, float>) {
      value = number(low, high);
    } else {
      for (int axis = 0; axis < dimensions; ++axis) value[axis] = number(low, high);
    }
    return value;
  }

  Vec vec(float reach) { return each(-reach, reach); }
  Angular angular(float reach) { return each<Angular>(-reach, reach); }
  /// Within the room in which the game is played.
  Position position() { return Position{0, 2} + vec(2); }

  /// Of any length, so the engine has to normalise it.
  template <int D = dimensions>
  nd::Rotation<D> rotation() {
    if (flag()) return {};
    if constexpr (D == 2)
      return {number(-1, 1), number(-1, 1)};
    else
      return {number(-1, 1), number(-1, 1), number(-1, 1), number(-1, 1)};
  }
  Pose pose() { return {position(), rotation()}; }
  LocalPose local_pose() { return {vec(0.5f), rotation()}; }
  Bounds bounds() { return {Position{} + each(-4, 1), Position{} + each(0, 4)}; }

  template <int D = dimensions>
  nd::Inertia<D> inertia() {
    if constexpr (D == 2)
      return number(0.125f, 2);
    else
      return {number(0.5f, 2), number(0.5f, 2), number(0.5f, 2), number(-0.25f, 0.25f)};
  }

  uint64_t category() { return uint64_t{1} << below(3); }
  uint64_t mask() { return one_in(4) ? uint64_t(below(8)) : all_categories; }
  std::string name() {
    std::string text(size_t(below(40)), 'n');
    for (size_t i = 0; i < text.size() && i < 3; ++i) text[i] = char('a' + below(26));
    return text;
  }
  std::string material() { return wild() ? "unknown" : flag() ? "default" : flag() ? "ice" : "rubber"; }

  /// The value once in `count` times, and else `usual`.
  template <class T>
  T seldom(int count, T value, std::type_identity_t<T> usual = {}) {
    return one_in(count) ? value : usual;
  }
  template <class T>
  std::optional<T> maybe(T value, int count = 4) {
    return one_in(count) ? std::optional<T>(std::move(value)) : std::nullopt;
  }
};

/// A shape that can be on any body.
Shape solid_shape(Values& in);
/// A chain, a mesh, a heightfield or a plane.
Shape level_shape(Values& in);
/// A grid, or in 2D outlines too.
Shape terrain_shape(Values& in);
Shape any_shape(Values& in);
/// A scaled shape, or a heightfield with other heights.
Shape changed_shape(Values& in, const Shape& shape);

}  // namespace tumble::play::TUMBLE_PLAY
