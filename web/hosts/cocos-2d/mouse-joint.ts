// The mouse joint, which lets touches drag any dynamic body.
import { type EventTouch, Input, input, type IVec2Like, type Joint2D, type MouseJoint2D } from "cc";
import type { Body, Joint } from "tumble-physics/2d";

import { inMeters } from "./units.js";
import { PhysicsWorld } from "./world.js";

type Touch = (typeof Input.EventType)[`TOUCH_${"START" | "MOVE" | "END" | "CANCEL"}`];

export class MouseJoint {
  /** Null while nothing is held. */
  impl: Joint | null = null;
  private joint!: MouseJoint2D;
  private readonly world = PhysicsWorld.current;

  private readonly listeners: [Touch, (event: EventTouch) => void][] = [
    [Input.EventType.TOUCH_START, (event) => this.grab(event.getUILocation())],
    [Input.EventType.TOUCH_MOVE, (event) => (this.joint.target = event.getUILocation())],
    [Input.EventType.TOUCH_END, () => this.letGo()],
    [Input.EventType.TOUCH_CANCEL, () => this.letGo()],
  ];

  initialize(joint: Joint2D): void {
    this.joint = joint as MouseJoint2D;
  }

  onEnable(): void {
    for (const [type, listener] of this.listeners) input.on(type, listener);
  }

  onDisable(): void {
    for (const [type, listener] of this.listeners) input.off(type, listener);
    this.letGo();
  }

  /** The component calls this in every frame. What is held must not fall asleep short of its target. */
  update(): void {
    if (this.impl?.valid) this.impl.b.wake();
  }

  apply(): void {
    const { frequency: hertz, dampingRatio, maxForce } = this.joint;
    this.change((joint) => joint.setOptions({ spring: { hertz, dampingRatio }, maxForce: maxForce * joint.b.mass }));
  }
  setFrequency(): void {
    this.apply();
  }
  setDampingRatio(): void {
    this.apply();
  }
  setMaxForce(): void {
    this.apply();
  }
  setTarget(target: IVec2Like): void {
    const place = inMeters(target);
    this.change((joint) => joint.setTarget(place));
  }

  private change(edit: (joint: Joint) => void): void {
    const { impl } = this;
    this.world.edit(() => impl?.valid && edit(impl));
  }

  private grab(point: MouseJoint2D["target"]): void {
    this.letGo();
    const bodies = this.world.testPoint(point).map(({ body }) => body);
    const picked = bodies.find((body) => (body?.impl?.impl as Body | undefined)?.type === "dynamic");
    if (!picked) return;
    this.impl = this.world.impl.addJoint({ type: "target", b: picked.impl?.impl as Body, anchor: inMeters(point) });
    Object.assign(this.joint, { connectedBody: picked, target: point });
    this.apply();
  }

  private letGo(): void {
    this.change((joint) => joint.remove());
    this.impl = null;
  }
}
