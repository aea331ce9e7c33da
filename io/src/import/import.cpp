// The entry to the importers: which format a file has, whether the options suit it, and that the result loads.
#include "tumble/io/import.hpp"

#include <filesystem>

#include "failure.hpp"
#include "import/formats.hpp"
#include "import/strings.hpp"
#include "json/reader.hpp"
#include "native_path.hpp"
#include "replace_file.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

enum class Format : uint8_t { Map, Obj, Gltf };

/// The contents decide where they can, since both maps and models go by ".json".
Format format_of(const std::string& extension, std::string_view bytes) {
  if (bytes.starts_with("glTF") || extension == ".glb" || extension == ".gltf") return Format::Gltf;
  if (extension == ".obj") return Format::Obj;
  std::string converted;
  const std::string_view text = as_utf8(bytes, converted);
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) throw Failure("the file is empty");
  if (text[first] == '<' || extension == ".tmx" || extension == ".tmj") return Format::Map;
  if (text[first] != '{' && extension != ".json") {
    throw Failure("this is no Tiled map (.tmx, .tmj, .json) and no model (.obj, .gltf, .glb)");
  }
  const json::Document document = json::parse(text);
  json::Object root{json::Reader(document)};
  if (root.find("tumble")) throw Failure("this is a scene file already");
  return root.find("asset") ? Format::Gltf : Format::Map;
}

void check_options(const ImportOptions& options, Format format) {
  const auto in_range = [](double number) { return number >= 1e-9 && number <= 1e9; };
  if (!in_range(options.scale.value_or(1))) throw Failure("the scale must be from 1e-9 to 1e9");
  if (!in_range(options.units_per_meter)) throw Failure("the units per metre must be from 1e-9 to 1e9");
  if (format == Format::Map && (options.shape || options.body_type || options.z_up)) {
    throw Failure("the shape, the body type and Z up are options for models, and this is a map");
  }
  if (format != Format::Map &&
      (options.tiles != ImportTiles::Auto || !options.rules.empty() || !options.project.empty())) {
    throw Failure("tiles, rules and a project are options for maps, and this is a model");
  }
  if (format == Format::Obj && !(options.layers.empty() && options.skip.empty())) {
    throw Failure("an OBJ file is taken whole; only maps and glTF have layers or nodes to choose");
  }
}

template <int D>
ImportedScene finished(Job& job, const Draft<D>& bodies) {
  std::string text = scene_text(bodies, job.options.units_per_meter);
  const Result<SceneFile> file = SceneFile::parse(text, job.path);
  // Whatever a world would refuse is found now, and not in the game.
  const Result<LoadedWorld<D>> loaded = file ? load_world<D>(*file) : Result<LoadedWorld<D>>(Error{file.error()});
  if (!loaded) throw Failure("its scene would not load" + loaded.error().substr(job.path.size()));
  return {*file, std::move(text), job.taken, job.skipped, job.warnings, job.sources};
}

}  // namespace

Result<ImportedScene> import_scene(std::string_view path, const ImportOptions& options) {
  return guarded<ImportedScene>(path, [&] {
    Job job(path, options);
    const std::string bytes = job.read(job.path);
    const std::string_view file_name = path.substr(path.find_last_of("/\\") + 1);
    const std::string stem(file_name.substr(0, file_name.rfind('.')));
    const Format format = format_of(lower_case(file_name.substr(stem.size())), bytes);
    check_options(options, format);
    if (format == Format::Map) return finished(job, import_map(job, bytes));
    return finished(job, import_model(job, format == Format::Obj ? parse_obj(bytes) : read_gltf(job, bytes), stem));
  });
}

Result<> ImportedScene::save(std::string_view path) const {
  return guarded<void>(path, [&] {
    for (const std::string& source : sources) {
      std::error_code ignored;
      if (std::filesystem::equivalent(native_path(path), native_path(source), ignored)) {
        throw Failure("the scene would replace a file that it was made from");
      }
    }
    replace_file(path, text);
    return Result<>();
  });
}

}  // namespace tumble::io
