// The rules of the archery range. It knows nothing of the page.

import {
  allCategories,
  type Body,
  type Character,
  type Hit,
  type Joint,
  Shape,
  type Vec,
  World,
} from "tumble-physics/3d";
import { aim } from "tumble-physics/3d/ballistics";
import {
  add,
  distance,
  dot,
  length,
  normalized,
  rotationBetween,
  rotationFromAxisAngle,
  scale,
  subtract,
} from "tumble-physics/3d/math";
import { clamp } from "../common/numbers.js";
import { Car } from "./car.js";
import { type ApplePlan, appleRadius, apples, crates, crateSize, fence, type Solid, solids, vec } from "./layout.js";

/** Above the middle of the archer's capsule. */
export const eyeHeight = 0.75;
const walkSpeed = 5;
const drawSeconds = 0.55;
/** A shorter press is taken for a slip, and looses nothing. */
const leastDraw = 0.25;
const arrowSpeed = 48;
const sightRange = 60;
/** How far from the line of sight an apple may be, in metres, and still be taken for the target. */
const leeway = { still: 0.5, swinging: 1.5 };
const carReach = 4;
/** Each second short of this is worth a point at the end. */
const parSeconds = 240;
/** Arrows share it with the archer, whom they therefore never hit. */
const archerGroup = -1;

/** What the player asks for. The two axes run from -1 to 1. */
export interface Intent {
  forward: number;
  right: number;
  drawing: boolean;
  /** In the car, the handbrake. */
  jumping: boolean;
}

export interface Apple {
  readonly body: Body;
  readonly rope: Joint | undefined;
  shot: boolean;
}

/** Where an arrow has struck, and from which way. */
export interface Lodging {
  body: Body;
  point: Vec;
  direction: Vec;
}

declare module "tumble-physics/3d" {
  interface UserEvents {
    arrowLoosed: [arrow: Body];
    /** The arrow's body is removed right afterwards. One that has left the range has no `lodging`. */
    arrowSpent: [arrow: Body, lodging?: Lodging];
    appleShot: [apple: Apple, points: number];
    rangeCleared: [timeBonus: number];
  }
}

export class ArcheryGame {
  readonly world = new World();
  readonly car = new Car(this.world);
  /** The layer of trees, posts and all else that stands on the ground for good. */
  readonly sceneryLayer = this.world.addLayer("scenery");
  readonly archer: Character;
  readonly crates: Body[];
  readonly apples: Apple[];
  /** The arrows in flight, each with its velocity before the last step. */
  readonly arrows = new Map<Body, Vec>();
  /** In radians: to the left from -Z, and up. */
  yaw = 0;
  pitch = 0;
  /** How far the bow is drawn, from 0 to 1. */
  draw = 0;
  driving = false;
  score = 0;
  arrowsLoosed = 0;
  seconds = 0;
  private readonly arrowShape = Shape.ball(0.06);
  private readonly archerShape = Shape.capsule(0.3, 1.2);
  private readonly arrowFilter: { mask: bigint; group: number };

  constructor() {
    const { world } = this;
    const scenery = world.addBody({ type: "static" });
    scenery.addCollider(Shape.plane());
    for (const solid of solids) {
      const rotation = rotationFromAxisAngle(vec(1, 0, 0), solid.tilt ?? 0);
      scenery.addCollider(shapeOf(solid), { position: solid.position, rotation, category: this.sceneryLayer });
    }
    // Walls along the fence keep in everything but arrows.
    const category = world.addLayer("boundary");
    this.arrowFilter = { mask: allCategories & ~category, group: archerGroup };
    for (const position of [
      vec(fence.west, 0, 0),
      vec(fence.east, 0, 0),
      vec(0, 0, fence.north),
      vec(0, 0, fence.south),
    ]) {
      const rotation = rotationBetween(vec(0, 1, 0), scale(position, -1));
      scenery.addCollider(Shape.plane(), { position, rotation, category, friction: 0 });
    }

    const crate = Shape.box(vec(crateSize, crateSize, crateSize));
    this.crates = crates.map((position) => world.addBody({ position, mass: 12 }).addCollider(crate).body);
    this.apples = apples.map((plan) => this.addApple(plan));
    this.archer = world.addCharacter({
      shape: this.archerShape,
      position: vec(0, 0.92, 0),
      mass: 70,
      group: archerGroup,
    });
    world.on("beforeStep", () => {
      for (const arrow of this.arrows.keys()) this.arrows.set(arrow, arrow.velocity);
    });
  }

  get applesLeft(): number {
    return this.apples.filter(({ shot }) => !shot).length;
  }

  get nearCar(): boolean {
    return !this.driving && distance(this.car.body.position, this.archer.position) < carReach;
  }

  /** Whether the sight is on an apple that is still to be shot. */
  get onTarget(): boolean {
    return !this.driving && this.sight()?.body.userData?.apple?.shot === false;
  }

  private get eye(): Vec {
    return add(this.archer.position, vec(0, eyeHeight, 0));
  }

  private get gaze(): Vec {
    const level = Math.cos(this.pitch);
    return vec(-Math.sin(this.yaw) * level, Math.sin(this.pitch), -Math.cos(this.yaw) * level);
  }

  look(left: number, up: number): void {
    if (this.driving) return;
    this.yaw += left;
    this.pitch = clamp(this.pitch + up, -1.4, 1.4);
  }

