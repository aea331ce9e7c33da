// The container of a glTF file, its version and extensions, and where its buffers lie.
#include "import/gltf/file.hpp"

#include <algorithm>
#include <charconv>

#include "failure.hpp"
#include "import/codecs/codecs.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::gltf {
namespace {

/// The starts of the names of extensions that are understood, or that change no geometry.
constexpr std::string_view harmless_extensions[] = {
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "OMI_physics_",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_techniques_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
    "KHR_node_",
    "KHR_interactivity",
    "KHR_xmp",
};

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

Chunks split_glb(std::string_view bytes) {
  constexpr size_t header_size = 12, chunk_header_size = 8;
  const auto fail = [](size_t at, const std::string& cause) {
    throw Failure("byte " + std::to_string(at) + ": " + cause);
  };
  if (bytes.size() < header_size + chunk_header_size) fail(bytes.size(), "the file ends within its header");
  if (const uint32_t version = little_endian(bytes, 4); version != 2) {
    fail(4, "this is GLB version " + std::to_string(version) + ", and only version 2 can be read");
  }
  const size_t size = little_endian(bytes, 8);
  if (size > bytes.size()) fail(bytes.size(), "the file is cut short: it should have " + counted(size, "byte"));

  Chunks chunks;
  size_t at = header_size;
  do {
    const size_t length = little_endian(bytes, at), start = at + chunk_header_size;
    if (start > size || length > size - start) fail(at, "the chunk runs past the end of the file");
    const std::string_view type = bytes.substr(at + 4, 4), content = bytes.substr(start, length);
    if (at == header_size) {
      if (type != "JSON") fail(at, "the first chunk is not JSON");
      // Some exporters pad it with zeros in place of spaces.
      chunks.json = content.substr(0, content.find_last_not_of('\0') + 1);
    } else if (type == std::string_view("BIN\0", 4) && !chunks.binary) {
      chunks.binary = content;
    }
    at = start + length;
  } while (at + chunk_header_size <= size);
  return chunks;
}

void check_requirements(Object root) {
  Object asset(root.at("asset"));
  const Reader version = asset.find("minVersion").value_or(asset.at("version"));
  if (!version.string().starts_with("2.") && version.string() != "2") {
    version.fail("this is glTF " + excerpt(version.string()) + ", and only glTF 2 can be read");
  }
  for (const Reader required : root.items("extensionsRequired")) {
    const std::string_view name = required.string();
    if (std::ranges::any_of(harmless_extensions, [&](std::string_view it) { return name.starts_with(it); })) continue;
    required.fail("it needs the extension " + excerpt(name) + ", which is not supported");
  }
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = 0;
    const char* digits = uri.data() + at + 1;
    const bool escape =
        uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += escape ? char(byte) : uri[at];
    if (escape) at += 2;
  }
  return text;
}

std::string bytes_at(Job& job, const Reader& source) {
  const std::string_view uri = source.string();
  const bool embedded = lower_case(uri.substr(0, 5)) == "data:";
  const Result<std::string> bytes = guarded<std::string>(embedded ? "its data" : excerpt(uri), [&] {
    if (!embedded) {
      if (uri.find("://") != std::string_view::npos) throw Failure("only files and embedded data can be read");
      return job.read(find_beside(job.path, percent_decoded(uri)));
    }
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos) throw Failure("no comma follows the media type");
    const std::string data = percent_decoded(uri.substr(comma + 1));
    return lower_case(uri.substr(0, comma)).ends_with(";base64") ? from_base64(data) : data;
  });
  if (!bytes) source.fail(bytes.error());
  return *bytes;
}

}  // namespace

File::File(Job& job, std::string_view bytes) : job_(job) {
  const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes};
  binary_chunk_ = chunks.binary;
  document_ = json::parse(chunks.json);
  check_requirements(Object(root()));
}

const std::vector<Reader>& File::all(std::string_view section, std::string_view family) {
  const auto [entry, added] = sections_.try_emplace({family, section});
  if (const std::optional<Reader> owner = !added ? std::nullopt : family.empty() ? root() : extension(root(), family)) {
    for (const Reader item : Object(*owner).items(section)) entry->second.push_back(item);
  }
  return entry->second;
}

