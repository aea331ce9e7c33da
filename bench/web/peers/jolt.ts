// jolt-physics. Only its builds for threads have SIMD, so this is one of those with no workers.
import loadJolt from "jolt-physics/wasm-multithread";

import { type Collider, friction, gravity, run, triple, unsupported } from "../runner.js";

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

await run<Made<"Body">>((dimensions, sleep) => {
  if (dimensions !== 3) unsupported("2D");
  const engine = makeEngine();
  const system = engine.GetPhysicsSystem();
  system.SetGravity(vec([0, gravity, 0]));
  const motions = {
    static: Jolt.EMotionType_Static,
    kinematic: Jolt.EMotionType_Kinematic,
    dynamic: Jolt.EMotionType_Dynamic,
  };
  return {
    addBody({ type, position, velocity, spin, colliders }) {
      const layer = type === "static" ? layers.static : colliders[0]?.apart ? layers.apart : layers.moving;
      const settings = new Jolt.BodyCreationSettings(
        shapeOf(colliders),
        new Jolt.RVec3(...position),
        new Jolt.Quat(0, 0, 0, 1),
        motions[type],
        layer,
      );
      Object.assign(settings, { mLinearVelocity: vec(velocity), mAngularVelocity: vec(spin), mAllowSleeping: sleep });
      Object.assign(settings, { mLinearDamping: 0, mAngularDamping: 0, mFriction: friction });
      const body = system.GetBodyInterface().CreateBody(settings);
      Jolt.destroy(settings);
      system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);
      if (system.GetNumBodies() % 2048 === 0) system.OptimizeBroadPhase();
      return body;
    },
    addPivot(a, b, inA, inB) {
      const anchors = { mPoint1: new Jolt.RVec3(...inA), mPoint2: new Jolt.RVec3(...inB) };
      const settings = Object.assign(new Jolt.PointConstraintSettings(), anchors, {
        mSpace: Jolt.EConstraintSpace_LocalToBodyCOM,
      });
      system.AddConstraint(settings.Create(a, b));
    },
    ready: () => system.OptimizeBroadPhase(),
    step: (seconds) => engine.Step(seconds, 1),
    position(body) {
      const position = body.GetPosition();
      return [position.GetX(), position.GetY(), position.GetZ()];
    },
  };
});
