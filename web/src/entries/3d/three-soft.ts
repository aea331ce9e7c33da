// Soft bodies from three.js meshes, and a geometry that follows one. None of this brings the entry "soft".
import {
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  type Mesh,
  Quaternion,
  type SkinnedMesh,
  Vector3,
} from "three";

import type { PoseLike } from "./pose.js";
import type { SkinWeights, SoftBody, SoftBodyOptions } from "./soft-calls.js";
import { SoftMesh, type SoftMeshOptions } from "./soft-mesh.js";
import type { Position } from "./space.js";
import { indicesOf } from "./three-shapes.js";

/** The options of a soft body that a mesh gives. */
export type MeshOptions = Pick<SoftBodyOptions, "position" | "triangles" | "skin" | "bindPose"> & {
  vertices: Vector3[];
};

/** Where a mesh's bones are in the world, for `setBones`. */
export function bonesOf(mesh: SkinnedMesh): PoseLike[] {
  return mesh.skeleton.bones.map((bone) => ({
    position: bone.getWorldPosition(new Vector3()),
    rotation: bone.getWorldQuaternion(new Quaternion()),
  }));
}

/**
 * A mesh's vertices and triangles as it is now placed, scaled and skinned, for `addSoftBody`. With `maxDistance`, which
 * is given each vertex as the geometry has it, a skinned mesh gives its skin too.
 */
export function softOptionsOf(mesh: Mesh, maxDistance?: (vertex: Vector3, index: number) => number): MeshOptions {
  mesh.updateWorldMatrix(true, false);
  const skinned = "isSkinnedMesh" in mesh ? (mesh as SkinnedMesh) : undefined;
  const bones = skinned ? bonesOf(skinned) : [];
  // Only this form updates a skin's bind matrix.
  mesh.updateMatrixWorld(true);
  const { position: places, skinIndex, skinWeight } = mesh.geometry.attributes;
  const position = mesh.getWorldPosition(new Vector3());
  const vertices = Array.from({ length: places?.count ?? 0 }, (_, index) =>
    mesh.getVertexPosition(index, new Vector3()).applyMatrix4(mesh.matrixWorld).sub(position),
  );
  const options = { position, vertices, triangles: indicesOf(mesh.geometry) };
  if (!maxDistance) return options;
  if (!skinned || !places || !skinIndex || !skinWeight) throw new TypeError("maxDistance needs a skinned mesh");
  const four = [0, 1, 2, 3];
  const skin = vertices.map((_, index): SkinWeights => ({
    bones: four.map((place) => skinIndex.getComponent(index, place)),
    weights: four.map((place) => skinWeight.getComponent(index, place)),
    maxDistance: maxDistance(new Vector3().fromBufferAttribute(places, index), index),
  }));
  // It is bound as it stands, so the bones' scale is of no account.
  const bindPose = bones.map((bone) => ({ ...bone, position: (bone.position as Vector3).sub(position) }));
  return { ...options, skin, bindPose };
}

/** How a soft body becomes a geometry. */
export interface SoftGeometryOptions extends SoftMeshOptions {
  /** What it was made from, which gives its texture coordinates, its colours and the like, through tears too. */
  source?: BufferGeometry;
}

const notCopied = /^(position|normal|tangent|skin)/;

/** A geometry in the shape of a soft body, in the world's frame. */
export class SoftGeometry extends BufferGeometry {
  private readonly mesh: SoftMesh;
  private readonly source: BufferGeometry | undefined;

  constructor(soft: SoftBody, { source, ...options }: SoftGeometryOptions = {}) {
    super();
    this.mesh = new SoftMesh(soft, options);
    this.source = source;
    this.renew();
  }

  /** Call it in each frame. Its vertices are measured from `origin`. Once the soft body is gone it changes nothing. */
  update(origin?: Position): void {
    if (!this.mesh.soft.valid) return;
    if (this.mesh.update(origin)) this.renew();
    for (const name of ["position", "normal"]) this.getAttribute(name).needsUpdate = true;
    this.boundingSphere = this.boundingBox = null;
  }

  private renew(): void {
    const { positions, normals, uvs, indices, sources } = this.mesh;
    // The renderer frees the old buffers, and makes new ones when it next draws this.
    this.dispose();
    this.setIndex(new BufferAttribute(indices, 1));
    this.setAttribute("position", new BufferAttribute(positions, 3).setUsage(DynamicDrawUsage));
    this.setAttribute("normal", new BufferAttribute(normals, 3).setUsage(DynamicDrawUsage));
    this.setAttribute("uv", new BufferAttribute(uvs, 2));
    for (const [name, given] of Object.entries(this.source?.attributes ?? {})) {
      if (notCopied.test(name)) continue;
      const { itemSize } = given;
      const values = new Float32Array(sources.length * itemSize).map((_, at) =>
        given.getComponent(sources[Math.floor(at / itemSize)] ?? 0, at % itemSize),
      );
      this.setAttribute(name, new BufferAttribute(values, itemSize));
    }
  }
}
