// The plug-in's calls for constraints.
import type {
  ConstrainedBodyPair,
  PhysicsConstraintAxis,
  PhysicsConstraintAxisLimitMode,
  PhysicsConstraintMotorType,
} from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsConstraint } from "@babylonjs/core/Physics/v2/physicsConstraint.js";

import { callEach, unsupported } from "../common/errors.js";
import { BodyCalls } from "./bodies.js";
import { type AxisState, ConstraintState } from "./constraint.js";
import { instanceOf } from "./instance.js";

const stateOf = (constraint: PhysicsConstraint): ConstraintState =>
  (constraint._pluginData ??= new ConstraintState(constraint)) as ConstraintState;

const axisOf = (constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): AxisState =>
  stateOf(constraint).axes[axis] ?? unsupported(`the constraint axis ${axis}`);

export abstract class ConstraintCalls extends BodyCalls {
  /** An axis is set in several calls, so its joints are changed once, before the next step. */
  private readonly due = new Set<ConstraintState>();

  initConstraint(
    constraint: PhysicsConstraint,
    body: PhysicsBody,
    child: PhysicsBody,
    index?: number,
    childIndex?: number,
  ): void {
    const [a, b] = [instanceOf(body, index), instanceOf(child, childIndex)];
    if (a === b) throw new Error("a constraint needs two different bodies");
    stateOf(constraint).pairs.push({ a, b, joints: [] });
    this.due.add(stateOf(constraint));
  }

  addConstraint(
    body: PhysicsBody,
    child: PhysicsBody,
    constraint: PhysicsConstraint,
    index?: number,
    childIndex?: number,
  ): void {
    this.initConstraint(constraint, body, child, index, childIndex);
  }

  disposeConstraint(constraint: PhysicsConstraint): void {
    for (const { joints } of stateOf(constraint).pairs.splice(0)) for (const joint of joints) joint.remove();
  }

  getBodiesUsingConstraint(constraint: PhysicsConstraint): ConstrainedBodyPair[] {
    return stateOf(constraint)
      .pairs.filter(({ a, b }) => a.body.valid && b.body.valid)
      .map(({ a, b }) => ({
        parentBody: a.owner,
        parentBodyIndex: a.index,
        childBody: b.owner,
        childBodyIndex: b.index,
      }));
  }

  setEnabled(constraint: PhysicsConstraint, enabled: boolean): void {
    this.due.add(Object.assign(stateOf(constraint), { enabled }));
  }
  getEnabled(constraint: PhysicsConstraint): boolean {
    return stateOf(constraint).enabled;
  }
  setCollisionsEnabled(constraint: PhysicsConstraint, collide: boolean): void {
    this.due.add(Object.assign(stateOf(constraint), { collide }));
  }
  getCollisionsEnabled(constraint: PhysicsConstraint): boolean {
    return stateOf(constraint).collide;
  }

  setAxisFriction(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis, friction: number): void {
    this.changeAxis(constraint, axis, "friction", friction);
  }
  getAxisFriction(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): number {
    return axisOf(constraint, axis).friction;
  }
  setAxisMode(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis, mode: PhysicsConstraintAxisLimitMode): void {
    this.changeAxis(constraint, axis, "mode", mode);
  }
  getAxisMode(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): PhysicsConstraintAxisLimitMode {
    return axisOf(constraint, axis).mode;
  }
  setAxisMinLimit(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis, min: number): void {
    this.changeAxis(constraint, axis, "min", min);
  }
  getAxisMinLimit(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): number {
    return axisOf(constraint, axis).min;
  }
  setAxisMaxLimit(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis, max: number): void {
    this.changeAxis(constraint, axis, "max", max);
  }
  getAxisMaxLimit(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): number {
    return axisOf(constraint, axis).max;
  }
  setAxisMotorType(
    constraint: PhysicsConstraint,
    axis: PhysicsConstraintAxis,
    motor: PhysicsConstraintMotorType,
  ): void {
    this.changeAxis(constraint, axis, "motor", motor);
  }
  getAxisMotorType(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): PhysicsConstraintMotorType {
    return axisOf(constraint, axis).motor;
  }
  setAxisMotorTarget(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis, target: number): void {
    this.changeAxis(constraint, axis, "target", target);
  }
  getAxisMotorTarget(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): number {
    return axisOf(constraint, axis).target;
  }
  setAxisMotorMaxForce(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis, maxForce: number): void {
    this.changeAxis(constraint, axis, "maxForce", maxForce);
  }
  getAxisMotorMaxForce(constraint: PhysicsConstraint, axis: PhysicsConstraintAxis): number {
    return axisOf(constraint, axis).maxForce;
  }

  protected buildConstraints(): void {
    const due = [...this.due];
    this.due.clear();
    callEach(due, (state) => state.build());
  }

  /** A game may set a motor in every frame, which must not keep its bodies awake. */
  private changeAxis<Key extends keyof AxisState>(
    constraint: PhysicsConstraint,
    axis: PhysicsConstraintAxis,
    key: Key,
    value: AxisState[Key],
  ): void {
    if (axisOf(constraint, axis)[key] === value) return;
    axisOf(constraint, axis)[key] = value;
    this.due.add(stateOf(constraint));
  }
}
