// The file of `tumble run --picture`.
#include "picture.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace tumble::cli {

Result<> Picture::open(const std::string& path, const std::string& scene_path) {
  if (!path.ends_with(".svg"))
    return Error{"--picture: the name must end in .svg; tumble-sandbox records .png and .gif"};
  std::error_code ignored;
  if (std::filesystem::equivalent(path, scene_path, ignored))
    return Error{path + ": the picture would replace the scene"};
  path_ = path;
  file_.open(path, std::ios::binary);
  return state();
}

Result<> Picture::state() const {
  if (file_) return {};
  return Error{path_ + ": cannot write the picture: " + std::generic_category().message(errno)};
}

}  // namespace tumble::cli
