// What `Sync` is in both dimensions: the links between bodies and visuals, and when each is brought up to date.
import { checkKeys, mismatch } from "./codecs.js";
import { type BasicWorld, Body } from "./collision-calls.js";
import { callEach } from "./events.js";
import { bodyOf, removals } from "./handle.js";
import { type Anchor, Mount, newPose, poseToValues, View, viewKeys, type ViewOptions, type Visual } from "./placing.js";
import { poseStride } from "./space.js";
import { takeInt, takeInto, TumbleError } from "./wire.js";
import type { World } from "./world.js";
import { WorldCore } from "./world-core.js";

/** How a `Sync` works. */
export interface SyncOptions<V extends Visual = Visual> extends ViewOptions {
  /** Visuals are put at the interpolated poses. Else true. */
  interpolated?: boolean;
  /**
   * Told of each visual that is let go of, for the game to destroy: when it is released, or in the first `updateVisuals` that
   * finds its body gone. The body may be stale.
   */
  onRelease?: (visual: V, body: Body) => void;
}

/** @internal A part that moves within its body, such as a wheel. */
export interface Part {
  _exists(): boolean;
  /** Gives its pose, for a body at the pose that starts at `values[at]`. */
  _locate(values: Float64Array, at: number): Float64Array;
}

interface Link {
  readonly _body: Body;
  readonly _mount: Mount;
  readonly _part?: Part | undefined;
}

const pose = newPose();
const values = new Float64Array(poseStride);

/** What `Sync` has in both dimensions. */
export abstract class SyncCore<V extends Visual> extends View {
  /** @internal */
  private readonly _world: BasicWorld & Partial<Pick<World, "movedPoses">>;
  /** @internal */
  private readonly _interpolated: boolean;
  /** @internal */
  private readonly _onRelease: SyncOptions<V>["onRelease"];
  /** @internal */
  private readonly _followers = new Map<Body, Link[]>();
  /** @internal The same links. */
  private readonly _followerOf = new Map<Visual, Link>();
  /** @internal */
  private readonly _drivers = new Map<Body, Link>();
  /** @internal By a body's index: its serial if it has no visual or one without an anchor, and then that visual. */
  private readonly _serials: number[] = [];
  /** @internal */
  private readonly _plain: (Visual | undefined)[] = [];
  /** @internal */
  private _records = new Float64Array();
  /** @internal The world's count, as of the last update. */
  private _passes: number;
  /** @internal Likewise. */
  private _removals = removals;

  /** For a `World` or a `CollisionWorld`. */
  constructor(world: BasicWorld, options: SyncOptions<V> = {}) {
    super(checkKeys(options, `${viewKeys} interpolated onRelease`));
    const { interpolated = true, onRelease } = options;
    if (!((world as unknown) instanceof WorldCore)) mismatch("a world", world);
    if (onRelease && typeof onRelease !== "function") mismatch("a function", onRelease);
    this._world = world;
    this._interpolated = interpolated;
    this._onRelease = onRelease;
    this._passes = world._passes;
  }

  /**
   * Makes a visual follow a body, in place of any that it followed, and puts it there at once. A body may have many.
   * Gives the visual back.
   */
  follow<T extends V>(body: Body, visual: T, anchor: Anchor = {}): T {
    return this._follow(body, visual, anchor);
  }

  /**
   * Makes a body follow a visual, in place of any that drove it, and teleports it there at once. A kinematic body then
   * moves through the steps, and so carries and pushes what it meets. A static body, or one in a `CollisionWorld`, is
   * teleported. Gives the visual back.
   */
  drive<T extends V>(body: Body, visual: T, anchor: Anchor = {}): T {
    const link = this._link(body, visual, anchor);
    this._locate(link._mount, body.getPose(pose));
    body.pose = pose;
    const follower = this._followerOf.get(visual);
    if (follower?._body === body) this._unlink(follower);
    const former = this._drivers.get(body);
    this._drivers.set(body, link);
    if (former && former._mount._visual !== visual) this._tell([former]);
    return visual;
  }

  /** The visuals that follow a body, oldest first, and then the one that drives it. */
  visualsOf(body: Body): V[] {
    return this._linksOf(body).map((link) => link._mount._visual as V);
  }

  /** Lets go of one visual of a body, or of all. */
  release(body: Body, visual?: V): void {
    const links = this._linksOf(body).filter((link) => !visual || link._mount._visual === visual);
    for (const link of links) this._unlink(link);
    this._tell(links);
  }

  /** Lets go of every visual, as at the end of a level. The world may have been disposed. */
  releaseAll(): void {
    const links = [...this._followerOf.values(), ...this._drivers.values()];
    for (const map of [this._followers, this._followerOf, this._drivers]) map.clear();
    this._serials.length = this._plain.length = 0;
    this._tell(links);
  }

  /** A whole frame of a `World`: `updateBodies`, `world.advance` and `updateVisuals`. Gives the number of steps. */
  advance(frameSeconds: number): number {
    if (!this._world.movedPoses) throw new TumbleError("a world with no dynamics has no `advance`");
    this.updateBodies();
    try {
      return (this._world as World).advance(frameSeconds);
    } finally {
      // The steps have run even if a listener threw.
      this.updateVisuals();
    }
  }

  /** Sends the driven bodies after their visuals. Call it before stepping. */
  updateBodies(): void {
    this._drivers.forEach(this._send);
  }

