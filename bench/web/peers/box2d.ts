// box2d3-wasm, which under Node loads its SIMD build.
import loadBox2d from "box2d3-wasm";

import { type Collider, friction, gravity, run, triple, unsupported } from "../runner.js";

const b2 = await loadBox2d({ pthreadCount: 0 });
type BodyId = ReturnType<typeof b2.b2CreateBody>;
type Vec = InstanceType<typeof b2.b2Vec2>;

const vec = ([x = 0, y = 0]: readonly number[]): Vec => new b2.b2Vec2(x, y);

function addCollider(body: BodyId, { shape, position, apart }: Collider): void {
  const def = b2.b2DefaultShapeDef();
  def.density = 1;
  def.material.friction = friction;
  def.filter.groupIndex = apart ? -1 : 0;
  const placed = (x: number, y: number): Vec => vec([position[0] + x, position[1] + y]);
  if (shape.type === "ball") {
    b2.b2CreateCircleShape(body, def, Object.assign(new b2.b2Circle(), { center: placed(0, 0), radius: shape.radius }));
  } else if (shape.type === "box") {
    const [width, height] = triple(shape.size);
    b2.b2CreatePolygonShape(body, def, b2.b2MakeOffsetBox(width / 2, height / 2, placed(0, 0), b2.b2MakeRot(0)));
  } else if (shape.type === "capsule") {
    const ends = { center1: placed(0, -shape.length / 2), center2: placed(0, shape.length / 2), radius: shape.radius };
    b2.b2CreateCapsuleShape(body, def, Object.assign(new b2.b2Capsule(), ends));
  } else if (shape.type === "convex") {
    b2.b2CreatePolygonShape(body, def, b2.b2MakePolygon(b2.b2ComputeHull(shape.points.map(vec)), 0));
  } else if (shape.type === "chain") {
    // Its chains are one-sided and skip their end edges: face a left-to-right chain up, and pad it.
    const points = shape.points.map(triple).reverse();
    const [first, last] = [triple(points[0]), triple(points.at(-1))];
    const chain = b2.b2DefaultChainDef();
    chain.SetPoints([[first[0] + 1, first[1]], ...points, [last[0] - 1, last[1]]].map(vec));
    chain.SetMaterials([def.material]);
    b2.b2CreateChain(body, chain);
  } else {
    unsupported(shape.type);
  }
}

await run<BodyId>((dimensions, sleep) => {
  if (dimensions !== 2) unsupported("3D");
  const world = b2.b2CreateWorld(
    Object.assign(b2.b2DefaultWorldDef(), { gravity: vec([0, gravity]), enableSleep: sleep }),
  );
  return {
    addBody({ type, position, velocity, spin, colliders }) {
      const motion = { position: vec(position), linearVelocity: vec(velocity), angularVelocity: spin[2] };
      const body = b2.b2CreateBody(
        world,
        Object.assign(b2.b2DefaultBodyDef(), motion, { type: b2.b2BodyType[`b2_${type}Body`] }),
      );
      for (const collider of colliders) addCollider(body, collider);
      return body;
    },
    addPivot(a, b, inA, inB) {
      const def = b2.b2DefaultRevoluteJointDef();
      def.base.bodyIdA = a;
      def.base.bodyIdB = b;
      def.base.localFrameA.p = vec(inA);
      def.base.localFrameB.p = vec(inB);
      b2.b2CreateRevoluteJoint(world, def);
    },
    step: (seconds) => b2.b2World_Step(world, seconds, 4),
    position(body) {
      const { x, y } = b2.b2Body_GetPosition(body);
      return [x, y];
    },
  };
});
