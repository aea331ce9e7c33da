// A `PhysicsConstraint`, as the joints that it makes between each pair of bodies.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import {
  PhysicsConstraintAxis,
  PhysicsConstraintAxisLimitMode as Mode,
  PhysicsConstraintMotorType as MotorType,
  PhysicsConstraintType as Type,
} from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { Physics6DoFConstraint, PhysicsConstraint } from "@babylonjs/core/Physics/v2/physicsConstraint.js";
import type { Joint, JointAxis, JointMotor, JointOptions, Pose, Vec, World } from "tumble-physics/3d";
import { add } from "tumble-physics/3d/math";

import { type Axes, isFree, jointOfAxes, locked } from "../common/axes.js";
import { frameOf, zero } from "../common/frames.js";
import type { Instance } from "./instance.js";

export interface AxisState {
  mode: Mode;
  min: number;
  max: number;
  stiffness: number;
  damping: number;
  friction: number;
  motor: MotorType;
  target: number;
  maxForce: number;
}

/** The axes that each type locks. */
const locks: Record<Type, number[]> = {
  [Type.BALL_AND_SOCKET]: [0, 1, 2],
  [Type.DISTANCE]: [],
  [Type.HINGE]: [0, 1, 2, 4, 5],
  [Type.SLIDER]: [1, 2, 4, 5],
  [Type.LOCK]: [0, 1, 2, 3, 4, 5],
  [Type.PRISMATIC]: [1, 2, 3, 4, 5],
  [Type.SIX_DOF]: [],
};

const open = (bound: number): number => (Math.abs(bound) > 1e14 ? Math.sign(bound) * Infinity : bound);

function motorOf({ motor, target, maxForce, friction }: AxisState): JointMotor | null {
  if (motor === MotorType.VELOCITY) return { speed: target, maxForce: open(maxForce) };
  if (motor === MotorType.POSITION) return { position: target, maxForce: open(maxForce) };
  return friction > 0 ? { maxForce: open(friction) } : null;
}

function axisOf(state: AxisState): JointAxis {
  const { mode, stiffness, damping } = state;
  if (mode === Mode.FREE) return { motor: motorOf(state) };
  // Its two ends are set one at a time, so they may be reversed in between.
  const range =
    mode === Mode.LOCKED ? locked.limits : { lower: open(Math.min(state.min, state.max)), upper: open(state.max) };
  return {
    motor: motorOf(state),
    ...(stiffness > 0 ? { spring: { stiffness, damping, slack: range } } : { limits: range }),
  };
}

/** With no second axis, Babylon picks one by the first alone. */
function frame(pivot: Vec = zero, axis = Vector3.Right(), second = axis.getNormalToRef(new Vector3())): Pose {
  return { position: add(pivot, zero), rotation: frameOf(axis, second) };
}

export class ConstraintState {
  readonly axes: AxisState[];
  readonly pairs: { a: Instance; b: Instance; joints: Joint[] }[] = [];
  enabled = true;
  collide: boolean;
  private readonly frames: { frameA: Pose; frameB: Pose };

  constructor(constraint: PhysicsConstraint) {
    const {
      pivotA,
      pivotB,
      axisA,
      axisB,
      perpAxisA,
      perpAxisB,
      maxDistance = 0,
      collision = false,
    } = constraint.options;
    this.frames = { frameA: frame(pivotA, axisA, perpAxisA), frameB: frame(pivotB, axisB, perpAxisB) };
    this.collide = collision;
    const idle = {
      min: 0,
      max: 0,
      stiffness: 0,
      damping: 0,
      friction: 0,
      motor: MotorType.NONE,
      target: 0,
      maxForce: Infinity,
    };
    this.axes = Array.from({ length: 7 }, (_, axis) => ({
      ...idle,
      mode: locks[constraint.type].includes(axis) ? Mode.LOCKED : Mode.FREE,
    }));
    const rope = { axis: PhysicsConstraintAxis.LINEAR_DISTANCE, minLimit: maxDistance, maxLimit: maxDistance };
    const limits =
      constraint.type === Type.DISTANCE ? [rope] : ((constraint as Partial<Physics6DoFConstraint>).limits ?? []);
    for (const { axis, minLimit, maxLimit, stiffness = 0, damping = 0 } of limits as Physics6DoFConstraint["limits"]) {
      const mode = !minLimit && !maxLimit ? Mode.LOCKED : Mode.LIMITED;
      Object.assign(this.axes[axis] ?? {}, {
        mode,
        min: minLimit ?? -Infinity,
        max: maxLimit ?? Infinity,
        stiffness,
        damping,
      });
    }
  }

  /** Makes its joints what the settings now say. */
  build(): void {
    const all = this.enabled ? this.settings() : [];
    for (const pair of this.pairs) {
      const { a, b } = { a: pair.a.body, b: pair.b.body };
      const old = pair.joints;
      pair.joints = (a.valid && b.valid ? all : []).map((settings, at) => {
        const options = { ...settings, ...this.frames, a, b, collide: this.collide };
        const joint = old[at];
        if (!joint?.valid || joint.type !== options.type) return (a.world as World).addJoint(options);
        // Only a change in place keeps a hinge's count of turns.
        joint.setOptions({ limits: null, motor: null, spring: null, ...options });
        return joint;
      });
      for (const joint of old) if (!pair.joints.includes(joint)) joint.remove();
    }
  }

  private settings(): Omit<JointOptions, "b">[] {
    const axes = this.axes.map(axisOf);
    const [linear, angular, distance = {}] = [axes.slice(0, 3) as Axes, axes.slice(3, 6) as Axes, axes[6]];
    const pinned = distance.limits?.upper === 0;
    const main = jointOfAxes(pinned ? [locked, locked, locked] : linear, angular);
    if (pinned || isFree(distance)) return [main];
    const tether = { type: "distance", ...distance } as const;
    return [...linear, ...angular].every(isFree) ? [tether] : [tether, main];
  }
}
