// The container of a glTF file, its version and extensions, and where its buffers lie.
#include "import/gltf/file.hpp"

#include <algorithm>
#include <charconv>

#include "failure.hpp"
#include "import/bytes.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::gltf {
namespace {

/// The starts of the names of extensions that are understood, or that change no geometry.
constexpr std::string_view harmless_extensions[] = {
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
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
    if (name.ends_with("_compression")) {
      required.fail("its meshes are packed with " + excerpt(name) + "; export it without compression");
    }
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

const std::vector<Reader>& File::all(std::string_view section) {
  const auto [entry, added] = sections_.try_emplace(section);
  if (added) {
    for (const Reader item : Object(root()).items(section)) entry->second.push_back(item);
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
  } else if (extension(entry.value(), "EXT_meshopt_compression") ||
             extension(entry.value(), "KHR_meshopt_compression")) {
    entry.value().fail("its meshes are packed with meshopt; export it without compression");
  } else {
    entry.value().fail(R"(it has no "uri", and no binary chunk holds it)");
  }
  const Reader length = entry.at("byteLength");
  if (length.as<uint32_t>() > bytes.size()) length.fail("the buffer has only " + counted(bytes.size(), "byte"));
  return bytes.substr(0, length.as<uint32_t>());
}

std::optional<Reader> extension(const Reader& owner, std::string_view name) {
  const std::optional<Reader> extensions = Object(owner).find("extensions");
  return extensions ? Object(*extensions).find(name) : std::nullopt;
}

}  // namespace tumble::io::gltf
