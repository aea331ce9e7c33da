// A tile map layer as a static body, with a collider for each tile that collides.
import Phaser from "phaser";
import {
  type Body,
  type Collider,
  type ColliderOptions,
  Shape,
  type ShapePart,
  type Vec,
  type World,
} from "tumble-physics/2d";
import { add, rotate } from "tumble-physics/2d/math";

import { unsupported } from "../common/errors.js";

type Layer = Phaser.Tilemaps.TilemapLayerBase;
type Tile = Phaser.Tilemaps.Tile;
type Drawn = Phaser.Types.Tilemaps.TiledObject;

/** The options of a layer's colliders, or what gives them for each tile. */
export type LayerOptions = Surface | ((tile: Tile) => Surface);
type Surface = Omit<ColliderOptions, "position" | "rotation" | "userData">;

/** The corners of what was drawn on a tile in Tiled, from that object's own place. */
function outlineOf({ polygon, polyline, ellipse, width = 0, height = 0 }: Drawn): Vec[] {
  const points = polygon ?? polyline;
  if (points) return points;
  const turns = Array.from({ length: 24 }, (_, at) => (at * Math.PI) / 12);
  if (ellipse)
    return turns.map((turn) => ({ x: (width / 2) * (1 + Math.cos(turn)), y: (height / 2) * (1 + Math.sin(turn)) }));
  return width > 0 && height > 0
    ? [
        { x: 0, y: 0 },
        { x: width, y: 0 },
        { x: width, y: height },
        { x: 0, y: height },
      ]
    : [];
}

/** About the tile's middle, as it is flipped, turned and scaled. */
function shapeOf(tile: Tile, { scaleX, scaleY }: Layer): Shape {
  const { tileWidth: width = tile.width, tileHeight: height = tile.height } = tile.tileset ?? {};
  const objects = (tile.getCollisionGroup() as { objects?: Drawn[] } | null)?.objects ?? [];
  const parts = objects.flatMap((object): ShapePart[] => {
    const points = outlineOf(object).map((point) => {
      const { x, y } = add(rotate(Phaser.Math.DegToRad(object.rotation ?? 0), point), {
        x: (object.x ?? 0) - width / 2,
        y: (object.y ?? 0) - height / 2,
      });
      const turned = rotate(tile.rotation, { x: tile.flipX ? -x : x, y: tile.flipY ? -y : y });
      return { x: turned.x * scaleX, y: turned.y * scaleY };
    });
    if (points.length < (object.polyline ? 2 : 3)) return [];
    return [{ shape: object.polyline ? Shape.chain(points) : Shape.polygon(points, [], { repair: true }) }];
  });
  const [first, second] = parts;
  if (first) return second ? Shape.compound(parts) : first.shape;
  return Shape.box({ x: Math.abs(width * scaleX), y: Math.abs(height * scaleY) });
}

/** A tile that collides on one side only blocks from there. */
function sideOf({ collideLeft, collideRight, collideUp, collideDown }: Tile): Vec | null {
  const one = +collideLeft + +collideRight + +collideUp + +collideDown === 1;
  return one ? { x: +collideRight - +collideLeft, y: +collideDown - +collideUp } : null;
}

/** The body of a layer, whose `userData` is the layer. That of each collider is its tile. */
export class TileBody {
  readonly body: Body;
  private readonly cells = new Map<number, { look: string; collider: Collider }>();
  private readonly shapes = new Map<string, Shape>();

  /** @internal */
  constructor(
    world: World,
    private readonly layer: Layer,
    private readonly options: LayerOptions,
  ) {
    const orientation = layer.layer.orientation as unknown;
    if (orientation !== Phaser.Tilemaps.Orientation.ORTHOGONAL) unsupported("a tile map that is not orthogonal");
    this.body = world.addBody({ type: "static", position: layer, userData: layer });
    try {
      this.refresh();
    } catch (error) {
      this.body.remove();
      throw error;
    }
    layer.once(Phaser.GameObjects.Events.DESTROY, () => this.body.remove());
  }

  /** Takes up changes to the layer's place, and to its tiles: all, or those in a rectangle of them. */
  refresh(left = 0, top = 0, columns = Infinity, rows = Infinity): void {
    const { layer, body } = this;
    const { data, width, height } = layer.layer;
    if (body.position.x !== layer.x || body.position.y !== layer.y) body.position = layer;
    for (let y = Math.max(top, 0); y < Math.min(top + rows, height); y++)
      for (let x = Math.max(left, 0); x < Math.min(left + columns, width); x++)
        this.refreshCell(y * width + x, data[y]?.[x]);
  }

  private refreshCell(key: number, given: Tile | null | undefined): void {
    const { layer, options } = this;
    const tile = given?.collides && given.index >= 0 ? given : undefined;
    const kind = tile ? [tile.index, tile.flipX, tile.flipY, tile.rotation, layer.scaleX, layer.scaleY].join() : "";
    const oneWay = tile && sideOf(tile);
    const look = [kind, oneWay?.x, oneWay?.y].join();
    const old = this.cells.get(key);
    if (old?.look === look && old.collider.userData === tile) return;
    old?.collider.remove();
    this.cells.delete(key);
    if (!tile) return;
    const shape = this.shapes.get(kind) ?? shapeOf(tile, layer);
    this.shapes.set(kind, shape);
    // A tile that is larger than its cell stands on the cell's lower left corner.
    const { tileWidth = tile.width, tileHeight = tile.height, tileOffset = { x: 0, y: 0 } } = tile.tileset ?? {};
    const x = (tile.x * tile.baseWidth + tileWidth / 2 - tileOffset.x) * layer.scaleX;
    const y = ((tile.y + 1) * tile.baseHeight - tileHeight / 2 - tileOffset.y) * layer.scaleY;
    const surface = typeof options === "function" ? options(tile) : options;
    this.cells.set(key, {
      look,
      collider: this.body.addCollider(shape, { oneWay, ...surface, position: { x, y }, userData: tile }),
    });
  }
}
