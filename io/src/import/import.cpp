// The entry to the importers, which gives only scenes that load.
#include "tumble/io/import.hpp"

#include "failure.hpp"
#include "import/formats.hpp"

namespace tumble::io {
namespace {

template <int D>
ImportedScene imported(Job& job, const Input& input) {
  std::string text = scene_text(import_input<D>(job, input), job.options);
  const Result<SceneFile> file = SceneFile::parse(text, job.path);
  // Whatever a world would refuse is found now, and not in the game.
  const Result<LoadedWorld<D>> loaded = file ? load_world<D>(*file) : Result<LoadedWorld<D>>(Error{file.error()});
  if (!loaded) throw Failure("its scene would not load" + loaded.error().substr(job.path.size()));
  return {*file, std::move(text), job.taken, job.skipped, job.warnings, job.sources};
}

}  // namespace

Result<ImportedScene> import_scene(std::string_view path, const ImportOptions& options) {
  return guarded<ImportedScene>(path, [&] {
    Job job(path, options);
    const Input input = open_input(job);
    return input.dimensions == 2 ? imported<2>(job, input) : imported<3>(job, input);
  });
}

}  // namespace tumble::io
