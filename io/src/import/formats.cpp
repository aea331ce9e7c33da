// Which format a file has, whether the options suit it, and which importer takes it.
#include "import/formats.hpp"

#include "failure.hpp"
#include "import/strings.hpp"
#include "json/reader.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

constexpr size_t max_pixels = size_t{1} << 25;

/// The contents decide where they can, since several formats go by ".json" and ".xml".
Format format_of(const std::string& path, std::string_view bytes) {
  const auto is_named = [&](const char* pattern) { return fits(pattern, path); };
  if (bytes.empty()) throw Failure("the file is empty");
  if (bytes.starts_with("glTF") || is_named("*.glb") || is_named("*.gltf")) return Format::Gltf;
  if (bytes.starts_with("\x89PNG") || is_named("*.png")) return Format::Png;
  if (is_named("*.obj")) return Format::Obj;
  if (is_named("*.stl")) return Format::Stl;
  if (is_named("*.svg") || is_named("*.svgz")) return Format::Svg;
  if (is_named("*.ldtk") || is_named("*.ldtkl")) return Format::Ldtk;
  std::string converted;
  const std::string_view text = without_blanks(as_utf8(bytes, converted));
  if (text.empty()) throw Failure("the file is empty");
  if (text[0] == '<' || is_named("*.tmx") || is_named("*.tmj")) return Format::Tiled;
  if (text[0] != '{' && !is_named("*.json"))
    throw Failure("its format is none of Tiled, LDtk, OBJ, STL, glTF, SVG and PNG");
  const json::Document document = json::parse(text);
  json::Object root{json::Reader(document)};
  if (root.find("tumble")) throw Failure("this is a scene file already");
  return root.find("asset") ? Format::Gltf : root.find("defs") ? Format::Ldtk : Format::Tiled;
}

void check_options(const ImportOptions& options, Format format) {
  const auto in_range = [](double number) { return number >= 1e-9 && number <= 1e9; };
  if (!in_range(options.scale.value_or(1))) throw Failure("the scale must be from 1e-9 to 1e9");
  if (!in_range(options.units_per_meter)) throw Failure("the units per metre must be from 1e-9 to 1e9");
  if (!in_range(options.pixels_per_meter.value_or(1))) throw Failure("the pixels per metre must be from 1e-9 to 1e9");
  if (!in_range(options.height.value_or(1))) throw Failure("the height must be from 1e-9 to 1e9");
  if (options.simplify != 0 && !in_range(options.simplify.value_or(1))) throw Failure("simplify must be from 0 to 1e9");

  const bool map = format <= Format::Ldtk, drawing = format >= Format::Svg, model = !map && !drawing;
  const auto refuse = [&](bool given, bool fits, const std::string& what) {
    if (given && !fits)
      throw Failure(what + ", and this is " +
                    (map                     ? "a map"
                     : model                 ? "a model"
                     : format == Format::Png ? "an image"
                                             : "a drawing"));
  };
  if (options.shape == ImportShape::Ragdoll && (format != Format::Gltf || options.body_type))
    throw Failure(format != Format::Gltf ? "a ragdoll needs the skin of a glTF file" : "a ragdoll takes no body type");
  const bool flat = options.shape == ImportShape::Outline || options.shape == ImportShape::Heightfield;
  refuse(options.body_type.has_value(), !map, "the body type is an option for models, drawings and images");
  refuse(flat || options.height, format == Format::Png, "outlines, heightfields and a height are for images");
  refuse(options.shape == ImportShape::Hull, model || format == Format::Png, "a hull is for models and images");
  refuse(options.z_up || (options.shape && !flat && options.shape != ImportShape::Hull), model,
         "meshes, parts and Z up are for models");
  refuse(options.simplify.has_value(), drawing, "simplify is an option for drawings and images");
  refuse(options.tiles != ImportTiles::Auto || !options.rules.empty(), map, "tiles and rules are options for maps");
  refuse(!options.project.empty(), map, "a project is an option for maps");
  refuse(!options.layers.empty() || !options.skip.empty(), format != Format::Png,
         "only layers and nodes can be chosen");
}

/// An image that is opaque all over has no outline, so it holds heights.
bool holds_heights(const Image& image, const ImportOptions& options) {
  if (options.shape || options.height)
    return options.shape.value_or(ImportShape::Heightfield) == ImportShape::Heightfield;
  for (size_t alpha = 1; alpha < image.grey_and_alpha.size(); alpha += 2) {
    if (image.grey_and_alpha[alpha] != 0xffff) return false;
  }
  return true;
}

}  // namespace

Input open_input(Job& job) {
  Input input{.bytes = job.read(job.path)};
  const Format format = input.format = format_of(job.path, input.bytes);
  check_options(job.options, format);
  if (format == Format::Png) input.image = from_png(input.bytes, max_pixels);
  const bool spatial =
      format == Format::Png ? holds_heights(input.image, job.options) : format >= Format::Obj && format <= Format::Gltf;
  if (spatial && job.options.pixels_per_meter) throw Failure("pixels per metre are for 2D levels, and this is 3D");
  input.dimensions = spatial ? 3 : 2;
  return input;
}

template <>
Draft<2> import_input<2>(Job& job, const Input& input) {
  switch (input.format) {
    case Format::Tiled: return import_tiled(job, input.bytes);
    case Format::Ldtk: return import_ldtk(job, input.bytes);
    case Format::Svg: return import_svg(job, input.bytes);
    default: return import_sprite(job, input.image);
  }
}

template <>
Draft<3> import_input<3>(Job& job, const Input& input) {
  switch (input.format) {
    case Format::Obj: return import_obj(job, input.bytes);
    case Format::Stl: return import_stl(job, input.bytes);
    case Format::Gltf: return import_gltf(job, input.bytes);
    default: return import_heights(job, input.image);
  }
}

}  // namespace tumble::io
