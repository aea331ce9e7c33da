// The kinds of joint. The components keep all the values, so a setter only marks a change.
import {
  type DistanceJoint2D,
  type FixedJoint2D,
  type HingeJoint2D,
  type RelativeJoint2D,
  type SliderJoint2D,
  type SpringJoint2D,
  toRadian,
  type WheelJoint2D,
} from "cc";
import type { JointAxis, JointLimits, JointSpring, Vec } from "tumble-physics/2d";

import { JointPart, type Settings } from "./joint.js";
import { inMeters, pixelsPerMeter } from "./units.js";

export { MouseJoint } from "./mouse-joint.js";

const between = (a: number, b: number): JointLimits => ({ lower: Math.min(a, b), upper: Math.max(a, b) });

const springOf = (joint: { frequency: number; dampingRatio: number }, rest: number): JointSpring | null =>
  joint.frequency > 0 ? { hertz: joint.frequency, dampingRatio: joint.dampingRatio, rest } : null;

const lengthOf = (pixels: number): number => Math.max(pixels / pixelsPerMeter, 1e-4);

export class DistanceJoint extends JointPart<DistanceJoint2D> {
  private length = 0;

  setMaxLength(length: number): void {
    this.length = length;
    this.change();
  }

  protected override measure(): void {
    this.length = this.joint.maxLength;
  }

  protected settings(): Settings {
    return { type: "distance", limits: { lower: 0, upper: lengthOf(this.length) } };
  }
}

export class SpringJoint extends JointPart<SpringJoint2D> {
  private length = 0;

  setDistance(length: number): void {
    this.length = length;
    this.change();
  }
  setFrequency(): void {
    this.change();
  }
  setDampingRatio(): void {
    this.change();
  }

  protected override measure(): void {
    this.length = this.joint.distance;
  }

  protected settings(): Settings {
    const spring = springOf(this.joint, this.length / pixelsPerMeter);
    return spring ? { type: "spring", spring } : { type: "distance", length: lengthOf(this.length) };
  }
}

export class FixedJoint extends JointPart<FixedJoint2D> {
  setFrequency(): void {
    this.change();
  }
  setDampingRatio(): void {
    this.change();
  }

  /** As in Box2D, only its angle gives. */
  protected settings(): Settings {
    const spring = springOf(this.joint, 0);
    return spring ? { type: "hinge", spring } : { type: "fixed" };
  }
}

export class HingeJoint extends JointPart<HingeJoint2D> {
  enableMotor(): void {
    this.change();
  }
  setMaxMotorTorque(): void {
    this.change();
  }
  setMotorSpeed(): void {
    this.change();
  }
  enableLimit(): void {
    this.change();
  }
  setLowerAngle(): void {
    this.change();
  }
  setUpperAngle(): void {
    this.change();
  }

  protected settings(): Settings {
    const { enableLimit, lowerAngle, upperAngle, enableMotor, motorSpeed, maxMotorTorque } = this.joint;
    return {
      type: "hinge",
      limits: enableLimit ? between(toRadian(lowerAngle), toRadian(upperAngle)) : null,
      motor: enableMotor ? { speed: toRadian(motorSpeed), maxForce: maxMotorTorque } : null,
    };
  }
}

export class SliderJoint extends JointPart<SliderJoint2D> {
  private rotation = 0;

  enableLimit(): void {
    this.change();
  }
  setLowerLimit(): void {
    this.change();
  }
  setUpperLimit(): void {
    this.change();
  }
  enableMotor(): void {
    this.change();
  }
  setMaxMotorForce(): void {
    this.change();
  }
  setMotorSpeed(): void {
    this.change();
  }

  protected override measure(): void {
    this.rotation = toRadian(this.joint.angle);
  }

  protected settings(): Settings {
    const { anchor, connectedAnchor, enableLimit, lowerLimit, upperLimit, enableMotor, motorSpeed, maxMotorForce } =
      this.joint;
    return {
      type: "slider",
      frameA: { position: inMeters(anchor), rotation: this.rotation },
      frameB: { position: inMeters(connectedAnchor), rotation: this.rotation },
      limits: enableLimit ? between(lowerLimit / pixelsPerMeter, upperLimit / pixelsPerMeter) : null,
      motor: enableMotor ? { speed: motorSpeed, maxForce: maxMotorForce } : null,
    };
  }
}

export class WheelJoint extends JointPart<WheelJoint2D> {
  enableMotor(): void {
    this.change();
  }
  setMaxMotorTorque(): void {
    this.change();
  }
  setMotorSpeed(): void {
    this.change();
  }
  setFrequency(): void {
    this.change();
  }
  setDampingRatio(): void {
    this.change();
  }

  protected settings(): Settings {
    const { angle, enableMotor, motorSpeed, maxMotorTorque } = this.joint;
    return {
      type: "wheel",
      suspensionAxis: { x: Math.cos(toRadian(angle)), y: Math.sin(toRadian(angle)) },
      spring: springOf(this.joint, 0),
      motor: enableMotor ? { speed: toRadian(motorSpeed), maxForce: maxMotorTorque } : null,
    };
  }
}

export class RelativeJoint extends JointPart<RelativeJoint2D> {
  private offset: Vec = { x: 0, y: 0 };
  private angle = 0;

  setLinearOffset(offset: Vec): void {
    this.offset = inMeters(offset);
    this.change();
  }
  setAngularOffset(degrees: number): void {
    this.angle = toRadian(degrees);
    this.change();
  }
  setMaxForce(): void {
    this.change();
  }
  setMaxTorque(): void {
    this.change();
  }
  setCorrectionFactor(): void {
    this.change();
  }

  protected override measure(): void {
    [this.offset, this.angle] = [inMeters(this.joint.linearOffset), toRadian(this.joint.angularOffset)];
  }

  /** With no correction it is only friction. */
  protected settings(): Settings {
    const { maxForce, maxTorque, correctionFactor } = this.joint;
    const servo = (goal: number, most: number): JointAxis => ({
      motor: { maxForce: most, position: correctionFactor > 0 ? goal : null },
    });
    return {
      type: "sixAxis",
      frameA: {},
      frameB: {},
      linear: [servo(this.offset.x, maxForce), servo(this.offset.y, maxForce), {}],
      angular: [servo(this.angle, maxTorque), {}, {}],
    };
  }
}
