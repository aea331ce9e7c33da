// The picture of `tumble run`.
#pragma once

#include <fstream>
#include <string>

#include "tumble/debug_draw.hpp"

namespace tumble::cli {

class Picture {
 public:
  /// Before the run, so that a bad path costs no time.
  Result<> open(const std::string& path, const std::string& scene_path);
  [[nodiscard]] bool is_open() const { return file_.is_open(); }

  template <int D, template <int> class AnyWorld>
  Result<> write(const AnyWorld<D>& world) {
    nd::SvgOptions<D> options{.view = visible_bounds(world)};
    if constexpr (requires { world.options().up; })
      options.up = world.options().up;
    else if (world.options().pixels_per_meter)
      options.up = {0, -1};
    nd::SvgDrawer<D> drawer(options);
    debug_draw(world, drawer, {.view = drawer.view()});
    file_ << drawer.text() << std::flush;
    return state();
  }

 private:
  [[nodiscard]] Result<> state() const;

  std::string path_;
  std::ofstream file_;
};

}  // namespace tumble::cli
