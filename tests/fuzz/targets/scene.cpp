// The scene loader: whatever loads can be added to another world, stepped, saved, and loaded again.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "fuzz/json_mutator.hpp"
#include "fuzz/target.hpp"
#include "player/game.hpp"
#include "tumble/io/save.hpp"

namespace tumble::fuzz {
namespace {

using namespace play::TUMBLE_PLAY;

void ignore_misuse(const Misuse& /*misuse*/) {}

auto load_like(const World& /*world*/, const io::SceneFile& file) {
  return io::load_world<dimensions>(file, {.on_error = ignore_misuse});
}
auto load_like(const CollisionWorld& /*world*/, const io::SceneFile& file) {
  return io::load_collision_world<dimensions>(file, {.on_error = ignore_misuse});
}

template <class AnyWorld>
void check_saving(const AnyWorld& world, const io::Scene<dimensions>& scene) {
  const Result<std::string> text = io::write_scene<dimensions>(world, {scene});
  if (!text && text.error().ends_with("lies beyond the limit of 1e15")) return;
  require(bool(text), "a loaded world can be saved", text.error());
  const Result<io::SceneFile> file = io::SceneFile::parse(*text);
  require(bool(file), "a saved game can be parsed", file.error());
  const auto loaded = load_like(world, *file);
  require(bool(loaded), "a saved game can be loaded", loaded.error() + *text);
  const Result<std::string> again = io::write_scene<dimensions>(loaded->world, {loaded->scene});
  require(again && *again == *text, "a saved game is written the same again", *text + (again ? *again : again.error()));
}

template <class AnyWorld>
void use_scene(const io::SceneFile& file, bool add) {
  AnyWorld host({.on_error = ignore_misuse});
  auto loaded = load_like(host, file);
  if (!loaded) return require(!loaded.error().empty(), "a failure has a cause");
  auto& [world, scene] = *loaded;
  for (int step = 0; step < 2 && scene.apply_actions(world); ++step) world.step();
  check_saving(world, scene);
  if (!add) return;
  if (const auto added = io::add_scene<dimensions>(host, file, {.pose = {{1, 2}}})) {
    host.step();
    for (const BodyBreakEvent& event : host.events().body_breaks) {
      for (const Piece& piece : event.pieces) piece.body.remove();
    }
    for (const Body& body : host.bodies()) {
      if (const SoftBody soft = soft_body_of(body); soft && soft.torn_from().id() != 0) soft.remove();
    }
    added->unload(host);
  }
  require(host.bodies().empty(), "a scene that was refused or unloaded leaves no bodies");
}

void load_scene(std::span<const uint8_t> input) {
  const std::string text(input.begin(), input.end());
  // No input may choose a file of this machine to be read.
  if (text.find("file") != std::string::npos) return;
  const Result<io::SceneFile> file = io::SceneFile::parse(text);
  if (!file) return require(!file.error().empty(), "a failure has a cause");
  const bool add = text.size() % 4 == 0;
  file->collision_only() ? use_scene<CollisionWorld>(*file, add) : use_scene<World>(*file, add);
}

/// The starter scenes, and saved games of random play.
std::vector<std::string> make_sample_scenes() {
  std::vector<std::string> texts;
  for (const auto& entry : std::filesystem::directory_iterator("scenes")) {
    if (!entry.path().string().ends_with(std::to_string(dimensions) + "d.json") || entry.file_size() > 6000) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    texts.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  std::ranges::sort(texts);
  for (uint64_t seed = 0; seed < 48; ++seed) {
    Game game(Values(seed), {}, seed % 16 == 15);
    game.add_body();
    game.add_body();
    for (int turn = 0; turn < 24; ++turn) game.act();
    texts.push_back(game.world ? *io::write_scene(*game.world) : *io::write_scene(*game.collision_world));
  }
  return texts;
}

const std::vector<std::string>& sample_scenes() {
  static const std::vector<std::string> texts = make_sample_scenes();
  return texts;
}

std::vector<Bytes> scene_seeds() {
  std::vector<Bytes> seeds;
  for (const std::string& text : sample_scenes()) seeds.emplace_back(text.begin(), text.end());
  return seeds;
}

void mutate_scene(Bytes& input, play::Dice& dice) {
  const std::string text = mutate_json({input.begin(), input.end()}, sample_scenes(), dice);
  input.assign(text.begin(), text.end());
}

}  // namespace

template <>
Target target<TUMBLE_DIMENSIONS>() {
  return {load_scene, scene_seeds, mutate_scene};
}

}  // namespace tumble::fuzz
