// The props of bodies and colliders.
import { Euler, Quaternion, Vector3 } from "three";
import { type Rotation, Shape, type Vec } from "tumble-physics/3d";

import { unsupported } from "../common/errors.js";
import type { BodyKind } from "./body-handle.js";
import type { CollisionEnterPayload, CollisionPayload, ContactForcePayload } from "./events.js";

export type Triple<T = number> = readonly [x: T, y: T, z: T];

/** How the meshes within a body become colliders. "decomposed" is for a concave body that moves. */
export type AutoCollider = "cuboid" | "ball" | "hull" | "trimesh" | "decomposed" | false;

/** Of two colliders' rules, the later here decides. */
export const CoefficientCombineRule = { Average: 0, Min: 1, Multiply: 2, Max: 3 } as const;
export type CoefficientCombineRule = (typeof CoefficientCombineRule)[keyof typeof CoefficientCombineRule];

/** Between which types of body a sensor reports. */
export const ActiveCollisionTypes = {
  DYNAMIC_DYNAMIC: 1,
  DYNAMIC_FIXED: 2,
  DYNAMIC_KINEMATIC: 12,
  FIXED_FIXED: 32,
  KINEMATIC_FIXED: 8704,
  KINEMATIC_KINEMATIC: 52224,
  DEFAULT: 15,
  ALL: 60975,
} as const;

/** A collider takes those of its body that it does not give. */
export interface ColliderOptions {
  friction?: number;
  frictionCombineRule?: CoefficientCombineRule;
  restitution?: number;
  restitutionCombineRule?: CoefficientCombineRule;
  density?: number;
  /** Of each collider, in place of a density. */
  mass?: number;
  sensor?: boolean;
  /** From `interactionGroups`. */
  collisionGroups?: number;
  activeCollisionTypes?: number;
  onCollisionEnter?: (payload: CollisionEnterPayload) => void;
  onCollisionExit?: (payload: CollisionPayload) => void;
  onIntersectionEnter?: (payload: CollisionPayload) => void;
  onIntersectionExit?: (payload: CollisionPayload) => void;
  onContactForce?: (payload: ContactForcePayload) => void;
}

export interface BodyOptions extends ColliderOptions {
  type?: BodyKind;
  /** Else that of `Physics`. */
  colliders?: AutoCollider;
  includeInvisible?: boolean;
  canSleep?: boolean;
  linearDamping?: number;
  angularDamping?: number;
  linearVelocity?: Triple;
  angularVelocity?: Triple;
  gravityScale?: number;
  dominanceGroup?: number;
  /** Every fast body is swept. This also keeps it from sinking partway into a dynamic one. */
  ccd?: boolean;
  lockRotations?: boolean;
  lockTranslations?: boolean;
  enabledRotations?: Triple<boolean>;
  enabledTranslations?: Triple<boolean>;
  onSleep?: () => void;
  onWake?: () => void;
}

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

export const colliderKeys = words(`friction frictionCombineRule restitution restitutionCombineRule density mass sensor
  collisionGroups activeCollisionTypes onCollisionEnter onCollisionExit onIntersectionEnter onIntersectionExit onContactForce`);

export const bodyKeys =
  words(`${[...colliderKeys].join(" ")} type colliders includeInvisible canSleep linearDamping angularDamping
  linearVelocity angularVelocity gravityScale dominanceGroup ccd lockRotations lockTranslations enabledRotations
  enabledTranslations onSleep onWake`);

const needless =
  words(`additionalSolverIterations softCcdPrediction contactSkin allowedLinearError numInternalPgsIterations
  predictionDistance minIslandSize maxCcdSubsteps contactNaturalFrequency`);
const missing = words("solverGroups massProperties principalAngularInertia transformState");

/** The props that are among `keys`, and the others, which are for the object. Rapier's own throw. */
export function splitProps(props: object, keys: ReadonlySet<string>): [own: object, others: object] {
  const given = Object.entries(props).filter(([, value]) => value !== undefined);
  for (const [key] of given) {
    if (needless.has(key)) unsupported(`the prop ${key}`, "it needs no such tuning, so leave it out");
    if (missing.has(key)) unsupported(`the prop ${key}`, "use the `body` or `collider` of the ref");
  }
  return [
    Object.fromEntries(given.filter(([key]) => keys.has(key))),
    Object.fromEntries(given.filter(([key]) => !keys.has(key))),
  ];
}

/** Lists, vectors and rotations are compared by what they hold, since a render makes them anew. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || a instanceof Shape) return false;
  const [one, other] = [a, b].map((value) =>
    Symbol.iterator in value ? [...(value as Iterable<unknown>)] : (Object.values(value) as unknown[]),
  );
  return one?.length === other?.length && (one ?? []).every((item, at) => isSame(item, other?.[at]));
}

/** The `collisionGroups` of what is in some of the groups 0 to 15, and meets some. Else it meets all. */
export function interactionGroups(memberships: number | number[], filters?: number | number[]): number {
  const bits = (groups: number | number[]): number => [groups].flat().reduce((sum, group) => sum | (1 << group), 0);
  return ((bits(memberships) << 16) | (filters === undefined ? 0xffff : bits(filters))) >>> 0;
}

/** A three.js vector from any. */
export const vec3 = ({ x, y, z }: Vec = { x: 0, y: 0, z: 0 }): Vector3 => new Vector3(x, y, z);
/** A three.js quaternion from any. */
export const quat = ({ x, y, z, w }: Rotation = { x: 0, y: 0, z: 0, w: 1 }): Quaternion => new Quaternion(x, y, z, w);
/** Euler angles from any three. */
export const euler = ({ x, y, z }: Vec = { x: 0, y: 0, z: 0 }): Euler => new Euler(x, y, z);
