// The flags of the tumble command. No other file includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "commands.hpp"
#include "tumble/machine.hpp"

namespace tumble::cli {
namespace {

#ifdef TUMBLE_HAS_IMPORT
constexpr bool has_import = true;
#else
constexpr bool has_import = false;
#endif

constexpr const char* run_examples = R"(  tumble run scenes/wrecking_ball_2d.json
      Simulate 600 steps and print a summary.
  tumble run level.json --steps 120 --every 10 --trace -
      Print every tenth step as a line of JSON.
  tumble run level.json --threads 4 --profile
      See where the time goes.
  tumble run level.json --rollback 8 --json
      Undo and repeat each 8 steps; the hash is that of a plain run.
)";

constexpr const char* import_examples = R"(  tumble import level.tmx -o level.json
      Make a scene of a Tiled map, and say what was taken and skipped.
  tumble import level.tmx -o level.json --layer Ground --layer Ice --set Ice:friction=0.02 --scale 1/32
      Take two layers as solid, one of them slippery, at 32 pixels to the metre.
  tumble import chair.glb -o chair.json --as parts
      Cut a model into convex parts, for a dynamic body.
)";

constexpr const char* exit_statuses = "\nExit status: 0 done, 1 the output could not be written, 2 bad input or flags.";

std::string footer(const std::string& examples) { return "Examples:\n" + examples + exit_statuses; }

/// Takes plain decimal only. CLI11 alone would read 010 as octal.
CLI::Validator whole_number(int64_t lowest, int64_t highest = 1'000'000'000'000) {
  const auto check = [=](std::string& text) -> std::string {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < lowest || number > highest) {
      return "expected a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest) +
             ", found \"" + text + '"';
    }
    text = std::to_string(number);
    return {};
  };
  return {check, ""};
}

CLI::App* add_run(CLI::App& app, RunFlags& flags) {
  CLI::App* command = app.add_subcommand("run", "Simulate a scene file");
  command->footer(footer(run_examples));
  const auto add_number = [&](const char* name, const char* symbol, auto& value, const CLI::Validator& range,
                              const char* help) {
    command->add_option(name, value, help)->type_name(symbol)->transform(range);
  };
  command->add_option("SCENE", flags.scene, "The scene file")->required()->type_name("");
  add_number("--steps", "N", flags.steps, whole_number(0), "How many steps to run (default 600)");
  add_number("--threads", "T", flags.threads, whole_number(1, 256), "How many threads to use (default 1)");
  command->add_option("--simd", flags.simd, "scalar, sse, avx2, avx512 or neon (default: the fastest here)")
      ->type_name("NAME");
  command->add_option("--trace", flags.trace, "Write the states as JSON Lines; - is standard output")
      ->type_name("PATH");
  add_number("--every", "K", flags.every, whole_number(1), "Trace step 0, every K-th and the last (default 1)");
  command->add_option("--picture", flags.picture, "Draw the world after the last step as SVG")->type_name("PATH");
  command->add_flag("--json", flags.json, "End with one line of JSON in place of the summary");
  add_number("--rollback", "K", flags.rollback, whole_number(1), "Every K steps, go back K and run them again");
  command->add_option("--save-scene", flags.save_scene, "Write the world after the last step as a scene file")
      ->type_name("PATH");
  command->add_flag("--profile", flags.profile, "Show the time that each stage of the step took");
  return command;
}

CLI::App* add_import(CLI::App& app, ImportFlags& flags) {
  CLI::App* command = app.add_subcommand("import", "Make a scene file of a map, a model, a drawing or an image");
  command->footer(footer(import_examples));
  const char* group = "Options";
  const auto add = [&](const char* name, const char* symbol, auto& value, const char* help) {
    return command->add_option(name, value, help)->type_name(symbol)->group(group)->allow_extra_args(false);
  };
  command->add_option("FILE", flags.file, "A Tiled, LDtk, OBJ, STL, glTF, SVG or PNG file")->required()->type_name("");
  add("-o,--output", "PATH", flags.output, "The scene file to write; - is standard output")->required();
  add("--scale", "S", flags.scale, "The length of a pixel or a model's unit, such as 0.01 or 1/32");
  add("--units-per-meter", "U", flags.units_per_meter, "The scene's units to a metre (default 1)");
  add("--pixels-per-meter", "P", flags.pixels_per_meter, "Keep a 2D level in its pixels, with Y down");
  add("--layer", "NAME", flags.layers, "Take only this layer, group or node; * stands for any text");
  add("--skip", "NAME", flags.skip, "Leave out this layer, group or node");
  group = "For maps";
  add("--tiles", "HOW", flags.tiles, "auto, marked (only tiles with shapes or marks) or cells (ignore shapes)");
  add("--set", "NAME:KEY=VALUE", flags.rules, "Give a class or a layer a property");
  add("--project", "PATH", flags.project, "The .tiled-project file with the defaults of classes");
  group = "For models, drawings and images";
  add("--as", "SHAPE", flags.shape, "mesh, hull, parts or ragdoll; for an image outline, hull or heightfield");
  add("--body", "TYPE", flags.body, "static, kinematic or dynamic (default: dynamic for a hull, parts or an outline)");
  command->add_flag("--z-up", flags.z_up, "The model's Z is up")->group(group);
  add("--max-vertices", "N", flags.max_vertices, "Of a hull (default 256)")->transform(whole_number(4, 8192));
  add("--max-parts", "N", flags.max_parts, "The most parts (default 64)")->transform(whole_number(1, 1024));
  add("--tolerance", "T", flags.tolerance, "How far parts may stand off, in diagonals (default 0.01)");
  add("--simplify", "P", flags.simplify, "How many pixels an outline may be off (default 1, or 0.25 for SVG)");
  add("--height", "H", flags.height, "Of white in a heightfield (default: a tenth of its longer side)");
  return command;
}

Status dispatch(int argc, char** argv) {
  CLI::App app("Tumble: rigid-body physics in 2D and 3D.", "tumble");
  app.footer(footer(std::string(run_examples) + (has_import ? import_examples : "")))->require_subcommand(0, 1);
  app.set_version_flag("--version", std::string("tumble ") + version());
  RunFlags run_flags;
  const CLI::App* run_command = add_run(app, run_flags);
  ImportFlags import_flags;
  const CLI::App* import_command = has_import ? add_import(app, import_flags) : nullptr;
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Status::Done;
  } catch (const CLI::ParseError& error) {
    return fail(Status::BadInput, std::string(error.what()) + " (see --help)");
  }
  if (run_command->parsed()) return run(run_flags);
  if constexpr (has_import) {
    if (import_command->parsed()) return import_file(import_flags);
  }
  return fail(Status::BadInput, "a command is needed, as in: tumble run scene.json (see --help)");
}

}  // namespace
}  // namespace tumble::cli

int main(int argc, char** argv) {
  using namespace tumble::cli;
#ifdef SIGXFSZ
  // A limit on the size of files then fails a write, which is reported and cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  try {
    return int(dispatch(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tumble: %s\n", error.what());
    return int(Status::OutputFailed);
  }
}