  /** Moves the visuals of the bodies that have moved, and lets go of those whose bodies are gone. Call it after stepping. */
  updateVisuals(): void {
    const world = this._world;
    const gone = this._removals === removals ? undefined : this._unlinkGone();
    try {
      // The world knows only what its last pass moved.
      if (world.disposed || !world.movedPoses || world._passes - this._passes > 1) {
        this.refresh();
      } else {
        this._placeMoved(world as World);
      }
      this._passes = world._passes;
    } finally {
      if (gone) this._tell(gone);
    }
  }

  /** Moves the visuals of one body, or of all. Only a static or disabled body that is teleported needs it. */
  refresh(body?: Body): void {
    if (body) this._refresh(this._followers.get(body), body);
    else this._followers.forEach(this._refresh);
  }

  /** @internal */
  protected _follow<T extends V>(body: Body, visual: T, anchor: Anchor, part?: Part): T {
    const link = this._link(body, visual, anchor, part);
    // First, so that a visual which cannot be placed is not kept.
    this._refresh([link], body);
    const former = this._followerOf.get(visual);
    if (former) this._unlink(former);
    if (this._drivers.get(body)?._mount._visual === visual) this._drivers.delete(body);
    this._followers.set(body, [...(this._followers.get(body) ?? []), link]);
    this._followerOf.set(visual, link);
    this._forget(body);
    return visual;
  }

  /** @internal This and the next are made once, so that `forEach` needs no new function. */
  private readonly _send = ({ _body: body, _mount: mount }: Link): void => {
    if (!body.valid) return;
    this._locate(mount, mount._turns ? pose : body.getPose(pose));
    if (this._world.movedPoses && body.type !== "static") body.targetPose = pose;
    else body.pose = pose;
  };

  /** @internal */
  private readonly _refresh = (links: readonly Link[] | undefined, body: Body): void => {
    if (this._removals !== removals && !body.valid) return;
    poseToValues(this._interpolated ? body.getInterpolatedPose(pose) : body.getPose(pose), values);
    this._placeAll(links, values, 0);
  };

  /** @internal Each record is a body's index, generation and serial, and then its pose. */
  private _placeMoved(world: World): void {
    world._writeMovedPoses(this._interpolated);
    const size = takeInt() * (3 + poseStride);
    if (this._records.length < size) this._records = new Float64Array(2 * size);
    // A copy, since a visual's setter may call the engine.
    const { _records: records, _serials: serials, _plain: plain } = this;
    takeInto(records, size);
    /* eslint-disable @typescript-eslint/no-non-null-assertion -- A default would box every double. */
    for (let at = 0; at < size; at += 3 + poseStride) {
      const index = records[at]! | 0;
      const serial = records[at + 2]!;
      if (serials[index] === serial) {
        const visual = plain[index];
        if (visual) this._placePlain(visual, records, at + 3);
        continue;
      }
      // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Its kind chose that class.
      const links = this._followers.get(bodyOf(world, index, records[at + 1]! | 0, serial) as Body);
      const only = links?.length === 1 && !links[0]!._part && links[0]!._mount._isPlain ? links[0] : undefined;
      while (serials.length <= index) plain[serials.push(0) - 1] = undefined;
      serials[index] = only || !links ? serial : 0;
      plain[index] = only?._mount._visual;
      this._placeAll(links, records, at + 3);
    }
    /* eslint-enable */
  }

  /** @internal */
  private _placeAll(links: readonly Link[] | undefined, from: Float64Array, at: number): void {
    for (let index = links?.length ?? 0; index-- > 0;) {
      const { _mount: mount, _part: part } = links?.[index] as Link;
      if (!part) this._place(mount, from, at);
      else if (part._exists()) this._place(mount, part._locate(from, at), 0);
    }
  }

  /** @internal */
  private _link(body: Body, visual: Visual, anchor: Anchor, part?: Part): Link {
    if (!(body instanceof Body)) mismatch("a Body", body);
    if (body.world !== this._world) throw new TumbleError("the body belongs to another world");
    if (!body.valid) throw new TumbleError("the body has been removed");
    return { _body: body, _mount: new Mount(visual, checkKeys(anchor, "offset rotation turns")), _part: part };
  }

  /** @internal */
  private _linksOf(body: Body): Link[] {
    return (this._followers.get(body) ?? []).concat(this._drivers.get(body) ?? []);
  }

  /** @internal */
  private _unlink(link: Link): void {
    const body = link._body;
    if (this._drivers.get(body) === link) {
      this._drivers.delete(body);
      return;
    }
    const rest = this._followers.get(body)?.filter((other) => other !== link) ?? [];
    if (rest.length > 0) this._followers.set(body, rest);
    else this._followers.delete(body);
    this._followerOf.delete(link._mount._visual);
    this._forget(body);
  }

  /** @internal */
  private _forget({ _index: index }: Body): void {
    if (index < this._serials.length) [this._serials[index], this._plain[index]] = [0, undefined];
  }

  /** @internal */
  private _unlinkGone(): Link[] | undefined {
    let gone: Link[] | undefined;
    const check = (link: Link): void => {
      if (!link._body.valid || link._part?._exists() === false) (gone ??= []).push(link);
    };
    this._followerOf.forEach(check);
    this._drivers.forEach(check);
    for (const link of gone ?? []) this._unlink(link);
    this._removals = removals;
    // A restore may have put any body in any place.
    this._serials.fill(0);
    return gone;
  }

  /** @internal */
  private _tell(links: readonly Link[]): void {
    callEach(links, (link) => this._onRelease?.(link._mount._visual as V, link._body));
  }
}
