// The collider components. Their `args` are Rapier's, which halves all lengths.
import { type ReactNode, type Ref, use, useEffect, useRef, useState } from "react";
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { type Body, Shape, type Vec } from "tumble-physics/3d";

import { times, zero } from "../common/frames.js";
import { hullOf } from "../common/hulls.js";
import { ColliderHandle, type Placed } from "./collider-handle.js";
import { useStage } from "./physics.js";
import { colliderKeys, type ColliderOptions, isSame, splitProps } from "./props.js";
import { MountContext, type ObjectProps, useEffectRef } from "./rigid-body.js";

/** Outside a `RigidBody`, a collider is fixed in the world. */
export interface ColliderProps<Args> extends ColliderOptions, ObjectProps {
  args: Args;
  ref?: Ref<ColliderHandle>;
}

/** A shape, and where it lies from the collider's origin. */
type Made = [shape: Shape, offset?: Vec];

/** What it has made, with what it was made from. */
interface Kept {
  handle?: ColliderHandle;
  body?: Body;
  from?: unknown;
  made?: Made;
}

function placeIn(frame: Object3D | undefined, object: Object3D): [Vector3, Quaternion, Vector3] {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];
  frame?.getWorldPosition(position);
  frame?.getWorldQuaternion(rotation);
  object.updateWorldMatrix(true, false);
  new Matrix4()
    .compose(position, rotation, scale)
    .invert()
    .multiply(object.matrixWorld)
    .decompose(position, rotation, scale);
  return [position, rotation, scale.fromArray(scale.toArray().map((value) => +value.toPrecision(9)))];
}

function colliderOf<Args extends readonly unknown[]>(
  make: (args: Args) => Made,
): (props: ColliderProps<Readonly<Args>>) => ReactNode {
  return function AnyCollider({ args, ref, children, ...props }) {
    const [stage, mount] = [useStage(), use(MountContext)];
    const [options, others] = splitProps(props, colliderKeys);
    const object = useRef<Object3D>(null);
    const [kept] = useState<Kept>({});
    useEffect(() => {
      const release = (mount ?? stage).hold();
      kept.body = mount?.current.body ?? stage.world.addBody({ type: "static" });
      return () => {
        kept.handle?.remove();
        kept.handle = undefined;
        if (!mount) kept.body?.remove();
        release();
      };
    }, [stage, mount, kept]);
    useEffect(() => {
      if (!object.current || !kept.body) return;
      const [position, rotation, scale] = placeIn(mount?.current.object, object.current);
      if (!kept.made || !isSame(kept.from, [args, scale])) {
        const [shape, offset = zero] = make(args);
        kept.made = [scale.equals(new Vector3(1, 1, 1)) ? shape : shape.scaled(scale), times(offset, scale)];
        kept.from = [args, scale];
      }
      const [shape, offset = zero] = kept.made;
      const placed: Placed = {
        shape,
        position: new Vector3().copy(offset).applyQuaternion(rotation).add(position),
        rotation,
      };
      kept.handle ??= new ColliderHandle(kept.body, mount?.current ?? null, object.current, placed);
      kept.handle.place(placed);
      kept.handle.update(options);
      stage.invalidate();
    });
    useEffectRef(ref, () => kept.handle as ColliderHandle, kept);
    return (
      <object3D {...others} ref={object}>
        {children}
      </object3D>
    );
  };
}

/** Rapier's floors often have no thickness. */
const whole = (half: number): number => Math.max(2 * half, 1e-5);

/** A round solid grown by a border, as the hull of its rims. */
function rounded(rims: [y: number, radius: number][], rounding: number): Made {
  const angles = Array.from({ length: 32 }, (_, at) => (at * Math.PI) / 16);
  const points = rims.flatMap(([y, radius]) =>
    angles.map((angle) => ({ x: radius * Math.cos(angle), y, z: radius * Math.sin(angle) })),
  );
  return [Shape.convex(points, { rounding })];
}

type Round = [halfHeight: number, radius: number];

export const CuboidCollider = colliderOf<[halfWidth: number, halfHeight: number, halfDepth: number]>(([x, y, z]) => [
  Shape.box({ x: whole(x), y: whole(y), z: whole(z) }),
]);
export const RoundCuboidCollider = colliderOf<
  [halfWidth: number, halfHeight: number, halfDepth: number, border: number]
>(([x, y, z, border]) => [Shape.box({ x: whole(x + border), y: whole(y + border), z: whole(z + border) }, border)]);
export const BallCollider = colliderOf<[radius: number]>(([radius]) => [Shape.ball(radius)]);
export const CapsuleCollider = colliderOf<Round>(([half, radius]) => [Shape.capsule(radius, 2 * half)]);
export const CylinderCollider = colliderOf<Round>(([half, radius]) => [Shape.cylinder(radius, whole(half))]);
export const RoundCylinderCollider = colliderOf<[...Round, border: number]>(([half, radius, border]) =>
  rounded(
    [
      [-half, radius],
      [half, radius],
    ],
    border,
  ),
);
export const ConeCollider = colliderOf<Round>(([half, radius]) => [Shape.cone(radius, whole(half))]);
export const RoundConeCollider = colliderOf<[...Round, border: number]>(([half, radius, border]) =>
  rounded(
    [
      [-half, radius],
      [half, 0],
    ],
    border,
  ),
);
export const ConvexHullCollider = colliderOf<[vertices: ArrayLike<number>]>(([vertices]) => [hullOf(Shape, vertices)]);
export const TrimeshCollider = colliderOf<[vertices: ArrayLike<number>, indices: ArrayLike<number>]>(
  ([vertices, indices]) => [Shape.mesh(vertices, indices)],
);
/** It is centred. Its counts are of cells, along Z and along X, and its heights run along Z first. */
export const HeightfieldCollider = colliderOf<[rows: number, columns: number, heights: ArrayLike<number>, scale: Vec]>(
  ([rows, columns, heights, scale]) => {
    if (heights.length !== (rows + 1) * (columns + 1))
      throw new RangeError(`a heightfield of ${rows} by ${columns} cells needs ${(rows + 1) * (columns + 1)} heights`);
    const samples = Array.from(
      heights,
      (_, at) => scale.y * (heights[(at % (columns + 1)) * (rows + 1) + Math.floor(at / (columns + 1))] ?? NaN),
    );
    const shape = Shape.heightfield(samples, {
      columns: columns + 1,
      spacing: scale.x / columns,
      rowSpacing: scale.z / rows,
    });
    return [shape, { x: -scale.x / 2, y: 0, z: -scale.z / 2 }];
  },
);
/** Any of Tumble's shapes. */
export const ShapeCollider = colliderOf<[shape: Shape]>(([shape]) => [shape]);
