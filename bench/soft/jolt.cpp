// Jolt behind the benchmark of soft bodies. Its cloth has no compliance, no bending, and long-range attachments.
#include "../jolt_world.hpp"
// Jolt.h must come first.
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>

#include "engine.hpp"

namespace tumble::bench {
namespace {

using Shared = JPH::SoftBodySharedSettings;

class Jolt final : public SoftEngine, JoltWorld {
 public:
  explicit Jolt(int iterations) : JoltWorld(4096, false), iterations_(iterations) {}

  void add_terrain(const std::vector<float>& heights, int columns) override { add_heights(heights, columns, 1); }
  void add_wearer(const Vec& position) override {
    const JPH::BodyCreationSettings settings(new JPH::CapsuleShape(wearer_length / 2, wearer_radius),
                                             {position.x, position.y, position.z}, JPH::Quat::sIdentity(),
                                             JPH::EMotionType::Kinematic, 1);
    wearers_.push_back(bodies().CreateAndAddBody(settings, JPH::EActivation::Activate));
  }
  void add_cloth(const Sheet& sheet) override {
    const JPH::Ref<Shared> shared = new Shared;
    for (const Vec& at : sheet.vertices) {
      const bool pinned = int(shared->mVertices.size()) < sheet.side;
      shared->mVertices.emplace_back(JPH::Float3(at.x, at.y, at.z), JPH::Float3(0, 0, 0), pinned ? 0.0f : 1.0f);
    }
    for (const auto [a, b, c] : sheet.triangles) shared->AddFace({a, b, c});
    const Shared::VertexAttributes attributes(0, 0, FLT_MAX, Shared::ELRAType::EuclideanDistance);
    shared->CreateConstraints(&attributes, 1, Shared::EBendType::None);
    // It has added the other diagonal of each square.
    auto& edges = shared->mEdgeConstraints;
    edges.erase(std::remove_if(edges.begin(), edges.end(),
                               [&](const Shared::Edge& edge) {
                                 return std::abs(int(edge.mVertex[0]) - int(edge.mVertex[1])) == sheet.side + 1;
                               }),
                edges.end());
    shared->Optimize();
    add(shared, {}, cloth_thickness / 2);
    collar_ = sheet.side;
  }
  void add_cube(const Vec& center) override { add(cube_, center, 0); }
  // A pinned vertex moves at the velocity that it is given.
  void move_wearer(int wearer, const Vec& velocity, float spin) override {
    const JPH::BodyID id = wearers_[size_t(wearer)];
    const JPH::Vec3 linear(velocity.x, velocity.y, velocity.z);
    bodies().SetLinearAndAngularVelocity(id, linear, {0, spin, 0});
    const JPH::Vec3 center = bodies().GetPosition(id) - soft_[size_t(wearer)]->GetCenterOfMassPosition();
    const JPH::Quat turn = JPH::Quat::sRotation(JPH::Vec3::sAxisY(), spin / 60);
    for (int i = 0; i < collar_; ++i) {
      JPH::SoftBodyVertex& vertex = vertices(wearer)[size_t(i)];
      vertex.mVelocity = linear + (turn * (vertex.mPosition - center) - (vertex.mPosition - center)) * 60;
    }
  }
  void step() override { update(); }
  std::vector<Vec> points(int soft_body) override {
    std::vector<Vec> points;
    for (const JPH::SoftBodyVertex& vertex : vertices(soft_body)) {
      const JPH::Vec3 at = soft_[size_t(soft_body)]->GetCenterOfMassPosition() + vertex.mPosition;
      points.push_back({at.GetX(), at.GetY(), at.GetZ()});
    }
    return points;
  }

 private:
  void add(const Shared* shared, const Vec& position, float radius) {
    JPH::SoftBodyCreationSettings settings(shared, {position.x, position.y, position.z}, JPH::Quat::sIdentity(), 1);
    if (iterations_ > 0) settings.mNumIterations = uint32_t(iterations_);
    settings.mLinearDamping = soft_damping;
    // It is combined with the 0.2 of what it touches.
    settings.mFriction = soft_friction * soft_friction / 0.2f;
    settings.mVertexRadius = radius;
    soft_.push_back(bodies().CreateSoftBody(settings));
    bodies().AddBody(soft_.back()->GetID(), JPH::EActivation::Activate);
  }
  JPH::Array<JPH::SoftBodyVertex>& vertices(int soft_body) {
    return static_cast<JPH::SoftBodyMotionProperties*>(soft_[size_t(soft_body)]->GetMotionProperties())->GetVertices();
  }

  int iterations_;
  int collar_ = 0;
  JPH::Ref<Shared> cube_ = Shared::sCreateCube(cube_side, 1.0f / (cube_side - 1));
  std::vector<JPH::BodyID> wearers_;
  std::vector<JPH::Body*> soft_;
};

}  // namespace

std::unique_ptr<SoftEngine> soft_jolt(const SoftEngineOptions& options) {
  JoltWorld::start();
  return std::make_unique<Jolt>(options.iterations);
}

}  // namespace tumble::bench
