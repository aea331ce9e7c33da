// Ragdolls: what a skeleton becomes, and how it falls and follows.
#include "support/joints.hpp"
#include "support/random.hpp"
#include "support/skeletons.hpp"

namespace tumble::test {
namespace {

using core::TUMBLE_DIM::Random;

float degrees_between(const Rotation& a, const Rotation& b) {
  return size_of((inverse(a) * b).angle()) * float(180 / pi);
}

float worst_degrees(const Ragdoll& doll, const RagdollTarget& target) {
  const std::vector<LocalPose> pose = doll.pose(*target.frame);
  float worst = 0;
  for (size_t bone = 0; bone < pose.size(); ++bone)
    worst = std::max(worst, degrees_between(pose[bone].rotation, target.pose[bone].rotation));
  return worst;
}

float fastest_in(const Ragdoll& doll) {
  float fastest = 0;
  for (const Body& body : doll.bodies()) fastest = std::max(fastest, length(body.velocity()));
  return fastest;
}

struct Walker {
  explicit Walker(double hertz = 60, float its_scale = 1, float mass = 70)
      : world({.time_step = 1 / hertz}), scale(its_scale), options(person(scale)) {
    options.mass = mass;
    world.add_ground();
    doll = world.add_ragdoll(options);
    doll.set_pose(*walk(options, 0, scale).frame, walk(options, 0, scale).pose);
  }
  /// Gives the worst error, in degrees.
  float follow(double seconds, void (Ragdoll::*mode)(const RagdollTarget&) const = &Ragdoll::drive) {
    float worst = 0;
    for (const double end = time + seconds - 1e-6; time < end;) {
      const RagdollTarget target = walk(options, time += world.options().time_step, scale);
      (doll.*mode)(target);
      world.step();
      worst = std::max(worst, worst_degrees(doll, target));
    }
    return worst;
  }
  Body body(const std::string& name) const { return doll.body(bone_named(options, name)); }

