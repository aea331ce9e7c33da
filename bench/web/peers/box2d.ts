// box2d3-wasm, which under Node loads its SIMD build.
import loadBox2d from "box2d3-wasm";

import { type Collider, run, type Sprite, triple, unsupported } from "../runner.js";

const b2 = await loadBox2d({ pthreadCount: 0 });
type BodyId = ReturnType<typeof b2.b2CreateBody>;
type Vec = InstanceType<typeof b2.b2Vec2>;

const vec = ([x = 0, y = 0]: readonly number[]): Vec => new b2.b2Vec2(x, y);

function addCollider(
  body: BodyId,
  { shape, position, friction, restitution, apart }: Collider,
  listens: boolean,
): void {
  const def = b2.b2DefaultShapeDef();
  def.density = 1;
  def.material.friction = friction;
  def.material.restitution = restitution;
  def.enableContactEvents = listens;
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

await run<BodyId>(({ dimensions, sleep, gravity }) => {
  if (dimensions !== 2) unsupported("3D");
  const world = b2.b2CreateWorld(Object.assign(b2.b2DefaultWorldDef(), { gravity: vec(gravity), enableSleep: sleep }));
  const sprites: Sprite[] = [];
  const listeners: (Sprite | undefined)[] = [];
  const [one, other, everything] = [vec([]), vec([]), b2.b2DefaultQueryFilter()];
  return {
    addBody({ type, position, velocity, spin, mass, colliders, sprite, listens }) {
      const motion = { position: vec(position), linearVelocity: vec(velocity), angularVelocity: spin[2] };
      const body = b2.b2CreateBody(
        world,
        Object.assign(b2.b2DefaultBodyDef(), motion, { type: b2.b2BodyType[`b2_${type}Body`] }),
      );
      for (const collider of colliders) addCollider(body, collider, listens);
      if (mass !== undefined) {
        const data = b2.b2Body_GetMassData(body);
        data.rotationalInertia *= mass / data.mass;
        b2.b2Body_SetMassData(body, Object.assign(data, { mass }));
      }
      sprites[body.index1] = sprite;
      listeners[body.index1] = listens ? sprite : undefined;
      return body;
    },
    addJoint(a, b, { inA, inB, limits, motor }) {
      const def = b2.b2DefaultRevoluteJointDef();
      def.base.bodyIdA = a;
      def.base.bodyIdB = b;
      def.base.localFrameA.p = vec(inA);
      def.base.localFrameB.p = vec(inB);
      if (limits) Object.assign(def, { enableLimit: true, lowerAngle: limits[0], upperAngle: limits[1] });
      if (motor) Object.assign(def, { enableMotor: true, motorSpeed: motor.speed, maxMotorTorque: motor.max_force });
      b2.b2CreateRevoluteJoint(world, def);
    },
    push(body, impulse) {
      one.Set(impulse, 0);
      b2.b2Body_ApplyLinearImpulseToCenter(body, one, true);
    },
    advance(seconds) {
      b2.b2World_Step(world, seconds, 4);
      const contacts = b2.b2World_GetContactEvents(world);
      for (let index = contacts.beginCount - 1; index >= 0; index--) {
        const begin = contacts.GetBeginEvent(index);
        for (const shape of [begin.shapeIdA, begin.shapeIdB]) {
          const sprite = listeners[b2.b2Shape_GetBody(shape).index1];
          if (sprite) sprite.hits++;
        }
        begin.delete();
      }
      contacts.delete();
      const moves = b2.b2World_GetBodyEvents(world);
      for (let index = moves.moveCount - 1; index >= 0; index--) {
        const move = moves.GetMoveEvent(index);
        const sprite = sprites[move.bodyId.index1] as Sprite;
        const { p, q } = move.transform;
        sprite.x = p.x;
        sprite.y = p.y;
        sprite.rotation = Math.atan2(q.s, q.c);
        move.delete();
      }
      moves.delete();
    },
    castRays: (origins, length) =>
      origins.reduce((sum, [x, y]) => {
        one.Set(x, y);
        other.Set(0, -length);
        const result = b2.b2World_CastRayClosest(world, one, other, everything);
        const distance = result.hit ? result.fraction * length : 0;
        result.delete();
        return sum + distance;
      }, 0),
  };
});
