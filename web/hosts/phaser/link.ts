// A game object and its body, each of which follows the other.
import Phaser from "phaser";
import { type Body, type BodyOptions, type Collider, type ColliderOptions, Shape, type World } from "tumble-physics/2d";

import { unsupported } from "../common/errors.js";
import { Track } from "./track.js";

/** A sprite, an image, a shape, a zone, a text, or a container that has been given a size. */
export type Placeable = Phaser.GameObjects.GameObject &
  Pick<
    Phaser.GameObjects.Image,
    "x" | "y" | "rotation" | "scaleX" | "scaleY" | "width" | "height" | "originX" | "originY"
  > & { flipX?: boolean; flipY?: boolean };

/** An object with its body, whose `userData` is the object. */
export type WithBody<T> = T & { readonly tumble: Body };

/** How an object gets a body, which lies where the object does. */
export interface ObjectOptions extends Omit<BodyOptions, "position" | "rotation" | "userData"> {
  /** What fills its frame, or a shape about the frame's middle in unscaled pixels. Else a ball for an arc, and a box. */
  shape?: "box" | "ball" | "capsule" | Shape;
  collider?: Omit<ColliderOptions, "position" | "rotation">;
}

const links = new WeakMap<Body, Link>();

function shapeOf(
  { width, height, scaleX, scaleY, flipX, flipY }: Placeable,
  shape: Required<ObjectOptions>["shape"],
): [Shape, rotation: number] {
  // Games tween a scale from 0.
  const [x = 1, y = 1] = [scaleX, scaleY].map((factor) => (factor < 0 ? -1 : 1) * Math.max(Math.abs(factor), 1e-3));
  if (shape instanceof Shape) return [shape.scaled({ x: flipX ? -x : x, y: flipY ? -y : y }), 0];
  if (!(width > 0 && height > 0)) throw new RangeError("an object with no size needs a Shape");
  const size = { x: width * Math.abs(x), y: height * Math.abs(y) };
  const least = Math.min(size.x, size.y);
  if (shape === "box") return [Shape.box(size), 0];
  if (shape === "ball") return [Shape.ball(least / 2), 0];
  if ((shape as unknown) !== "capsule") throw new TypeError('a shape is "box", "ball", "capsule" or a Shape');
  return [Shape.capsule(least / 2, Math.abs(size.x - size.y)), size.x > size.y ? Math.PI / 2 : 0];
}

function refuseContained(object: Placeable): void {
  if (object.parentContainer as unknown)
    unsupported("a body on an object within a Container", "give the container the body");
}

export class Link {
  private readonly body: Body;
  private readonly collider: Collider;
  private readonly shape: Required<ObjectOptions>["shape"];
  private readonly tracks: [x: Track, y: Track, rotation: Track];
  /** Of the object when its collider was fitted. */
  private fitted: Record<string, number | boolean | undefined> = {};
  /** It has yet to be shown, so it is being put in place, and not moving. */
  private fresh = true;

  static of(body: Body | undefined): Link | undefined {
    return body && links.get(body);
  }

  constructor(
    private readonly world: World,
    private readonly all: Set<Link>,
    private readonly object: Placeable,
    { shape, collider, ...options }: ObjectOptions,
  ) {
    refuseContained(object);
    if ((object as Partial<WithBody<unknown>>).tumble?.valid) throw new Error("the object has a body already");
    this.tracks = [new Track(object.x), new Track(object.y), new Track(object.rotation, true)];
    this.shape = shape ?? (object instanceof Phaser.GameObjects.Arc ? "ball" : "box");
    const [first] = shapeOf(object, this.shape);
    this.body = world.addBody({ ...options, position: object, rotation: object.rotation, userData: object });
    try {
      this.collider = this.body.addCollider(first, collider);
      this.refit();
    } catch (error) {
      this.body.remove();
      throw error;
    }
    // Whoever asks for the body finds it where the object has just been put.
    const get = (): Body => (this.pull(), this.body);
    Object.defineProperty(object, "tumble", { get, configurable: true }).once(Phaser.GameObjects.Events.DESTROY, () => {
      if (this.body.valid) this.body.remove();
      all.delete(this);
    });
    links.set(this.body, this);
    all.add(this);
  }

