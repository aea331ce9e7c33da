// Paths and text where there is no file system, for the parts that read files.
#include <algorithm>

#include "failure.hpp"
#include "text.hpp"

namespace tumble {

std::string io::find_beside(std::string_view owner, std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos) throw Failure(in_quotes(name) + " is not a file name");
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return path.starts_with('/') ? path : std::string(owner.substr(0, owner.find_last_of("/\\") + 1)) + path;
}

}  // namespace tumble

// The C++ library is built without exceptions, and would abort on bad UTF-16.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl58-cpp)
void std::__throw_runtime_error(const char* cause) { throw std::runtime_error(cause); }