uint32_t File::position(std::string_view section, const Reader& index) {
  const auto number = index.as<uint32_t>();
  if (const size_t count = all(section).size(); number >= count) {
    index.fail("there is no entry " + std::to_string(number) + " among the " + std::to_string(count) + " of " +
               in_quotes(section));
  }
  return number;
}

std::string_view File::buffer(const Reader& index) {
  const uint32_t number = position("buffers", index);
  Object entry(all("buffers")[number]);
  std::string_view bytes;
  if (const std::optional<Reader> uri = entry.find("uri")) {
    if (!buffers_.contains(number)) buffers_[number] = bytes_at(job_, *uri);
    bytes = buffers_[number];
  } else if (number == 0 && binary_chunk_) {
    bytes = *binary_chunk_;
  } else {
    entry.value().fail(R"(it has no "uri", and no binary chunk holds it)");
  }
  const Reader length = entry.at("byteLength");
  if (length.as<uint32_t>() > bytes.size()) length.fail("the buffer has only " + counted(bytes.size(), "byte"));
  return bytes.substr(0, length.as<uint32_t>());
}

std::string_view File::range_of(const Reader& owner) {
  Object range(owner);
  const std::string_view bytes = buffer(range.at("buffer"));
  uint32_t offset = 0;
  range.read("byteOffset", offset);
  const auto size = range.get<uint32_t>("byteLength");
  if (uint64_t{offset} + size > bytes.size())
    owner.fail("it runs past the end of its buffer of " + counted(bytes.size(), "byte"));
  return bytes.substr(offset, size);
}

std::string File::unpack_meshopt(const Reader& packing) {
  using enum MeshoptMode;
  using enum MeshoptFilter;
  constexpr json::Choice<MeshoptMode> modes[] = {
      {"ATTRIBUTES", Attributes}, {"TRIANGLES", Triangles}, {"INDICES", Indices}};
  constexpr json::Choice<MeshoptFilter> filters[] = {
      {"NONE", None}, {"OCTAHEDRAL", Octahedral}, {"QUATERNION", Quaternion}, {"EXPONENTIAL", Exponential}};
  Object fields(packing);
  const MeshoptMode mode = fields.at("mode").choose(modes);
  const MeshoptFilter filter = fields.find("filter") ? fields.at("filter").choose(filters) : None;
  const auto count = fields.get<uint32_t>("count"), stride = fields.get<uint32_t>("byteStride");
  const bool suits_mode = mode == Attributes ? stride % 4 == 0 && stride > 0 && stride <= 256
                                             : (stride == 2 || stride == 4) && filter == None;
  const bool suits_filter = filter == Quaternion ? stride == 8 : filter != Octahedral || stride <= 8;
  if (!suits_mode || !suits_filter) fields.at("byteStride").fail("it does not suit the mode and the filter");
  if (mode == Triangles && count % 3 != 0) fields.at("count").fail_expecting("a multiple of 3");
  const std::string_view packed = range_of(packing);
  // The format packs at most a thousand to one.
  const uint64_t size = uint64_t{count} * stride;
  unpacked_ += size;
  if (size / 1024 > packed.size() || unpacked_ > max_file_bytes)
    fields.at("count").fail("it is more than the data can hold, or over the limit of 1 GiB");
  try {
    return from_meshopt(packed, count, stride, mode, filter);
  } catch (const Failure& failure) {
    packing.fail(failure.what());
  }
}

std::string_view File::view(const Reader& index) {
  const uint32_t number = position("bufferViews", index);
  const Reader source = all("bufferViews")[number];
  std::optional<Reader> packing = extension(source, "EXT_meshopt_compression");
  if (!packing) packing = extension(source, "KHR_meshopt_compression");
  if (!packing) return range_of(source);
  if (!views_.contains(number)) views_[number] = unpack_meshopt(*packing);
  return views_[number];
}

std::optional<Reader> extension(const Reader& owner, std::string_view name) {
  const std::optional<Reader> extensions = Object(owner).find("extensions");
  return extensions ? Object(*extensions).find(name) : std::nullopt;
}

}  // namespace tumble::io::gltf
