// Short pieces of text: names, numbers and flags as level files spell them, and counts as an account does.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tumble::io {

/// The text with its ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// Whether a name fits a pattern, in which `*` stands for any text. Case does not count.
bool fits(std::string_view pattern, std::string_view name);

/// Whether a word is among those of a list that has a space before and after each.
bool listed(std::string_view list, const std::string& word);

/// "OneWay_platforms 2" gives one, way, platforms, 2.
std::vector<std::string> words_of(std::string_view name);

/// "1 tile", "3 tiles".
std::string counted(size_t count, std::string_view thing);

/// The text less the white space at its ends.
std::string_view without_blanks(std::string_view text);

/// The number that a text spells, if it is one and is finite. Blanks around it do not count.
std::optional<double> number_in(std::string_view text);

/// What "true", "yes", "1" and their opposites mean.
std::optional<bool> flag_in(std::string_view text);

}  // namespace tumble::io
