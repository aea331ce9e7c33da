// The trace of `tumble run`: one line of JSON for each step that it covers.
#pragma once

#include <fstream>
#include <string>

#include "json/writer.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::cli {

class Trace {
 public:
  /// Opens `path`; "-" is standard output. It will not overwrite the scene.
  Result<> open(const std::string& path, const std::string& scene_path);
  [[nodiscard]] bool is_open() const { return stream_ != nullptr; }

  /// Writes the present state.
  template <int D>
  Result<> write(const io::LoadedWorld<D>& loaded);
  /// Writes out what is buffered.
  Result<> flush();

 private:
  [[nodiscard]] Result<> state() const;

  std::string name_;
  std::ofstream file_;
  std::ostream* stream_ = nullptr;
  io::json::Writer line_;
};

}  // namespace tumble::cli
