// The side panel and the time bar.
#pragma once

#include "simulation.hpp"

namespace tumble::sandbox {

inline constexpr int side_panel_width = 300, time_bar_height = 36;

/// What the panels keep from frame to frame, and ask of the window.
struct Panels {
  std::optional<gallery::Entry> to_open;
  std::string load_error;
  std::array<char, 512> save_path{"saved.json"};

  /// Call it between ImGui's NewFrame and Render.
  void show(AnySimulation& simulation);
};

}  // namespace tumble::sandbox
