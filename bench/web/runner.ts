// Puts a peer behind as much of `tumble run` as the race uses, so that the same script times and checks it.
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
  /** All negative groups count as one. */
  apart: boolean;
}

export interface Body {
  type: "static" | "kinematic" | "dynamic";
  position: Triple;
  velocity: Triple;
  /** In 2D it is about Z. */
  spin: Triple;
  colliders: Collider[];
}

/** An engine at its default settings, with Tumble's gravity, density and friction, and no damping. */
export interface Peer<Handle> {
  addBody(body: Body): Handle;
  /** Neither body is turned yet. */
  addPivot(a: Handle, b: Handle, inA: Triple, inB: Triple): void;
  ready?(): void;
  step(seconds: number): void;
  position(body: Handle): number[];
}

export const gravity = -9.81;
export const friction = 0.5;

export const triple = ([x = 0, y = 0, z = 0]: readonly number[] = []): Triple => [x, y, z];

/** With this status the race leaves the peer out of the scene. */
export function unsupported(what: string): never {
  console.error(`${what} is not supported`);
  process.exit(2);
}

interface SceneFile {
  dimensions: number;
  world: { sleep?: boolean };
  shapes?: Record<string, Shape>;
  bodies: {
    name?: string;
    type?: Body["type"];
    position?: number[];
    rotation?: unknown;
    velocity?: number[];
    angular_velocity?: number | number[];
    colliders: { shape: Shape | string; position?: number[]; group?: number }[];
  }[];
  joints?: { a: string; b: string; anchor: number[] }[];
}

export async function run<Handle>(
  make: (dimensions: number, sleep: boolean) => Peer<Handle> | Promise<Peer<Handle>>,
): Promise<void> {
  const text = { type: "string" } as const;
  const options = { steps: text, every: text, trace: text, threads: text, json: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const scene = JSON.parse(readFileSync(positionals[1] ?? "", "utf8")) as SceneFile;
  const peer = await make(scene.dimensions, scene.world.sleep ?? true);

  const bodies = new Map<string, Body & { handle: Handle }>();
  for (const [index, given] of scene.bodies.entries()) {
    if (given.rotation !== undefined) unsupported("a rotation");
    const spin = given.angular_velocity;
    const body: Body = {
      type: given.type ?? "dynamic",
      position: triple(given.position),
      velocity: triple(given.velocity),
      spin: typeof spin === "number" ? [0, 0, spin] : triple(spin),
      colliders: given.colliders.map(({ shape, position, group = 0 }) => ({
        shape: typeof shape === "string" ? (scene.shapes?.[shape] ?? unsupported(shape)) : shape,
        position: triple(position),
        apart: group < 0,
      })),
    };
    bodies.set(given.name ?? `#${index}`, { ...body, handle: peer.addBody(body) });
  }
  for (const joint of scene.joints ?? []) {
    const [a, b] = [bodies.get(joint.a), bodies.get(joint.b)];
    if (!a || !b) unsupported("a joint to the world");
    const within = ({ position }: Body): Triple =>
      triple(joint.anchor.map((value, axis) => value - (position[axis] ?? 0)));
    peer.addPivot(a.handle, b.handle, within(a), within(b));
  }
  peer.ready?.();

  const steps = Number(values.steps ?? 600);
  const start = performance.now();
  for (let step = 0; step < steps; step++) peer.step(1 / 60);
  const milliseconds = performance.now() - start;

  const moving = [...bodies].filter(([, body]) => body.type !== "static");
  const states = moving.map(([name, body]) => ({ name, position: peer.position(body.handle) }));
  const lines = [
    { step: steps, bodies: states },
    { steps, step_ms: milliseconds },
  ];
  // Some peers keep idle threads, which would keep the program alive.
  process.stdout.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""), () => process.exit(0));
}
