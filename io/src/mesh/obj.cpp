// Reads OBJ files with tinyobjloader. That library reads a bad number as 0 and skips what it does not know, so the
// vertices and faces are screened first, which also gives each fault its line.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <sstream>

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

/// Copies the sound `v` and `f` statements of a text, less all that collision does not need.
class Screen {
 public:
  explicit Screen(std::string_view text) {
    std::string statement;
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      ++line_;
      statement += line;
      // A name or a Windows path may end in a backslash without going on.
      std::string_view rest = statement;
      const std::string_view keyword = take_word(rest);
      if (line.ends_with('\\') && is_among(keyword, {"v", "f", "fo"}) && !text.empty()) {
        statement.back() = ' ';
        continue;
      }
      take(keyword, rest);
      statement.clear();
    }
    if (highest_ == 0) throw Failure("there are no faces in it; is it an OBJ file?");
    line_ = line_of_highest_;
    if (highest_ > vertices_) fail_index(highest_);
  }

  [[nodiscard]] const std::string& kept() const { return kept_; }
  [[nodiscard]] size_t other_elements() const { return other_elements_; }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Failure("line " + std::to_string(line_) + ": " + cause);
  }

  [[noreturn]] void fail_index(int index) const {
    fail("there is no vertex " + std::to_string(index) + " among " + std::to_string(vertices_) + ", counted from 1");
  }

  void take(std::string_view keyword, std::string_view rest) {
    if (keyword == "v") return vertex(rest);
    if (is_among(keyword, {"f", "fo"})) return face(rest);
    if (is_among(keyword, {"p", "l", "curv", "surf"})) ++other_elements_;
    // Skipping a mistyped vertex would shift every index after it, and a mistyped face would leave a hole.
    if (keyword.find_first_of("vVfF") == 0 && !is_among(keyword, {"vt", "vn", "vp", "vc", "vw"})) {
      fail("unknown statement " + in_quotes(keyword));
    }
  }

  void vertex(std::string_view words) {
    kept_ += 'v';
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = take_word(words);
      if (word.empty()) fail("a vertex needs 3 numbers");
      const std::optional<double> number = real_in(word);
      if (!number) fail(in_quotes(word) + " is not a finite number");
      if (std::abs(*number) > std::numeric_limits<float>::max())
        fail(excerpt(word) + " is too large for a 32-bit float");
      kept_.append(" ").append(word);
    }
    kept_ += '\n';
    ++vertices_;
  }

  void face(std::string_view words) {
    kept_ += 'f';
    size_t corners = 0;
    for (std::string_view word = take_word(words); !word.empty(); word = take_word(words), ++corners) {
      int index = 0;
      if (!parse_index(word.substr(0, word.find('/')), index)) fail(in_quotes(word) + " is not a vertex index");
      if (index == 0 || index < -vertices_) fail_index(index);
      if (index < 0) index += vertices_ + 1;
      if (index > highest_) {
        highest_ = index;
        line_of_highest_ = line_;
      }
      kept_.append(" ").append(std::to_string(index));
    }
    if (corners < 3) fail("a face needs at least 3 corners");
    kept_ += '\n';
  }

  std::string kept_;
  size_t other_elements_ = 0;
  size_t line_ = 0;
  int vertices_ = 0;
  int highest_ = 0;  ///< Faces may come before their vertices, so it is checked at the end.
  size_t line_of_highest_ = 0;
};

struct Faces {
  Mesh mesh;
  std::vector<uint32_t> corners;
  std::vector<size_t> sizes;
};

}  // namespace

Mesh parse_obj(std::string_view bytes) {
  std::string converted;
  const Screen screen(as_utf8(bytes, converted));
  std::istringstream stream(screen.kept());

  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* context, float x, float y, float z, float /*w*/) {
    static_cast<Faces*>(context)->mesh.vertices.push_back({x, y, z});
  };
  callbacks.index_cb = [](void* context, tinyobj::index_t* indices, int count) {
    Faces& found = *static_cast<Faces*>(context);
    for (int i = 0; i < count; ++i) found.corners.push_back(uint32_t(indices[i].vertex_index - 1));
    found.sizes.push_back(size_t(count));
  };
  Faces faces{.mesh = {.other_elements = screen.other_elements()}};
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &faces, nullptr, nullptr, &error)) throw Failure(error);

  std::span<const uint32_t> rest = faces.corners;
  for (const size_t size : faces.sizes) {
    add_face(faces.mesh, rest.first(size));
    rest = rest.subspan(size);
  }
  return std::move(faces.mesh);
}

}  // namespace tumble::io
