// The trace of `tumble run`: one line of JSON for each step that it covers.
#pragma once

#include <fstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "json/writer.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::cli {

class Trace {
 public:
  /// Opens `path`; "-" is standard output. It will not overwrite the scene.
  Result<> open(const std::string& path, const std::string& scene_path);
  [[nodiscard]] bool is_open() const { return stream_ != nullptr; }

  /// Notes the step to count from, and the bodies' names, which the events of a removed body still need.
  template <int D>
  void start(const nd::BasicWorld<D>& world);
  /// Keeps the last step's events for the next line.
  template <int D>
  void gather(const nd::Events<D>& events);
  /// Writes the present state.
  template <int D>
  Result<> write(const nd::BasicWorld<D>& world, const io::Scene<D>& scene, bool has_dynamics);
  /// Writes out what is buffered.
  Result<> flush();

 private:
  struct Event {
    uint64_t step;
    const char* type;
    Id a;
    Id b;
  };

  template <class Deformable>
  void write_deformables(const char* key, const std::vector<Deformable>& all);
  void write_events();
  [[nodiscard]] Result<> state() const;

  uint64_t first_step_ = 0;
  std::string name_;
  std::ofstream file_;
  std::ostream* stream_ = nullptr;
  io::json::Writer line_;
  std::unordered_map<Id, std::string> names_;
  std::vector<Event> events_;
};

}  // namespace tumble::cli
