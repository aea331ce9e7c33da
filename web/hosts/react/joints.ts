// The hooks for joints. A joint is made once both its bodies are there, and again whenever one is made anew.
import { type RefObject, useEffect, useRef } from "react";
import type { Joint, JointOptions, Rotation, Vec } from "tumble-physics/3d";

import { frameOf } from "../common/frames.js";
import type { BodyHandle } from "./body-handle.js";
import { useLatest, useStage } from "./physics.js";
import type { Triple } from "./props.js";

/** A joint, with the calls that Rapier's has. */
export class JointHandle {
  private wanted: { speed: number; factor: number } | undefined;

  /** @internal */
  constructor(
    /** Tumble's own, for all else. */
    readonly joint: Joint,
    private readonly invalidate: () => void,
  ) {}

  isValid(): boolean {
    return this.joint.valid;
  }
  setContactsEnabled(collide: boolean): void {
    this.edit().setOptions({ collide });
  }
  setLimits(lower: number, upper: number): void {
    this.edit().limits = { lower, upper };
  }
  /** It gains `factor` times the speed that it lacks in each second. */
  configureMotorVelocity(speed: number, factor: number): void {
    this.configureMotor(0, speed, 0, factor);
  }
  configureMotorPosition(position: number, stiffness: number, damping: number): void {
    this.configureMotor(position, 0, stiffness, damping);
  }

  /** As in Rapier, stiffness and damping give an acceleration, whatever the masses. */
  configureMotor(position: number, speed: number, stiffness: number, damping: number): void {
    const joint = this.edit();
    const rate = Math.sqrt(stiffness);
    // A spring that is slack far ahead pulls as a damper does that is after a speed.
    const rest = position + (damping * speed) / stiffness;
    joint.spring = stiffness > 0 ? { hertz: rate / (2 * Math.PI), dampingRatio: damping / (2 * rate), rest } : null;
    this.wanted = stiffness > 0 || damping === 0 ? undefined : { speed, factor: damping };
    if (!this.wanted) joint.motor = null;
  }

  /** @internal Before each step, a motor is given the speed that its damper would reach. */
  drive(seconds: number): void {
    const { joint, wanted } = this;
    if (!wanted || !joint.valid) return;
    const now = joint.type === "slider" ? joint.speed : joint.angularSpeed;
    const speed = now + (wanted.speed - now) * (1 - 1 / (1 + wanted.factor * seconds));
    if (joint.b.awake || wanted.speed !== 0) joint.motor = { speed };
  }

  private edit(): Joint {
    this.invalidate();
    return this.joint;
  }
}

type BodyRef = RefObject<BodyHandle | null | undefined>;
type JointRef = RefObject<JointHandle | undefined>;
type Place = Triple | Vec;
type Range = readonly [min: number, max: number];

const vectorOf = (given: Place): Vec => ("x" in given ? given : { x: given[0], y: given[1], z: given[2] });
const turnOf = (given: Rotation | readonly [...Triple, w: number]): Rotation =>
  "x" in given ? given : { x: given[0], y: given[1], z: given[2], w: given[3] };

/** Any of Tumble's joints. The options are read as it is made. */
export function useJoint(a: BodyRef, b: BodyRef, options: Omit<JointOptions, "a" | "b">): JointRef {
  const [stage, latest] = [useStage(), useLatest(options)];
  const ref = useRef<JointHandle>(undefined);
  useEffect(() => {
    const release = stage.hold();
    let joined: unknown[] = [];
    const link = (): void => {
      const [one, other] = [a.current, b.current];
      // One that has broken stays so.
      if (!one?.isValid() || !other?.isValid() || (one === joined[0] && other === joined[1])) return;
      joined = [one, other];
      ref.current?.joint.remove();
      // Rapier's joined bodies collide.
      const joint = stage.world.addJoint({ collide: true, ...latest.current, a: one.body, b: other.body });
      ref.current = new JointHandle(joint, () => {
        stage.before.add(drive);
        stage.invalidate();
      });
    };
    const drive = (): void => ref.current?.drive(stage.seconds);
    stage.joints.add(link);
    link();
    return () => {
      stage.joints.delete(link);
      stage.before.delete(drive);
      ref.current?.joint.remove();
      ref.current = undefined;
      release();
    };
  }, [stage, latest, a, b]);
  return ref;
}

function framesAt(anchorA: Place, anchorB: Place, axis?: Place): Pick<JointOptions, "frameA" | "frameB"> {
  const rotation = axis && frameOf(vectorOf(axis));
  return { frameA: { position: vectorOf(anchorA), rotation }, frameB: { position: vectorOf(anchorB), rotation } };
}

const limitsOf = (range?: Range): Pick<JointOptions, "limits"> => ({
  limits: range && { lower: range[0], upper: range[1] },
});

type Turn = Parameters<typeof turnOf>[0];
type Along = readonly [anchorA: Place, anchorB: Place, axis: Place, limits?: Range];

export function useFixedJoint(
  a: BodyRef,
  b: BodyRef,
  params: readonly [anchorA: Place, frameA: Turn, anchorB: Place, frameB: Turn],
): JointRef {
  const [anchorA, turnA, anchorB, turnB] = params;
  const frameA = { position: vectorOf(anchorA), rotation: turnOf(turnA) };
  return useJoint(a, b, { type: "fixed", frameA, frameB: { position: vectorOf(anchorB), rotation: turnOf(turnB) } });
}

export const useSphericalJoint = (
  a: BodyRef,
  b: BodyRef,
  params: readonly [anchorA: Place, anchorB: Place],
): JointRef => useJoint(a, b, { type: "ball", ...framesAt(...params) });

export const useRevoluteJoint = (a: BodyRef, b: BodyRef, [anchorA, anchorB, axis, limits]: Along): JointRef =>
  useJoint(a, b, { type: "hinge", ...framesAt(anchorA, anchorB, axis), ...limitsOf(limits) });

export const usePrismaticJoint = (a: BodyRef, b: BodyRef, [anchorA, anchorB, axis, limits]: Along): JointRef =>
  useJoint(a, b, { type: "slider", ...framesAt(anchorA, anchorB, axis), ...limitsOf(limits) });

export function useRopeJoint(
  a: BodyRef,
  b: BodyRef,
  params: readonly [anchorA: Place, anchorB: Place, length: number],
): JointRef {
  const [anchorA, anchorB, length] = params;
  return useJoint(a, b, { type: "distance", ...framesAt(anchorA, anchorB), ...limitsOf([0, length]) });
}

export function useSpringJoint(
  a: BodyRef,
  b: BodyRef,
  params: readonly [anchorA: Place, anchorB: Place, rest: number, stiffness: number, damping: number],
): JointRef {
  const [anchorA, anchorB, rest, stiffness, damping] = params;
  return useJoint(a, b, { type: "spring", ...framesAt(anchorA, anchorB), spring: { rest, stiffness, damping } });
}
