// The numbers behind a glTF accessor: of any component type, interleaved, normalised or sparse.
#include <algorithm>
#include <bit>
#include <cmath>

#include "import/codecs/codecs.hpp"
#include "import/gltf/file.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::gltf {
namespace {

// A few bytes can name a huge accessor of zeros, or one accessor again and again.
constexpr uint64_t max_numbers_in_accessor = 32'000'000;
constexpr uint64_t max_numbers_in_file = 400'000'000;

size_t width_of(std::string_view type) { return type == "SCALAR" ? 1 : type == "VEC3" ? 3 : type == "VEC4" ? 4 : 16; }

}  // namespace

struct File::Component {
  explicit Component(Object owner) {
    const Reader type = owner.at("componentType");
    const auto code = type.as<uint32_t>();
    if (code < 5120 || code > 5126 || code == 5124) type.fail_expecting("5120, 5121, 5122, 5123, 5125 or 5126");
    size = code <= 5121 ? 1 : code <= 5123 ? 2 : 4;
    is_signed = code == 5120 || code == 5122;
    is_float = code == 5126;
    owner.read("normalized", normalized);
  }

  [[nodiscard]] double at(std::string_view bytes, size_t offset) const {
    const uint32_t bits = little_endian(bytes, offset, size);
    if (is_float) return std::bit_cast<float>(bits);
    const auto range = double(uint64_t{1} << (8 * size));
    const double number = is_signed && bits >= range / 2 ? bits - range : bits;
    return normalized ? std::max(number / ((is_signed ? range / 2 : range) - 1), -1.0) : number;
  }

  size_t size = 0;
  bool is_signed = false;
  bool is_float = false;
  bool normalized = false;
};

void File::unpack(const Reader& owner, const Component& component, size_t width, std::vector<double>& numbers) {
  Object source(owner);
  Object view(at("bufferViews", source.at("bufferView")));
  const std::string_view bytes = this->view(source.at("bufferView"));
  uint32_t offset = 0, stride = 0;
  view.read("byteStride", stride);
  source.read("byteOffset", offset);

  const uint64_t count = numbers.size() / width, element_size = width * component.size;
  if (stride == 0) stride = uint32_t(element_size);
  if (stride < element_size) view.at("byteStride").fail("an element takes " + counted(element_size, "byte"));
  if (count > 0 && offset + (count - 1) * stride + element_size > bytes.size()) {
    owner.fail("with " + counted(count, "element") + " it runs past the end of its view of " +
               counted(bytes.size(), "byte"));
  }
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = component.at(bytes, offset + i / width * stride + i % width * component.size);
    if (!std::isfinite(numbers[i])) owner.fail("element " + std::to_string(i / width) + " is not a finite number");
  }
}

void File::apply_sparse(const Reader& sparse, const Component& component, size_t width, std::vector<double>& numbers) {
  Object changes(sparse);
  const size_t count = changes.get<uint32_t>("count"), elements = numbers.size() / width;
  if (count > elements) changes.at("count").fail("the accessor has only " + counted(elements, "element"));
  const Reader index_source = changes.at("indices");
  std::vector<double> indices(count), values(count * width);
  unpack(index_source, Component(Object(index_source)), 1, indices);
  unpack(changes.at("values"), component, width, values);
  for (size_t i = 0; i < count; ++i) {
    if (indices[i] < 0 || indices[i] >= double(elements)) {
      index_source.fail("index " + std::to_string(i) + " lies beyond the accessor's " + counted(elements, "element"));
    }
    std::copy_n(&values[i * width], width, &numbers[size_t(indices[i]) * width]);
  }
}

std::vector<double> File::numbers(const Reader& index, std::string_view type) {
  Object accessor(at("accessors", index));
  if (const Reader given = accessor.at("type"); given.string() != type) given.fail_expecting(in_quotes(type));
  const size_t width = width_of(type);
  const uint64_t total = uint64_t{accessor.get<uint32_t>("count")} * width;
  if (total > max_numbers_in_accessor) accessor.at("count").fail("it is over the limit of 32 million numbers");
  numbers_read_ += total;
  if (numbers_read_ > max_numbers_in_file) index.fail("the scene is over the limit of 400 million numbers");

  const Component component(accessor);
  std::vector<double> result(total);
  if (accessor.find("bufferView")) unpack(accessor.value(), component, width, result);
  if (const std::optional<Reader> sparse = accessor.find("sparse")) apply_sparse(*sparse, component, width, result);
  return result;
}

}  // namespace tumble::io::gltf
