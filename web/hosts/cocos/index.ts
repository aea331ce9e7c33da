// The entry "cocos": a back end for the 3D physics of Cocos Creator 3.8.
import { physics, PhysicsSystem } from "cc";
import { init } from "tumble-physics/3d/inline";

import { BoxCharacterController, CapsuleCharacterController } from "./characters.js";
import { ConfigurableConstraint, FixedConstraint, HingeConstraint, PointToPointConstraint } from "./constraints.js";
import { RigidBody } from "./rigid-body.js";
import * as shapes from "./shapes.js";
import { CollisionOnlyWorld, SimulatedWorld } from "./world.js";

/** Which back end `useTumble` switches to. */
export interface CocosOptions {
  /** Nothing moves and every overlap is a trigger's, as with the builtin back end. */
  collisionOnly?: boolean;
}

/** Adds the back ends "tumble" and "tumble-collision" to `physics.selector`. The one that was chosen stays so. */
export function register(): void {
  const { id, backend } = physics.selector;
  physics.selector.register("tumble-collision", { PhysicsWorld: CollisionOnlyWorld, RigidBody, ...shapes });
  physics.selector.register("tumble", {
    PhysicsWorld: SimulatedWorld,
    RigidBody,
    ...shapes,
    ...{ PointToPointConstraint, HingeConstraint, FixedConstraint, ConfigurableConstraint },
    ...{ BoxCharacterController, CapsuleCharacterController },
  });
  // Until there is a world, the last to be registered is the one that is used.
  if (backend[id]) physics.selector.register(id, backend[id]);
}

/** Loads Tumble and switches to it. That must be done before the first scene with physics is loaded. */
export async function useTumble({ collisionOnly = false }: CocosOptions = {}): Promise<void> {
  await init();
  register();
  const id = collisionOnly ? "tumble-collision" : "tumble";
  if (physics.selector.id !== id || !(PhysicsSystem.instance as PhysicsSystem | null)) physics.selector.switchTo(id);
}
