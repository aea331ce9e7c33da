// Paths as the file system takes them.
#pragma once

#include <filesystem>
#include <string_view>

namespace tumble::io {

/// From UTF-8, which Windows would otherwise read in its code page.
inline std::filesystem::path native_path(std::string_view path) { return {std::u8string(path.begin(), path.end())}; }

}  // namespace tumble::io
