// Text files as editors save them, and pieces of them as messages show them. All strings and paths are UTF-8.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tumble::io {

inline constexpr size_t max_file_bytes = size_t{1} << 30;

/// The bytes of a file. Throws a `Failure` if it cannot be read or is too large.
std::string read_file(std::string_view path);

/// The path of a file that `owner` mentions as `name`, with either kind of slash. Throws a `Failure` if it is
/// something that could block, such as a pipe.
std::string find_beside(std::string_view owner, std::string_view name);

/// The text without a byte-order mark. UTF-16 is converted into `storage`.
std::string_view as_utf8(std::string_view bytes, std::string& storage);

/// The finite number that the whole of a text spells, in any locale.
std::optional<double> real_in(std::string_view text);

/// "line 3, column 14" for the byte at `offset`.
std::string line_and_column(std::string_view text, size_t offset);

/// The text cut to a readable length, without control characters.
std::string excerpt(std::string_view text);

/// An excerpt in double quotes.
std::string in_quotes(std::string_view text);

}  // namespace tumble::io
