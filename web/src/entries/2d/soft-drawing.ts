// What the entry "soft" has for drawing: a mesh for any renderer, and one for PixiJS.
import { checkFinite, checkKeys } from "./codecs.js";
import type { ViewOptions } from "./placing.js";
import type { SoftBody } from "./soft-calls.js";
import { SoftMesh } from "./soft-mesh.js";

export * from "./soft-mesh.js";

/** What this needs of PixiJS's `MeshGeometry`. */
export interface PixiGeometry {
  positions: Float32Array;
  uvs: Float32Array;
  indices: Uint32Array;
}

/** Keeps a PixiJS `MeshGeometry` in the shape of a soft body. Its texture covers a solid, and runs along a rope. */
export class PixiSoftMesh<Geometry extends PixiGeometry = PixiGeometry> {
  private readonly mesh: SoftMesh;
  private readonly scale: readonly [x: number, y: number];
  private readonly origin: readonly [x: number, y: number];

  /** The options are those of `Sync`. */
  constructor(
    soft: SoftBody,
    readonly geometry: Geometry,
    options: Omit<ViewOptions, "degrees"> = {},
  ) {
    const { pixelsPerMeter = 1, yDown = false, origin } = checkKeys(options, "pixelsPerMeter yDown origin");
    this.scale = [pixelsPerMeter, yDown ? -pixelsPerMeter : pixelsPerMeter];
    this.origin = [origin?.x ?? 0, origin?.y ?? 0];
    checkFinite("pixelsPerMeter and origin", pixelsPerMeter, ...this.origin);
    this.mesh = new SoftMesh(soft);
    this.update();
  }

  /** Call it in each frame. Once the soft body is gone it changes nothing. */
  update(): void {
    const { mesh, geometry, scale, origin } = this;
    if (!mesh.soft.valid) return;
    mesh.update();
    const { positions, uvs, indices } = mesh;
    for (let at = 0; at < positions.length; at += 2) {
      positions[at] = origin[0] + (positions[at] ?? 0) * scale[0];
      positions[at + 1] = origin[1] + (positions[at + 1] ?? 0) * scale[1];
    }
    if (geometry.indices !== indices) {
      // A texture's first row is its top.
      geometry.uvs = scale[1] < 0 ? uvs.map((value, at) => (at % 2 ? 1 - value : value)) : uvs;
      geometry.indices = indices;
    }
    // PixiJS uploads an array again when it is given it again.
    geometry.positions = positions;
  }
}
