// Writes an imported scene. The web package has no use for it.
#include <filesystem>

#include "failure.hpp"
#include "native_path.hpp"
#include "replace_file.hpp"
#include "tumble/io/import.hpp"

namespace tumble::io {

Result<> ImportedScene::save(std::string_view path) const {
  return guarded<void>(path, [&] {
    for (const std::string& source : sources) {
      std::error_code ignored;
      if (std::filesystem::equivalent(native_path(path), native_path(source), ignored)) {
        throw Failure("the scene would replace a file that it was made from");
      }
    }
    replace_file(path, text);
    return Result<>();
  });
}

}  // namespace tumble::io