  /** Whether the game is leading its kinematic body. */
  get led(): boolean {
    const [x, y, rotation] = this.tracks;
    return x.led || y.led || rotation.led;
  }

  /** Takes up what the game has done to the object. A kinematic body travels there, and any other is teleported. */
  pull(): void {
    const { body, object } = this;
    const [x, y, rotation] = this.tracks;
    if ((object.parentContainer as unknown) && this.all.delete(this)) refuseContained(object);
    const resized = this.isResized();
    if (!resized && !x.differs(object.x) && !y.differs(object.y) && !rotation.differs(object.rotation)) return;
    if (!body.valid) return void this.all.delete(this);
    if (resized && this.collider.valid && (this.shape instanceof Shape || object.width * object.height > 0))
      this.refit();
    if (!x.differs(object.x) && !y.differs(object.y) && !rotation.differs(object.rotation)) return;
    if (body.type === "kinematic" && !this.fresh && body.enabled && !this.world.paused) {
      x.lead(object.x);
      y.lead(object.y);
      rotation.lead(object.rotation);
      return;
    }
    const { position, angle } = body;
    body.pose = {
      position: { x: x.place(object.x, position.x), y: y.place(object.y, position.y) },
      rotation: rotation.place(object.rotation, angle),
    };
  }

  /** Once a frame, when the game has settled its velocity too. */
  regainLead(): void {
    const { body, world } = this;
    const [x, y, rotation] = this.tracks;
    if ((x.ahead === 0 && y.ahead === 0 && rotation.ahead === 0) || !body.valid) return;
    const { position, velocity, angle, angularVelocity } = body;
    const seconds = world.paused ? 0 : world.options().timeStep;
    body.pose = {
      position: { x: x.regain(position.x, velocity.x * seconds), y: y.regain(position.y, velocity.y * seconds) },
      rotation: rotation.regain(angle, angularVelocity * seconds),
    };
  }

  /** Before a step of so many seconds, which ends at a `share` of the frame. */
  steer(share: number, seconds: number): void {
    const { body } = this;
    if (!body.valid || body.type !== "kinematic") return this.tracks.forEach((track) => track.release());
    const [x, y, rotation] = this.tracks;
    const { position, velocity } = body;
    body.velocity = {
      x: x.speed(position.x, velocity.x, share, seconds),
      y: y.speed(position.y, velocity.y, share, seconds),
    };
    body.angularVelocity = rotation.speed(body.angle, body.angularVelocity, share, seconds);
  }

  /** Gives the object the pose that starts at `values[at]`. */
  push(values: Float64Array, at: number): void {
    const { object } = this;
    const [x, y, rotation] = this.tracks;
    // A callback may have moved it since the steps.
    if (x.differs(object.x) || y.differs(object.y) || rotation.differs(object.rotation)) return;
    if (!x.led) x.shown = object.x = values[at] ?? 0;
    if (!y.led) y.shown = object.y = values[at + 1] ?? 0;
    if (rotation.led) return;
    object.rotation = values[at + 2] ?? 0;
    rotation.shown = object.rotation;
  }

  endFrame(): void {
    this.fresh = false;
    for (const track of this.tracks) track.start = track.shown;
  }

  private isResized(): boolean {
    const { object, fitted } = this;
    return (
      object.scaleX !== fitted.scaleX ||
      object.scaleY !== fitted.scaleY ||
      object.width !== fitted.width ||
      object.height !== fitted.height ||
      object.originX !== fitted.originX ||
      object.originY !== fitted.originY ||
      (typeof this.shape !== "string" && (object.flipX !== fitted.flipX || object.flipY !== fitted.flipY))
    );
  }

  private refit(): void {
    const { width, height, originX, originY, scaleX, scaleY, flipX, flipY } = this.object;
    const [shape, rotation] = shapeOf(this.object, this.shape);
    const position = { x: (0.5 - originX) * width * scaleX, y: (0.5 - originY) * height * scaleY };
    Object.assign(this.collider, { shape, localPose: { position, rotation } });
    this.fitted = { width, height, originX, originY, scaleX, scaleY, flipX, flipY };
  }
}
