// No other file includes CLI11, which is slow to compile.
#include "flags.hpp"

#include <CLI/CLI.hpp>

namespace tumble::sandbox {

std::optional<int> parse_flags(int argc, char** argv, Flags& flags) {
  CLI::App app("Look at a Tumble scene, and play with it.", "tumble-sandbox");
  app.add_option("SCENE", flags.scene, "A scene file, or the name of an entry of the gallery");
  app.add_flag("--list", flags.list, "Print the gallery");
  const auto picture_name = [](const std::string& path) -> std::string {
    return path.ends_with(".gif") || path.ends_with(".png") ? "" : "the name must end in .gif or .png";
  };
  CLI::Option* record =
      app.add_option("--record", flags.record, "With no display, write a .gif of the steps or a .png of the last")
          ->check(picture_name);
  const auto add_number = [&](const char* name, int& value, int lowest, int highest, const char* help) {
    return app.add_option(name, value, help)->check(CLI::Range(lowest, highest))->capture_default_str();
  };
  add_number("--steps", flags.steps, 0, 1'000'000, "How many steps to record")->needs(record);
  add_number("--every", flags.every, 1, 10'000, "Steps for each frame of a GIF")->needs(record);
  add_number("--width", flags.width, 16, 8192, "In pixels");
  add_number("--height", flags.height, 16, 8192, "In pixels");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "tumble-sandbox: %s (see --help)\n", error.what());
    return 2;
  }
  return {};
}

}  // namespace tumble::sandbox
