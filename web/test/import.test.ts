// The importers give what the native ones do, from a call and from the command.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";

import * as d2 from "tumble-physics/2d";
import { importInto, importScene } from "tumble-physics/2d/import";
import { expect, test } from "vitest";

import { checkout, nativeCommand, webCommand } from "./support/places.js";
import { write } from "./support/projects.js";

await d2.init();

const cells = Buffer.from(Uint32Array.of(0, 0, 1, 1).buffer);
/** A frame of Zstandard with one block that is stored as it is. */
const zstd = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 * 8 + 1, 0, 0]), cells]);
const map = (data: string, more = ""): string =>
  `<map width="2" height="2" tilewidth="16" tileheight="16"><tileset firstgid="1" source="tiles.tsx"/>
   <layer name="Solid">${data}</layer>${more}</map>`;
const packed = (compression: string, bytes: Buffer): string =>
  map(`<data encoding="base64" compression="${compression}">\n  ${bytes.toString("base64")}\n</data>`);
const crate =
  '<objectgroup name="Höhle"><object name="crate" y="-20" width="8" height="8" type="dynamic"/></objectgroup>';
const files = {
  "tiles.tsx": '<tileset tilewidth="16" tileheight="16"/>',
  "zlib.tmx": packed("zlib", deflateSync(cells)),
  "gzip.tmx": packed("gzip", gzipSync(cells)),
  "zstd.tmx": packed("zstd", zstd),
  "bomb.tmx": packed("zlib", deflateSync(Buffer.alloc(50_000_000))),
  "plain.tmx": `\ufeff${map('<data><tile/><tile/><tile gid="1"/><tile gid="1"/></data>', crate)}`,
  "odd.tmx": map('<data encoding="csv">0,0,1,1</data>', crate.replace('y="-20"', 'y="up"')),
  "art.svg": '<svg><style><![CDATA[.a{fill:none}]]></style><path class="a" d="M0 0Q50 90 99 0"/><circle r="9"/></svg>',
  "part.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
};
const folder = write("import", files);
const stored = (name: string): string => join(checkout, "acceptance/inputs", name);

function imported(command: string, words: string[]): unknown {
  const { status, stdout, stderr } = spawnSync(command, ["import", ...words], { cwd: folder, encoding: "utf8" });
  return { status, stdout, stderr };
}

test.each([
  ...Object.keys(files).map((name) => [name]),
  ...["cave.ldtk", "steps_draco.glb", "steps_meshopt.glb"].map((name) => [stored(name)]),
  ["plain.tmx", "--pixels-per-meter", "16", "--set", "Solid:friction=0.1", "--skip", "H*"],
  ["part.obj", "--max-parts", "2", "--z-up", "--scale", "1/2"],
  ["part.obj", "--tiles", "cells"],
  ["part.obj", "--as", "cube"],
])("the command does as the native one: %s", (...words) => {
  expect(imported(webCommand, [...words, "-o", "-"])).toEqual(imported(nativeCommand, [...words, "-o", "-"]));
});

test("the command replaces none of its sources", () => {
  expect(imported(webCommand, ["plain.tmx", "-o", "tiles.tsx"])).toMatchObject({ status: 2 });
  expect(readFileSync(join(folder, "tiles.tsx"), "utf8")).toBe(files["tiles.tsx"]);
});

test.each([
  [{}, -1],
  [{ unitsPerMeter: 4 }, -4],
  [{ pixelsPerMeter: 32 }, 16],
])("one call puts a map into a world, in its units: %o", async (options, floor) => {
  using world = new d2.World(options);
  expect((await importInto(world, join(folder, "plain.tmx"))).scene.bodies()).toHaveLength(2);
  for (let step = 0; step < 120; step++) world.step();
  const { min, max } = world.findBody("crate")?.bounds ?? expect.unreachable();
  expect((floor > 0 ? max.y : min.y) / floor).toBeCloseTo(1, 1);
});

test("a game can read the files itself, and each is asked for once", async () => {
  const asked: string[] = [];
  const readFile = (path: string): Promise<string> => {
    asked.push(path);
    return Promise.resolve(files[path.replace("pack/", "") as "zlib.tmx"]);
  };
  expect((await importScene("pack/zlib.tmx", { readFile })).sources).toEqual(["pack/zlib.tmx", "pack/tiles.tsx"]);
  expect(asked).toEqual(["pack/zlib.tmx", "pack/tiles.tsx"]);
});

test("a fault names its cause, and adds nothing", async () => {
  using world = new d2.World();
  const from = (text: string | Uint8Array): Promise<unknown> =>
    importInto(world, "a.tmx", { readFile: (path) => (path === "a.tmx" ? text : null) });
  await expect(from(files["zlib.tmx"])).rejects.toThrow("tiles.tsx: cannot open the file");
  await expect(from("<map>\n<layer></map>")).rejects.toThrow("a.tmx: line 2, column 8: not valid XML");
  await expect(from("<a>".repeat(100_000))).rejects.toThrow("nested deeper than the limit");
  await expect(from(Uint8Array.of(0xff, 0xfe, 0, 0xdc, 60, 0))).rejects.toThrow("half of a surrogate pair");
  await expect(importInto(world, join(folder, "part.obj"))).rejects.toThrow("it is 3D, for tumble-physics/3d/import");
  await expect(importInto(world, join(folder, "art.svg"), { scael: 2 } as object)).rejects.toThrow("scael");
  expect(world.bodies()).toEqual([]);
});
