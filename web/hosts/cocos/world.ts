// What `PhysicsSystem` calls.
import { type IVec3Like, PhysicsSystem } from "cc";
import { CollisionWorld, World } from "tumble-physics/3d/inline";

import { drawWorld } from "./debug.js";
import { Events } from "./events.js";
import { Queries } from "./queries.js";

export abstract class CocosWorld extends Queries {
  readonly events = new Events(this.impl);
  debugDrawFlags = 0;
  debugDrawConstraintSize = 0.3;

  setGravity(gravity: IVec3Like): void {
    if (this.dynamics) this.dynamics.gravity = gravity;
  }

  setAllowSleep(sleep: boolean): void {
    this.dynamics?.setOptions({ sleep });
  }

  setDefaultMaterial(): void {
    for (const collider of [...this.plain]) collider.setMaterial(null);
  }

  emitEvents(): void {
    this.events.emit();
  }

  destroy(): void {
    this.impl.dispose();
  }

  protected afterStep(): void {
    this.events.gather();
    if (this.debugDrawFlags) drawWorld(this.impl, this.debugDrawFlags, this.debugDrawConstraintSize);
  }
}

export class SimulatedWorld extends CocosWorld {
  private leftOver = 0;

  constructor(private readonly world = new World({ gravity: { x: 0, y: -10, z: 0 } })) {
    super(world, world);
    // As in Bullet and cannon.js.
    world.setMaterial({ frictionCombine: "multiply", restitutionCombine: "multiply" });
  }

  /** Given the time since the last call, it runs the steps that are due. */
  step(fixedTimeStep: number, elapsed?: number, maxSubSteps = PhysicsSystem.instance.maxSubSteps): void {
    let count = 1;
    if (elapsed !== undefined) {
      this.leftOver += elapsed;
      count = Math.floor(this.leftOver / fixedTimeStep + 1e-9);
      this.leftOver -= count * fixedTimeStep;
    }
    for (count = Math.min(count, Math.max(maxSubSteps, 1)); count > 0; count--) {
      this.beforeStep();
      this.world.step(fixedTimeStep);
      this.placeNodes(this.world);
      this.afterStep();
    }
  }
}

export class CollisionOnlyWorld extends CocosWorld {
  constructor(private readonly world = new CollisionWorld()) {
    super(world, null);
  }

  step(): void {
    this.world.step();
    this.afterStep();
  }
}
