// The rules of fruit merge. It knows nothing of the page.
import { type Body, type ContactEvent, Shape, type Vec, World } from "tumble-physics/2d";
import { at, clamp } from "../common/numbers.js";

/** In metres, from the middle of the floor. Fruit that stays above `height` ends the game. */
export const jar = { width: 6, height: 7.4, dropHeight: 8.4 };

/** The radius of each kind, from the cherry to the watermelon. */
export const radii = [0.24, 0.33, 0.44, 0.55, 0.68, 0.83, 1, 1.18, 1.38, 1.62];

const kindsDropped = 4;
const reloadSeconds = 0.45;
/** Fruit is above the rim as it is dropped, so it is judged only from this age on. */
const fallSeconds = 1;
const overflowSeconds = 2.5;

const bounds = { min: { x: 0, y: 0 }, max: { x: 0, y: 0 } };

export interface Fruit {
  readonly kind: number;
  readonly body: Body;
  readonly merged: boolean;
  age: number;
}

declare module "tumble-physics/2d" {
  interface UserEvents {
    fruitDropped: [];
    fruitMerged: [kind: number, place: Vec, points: number];
    jarOverflowed: [];
  }
}

export class FruitGame {
  readonly world = new World({ gravity: { x: 0, y: -20 } });
  readonly fruits = new Set<Fruit>();
  score = 0;
  drops = 0;
  /** The kinds in the hand and after it. The first two are alike, which shows a new player what to do. */
  held = 1;
  next = 1;
  /** From 0 to 1, at which the game is over. */
  danger = 0;
  private wantedX = 0;
  private reload = 0;

  constructor(private readonly random: () => number = Math.random) {
    const walls = this.world.addBody({ type: "static" });
    walls.addCollider(Shape.plane());
    for (const side of [-1, 1]) {
      const position = { x: (side * jar.width) / 2, y: 0 };
      walls.addCollider(Shape.plane(), { position, rotation: (side * Math.PI) / 2, friction: 0.05 });
    }
    this.world.on("contactBegin", (contact) => this.merge(contact));
  }

  get over(): boolean {
    return this.danger >= 1;
  }

  get canDrop(): boolean {
    return this.reload <= 0 && !this.over;
  }

  /** Where the held fruit is. It stays clear of the walls. */
  get handX(): number {
    return withinJar(this.wantedX, this.held);
  }

  set handX(x: number) {
    this.wantedX = x;
  }

  drop(): void {
    if (!this.canDrop) return;
    // Fruit dropped on exactly the same spot would balance in a column.
    const x = this.handX + (this.random() - 0.5) * 0.01;
    this.add(this.held, { x, y: jar.dropHeight }, false);
    this.held = this.next;
    this.next = Math.floor(this.random() * kindsDropped);
    this.reload = reloadSeconds;
    this.drops++;
    this.world.emit("fruitDropped");
  }

  update(seconds: number): void {
    if (this.over) return;
    this.world.advance(seconds);
    this.reload -= seconds;

    let overflowing = false;
    for (const fruit of this.fruits) {
      fruit.age += seconds;
      overflowing ||= fruit.age > fallSeconds && fruit.body.getBounds(bounds).max.y > jar.height;
    }
    this.danger = clamp(this.danger + (overflowing ? seconds : -seconds) / overflowSeconds, 0, 1);
    if (this.danger >= 1) this.world.emit("jarOverflowed");
  }

  private add(kind: number, { x, y }: Vec, merged: boolean): void {
    const radius = at(radii, kind);
    const position = { x: withinJar(x, kind), y: Math.max(y, radius) };
    const body = this.world.addBody({ position, angularDamping: 0.8 });
    body.addCollider(Shape.ball(radius), { friction: 0.3, restitution: 0.15 });
    const fruit = { kind, body, merged, age: 0 };
    body.userData = { fruit };
    this.fruits.add(fruit);
  }

  private merge({ bodyA, bodyB, point }: ContactEvent): void {
    // A fruit that touched two of its kind in one step is already gone at the second event.
    if (!bodyA.valid || !bodyB.valid) return;
    const [a, b] = [bodyA.userData?.fruit, bodyB.userData?.fruit];
    if (!a || a.kind !== b?.kind) return;
    const { kind } = a;
    for (const fruit of [a, b]) {
      this.fruits.delete(fruit);
      fruit.body.remove();
    }
    // Two watermelons leave nothing but their points.
    if (kind + 1 < radii.length) this.add(kind + 1, point, true);
    const points = ((kind + 1) * (kind + 2)) / 2;
    this.score += points;
    this.world.emit("fruitMerged", kind, point, points);
  }
}

function withinJar(x: number, kind: number): number {
  const reach = jar.width / 2 - at(radii, kind);
  return clamp(x, -reach, reach);
}
