// The package's entries for either dimension. The command uses only what both have, so it goes by the types of 2D.
import type * as Main from "tumble-physics/2d";
import type * as Draw from "tumble-physics/2d/draw";
import type * as Liquids from "tumble-physics/2d/liquid";
import type * as Scenes from "tumble-physics/2d/scene";
import type * as Soft from "tumble-physics/2d/soft";

export type { BasicWorld, Body, CollisionWorld, Snapshot, World } from "tumble-physics/2d";
export type { Liquid } from "tumble-physics/2d/liquid";
export type { Scene, SceneFile } from "tumble-physics/2d/scene";
export type { SoftBody } from "tumble-physics/2d/soft";
export type PairEvent = Main.SensorEvent;
export type Engine = typeof Main & typeof Scenes & typeof Soft & typeof Liquids & Partial<typeof Draw>;

export async function loadEngine(dimensions: number, draws = false): Promise<Engine> {
  const entries = ["", "/scene", "/soft", "/liquid", ...(draws ? ["/draw"] : [])];
  const modules = await Promise.all(
    entries.map((entry) => import(`tumble-physics/${dimensions}d${entry}`) as Promise<object>),
  );
  const engine = Object.assign({}, ...modules) as Engine;
  await engine.init();
  return engine;
}
