// Writes a file so that, whatever fails, it has either all of its old bytes or all of the new.
#pragma once

#include <string_view>

namespace tumble::io {

/// Throws a `Failure` if it cannot. A device or a pipe is simply written to.
void replace_file(std::string_view path, std::string_view bytes);

}  // namespace tumble::io
