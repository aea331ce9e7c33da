// The four kinds of constraint. The components keep all the values, so a setter only marks a change.
import {
  type ConfigurableConstraint as Configurable,
  type FixedConstraint as Fixed,
  type HingeConstraint as Hinge,
  physics,
  type PointToPointConstraint as PointToPoint,
  toRadian,
} from "cc";
import type { JointAxis, JointLimits, JointMotor } from "tumble-physics/3d";
import { length } from "tumble-physics/3d/math";

import { type Axes, jointOfAxes, locked } from "../common/axes.js";
import { unsupported } from "../common/errors.js";
import { frameOf, unitZ, unturned, zero } from "../common/frames.js";
import { breaking, ConstraintPart, type Placement, type Settings } from "./constraint.js";

abstract class Pivoted<Kind extends PointToPoint | Hinge | Configurable> extends ConstraintPart<Kind> {
  setPivotA(): void {
    this.rescale();
  }
  setPivotB(): void {
    this.rescale();
  }
  setAxis(): void {
    this.rescale();
  }
  setSecondaryAxis(): void {
    this.rescale();
  }
  setAutoPivotB(): void {
    this.rescale();
  }
}

export class PointToPointConstraint extends Pivoted<PointToPoint> {
  protected placement(connected: boolean): Placement {
    const { pivotA, pivotB } = this.constraint;
    return { pivotA, pivotB: connected ? pivotB : undefined, rotation: unturned };
  }

  protected settings(): Settings {
    return { type: "ball" };
  }
}

export class FixedConstraint extends ConstraintPart<Fixed> {
  setBreakForce(): void {
    this.change();
  }
  setBreakTorque(): void {
    this.change();
  }

  protected placement(): Placement {
    return { pivotA: zero, rotation: unturned };
  }

  protected settings(): Settings {
    return { type: "fixed", ...breaking(this.constraint) };
  }
}

/** Reversed limits are none, as in Bullet. */
function limitsOf(lower: number, upper: number): JointLimits | null {
  return lower > upper ? null : { lower: lower < -1e14 ? -Infinity : lower, upper: upper > 1e14 ? Infinity : upper };
}

export class HingeConstraint extends Pivoted<Hinge> {
  setLimitEnabled(): void {
    this.change();
  }
  setLowerLimit(): void {
    this.change();
  }
  setUpperLimit(): void {
    this.change();
  }
  setMotorEnabled(): void {
    this.change();
  }
  setMotorVelocity(): void {
    this.change();
  }
  setMotorForceLimit(): void {
    this.change();
  }

  protected placement(connected: boolean): Placement {
    const { pivotA, pivotB, axis } = this.constraint;
    return { pivotA, pivotB: connected ? pivotB : undefined, rotation: frameOf(length(axis) > 0 ? axis : unitZ) };
  }

  protected settings(): Settings {
    const { limitEnabled, lowerLimit, upperLimit, motorEnabled, motorVelocity, motorForceLimit } = this.constraint;
    return {
      type: "hinge",
      // Its limits are of its own body's angle, and its motor turns the other.
      limits: limitEnabled ? limitsOf(-toRadian(upperLimit), -toRadian(lowerLimit)) : null,
      motor: motorEnabled ? { speed: toRadian(motorVelocity), maxForce: motorForceLimit } : null,
    };
  }
}

interface Stop {
  soft: boolean;
  stiffness: number;
  damping: number;
  restitution: number;
}

function stopOf(mode: physics.EConstraintMode, limits: JointLimits | null, stop: Stop): JointAxis {
  if (mode === physics.EConstraintMode.LOCKED) return locked;
  if (mode === physics.EConstraintMode.FREE || !limits) return {};
  if (stop.restitution > 0) unsupported("the restitution of a ConfigurableConstraint's limit", "make the limit soft");
  const { soft, stiffness, damping } = stop;
  return soft && stiffness > 0 ? { spring: { stiffness, damping, slack: limits } } : { limits };
}

