// Box2D v3 behind the `run` command, at its default settings.
#include <box2d/box2d.h>

#include "runner.hpp"

static b2Vec2 vec(Triple t) { return {t[0], t[1]}; }

struct Peer {
  static constexpr int dimensions = 2;
  using Body = b2BodyId;
  b2WorldId world;

  Peer(const Json& settings, int threads) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = vec(triple(settings, "gravity", {0, -9.81f, 0}));
    def.enableSleep = settings.value("sleep", true);
    def.restitutionThreshold = settings.value("bounce_threshold", 1.0f);
    def.workerCount = threads;
    world = b2CreateWorld(&def);
  }

  Body add_body(const Json& json) {
    b2BodyDef def = b2DefaultBodyDef();
    const std::string type = json.value("type", "dynamic");
    def.type = type == "static" ? b2_staticBody : type == "kinematic" ? b2_kinematicBody : b2_dynamicBody;
    def.position = vec(triple(json, "position"));
    const float angle = json.value("rotation", 0.0f);
    def.rotation = {std::cos(angle), std::sin(angle)};
    def.linearVelocity = vec(triple(json, "velocity"));
    def.angularVelocity = json.value("angular_velocity", 0.0f);
    def.linearDamping = json.value("linear_damping", 0.0f);
    def.isBullet = json.value("bullet", false);
    const Body body = b2CreateBody(world, &def);
    for (const Json& collider : json["colliders"]) add_collider(body, collider);
    if (json.contains("mass")) {
      b2MassData data = b2Body_GetMassData(body);
      data.rotationalInertia *= json["mass"].get<float>() / data.mass;
      data.mass = json["mass"];
      b2Body_SetMassData(body, data);
    }
    return body;
  }

  static void add_collider(Body body, const Json& json) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = json.value("density", 1.0f);
    def.material.friction = json.value("friction", 0.5f);
    def.material.restitution = json.value("restitution", 0.0f);
    def.filter.groupIndex = json.value("group", 0);
    const Json& shape = json["shape"];
    const b2Vec2 at = vec(triple(json, "position"));
    std::vector<b2Vec2> points;
    for (const Json& point : shape.value("points", Json::array())) points.push_back(vec(triple(point)) + at);

    if (shape["type"] == "ball") {
      const b2Circle circle{at, shape["radius"]};
      b2CreateCircleShape(body, &def, &circle);
    } else if (shape["type"] == "box") {
      const b2Vec2 half = 0.5f * vec(triple(shape["size"]));
      const b2Polygon box = b2MakeOffsetBox(half.x, half.y, at, b2Rot_identity);
      b2CreatePolygonShape(body, &def, &box);
    } else if (shape["type"] == "capsule") {
      const b2Vec2 half{0, shape["length"].get<float>() / 2};
      const b2Capsule capsule{at - half, at + half, shape["radius"]};
      b2CreateCapsuleShape(body, &def, &capsule);
    } else if (shape["type"] == "convex") {
      const b2Hull hull = b2ComputeHull(points.data(), int(points.size()));
      const b2Polygon polygon = b2MakePolygon(&hull, 0);
      b2CreatePolygonShape(body, &def, &polygon);
    } else if (shape["type"] == "chain" && !shape.contains("loop")) {
      // Its chains are one-sided and skip their end edges: face a left-to-right chain up, and pad it.
      std::reverse(points.begin(), points.end());
      points.insert(points.begin(), 2.0f * points[0] - points[1]);
      points.push_back(2.0f * points.back() - points[points.size() - 2]);
      b2ChainDef chain = b2DefaultChainDef();
      chain.points = points.data();
      chain.count = int(points.size());
      chain.materials = &def.material;
      chain.materialCount = 1;
      b2CreateChain(body, &chain);
    } else {
      throw std::runtime_error(shape["type"]);
    }
  }

  static void place(b2JointDef& def, Body a, Body b, const Json& json) {
    const b2Transform frame{vec(triple(json["anchor"])), b2Rot_identity};
    def.bodyIdA = a;
    def.bodyIdB = b;
    def.localFrameA = b2InvMulTransforms(b2Body_GetTransform(a), frame);
    def.localFrameB = b2InvMulTransforms(b2Body_GetTransform(b), frame);
  }

  void add_joint(Body a, Body b, const Json& json) const {
    if (json["type"] == "fixed") {
      b2WeldJointDef def = b2DefaultWeldJointDef();
      place(def.base, a, b, json);
      b2CreateWeldJoint(world, &def);
      return;
    }
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    place(def.base, a, b, json);
    if ((def.enableLimit = json.contains("limits"))) {
      def.lowerAngle = json["limits"][0];
      def.upperAngle = json["limits"][1];
    }
    if ((def.enableMotor = json.contains("motor"))) {
      def.motorSpeed = json["motor"].value("speed", 0.0f);
      def.maxMotorTorque = json["motor"]["max_force"];
    }
    b2CreateRevoluteJoint(world, &def);
  }

  void ready() const { b2World_RebuildStaticTree(world); }
  void step(float dt, int substeps) const { b2World_Step(world, dt, substeps); }

  static Json state(Body body) {
    const b2Vec2 p = b2Body_GetPosition(body), v = b2Body_GetLinearVelocity(body);
    const b2Rot q = b2Body_GetRotation(body);
    return {{"position", {p.x, p.y}},
            {"rotation", std::atan2(q.s, q.c)},
            {"velocity", {v.x, v.y}},
            {"angular_velocity", b2Body_GetAngularVelocity(body)},
            {"awake", b2Body_IsAwake(body)}};
  }
};

int main(int argc, char** argv) { return run<Peer>(argc, argv); }
