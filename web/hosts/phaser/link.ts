// A game object and its body, each of which follows the other.
import Phaser from "phaser";
import { type Body, type BodyOptions, type Collider, type ColliderOptions, Shape, type World } from "tumble-physics/2d";

import { unsupported } from "../common/errors.js";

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

export class Link {
  private readonly body: Body;
  private readonly collider: Collider;
  private readonly shape: Required<ObjectOptions>["shape"];
  /** Of the object when the two last agreed. */
  private x: number;
  private y: number;
  private rotation: number;
  private scaleX = NaN;
  private scaleY = NaN;
  private flips = 0;
  /** The game has moved a kinematic body's object in this frame. */
  private driven = false;

  static of(body: Body | undefined): Link | undefined {
    return body && links.get(body);
  }

  constructor(
    world: World,
    private readonly all: Set<Link>,
    private readonly object: Placeable,
    { shape, collider, ...options }: ObjectOptions,
  ) {
    if (object.parentContainer as unknown)
      unsupported("a body on an object within a Container", "give the container the body");
    if ((object as Partial<WithBody<unknown>>).tumble?.valid) throw new Error("the object has a body already");
    ({ x: this.x, y: this.y, rotation: this.rotation } = object);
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
    Object.assign(object, { tumble: this.body }).once(Phaser.GameObjects.Events.DESTROY, () => {
      this.body.remove();
      all.delete(this);
    });
    links.set(this.body, this);
    all.add(this);
  }

  /** Takes up what the game has done to the object. A kinematic body travels there, and any other is teleported. */
  pull(): void {
    const { body, object } = this;
    const { x, y, rotation } = object;
    const moved = x !== this.x || y !== this.y;
    const resized = object.scaleX !== this.scaleX || object.scaleY !== this.scaleY || this.flipsNow() !== this.flips;
    this.driven = false;
    if (!moved && !resized && rotation === this.rotation) return;
    if (!body.valid) return void this.all.delete(this);
    if (resized && this.collider.valid) this.refit();
    if (!moved && rotation === this.rotation) return;
    this.driven = body.type === "kinematic";
    // The object is drawn a little behind its body, so what the game has left alone is the body's.
    const now = this.driven ? (body.targetPose ?? body.pose) : body.pose;
    const position = { x: x === this.x ? now.position.x : x, y: y === this.y ? now.position.y : y };
    body[this.driven ? "targetPose" : "pose"] = {
      position,
      rotation: rotation === this.rotation ? now.rotation : rotation,
    };
    [this.x, this.y, this.rotation] = [x, y, rotation];
  }

  /** Gives the object the pose that starts at `values[at]`. */
  push(values: Float64Array, at: number): void {
    const { object } = this;
    // A callback may have moved it since the steps.
    if (this.driven || object.x !== this.x || object.y !== this.y || object.rotation !== this.rotation) return;
    this.x = object.x = values[at] ?? 0;
    this.y = object.y = values[at + 1] ?? 0;
    object.rotation = values[at + 2] ?? 0;
    this.rotation = object.rotation;
  }

  private flipsNow(): number {
    return typeof this.shape === "string" ? 0 : (this.object.flipX ? 1 : 0) + (this.object.flipY ? 2 : 0);
  }

  private refit(): void {
    const { width, height, originX, originY, scaleX, scaleY } = this.object;
    const [shape, rotation] = shapeOf(this.object, this.shape);
    const position = { x: (0.5 - originX) * width * scaleX, y: (0.5 - originY) * height * scaleY };
    Object.assign(this.collider, { shape, localPose: { position, rotation } });
    [this.scaleX, this.scaleY, this.flips] = [scaleX, scaleY, this.flipsNow()];
  }
}
