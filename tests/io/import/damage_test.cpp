// Every reader, on damaged files: each gives a scene that loads and steps, or an error that names the file.
#include <fstream>
#include <random>

#include "io/import/samples.hpp"

namespace tumble::io::test {
namespace {

std::string stored(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// One byte or one run of digits is replaced, or a stretch is cut or doubled.
std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr const char* numbers[] = {"0", "-1", "1", "2", "7", "255", "1e-30", "1e30", "4294967295", "0.001", "99999"};
  const size_t at = random() % bytes.size(), size = 1 + random() % 24, kind = random() % 8;
  const size_t digit = bytes.find_first_of("0123456789", at);
  if (kind == 0) return bytes.erase(at, size);
  if (kind == 1) return bytes.insert(at, bytes.substr(at, size));
  if (kind < 4 || digit == bytes.npos) return bytes.replace(at, 1, 1, char(random()));
  return bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit,
                       numbers[random() % std::size(numbers)]);
}

template <int D>
void expect_to_play(const SceneFile& file) {
  auto loaded = load_world<D>(file, {.on_error = [](const Misuse&) {}});
  ASSERT_TRUE(loaded) << loaded.error();
  loaded->world.step();
  for (const auto& body : loaded->world.bodies()) EXPECT_TRUE(std::isfinite(body.position().x + body.position().y));
}

class Damage : public Import, public testing::WithParamInterface<std::pair<std::string, std::string>> {};

TEST_P(Damage, GivesASceneOrANamedError) {
  const auto& [name, whole] = GetParam();
  ASSERT_TRUE(import_text(name, whole)) << import_text(name, whole).error();
  // With --gtest_shuffle and --gtest_repeat, each round has other files.
  const int round = testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  std::mt19937 random{uint32_t(round)};
  for (int trial = 0; trial < 400; ++trial) {
    const Result<ImportedScene> scene = import_text(name, damaged(damaged(whole, random), random));
    if (!scene) {
      EXPECT_TRUE(scene.error().starts_with(scratch.path(name) + ": ")) << scene.error();
    } else if (scene->file.dimensions() == 2) {
      expect_to_play<2>(scene->file);
    } else {
      expect_to_play<3>(scene->file);
    }
  }
}

const std::pair<std::string, std::string> files[] = {
    {"level.tmx", stored("examples/level.tmx")},
    {"game.ldtk", Ldtk().text()},
    {"art.svg",
     svg("<g transform='matrix(1 0 0.5 1 3 4) scale(2)'><path id='a' fill-rule='evenodd' d='M0 0C9 40 60 40 70 "
         "0S20 -30 9 -9A30 20 15 0 1 0 0Zm20 5h9v9z'/><use href='#a' y='90'/><ellipse rx='9' ry='4'/>"
         "<rect width='20' height='8' rx='4'/><polyline fill='none' points='0 0 9 9 30 2'/></g>",
         "width='20cm' viewBox='0 0 200 100'")},
    {"ring.png", ring_png(16)},
    {"ramp.png", png(5, 5, [](int x, int y) { return std::array{9 * x * y, 255}; })},
    {"text.stl", stl_text("Crate-rigid")},
    {"binary.stl", stl_binary()},
    {"cube.obj", "o Wall-col\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 2\nf 1 2 3 \\\n 4\ng b\nf -1/1/1 2//1 1\n"},
    {"khr.gltf", khr_gltf()},
    {"omi.gltf", omi_gltf()},
    {"draco.glb", stored("acceptance/inputs/steps_draco.glb")},
    {"meshopt.glb", stored("acceptance/inputs/steps_meshopt.glb")}};

INSTANTIATE_TEST_SUITE_P(Readers, Damage, testing::ValuesIn(files), [](const auto& tested) {
  std::string name = tested.param.first;
  return name.replace(name.find('.'), 1, "_");
});

}  // namespace
}  // namespace tumble::io::test
