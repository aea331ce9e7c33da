// The subcommands, each a function of its flags that gives the exit status.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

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

}  // namespace tumble::cli
