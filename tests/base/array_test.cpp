#include "base/array.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "base/sort.hpp"

namespace tumble::core {
namespace {

template <class T>
void follow_vector(T (*make)(unsigned)) {
  std::mt19937 random(1);
  Array<T> array;
  std::vector<T> vector;
  for (int edit = 0; edit < 3000; ++edit) {
    const T item = make(random()), run[] = {item, make(random())};
    const size_t place = random() % (vector.size() + 1), size = random() % 40;
    switch (random() % 7) {
      case 0: array.push_back(item), vector.push_back(item); break;
      case 1: array.resize(size, item), vector.resize(size, item); break;
      case 2:
        array.insert(array.begin() + place, run, run + 2), vector.insert(vector.begin() + long(place), run, run + 2);
        break;
      case 3:
        array.erase(array.begin() + place / 2, array.begin() + place),
            vector.erase(vector.begin() + long(place / 2), vector.begin() + long(place));
        break;
      case 4: array = Array<T>(array); break;
      case 5: array.shrink_to_fit(); break;
      default:
        // It may grow while it holds the item to add.
        if (!vector.empty()) array.push_back(array[0]), vector.push_back(vector[0]);
    }
    ASSERT_TRUE(std::ranges::equal(array, vector)) << edit;
  }
}

TEST(Array, DoesAsAVectorDoes) {
  follow_vector<unsigned>([](unsigned number) { return number; });
  follow_vector<std::string>([](unsigned number) { return std::string(30, 'x') + std::to_string(number); });
}

TEST(Sort, AgreesWithTheStandardOneAtEverySize) {
  std::mt19937 random(1);
  for (size_t size = 0; size < 3000; size += 1 + size / 4) {
    for (const unsigned range : {2U, 1000000U}) {
      std::vector<unsigned> items(size);
      for (unsigned& item : items) item = unsigned(random() % range);
      std::vector<unsigned> expected = items;
      std::ranges::sort(expected);
      sort_items(items);
      ASSERT_EQ(items, expected);
    }
  }
}

}  // namespace
}  // namespace tumble::core
