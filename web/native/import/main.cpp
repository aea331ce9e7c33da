// One import, with its options and its result as JSON.
#include "failure.hpp"
#include "host.hpp"
#include "import/formats.hpp"
#include "scene/words.hpp"

namespace tumble::io {
namespace {

constexpr int built_for = TUMBLE_DIMENSIONS;

template <class T>
void read_optional(json::Object& given, std::string_view key, std::optional<T>& value) {
  if (const auto member = given.find(key)) value = member->as<T>();
}

std::vector<std::string> names_in(json::Object& given, std::string_view key) {
  std::vector<std::string> names;
  for (const json::Reader name : given.items(key)) names.emplace_back(name.string());
  return names;
}

/// The keys are those of `ImportOptions` in src/entries/import.ts.
ImportOptions options_of(json::Object given) {
  ImportOptions options{.layers = names_in(given, "layers"), .skip = names_in(given, "skip")};
  read_optional(given, "scale", options.scale);
  given.read("unitsPerMeter", options.units_per_meter);
  read_optional(given, "pixelsPerMeter", options.pixels_per_meter);
  read_optional(given, "simplify", options.simplify);
  read_optional(given, "height", options.height);
  given.read("zUp", options.z_up);
  given.read("maxVertices", options.hull.max_vertices);
  given.read("maxParts", options.parts.max_parts);
  given.read("tolerance", options.parts.tolerance);
  if (const auto project = given.find("project")) options.project = project->string();
  if (const auto tiles = given.find("tiles")) options.tiles = tiles->choose(tile_modes);
  if (const auto shape = given.find("shape")) options.shape = shape->choose(import_shapes);
  if (const auto type = given.find("bodyType")) options.body_type = type->choose(body_types);
  for (const json::Reader item : given.items("rules")) {
    json::Object rule(item);
    const auto text = [&](std::string_view key) { return std::string(rule.at(key).string()); };
    options.rules.push_back({text("name"), text("property"), spelling(rule.at("value"))});
    rule.finish();
  }
  given.finish();
  return options;
}

void run() {
  const json::Document document = json::parse(web::ask(web::Request::Options));
  json::Object request{json::Reader(document)};
  const ImportOptions options = options_of(json::Object(request.at("options")));
  Job job(request.at("path").string(), options);
  const Input input = open_input(job);
  const std::string text =
      input.dimensions == built_for ? scene_text(import_input<built_for>(job, input), options) : "";
  // The lines may hold names in any encoding, which JSON could not carry.
  const std::vector<std::string>* lists[] = {&job.taken, &job.skipped, &job.warnings, &job.sources};
  for (size_t list = 0; list < std::size(lists); ++list) {
    for (const std::string& line : *lists[list]) web::ask(web::Request::Line, line, {list});
  }
  web::ask(web::Request::Finish, text, {size_t(input.dimensions)});
}

}  // namespace
}  // namespace tumble::io

[[clang::export_name("run")]] void run_import() {
  try {
    tumble::io::run();
  } catch (const std::exception& failure) {
    tumble::web::ask(tumble::web::Request::Finish, failure.what(), {0});
  }
}
