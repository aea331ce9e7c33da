// Shapes from three.js meshes.
import {
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  type InstancedMesh,
  type InterleavedBufferAttribute,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";

import { mismatch } from "./codecs.js";
import { Shape } from "./collision-calls.js";
import { TumbleError } from "./wire.js";

/** How a shape follows a mesh: by its triangles, its convex hull, convex parts, or the box or ball around it. */
export type Fit = "mesh" | "hull" | "decomposed" | "box" | "ball";

/** The shape of one mesh, or of one of its instances. */
export interface MeshShape {
  shape: Shape;
  position: Vector3;
  rotation: Quaternion;
  mesh: Mesh;
}

/** Which meshes give shapes, and where those lie. */
export interface ShapesOptions {
  /** Passes over an object and all within it by giving false. Else the invisible are passed over. */
  include?: ((object: Object3D) => boolean) | undefined;
  /** The shapes are placed from this object's position and rotation. Else from those of the one that is given. */
  frame?: Object3D | undefined;
}

const fits: readonly unknown[] = ["mesh", "hull", "decomposed", "box", "ball"];
const one = new Vector3(1, 1, 1);

type Fitted = Pick<MeshShape, "shape" | "position">;

/** @internal The corners of the triangles that are drawn. */
export function indicesOf({ index, attributes, drawRange }: BufferGeometry): number[] {
  const total = index?.count ?? attributes.position?.count ?? 0;
  const count = Math.min(drawRange.count, total - drawRange.start);
  return Array.from(
    { length: count - (count % 3) },
    (_, at) => index?.getX(drawRange.start + at) ?? drawRange.start + at,
  );
}

/** Flat points, which the engine refuses, get some thickness. */
function hullOf(points: Vector3[]): Shape {
  try {
    return Shape.convex(points);
  } catch {
    const step = 1e-3 * new Box3().setFromPoints(points).getSize(new Vector3()).length();
    const beside = (point: Vector3): Vector3[] =>
      [0, 1, 2].map((axis) => point.clone().setComponent(axis, point.getComponent(axis) + step));
    return Shape.convex([...points, ...points.flatMap(beside)]);
  }
}

function fitTo(mesh: Mesh, transform: Matrix4, fit: Fit): Fitted {
  const indices = indicesOf(mesh.geometry);
  // The parts of a model often share one buffer of vertices.
  const used = new Map([...new Set(indices)].map((index, place) => [index, place]));
  const points = Array.from(used.keys(), (index) =>
    mesh.getVertexPosition(index, new Vector3()).applyMatrix4(transform),
  );
  if (fit === "hull") return { shape: hullOf(points), position: new Vector3() };
  if (fit === "mesh" || fit === "decomposed") {
    const mirrors = transform.determinant() < 0;
    const corners = (mirrors ? indices.reverse() : indices).map((index) => used.get(index) ?? 0);
    const shape = Shape.mesh(points, corners);
    return { shape: fit === "mesh" ? shape : Shape.decomposed(shape), position: new Vector3() };
  }
  const bounds = new Box3().setFromPoints(points);
  const [position, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  // A flat mesh gets some thickness.
  if (fit === "box") return { shape: Shape.box(size.clampScalar(1e-5 * size.length(), Infinity)), position };
  return { shape: Shape.ball(points.reduce((most, point) => Math.max(most, point.distanceTo(position)), 0)), position };
}

/** A geometry's last shapes. Instances and clones share them. */
interface Kept {
  readonly stamp: readonly unknown[];
  unscaled?: Shape;
  last?: Fitted & { scale: Vector3 };
}
const keptByGeometry = new WeakMap<BufferGeometry, Kept>();

function keptFor(geometry: BufferGeometry, fit: Fit): Kept {
  const places = geometry.attributes.position as BufferAttribute | InterleavedBufferAttribute;
  const { version } = "data" in places ? places.data : places;
  const { index, drawRange } = geometry;
  const stamp = [fit, places, version, index, index?.version, drawRange.start, drawRange.count];
  const old = keptByGeometry.get(geometry);
  const kept = old?.stamp.every((item, at) => item === stamp[at]) ? old : { stamp };
  keptByGeometry.set(geometry, kept);
  return kept;
}

function fitScaled(mesh: Mesh, scale: Vector3, fit: Fit): Fitted {
  const kept = keptFor(mesh.geometry, fit);
  // An instance's matrix holds its scale only to float precision.
  if (kept.last && kept.last.scale.distanceTo(scale) <= 1e-6 * scale.length()) return kept.last;
  if (fit === "decomposed") kept.unscaled ??= fitTo(mesh, new Matrix4(), fit).shape;
  const fitted = kept.unscaled
    ? { shape: kept.unscaled.scaled(scale), position: new Vector3() }
    : fitTo(mesh, new Matrix4().scale(scale), fit);
  kept.last = { ...fitted, scale };
  return fitted;
}

/** The shape of a mesh that `matrix` places. There is none if it has no triangles or is scaled to nothing. */
export function shapeOf(mesh: Mesh, fit: Fit, matrix = new Matrix4()): MeshShape | undefined {
  if (!fits.includes(fit)) mismatch(`a fit among ${fits.join(", ")}`, fit);
  const { index, attributes, drawRange } = mesh.geometry;
  const corners = Math.min(drawRange.count, (index?.count ?? attributes.position?.count ?? 0) - drawRange.start);
  if (corners < 3 || matrix.determinant() === 0) return undefined;
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  const stretch = new Matrix4().compose(position, rotation.normalize(), one).invert().multiply(matrix);
  const sheared = [1, 2, 4, 6, 8, 9].some((at) => Math.abs(stretch.elements[at] ?? 0) > 1e-5 * scale.length());
  const deformed = "isSkinnedMesh" in mesh || mesh.morphTargetInfluences?.some(Boolean);
  try {
    const fitted = sheared || deformed ? fitTo(mesh, stretch, fit) : fitScaled(mesh, scale, fit);
    position.add(fitted.position.clone().applyQuaternion(rotation));
    return { shape: fitted.shape, position, rotation, mesh };
  } catch (cause) {
    throw new TumbleError(`the mesh "${mesh.name}" has no ${fit}: ${(cause as Error).message}`, { cause });
  }
}

/** A shape for each mesh and each instance in an object or a glTF scene, as it is now scaled, skinned and morphed. */
export function shapesOf(object: Object3D, fit: Fit, options: ShapesOptions = {}): MeshShape[] {
  const { include = (part: Object3D) => part.visible || part === object, frame = object } = options;
  frame.updateWorldMatrix(true, false);
  object.updateWorldMatrix(true, false);
  // Only this form updates a skin's bind matrix.
  object.updateMatrixWorld(true);
  const turn = frame.getWorldQuaternion(new Quaternion()).normalize();
  const toFrame = new Matrix4().compose(frame.getWorldPosition(new Vector3()), turn, one).invert();
  const shapes: MeshShape[] = [];
  const visit = (part: Object3D): void => {
    if (!include(part)) return;
    const mesh = part as Mesh & Partial<Pick<InstancedMesh, "isInstancedMesh" | "getMatrixAt">>;
    const count = "isMesh" in part ? (mesh.isInstancedMesh ? mesh.count : 1) : 0;
    for (let index = 0; index < count; index++) {
      const matrix = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt?.(index, matrix);
      const found = shapeOf(mesh, fit, matrix.premultiply(mesh.matrixWorld).premultiply(toFrame));
      if (found) shapes.push(found);
    }
    part.children.forEach(visit);
  };
  visit(object);
  return shapes;
}
