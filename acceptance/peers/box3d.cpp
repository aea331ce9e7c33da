// Box3D behind the `run` command, at its default settings.
#include <box3d/box3d.h>

#include "runner.hpp"

static b3Vec3 vec(Triple t) { return {t[0], t[1], t[2]}; }

struct Peer {
  static constexpr int dimensions = 3;
  using Body = b3BodyId;
  b3WorldId world;

  Peer(const Json& settings, int threads) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = vec(triple(settings, "gravity", {0, -9.81f, 0}));
    def.enableSleep = settings.value("sleep", true);
    def.restitutionThreshold = settings.value("bounce_threshold", 1.0f);
    def.workerCount = threads;
    world = b3CreateWorld(&def);
  }

  Body add_body(const Json& json) {
    b3BodyDef def = b3DefaultBodyDef();
    const std::string type = json.value("type", "dynamic");
    def.type = type == "static" ? b3_staticBody : type == "kinematic" ? b3_kinematicBody : b3_dynamicBody;
    def.position = vec(triple(json, "position"));
    if (json.contains("rotation")) def.rotation = b3NormalizeQuat({vec(triple(json["rotation"])), json["rotation"][3]});
    def.linearVelocity = vec(triple(json, "velocity"));
    def.angularVelocity = vec(triple(json, "angular_velocity"));
    def.linearDamping = json.value("linear_damping", 0.0f);
    def.isBullet = json.value("bullet", false);
    const Body body = b3CreateBody(world, &def);
    for (const Json& collider : json["colliders"]) add_collider(body, collider);
    if (json.contains("mass")) {
      b3MassData data = b3Body_GetMassData(body);
      data.inertia = b3MulSM(json["mass"].get<float>() / data.mass, data.inertia);
      data.mass = json["mass"];
      b3Body_SetMassData(body, data);
    }
    return body;
  }

  static void add_collider(Body body, const Json& json) {
    b3ShapeDef def = b3DefaultShapeDef();
    def.density = json.value("density", 1.0f);
    def.baseMaterial.friction = json.value("friction", 0.5f);
    def.baseMaterial.restitution = json.value("restitution", 0.0f);
    def.filter.groupIndex = json.value("group", 0);
    const Json& shape = json["shape"];
    const b3Vec3 at = vec(triple(json, "position"));
    std::vector<b3Vec3> points;
    for (const Json& point : shape.value("points", shape.value("vertices", Json::array())))
      points.push_back(vec(triple(point)) + at);

    if (shape["type"] == "ball") {
      const b3Sphere sphere{at, shape["radius"]};
      b3CreateSphereShape(body, &def, &sphere);
    } else if (shape["type"] == "box") {
      const b3Vec3 half = 0.5f * vec(triple(shape["size"]));
      const b3BoxHull box = b3MakeOffsetBoxHull(half.x, half.y, half.z, at);
      b3CreateHullShape(body, &def, &box.base);
    } else if (shape["type"] == "capsule") {
      const b3Vec3 half{0, shape["length"].get<float>() / 2, 0};
      const b3Capsule capsule{at - half, at + half, shape["radius"]};
      b3CreateCapsuleShape(body, &def, &capsule);
    } else if (shape["type"] == "convex") {
      b3CreateHullShape(body, &def, b3CreateHull(points.data(), int(points.size()), 64));
    } else if (shape.contains("triangles") && b3Body_GetType(body) == b3_staticBody) {
      std::vector<int32_t> indices;
      for (const Json& triangle : shape["triangles"]) indices.insert(indices.end(), triangle.begin(), triangle.end());
      b3MeshDef mesh{};
      mesh.vertices = points.data();
      mesh.vertexCount = int(points.size());
      mesh.indices = indices.data();
      mesh.triangleCount = int(indices.size() / 3);
      mesh.identifyEdges = true;
      b3CreateMeshShape(body, &def, b3CreateMesh(&mesh, nullptr, 0), {1, 1, 1});
    } else {
      throw std::runtime_error(shape["type"]);
    }
  }

  // Its joints turn about the Z of their frames.
  static void place(b3JointDef& def, Body a, Body b, const Json& json) {
    const b3Vec3 axis = b3Normalize(vec(triple(json, "axis", {0, 0, 1})));
    const b3Transform frame{vec(triple(json["anchor"])), b3ComputeQuatBetweenUnitVectors({0, 0, 1}, axis)};
    def.bodyIdA = a;
    def.bodyIdB = b;
    def.localFrameA = b3InvMulTransforms(b3Body_GetTransform(a), frame);
    def.localFrameB = b3InvMulTransforms(b3Body_GetTransform(b), frame);
  }

  void add_joint(Body a, Body b, const Json& json) const {
    if (json["type"] == "fixed") {
      b3WeldJointDef def = b3DefaultWeldJointDef();
      place(def.base, a, b, json);
      b3CreateWeldJoint(world, &def);
    } else if (json["type"] == "hinge") {
      b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
      place(def.base, a, b, json);
      if ((def.enableLimit = json.contains("limits"))) {
        def.lowerAngle = json["limits"][0];
        def.upperAngle = json["limits"][1];
      }
      if ((def.enableMotor = json.contains("motor"))) {
        def.motorSpeed = json["motor"].value("speed", 0.0f);
        def.maxMotorTorque = json["motor"]["max_force"];
      }
      b3CreateRevoluteJoint(world, &def);
    } else {
      b3SphericalJointDef def = b3DefaultSphericalJointDef();
      place(def.base, a, b, json);
      if ((def.enableConeLimit = json.contains("cone"))) def.coneAngle = json["cone"];
      if ((def.enableTwistLimit = json.contains("twist"))) {
        def.lowerTwistAngle = json["twist"][0];
        def.upperTwistAngle = json["twist"][1];
      }
      if ((def.enableMotor = json.contains("motor"))) def.maxMotorTorque = json["motor"]["max_force"];
      b3CreateSphericalJoint(world, &def);
    }
  }

  void ready() const { b3World_RebuildStaticTree(world); }
  void step(float dt, int substeps) const { b3World_Step(world, dt, substeps); }

  static Json state(Body body) {
    const auto list = [](b3Vec3 v) { return Json{v.x, v.y, v.z}; };
    const b3Quat q = b3Body_GetRotation(body);
    return {{"position", list(b3Body_GetPosition(body))},
            {"rotation", {q.v.x, q.v.y, q.v.z, q.s}},
            {"velocity", list(b3Body_GetLinearVelocity(body))},
            {"angular_velocity", list(b3Body_GetAngularVelocity(body))},
            {"awake", b3Body_IsAwake(body)}};
  }
};

int main(int argc, char** argv) { return run<Peer>(argc, argv); }
