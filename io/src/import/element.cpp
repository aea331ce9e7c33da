// Typed reading of the attributes of elements.
#include "import/element.hpp"

#include <algorithm>

#include "failure.hpp"
#include "import/strings.hpp"
#include "json/writer.hpp"
#include "text.hpp"

namespace tumble::io {

std::string Element::place() const {
  std::string place = source->xml.empty() ? source->document.path(uint32_t(at)) : line_and_column(source->xml, at);
  if (source->name.empty()) return place;
  return place.empty() ? source->name : source->name + ": " + place;
}

void Element::fail(const std::string& cause) const {
  const std::string where = place();
  throw Failure(where.empty() ? cause : where + ": " + cause);
}

void Element::fail_expecting(std::string_view key, const std::string& wanted) const {
  fail(std::string(key) + ": expected " + wanted + ", found " + (has(key) ? in_quotes(string(key)) : "nothing"));
}

const Element* Element::child(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Element::tag);
  return found == children.end() ? nullptr : &*found;
}

std::string_view Element::string(std::string_view key) const {
  for (const auto& [name, value] : attributes) {
    if (name == key) return value;
  }
  return {};
}

bool Element::flag(std::string_view key, bool usual) const {
  const std::optional<bool> value = has(key) ? flag_in(string(key)) : usual;
  if (!value) fail_expecting(key, "0 or 1");
  return *value;
}

double Element::number(std::string_view key, double usual) const {
  const std::optional<double> value = has(key) ? number_in(string(key)) : usual;
  if (!value) fail_expecting(key, "a number");
  if (std::abs(*value) > 1e9) fail_expecting(key, "a number within a billion of 0");
  return *value;
}

int64_t Element::whole(std::string_view key, int64_t lowest, int64_t highest, std::optional<int64_t> usual) const {
  if (!has(key) && usual) return *usual;
  const std::optional<double> value = number_in(string(key));
  if (!value || *value != std::floor(*value) || *value < double(lowest) || *value > double(highest)) {
    fail_expecting(key, "a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest));
  }
  return int64_t(*value);
}

Element element_at(const Source& source, const json::Reader& value, std::string_view tag) {
  return {.source = &source, .at = size_t(&value.node() - source.document.nodes.data()), .tag = std::string(tag)};
}

std::string spelling(const json::Reader& value) {
  using json::Kind;
  switch (value.node().kind) {
    case Kind::Null: return {};
    case Kind::String: return value.as<std::string>();
    case Kind::Boolean: return value.as<bool>() ? "true" : "false";
    case Kind::Unsigned: return std::to_string(value.node().whole);
    case Kind::List: return "[...]";
    case Kind::Object: return "{...}";
    default: return json::Writer().value(value.as<double>()).text();
  }
}

}  // namespace tumble::io
