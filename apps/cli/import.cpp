// `tumble import`: writes the scene of a map, a model or a drawing, and says what it took and what it skipped.
#include "tumble/io/import.hpp"

#include <cerrno>
#include <system_error>

#include "commands.hpp"
#include "failure.hpp"
#include "import/job.hpp"
#include "import/strings.hpp"
#include "scene/words.hpp"
#include "text.hpp"

namespace tumble::cli {
namespace {

using io::Failure;
using io::json::Choice;

[[noreturn]] void refuse(const std::string& flag, const std::string& wanted, const std::string& text) {
  throw Failure(flag + ": expected " + wanted + ", found " + io::in_quotes(text));
}

template <class T, size_t N>
T choose(const std::string& flag, const std::string& text, const Choice<T> (&choices)[N]) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.append(names.empty() ? "one of " : ", ").append(name);
  }
  refuse(flag, names, text);
}

double positive(const std::string& flag, const std::string& text) {
  const size_t slash = text.find('/');
  const double above = io::number_in(text.substr(0, slash)).value_or(0);
  const double below = slash == std::string::npos ? 1 : io::number_in(text.substr(slash + 1)).value_or(0);
  if (below <= 0 || above / below < 1e-9 || above / below > 1e9) {
    refuse(flag, "a number from 1e-9 to 1e9, such as 0.5 or 1/32", text);
  }
  return above / below;
}

io::ImportRule rule_of(const std::string& text) {
  const size_t equals = text.find('='), colon = text.rfind(':', equals);
  if (equals == std::string::npos || colon == std::string::npos || equals + 1 == text.size()) {
    refuse("--set", "NAME:KEY=VALUE", text);
  }
  return {text.substr(0, colon), text.substr(colon + 1, equals - colon - 1), text.substr(equals + 1)};
}

io::ImportOptions options_of(const ImportFlags& flags) {
  io::ImportOptions options{.layers = flags.layers, .skip = flags.skip, .project = flags.project, .z_up = flags.z_up};
  if (flags.scale) options.scale = positive("--scale", *flags.scale);
  if (flags.units_per_meter) options.units_per_meter = float(positive("--units-per-meter", *flags.units_per_meter));
  if (flags.pixels_per_meter) options.pixels_per_meter = float(positive("--pixels-per-meter", *flags.pixels_per_meter));
  if (flags.tiles) options.tiles = choose("--tiles", *flags.tiles, io::tile_modes);
  for (const std::string& rule : flags.rules) options.rules.push_back(rule_of(rule));
  if (flags.shape) options.shape = choose("--as", *flags.shape, io::import_shapes);
  if (flags.body) options.body_type = choose("--body", *flags.body, io::body_types);
  if (flags.simplify)
    options.simplify = io::number_in(*flags.simplify) == 0 ? 0 : positive("--simplify", *flags.simplify);
  if (flags.height) options.height = positive("--height", *flags.height);

  const auto imply = [&](io::ImportShape shape, const char* complaint) {
    if (options.shape.value_or(shape) != shape) throw Failure(complaint);
    options.shape = shape;
  };
  if (flags.max_vertices) imply(io::ImportShape::Hull, "--max-vertices is for --as hull");
  if (flags.max_parts || flags.tolerance)
    imply(io::ImportShape::Parts, "--max-parts and --tolerance are for --as parts");
  options.hull.max_vertices = flags.max_vertices.value_or(options.hull.max_vertices);
  options.parts.max_parts = flags.max_parts.value_or(options.parts.max_parts);
  if (flags.tolerance) options.parts.tolerance = float(positive("--tolerance", *flags.tolerance));
  return options;
}

Result<> write_output(const io::ImportedScene& scene, const std::string& path) {
  if (path != "-") return scene.save(path);
  if (std::fwrite(scene.text.data(), 1, scene.text.size(), stdout) == scene.text.size() && std::fflush(stdout) == 0) {
    return {};
  }
  return Error{"cannot write to standard output: " + std::generic_category().message(errno)};
}

}  // namespace

Status import_file(const ImportFlags& flags) {
  io::ImportOptions options;
  try {
    options = options_of(flags);
  } catch (const Failure& failure) {
    return fail(Status::BadInput, failure.what());
  }
  const Result<io::ImportedScene> scene = io::import_scene(flags.file, options);
  if (!scene) return fail(Status::BadInput, scene.error());
  if (const Result<> written = write_output(*scene, flags.output); !written) {
    return fail(Status::OutputFailed, written.error());
  }

  std::FILE* account = flags.output == "-" ? stderr : stdout;
  for (const std::string& line : scene->taken) std::fprintf(account, "took     %s\n", line.c_str());
  for (const std::string& line : scene->skipped) std::fprintf(account, "skipped  %s\n", line.c_str());
  for (const std::string& line : scene->warnings) std::fprintf(account, "warning  %s\n", line.c_str());
  if (flags.output != "-") std::printf("wrote    %s, a %dD scene\n", flags.output.c_str(), scene->file.dimensions());
  return Status::Done;
}

}  // namespace tumble::cli
