// What every kind of `Joint2D` component calls.
import type { Joint2D } from "cc";
import type { Body, Joint, JointOptions } from "tumble-physics/2d";

import { inMeters } from "./units.js";
import { PhysicsWorld } from "./world.js";

export type Settings = Omit<JointOptions, "b">;

export abstract class JointPart<Kind extends Joint2D> {
  /** Null while it is disabled, and until the step after that. */
  impl: Joint | null = null;
  protected joint!: Kind;
  protected readonly world = PhysicsWorld.current;
  private enabled = false;

  /** All but its bodies. Its frames are at the anchors unless it gives them. */
  protected abstract settings(): Settings;

  /** Reads what the component works out from where the nodes are now, which a later change must not alter. */
  protected measure?(): void;

  initialize(joint: Joint2D): void {
    this.joint = joint as Kind;
  }

  onEnable(): void {
    this.enabled = true;
    this.apply();
  }

  onDisable(): void {
    this.enabled = false;
    this.apply();
  }

  /** Makes it anew. */
  apply(): void {
    const { impl } = this;
    this.impl = null;
    this.world.edit(() => impl?.remove());
    this.change();
  }

  build(): void {
    const { body, connectedBody, anchor, connectedAnchor, collideConnected } = this.joint;
    if (!this.enabled || this.impl?.valid === false || connectedBody?.isValid === false || !body?.isValid) return;
    const a = body.impl?.impl as Body | undefined;
    const b = connectedBody ? (connectedBody.impl?.impl as Body | undefined) : this.world.ground;
    // The other node has not been loaded yet.
    if (!a || !b) return this.change();
    if (!this.impl) this.measure?.();
    const frames = { frameA: { position: inMeters(anchor) }, frameB: { position: inMeters(connectedAnchor) } };
    const options = { ...frames, ...this.settings(), a, b, collide: collideConnected };
    const old = this.impl;
    if (old && old.type === options.type) return old.setOptions(options);
    this.impl = this.world.impl.addJoint(
      options.type === "hinge" ? { ...options, startAngle: b.angle - a.angle } : options,
    );
    old?.remove();
  }

  protected change(): void {
    this.world.due.add(this);
  }
}
