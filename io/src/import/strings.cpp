#include "import/strings.hpp"

#include <algorithm>

#include "text.hpp"

namespace tumble::io {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
  }
  return lower;
}

bool fits(std::string_view pattern, std::string_view name) {
  const std::string wanted = lower_case(pattern), text = lower_case(name);
  size_t star = wanted.find('*');
  if (star == std::string::npos) return wanted == text;
  if (!text.starts_with(wanted.substr(0, star))) return false;
  size_t used = star;
  for (size_t next = 0; (next = wanted.find('*', star + 1)) != std::string::npos; star = next) {
    const std::string piece = wanted.substr(star + 1, next - star - 1);
    used = text.find(piece, used);
    if (used == std::string::npos) return false;
    used += piece.size();
  }
  return text.substr(used).ends_with(wanted.substr(star + 1));
}

bool listed(std::string_view list, const std::string& word) { return list.find(' ' + word + ' ') != list.npos; }

std::vector<std::string> words_of(std::string_view name) {
  enum class Sort : uint8_t { Other, Digit, Lower, Upper };
  const auto sort_at = [&](size_t at) {
    const char letter = at < name.size() ? name[at] : ' ';
    if (letter >= '0' && letter <= '9') return Sort::Digit;
    return letter >= 'a' && letter <= 'z' ? Sort::Lower : letter >= 'A' && letter <= 'Z' ? Sort::Upper : Sort::Other;
  };
  std::vector<std::string> words;
  Sort before = Sort::Other;
  for (size_t at = 0; at < name.size(); before = sort_at(at++)) {
    const Sort sort = sort_at(at);
    if (sort == Sort::Other) continue;
    // The last of several capitals begins a word, as in "BGWalls", unless only a plural follows.
    const bool after_capitals = sort == Sort::Upper && sort_at(at + 1) == Sort::Lower && sort_at(at + 2) == Sort::Lower;
    if (after_capitals || (sort != before && (sort != Sort::Lower || before != Sort::Upper))) words.emplace_back();
    words.back() += lower_case(name.substr(at, 1));
  }
  return words;
}

std::string counted(size_t count, std::string_view thing) {
  return std::to_string(count) + ' ' + std::string(thing) + (count == 1 ? "" : "s");
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::optional<double> number_in(std::string_view text) { return real_in(without_blanks(text)); }

std::optional<bool> flag_in(std::string_view text) {
  const std::string word = lower_case(without_blanks(text));
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  return std::nullopt;
}

}  // namespace tumble::io
