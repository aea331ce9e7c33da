// Files and codecs, which JavaScript and its libraries serve.
#include "import/codecs/codecs.hpp"

#include <cstring>

#include "failure.hpp"
#include "host.hpp"
#include "import/element.hpp"
#include "text.hpp"

namespace tumble {
namespace {

/// Gives the size of the answer, or the complement of that of a fault's cause.
[[clang::import_name("ask")]] int ask_host(web::Request request, const char* bytes, size_t size, const size_t* numbers);
[[clang::import_name("collect")]] void collect_answer(char* into);

/// From `[offset, tag, text, attributes, ...children]`.
io::Element element_of(const io::Source& source, const io::json::Reader& list) {
  const auto items = list.items();
  auto item = items.begin();
  const auto next = [&] {
    const io::json::Reader value = *item;
    ++item;
    return value;
  };
  io::Element element{.source = &source, .at = next().as<uint32_t>()};
  element.tag = next().string();
  element.text = next().string();
  for (const io::json::Reader value : next().members()) element.attributes.emplace_back(value.key(), value.string());
  while (item != items.end()) element.children.push_back(element_of(source, next()));
  return element;
}

template <class T>
std::vector<T> numbers_in(std::string_view bytes) {
  std::vector<T> numbers(bytes.size() / sizeof(T));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return numbers;
}

}  // namespace

std::string web::ask(Request request, std::string_view bytes, std::initializer_list<size_t> numbers) {
  const int size = ask_host(request, bytes.data(), bytes.size(), numbers.begin());
  std::string answer(size_t(size < 0 ? ~size : size), '\0');
  collect_answer(answer.data());
  if (size < 0) throw io::Failure(answer);
  return answer;
}

namespace io {

using web::ask;
using web::Request;

std::string read_file(std::string_view path) { return ask(Request::File, path); }
std::string from_base64(std::string_view text) { return ask(Request::Base64, text); }
std::string from_deflate(std::string_view packed, size_t limit) { return ask(Request::Deflate, packed, {limit}); }
std::string from_zstd(std::string_view packed, size_t limit) { return ask(Request::Zstd, packed, {limit}); }

std::string from_meshopt(std::string_view packed, size_t count, size_t stride, MeshoptMode mode, MeshoptFilter filter) {
  return ask(Request::Meshopt, packed, {count, stride, size_t(mode), size_t(filter)});
}

DracoMesh from_draco(std::string_view packed, uint32_t position_id) {
  const std::string answer = ask(Request::Draco, packed, {position_id});
  const std::string_view arrays = std::string_view(answer).substr(4);
  const size_t position_bytes = little_endian(answer, 0);
  return {numbers_in<float>(arrays.substr(0, position_bytes)), numbers_in<uint32_t>(arrays.substr(position_bytes))};
}

void convert_xml(Source& source) {
  const json::Document tree = json::parse(ask(Request::Xml, source.xml, {json::max_depth - 2}));
  source.root = element_of(source, json::Reader(tree));
}

}  // namespace io
}  // namespace tumble
