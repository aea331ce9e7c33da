// Bodies from three.js objects, and the way back for their poses.
import { type InstancedMesh, Matrix4, type Object3D, Quaternion, Vector3 } from "three";

import type { BasicWorld, Body, BodyOptions, ColliderOptions } from "./collision-calls.js";
import type { Visual } from "./placing.js";
import { type Fit, type MeshShape, shapeOf, shapesOf, type ShapesOptions } from "./three-shapes.js";
import { TumbleError } from "./wire.js";

/** How an object becomes a body, which lies where the object does. */
export interface ObjectOptions extends Omit<BodyOptions, "position" | "rotation">, Pick<ShapesOptions, "include"> {
  /** Else "hull" for a dynamic body, and "mesh" for others. */
  fit?: Fit;
  /** Of each collider. Its name and `userData` are the mesh's name and the mesh, unless they are given. */
  collider?: Omit<ColliderOptions, "position" | "rotation">;
}

const fitOf = ({ fit, type = "dynamic" }: ObjectOptions): Fit => fit ?? (type === "dynamic" ? "hull" : "mesh");

function addBody(world: BasicWorld, matrix: Matrix4, shapes: readonly MeshShape[], options: ObjectOptions): Body {
  const [position, rotation] = [new Vector3(), new Quaternion()];
  matrix.decompose(position, rotation, new Vector3());
  const own = Object.entries(options).filter(([key]) => !["fit", "include", "collider"].includes(key));
  const body = world.addBody({ ...Object.fromEntries(own), position, rotation });
  try {
    for (const { shape, mesh, ...pose } of shapes)
      body.addCollider(shape, { name: mesh.name, userData: mesh, ...options.collider, ...pose });
  } catch (error) {
    body.remove();
    throw error;
  }
  return body;
}

/** Makes one body of a mesh, a group or a glTF scene, with a collider for each mesh and each instance in it. */
export function addObject(world: BasicWorld, object: Object3D, options: ObjectOptions = {}): Body {
  const shapes = shapesOf(object, fitOf(options), { include: options.include });
  if (shapes.length === 0) throw new TumbleError(`the object "${object.name}" has no mesh to make a collider of`);
  return addBody(world, object.matrixWorld, shapes, { name: object.name, ...options });
}

/** Makes a body of each instance, in their order. One that is scaled to nothing has no collider, and is disabled. */
export function addInstances(world: BasicWorld, mesh: InstancedMesh, options: ObjectOptions = {}): Body[] {
  mesh.updateWorldMatrix(true, false);
  const bodies: Body[] = [];
  try {
    for (let index = 0; index < mesh.count; index++) {
      const matrix = new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index).premultiply(mesh.matrixWorld);
      const scale = new Vector3();
      matrix.decompose(new Vector3(), new Quaternion(), scale);
      const found = matrix.determinant() === 0 ? undefined : shapeOf(mesh, fitOf(options), new Matrix4().scale(scale));
      if (found) bodies.push(addBody(world, matrix, [found], options));
      else bodies.push(addBody(world, new Matrix4(), [], { ...options, enabled: false }));
    }
  } catch (error) {
    for (const body of bodies) body.remove();
    throw error;
  }
  return bodies;
}

// Scratch, so that a frame makes no garbage.
const [matrix, identity, turn, spare] = [new Matrix4(), new Matrix4(), new Quaternion(), new Vector3()];
const parentTurn = new Quaternion();

/** `Sync` sets the position and then calls `set` with the rotation, which is when both are passed on. */
class Placer implements Visual {
  readonly position = new Vector3();
  readonly quaternion = this;
  readonly x = 0;
  readonly y = 0;
  readonly z = 0;
  readonly w = 1;
  private readonly scale = new Vector3();

  constructor(
    private readonly object: Object3D,
    private readonly index: number | undefined,
  ) {
    object.updateWorldMatrix(true, false);
    if (index === undefined) return;
    matrix.fromArray((object as InstancedMesh).instanceMatrix.array, 16 * index);
    if (matrix.determinant() !== 0) matrix.decompose(spare, turn, this.scale);
    // Its bounds would be those of the instances' first places.
    object.frustumCulled = false;
  }

  set(x: number, y: number, z: number, w: number): void {
    const { object, index, position } = this;
    const parent = index === undefined ? object.parent : object;
    turn.set(x, y, z, w);
    if (parent && !parent.matrixWorld.equals(identity)) {
      parent.matrixWorld.decompose(spare, parentTurn, spare);
      position.applyMatrix4(matrix.copy(parent.matrixWorld).invert());
      turn.premultiply(parentTurn.invert());
    }
    if (index === undefined) {
      object.position.copy(position);
      object.quaternion.copy(turn);
      return;
    }
    const mesh = object as InstancedMesh;
    mesh.setMatrixAt(index, matrix.compose(position, turn, this.scale));
    mesh.instanceMatrix.needsUpdate = true;
    mesh.boundingSphere = mesh.boundingBox = null;
  }
}

/** What to give `Sync.follow` for an object whose parent is moved, turned or scaled, or for one instance of a mesh. */
export function visualOf(object: Object3D): Visual;
export function visualOf(mesh: InstancedMesh, index: number): Visual;
export function visualOf(object: Object3D, index?: number): Visual {
  const count = (object as Partial<InstancedMesh>).instanceMatrix?.count ?? 0;
  if (index !== undefined && !(Number.isInteger(index) && index >= 0 && index < count))
    throw new RangeError(`the mesh has ${count} instances, and none at ${index}`);
  return new Placer(object, index);
}
