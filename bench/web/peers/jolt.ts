// jolt-physics. Only its builds for threads have SIMD, so this is one of those with no workers.
import loadJolt from "jolt-physics/wasm-multithread";

import { across, type Collider, type Joint, run, type Sprite, type Triple, triple, unsupported } from "../runner.js";

const Jolt = await loadJolt();
type Made<Name extends keyof typeof Jolt> = (typeof Jolt)[Name] extends new (...values: never) => infer T ? T : never;

const vec = (values: readonly number[]): Made<"Vec3"> => new Jolt.Vec3(...triple(values));
const layers = { static: 0, moving: 1, apart: 2 };

function settingsOf({ shape }: Collider): Made<"ShapeSettings"> {
  const solid = (settings: Made<"ConvexShapeSettings">): Made<"ShapeSettings"> =>
    Object.assign(settings, { mDensity: 1 });
  if (shape.type === "ball") return solid(new Jolt.SphereShapeSettings(shape.radius));
  if (shape.type === "capsule") return solid(new Jolt.CapsuleShapeSettings(shape.length / 2, shape.radius));
  if (shape.type === "box") {
    const half = shape.size.map((side) => side / 2);
    return solid(new Jolt.BoxShapeSettings(vec(half), Math.min(0.05, Math.min(...half) / 2)));
  }
  if (shape.type === "convex") {
    const hull = new Jolt.ConvexHullShapeSettings();
    for (const point of shape.points) hull.mPoints.push_back(vec(point));
    return solid(hull);
  }
  if (shape.type !== "mesh") unsupported(shape.type);
  const triangles = new Jolt.TriangleList();
  const corner = (index: number): Made<"Vec3"> => vec(shape.vertices[index] ?? []);
  for (const [a, b, c] of shape.triangles.map(triple))
    triangles.push_back(new Jolt.Triangle(corner(a), corner(b), corner(c)));
  return new Jolt.MeshShapeSettings(triangles);
}

/** Bodies that are alike share a shape. */
const shapes = new Map<string, Made<"Shape">>();

function shapeOf(colliders: readonly Collider[]): Made<"Shape"> {
  const key = JSON.stringify(colliders);
  let shape = shapes.get(key);
  if (!shape) {
    const parts = new Jolt.StaticCompoundShapeSettings();
    for (const part of colliders) parts.AddShape(vec(part.position), new Jolt.Quat(0, 0, 0, 1), settingsOf(part), 0);
    shapes.set(key, (shape = parts.Create().Get()));
  }
  return shape;
}

function makeEngine(): Made<"JoltInterface"> {
  const pairs = new Jolt.ObjectLayerPairFilterTable(3);
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(3, 2);
  for (const layer of Object.values(layers)) {
    pairs.EnableCollision(layers.moving, layer);
    trees.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer === layers.static ? 0 : 1));
  }
  pairs.EnableCollision(layers.static, layers.apart);
  return new Jolt.JoltInterface(
    Object.assign(new Jolt.JoltSettings(), {
      mMaxWorkerThreads: 0,
      mMaxBodies: 1 << 15,
      mMaxBodyPairs: 1 << 16,
      // Its scratch memory is fixed at 10 MB, which holds no more.
      mMaxContactConstraints: 10_240,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: trees,
      mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 3),
    }),
  );
}

function constraintOf(a: Made<"Body">, b: Made<"Body">, joint: Joint): Made<"Constraint"> {
  const { type, limits, cone, motor } = joint;
  const [inA, inB] = [new Jolt.RVec3(...joint.inA), new Jolt.RVec3(...joint.inB)];
  const [axis, normal] = [vec(joint.axis), vec(across(joint.axis))];
  const [lower, upper] = limits ?? [-Math.PI, Math.PI];
  const common = {
    mSpace: Jolt.EConstraintSpace_LocalToBodyCOM,
    mMaxFrictionTorque: motor?.speed === 0 ? motor.max_force : 0,
  };
  if (cone !== undefined) {
    return Object.assign(new Jolt.SwingTwistConstraintSettings(), common, {
      ...{ mPosition1: inA, mTwistAxis1: axis, mPlaneAxis1: normal },
      ...{ mPosition2: inB, mTwistAxis2: axis, mPlaneAxis2: normal },
      ...{ mNormalHalfConeAngle: cone, mPlaneHalfConeAngle: cone, mTwistMinAngle: lower, mTwistMaxAngle: upper },
    }).Create(a, b);
  }
  const anchors = { ...common, mPoint1: inA, mPoint2: inB };
  if (type === "ball") return Object.assign(new Jolt.PointConstraintSettings(), anchors).Create(a, b);
  const settings = Object.assign(new Jolt.HingeConstraintSettings(), anchors, {
    ...{ mHingeAxis1: axis, mHingeAxis2: axis, mNormalAxis1: normal, mNormalAxis2: normal },
    ...{ mLimitsMin: lower, mLimitsMax: upper },
  });
  const hinge = Jolt.castObject(settings.Create(a, b), Jolt.HingeConstraint);
  if (motor && motor.speed !== 0) {
    Object.assign(hinge.GetMotorSettings(), { mMinTorqueLimit: -motor.max_force, mMaxTorqueLimit: motor.max_force });
    hinge.SetMotorState(Jolt.EMotorState_Velocity);
    hinge.SetTargetAngularVelocity(motor.speed);
  }
  return hinge;
}

