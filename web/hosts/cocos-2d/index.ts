// The entry "cocos-2d": a back end for the 2D physics of Cocos Creator 3.8.
import { PhysicsSystem2D, selector } from "cc";
import { init } from "tumble-physics/2d/inline";

import * as joints from "./joints.js";
import { RigidBody } from "./rigid-body.js";
import { BoxShape, CircleShape, PolygonShape } from "./shapes.js";
import { PhysicsWorld } from "./world.js";

/** Adds the back end "tumble" to the 2D `selector`. The one that was chosen stays so. */
export function register(): void {
  const { id, backend } = selector;
  selector.register("tumble", { PhysicsWorld, RigidBody, BoxShape, CircleShape, PolygonShape, ...joints });
  // Until there is a world, the last to be registered is the one that is used.
  if (backend[id]) selector.register(id, backend[id]);
}

/** Loads Tumble and switches to it. That must be done before the first scene with physics is loaded. */
export async function useTumble(): Promise<void> {
  await init();
  const system = PhysicsSystem2D.instance;
  register();
  if (!(selector.physicsWorld instanceof PhysicsWorld)) selector.switchTo("tumble");
  // The selector does not pass these on.
  Object.assign(system, { gravity: system.gravity, allowSleep: system.allowSleep });
}
