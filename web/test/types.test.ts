// The declarations, as a game's compiler sees them.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import ts from "typescript";
import { expect, test } from "vitest";

import { installed, project } from "./support/places.js";

const game = `
  import { type Body, type Handle, type Shape, World } from "tumble-physics/3d";
  import { aim } from "tumble-physics/3d/ballistics";
  import { Sync, type Visual } from "tumble-physics/3d/sync";
  import * as flat from "tumble-physics/2d";

  declare module "tumble-physics/3d" {
    interface UserData { body: { health: number }; joint: string }
    interface UserEvents { spent: [arrow: Body, depth?: number] }
  }
  type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
  declare function typeOf<T>(value: T): { is<Wanted>(...wrong: Same<T, Wanted> extends true ? [] : [never]): void };

  const world = new World();
  const body = world.addBody({ userData: { health: 3 } });
  const joint = world.addJoint({ b: body, userData: "rope" });
  const collider = body.colliders()[0]!;
  typeOf(body.userData).is<{ health: number } | undefined>();
  typeOf(world.addCharacter().userData?.health).is<number | undefined>();
  typeOf(joint.options().userData).is<string | undefined>();
  typeOf(collider.userData).is<unknown>();
  typeOf(new flat.World().addBody().userData).is<unknown>();
  // @ts-expect-error
  body.userData = "rope";
  // @ts-expect-error
  world.addBody({ userData: {} });
  export const handles: Handle[] = [body, joint, collider];

  world.on("spent", (arrow, depth) => typeOf([arrow, depth] as const).is<readonly [Body, number | undefined]>());
  world.emit("spent", body);
  // @ts-expect-error
  world.emit("spent", body, "deep");
  joint.on("jointBreak", (event) => typeOf(event.bodyB).is<Body>());

  typeOf(joint.world).is<World>();
  typeOf(collider.options().mask).is<bigint>();
  typeOf(joint.options().limits!.lower).is<number>();
  typeOf(joint.options().b).is<Body>();
  typeOf(collider.shape.parts()[0]!.pose.position.x).is<number>();
  world.addJoint(joint.options());
  body.addCollider(collider.shape, collider.options());
  body.pose = collider.pose;
  // @ts-expect-error
  body.pose.position.x = 1;
  // @ts-expect-error
  body.angularVelocity.x = 1;
  // @ts-expect-error
  world.vehicles()[0]!.controls.throttle = 1;
  // @ts-expect-error
  aim(world, { from: body.position, to: body.position, speed: 1 }).time;
  // @ts-expect-error
  world.restore(new flat.World().snapshot());
  // @ts-expect-error
  export const ball: Shape = flat.Shape.ball(1);

  type Named = Visual & { name: string };
  const sync = new Sync(world, { onRelease: (visual: Named) => visual.name });
  typeOf(sync.visualsOf(body)).is<Named[]>();`;

test.each(["Bundler", "Node10"] as const)("a strict game compiles, with the resolution of %s", (resolution) => {
  const file = join(project, `typed-${resolution}.ts`);
  writeFileSync(file, game);
  const program = ts.createProgram([file], {
    strict: true,
    target: ts.ScriptTarget.ES2020,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind[resolution],
    types: [],
  });
  const faults = program
    .getSourceFiles()
    .filter((source) => !program.isSourceFileDefaultLibrary(source))
    .flatMap((source) => program.getSemanticDiagnostics(source));
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => project, getNewLine: () => "\n" };
  expect(ts.formatDiagnostics(faults, host)).toBe("");
});

test.each(["2d", "3d"])("%s: the declarations show nothing of the plumbing", (dimension) => {
  const folder = join(installed, "dist", dimension);
  const lines = readdirSync(folder)
    .filter((name) => name.endsWith(".d.ts"))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"));
  const plumbing =
    /\b(Native|Opened|Adopted|DrawCalls|Listener|isObject|Slots|Mount|\w*Codec|pointCount(?!\(\))|_[a-z]\w*)\b/;
  expect(lines.length).toBeGreaterThan(1000);
  expect(lines.filter((line) => plumbing.test(line))).toEqual([]);
});
