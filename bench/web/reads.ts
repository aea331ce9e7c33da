// Nanoseconds for one read of a body, and for one event, beside Rapier's. Each is the least of nine rounds.
import type * as Rapier from "@dimforge/rapier3d-simd-compat";
import type * as Tumble from "../../web/dist/3d/index.js";

const count = 2000;
/** Kept, so that no read can be left out. */
const results = new Array<unknown>(count);

function least(items: number, work: () => void): number {
  const times = Array.from({ length: 9 }, () => {
    const start = performance.now();
    for (let round = 0; round < 20; round++) work();
    return ((performance.now() - start) * 1e6) / (20 * items);
  });
  return Math.min(...times);
}

function timeRead<Body>(bodies: readonly Body[], read: (body: Body) => unknown): number {
  return least(bodies.length, () => {
    for (let index = 0; index < bodies.length; index++) results[index] = read(bodies[index] as Body);
  });
}

// Each dimension takes the calls of 3D, and passes over the third coordinate.
const dimensions = process.argv[2] ?? "3";
const entry = new URL(`../../../web/dist/${dimensions}d/index.js`, import.meta.url);
const tumble = (await import(entry.href)) as typeof Tumble;
const rapier = (await import(`@dimforge/rapier${dimensions}d-simd-compat`)) as typeof Rapier;
await Promise.all([tumble.init(), rapier.init()]);

const world = new tumble.World({ sleep: false });
world.addBody({ type: "static" }).addCollider(tumble.Shape.plane());
const peer = new rapier.World({ x: 0, y: -9.81, z: 0 });
const places = Array.from({ length: count }, (_none, index) => ({ x: 2 * index, y: 0.5, z: 0 }));
const ours = places.map((position) => world.addBody({ position }).addCollider(tumble.Shape.ball(0.5)).body);
const theirs = places.map(({ x, y, z }) =>
  peer.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(x, y, z)),
);
world.advance(0.02);
peer.step();

const reads: Record<string, [(body: Tumble.Body) => unknown, (body: Rapier.RigidBody) => unknown]> = {
  position: [(body) => body.position, (body) => body.translation()],
  rotation: [(body) => body.rotation, (body) => body.rotation()],
  pose: [(body) => body.pose, (body) => ({ position: body.translation(), rotation: body.rotation() })],
  velocity: [(body) => body.velocity, (body) => body.linvel()],
  angularVelocity: [(body) => body.angularVelocity, (body) => body.angvel()],
  awake: [(body) => body.awake, (body) => body.isSleeping()],
  mass: [(body) => body.mass, (body) => body.mass()],
};
const show = (name: string, ...times: number[]): void =>
  console.log(name.padEnd(18), ...times.map((time) => time.toFixed(0).padStart(7)));
console.log("ns".padEnd(18), " Tumble  Rapier");
for (const [name, [own, other]] of Object.entries(reads)) show(name, timeRead(ours, own), timeRead(theirs, other));
show(
  "one of movedPoses",
  least(count, () => world.movedPoses()),
);

const silent = least(count, () => world.step());
world.on("contactStay", (event) => (results[0] = event));
show("a contact event", least(count, () => world.step()) - silent);
