// A folder for a test's files, removed at its end.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace tumble::test {

/// All names and paths are in UTF-8.
class Scratch {
 public:
  Scratch() {
    do {
      folder_ = std::filesystem::temp_directory_path() / ("tumble-test-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(folder_));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const {
    const std::u8string text = native(name).u8string();
    return {text.begin(), text.end()};
  }
  void write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories(native(name).parent_path());
    std::ofstream(native(name), std::ios::binary) << bytes;
  }

 private:
  [[nodiscard]] std::filesystem::path native(const std::string& name) const {
    return folder_ / std::u8string(name.begin(), name.end());
  }

  std::filesystem::path folder_;
};

}  // namespace tumble::test
