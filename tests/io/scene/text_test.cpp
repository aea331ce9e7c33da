// Scene files as editors save them, and those that are past the limits.
#include "io/scene/support.hpp"
#include "support/scratch.hpp"
#include "tumble/io/save.hpp"

namespace tumble::io::test {
namespace {

using tumble::test::Scratch;

std::string repeated(std::string_view item, size_t count) {
  std::string items(item);
  for (size_t i = 1; i < count; ++i) items.append(",").append(item);
  return items;
}

TEST(SceneText, WithAMarkCommentsAndOtherAlphabetsReadsLikeAPlainOne) {
  const std::string ball = one_body(R"({"type": "ball", "radius": 1})", R"("name": "мяч 🏀")");
  const Scratch scratch;
  scratch.write("plain.json", scene_text(ball));
  scratch.write("关卡/niveau é.json",
                "\xef\xbb\xbf// Première.\r\n" + scene_text("/* 球 */\r\n\t" + ball + " // }\r\n") + "\r\n");
  const Result<Loaded> plain = load_world<dim>(scratch.path("plain.json"));
  const Result<Loaded> edited = load_world<dim>(scratch.path("关卡/niveau é.json"));
  ASSERT_TRUE(plain && edited) << plain.error() << edited.error();
  EXPECT_TRUE(edited->world.find_body("мяч 🏀"));

  ASSERT_TRUE(save_scene(edited->world, scratch.path("关卡/存档.json")));
  EXPECT_EQ(*write_scene(load_world<dim>(scratch.path("关卡/存档.json"))->world), *write_scene(plain->world));
}

TEST(SceneLimits, AFileThatIsTooLargeIsRefused) {
  const Scratch scratch;
  scratch.write("huge.json", "");
  std::filesystem::resize_file(scratch.path("huge.json"), (uintmax_t{1} << 30) + 1);
  EXPECT_TRUE(SceneFile::read(scratch.path("huge.json")).error().ends_with("larger than the limit of 1 GiB"));
}

TEST(SceneLimits, DeepNestingIsRefused) {
  EXPECT_TRUE(refused(R"("bodies": )" + std::string(1'000'000, '['), "bodies[0]", "deeper than the limit of 64"));
}

// The first body is bad, so these also show that the count is refused before anything is made.
TEST(SceneLimits, TooManyObjectsAreRefused) {
  const std::string many = repeated("{}", 4'000'001);
  const std::string sections = dim == 2 ? R"("bodies": [{"mass": -1}], "joints": [)" + many + "]"
                                        : R"("bodies": [{"mass": -1, "colliders": [)" + many + "]}]";
  EXPECT_TRUE(refused(sections, dim == 2 ? "joints" : "bodies", "and the limit is 4000000"));
}

}  // namespace
}  // namespace tumble::io::test