  /** Gets into the car if it is near, or out of it where there is room. */
  useCar(): void {
    const { archer, car } = this;
    if (this.nearCar) {
      this.driving = true;
      this.draw = 0;
      archer.body.enabled = false;
    } else if (this.driving) {
      const position = [vec(1.7, 0, 0), vec(-1.7, 0, 0), vec(0, 0, -2.8), vec(0, 2, 0)]
        .map((door) => add(car.body.worldPoint(door), vec(0, 0.3, 0)))
        .find((position) => this.world.overlapShape(this.archerShape, { position }).length === 0);
      if (!position) return;
      this.driving = false;
      archer.body.enabled = true;
      archer.position = position;
      [this.yaw, this.pitch] = [car.heading, 0];
      car.park();
    }
  }

  /** Acts on the player's wishes for a frame. Advance the world afterwards. */
  update(seconds: number, { forward, right, drawing, jumping }: Intent): void {
    if (this.applesLeft > 0) this.seconds += seconds;
    this.car.update(seconds);
    for (const arrow of this.arrows.keys()) {
      if (length(arrow.position) > 250) this.spend(arrow);
    }
    if (this.driving) {
      this.car.drive(forward, right, jumping);
      return;
    }
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const speed = (walkSpeed * (1 - this.draw / 2)) / Math.max(1, Math.hypot(forward, right));
    this.archer.wantedVelocity = scale(vec(right * cos - forward * sin, 0, -right * sin - forward * cos), speed);
    if (jumping) this.archer.jump(4.5);
    if (!drawing && this.draw >= leastDraw) this.loose();
    this.draw = drawing ? Math.min(this.draw + seconds / drawSeconds, 1) : 0;
  }

  private addApple({ position, hold }: ApplePlan): Apple {
    const type = hold === "hanging" ? "static" : "dynamic";
    const body = this.world.addBody({ type, position, mass: 0.3, angularDamping: 1 });
    body.addCollider(Shape.ball(appleRadius), { restitution: 0.35, rollingResistance: 0.2 });
    const rope =
      typeof hold === "object" ? this.world.addJoint({ type: "distance", b: body, anchorA: hold.ropeFrom }) : undefined;
    const apple = { body, rope, shot: false };
    body.userData = { apple };
    return apple;
  }

  private sight(): Hit | null {
    const cast = {
      shape: this.arrowShape,
      pose: { position: this.eye },
      direction: this.gaze,
      maxDistance: sightRange,
    };
    return this.world.castShape(cast, this.arrowFilter);
  }

  /**
   * How far away the archer means to hit. One who leads a swinging apple has only the background in the sight, so an
   * apple that will be near the line of sight comes first.
   */
  private range(): number {
    const { eye, gaze } = this;
    const sighted = this.sight()?.distance ?? sightRange;
    let best = { range: sighted, angle: Infinity };
    for (const { body, rope, shot } of this.apples) {
      const flightSeconds = distance(body.position, eye) / arrowSpeed;
      const offset = subtract(add(body.position, scale(body.velocity, flightSeconds)), eye);
      const range = dot(offset, gaze);
      const miss = distance(offset, scale(gaze, range));
      if (shot || range <= 0 || range > sighted + 1 || miss > (rope ? leeway.swinging : leeway.still)) continue;
      if (miss / range < best.angle) best = { range, angle: miss / range };
    }
    return Math.max(best.range, 1);
  }

  /** At full draw the arrow's arc comes down on the line of sight, at the range of the target. */
  private loose(): void {
    const from = this.eye;
    const to = add(from, scale(this.gaze, this.range()));
    const fullDraw = aim(this.world, { from, to, speed: arrowSpeed })?.velocity ?? scale(this.gaze, arrowSpeed);
    const velocity = scale(fullDraw, 0.3 + 0.7 * this.draw);
    const arrow = this.world.addBody({ position: from, velocity, mass: 0.08, bullet: true });
    arrow.addCollider(this.arrowShape, this.arrowFilter);
    arrow.once("contactBegin", ({ bodyB, point }) => this.land(arrow, bodyB, point, distance(point, from)));
    this.arrows.set(arrow, velocity);
    this.arrowsLoosed++;
    this.world.emit("arrowLoosed", arrow);
  }

  private land(arrow: Body, body: Body, point: Vec, range: number): void {
    const direction = normalized(this.arrows.get(arrow) ?? arrow.velocity);
    this.spend(arrow, { body, point, direction });
    const apple = body.userData?.apple;
    if (!apple || apple.shot) return;

    const points = (10 + Math.round(range)) * (apple.rope ? 2 : 1);
    this.score += points;
    apple.shot = true;
    apple.rope?.remove();
    body.type = "dynamic";
    body.velocity = add(scale(direction, 4), vec(0, 2.5, 0));
    body.angularVelocity = vec(3 * direction.z, 2, -3 * direction.x);
    this.world.emit("appleShot", apple, points);
    if (this.applesLeft > 0) return;

    const bonus = Math.max(0, Math.round(parSeconds - this.seconds));
    this.score += bonus;
    this.world.emit("rangeCleared", bonus);
  }

  private spend(arrow: Body, lodging?: Lodging): void {
    this.world.emit("arrowSpent", arrow, lodging);
    this.arrows.delete(arrow);
    arrow.remove();
  }
}

function shapeOf({ form, size }: Solid): Shape {
  if (form === "box") return Shape.box(size);
  return form === "ball" ? Shape.ball(size.x / 2) : Shape[form](size.x / 2, size.y);
}