function rayCaster(system: Made<"PhysicsSystem">): (origin: Triple, length: number) => number {
  const query = system.GetNarrowPhaseQuery();
  const [ray, settings] = [new Jolt.RRayCast(), new Jolt.RayCastSettings()];
  const closest = new Jolt.CastRayClosestHitCollisionCollector();
  const filters = [
    new Jolt.BroadPhaseLayerFilter(),
    new Jolt.ObjectLayerFilter(),
    new Jolt.BodyFilter(),
    new Jolt.ShapeFilter(),
  ] as const;
  return (origin, length) => {
    ray.mOrigin.Set(...origin);
    ray.mDirection.Set(0, -length, 0);
    closest.Reset();
    query.CastRay(ray, settings, closest, ...filters);
    return closest.HadHit() ? closest.mHit.mFraction * length : 0;
  };
}

await run<Made<"Body">>(({ dimensions, sleep, gravity }) => {
  if (dimensions !== 3) unsupported("2D");
  const engine = makeEngine();
  const system = engine.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  system.SetGravity(vec(gravity));
  const motions = {
    static: Jolt.EMotionType_Static,
    kinematic: Jolt.EMotionType_Kinematic,
    dynamic: Jolt.EMotionType_Dynamic,
  };
  const moving: [Made<"Body">, Sprite][] = [];
  const listeners = new Map<number, Sprite>();
  const hear = (body: number): void => {
    const sprite = listeners.get(body);
    if (sprite) sprite.hits++;
  };
  system.SetContactListener(
    Object.assign(new Jolt.ContactListenerJS(), {
      OnContactValidate: () => Jolt.ValidateResult_AcceptAllContactsForThisBodyPair,
      OnContactAdded: (a: number, b: number) => [a, b].forEach(hear),
      OnContactPersisted: () => undefined,
      OnContactRemoved: () => undefined,
    }),
  );
  let jointed: Made<"GroupFilterTable"> | undefined;
  const [impulse, cast] = [vec([]), rayCaster(system)];
  return {
    addBody({ type, position, velocity, spin, mass, colliders, sprite, listens }) {
      const { apart, friction, restitution } = colliders[0] ?? unsupported("a body without a shape");
      const layer = type === "static" ? layers.static : apart ? layers.apart : layers.moving;
      const settings = new Jolt.BodyCreationSettings(
        shapeOf(colliders),
        new Jolt.RVec3(...position),
        new Jolt.Quat(0, 0, 0, 1),
        motions[type],
        layer,
      );
      Object.assign(settings, { mLinearVelocity: vec(velocity), mAngularVelocity: vec(spin), mAllowSleeping: sleep });
      Object.assign(settings, {
        mLinearDamping: 0,
        mAngularDamping: 0,
        mFriction: friction,
        mRestitution: restitution,
      });
      if (mass !== undefined) {
        settings.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
        settings.mMassPropertiesOverride.mMass = mass;
      }
      const body = bodies.CreateBody(settings);
      Jolt.destroy(settings);
      bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
      if (system.GetNumBodies() % 2048 === 0) system.OptimizeBroadPhase();
      if (type !== "static") moving.push([body, sprite]);
      if (listens) listeners.set(Jolt.getPointer(body), sprite);
      return body;
    },
    addJoint(a, b, joint) {
      system.AddConstraint(constraintOf(a, b, joint));
      // Jointed bodies collide unless a table says otherwise.
      const table = (jointed ??= new Jolt.GroupFilterTable(system.GetNumBodies()));
      for (const body of [a, b])
        bodies.SetCollisionGroup(body.GetID(), new Jolt.CollisionGroup(table, 0, body.GetID().GetIndex()));
      table.DisableCollision(a.GetID().GetIndex(), b.GetID().GetIndex());
    },
    ready: () => system.OptimizeBroadPhase(),
    push(body, x) {
      impulse.SetX(x);
      bodies.AddImpulse(body.GetID(), impulse);
    },
    advance(seconds) {
      engine.Step(seconds, 1);
      for (const [body, { position, quaternion }] of moving) {
        if (!body.IsActive()) continue;
        const [at, turn] = [body.GetPosition(), body.GetRotation()];
        position.x = at.GetX();
        position.y = at.GetY();
        position.z = at.GetZ();
        quaternion.x = turn.GetX();
        quaternion.y = turn.GetY();
        quaternion.z = turn.GetZ();
        quaternion.w = turn.GetW();
      }
    },
    castRays: (origins, length) => origins.reduce((sum, origin) => sum + cast(origin, length), 0),
  };
});
