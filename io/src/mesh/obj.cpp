// Reads the vertices, faces and names of OBJ files. tinyobjloader would take a bad number for 0, and name no line.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "failure.hpp"
#include "mesh/mesh.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

constexpr std::string_view blanks = " \t";

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Takes the first word off `text`; empty when there is none.
std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  text.remove_prefix(word.size());
  return word;
}

/// Takes a line off `text`, and gives it without its comment and its trailing blanks.
std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(std::min(text.size(), text.starts_with("\r\n") ? size_t{2} : size_t{1}));
  line = line.substr(0, line.find('#'));
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

bool parse_index(std::string_view word, int& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

class ObjReader {
 public:
  ObjFile read(std::string_view text) {
    std::string statement;
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      ++line_;
      statement += line;
      std::string_view rest = statement;
      const std::string_view keyword = take_word(rest);
      if (line.ends_with('\\') && goes_on(keyword, text)) {
        statement.back() = ' ';
        continue;
      }
      take(keyword, rest);
      statement.clear();
    }
    if (highest_ == 0) throw Failure("there are no faces in it; is it an OBJ file?");
    line_ = line_of_highest_;
    if (highest_ > vertex_count()) fail_index(highest_);
    add_faces();
    return std::move(file_);
  }

 private:
  struct Face {
    uint32_t size;
    uint32_t part;
  };

  /// A name or a Windows path may end in a backslash without going on, so there the next line decides.
  static bool goes_on(std::string_view keyword, std::string_view text) {
    if (text.empty()) return false;
    if (is_among(keyword, {"v", "f", "fo", "l", "p"})) return true;
    std::string_view next = take_line(text);
    return !is_among(take_word(next), {"", "v", "vt", "vn", "f", "fo", "o", "g", "s", "usemtl", "mtllib"});
  }

  [[nodiscard]] int vertex_count() const { return int(file_.vertices.size()); }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Failure("line " + std::to_string(line_) + ": " + cause);
  }

  [[noreturn]] void fail_index(int index) const {
    fail("there is no vertex " + std::to_string(index) + " among " + std::to_string(vertex_count()) +
         ", counted from 1");
  }

  void take(std::string_view keyword, std::string_view rest) {
    if (keyword == "v") return vertex(rest);
    if (is_among(keyword, {"f", "fo"})) return face(rest);
    if (is_among(keyword, {"p", "l", "curv", "surf"})) ++file_.other_elements;
    has_objects_ |= keyword == "o";
    if (keyword == "o" || (keyword == "g" && !has_objects_)) {
      std::string& name = file_.parts.emplace_back().name;
      for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest))
        name.append(name.empty() ? "" : " ").append(word);
    }
    // Skipping a mistyped vertex would shift every index after it, and a mistyped face would leave a hole.
    if (keyword.find_first_of("vVfF") == 0 && !is_among(keyword, {"vt", "vn", "vp", "vc", "vw"})) {
      fail("unknown statement " + in_quotes(keyword));
    }
  }

  void vertex(std::string_view words) {
    nd::Vec<3, double> point;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = take_word(words);
      if (word.empty()) fail("a vertex needs 3 numbers");
      const std::optional<double> number = real_in(word);
      if (!number) fail(in_quotes(word) + " is not a finite number");
      if (std::abs(*number) > std::numeric_limits<float>::max())
        fail(excerpt(word) + " is too large for a 32-bit float");
      point[axis] = *number;
    }
    file_.vertices.push_back(point);
  }

  void face(std::string_view words) {
    uint32_t size = 0;
    for (std::string_view word = take_word(words); !word.empty(); word = take_word(words), ++size) {
      int index = 0;
      if (!parse_index(word.substr(0, word.find('/')), index)) fail(in_quotes(word) + " is not a vertex index");
      if (index == 0 || index < -vertex_count()) fail_index(index);
      if (index < 0) index += vertex_count() + 1;
      if (index > highest_) {
        highest_ = index;
        line_of_highest_ = line_;
      }
      corners_.push_back(uint32_t(index - 1));
    }
    faces_.push_back({size, uint32_t(file_.parts.size() - 1)});
  }

  /// Faces may come before their vertices, so they are cut into triangles last.
  void add_faces() {
    std::span<const uint32_t> rest = corners_;
    size_t part = 0;
    const auto begin_parts = [&](size_t last) {
      while (part < last) file_.parts[++part].first_triangle = file_.triangles.size();
    };
    for (const Face& each : faces_) {
      begin_parts(each.part);
      // Some tools write a loose edge as a face.
      if (each.size < 3) ++file_.other_elements;
      if (each.size >= 3) add_face(file_, rest.first(each.size));
      rest = rest.subspan(each.size);
    }
    begin_parts(file_.parts.size() - 1);
    if (file_.triangles.empty()) throw Failure("none of its faces has 3 corners");
  }

  ObjFile file_;
  std::vector<uint32_t> corners_;
  std::vector<Face> faces_;
  bool has_objects_ = false;
  size_t line_ = 0;
  int highest_ = 0;
  size_t line_of_highest_ = 0;
};

}  // namespace

ObjFile obj_file_of(std::string_view bytes) {
  std::string converted;
  return ObjReader().read(as_utf8(bytes, converted));
}

}  // namespace tumble::io
