// Puts an engine behind as much of `tumble run` as the race uses, and times the whole of a game's frame: inputs, the
// step, events, every pose out to its sprite, and rays.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

/** Always three numbers; in 2D the last is 0. */
export type Triple = [x: number, y: number, z: number];

export type Shape =
  | { type: "ball"; radius: number }
  | { type: "box"; size: number[] }
  | { type: "capsule"; radius: number; length: number }
  | { type: "convex" | "chain"; points: number[][] }
  | { type: "mesh"; vertices: number[][]; triangles: number[][] };

export interface Collider {
  shape: Shape;
  position: Triple;
  friction: number;
  restitution: number;
  /** All negative groups count as one. */
  apart: boolean;
}

/** What a game draws: `x`, `y` and `rotation` in 2D, and `position` and `quaternion` in 3D. */
export class Sprite {
  x: number;
  y: number;
  rotation = 0;
  readonly position: { x: number; y: number; z: number };
  readonly quaternion = { x: 0, y: 0, z: 0, w: 1 };
  hits = 0;

  constructor([x, y, z]: Triple) {
    [this.x, this.y] = [x, y];
    this.position = { x, y, z };
  }
}

export interface Body {
  type: "static" | "kinematic" | "dynamic";
  position: Triple;
  velocity: Triple;
  /** In 2D it is about Z. */
  spin: Triple;
  mass: number | undefined;
  colliders: Collider[];
  sprite: Sprite;
  /** Its sprite counts the contacts that begin. */
  listens: boolean;
}

/** Neither body is turned yet. In 2D it is a hinge about Z. */
export interface Joint {
  type: "hinge" | "ball";
  inA: Triple;
  inB: Triple;
  axis: Triple;
  /** About the axis. */
  limits: [number, number] | undefined;
  cone: number | undefined;
  motor: { speed: number; max_force: number } | undefined;
}

export interface Settings {
  dimensions: number;
  sleep: boolean;
  gravity: Triple;
}

/** An engine at its default settings, with a density of 1 and no damping. It uses the quickest of its documented calls. */
export interface Engine<Handle> {
  addBody(body: Body): Handle;
  addJoint(a: Handle, b: Handle, joint: Joint): void;
  ready?(): void;
  /** Applies an impulse along X. */
  push(body: Handle, impulse: number): void;
  /** Steps, tells the sprites of their contacts, and moves them. */
  advance(seconds: number): void;
  /** The sum of the distances at which rays hit, straight down from these places. */
  castRays(origins: readonly Triple[], length: number): number;
}

/** At right angles to a coordinate axis. */
export const across = ([x, y, z]: Triple): Triple => [z, x, y];

export const triple = ([x = 0, y = 0, z = 0]: readonly number[] = []): Triple => [x, y, z];

/** With this status the race leaves the peer out of the scene. */
export function unsupported(what: string): never {
  console.error(`${what} is not supported`);
  process.exit(2);
}

interface SceneFile {
  dimensions: number;
  world: { sleep?: boolean; gravity?: number[] };
  shapes?: Record<string, Shape>;
  bodies: {
    name?: string;
    type?: Body["type"];
    position?: number[];
    rotation?: unknown;
    velocity?: number[];
    angular_velocity?: number | number[];
    mass?: number;
    colliders: {
      shape: Shape | string;
      position?: number[];
      friction?: number;
      restitution?: number;
      group?: number;
    }[];
  }[];
  joints?: (Pick<Joint, "type" | "limits" | "cone" | "motor"> & {
    a?: string;
    b: string;
    anchor: number[];
    axis?: number[];
    twist?: [number, number];
  })[];
}

type Built<Handle> = Map<string, Body & { handle: Handle }>;

function build<Handle>(scene: SceneFile, engine: Engine<Handle>): Built<Handle> {
  const bodies: Built<Handle> = new Map();
  // Not every engine has a joint to the world, or a body without a shape.
  const world: SceneFile["bodies"] = scene.joints?.some((joint) => joint.a === undefined)
    ? [{ name: "", type: "static", colliders: [{ shape: { type: "ball", radius: 0.1 }, position: [0, 500, 0] }] }]
    : [];
  for (const [index, given] of [...scene.bodies, ...world].entries()) {
    if (given.rotation !== undefined) unsupported("a rotation");
    const { type = "dynamic", angular_velocity: spin, mass } = given;
    const body: Body = {
      type,
      position: triple(given.position),
      velocity: triple(given.velocity),
      spin: typeof spin === "number" ? [0, 0, spin] : triple(spin),
      mass,
      colliders: given.colliders.map(({ shape, position, friction = 0.5, restitution = 0, group = 0 }) => ({
        shape: typeof shape === "string" ? (scene.shapes?.[shape] ?? unsupported(shape)) : shape,
        position: triple(position),
        friction,
        restitution,
        apart: group < 0,
      })),
      sprite: new Sprite(triple(given.position)),
      listens: type === "dynamic" && index % 10 === 0,
    };
    bodies.set(given.name ?? `#${index}`, { ...body, handle: engine.addBody(body) });
  }
  for (const { a: nameA = "", b: nameB, type, anchor, axis = [0, 0, 1], limits, twist, cone, motor } of scene.joints ??
    []) {
    const [a, b] = [bodies.get(nameA) ?? unsupported(nameA), bodies.get(nameB) ?? unsupported(nameB)];
    const within = ({ position }: Body): Triple => triple(anchor.map((value, at) => value - (position[at] ?? 0)));
    const joint = { type, inA: within(a), inB: within(b), axis: triple(axis), limits: limits ?? twist, cone, motor };
    engine.addJoint(a.handle, b.handle, joint);
  }
  engine.ready?.();
  return bodies;
}

export async function run<Handle>(
  make: (settings: Settings) => Engine<Handle> | Promise<Engine<Handle>>,
): Promise<void> {
  const text = { type: "string" } as const;
  const options = { steps: text, every: text, trace: text, threads: text, json: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const scene = JSON.parse(readFileSync(positionals[1] ?? "", "utf8")) as SceneFile;
  const { dimensions, world } = scene;
  const engine = await make({ dimensions, sleep: world.sleep ?? true, gravity: triple(world.gravity ?? [0, -9.81]) });
  const moving = [...build(scene, engine)].filter(([, body]) => body.type !== "static");

  const dynamic = moving.map(([, body]) => body).filter((body) => body.type === "dynamic");
  // The pushes are too weak to change a scene.
  const players = dynamic.slice(-10);
  const origins = Array.from({ length: 100 }, (_none, ray): Triple => {
    const [x, y, z] = triple(dynamic[Math.floor((ray * dynamic.length) / 100)]?.position);
    return [x + 0.01, y + 2, z];
  });
  const steps = Number(values.steps ?? 600);
  let distances = 0;
  const start = performance.now();
  for (let step = 0; step < steps; step++) {
    for (const { handle } of players) engine.push(handle, step % 2 === 0 ? 1e-4 : -1e-4);
    engine.advance(1 / 60);
    distances += engine.castRays(origins, 50);
  }
  const milliseconds = performance.now() - start;

  const states = moving.map(([name, { sprite }]) => ({
    name,
    position: dimensions === 2 ? [sprite.x, sprite.y] : Object.values(sprite.position),
  }));
  const hits = dynamic.reduce((sum, body) => sum + body.sprite.hits, 0);
  const lines = [
    { step: steps, bodies: states },
    { steps, step_ms: milliseconds, hits, mean_distance: distances / (steps * origins.length) },
  ];
  // Some peers keep idle threads, which would keep the program alive.
  process.stdout.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""), () => process.exit(0));
}
