// `tumble run`: loads a scene and steps it.
#include <chrono>
#include <filesystem>

#include "commands.hpp"
#include "picture.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "trace.hpp"
#include "tumble/io/save.hpp"

namespace tumble::cli {
namespace {

Result<Simd> find_simd(const std::string& name) {
  if (name.empty()) return Simd::Best;
  std::string usable;
  bool known = false;
  for (const Simd simd : {Simd::Scalar, Simd::Sse, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Wasm}) {
    known = known || name == to_string(simd);
    if (!is_supported(simd)) continue;
    if (name == to_string(simd)) return simd;
    usable.append(usable.empty() ? "" : ", ").append(to_string(simd));
  }
  return Error{
      "--simd: " + (known ? "this CPU or build lacks " + name : "no instruction set is named \"" + name + '"') +
      "; choose from " + usable};
}

/// Finds what can be known to be wrong before a long run.
Result<> check_save_path(const RunFlags& flags) {
  namespace fs = std::filesystem;
  if (flags.save_scene.empty()) return {};
  if (flags.save_scene == "-") return Error{"--save-scene: it needs the path of a file"};
  std::error_code ignored;
  const auto full = [&](const std::string& path) { return fs::weakly_canonical(fs::absolute(path, ignored), ignored); };
  const fs::path path = fs::absolute(flags.save_scene, ignored);
  if (fs::is_directory(path, ignored)) return Error{flags.save_scene + ": this is a folder, not a file"};
  if (!fs::is_directory(path.parent_path(), ignored)) return Error{flags.save_scene + ": its folder does not exist"};
  if (!flags.trace.empty() && !fs::is_other(path, ignored) && full(flags.trace) == full(flags.save_scene))
    return Error{flags.save_scene + ": the saved scene would replace the trace"};
  return {};
}

/// `Loaded` holds a World or a CollisionWorld.
template <int D, class Loaded>
class Run {
 public:
  Run(Loaded loaded, const RunFlags& flags)
      : loaded_(std::move(loaded)), flags_(flags), progress_(uint64_t(flags.steps), flags.trace == "-") {
    loaded_.world.set_error_handler([this](const Misuse& misuse) { warn(misuse); });
  }

  Status to_the_end() {
    if (!flags_.picture.empty()) {
      if (const Result<> opened = picture_.open(flags_.picture, flags_.scene); !opened)
        return stop(Status::BadInput, opened);
    }
    if (!flags_.trace.empty()) {
      if (const Result<> opened = trace_.open(flags_.trace, flags_.scene); !opened) {
        return stop(Status::BadInput, opened);
      }
      trace_.start(loaded_.world);
    }
    for (int64_t done = 0;; ++done) {
      if (trace_.is_open() && (done % flags_.every == 0 || done == flags_.steps)) {
        if (const Result<> written = trace_.write(loaded_.world, loaded_.scene, simulated); !written)
          return stop(Status::OutputFailed, written);
      }
      if (done == flags_.steps) break;
      if (const Result<> stepped = advance(done); !stepped) return stop(Status::BadInput, stepped);
      progress_.update(uint64_t(done) + 1);
    }
    if (const Result<> flushed = trace_.flush(); !flushed) return stop(Status::OutputFailed, flushed);
    if (!flags_.save_scene.empty()) {
      if (const Result<> saved = io::save_scene(loaded_.world, flags_.save_scene, {loaded_.scene}); !saved)
        return stop(Status::OutputFailed, saved);
    }
    if (picture_.is_open()) {
      if (const Result<> drawn = picture_.write(loaded_.world); !drawn) return stop(Status::OutputFailed, drawn);
    }
    progress_.erase();
    print_report();
    return std::fflush(stdout) == 0 ? Status::Done : fail(Status::OutputFailed, "cannot write to standard output");
  }

 private:
  static constexpr bool simulated = std::is_same_v<Loaded, io::LoadedWorld<D>>;

  /// Runs the step after `done`. If that ends a stretch of `--rollback`, undoes the stretch and runs it again.
  Result<> advance(int64_t done) {
    const int64_t stretch = flags_.rollback;
    if (stretch > 0 && done % stretch == 0) loaded_.world.snapshot(snapshot_);
    Result<> result = step();
    if (!result || stretch == 0 || (done + 1) % stretch != 0) return result;

    result = loaded_.world.restore(snapshot_);
    ++report_.restores;
    replaying_ = true;
    for (int64_t i = 0; result && i < stretch; ++i) result = step();
    replaying_ = false;
    return result;
  }

  Result<> step() {
    if (Result<> applied = loaded_.scene.apply_actions(loaded_.world); !applied) return applied;
    const auto start = std::chrono::steady_clock::now();
    loaded_.world.step();
    report_.step_ms += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    ++report_.step_calls;
    if (trace_.is_open() && !replaying_) trace_.gather(loaded_.world.events());
    if constexpr (simulated) {
      if (flags_.profile) report_.add_to_profile(loaded_.world.stats());
    }
    return {};
  }

  void print_report() {
    const auto options = loaded_.world.options();
    report_.dimensions = D;
    report_.steps = uint64_t(flags_.steps);
    report_.simd = options.simd;
    report_.hash = loaded_.world.hash();
    if constexpr (simulated) {
      report_.time_step = options.time_step;
      report_.last = loaded_.world.stats();
    } else {
      report_.time_step = nd::WorldOptions<D>().time_step;
      for (const nd::Body<D>& body : loaded_.world.bodies()) {
        ++report_.last.bodies;
        report_.last.colliders += uint32_t(body.colliders().size());
      }
    }
    report_.print(flags_);
  }

  /// For a fault that the world sets aside, such as a body whose state overflows.
  void warn(const Misuse& misuse) {
    if (replaying_) return;
    progress_.erase();
    std::fprintf(stderr, "tumble: %s: warning: %.*s\n", flags_.scene.c_str(), int(misuse.cause.size()),
                 misuse.cause.data());
  }

  Status stop(Status status, const Result<>& failure) {
    progress_.erase();
    return fail(status, failure.error());
  }

  Loaded loaded_;
  const RunFlags& flags_;
  Progress progress_;
  Trace trace_;
  Picture picture_;
  Report report_;
  nd::Snapshot<D> snapshot_;
  bool replaying_ = false;
};

template <int D, class Loaded>
Status run_loaded(Result<io::SceneFile>& file, Result<Loaded> loaded, const RunFlags& flags) {
  if (!loaded) return fail(Status::BadInput, loaded.error());
  file = Error{};  // A parsed file can be as large as its world.
  return Run<D, Loaded>(*std::move(loaded), flags).to_the_end();
}

template <int D>
Status load_and_run(Result<io::SceneFile>& file, Simd simd, const RunFlags& flags) {
  if (file->collision_only()) return run_loaded<D>(file, io::load_collision_world<D>(*file, {.simd = simd}), flags);
  return run_loaded<D>(file, io::load_world<D>(*file, {.threads = flags.threads, .simd = simd}), flags);
}

}  // namespace

Status run(const RunFlags& flags) {
  const Result<Simd> simd = find_simd(flags.simd);
  if (!simd) return fail(Status::BadInput, simd.error());
  if (const Result<> usable = check_save_path(flags); !usable) return fail(Status::BadInput, usable.error());
  Result<io::SceneFile> file = io::SceneFile::read(flags.scene);
  if (!file) return fail(Status::BadInput, file.error());
  return file->dimensions() == 2 ? load_and_run<2>(file, *simd, flags) : load_and_run<3>(file, *simd, flags);
}

}  // namespace tumble::cli
