// A soft body as arrays for a renderer.
import { checkKeys } from "./codecs.js";
import { dimensions as own } from "./parts.js";
import type { SoftBody } from "./soft-calls.js";
import type { Position } from "./space.js";

/** How a soft body becomes a mesh. */
export interface SoftMeshOptions {
  /** 3D: of the tube round a rope. Else 8. */
  sides?: number;
}

const dimensions: number = own;

type Floats = Float32Array<ArrayBuffer>;

/**
 * A soft body's triangles, for any renderer. A rope is a strip in 2D, and a tube in 3D. `update` fills the same arrays
 * again, unless it has been torn, cut or reeled.
 */
export class SoftMesh {
  /** The coordinates of each vertex. */
  positions: Floats = new Float32Array();
  /** Likewise. In 2D they are empty. */
  normals: Floats = new Float32Array();
  /** Two for each vertex, from 0 to 1: along and round a rope, or else across the X and Y that it had at rest. */
  uvs: Floats = new Float32Array();
  /** Three for each triangle. */
  indices: Uint32Array<ArrayBuffer> = new Uint32Array();
  /** For each vertex, the one that it came of when the soft body was made. */
  sources: number[] = [];

  private revision = -1;
  private count = -1;
  /** Of a rope, and else 0. */
  private radius = 0;
  private readonly spokes: (readonly [cosine: number, sine: number])[];

  constructor(
    readonly soft: SoftBody,
    options: SoftMeshOptions = {},
  ) {
    const { sides = 8 } = checkKeys(options, "sides");
    if (!(Number.isInteger(sides) && sides >= 3 && sides <= 256)) throw new RangeError("sides must be from 3 to 256");
    // The seam has two, with their own places in a texture.
    const angles = dimensions === 2 ? [0, 0.5] : Array.from({ length: sides + 1 }, (_, side) => side / sides);
    this.spokes = angles.map((turns) => [Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns)]);
    this.update();
  }

  /** Brings it to where the soft body is to be drawn, from `origin`. Returns whether the arrays are new ones. */
  update(origin?: Position): boolean {
    const { soft } = this;
    const renewed = soft.revision !== this.revision || soft.pointCount !== this.count;
    if (renewed) this.renew();
    // Once both have been made, reading them again takes no memory, which would detach the first.
    if (this.radius > 0) soft.normals();
    const vertices = soft.vertices(origin);
    if (this.radius > 0) this.fillTube(vertices, soft.normals());
    else {
      this.positions.set(vertices);
      if (dimensions === 3) this.normals.set(soft.normals());
    }
    return renewed;
  }

  private renew(): void {
    const { soft, spokes } = this;
    const { type, radius, points, vertices } = soft.options();
    [this.revision, this.count, this.radius] = [soft.revision, soft.pointCount, radius ?? 0];
    const sources = soft.sources();
    if (type === "rope") {
      const ring = spokes.length;
      this.sources = sources.flatMap((source) => spokes.map(() => source));
      const uvs = sources.flatMap((_, at) => spokes.flatMap((_, side) => [at / (this.count - 1), side / (ring - 1)]));
      this.uvs = new Float32Array(uvs);
      const quad = (at: number): number[] => [at, at + 1, at + ring, at + 1, at + ring + 1, at + ring];
      const corners = this.sources.slice(ring).flatMap((_, at) => (at % ring < ring - 1 ? quad(at) : []));
      this.indices = new Uint32Array(corners);
    } else {
      this.sources = sources;
      this.uvs = spread((vertices.length > 0 ? vertices : points) as readonly Position[]);
      this.indices = new Uint32Array(soft.triangles().flat());
    }
    this.positions = new Float32Array(this.sources.length * dimensions);
    this.normals = new Float32Array(dimensions === 3 ? this.positions.length : 0);
  }

  private fillTube(line: Float32Array, normals: Float32Array): void {
    const { count, radius } = this;
    const side = [0, 0, 0];
    for (let point = 0, to = 0; point < count; point++) {
      const [before, after] = [Math.max(point - 1, 0) * dimensions, Math.min(point + 1, count - 1) * dimensions];
      const along = (axis: number): number => (line[after + (axis % 3)] ?? 0) - (line[before + (axis % 3)] ?? 0);
      const normal = (axis: number): number => normals[point * dimensions + (axis % 3)] ?? 0;
      for (let axis = 0; axis < 3 && dimensions === 3; axis++)
        side[axis] = along(axis + 1) * normal(axis + 2) - along(axis + 2) * normal(axis + 1);
      const scale = 1 / (Math.hypot(...side) || 1);
      for (const [cosine, sine] of this.spokes) {
        for (let axis = 0; axis < dimensions; axis++, to++) {
          const outward = normal(axis) * cosine + (side[axis] ?? 0) * scale * sine;
          this.positions[to] = (line[point * dimensions + axis] ?? 0) + outward * radius;
          if (dimensions === 3) this.normals[to] = outward;
        }
      }
    }
  }
}

/** Each place within the box round all. */
function spread(places: readonly Position[]): Floats {
  const uvs = new Float32Array(2 * places.length);
  for (const [column, axis] of (["x", "y"] as const).entries()) {
    const least = places.reduce((so, place) => Math.min(so, place[axis]), Infinity);
    const size = places.reduce((so, place) => Math.max(so, place[axis] - least), 0) || 1;
    places.forEach((place, at) => (uvs[2 * at + column] = (place[axis] - least) / size));
  }
  return uvs;
}
