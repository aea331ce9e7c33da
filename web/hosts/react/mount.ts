// A `RigidBody` between its effects: its body, which the first effect to need it makes, and its meshes' colliders.
import { type InstancedMesh, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Pose } from "tumble-physics/3d";
import { shapeOf, visualOf } from "tumble-physics/3d/three";

import { BodyHandle } from "./body-handle.js";
import { fits, Fitting } from "./fitting.js";
import { type BodyOptions, isSame, type Triple } from "./props.js";
import type { Stage } from "./stage.js";

function poseOf(object: Object3D): Pose {
  return { position: object.getWorldPosition(new Vector3()), rotation: object.getWorldQuaternion(new Quaternion()) };
}

const vectorOf = ([x, y, z]: Triple): Vector3 => new Vector3(x, y, z);
const all = [true, true, true] as const;

/** What each prop does, given all of them. */
const appliers: Record<string, (handle: BodyHandle, props: BodyOptions) => void> = {
  type: (handle, { type = "dynamic" }) => handle.setBodyType(type),
  canSleep: ({ body }, { canSleep = true }) => (body.allowSleep = canSleep),
  linearDamping: (handle, { linearDamping = 0 }) => handle.setLinearDamping(linearDamping),
  angularDamping: (handle, { angularDamping = 0 }) => handle.setAngularDamping(angularDamping),
  gravityScale: (handle, { gravityScale = 1 }) => handle.setGravityScale(gravityScale),
  dominanceGroup: (handle, { dominanceGroup = 0 }) => handle.setDominanceGroup(dominanceGroup),
  ccd: (handle, { ccd = false }) => handle.enableCcd(ccd),
  "lockRotations enabledRotations": (handle, { lockRotations, enabledRotations = all }) =>
    lockRotations ? handle.lockRotations(true) : handle.setEnabledRotations(...enabledRotations),
  "lockTranslations enabledTranslations": (handle, { lockTranslations, enabledTranslations = all }) =>
    lockTranslations ? handle.lockTranslations(true) : handle.setEnabledTranslations(...enabledTranslations),
  linearVelocity: (handle, { linearVelocity }) => linearVelocity && handle.setLinvel(vectorOf(linearVelocity)),
  angularVelocity: (handle, { angularVelocity }) => angularVelocity && handle.setAngvel(vectorOf(angularVelocity)),
};

/** Which instance of a mesh shows a body. */
export interface Slot {
  mesh(): InstancedMesh;
  index: number;
}

export class Mount {
  /** Set as React attaches it, which is before any effect. */
  object: Object3D | null = null;
  private handle: BodyHandle | undefined;
  private users = 0;
  private readonly fitting: Fitting;
  private release: (() => void) | undefined;
  private sleepStops: (() => void)[] = [];
  private shown: unknown[] | undefined;
  private placement: unknown[] | undefined;
  private slot: Slot | undefined;

  constructor(
    readonly stage: Stage,
    private readonly latest: { readonly current: BodyOptions },
  ) {
    this.fitting = new Fitting(stage);
  }

  get current(): BodyHandle {
    if (!this.handle) throw new Error("the body is not mounted");
    return this.handle;
  }

  hold(): () => void {
    if (this.users === 0) this.start();
    this.users++;
    return () => {
      if (--this.users === 0) this.stop();
    };
  }

  /** After each render. `placement` has the props that put its object somewhere. */
  update(placement: unknown[], slot: Slot | undefined): void {
    const { current: handle, stage } = this;
    const { body, object } = handle;
    this.apply(this.latest.current);
    // React has put the object there, so a copy of each is what tells a change.
    const now = placement.map((value) =>
      typeof value === "object" && value ? [...(value as Iterable<unknown>)] : value,
    );
    const moved = this.placement && !isSame(now, this.placement);
    if (moved) handle.teleport(this.wantedPose(now));
    this.placement = now;
    this.slot = slot;

    const mesh = slot?.mesh();
    const shown = [mesh, slot?.index, ...object.scale];
    if (!this.shown?.every((item, at) => item === shown[at])) {
      stage.sync.release(body);
      if (mesh && slot) mesh.setMatrixAt(slot.index, new Matrix4().scale(object.scale));
      stage.sync.follow(body, mesh && slot ? visualOf(mesh, slot.index) : visualOf(object));
    }
    this.shown = shown;
    this.refit();
  }

  /** Where the props now put it. Those that have not changed leave it as it is. */
  private wantedPose([position, ...turns]: unknown[]): Pose {
    const [oldPosition, ...oldTurns] = this.placement ?? [];
    const [given, now] = [poseOf(this.current.object), this.current.body.pose];
    return {
      position: (isSame(position, oldPosition) ? now : given).position,
      rotation: (isSame(turns, oldTurns) ? now : given).rotation,
    };
  }

  private refit(): void {
    const { handle, slot } = this;
    if (!handle?.isValid()) return;
    const type = handle.props.colliders ?? this.stage.colliders;
    if (!slot) return this.fitting.fit(handle, handle.object, type);
    const size = new Matrix4().scale(handle.object.getWorldScale(new Vector3()).multiply(slot.mesh().scale));
    const placed = type && shapeOf(slot.mesh(), fits[type], size);
    this.fitting.match(handle, placed ? [placed] : [], [type, ...size.elements.map(Math.fround)]);
  }

  /** Only what has changed is applied, so that a render does not undo a call. */
  private apply(props: BodyOptions): void {
    const { current: handle } = this;
    const old = handle.props;
    handle.props = props;
    for (const [keys, apply] of Object.entries(appliers))
      if ((keys.split(" ") as (keyof BodyOptions)[]).some((key) => !isSame(props[key], old[key]))) apply(handle, props);
    for (const collider of handle.colliderHandles) collider.update();
    if (this.sleepStops.length === 0 && (props.onSleep ?? props.onWake))
      this.sleepStops = [
        handle.body.on("sleep", () => handle.props.onSleep?.()),
        handle.body.on("wake", () => handle.props.onWake?.()),
      ];
  }

  private start(): void {
    const { stage, object } = this;
    if (!object) throw new Error("the body's object is not mounted");
    this.release = stage.hold();
    try {
      this.handle = new BodyHandle(stage, stage.world.addBody(poseOf(object)), object);
      this.handle.setGravityScale(1);
      this.apply(this.latest.current);
    } catch (error) {
      this.stop();
      throw error;
    }
    stage.due.add(stage.linkJoints);
    stage.invalidate();
  }

  private stop(): void {
    if (this.handle) this.stage.sync.release(this.handle.body);
    for (const stop of this.sleepStops.splice(0)) stop();
    this.fitting.remove();
    this.handle?.remove();
    this.handle = this.shown = this.placement = undefined;
    this.stage.invalidate();
    this.release?.();
    this.release = undefined;
  }
}
