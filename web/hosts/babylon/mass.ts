// Babylon gives an inertia as its principal moments for a unit mass, and Tumble as a tensor.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsMassProperties } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { type Body, Shape, type Tensor } from "tumble-physics/3d";
import { rotate } from "tumble-physics/3d/math";

import { unitX, unitY, unitZ, unturned } from "../common/frames.js";
import { solidOf } from "../common/hulls.js";

/** What stands for Babylon's zero, which means endless: in kilograms, and as a multiple of the body's least moment. */
const [hugeMass, hugeMoment] = [1e9, 5e4];

const entries = ["xx", "yy", "zz", "xy", "xz", "yz"] as const;

function tensorOf(moments: number[], turn = unturned): Tensor {
  const axes = [unitX, unitY, unitZ].map((axis) => rotate(turn, axis));
  const entry = (name: string): number =>
    axes.reduce((sum, axis, at) => sum + (moments[at] ?? 0) * axis[name[0] as "x"] * axis[name[1] as "x"], 0);
  return Object.fromEntries(entries.map((name) => [name, entry(name)])) as unknown as Tensor;
}

/** By Jacobi's rotations, each of which clears one entry off the diagonal. */
function principalOf({ xx, yy, zz, xy, xz, yz }: Tensor): { inertia: Vector3; inertiaOrientation: Quaternion } {
  let tensor = Matrix.FromValues(xx, xy, xz, 0, xy, yy, yz, 0, xz, yz, zz, 0, 0, 0, 0, 1);
  let turn = Quaternion.Identity();
  for (let round = 0; round < 24; round++) {
    const [axis, i, j] = [round % 3, (round + 1) % 3, (round + 2) % 3];
    const [ii = 0, jj = 0, ij = 0] = [5 * i, 5 * j, 4 * i + j].map((at) => tensor.m[at]);
    if (Math.abs(ij) <= 1e-6 * (ii + jj)) continue;
    const step = Quaternion.RotationAxis(
      Vector3.FromArray([0, 1, 2].map((at) => +(at === axis))),
      Math.atan((2 * ij) / (ii - jj)) / 2,
    );
    const matrix = step.toRotationMatrix(new Matrix());
    [tensor, turn] = [matrix.multiply(tensor).multiply(matrix.transpose()), turn.multiply(step)];
  }
  return { inertia: Vector3.FromArray([0, 5, 10].map((at) => tensor.m[at] ?? 0)), inertiaOrientation: turn };
}

/** What the body has now. */
export function massOf(body: Body): Required<PhysicsMassProperties> {
  const { mass, localCenterOfMass: center } = body;
  const { inertia, inertiaOrientation } = principalOf(body.inertia);
  return {
    mass,
    centerOfMass: new Vector3(center.x, center.y, center.z),
    inertia: inertia.scale(1 / mass),
    inertiaOrientation,
  };
}

/** What is not given comes from its colliders. A triangle mesh counts as its hull, as it has no volume. */
export function giveMass(body: Body, given: PhysicsMassProperties): void {
  body.mass = body.inertia = body.localCenterOfMass = null;
  const colliders = body.type === "dynamic" ? body.colliders() : [];
  if (colliders.length > 0 && colliders.every(({ shape }) => shape.type === "mesh")) {
    const solid = Shape.compound(
      colliders.map(({ shape, localPose }) => ({ shape: solidOf(Shape, shape), pose: localPose })),
    );
    const {
      mass,
      localCenterOfMass: center,
      inertia,
    } = solid.massProperties(given.mass ? given.mass / solid.volume : colliders[0]?.density);
    [body.mass, body.localCenterOfMass, body.inertia] = [mass, center, inertia];
  }
  if (given.mass !== undefined) body.mass = given.mass || hugeMass;
  if (!given.inertia && !given.inertiaOrientation && !given.centerOfMass) return;
  const own = massOf(body);
  if (given.centerOfMass) body.localCenterOfMass = given.centerOfMass;
  const moments = (given.inertia ?? own.inertia).asArray();
  // The engine keeps the moments of a body within five powers of ten of each other.
  const endless = hugeMoment * Math.min(...moments.filter(Boolean), hugeMoment * own.inertia.length());
  const turn = given.inertiaOrientation ?? (given.inertia ? unturned : own.inertiaOrientation);
  body.inertia = tensorOf(
    moments.map((moment) => own.mass * (moment || endless)),
    turn,
  );
}
