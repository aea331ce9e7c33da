// The bytes go to a new file beside the old one, reach the disk, and only then take its name.
#include "replace_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "failure.hpp"
#include "native_path.hpp"

namespace tumble::io {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

#ifdef _WIN32
File open_file(const fs::path& path, const char* mode) {
  std::FILE* file = nullptr;
  _wfopen_s(&file, path.c_str(), fs::path(mode).c_str());
  return File(file);
}
bool reach_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
File open_file(const fs::path& path, const char* mode) { return File(std::fopen(path.c_str(), mode)); }
// Some file systems cannot promise it.
bool reach_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP; }
#endif

[[noreturn]] void fail(const std::error_code& cause = {errno, std::generic_category()}) {
  throw Failure("cannot write the file: " + cause.message());
}

void write_and_close(File file, std::string_view bytes, bool durably) {
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) fail();
  if (std::fflush(file.get()) != 0 || (durably && !reach_disk(file.get()))) fail();
  if (std::fclose(file.release()) != 0) fail();
}

/// Makes a file that nobody else has, in the folder of `target`, and sets `draft` to its path.
File open_draft(const fs::path& target, fs::path& draft) {
  for (int attempt = 0; attempt < 10'000; ++attempt) {
    draft = target.parent_path() / (".tumble-" + std::to_string(attempt) + ".part");
    if (File file = open_file(draft, "wbx")) return file;
    if (errno != EEXIST) break;
  }
  fail();
}

}  // namespace

void replace_file(std::string_view path, std::string_view bytes) {
  if (path.empty() || path.find('\0') != std::string_view::npos) throw Failure("this is not a file name");
  fs::path target = native_path(path);
  std::error_code error;
  const fs::file_status old = fs::status(target, error);
  if (fs::is_directory(old)) throw Failure("this is a folder, not a file");
  if (fs::is_other(old)) return write_and_close(open_file(target, "wb"), bytes, false);
  if (fs::exists(old)) {
    // A file that is read-only stays so, and a link goes on pointing to the file.
    if (!open_file(target, "r+b")) fail();
    if (fs::path real = fs::canonical(target, error); !error) target = std::move(real);
  }

  fs::path draft;
  File file = open_draft(target, draft);
  try {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    write_and_close(std::move(file), bytes, true);
    fs::rename(draft, target, error);
    if (error) fail(error);
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace tumble::io
