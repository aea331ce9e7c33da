// Fills a Document from the events of nlohmann-json's parser. No other file includes that slow header.
#include "json/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "failure.hpp"
#include "text.hpp"

namespace tumble::io::json {
namespace {

constexpr size_t max_values = 100'000'000;

/// The cause within a message such as "[json.exception.parse_error.101] parse error at line 1, column 2: cause".
std::string syntax_cause(std::string_view message, std::string_view token) {
  if (message.find("number overflow") != std::string_view::npos) return excerpt(token) + " is too large for a number";
  for (const std::string_view lead : {" - ", ": "}) {
    if (const size_t at = message.find(lead); at != std::string_view::npos) {
      message.remove_prefix(at + lead.size());
      break;
    }
  }
  // What was last read can be the rest of the file.
  return "not valid JSON: " + std::string(message.substr(0, message.find("; last read")));
}

class Builder {
 public:
  Builder(Document& document, std::string_view text) : document_(document), text_(text) {}

  bool null() {
    add(Kind::Null);
    return true;
  }
  bool boolean(bool value) {
    add(Kind::Boolean).whole = value ? 1 : 0;
    return true;
  }
  bool number_unsigned(uint64_t value) {
    add(Kind::Unsigned).whole = value;
    return true;
  }
  bool number_integer(int64_t value) {
    if (value == 0) return number_float(-0.0, {});
    add(Kind::Negative).negative = value;
    return true;
  }
  bool number_float(double value, const std::string& /*spelling*/) {
    add(Kind::Real).real = value;
    return true;
  }
  bool string(const std::string& value) {
    add(Kind::String).text = {uint32_t(document_.strings.size()), uint32_t(value.size())};
    document_.strings += value;
    return true;
  }
  bool key(const std::string& name) {
    const auto [entry, added] = key_indices_.try_emplace(name, uint32_t(document_.keys.size()));
    if (added) document_.keys.push_back(name);
    key_ = entry->second;
    return true;
  }
  bool start_array(size_t /*count*/) { return open(Kind::List); }
  bool start_object(size_t /*count*/) { return open(Kind::Object); }
  bool end_array() { return close(); }
  bool end_object() {
    const uint32_t object = open_.back();
    close();
    refuse_repeated_keys(object);
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }

  bool parse_error(size_t bytes_read, const std::string& token, const nlohmann::json::exception& error) {
    const size_t offset = std::min(std::max(bytes_read, size_t{1}) - 1, text_.size());
    std::string cause = syntax_cause(error.what(), token);
    const size_t before = text_.substr(0, offset).find_last_not_of(" \t\r\n");
    if (offset < text_.size() && (text_[offset] == ']' || text_[offset] == '}') && before != std::string_view::npos &&
        text_[before] == ',') {
      cause = "not valid JSON: remove the comma after the last item";
    }
    throw Failure(line_and_column(text_, offset) + ": " + cause);
  }

 private:
  Node& add(Kind kind) {
    if (document_.nodes.size() == max_values) throw Failure("it holds more than the limit of 100 million values");
    if (!open_.empty()) ++document_.nodes[open_.back()].items.count;
    Node& node = document_.nodes.emplace_back();
    node.kind = kind;
    node.key = key_;
    return node;
  }

  bool open(Kind kind) {
    const auto node = uint32_t(document_.nodes.size());
    add(kind).items = {0, UINT32_MAX};
    if (open_.size() == max_depth) {
      throw Failure(excerpt(document_.path(node)) + ": nested deeper than the limit of " + std::to_string(max_depth));
    }
    open_.push_back(node);
    return true;
  }

  bool close() {
    document_.nodes[open_.back()].items.end = uint32_t(document_.nodes.size());
    open_.pop_back();
    return true;
  }

  void refuse_repeated_keys(uint32_t object) {
    last_owners_.resize(document_.keys.size(), UINT32_MAX);
    for (uint32_t member = object + 1; member < document_.nodes.size(); member = document_.after(member)) {
      uint32_t& owner = last_owners_[document_.nodes[member].key];
      if (owner == object) throw Failure(document_.path(member) + ": the key is given twice");
      owner = object;
    }
  }

  Document& document_;
  std::string_view text_;
  std::vector<uint32_t> open_;
  std::unordered_map<std::string, uint32_t> key_indices_;
  std::vector<uint32_t> last_owners_;  ///< For each key, the last finished object that had it.
  uint32_t key_ = 0;
};

}  // namespace

std::string Document::path(uint32_t node) const {
  std::string text;
  for (uint32_t outer = 0; outer != node;) {
    uint32_t inner = outer + 1;
    size_t index = 0;
    for (; after(inner) <= node; inner = after(inner)) ++index;
    if (nodes[outer].kind == Kind::List) {
      text += '[' + std::to_string(index) + ']';
    } else {
      if (!text.empty()) text += '.';
      text += excerpt(keys[nodes[inner].key]);
    }
    outer = inner;
  }
  return text;
}

Document parse(std::string_view bytes) {
  if (bytes.size() > max_file_bytes) throw Failure("the text is larger than the limit of 1 GiB");
  std::string converted;
  const std::string_view text = as_utf8(bytes, converted);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw Failure("the file is empty");
  // The parser would take a zero byte for the end, and ignore what follows.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw Failure(line_and_column(text, zero) + ": not valid JSON: a zero byte; save the file as UTF-8 text");
  }

  Document document;
  Builder builder(document, text);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder, nlohmann::json::input_format_t::json,
                            /*strict=*/true, /*ignore_comments=*/true);
  return document;
}

}  // namespace tumble::io::json
