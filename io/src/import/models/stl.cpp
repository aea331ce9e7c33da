// STL files, as text or binary.
#include <algorithm>
#include <bit>

#include "failure.hpp"
#include "import/formats.hpp"
#include "import/models/model.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

constexpr size_t stl_header_size = 84, stl_facet_size = 50;

void add_last_three(Mesh& mesh) {
  if (mesh.triangles.size() == max_triangles) throw Failure("it is over the limit of 10 million triangles");
  const auto end = uint32_t(mesh.vertices.size());
  mesh.triangles.push_back({end - 3, end - 2, end - 1});
}

ModelNode node_of(std::string name, Mesh mesh) {
  return {std::move(name), {}, {{std::make_shared<Mesh>(std::move(mesh)), {}}}};
}

std::vector<ModelNode> read_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_size) throw Failure("this is no STL text, and is too short for the binary form");
  const size_t room = (bytes.size() - stl_header_size) / stl_facet_size, given = little_endian(bytes, 80);
  if (given > room) {
    throw Failure("byte " + std::to_string(bytes.size()) + ": the file is cut short: it should have " +
                  counted(given, "triangle"));
  }
  Mesh mesh;
  // A program that streams its output leaves the count at 0.
  for (size_t facet = 0; facet < (given > 0 ? given : room); ++facet) {
    for (size_t number = 0; number < 9; ++number) {
      const size_t at = stl_header_size + facet * stl_facet_size + 12 + 4 * number;
      const auto value = std::bit_cast<float>(little_endian(bytes, at));
      if (!std::isfinite(value)) throw Failure("byte " + std::to_string(at) + ": a vertex is not finite");
      (number % 3 == 0 ? mesh.vertices.emplace_back() : mesh.vertices.back())[int(number % 3)] = value;
    }
    add_last_three(mesh);
  }
  return {node_of("", std::move(mesh))};
}

class StlText {
 public:
  explicit StlText(std::string_view text) : text_(text) {}

  std::vector<ModelNode> read() {
    std::vector<ModelNode> nodes;
    for (std::string word = next(); !word.empty(); word = next()) {
      if (word != "solid") fail_expecting("\"solid\"");
      const std::string name(rest_of_line());
      Mesh mesh;
      // The last line is often missing.
      while (word = next(), !word.empty() && word != "endsolid" && word != "end") read_facet(word, mesh);
      rest_of_line();
      if (!mesh.triangles.empty()) nodes.push_back(node_of(name, std::move(mesh)));
    }
    return nodes;
  }

 private:
  /// The next word in lower case; empty at the end.
  std::string next() {
    constexpr std::string_view blanks(" \t\r\n\x1a\0", 6);
    start_ = std::min(text_.find_first_not_of(blanks, end_), text_.size());
    end_ = std::min(text_.find_first_of(blanks, start_), text_.size());
    return lower_case(text_.substr(start_, end_ - start_));
  }

  std::string_view rest_of_line() {
    start_ = std::exchange(end_, std::min(text_.find_first_of("\r\n", end_), text_.size()));
    return without_blanks(text_.substr(start_, end_ - start_));
  }

  [[noreturn]] void fail_expecting(const std::string& wanted) const {
    const std::string found = start_ == end_ ? "the end of the file" : in_quotes(text_.substr(start_, end_ - start_));
    throw Failure(line_and_column(text_, start_) + ": expected " + wanted + ", found " + found);
  }

  void expect(const std::string& word) {
    if (next() != word) fail_expecting(in_quotes(word));
  }

  void read_facet(const std::string& first, Mesh& mesh) {
    if (first != "facet") fail_expecting(R"("facet" or "endsolid")");
    // The normal is not needed, and may be absent or no number.
    for (int skipped = 0; next() != "outer"; ++skipped) {
      if (skipped == 4) fail_expecting("\"outer\"");
    }
    expect("loop");
    for (int corner = 0; corner < 3; ++corner) {
      expect("vertex");
      Point<3>& vertex = mesh.vertices.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> number = real_in(next());
        if (!number) fail_expecting("a number");
        vertex[axis] = *number;
      }
    }
    expect("endloop");
    expect("endfacet");
    add_last_three(mesh);
  }

  std::string_view text_;
  size_t start_ = 0;  ///< Of the last word.
  size_t end_ = 0;
};

}  // namespace

Draft<3> import_stl(Job& job, std::string_view bytes) {
  // A binary header may begin with "solid" too, but the highest byte of its count is none that a text has.
  const bool wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  std::string converted;
  const bool counts = !wide && bytes.size() >= stl_header_size && bytes[83] == 0;
  const std::string_view text = counts ? "" : as_utf8(bytes, converted);
  const bool is_text = lower_case(without_blanks(text).substr(0, 5)) == "solid";
  std::vector<ModelNode> nodes = is_text ? StlText(text).read() : read_binary_stl(bytes);
  if (nodes.empty() || nodes[0].pieces[0].mesh->triangles.empty()) throw Failure("it has no triangles");
  std::erase_if(nodes, [&](const ModelNode& node) { return !job.admits(job.pick(node.name, Pick::Unnamed)); });
  job.check_picks("solid");
  return import_nodes(job, std::move(nodes));
}

}  // namespace tumble::io
