// Between the poses of bodies, and Babylon's nodes and thin instances.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Pose, Vec } from "tumble-physics/3d";

// Scratch, so that a frame makes no garbage.
const [matrix, inverse, place, turn, size] = [
  new Matrix(),
  new Matrix(),
  new Vector3(),
  new Quaternion(),
  new Vector3(),
];

function matricesOf(mesh: Mesh): Float32Array {
  const data = mesh._thinInstanceDataStorage.matrixData;
  if (!data) throw new Error(`the mesh "${mesh.name}" has no matrices for its thin instances`);
  return data;
}

/** In the world. It is good until the next call. */
export function poseOfNode(node: TransformNode): Pose {
  if (!node.parent && node.rotationQuaternion) return { position: node.position, rotation: node.rotationQuaternion };
  node.computeWorldMatrix(true);
  return { position: node.absolutePosition, rotation: node.absoluteRotationQuaternion };
}

/** As with Havok, the mesh's own transform does not count. It is good until the next call. */
export function poseOfInstance(mesh: Mesh, index: number, scale?: Vec): Pose {
  Matrix.FromArrayToRef(matricesOf(mesh), 16 * index, matrix).decompose(size, turn, place);
  if (scale) [scale.x, scale.y, scale.z] = size.asArray();
  return { position: place, rotation: turn };
}

/** Puts a node at the pose that starts at `values[at]`. It keeps its scale. */
export function placeNode(node: TransformNode, values: ArrayLike<number>, at: number): void {
  const rotation = (node.rotationQuaternion ??= new Quaternion());
  Vector3.FromArrayToRef(values, at, node.position);
  Quaternion.FromArrayToRef(values, at + 3, rotation);
  const above = node.parent?.computeWorldMatrix(true);
  if (!above || above.isIdentity()) return;
  // Under a mirror, as glTF's root is, the body has the rotation that Babylon reads from the node's world matrix.
  const mirrors = above.determinant() * node.scaling.x * node.scaling.y * node.scaling.z < 0;
  Matrix.ComposeToRef(size.set(1, mirrors ? -1 : 1, 1), rotation, node.position, matrix);
  matrix.multiplyToRef(above.invertToRef(inverse), matrix).getTranslationToRef(node.position);
  const { x, y, z } = node.scaling;
  Matrix.ScalingToRef(Math.sign(x), Math.sign(y), Math.sign(z), inverse)
    .multiplyToRef(matrix, matrix)
    .decompose(size, rotation);
  rotation.normalize();
}

/** The same for a thin instance. The caller is to tell the mesh. */
export function placeInstance(mesh: Mesh, index: number, scale: Vec, values: ArrayLike<number>, at: number): void {
  size.set(scale.x, scale.y, scale.z);
  Matrix.ComposeToRef(
    size,
    Quaternion.FromArrayToRef(values, at + 3, turn),
    Vector3.FromArrayToRef(values, at, place),
    matrix,
  );
  matrix.copyToArray(matricesOf(mesh), 16 * index);
}
