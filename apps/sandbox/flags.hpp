// The sandbox's flags.
#pragma once

#include <optional>
#include <string>

namespace tumble::sandbox {

struct Flags {
  std::string scene = "wrecking_ball_2d";
  std::string record;  ///< A .gif of the steps, or a .png after the last.
  int steps = 300;
  int every = 3;  ///< Steps from one frame of a GIF to the next.
  int width = 1280;
  int height = 800;
  bool list = false;
};

/// Gives the exit status, once it has printed the help or an error, if the program is to stop.
std::optional<int> parse_flags(int argc, char** argv, Flags& flags);

}  // namespace tumble::sandbox
