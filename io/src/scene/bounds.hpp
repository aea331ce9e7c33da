// A box that may be endless.
#pragma once

#include "scene/loader.hpp"

namespace tumble::io {

/// A coordinate that is null is `open`.
template <int D>
nd::Position<D> read_corner(const Reader& value, double open) {
  nd::Position<D> corner;
  int axis = 0;
  for (const Reader item : value.numbers(D))
    corner[axis++] = item.node().kind == json::Kind::Null ? open : item.as<double>();
  return corner;
}

template <int D>
nd::Bounds<D> read_bounds(const Reader& value) {
  Object corners(value);
  const nd::Bounds<D> bounds{read_corner<D>(corners.at("min"), -infinity), read_corner<D>(corners.at("max"), infinity)};
  corners.finish();
  return bounds;
}

}  // namespace tumble::io
