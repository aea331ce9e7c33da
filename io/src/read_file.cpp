// The functions of text.hpp that need a file system. The web package has its own.
#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "failure.hpp"
#include "native_path.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

namespace fs = std::filesystem;

}  // namespace

std::string read_file(std::string_view path) {
  const fs::path native = native_path(path);
  const auto check_size = [](uintmax_t size) {
    if (size > max_file_bytes) throw Failure("the file is larger than the limit of 1 GiB");
  };
  std::error_code error;
  if (fs::is_directory(native, error)) throw Failure("this is a folder, not a file");
  std::ifstream file(native, std::ios::binary);
  if (!file) throw Failure("cannot open the file: " + std::generic_category().message(errno));

  std::string bytes;
  if (const uintmax_t size = fs::file_size(native, error); !error) {
    check_size(size);
    bytes.reserve(size_t(size));
  }
  // A pipe has no size, so the limit is also checked along the way.
  std::string block(size_t{1} << 16, '\0');
  while (file.read(block.data(), std::streamsize(block.size())).gcount() > 0) {
    check_size(bytes.size() + size_t(file.gcount()));
    bytes.append(block, 0, size_t(file.gcount()));
  }
  if (file.bad()) throw Failure("cannot read the file");
  return bytes;
}

std::string find_beside(std::string_view owner, std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos) throw Failure(in_quotes(name) + " is not a file name");
  std::string portable(name);
  std::replace(portable.begin(), portable.end(), '\\', '/');
  const fs::path path = native_path(owner).parent_path() / native_path(portable);
  std::error_code error;
  if (fs::is_other(path, error)) throw Failure(in_quotes(name) + " is not an ordinary file");
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace tumble::io
