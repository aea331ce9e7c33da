// The subcommands, each a function of its flags that gives the exit status.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace tumble::cli {

enum class Status : uint8_t { Done = 0, OutputFailed = 1, BadInput = 2 };

/// Prints the one message of a failed command.
inline Status fail(Status status, const std::string& message) {
  std::fprintf(stderr, "tumble: %s\n", message.c_str());
  return status;
}

struct RunFlags {
  std::string scene;
  int64_t steps = 600;
  int threads = 1;
  std::string simd;
  std::string trace;
  std::string save_scene;
  std::string picture;
  int64_t every = 1;
  int64_t rollback = 0;
  bool json = false;
  bool profile = false;
};

Status run(const RunFlags& flags);

struct ImportFlags {
  std::string file;
  std::string output;
  std::optional<std::string> scale;
  std::optional<std::string> units_per_meter;
  std::optional<std::string> pixels_per_meter;
  std::vector<std::string> layers;
  std::vector<std::string> skip;
  std::optional<std::string> tiles;
  std::vector<std::string> rules;
  std::string project;
  std::optional<std::string> shape;
  std::optional<std::string> body;
  bool z_up = false;
  std::optional<int> max_vertices;
  std::optional<int> max_parts;
  std::optional<std::string> tolerance;
  std::optional<std::string> simplify;
  std::optional<std::string> height;
};

Status import_file(const ImportFlags& flags);

}  // namespace tumble::cli
