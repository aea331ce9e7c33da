// @babylonjs/havok, without Babylon.js.
import { readFileSync } from "node:fs";

import loadHavok, { type HP_BodyId, type HP_ShapeId, type Quaternion } from "@babylonjs/havok";

import { across, type Collider, type Joint, run, type Sprite, triple, unsupported } from "../runner.js";

const wasmBinary = readFileSync(new URL("HavokPhysics.wasm", import.meta.resolve("@babylonjs/havok")));
const hk = await loadHavok({ wasmBinary: new Uint8Array(wasmBinary).buffer });
const unturned: Quaternion = [0, 0, 0, 1];

function inHeap(numbers: Float32Array | Int32Array): number {
  const address = hk._malloc(numbers.byteLength);
  hk.HEAPU8.set(new Uint8Array(numbers.buffer), address);
  return address;
}

function partOf({ shape }: Collider): HP_ShapeId {
  switch (shape.type) {
    case "ball":
      return hk.HP_Shape_CreateSphere([0, 0, 0], shape.radius)[1];
    case "box":
      return hk.HP_Shape_CreateBox([0, 0, 0], unturned, triple(shape.size))[1];
    case "capsule":
      return hk.HP_Shape_CreateCapsule([0, -shape.length / 2, 0], [0, shape.length / 2, 0], shape.radius)[1];
    case "convex":
      return hk.HP_Shape_CreateConvexHull(inHeap(new Float32Array(shape.points.flat())), shape.points.length)[1];
    case "mesh": {
      const [vertices, triangles] = [new Float32Array(shape.vertices.flat()), new Int32Array(shape.triangles.flat())];
      return hk.HP_Shape_CreateMesh(inHeap(vertices), vertices.length / 3, inHeap(triangles), triangles.length / 3)[1];
    }
    case "chain":
      return unsupported(shape.type);
  }
}

/** Bodies that are alike share a shape. */
const shapes = new Map<string, HP_ShapeId>();

function shapeOf(colliders: readonly Collider[]): HP_ShapeId {
  const key = JSON.stringify(colliders);
  let whole = shapes.get(key);
  if (whole) return whole;
  for (const collider of colliders) {
    const { position, friction, restitution, apart } = collider;
    const part = partOf(collider);
    const { GEOMETRIC_MEAN, MAXIMUM } = hk.MaterialCombine;
    hk.HP_Shape_SetMaterial(part, [friction, friction, restitution, GEOMETRIC_MEAN, MAXIMUM]);
    hk.HP_Shape_SetDensity(part, 1);
    if (apart) hk.HP_Shape_SetFilterInfo(part, [2, 1]);
    if (colliders.length === 1 && !position.some(Boolean)) whole = part;
    else hk.HP_Shape_AddChild((whole ??= hk.HP_Shape_CreateContainer()[1]), part, [position, unturned, [1, 1, 1]]);
  }
  shapes.set(key, (whole ??= unsupported("a body without a shape")));
  return whole;
}

function addJoint(a: HP_BodyId, b: HP_BodyId, { type, inA, inB, axis, limits, cone, motor }: Joint): void {
  const [, joint] = hk.HP_Constraint_Create();
  const { ConstraintAxis: axes, ConstraintAxisLimitMode: modes } = hk;
  hk.HP_Constraint_SetParentBody(joint, a);
  hk.HP_Constraint_SetChildBody(joint, b);
  hk.HP_Constraint_SetAnchorInParent(joint, inA, axis, across(axis));
  hk.HP_Constraint_SetAnchorInChild(joint, inB, axis, across(axis));
  const swings = [axes.ANGULAR_Y, axes.ANGULAR_Z];
  for (const locked of [axes.LINEAR_X, axes.LINEAR_Y, axes.LINEAR_Z, ...(type === "hinge" ? swings : [])])
    hk.HP_Constraint_SetAxisMode(joint, locked, modes.LOCKED);
  for (const free of [axes.ANGULAR_X, ...(type === "hinge" ? [] : swings)]) {
    const [lower, upper] = (free === axes.ANGULAR_X ? limits : cone === undefined ? [] : [-cone, cone]) ?? [];
    if (lower !== undefined && upper !== undefined) {
      hk.HP_Constraint_SetAxisMode(joint, free, modes.LIMITED);
      hk.HP_Constraint_SetAxisMinLimit(joint, free, lower);
      hk.HP_Constraint_SetAxisMaxLimit(joint, free, upper);
    }
    if (motor?.speed === 0) {
      hk.HP_Constraint_SetAxisFriction(joint, free, motor.max_force);
    } else if (motor) {
      hk.HP_Constraint_SetAxisMotorType(joint, free, hk.ConstraintMotorType.VELOCITY);
      hk.HP_Constraint_SetAxisMotorTarget(joint, free, motor.speed);
      hk.HP_Constraint_SetAxisMotorMaxForce(joint, free, motor.max_force);
    }
  }
  hk.HP_Constraint_SetCollisionsEnabled(joint, 0);
  hk.HP_Constraint_SetEnabled(joint, 1);
}

