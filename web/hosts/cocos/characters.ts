// What the `CharacterController` components call.
import {
  type BoxCharacterController as Box,
  type CapsuleCharacterController as Capsule,
  type CharacterController,
  type IVec3Like,
  type Node,
  physics,
  toRadian,
  Vec3,
} from "cc";
import type { Character, CharacterOptions, Vec } from "tumble-physics/3d";
import { Shape } from "tumble-physics/3d/inline";
import { add, length, normalized, subtract } from "tumble-physics/3d/math";

import { unsupported } from "../common/errors.js";
import { times, zero } from "../common/frames.js";
import { ColliderPart, sized } from "./collider.js";
import type { Side } from "./events.js";
import { GroupAndMask, maskOfGroup } from "./node-body.js";
import { type Follower, Stage } from "./stage.js";
import type { CocosWorld } from "./world.js";

abstract class CharacterPart<Kind extends CharacterController> extends GroupAndMask implements Follower, Side {
  readonly isCharacter = true;
  collider!: Kind;
  impl!: Character;
  group = 0;
  mask = 0;
  private stage!: CocosWorld;
  private readonly scale = new Vec3();
  /** Where the node was when the two last agreed. */
  private readonly place = new Vec3();

  protected abstract shapeAt(scale: Vec): Shape;

  protected get filter(): this {
    return this;
  }

  get node(): Node {
    return this.collider.node;
  }

  initialize(controller: CharacterController): boolean {
    this.collider = controller as Kind;
    this.stage = Stage.current as CocosWorld;
    this.scale.set(this.node.worldScale);
    // The game brings its gravity. Nothing is to push it, so it outweighs everything.
    const options = { ...this.limits(), shape: this.shapeAt(this.scale), gravityScale: 0, userData: this };
    this.impl = this.stage.needDynamics("character controllers").addCharacter(options);
    this.impl.body.enabled = false;
    for (const collider of this.impl.body.colliders()) collider.userData = this;
    this.setFilter(controller.group, maskOfGroup(controller.group));
    this.goToNode();
    return true;
  }

  onLoad(): void {
    this.follow();
  }

  onEnable(): void {
    this.impl.body.enabled = true;
    this.follow();
    this.stage.setActive(this, true);
  }

  onDisable(): void {
    if (this.impl.valid) this.impl.body.enabled = false;
    this.stage.setActive(this, false);
  }

  onDestroy(): void {
    this.impl.remove();
  }

  setFilter(group: number, mask: number): void {
    [this.group, this.mask] = [group, mask];
    for (const collider of this.impl.body.colliders()) [collider.category, collider.mask] = [group >>> 0, mask >>> 0];
  }

  follow(): void {
    const rescaled = !this.node.worldScale.equals(this.scale);
    if (rescaled) this.reshape();
    if (rescaled || !this.node.worldPosition.equals(this.place)) this.goToNode();
  }

  /** A step has moved it out of something. */
  moved(): void {
    // A blow leaves it a trace of momentum, which nothing would ever end.
    if (length(this.impl.airVelocity) > 0) this.impl.airVelocity = zero;
    this.syncPhysicsToScene();
  }

  syncPhysicsToScene(): void {
    this.node.setWorldPosition(
      Vec3.copy(this.place, subtract(this.impl.position, times(this.collider.center, this.scale))),
    );
  }

  getPosition(out: IVec3Like): void {
    if (this.node.hasChangedFlags) this.follow();
    Vec3.copy(out, this.impl.position);
  }

  setPosition(position: IVec3Like): void {
    this.impl.position = position;
    this.syncPhysicsToScene();
  }

  onGround(): boolean {
    return this.impl.grounded;
  }

  move(motion: IVec3Like, least: number): void {
    if (length(motion) < least || !this.collider.enabledInHierarchy) return;
    this.stage.showAhead();
    this.impl.move(motion);
    if (!this.collider.needCollisionEvent) return;
    for (const { collider, point, normal } of this.impl.hits()) {
      if (!(collider.userData instanceof ColliderPart)) continue;
      const hit = new physics.CharacterControllerContact();
      [hit.controller, hit.collider] = [this.collider, (collider.userData as ColliderPart).collider];
      Vec3.copy(hit.worldPosition, point);
      Vec3.copy(hit.worldNormal, normal);
      Vec3.copy(hit.motionDirection, normalized(motion));
      hit.motionLength = length(motion);
      this.stage.events.later(() => {
        if (this.collider.isValid) this.collider.emit("onControllerColliderHit", hit);
      });
    }
  }

  /** The component is asked as each event comes. */
  updateEventListener(): void {
    return;
  }

  setStepOffset(): void {
    this.impl.setOptions(this.limits());
  }
  setSlopeLimit(): void {
    this.impl.setOptions(this.limits());
  }
  setContactOffset(): void {
    this.impl.setOptions(this.limits());
  }
  setDetectCollisions(detect: boolean): void {
    if (!detect) unsupported("CharacterController.detectCollisions", "clear its mask");
  }
  setOverlapRecovery(recover: boolean): void {
    if (!recover) unsupported("a CharacterController without overlap recovery");
  }

  protected reshape(): void {
    this.scale.set(this.node.worldScale);
    for (const collider of this.impl.body.colliders()) collider.shape = this.shapeAt(this.scale);
  }

  private goToNode(): void {
    this.place.set(this.node.worldPosition);
    this.impl.position = add(this.place, times(this.collider.center, this.scale));
  }

  private limits(): CharacterOptions {
    const { stepOffset, slopeLimit, skinWidth } = this.collider;
    const maxSlope = toRadian(Math.min(slopeLimit, 89));
    return {
      stepHeight: stepOffset,
      maxSlope,
      skin: Math.max(skinWidth, 1e-4),
      snapDistance: 0,
      mass: 1e9,
      maxPushForce: 0,
    };
  }
}

export class CapsuleCharacterController extends CharacterPart<Capsule> {
  setRadius(): void {
    this.reshape();
  }
  setHeight(): void {
    this.reshape();
  }

  protected shapeAt({ x, y, z }: Vec): Shape {
    const { radius, height } = this.collider;
    return Shape.capsule(sized(radius * Math.max(Math.abs(x), Math.abs(z))), sized(height * y));
  }
}

export class BoxCharacterController extends CharacterPart<Box> {
  setHalfHeight(): void {
    this.reshape();
  }
  setHalfSideExtent(): void {
    this.reshape();
  }
  setHalfForwardExtent(): void {
    this.reshape();
  }

  protected shapeAt({ x, y, z }: Vec): Shape {
    const { halfSideExtent, halfHeight, halfForwardExtent } = this.collider;
    return Shape.box({
      x: sized(2 * halfSideExtent * x),
      y: sized(2 * halfHeight * y),
      z: sized(2 * halfForwardExtent * z),
    });
  }
}