  TestWorld world;
  float scale;
  RagdollOptions options;
  Ragdoll doll;
  double time = 0;
};

TEST(Ragdoll, GivesBodiesToTheBonesThatMatterAtAnySize) {
  for (const float scale : {0.1f, 1.0f, 30.0f}) {
    TestWorld world;
    const RagdollOptions options = person(scale);
    const Ragdoll doll = world.add_ragdoll(options);
    EXPECT_EQ(doll.bodies().size(), 17U);
    float mass = 0;
    for (const Body& body : doll.bodies()) mass += body.mass();
    EXPECT_NEAR(mass, 70, 1e-3);
    for (const char* name : {"root", "crown", "toe.L"}) EXPECT_FALSE(doll.body(bone_named(options, name))) << name;
    EXPECT_EQ(doll.bodies()[0].name(), "guard/hips");
    EXPECT_GT(world.find_body("guard/thigh.L").mass(), world.find_body("guard/arm.L").mass());
    const std::vector<LocalPose> pose = doll.pose();
    for (size_t bone = 0; bone < pose.size(); ++bone)
      EXPECT_LT(length(pose[bone].position - options.bones[bone].position), 1e-5 * scale);
  }
}

TEST(Ragdoll, IsTheSameWhateverTheOrderAndTheAxesOfItsBones) {
  const RagdollOptions plain = person();
  RagdollOptions turned = plain;
  Random random(3);
  std::vector<Rotation> axes;
  const int last = int(plain.bones.size()) - 1;
  for (const RagdollBone& bone : plain.bones) {
    const Rotation above = bone.parent < 0 ? Rotation{} : axes[size_t(bone.parent)];
    axes.push_back(random.rotation());
    turned.bones[plain.bones.size() - axes.size()] = {bone.name, bone.parent < 0 ? -1 : last - bone.parent,
                                                      inverse(above) * bone.position, inverse(above) * axes.back()};
  }
  TestWorld first, second;
  for (const Body& body : first.add_ragdoll(plain).bodies()) {
    if (second.bodies().empty()) second.add_ragdoll(turned);
    const Body twin = second.find_body(body.name());
    EXPECT_NEAR(twin.mass(), body.mass(), 1e-3);
    EXPECT_LT(distance(twin.center_of_mass(), body.center_of_mass()), 1e-4);
  }
}

TEST(Ragdoll, BendsKneesBackAndElbowsForward) {
  for (const float push : {-1.0f, 1.0f}) {
    TestWorld world(weightless);
    const RagdollOptions options = person();
    const Ragdoll doll = world.add_ragdoll(options);
    for (const char* name : {"guard/thigh.L", "guard/arm.L"}) world.find_body(name).set_type(BodyType::Static);
    run_with(world, 1, [&] {
      for (const char* name : {"guard/shin.L", "guard/forearm.L"})
        world.find_body(name).apply_torque(about_z(15 * push));
    });
    const auto bend = [&](const char* name) {
      return z_of(doll.pose()[size_t(bone_named(options, name))].rotation.angle()) * push;
    };
    EXPECT_NEAR(bend(push > 0 ? "shin.L" : "forearm.L"), 0, 0.02);
    EXPECT_GT(bend(push > 0 ? "forearm.L" : "shin.L"), 1);
  }
}

TEST(Ragdoll, SleepsWithinThreeSecondsOfLanding) {
  for (const double hertz : {30, 60, 144}) {
    for (uint64_t seed = 0; seed < 24; ++seed) {
      Random random(seed);
      const float scale = seed % 3 == 0 ? 1 : random.between(0.5f, 1.5f);
      TestWorld world({.time_step = 1 / hertz});
      const Body ground = world.add_ground();
      RagdollOptions options = person(scale);
      options.position = at(0, random.between(2, 4) * scale);
      options.rotation = random.rotation();
      options.velocity = random.vec(2);
      options.mass = seed % 2 == 0 ? 70 : random.between(1, 500);
      const Ragdoll doll = world.add_ragdoll(options);
      while (ground.contacts().empty() || ground.contacts()[0].impulse == 0) world.step();
      // One that comes down on its feet or its head has yet to topple.
      const Body hips = doll.bodies()[0];
      double time = 0, landed = 0;
      for (; time < 9 && hips.awake(); time += 1 / hertz) {
        world.step();
        if (landed == 0 && hips.position().y < 0.5 * scale) landed = time;
      }
      EXPECT_LT(time - landed, 3) << hertz << " Hz, seed " << seed;
      for (const Joint& joint : world.joints()) EXPECT_LT(anchor_gap(joint), 0.002 * scale);
    }
  }
}

TEST(Ragdoll, FollowsAWalkWithinTwoDegrees) {
  for (const double hertz : {30, 60, 240}) {
    for (const auto& [scale, mass] : {std::pair(1.0f, 70.0f), {0.3f, 2}, {2, 3000}}) {
      Walker walker(hertz, scale, mass);
      walker.follow(0.5);
      EXPECT_LT(walker.follow(2), 2) << hertz << " Hz, scale " << scale;
      EXPECT_NEAR(walker.body("hips").position().x, 3 * scale, 0.01 * scale);
      EXPECT_EQ(walker.doll.mode(), RagdollMode::Driven);
    }
  }
}

TEST(Ragdoll, RecoversFromAShove) {
  for (const char* where : {"chest", "head", "shin.R", "hand.L"}) {
    Walker walker;
    walker.follow(1);
    walker.body(where).apply_impulse(vec(-1, 0, 0.4f) * std::min(30 * walker.body(where).mass(), 250.0f));
    EXPECT_GT(walker.follow(1.5), 4) << where;
    EXPECT_LT(walker.follow(1), 2) << where;
  }
}

TEST(Ragdoll, LetsABoneWithNoStrengthHang) {
  TestWorld world;
  const RagdollOptions options = person();
  const Ragdoll doll = world.add_ragdoll(options);
  RagdollTarget target = walk(options, 0);
  const auto left = size_t(bone_named(options, "arm.L")), right = size_t(bone_named(options, "arm.R"));
  target.pose[left].rotation = target.pose[right].rotation = Rotation::from_angle(about_z(2.5f));
  target.strengths.assign(options.bones.size(), 1);
  target.strengths[left] = 0;
  run_with(world, 3, [&] { doll.drive(target); });
  EXPECT_NEAR(z_of(doll.pose()[right].rotation.angle()), 2.5, 0.02);
  EXPECT_LT(z_of(doll.pose()[left].rotation.angle()), 0.6);
}

TEST(Ragdoll, ChangesModeWithNoPop) {
  Walker walker;
  walker.follow(0.5, &Ragdoll::animate);
  EXPECT_LT(walker.follow(1, &Ragdoll::animate), 0.01);
  EXPECT_EQ(walker.doll.mode(), RagdollMode::Kinematic);
  EXPECT_LT(walker.follow(0.3), 2);
  EXPECT_LT(walker.follow(0.3, &Ragdoll::animate), 2);

  walker.doll.go_limp();
  EXPECT_EQ(walker.doll.mode(), RagdollMode::Limp);
  EXPECT_NEAR(walker.world.momentum().x, 70 * 1.2, 15);
  EXPECT_EQ(walker.world.joints().size(), 16U);
  for (const auto mode : {&Ragdoll::animate, &Ragdoll::drive}) {
    walker.doll.go_limp();
    walker.world.run(2);
    EXPECT_LT(walker.body("head").position().y, 1);
    for (int step = 0; step < 120; ++step) {
      const Position head = walker.body("head").position();
      walker.follow(step_seconds, mode);
      EXPECT_LT(distance(head, walker.body("head").position()), 0.25);
      for (const Joint& joint : walker.world.joints()) EXPECT_TRUE(!joint.a() || anchor_gap(joint) < 0.01);
    }
    EXPECT_LT(walker.follow(1, mode), 2);
  }
}

TEST(Ragdoll, DoesNotSnapBackFromAPoseBeyondItsLimits) {
  TestWorld world(weightless);
  const RagdollOptions options = person();
  const Ragdoll doll = world.add_ragdoll(options);
  RagdollTarget target = walk(options, 0);
  target.pose[size_t(bone_named(options, "shin.L"))].rotation = Rotation::from_angle(about_z(1));
  doll.set_pose(*target.frame, target.pose);
  world.run(0.2f);
  EXPECT_LT(worst_degrees(doll, target), 0.1);
  run_with(world, 1, [&] { doll.animate(target); });
  doll.go_limp();
  world.run(0.2f);
  EXPECT_LT(fastest_in(doll), 0.01);
}

TEST(Ragdoll, RollsBackAndIsFoundInAnotherWorld) {
  Walker walker, twin;
  walker.follow(0.5);
  const Snapshot snapshot = walker.world.snapshot();
  walker.follow(0.3, &Ragdoll::animate);
  walker.follow(0.3);
  ASSERT_TRUE(twin.world.restore(*from_bytes(to_bytes(snapshot))));
  twin.doll = twin.world.find_ragdoll(twin.options);
  twin.time = 0;
  for (int step = 0; step < 30; ++step) twin.time += twin.world.options().time_step;
  twin.follow(0.3, &Ragdoll::animate);
  twin.follow(0.3);
  EXPECT_EQ(twin.world.hash(), walker.world.hash());
}

TEST(Ragdoll, WalksOnWithoutALimb) {
  Walker walker;
  walker.follow(0.5, &Ragdoll::animate);
  walker.doll.joint(bone_named(walker.options, "arm.L")).remove();
  walker.body("forearm.R").remove();
  walker.follow(1, &Ragdoll::animate);
  walker.follow(1);
  EXPECT_LT(walker.body("hand.L").position().y, 0.5);
  EXPECT_NEAR(walker.body("hips").position().x, 3, 0.05);
  walker.doll.remove();
  EXPECT_EQ(walker.world.bodies().size(), 1U);
}

TEST(Ragdoll, MakesASnakeOfManyShortBones) {
  TestWorld world;
  world.add_ground();
  RagdollOptions options{.position = at(0, 1)};
  for (int bone = 0; bone < 200; ++bone) options.bones.push_back({.parent = bone - 1, .position = vec(0.02f)});
  const Ragdoll doll = world.add_ragdoll(options);
  EXPECT_NEAR(double(doll.bodies().size()), 21, 2);
  world.run(3);
  EXPECT_FALSE(doll.bodies()[0].awake());
}

TEST(Ragdoll, RefusesWhatIsWrongAndAddsNothing) {
  TestWorld world;
  const auto refused = [&](const auto& spoil, const char* words) {
    RagdollOptions options = person();
    spoil(options);
    EXPECT_FALSE(world.add_ragdoll(options));
    EXPECT_TRUE(world.reported(words));
    EXPECT_TRUE(world.bodies().empty());
  };
  refused([](auto& options) { options.bones[3].parent = -1; }, "more than one bone has no parent");
  refused([](auto& options) { options.bones[2].parent = 4; }, "its own ancestor");
  refused([](auto& options) { options.bones[2].parent = 400; }, "the parent of bone 2");
  refused([](auto& options) { options.bones.resize(1); }, "no length");
  refused([](auto& options) { options.bones[2].mass = 80.0f; }, "leave none");
  refused([](auto& options) { options.bones[2].shape = Shape::plane(); }, "not solid");
  refused([](auto& options) { options.collider.material = "jelly"; }, "jelly");
  world.add_ragdoll(person()).drive({.pose = {{}}});
  EXPECT_TRUE(world.reported("one entry for each bone"));
}

}  // namespace
}  // namespace tumble::test
