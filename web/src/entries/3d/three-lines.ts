// Debug drawing in a three.js scene.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DynamicDrawUsage,
  LineBasicMaterial,
  LineSegments,
  SRGBColorSpace,
} from "three";

import type { BasicWorld, Shape } from "./collision-calls.js";
import { debugDraw, type DrawColor, type Drawer, type DrawOptions, tessellate } from "./draw.js";
import { worldPoint } from "./math.js";
import type { Position, Vec } from "./space.js";

/** The ends of each shape's lines, in its own frame. */
const outlines = new WeakMap<Shape, Vec[]>();

function outlineOf(shape: Shape): Vec[] {
  let ends = outlines.get(shape);
  if (!ends) {
    const { points, lines } = tessellate(shape);
    ends = lines.flatMap((line) => line.flatMap((index) => points[index] ?? []));
    outlines.set(shape, ends);
  }
  return ends;
}

/** Half the size of the cross that marks a point. */
const markSize = 0.03;

/** A world as a wireframe. Add it to a scene, and call `update` before each render. */
export class DebugLines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  private readonly places: number[] = [];
  private readonly colors: number[] = [];
  private readonly tint = new Color();

  private readonly drawer: Drawer = {
    segment: (from, to, color) => {
      this.addEnds([from, to], color);
    },
    point: (at, color) => {
      const ends = (["x", "y", "z"] as const).flatMap((axis) =>
        [-markSize, markSize].map((step) => ({ ...at, [axis]: at[axis] + step })),
      );
      this.addEnds(ends, color);
    },
    shape: (shape, pose, color) => {
      if (shape.type === "particle") this.drawer.point?.(pose.position, color);
      this.addEnds(
        outlineOf(shape).map((end) => worldPoint(pose, end)),
        color,
      );
    },
  };

  /** It shows nothing until the first `update`. */
  constructor(
    /** What it shows. */
    public world: BasicWorld,
    /** Which things of the world it shows. */
    public options: DrawOptions = {},
  ) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, toneMapped: false }));
    this.frustumCulled = false;
  }

  /** Draws the world as it is now. */
  update(): void {
    this.places.length = this.colors.length = 0;
    debugDraw(this.world, this.drawer, this.options);
    for (const [name, values] of [
      ["position", this.places],
      ["color", this.colors],
    ] as const) {
      let attribute = this.geometry.getAttribute(name) as BufferAttribute | undefined;
      if (!attribute || attribute.array.length < values.length) {
        // This frees the old buffers on the GPU.
        this.geometry.dispose();
        attribute = new BufferAttribute(new Float32Array(2 * values.length), 3).setUsage(DynamicDrawUsage);
        this.geometry.setAttribute(name, attribute);
      }
      attribute.set(values).needsUpdate = true;
    }
    this.geometry.setDrawRange(0, this.places.length / 3);
  }

  /** Frees what it holds on the GPU. */
  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }

  private addEnds(ends: readonly Position[], color: DrawColor): void {
    const { r, g, b } = this.tint.setRGB(color.r / 255, color.g / 255, color.b / 255, SRGBColorSpace);
    for (const { x, y, z } of ends) {
      this.places.push(x, y, z);
      this.colors.push(r, g, b);
    }
  }
}
