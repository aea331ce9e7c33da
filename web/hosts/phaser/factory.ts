// A scene's `tumble.add`.
import type Phaser from "phaser";
import {
  type Body,
  type ColliderOptions,
  type ContactEvent,
  type SensorEvent,
  Shape,
  type World,
} from "tumble-physics/2d";

import { Link, type ObjectOptions, type Placeable, type WithBody } from "./link.js";
import type { PairCallback, Pairs, Party, Touched } from "./pairs.js";
import { type LayerOptions, TileBody } from "./tiles.js";

type Texture = string | Phaser.Textures.Texture;
type Frame = string | number | undefined;

export class Factory {
  /** @internal */
  constructor(
    private readonly scene: Phaser.Scene,
    private readonly world: World,
    private readonly links: Set<Link>,
    private readonly pairs: Pairs,
  ) {}

  /** Gives an object a body, which goes when the object is destroyed. */
  existing<T extends Placeable>(object: T, options: ObjectOptions = {}): WithBody<T> {
    new Link(this.world, this.links, object, options);
    return object as WithBody<T>;
  }

  sprite(
    x: number,
    y: number,
    texture: Texture,
    frame?: Frame,
    options?: ObjectOptions,
  ): WithBody<Phaser.GameObjects.Sprite> {
    return this.fresh(this.scene.add.sprite(x, y, texture, frame), options);
  }

  image(
    x: number,
    y: number,
    texture: Texture,
    frame?: Frame,
    options?: ObjectOptions,
  ): WithBody<Phaser.GameObjects.Image> {
    return this.fresh(this.scene.add.image(x, y, texture, frame), options);
  }

  /** Makes the tiles that collide solid, in the shapes that Tiled gave them or else as boxes. */
  tilemapLayer(layer: Phaser.Tilemaps.TilemapLayerBase, options: LayerOptions = {}): TileBody {
    return new TileBody(this.world, layer, options);
  }

  /** Walls around a rectangle, which is the game's unless it is given. */
  bounds(
    x = 0,
    y = 0,
    width = this.scene.scale.width,
    height = this.scene.scale.height,
    options?: ColliderOptions,
  ): Body {
    const walls = Shape.hollowBox({ x: width, y: height });
    const body = this.world.addBody({ type: "static", position: { x: x + width / 2, y: y + height / 2 } });
    body.addCollider(walls, options);
    return body;
  }

  /** Calls a function as two parties begin to touch. It gives one that stops that, as do the next three. */
  collider<A = Touched, B = Touched>(a: Party, b: Party, callback: PairCallback<ContactEvent, A, B>): () => void {
    return this.pairs.listen("contactBegin", a, b, callback);
  }

  colliderEnd<A = Touched, B = Touched>(a: Party, b: Party, callback: PairCallback<ContactEvent, A, B>): () => void {
    return this.pairs.listen("contactEnd", a, b, callback);
  }

  /** As two parties begin to overlap, of which one is a sensor. */
  overlap<A = Touched, B = Touched>(a: Party, b: Party, callback: PairCallback<SensorEvent, A, B>): () => void {
    return this.pairs.listen("sensorEnter", a, b, callback);
  }

  overlapEnd<A = Touched, B = Touched>(a: Party, b: Party, callback: PairCallback<SensorEvent, A, B>): () => void {
    return this.pairs.listen("sensorExit", a, b, callback);
  }

  private fresh<T extends Placeable>(object: T, options?: ObjectOptions): WithBody<T> {
    try {
      return this.existing(object, options);
    } catch (error) {
      object.destroy();
      throw error;
    }
  }
}
