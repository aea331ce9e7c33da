// Shapes, which in Babylon carry the material and the filter, and may be shared and nested.
import { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import { type Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsShapeParameters, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { type PhysicsMaterial, PhysicsMaterialCombineMode } from "@babylonjs/core/Physics/v2/physicsMaterial.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Bounds, Pose, Vec } from "tumble-physics/3d";
import { add, rotate, worldPose } from "tumble-physics/3d/math";

import { times, unitX, unitY, unitZ, unturned, zero } from "../common/frames.js";
import { geometryOf, type Placed } from "./geometry.js";

/** One collider's worth of a shape. */
export interface Leaf extends Placed {
  readonly source: ShapeState;
  readonly trigger: boolean;
}

/** What must be told of a change: a body, or a container. */
export interface ShapeUser {
  /** With `whole`, the leaves themselves have changed. */
  shapeChanged(whole: boolean): void;
}

interface Child extends Pose {
  state: ShapeState;
  scale: Vec;
}

/** Scales along the child's axes. A leaf that is askew to those takes the stretch along its own. */
function within(child: Child, leaf: Leaf): Leaf {
  const { x, y, z } = child.scale;
  if (x === 1 && y === 1 && z === 1) return { ...leaf, ...worldPose(child, leaf) };
  const along = (axis: Vec): number => {
    const turned = rotate(leaf.rotation, axis);
    return turned.x ** 2 * x + turned.y ** 2 * y + turned.z ** 2 * z;
  };
  const shape = leaf.shape.scaled({ x: along(unitX), y: along(unitY), z: along(unitZ) });
  return {
    ...leaf,
    shape,
    ...worldPose(child, { position: times(leaf.position, child.scale), rotation: leaf.rotation }),
  };
}

export class ShapeState implements ShapeUser {
  readonly users = new Set<ShapeUser>();
  readonly children: Child[] = [];
  // Havok's defaults.
  material: PhysicsMaterial = {
    frictionCombine: PhysicsMaterialCombineMode.GEOMETRIC_MEAN,
    restitutionCombine: PhysicsMaterialCombineMode.GEOMETRIC_MEAN,
  };
  density = 1000;
  membership = -1;
  collideWith = -1;
  trigger = false;
  private kept: Leaf[] | undefined;

  constructor(
    readonly owner: PhysicsShape,
    readonly type: PhysicsShapeType,
    private readonly geometry: Placed | undefined,
  ) {}

  get leaves(): readonly Leaf[] {
    const { geometry, trigger } = this;
    this.kept ??= geometry
      ? [{ ...geometry, source: this, trigger }]
      : this.children.flatMap((child) =>
          child.state.leaves.map((leaf) => within(child, { ...leaf, trigger: trigger || leaf.trigger })),
        );
    return this.kept;
  }

  /** With Havok's defaults for what was left out. */
  get surface(): Required<PhysicsMaterial> {
    const { friction = 0.5, staticFriction = friction, restitution = 0 } = this.material;
    const {
      frictionCombine = PhysicsMaterialCombineMode.MINIMUM,
      restitutionCombine = PhysicsMaterialCombineMode.MAXIMUM,
    } = this.material;
    return { friction, staticFriction, restitution, frictionCombine, restitutionCombine };
  }

  holds(other: ShapeState): boolean {
    return other === this || this.children.some(({ state }) => state.holds(other));
  }

  shapeChanged(whole: boolean): void {
    if (whole) this.kept = undefined;
    for (const user of this.users) user.shapeChanged(whole);
  }
}

export function stateOf(shape: PhysicsShape): ShapeState {
  if (!(shape._pluginData instanceof ShapeState))
    throw new Error("the shape has been disposed, or is another plug-in's");
  return shape._pluginData;
}

export function boxAround(all: readonly Bounds[]): BoundingBox {
  const corner = (side: keyof Bounds, pick: (a: number, b: number) => number): Vector3 =>
    Vector3.FromArray(
      (["x", "y", "z"] as const).map((axis) =>
        all.reduce((most, box) => pick(most, box[side][axis]), all[0]?.[side][axis] ?? 0),
      ),
    );
  return new BoundingBox(corner("min", Math.min), corner("max", Math.max));
}

/** The plug-in's calls for shapes. */
export abstract class ShapeCalls {
  initShape(shape: PhysicsShape, type: PhysicsShapeType, options: PhysicsShapeParameters): void {
    shape._pluginData = new ShapeState(shape, type, geometryOf(type, options));
  }

  /** The bodies and containers that have it keep it. */
  disposeShape(shape: PhysicsShape): void {
    const state = stateOf(shape);
    if (state.users.size === 0) for (const child of state.children) child.state.users.delete(state);
    shape._pluginData = undefined;
  }

  getShapeType(shape: PhysicsShape): PhysicsShapeType {
    return stateOf(shape).type;
  }

  setShapeFilterMembershipMask(shape: PhysicsShape, membership: number): void {
    this.changeShape(shape, { membership });
  }
  getShapeFilterMembershipMask(shape: PhysicsShape): number {
    return stateOf(shape).membership;
  }
  setShapeFilterCollideMask(shape: PhysicsShape, collideWith: number): void {
    this.changeShape(shape, { collideWith });
  }
  getShapeFilterCollideMask(shape: PhysicsShape): number {
    return stateOf(shape).collideWith;
  }
  setMaterial(shape: PhysicsShape, material: PhysicsMaterial): void {
    this.changeShape(shape, { material: { ...material } });
  }
  getMaterial(shape: PhysicsShape): PhysicsMaterial {
    return stateOf(shape).surface;
  }
  setDensity(shape: PhysicsShape, density: number): void {
    this.changeShape(shape, { density });
  }
  getDensity(shape: PhysicsShape): number {
    return stateOf(shape).density;
  }
  setTrigger(shape: PhysicsShape, trigger: boolean): void {
    Object.assign(stateOf(shape), { trigger }).shapeChanged(true);
  }

  addChild(
    shape: PhysicsShape,
    child: PhysicsShape,
    translation?: Vector3,
    rotation?: Quaternion,
    scale?: Vector3,
  ): void {
    const [container, state] = [stateOf(shape), stateOf(child)];
    if (state.holds(container)) throw new Error("a container cannot hold itself");
    const pose = { position: add(translation ?? zero, zero), rotation: rotation?.clone() ?? unturned };
    container.children.push({ state, ...pose, scale: scale?.clone() ?? { x: 1, y: 1, z: 1 } });
    state.users.add(container);
    container.shapeChanged(true);
  }

  removeChild(shape: PhysicsShape, index: number): void {
    const container = stateOf(shape);
    const child = container.children[index];
    if (!child) throw new RangeError(`the container has no child ${index}`);
    container.children.splice(index, 1);
    if (!container.children.some(({ state }) => state === child.state)) child.state.users.delete(container);
    container.shapeChanged(true);
  }

  getNumChildren(shape: PhysicsShape): number {
    return stateOf(shape).children.length;
  }

  getBoundingBox(shape: PhysicsShape): BoundingBox {
    return boxAround(
      stateOf(shape).leaves.map(({ shape: geometry, position, rotation }) => geometry.bounds({ position, rotation })),
    );
  }

  private changeShape(
    shape: PhysicsShape,
    values: Partial<Pick<ShapeState, "membership" | "collideWith" | "material" | "density">>,
  ): void {
    Object.assign(stateOf(shape), values).shapeChanged(false);
  }
}
