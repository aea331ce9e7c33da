#include "geometry/tree/tree.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/parallel/workers.hpp"
#include "support/random.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Aabb random_box(Random& random, float reach) {
  const Vec center = random.vec(reach), half = abs(random.vec(2));
  return {center - half, center + half};
}

TEST(Tree, FindsWhatBruteForceFindsThroughRandomEdits) {
  Random random(1);
  Tree tree;
  Workers workers;
  workers.configure(3, nullptr);
  std::map<uint32_t, Aabb> boxes;
  for (int edit = 0; edit < 40000; ++edit) {
    const uint32_t item = random.below(edit < 20000 ? 1500 : 60);
    const Aabb box = random_box(random, 20);
    if (!boxes.contains(item)) {
      tree.insert(item, boxes[item] = box);
    } else if (random.below(8) == 0) {
      tree.remove(item);
      boxes.erase(item);
    } else {
      tree.move(item, boxes[item] = box);
    }
    if (edit % 100 != 0) continue;
    tree.refit(workers);
    tree.rebalance(200, workers);
    const Aabb query = grown(random_box(random, 20), 3);
    std::multiset<uint32_t> found, expected;
    tree.query(query, [&](uint32_t hit) { return found.insert(hit), true; });
    for (const auto& [index, bounds] : boxes) {
      if (overlap(bounds, query)) expected.insert(index);
    }
    ASSERT_EQ(found, expected);
  }
}

TEST(Tree, StaysLowOnCoincidentAndExponentiallySpacedBoxes) {
  std::vector<Aabb> boxes(5000, Aabb{Vec{}, Vec::all(1)});
  for (float x = 1e-15f; x < 1e15f; x *= 1.1f) boxes.push_back({Vec::all(x), Vec::all(x)});
  Tree tree;
  tree.build(boxes);
  EXPECT_LT(tree.node(tree.root()).height, Tree::max_height);
}

TEST(Tree, RayMeetsEveryBoxThatHoldsAPointOfIt) {
  Random random(2);
  std::vector<Aabb> boxes(500);
  for (Aabb& box : boxes) box = random_box(random, 15);
  Tree tree;
  tree.build(boxes);
  for (int trial = 0; trial < 30; ++trial) {
    const Vec origin = random.vec(15), direction = trial % 3 == 0 ? Vec{0, -1} : random.direction();
    std::set<uint32_t> met;
    tree.cast(TreeRay(origin, direction), 20, [&](uint32_t item) { return met.insert(item), 20.0f; });
    for (int along = 0; along < 20; ++along) {
      const Vec point = origin + direction * float(along);
      for (uint32_t i = 0; i < boxes.size(); ++i) ASSERT_TRUE(!contains(boxes[i], {point, point}) || met.contains(i));
    }
  }
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM
