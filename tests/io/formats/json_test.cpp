// The JSON reader and writer.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "failure.hpp"
#include "json/reader.hpp"
#include "json/writer.hpp"

namespace tumble::io::json {
namespace {

template <class T>
T read_as(std::string_view text) {
  const Document document = parse(text);
  return Reader(document).as<T>();
}

template <class Work>
std::string failure_of(const Work& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "accepted";
}

template <class T = std::vector<std::vector<int>>>
std::string refusal(std::string_view text) {
  return failure_of([&] { read_as<T>(text); });
}

TEST(Json, ReadsTextAsEditorsSaveIt) {
  const std::vector<std::string> wanted{"é𝄞", "//"};
  EXPECT_EQ(read_as<std::vector<std::string>>("\xef\xbb\xbf// One.\r\n[\"é𝄞\", /* Two. */\r\n\t\"//\"]\r\n// End"),
            wanted);
  for (const bool big_endian : {false, true}) {
    std::string bytes;
    for (const char16_t unit : std::u16string_view(u"\ufeff[\"é𝄞\",\r\n\"//\"]")) {
      bytes += char(big_endian ? unit >> 8 : unit);
      bytes += char(big_endian ? unit : unit >> 8);
    }
    EXPECT_EQ(read_as<std::vector<std::string>>(bytes), wanted);
  }
}

TEST(Json, BadSyntaxHasALineAndAColumn) {
  EXPECT_EQ(refusal("[[1],\r\n [\"é\" 2]]"),
            "line 2, column 7: not valid JSON: unexpected number literal; expected ']'");
  EXPECT_EQ(refusal("[[1],\n]"), "line 2, column 1: not valid JSON: remove the comma after the last item");
  EXPECT_EQ(refusal("[1e999]"), "line 1, column 6: 1e999 is too large for a number");
  EXPECT_EQ(refusal(" \n"), "the file is empty");
  EXPECT_TRUE(refusal(std::string_view("[]\0[]", 5)).starts_with("line 1, column 3"));
  EXPECT_TRUE(refusal("[] []").starts_with("line 1, column 4"));
  EXPECT_LT(refusal('"' + std::string(10000, 'x')).size(), 200U);
}

TEST(Json, RefusesRepeatedKeysAndDeepNesting) {
  EXPECT_EQ(refusal(R"([{"a": 1}, {"a": {"a": 1}, "b": 2, "a": 3}])"), "[1].a: the key is given twice");
  EXPECT_TRUE(refusal(std::string(1'000'000, '[')).ends_with("nested deeper than the limit of 64"));
  EXPECT_EQ(parse(std::string(64, '[') + std::string(64, ']')).nodes.size(), 64U);
}

TEST(Json, AWrongValueHasItsPath) {
  EXPECT_EQ(refusal(R"([[], [1, 2], [3, "4"]])"), R"([2][1]: expected a number, found the string "4")");
  EXPECT_EQ(refusal<nd::Vec<3>>("[1, 2]"), "expected a list of 3 numbers, found a list of 2");
  EXPECT_EQ(refusal<bool>("null"), "expected true or false, found null");
}

TEST(Json, NumbersMustFitTheirType) {
  EXPECT_EQ(read_as<int>("6e1"), 60);
  EXPECT_EQ(read_as<int>("-2147483648"), INT32_MIN);
  EXPECT_EQ(read_as<float>("3.4028235e38"), std::numeric_limits<float>::max());
  EXPECT_EQ(refusal<float>("1e39"), "1e+39 is too large for a 32-bit float");
  EXPECT_EQ(refusal<int>("1.5"), "expected a whole number, found 1.5");
  EXPECT_TRUE(refusal<int>("2147483648").starts_with("2147483648 is too large"));
  EXPECT_TRUE(refusal<uint32_t>("-1").starts_with("-1 is too small"));
}

TEST(Json, SixtyFourBitsComeAsANumberOrAString) {
  for (const char* text : {"9223372036854775809", R"("9223372036854775809")", R"("0x8000000000000001")"}) {
    EXPECT_EQ(read_as<uint64_t>(text), (uint64_t{1} << 63) + 1);
  }
  EXPECT_EQ(read_as<uint64_t>(R"("0b110")"), 6U);
  for (const char* text : {"18446744073709551616", R"("0x10000000000000000")", "1e18", "-1", R"("-1")", R"("")", "0.5",
                           R"("0x")", R"("12 ")"}) {
    EXPECT_NE(refusal<uint64_t>(text), "accepted") << text;
  }
}

TEST(Json, AQuaternionIsNormalised) {
  const auto rotation = read_as<nd::Rotation<3>>("[0, 3e30, 0, 4e30]");
  EXPECT_FLOAT_EQ(rotation.y, 0.6f);
  EXPECT_FLOAT_EQ(rotation.w, 0.8f);
  EXPECT_EQ(refusal<nd::Rotation<3>>("[0, 0, 0, 0]"), "a quaternion cannot be zero");
}

TEST(Json, AnObjectRefusesWhatNothingAskedFor) {
  const auto read_ball = [](std::string_view text) {
    return failure_of([&] {
      const Document document = parse(text);
      Object object{Reader(document)};
      object.find("position");
      object.at("radius");
      object.finish();
    });
  };
  EXPECT_EQ(read_ball(R"({"radius": 1})"), "accepted");
  EXPECT_EQ(read_ball(R"({"radius": 1, "Postiion": 0})"), R"(Postiion: unknown key; did you mean "position"?)");
  EXPECT_EQ(read_ball(R"({"radius": 1, "rad": 0})"), R"(rad: unknown key; the nearest known one is "radius")");
  EXPECT_EQ(read_ball(R"({"radus": 1})"), R"(the key "radius" is missing; is "radus" a slip for it?)");
}

TEST(Json, WrittenValuesReadBackWithTheSameBits) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    const uint64_t bits = i == 0 ? 0x8000000080000000 : random();
    EXPECT_EQ(read_as<uint64_t>(Writer().value(bits).text()), bits);
    if (const auto number = std::bit_cast<double>(bits); std::isfinite(number)) {
      EXPECT_EQ(std::bit_cast<uint64_t>(read_as<double>(Writer().value(number).text())), bits);
    }
    if (const auto number = std::bit_cast<float>(uint32_t(bits)); std::isfinite(number)) {
      EXPECT_EQ(std::bit_cast<uint32_t>(read_as<float>(Writer().value(number).text())), uint32_t(bits));
    }
  }
  const std::string name("\"\\\n\x1f\0é", 7);
  EXPECT_EQ(read_as<std::string>(Writer().value(name).text()), name);
}

TEST(Json, TheWriterBreaksOnlyTheOuterLevels) {
  Writer writer(2);
  writer.begin_object().member("at", std::vector<nd::Vec<2>>{{1, 2}, {0.1f, 4}}).member("none", std::vector<int>{});
  writer.member_unless("mass", 1.0f, 1).member_unless("awake", false, true).end_object();
  EXPECT_EQ(writer.text(), "{\n  \"at\": [\n    [1, 2],\n    [0.1, 4]\n  ],\n  \"none\": [],\n  \"awake\": false\n}");
}

}  // namespace
}  // namespace tumble::io::json
