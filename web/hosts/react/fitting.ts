// Colliders that are fitted to meshes.
import { type Object3D, Vector3 } from "three";
import { type Fit, type MeshShape, shapesOf } from "tumble-physics/3d/three";

import type { BodyHandle } from "./body-handle.js";
import { ColliderHandle } from "./collider-handle.js";
import type { AutoCollider } from "./props.js";
import type { Stage } from "./stage.js";

export const fits: Record<Exclude<AutoCollider, false>, Fit> = {
  cuboid: "box",
  ball: "ball",
  hull: "hull",
  trimesh: "mesh",
  decomposed: "decomposed",
};

/** The objects of bodies and of `MeshCollider`s, whose meshes are their own affair. */
export const claimed = new WeakSet<Object3D>();

const childEvents = ["childadded", "childremoved"] as const;

export class Fitting {
  private handles: ColliderHandle[] = [];
  /** What each was fitted to. */
  private readonly causes = new WeakMap<ColliderHandle, unknown[]>();
  private readonly watched: Object3D[] = [];

  /** Called when a child comes or goes at any depth, as from a Suspense of its own. */
  private readonly changed = (): void => void this.stage.due.add(this.fitAgain);
  private readonly fitAgain = (): void => (this.last?.[0].isValid() === true ? this.fit(...this.last) : undefined);
  private last: Parameters<Fitting["fit"]> | undefined;

  constructor(private readonly stage: Stage) {}

  /** A mesh keeps its collider, which an animation does not move. A new geometry or a new `cause` does. */
  match(owner: BodyHandle, shapes: readonly MeshShape[], cause: unknown[]): void {
    const old = new Map<Object3D, ColliderHandle[]>();
    for (const handle of this.handles.filter((one) => one.isValid())) {
      if (!old.get(handle.object)?.push(handle)) old.set(handle.object, [handle]);
    }
    this.handles = shapes.map((placed) => {
      const handle = old.get(placed.mesh)?.shift() ?? new ColliderHandle(owner.body, owner, placed.mesh, placed);
      const now = [placed.mesh.geometry, ...cause];
      if (this.causes.get(handle)?.some((item, at) => item !== now[at])) handle.place(placed);
      this.causes.set(handle, now);
      return handle;
    });
    for (const handle of [...old.values()].flat()) handle.remove();
    for (const handle of this.handles) handle.update();
  }

  fit(owner: BodyHandle, root: Object3D, type: AutoCollider): void {
    // What blinks stays solid.
    const solid = new Set<Object3D>();
    for (const { object } of this.handles) {
      solid.add(object);
      object.traverseAncestors((ancestor) => solid.add(ancestor));
    }
    const include = (object: Object3D): boolean =>
      object === root ||
      (!claimed.has(object) && (object.visible || solid.has(object) || owner.props.includeInvisible === true));
    const shapes = type ? shapesOf(root, fits[type], { include, frame: owner.object }) : [];
    this.match(owner, shapes, [type, ...owner.object.getWorldScale(new Vector3()).toArray().map(Math.fround)]);
    this.last = [owner, root, type];
    this.watch(root);
  }

  private watch(root: Object3D | undefined): void {
    for (const object of this.watched.splice(0))
      for (const type of childEvents) object.removeEventListener(type, this.changed);
    root?.traverse((object) => this.watched.push(object));
    for (const object of this.watched) for (const type of childEvents) object.addEventListener(type, this.changed);
  }

  remove(): void {
    this.watch((this.last = undefined));
    for (const handle of this.handles.splice(0)) handle.remove();
  }
}