/** Its buffer has a matrix of 16 floats for each body. */
function place({ position, quaternion }: Sprite, floats: Float32Array, at: number): void {
  position.x = floats[at + 12] ?? 0;
  position.y = floats[at + 13] ?? 0;
  position.z = floats[at + 14] ?? 0;
  const w = Math.sqrt(Math.max(1 + (floats[at] ?? 0) + (floats[at + 5] ?? 0) + (floats[at + 10] ?? 0), 1e-12)) / 2;
  quaternion.x = ((floats[at + 6] ?? 0) - (floats[at + 9] ?? 0)) / (4 * w);
  quaternion.y = ((floats[at + 8] ?? 0) - (floats[at + 2] ?? 0)) / (4 * w);
  quaternion.z = ((floats[at + 1] ?? 0) - (floats[at + 4] ?? 0)) / (4 * w);
  quaternion.w = w;
}

await run<HP_BodyId>(({ dimensions, sleep, gravity }) => {
  if (dimensions !== 3) unsupported("2D");
  const [, world] = hk.HP_World_Create();
  hk.HP_World_SetGravity(world, gravity);
  const [, closest] = hk.HP_QueryCollector_Create(1);
  const motions = { static: hk.MotionType.STATIC, kinematic: hk.MotionType.KINEMATIC, dynamic: hk.MotionType.DYNAMIC };
  const started = (hk.EventType.COLLISION_STARTED as unknown as { value: number }).value;
  const moving: [offset: number, Sprite][] = [];
  const sprites = new Map<bigint, Sprite>();
  const listeners = new Map<number, Sprite>();
  return {
    addBody({ type, position, velocity, spin, mass, colliders, sprite, listens }) {
      const [[, body], shape] = [hk.HP_Body_Create(), shapeOf(colliders)];
      hk.HP_Body_SetShape(body, shape);
      hk.HP_Body_SetMotionType(body, motions[type]);
      hk.HP_Body_SetQTransform(body, [position, unturned]);
      hk.HP_World_AddBody(world, body, false);
      if (type === "static") return body;
      const [, properties] = hk.HP_Shape_BuildMassProperties(shape);
      properties[1] = mass ?? properties[1];
      hk.HP_Body_SetMassProperties(body, properties);
      hk.HP_Body_SetLinearVelocity(body, velocity);
      hk.HP_Body_SetAngularVelocity(body, spin);
      hk.HP_Body_SetAngularDamping(body, 0);
      if (!sleep) hk.HP_Body_SetActivationControl(body, hk.ActivationControl.ALWAYS_ACTIVE);
      if (listens) hk.HP_Body_SetEventMask(body, started);
      if (listens) listeners.set(Number(body[0]), sprite);
      sprites.set(body[0], sprite);
      moving.push([hk.HP_Body_GetWorldTransformOffset(body)[1], sprite]);
      return body;
    },
    addJoint,
    push(body, impulse) {
      const { x, y, z } = (sprites.get(body[0]) as Sprite).position;
      hk.HP_Body_ApplyImpulse(body, [x, y, z], [impulse, 0, 0]);
    },
    advance(seconds) {
      hk.HP_World_Step(world, seconds);
      let event = hk.HP_World_GetCollisionEvents(world)[1];
      for (; event; event = hk.HP_World_GetNextCollisionEvent(Number(world[0]), event)) {
        // From the heap, where these are the two bodies.
        for (const word of [2, 18]) {
          const sprite = listeners.get(hk.HEAP32[event / 4 + word] ?? 0);
          if (sprite && hk.HEAP32[event / 4] === started) sprite.hits++;
        }
      }
      const [, buffer] = hk.HP_World_GetBodyBuffer(world);
      for (const [offset, sprite] of moving) place(sprite, hk.HEAPF32, (buffer + offset) / 4);
    },
    castRays: (origins, length) =>
      origins.reduce((sum, [x, y, z]) => {
        hk.HP_World_CastRayWithCollector(world, closest, [[x, y, z], [x, y - length, z], [-1, -1], false, [0n]]);
        const hit = hk.HP_QueryCollector_GetNumHits(closest)[1] > 0;
        return sum + (hit ? hk.HP_QueryCollector_GetCastRayResult(closest, 0)[1][0] * length : 0);
      }, 0),
  };
});
