// physx-js-webidl.
import { readFileSync } from "node:fs";

import PhysX from "physx-js-webidl";

import {
  type Collider,
  type Joint,
  run,
  type Shape,
  type Sprite,
  type Triple,
  triple,
  unsupported,
} from "../runner.js";

const wasmBinary = readFileSync(new URL("physx-js-webidl.wasm", import.meta.resolve("physx-js-webidl")));
// It is built for browsers alone, and refuses to start if it finds Node.
const node = process;
Object.assign(globalThis, { process: undefined, window: globalThis });
const starting = PhysX({ wasmBinary });
Object.assign(globalThis, { process: node });
const px = await starting;
/** Its static functions are on the prototypes. */
const statics = <Class>(owner: Class & { prototype: unknown }): Class => owner.prototype as Class;
const addressOf = (object: object): number => (object as { ptr: number }).ptr;

const scale = new px.PxTolerancesScale();
const foundation = px.CreateFoundation(
  px.PHYSICS_VERSION,
  new px.PxDefaultAllocator(),
  new px.PxDefaultErrorCallback(),
);
const physics = px.CreatePhysics(px.PHYSICS_VERSION, foundation, scale);

const vec = (values: readonly number[]): PhysX.PxVec3 => new px.PxVec3(...triple(values));

/** With its X along a coordinate axis. */
function poseOf(position: Triple, [x, y, z]: Triple = [1, 0, 0]): PhysX.PxTransform {
  const half = Math.SQRT1_2;
  return new px.PxTransform(vec(position), new px.PxQuat(0, -z * half, y * half, x === 1 ? 1 : half));
}

function fill(data: PhysX.PxBoundedData, numbers: Float32Array | Int32Array): void {
  const address = px._malloc(numbers.byteLength);
  px.HEAPU8.set(new Uint8Array(numbers.buffer), address);
  Object.assign(data, { count: numbers.length / 3, stride: 12, data: address });
}

function geometryOf(shape: Shape): PhysX.PxGeometry {
  if (shape.type === "ball") return new px.PxSphereGeometry(shape.radius);
  if (shape.type === "box") return new px.PxBoxGeometry(...triple(shape.size.map((side) => side / 2)));
  if (shape.type === "capsule") return new px.PxCapsuleGeometry(shape.radius, shape.length / 2);
  if (shape.type === "convex") {
    const hull = new px.PxConvexMeshDesc();
    hull.flags.raise(px.PxConvexFlagEnum.eCOMPUTE_CONVEX);
    fill(hull.points, new Float32Array(shape.points.flat()));
    return new px.PxConvexMeshGeometry(px.CreateConvexMesh(new px.PxCookingParams(scale), hull));
  }
  if (shape.type !== "mesh") unsupported(shape.type);
  const mesh = new px.PxTriangleMeshDesc();
  fill(mesh.points, new Float32Array(shape.vertices.flat()));
  fill(mesh.triangles, new Int32Array(shape.triangles.flat()));
  return new px.PxTriangleMeshGeometry(px.CreateTriangleMesh(new px.PxCookingParams(scale), mesh));
}

/** Colliders that are alike share a shape. */
const shapes = new Map<string, PhysX.PxShape>();

function shapeOf(collider: Collider, listens: boolean): PhysX.PxShape {
  const key = JSON.stringify([collider, listens]);
  let shape = shapes.get(key);
  if (shape) return shape;
  const material = physics.createMaterial(collider.friction, collider.friction, collider.restitution);
  material.setRestitutionCombineMode(px.PxCombineModeEnum.eMAX);
  shapes.set(key, (shape = physics.createShape(geometryOf(collider.shape), material)));
  shape.setLocalPose(poseOf(collider.position, collider.shape.type === "capsule" ? [0, 1, 0] : undefined));
  const reports = listens ? px.PxPairFlagEnum.eNOTIFY_TOUCH_FOUND : 0;
  shape.setSimulationFilterData(new px.PxFilterData(collider.apart ? 2 : 1, collider.apart ? 1 : 3, reports, 0));
  return shape;
}

function addJoint(a: PhysX.PxRigidActor, b: PhysX.PxRigidActor, joint: Joint): void {
  const { type, inA, inB, axis, limits, cone, motor } = joint;
  const frames = [physics, a, poseOf(inA, axis), b, poseOf(inB, axis)] as const;
  const range = limits && new px.PxJointAngularLimitPair(...limits);
  if (type === "hinge") {
    const hinge = px.RevoluteJointCreate(...frames);
    if (range) hinge.setLimit(range);
    hinge.setRevoluteJointFlag(px.PxRevoluteJointFlagEnum.eLIMIT_ENABLED, range !== undefined);
    hinge.setRevoluteJointFlag(px.PxRevoluteJointFlagEnum.eDRIVE_ENABLED, motor !== undefined);
    hinge.setDriveVelocity(motor?.speed ?? 0);
    hinge.setDriveForceLimit(motor?.max_force ?? 0);
    hinge.setConstraintFlag(px.PxConstraintFlagEnum.eDRIVE_LIMITS_ARE_FORCES, true);
  } else if (cone === undefined || !range) {
    px.SphericalJointCreate(...frames);
  } else {
    const ball = px.D6JointCreate(...frames);
    const { eTWIST, eSWING1, eSWING2 } = px.PxD6AxisEnum;
    for (const turn of [eTWIST, eSWING1, eSWING2]) ball.setMotion(turn, px.PxD6MotionEnum.eLIMITED);
    ball.setTwistLimit(range);
    ball.setSwingLimit(new px.PxJointLimitCone(cone, cone));
    ball.setAngularDriveConfig(px.PxD6AngularDriveConfigEnum.eSLERP);
    ball.setDrive(px.PxD6DriveEnum.eSLERP, new px.PxD6JointDrive(0, 1e4, motor?.max_force ?? 0));
    ball.setConstraintFlag(px.PxConstraintFlagEnum.eDRIVE_LIMITS_ARE_FORCES, true);
  }
}

