// Debug drawing through JavaScript functions, or to SVG.
#include "additions.hpp"

namespace tumble::web {

void draw_through(const World<D>& world, const DrawCalls<D>& calls, const DrawOptions<D>& options) {
  bindings::detail::draw(world, calls, options);
}

void draw_through(const BasicWorld<D>& world, const DrawCalls<D>& calls, const DrawOptions<D>& options) {
  bindings::detail::draw(world, calls, options);
}

std::string draw_svg(const World<D>& world, const SvgOptions<D>& frame, const DrawOptions<D>& options) {
  return bindings::detail::picture_of(world, frame, options);
}

std::string draw_svg(const BasicWorld<D>& world, const SvgOptions<D>& frame, const DrawOptions<D>& options) {
  return bindings::detail::picture_of(world, frame, options);
}

}  // namespace tumble::web
