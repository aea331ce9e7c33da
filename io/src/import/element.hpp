// A file as a tree of elements. Maps in JSON are given the shape of TMX, so that one reader serves them all.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "json/reader.hpp"

namespace tumble::io {

struct Source;

/// Whatever is wrong with a value throws a `Failure` that names its place.
struct Element {
  const Source* source = nullptr;
  size_t at = 0;  ///< The offset in an XML text, or the node of a JSON document.
  std::string tag;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Element> children;
  std::string text;

  /// The file, unless it is the map, and the place in it. It searches, so it is for messages only.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(const std::string& cause) const;

  /// The first child with this tag, or null.
  [[nodiscard]] const Element* child(std::string_view name) const;
  /// An attribute; empty if it is absent.
  [[nodiscard]] std::string_view string(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return !string(key).empty(); }
  [[nodiscard]] bool flag(std::string_view key, bool usual) const;
  [[nodiscard]] double number(std::string_view key, double usual = 0) const;
  /// A whole number in a range. Without `usual`, it must be there.
  [[nodiscard]] int64_t whole(std::string_view key, int64_t lowest, int64_t highest,
                              std::optional<int64_t> usual = {}) const;

  /// What the word stands for. If it is absent, that is the first choice.
  template <class T, size_t N>
  [[nodiscard]] T choose(std::string_view key, const json::Choice<T> (&choices)[N]) const {
    std::string names;
    for (const auto& [name, value] : choices) {
      if (!has(key) || name == string(key)) return value;
      names.append(names.empty() ? "one of " : ", ").append(name);
    }
    fail_expecting(key, names);
  }

 private:
  [[noreturn]] void fail_expecting(std::string_view key, const std::string& wanted) const;
};

struct Source {
  std::string path;
  std::string name;  ///< As messages show it. Empty for the map, whose name leads every message.
  std::string xml;
  json::Document document;
  Element root;
};

/// Fills `root` from `xml`.
void convert_xml(Source& source);

/// An element with no content, whose place is that of a value in the source's document.
Element element_at(const Source& source, const json::Reader& value, std::string_view tag);

/// A JSON value as the text of an attribute.
std::string spelling(const json::Reader& value);

}  // namespace tumble::io