await run<PhysX.PxRigidActor>(({ dimensions, sleep, gravity }) => {
  if (dimensions !== 3) unsupported("2D");
  const sprites = new Map<number, Sprite>();
  const listeners = new Map<number, Sprite>();
  const ignore = (): void => undefined;
  const description = Object.assign(new px.PxSceneDesc(scale), {
    gravity: vec(gravity),
    cpuDispatcher: px.DefaultCpuDispatcherCreate(0),
    filterShader: px.DefaultFilterShader(),
    simulationEventCallback: Object.assign(new px.PxSimulationEventCallbackImpl(), {
      ...{ onConstraintBreak: ignore, onWake: ignore, onSleep: ignore, onTrigger: ignore },
      // A header starts with its two actors.
      onContact(header: number): void {
        for (const word of [0, 1]) {
          const sprite = listeners.get(px.HEAPU32[header / 4 + word] ?? 0);
          if (sprite) sprite.hits++;
        }
      },
    }),
  });
  description.flags.raise(px.PxSceneFlagEnum.eENABLE_ACTIVE_ACTORS);
  const scene = physics.createScene(description);
  const driven: [PhysX.PxRigidDynamic, PhysX.PxVec3, PhysX.PxVec3][] = [];
  const [scratch, down, target, result] = [vec([]), vec([0, -1]), poseOf([0, 0, 0]), new px.PxRaycastResult()];
  return {
    addBody({ type, position, velocity, spin, mass, colliders, sprite, listens }) {
      const body = physics[type === "static" ? "createRigidStatic" : "createRigidDynamic"](poseOf(position));
      for (const collider of colliders) body.attachShape(shapeOf(collider, listens));
      if (body instanceof px.PxRigidDynamic && type === "kinematic") {
        body.setRigidBodyFlag(px.PxRigidBodyFlagEnum.eKINEMATIC, true);
        driven.push([body, vec(velocity), vec(spin)]);
      } else if (body instanceof px.PxRigidDynamic) {
        if (mass === undefined) statics(px.PxRigidBodyExt).updateMassAndInertia(body, 1);
        else statics(px.PxRigidBodyExt).setMassAndUpdateInertia(body, mass);
        body.setLinearVelocity(vec(velocity));
        body.setAngularVelocity(vec(spin));
        body.setAngularDamping(0);
        if (!sleep) body.setSleepThreshold(0);
      }
      scene.addActor(body);
      sprites.set(addressOf(body), sprite);
      if (listens) listeners.set(addressOf(body), sprite);
      return body;
    },
    addJoint,
    push(body, impulse) {
      Object.assign(scratch, { x: impulse, y: 0, z: 0 });
      if (body instanceof px.PxRigidDynamic) body.addForce(scratch, px.PxForceModeEnum.eIMPULSE);
    },
    advance(seconds) {
      for (const [body, velocity, spin] of driven) {
        px.IntegrateTransform(body.getGlobalPose(), velocity, spin, seconds, target);
        body.setKinematicTarget(target);
      }
      scene.simulate(seconds);
      scene.fetchResults(true);
      const active = statics(px.SupportFunctions).PxScene_getActiveActors(scene);
      for (let index = active.size() - 1; index >= 0; index--) {
        const actor = active.get(index);
        const { position, quaternion } = sprites.get(addressOf(actor)) as Sprite;
        const { p, q } = px.PxRigidActor.prototype.getGlobalPose.call(actor);
        ({ x: position.x, y: position.y, z: position.z } = p);
        ({ x: quaternion.x, y: quaternion.y, z: quaternion.z, w: quaternion.w } = q);
      }
    },
    castRays: (origins, length) =>
      origins.reduce((sum, [x, y, z]) => {
        result.clear();
        if (!scene.raycast(Object.assign(scratch, { x, y, z }), down, length, result)) return sum;
        let nearest = length;
        for (let hit = result.getNbAnyHits() - 1; hit >= 0; hit--)
          nearest = Math.min(nearest, result.getAnyHit(hit).distance);
        return sum + nearest;
      }, 0),
  };
});
