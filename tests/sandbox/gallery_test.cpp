// Every entry of the gallery plays itself, and must come to what it is there to show.
#include "gallery/gallery.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

namespace tumble::gallery {
namespace {

/// The entry that the running test is named after.
template <int D>
class Show : public Stage<D> {
 public:
  Show() : Stage<D>(*load<D>(find(testing::UnitTest::GetInstance()->current_test_info()->name()))) {
    this->world.set_error_handler([](const Misuse& misuse) { ADD_FAILURE() << misuse.call << ": " << misuse.cause; });
  }

  void run(double seconds, const std::function<void()>& after_step = {}) {
    for (int step = 0; step < seconds * 60; ++step) {
      ASSERT_TRUE(this->before_step({}));
      this->world.step();
      if (after_step) after_step();
    }
  }
  nd::Body<D> operator[](const std::string& name) const { return this->world.find_body(name); }
  [[nodiscard]] double x(const std::string& name) const { return (*this)[name].position().x; }
  [[nodiscard]] double y(const std::string& name) const { return (*this)[name].position().y; }
  [[nodiscard]] nd::Joint<D> joint(const std::string& body) const { return (*this)[body].joints().at(0); }
  [[nodiscard]] nd::Joint<D> hinge(const std::string& body) const {
    for (const nd::Joint<D>& each : (*this)[body].joints()) {
      if (each.type() == JointType::Hinge) return each;
    }
    return {};
  }
  [[nodiscard]] std::vector<nd::Body<D>> dynamic_bodies() const {
    std::vector<nd::Body<D>> all = this->world.bodies();
    std::erase_if(all, [](const nd::Body<D>& body) { return body.type() != BodyType::Dynamic; });
    return all;
  }
  [[nodiscard]] int count_above(double height) const {
    int count = 0;
    for (const nd::Body<D>& body : dynamic_bodies()) count += body.position().y > height;
    return count;
  }
  [[nodiscard]] float widest_joint() const {
    float widest = 0;
    for (const nd::Joint<D>& each : this->world.joints())
      widest = std::max(widest, length(each.pose_a().position - each.pose_b().position));
    return widest;
  }
};

TEST(Gallery, ListsEverySceneFileAndHasATestForEachEntry) {
  std::string tests;
  const testing::TestSuite& suite = *testing::UnitTest::GetInstance()->current_test_suite();
  for (int i = 0; i < suite.total_test_count(); ++i) tests += '[' + std::string(suite.GetTestInfo(i)->name()) + ']';
  for (const Entry& entry : entries()) EXPECT_NE(tests.find('[' + entry.name + ']'), std::string::npos) << entry.name;
  for (const auto& file : std::filesystem::directory_iterator("scenes"))
    EXPECT_TRUE(file.path().extension() != ".json" || !find(file.path().stem().string()).about.empty()) << file.path();
}

TEST(Gallery, shapes_2d) {
  Show<2> show;
  show.run(4);
  for (const nd::Body<2>& body : show.dynamic_bodies()) {
    const std::string name = body.name(), ground = name.substr(name.rfind(' ') + 1);
    const double floor = ground == "plane" ? 0 : show.y(ground);
    EXPECT_NEAR(body.position().y, floor + 1.2, 1.25) << name;
  }
}

TEST(Gallery, joints_2d) {
  Show<2> show;
  show.run(5);
  EXPECT_NEAR(show.y("fixed"), 10, 0.05);
  EXPECT_NEAR(show.joint("hinge").angle(), -1.2, 0.05);
  EXPECT_NEAR(show.joint("slider").offset(), -1.5, 0.05);
  EXPECT_NEAR(show.joint("rod").offset(), 1.8, 0.05);
  EXPECT_LT(show.joint("rope").offset(), 2.25);
  EXPECT_NEAR(show.hinge("rotary_limit").angle(), 0.7, 0.05);
  EXPECT_GT(show.hinge("ratchet").angle(), 2);
  EXPECT_NEAR(show["gear"].angular_velocity(), -1, 0.02);
  EXPECT_NEAR(show["wheel"].angular_velocity(), -2, 0.02);
  EXPECT_NEAR(show.y("light"), 1, 0.1);
  EXPECT_EQ(show["breaking"].joints().size(), 1U);
}

TEST(Gallery, gears_2d) {
  Show<2> show;
  float farthest = 0;
  show.run(10, [&] {
    const float angle = show.hinge("flywheel").angle();
    EXPECT_GT(angle, farthest - pi / 8 - 0.02f);
    farthest = std::max(farthest, angle);
  });
  EXPECT_NEAR(show.hinge("crank").angle(), 20, 0.5);
  EXPECT_GT(farthest, 2);
}

TEST(Gallery, car_2d) {
  Show<2> show;
  show.run(20, [&] { ASSERT_GT(show.y("car"), -2); });
  EXPECT_GT(show.x("car"), 85);
  EXPECT_GT(show["car"].rotation().cos, 0.8);
}

TEST(Gallery, platformer_2d) {
  Show<2> show;
  show.run(13, [&] { ASSERT_GT(show.y("hero"), 0.4); });
  EXPECT_FALSE(show["coin"]);
  EXPECT_NEAR(show.y("hero"), 5.2, 0.1);
}

TEST(Gallery, conveyors_2d) {
  Show<2> show;
  show.run(16);
  EXPECT_EQ(show.count_above(3.5), 0);
  double lowest = infinity;
  for (const nd::Body<2>& parcel : show.dynamic_bodies()) {
    if (std::abs(parcel.position().x - show.x("mattress")) < 3) lowest = std::min(lowest, parcel.bounds().min.y);
  }
  EXPECT_NEAR(lowest, 0.7, 0.27) << "sunk into the mattress, and not through it";
}

TEST(Gallery, rafts_2d) {
  Show<2> show;
  show.run(8);
  for (const char* name : {"raft", "boat", "log 0", "log 5"}) EXPECT_NEAR(show.y(name), 0, 0.4) << name;
  EXPECT_LT(show.y("stone"), -3);
}

TEST(Gallery, roly_poly_2d) {
  Show<2> show;
  show.run(25);
  for (const nd::Body<2>& doll : show.dynamic_bodies()) EXPECT_NEAR(doll.rotation().angle(), 0, 0.2);
}

TEST(Gallery, ray_2d) {
  struct Beam : nd::Drawer<2> {
    std::vector<nd::Position<2>> hits;
    void segment(const nd::Position<2>& /*from*/, const nd::Position<2>& /*to*/, Color /*color*/) override {}
    void point(const nd::Position<2>& at, Color /*color*/) override { hits.push_back(at); }
  };
  Show<2> show;
  show.run(2, [&] {
    Beam beam;
    show.program.draw(show.world, {}, beam);
    ASSERT_EQ(beam.hits.size(), 5U);
    EXPECT_NEAR(std::atan2(beam.hits[0].y, beam.hits[0].x), 0.01 * double(show.world.step_count()), 1e-3);
    for (const nd::Position<2>& hit : beam.hits) EXPECT_TRUE(show.world.nearest(hit, 0.01f));
  });
}

TEST(Gallery, cradle_2d) {
  Show<2> show;
  const double start = show.y("ball 0");
  double last = 0, others = 0;
  show.run(1.1);
  show.run(1.5, [&] {
    last = std::max(last, show.y("ball 4"));
    for (const char* name : {"ball 0", "ball 1", "ball 2", "ball 3"}) others = std::max(others, show.y(name));
  });
  EXPECT_NEAR(last / start, 1, 0.1);
  EXPECT_LT(others / start, 0.05);
}

TEST(Gallery, pyramid_2d) {
  Show<2> show;
  show.run(2);
  const nd::Position<2> top = show.world.bodies().back().position();
  EXPECT_NEAR(top.x, -0.5, 0.1);
  EXPECT_NEAR(top.y, 59.5, 0.6);
}

TEST(Gallery, wrecking_ball_2d) {
  Show<2> show;
  show.run(6);
  EXPECT_LT(show.y("keystone"), 4);
  EXPECT_LT(show.widest_joint(), 0.05);
}

TEST(Gallery, archery_3d) {
  Show<3> show;
  show.run(0.5);
  EXPECT_GT(show.y("apple"), 1.3);
  bool triggered = false;
  show.world.on_sensor_enter([&](const auto& /*event*/) { triggered = true; }, {.body = show["arrow"]});
  show.run(3);
  EXPECT_LT(show.y("apple"), 1);
  EXPECT_GT(show["apple"].colliders()[0].shape().parts().size(), 1U);
  EXPECT_TRUE(triggered);
  EXPECT_NEAR(show.x("arrow"), -3, 1e-3);
}

TEST(Gallery, car_3d) {
  Show<3> show;
  double distance = 0;
  show.run(10, [&] {
    const nd::Body<3> car = show["car"];
    distance += length(car.velocity()) / 60;
    ASSERT_GT(car.world_vector({0, 1, 0}).y, 0.7);
    ASSERT_NEAR(std::hypot(car.position().x, car.position().z), 30, 4);
  });
  EXPECT_GT(distance, 60);
}

TEST(Gallery, character_3d) {
  Show<3> show;
  show.run(9);
  EXPECT_FALSE(show["coin"]);
  EXPECT_NEAR(show.y("hero"), 5.1, 0.05);
}

TEST(Gallery, ragdolls_3d) {
  Show<3> show;
  const double energy = show.world.potential_energy();
  show.run(4);
  EXPECT_LT(show.widest_joint(), 0.03);
  EXPECT_EQ(show.count_above(0), 99);
  EXPECT_LT(show.world.potential_energy() + show.world.kinetic_energy(), 0.6 * energy);
  EXPECT_NEAR(show.y("walker/head"), 1.55, 0.02);
  EXPECT_NEAR(show.x("walker/hips"), -1.5 * std::cos(2.8), 0.02);
}

TEST(Gallery, shatter_3d) {
  Show<3> show;
  show.run(4);
  const auto count = [&](const char* name) {
    return std::ranges::count(show.world.bodies(), name, &nd::Body<3>::name);
  };
  EXPECT_EQ(count("pane"), 60);
  EXPECT_EQ(count("pillar"), 2);
  EXPECT_GE(count("wall"), 2);
  EXPECT_GT(show.x("stone"), 2);
  EXPECT_EQ(show.count_above(-3), int(show.dynamic_bodies().size()));
}

TEST(Gallery, vehicles_3d) {
  Show<3> show;
  show.run(12);
  EXPECT_EQ(show.world.vehicles()[0].gear(), 5);
  EXPECT_NEAR(show["motorcycle"].world_vector({0, 1, 0}).y, 0.85, 0.12);
  EXPECT_GT(show["tank"].angular_velocity().y, 0.3);
  EXPECT_NEAR(show.x("tank"), 0, 0.3);
}

TEST(Gallery, top_down_2d) {
  Show<2> show;
  bool skidded = false;
  show.run(8, [&] { skidded = skidded || show.world.vehicles()[0].wheel(0).ground.valid(); });
  EXPECT_TRUE(skidded);
  EXPECT_GT(show["car"].angle(), pi);
  EXPECT_GT(show["tank"].angle(), 3);
}

TEST(Gallery, coaster_2d) {
  Show<2> show;
  show.run(4.5);
  EXPECT_GT(show.x("cart"), 6);
  EXPECT_NEAR(show["cart"].angle(), 2 * pi + 1, 1);
  EXPECT_NEAR(show.x("rack"), -8 + 2.4, 0.02);
  EXPECT_GT(show.y("vane"), -2.2);
}

TEST(Gallery, craters_2d) {
  Show<2> show;
  show.run(6);
  EXPECT_LT(show["cliff"].bounds().max.x, 1);
  EXPECT_EQ(show.dynamic_bodies().size(), 5U);
  for (const nd::Body<2>& body : show.dynamic_bodies()) EXPECT_LT(body.center_of_mass().y, 3.5);
}

TEST(Gallery, jelly_2d) {
  Show<2> show;
  show.run(3);
  EXPECT_NEAR(show.y("crate"), 3.9, 0.05);
  show.run(3);
  EXPECT_LT(show.y("crate"), 2);
  for (const char* name : {"block", "ball"}) EXPECT_NEAR(show.y(name), 3.6, 0.4) << name;
}

TEST(Gallery, pour_2d) {
  Show<2> show;
  show.run(6);
  EXPECT_LT(show["wheel"].angular_velocity(), -1);
  EXPECT_GT(show.y("oil"), show.y("water") - 0.1);
  EXPECT_GT(show.y("raft"), 0.5);
  for (const nd::Liquid<2>& liquid : liquids(show.world)) EXPECT_GT(liquid.body().bounds().min.y, -0.2);
}

TEST(Gallery, stir_3d) {
  Show<3> show;
  show.run(2);
  EXPECT_GT(liquid_of(show["water"]).sample({0.6, 0.2, 0}).velocity.z, 0.2);
  EXPECT_GT(show.y("raft"), 0.35);
}

TEST(Gallery, cloth_3d) {
  Show<3> show;
  show.run(3);
  EXPECT_GT(show.x("flag"), -3);
  EXPECT_NEAR(show["cover"].bounds().max.y, 0.92, 0.03);
  EXPECT_LT(show["stone"].position().z, -2);
  EXPECT_GT(soft_body_of(show["sheet"]).point_count(), 18 * 18);
  EXPECT_NEAR(soft_body_of(show["balloon"]).volume(), 0.25, 0.03);
}

TEST(Gallery, wrecking_ball_3d) {
  Show<3> show;
  const int standing = show.count_above(2);
  show.run(4);
  EXPECT_LT(show.count_above(2), standing - 15);
  EXPECT_LT(show.widest_joint(), 0.05);
}

TEST(Gallery, rings_3d) {
  Show<3> show;
  show.run(3);
  for (const nd::Body<3>& ring : show.dynamic_bodies()) {
    EXPECT_LT(std::hypot(ring.position().x, ring.position().z), 0.5) << "the peg is in its hole";
    EXPECT_NEAR(ring.position().y, 1.2, 1);
  }
}

TEST(Gallery, dominoes_3d) {
  Show<3> show;
  show.run(14);
  EXPECT_EQ(show.count_above(0.45), 0);
}

TEST(Gallery, pile_3d) {
  Show<3> show;
  const double energy = show.world.potential_energy();
  show.run(1);
  EXPECT_EQ(show.count_above(0.2), 10'000);
  EXPECT_LT(show.world.potential_energy() + show.world.kinetic_energy(), 0.95 * energy);
}

}  // namespace
}  // namespace tumble::gallery
