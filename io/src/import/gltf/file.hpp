// A glTF or GLB file: its JSON, and the numbers in its buffers. Only what is asked for is read and checked, so images,
// materials and animations do not matter.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/job.hpp"
#include "json/reader.hpp"

namespace tumble::io::gltf {

using json::Object;
using json::Reader;

class File {
 public:
  /// `bytes` must outlive it.
  File(Job& job, std::string_view bytes);

  [[nodiscard]] Reader root() const { return Reader(document_); }
  /// The entries of a list, such as "nodes", at the top or in one of the file's own extensions.
  const std::vector<Reader>& all(std::string_view section, std::string_view family = {});
  /// The position in a top-level list that `index` names.
  uint32_t position(std::string_view section, const Reader& index);
  Reader at(std::string_view section, const Reader& index) { return all(section)[position(section, index)]; }

  /// The components of all elements of the accessor that `index` names, which must have this `type`.
  std::vector<double> numbers(const Reader& index, std::string_view type);
  /// The bytes of the buffer view that `index` names, unpacked if they are packed with meshopt.
  std::string_view view(const Reader& index);

 private:
  struct Component;

  std::string_view buffer(const Reader& index);
  /// By the `buffer`, `byteOffset` and `byteLength` of `owner`.
  std::string_view range_of(const Reader& owner);
  std::string unpack_meshopt(const Reader& packing);
  /// Fills `numbers` with elements of `width` components, from the `bufferView` and `byteOffset` of `owner`.
  void unpack(const Reader& owner, const Component& component, size_t width, std::vector<double>& numbers);
  void apply_sparse(const Reader& sparse, const Component& component, size_t width, std::vector<double>& numbers);

  Job& job_;
  json::Document document_;
  std::optional<std::string_view> binary_chunk_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Reader>> sections_;
  std::map<uint32_t, std::string> buffers_;
  std::map<uint32_t, std::string> views_;
  uint64_t unpacked_ = 0;
  uint64_t numbers_read_ = 0;
};

/// An extension of an object, if it has it.
std::optional<Reader> extension(const Reader& owner, std::string_view name);

}  // namespace tumble::io::gltf
