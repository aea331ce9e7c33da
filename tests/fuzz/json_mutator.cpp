#include "fuzz/json_mutator.hpp"

#include <algorithm>
#include <string_view>

namespace tumble::fuzz {
namespace {

constexpr std::string_view extreme_numbers[] = {"0",
                                                "-0.0",
                                                "-1",
                                                "1",
                                                "2",
                                                "0.5",
                                                "1e-3",
                                                "1e-6",
                                                "1e-9",
                                                "1e-15",
                                                "1e-30",
                                                "1e-44",
                                                "255",
                                                "1e3",
                                                "1e5",
                                                "1e7",
                                                "-1e7",
                                                "1e10",
                                                "9e14",
                                                "-9e14",
                                                "3e38",
                                                "1e300",
                                                "2147483647",
                                                "4294967296",
                                                "4294967297",
                                                "8589934593",
                                                "18446744069414584321",
                                                "18446744073709551615"};
constexpr std::string_view other_values[] = {"null", "true", "false", "[]", "{}", R"("")", R"("\u0000")", R"("é")"};

/// An item of a list, or a member of an object with its key.
struct Item {
  size_t begin = 0, value = 0, end = 0;
};

/// The first that begins after `place`. In a damaged text it is any stretch.
Item item_after(std::string_view text, size_t place) {
  const size_t before = text.find_first_of("[{,", place);
  if (before == std::string_view::npos) return {};
  Item item{before + 1, before + 1, before + 1};
  for (int depth = 0; item.end < text.size(); ++item.end) {
    const char next = text[item.end];
    if (depth == 0 && (next == ',' || next == ']' || next == '}')) break;
    if (depth == 0 && next == ':') item.value = item.end + 1;
    depth += next == '[' || next == '{' ? 1 : next == ']' || next == '}' ? -1 : 0;
  }
  return item;
}

std::string_view key_of(std::string_view text, const Item& item) {
  const std::string_view key = text.substr(item.begin, item.value - item.begin);
  return key.substr(std::min(key.find('"'), key.size()));
}

void replace_number(std::string& text, play::Dice& dice) {
  const size_t digit = text.find_first_of("0123456789", dice.below(text.size()));
  if (digit == std::string::npos) return;
  constexpr std::string_view numeral = "0123456789.-e";
  const size_t begin = text.find_last_not_of(numeral, digit) + 1, end = text.find_first_not_of(numeral, digit);
  const bool extreme = dice.below(3) > 0;
  text.replace(begin, end - begin,
               extreme ? std::string(extreme_numbers[dice.below(std::size(extreme_numbers))])
                       : std::to_string(int(dice.below(12)) - 3));
}

}  // namespace

std::string mutate_json(std::string text, const std::vector<std::string>& donors, play::Dice& dice) {
  const size_t kind = dice.below(16);
  if (kind < 6) {
    replace_number(text, dice);
    return text;
  }
  const Item item = item_after(text, dice.below(text.size()));
  if (kind == 6)
    return text.replace(item.value, item.end - item.value, other_values[dice.below(std::size(other_values))]);
  if (kind == 7) return text.insert(item.begin, text.substr(item.begin, item.end - item.begin) + ',');
  if (kind < 11 && item.begin > 0) {
    if (text[item.begin - 1] == ',') return text.erase(item.begin - 1, item.end - item.begin + 1);
    return text.erase(item.begin, item.end - item.begin + (text[item.end] == ',' ? 1 : 0));
  }
  // What has the same key elsewhere probably fits here, and so does the member that follows it.
  const std::string key(key_of(text, item));
  const std::string_view donor = kind == 11 ? text : donors[dice.below(donors.size())];
  for (int tries = 0; tries < 64 && !key.empty(); ++tries) {
    const Item other = item_after(donor, dice.below(donor.size()));
    if (key_of(donor, other) != key) continue;
    if (kind < 14)
      return text.replace(item.value, item.end - item.value,
                          std::string(donor.substr(other.value, other.end - other.value)));
    const std::string_view rest = donor.substr(other.end, 1) == "," ? donor.substr(other.end) : "";
    return text.insert(item.end, rest.substr(0, item_after(rest, 0).end));
  }
  replace_number(text, dice);
  return text;
}

}  // namespace tumble::fuzz
