#include "base/table.hpp"

#include <gtest/gtest.h>

#include <random>

namespace tumble::core {
namespace {

/// Large enough that a few thousand rows fill several sections, and it counts its assignments.
struct Row {
  Row() = default;
  explicit Row(uint32_t its_value) : value(its_value) {}
  // Plain rows would be copied as bytes, uncounted.
  Row(const Row& other) : value(other.value) {}
  ~Row() = default;
  Row& operator=(const Row& other) {
    if (this == &other) return *this;
    ++assignments;
    value = other.value;
    return *this;
  }

  static inline size_t assignments = 0;
  uint32_t value = 0;
  char filling[124] = {};
};

TEST(Table, EqualsAVectorThroughRandomEditsAndAssignments) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Table<Row> tables[4];
  std::vector<uint32_t> models[4];
  for (int turn = 0; turn < 20000; ++turn) {
    const size_t which = random() % 4, other = random() % 4;
    Table<Row>& table = tables[which];
    std::vector<uint32_t>& model = models[which];
    const auto value = uint32_t(random());
    const size_t action = random() % 40, place = model.empty() ? 0 : random() % model.size();
    if (action < 14) {
      table = tables[other];
      model = models[other];
      ASSERT_TRUE(std::ranges::equal(table, model, {}, &Row::value)) << "turn " << turn;
    } else if (action < 20 || model.empty()) {
      table.push_back(Row(value));
      model.push_back(value);
    } else if (action < 26) {
      table.pop_back();
      model.pop_back();
    } else if (action < 36) {
      table.edit(place).value = model[place] = value;
    } else if (action == 36) {
      table.erase(place);
      model.erase(model.begin() + ptrdiff_t(place));
    } else if (action == 37) {
      table.erase_if([](const Row& row) { return row.value % 64 == 0; });
      std::erase_if(model, [](uint32_t row) { return row % 64 == 0; });
    } else {
      const size_t size = value % 2 == 0 ? value % 4 * 256 : value % 900;
      table.resize(size, Row(value));
      model.resize(size, value);
    }
  }
}

TEST(Table, DoesSoAcrossVolumesOfSections) {
  constexpr size_t volume = 64 * 64 * (512 / sizeof(Row));
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Table<Row> tables[3];
  for (int turn = 0; turn < 1000; ++turn) {
    Table<Row>&table = tables[random() % 3], &other = tables[random() % 3];
    const size_t action = random() % 8, near_border = (1 + random() % 2) * volume - 300 + random() % 5 * 150;
    if (action == 0 || table.empty()) {
      table.resize(near_border, Row(uint32_t(turn)));
    } else if (action < 5) {
      table.edit((action == 1 ? near_border : random()) % table.size()).value = uint32_t(turn);
    } else {
      table = other;
      ASSERT_TRUE(std::ranges::equal(table, other, {}, &Row::value, &Row::value)) << "turn " << turn;
    }
  }
}

TEST(Table, CopiesOnlyWhatDiffers) {
  Table<Row> world(10000), older, newer;
  older = world;
  newer = world;
  world.edit(17).value = 1;
  world.edit(9000).value = 2;
  Row::assignments = 0;
  newer = world;
  world = older;
  EXPECT_EQ(Row::assignments, 2 * 2 * (512 / sizeof(Row)));
  EXPECT_EQ(world[9000].value, 0U);
  EXPECT_EQ(newer[9000].value, 2U);
}

}  // namespace
}  // namespace tumble::core