function motorOf(mode: physics.EDriverMode, position: number, speed: number, maxForce: number): JointMotor | null {
  if (mode === physics.EDriverMode.DISABLED) return null;
  return mode === physics.EDriverMode.SERVO ? { position, speed, maxForce } : { speed, maxForce };
}

export class ConfigurableConstraint extends Pivoted<Configurable> {
  setBreakForce(): void {
    this.change();
  }
  setBreakTorque(): void {
    this.change();
  }
  setConstraintMode(): void {
    this.change();
  }
  setLinearLimit(): void {
    this.change();
  }
  setAngularExtent(): void {
    this.change();
  }
  setLinearRestitution(): void {
    this.change();
  }
  setSwingRestitution(): void {
    this.change();
  }
  setTwistRestitution(): void {
    this.change();
  }
  setLinearSoftConstraint(): void {
    this.change();
  }
  setLinearStiffness(): void {
    this.change();
  }
  setLinearDamping(): void {
    this.change();
  }
  setSwingSoftConstraint(): void {
    this.change();
  }
  setTwistSoftConstraint(): void {
    this.change();
  }
  setSwingStiffness(): void {
    this.change();
  }
  setSwingDamping(): void {
    this.change();
  }
  setTwistStiffness(): void {
    this.change();
  }
  setTwistDamping(): void {
    this.change();
  }
  setDriverMode(): void {
    this.change();
  }
  setLinearMotorTarget(): void {
    this.change();
  }
  setLinearMotorVelocity(): void {
    this.change();
  }
  setLinearMotorForceLimit(): void {
    this.change();
  }
  setAngularMotorTarget(): void {
    this.change();
  }
  setAngularMotorVelocity(): void {
    this.change();
  }
  setAngularMotorForceLimit(): void {
    this.change();
  }

  protected placement(): Placement {
    const { pivotA, pivotB, autoPivotB, axis, secondaryAxis } = this.constraint;
    return { pivotA, pivotB: autoPivotB ? undefined : pivotB, rotation: frameOf(axis, secondaryAxis) };
  }

  protected settings(): Settings {
    return { ...jointOfAxes(this.linearAxes(), this.angularAxes()), ...breaking(this.constraint) };
  }

  private linearAxes(): Axes {
    const { linearLimitSettings: limit, linearDriverSettings: driver } = this.constraint;
    const { enableSoftConstraint: soft, stiffness, damping, restitution } = limit;
    return (["x", "y", "z"] as const).map((axis) => ({
      ...stopOf(limit[`${axis}Motion`], limitsOf(limit.lower[axis], limit.upper[axis]), {
        soft,
        stiffness,
        damping,
        restitution,
      }),
      motor: motorOf(driver[`${axis}Drive`], driver.targetPosition[axis], driver.targetVelocity[axis], driver.strength),
    })) as Axes;
  }

  private angularAxes(): Axes {
    const { angularLimitSettings: limit, angularDriverSettings: driver } = this.constraint;
    const axes = [
      ["x", "twist", limit.enableSoftConstraintTwist, limit.twistMotion, limit.twistExtent, driver.twistDrive],
      ["y", "swing", limit.enableSoftConstraintSwing, limit.swingMotion1, limit.swingExtent1, driver.swingDrive1],
      ["z", "swing", limit.enableSoftConstraintSwing, limit.swingMotion2, limit.swingExtent2, driver.swingDrive2],
    ] as const;
    return axes.map(([axis, kind, soft, mode, extent, drive]) => {
      const [stiffness, damping] = [limit[`${kind}Stiffness`], limit[`${kind}Damping`]];
      const [position, speed] = [toRadian(driver.targetOrientation[axis]), toRadian(driver.targetVelocity[axis])];
      const half = toRadian(extent) / 2;
      return {
        ...stopOf(mode, limitsOf(-half, half), { soft, stiffness, damping, restitution: limit[`${kind}Restitution`] }),
        motor: motorOf(drive, position, speed, driver.strength),
      };
    }) as Axes;
  }
}
