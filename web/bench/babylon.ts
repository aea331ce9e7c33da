// Babylon.js on its NullEngine. The pile is thin instances, and each part of a ragdoll an instanced mesh.
import * as B from "@babylonjs/core";
import HavokPhysics from "@babylonjs/havok";
import { init, TumblePlugin } from "tumble-physics/babylon";

import { engine, friction, gravity, type Item, makeScene, measure, type Result } from "./scene.js";

const types = { box: B.PhysicsShapeType.BOX, ball: B.PhysicsShapeType.SPHERE, capsule: B.PhysicsShapeType.CAPSULE };

function meshOf({ kind, size: [width, height, depth] }: Item): B.Mesh {
  if (kind === "box") return B.CreateBox("", { width, height, depth });
  return kind === "ball"
    ? B.CreateSphere("", { diameter: width, segments: 4 })
    : B.CreateCapsule("", { radius: width / 2, height });
}

export default async function race(): Promise<Result> {
  const scene = new B.Scene(new B.NullEngine());
  scene.getEngine().getCaps().instancedArrays = true;
  new B.FreeCamera("", new B.Vector3(0, 8, -40));
  const plugin =
    engine === "tumble" ? (await init(), new TumblePlugin(false)) : new B.HavokPlugin(false, await HavokPhysics());
  scene.enablePhysics(new B.Vector3(0, -gravity, 0), plugin);

  const { items, links } = makeScene(3);
  const add = (mesh: B.TransformNode, { kind, mass }: Item): B.PhysicsBody =>
    new B.PhysicsAggregate(mesh, types[kind], { mass, friction, restitution: 0 }).body;
  const piles = (["box", "ball"] as const).map((kind) => {
    const pile = items.filter((item) => item.kind === kind && item.mass === 1);
    const mesh = meshOf(pile[0] as Item);
    mesh.thinInstanceSetBuffer(
      "matrix",
      Float32Array.from(pile.flatMap((item) => [...B.Matrix.Translation(...item.position).m])),
      16,
      false,
    );
    mesh.doNotSyncBoundingInfo = mesh.alwaysSelectAsActiveMesh = true;
    return add(mesh, pile[0] as Item);
  });
  const models = new Map<string, B.Mesh>();
  const bodies = items.map((item) => {
    if (item.mass === 1) return undefined;
    const key = item.kind + item.size.join();
    const model = models.get(key) ?? Object.assign(meshOf(item), { isVisible: false });
    models.set(key, model);
    return add(Object.assign(model.createInstance(""), { position: new B.Vector3(...item.position) }), item);
  });
  for (const { a, b, pivotA, pivotB, limits } of links) {
    const [axis, across] = [new B.Vector3(0, 0, 1), new B.Vector3(1, 0, 0)];
    const frames = {
      pivotA: new B.Vector3(...pivotA),
      pivotB: new B.Vector3(...pivotB),
      axisA: axis,
      axisB: axis,
      perpAxisA: across,
      perpAxisB: across,
    };
    const locks = (limits ? [0, 1, 2, 4, 5] : [0, 1, 2]).map((axis) => ({ axis, minLimit: 0, maxLimit: 0 }));
    const range = limits ? [{ axis: B.PhysicsConstraintAxis.ANGULAR_X, minLimit: limits[0], maxLimit: limits[1] }] : [];
    bodies[a]?.addConstraint(
      bodies[b] as B.PhysicsBody,
      new B.Physics6DoFConstraint(frames, [...locks, ...range], scene),
    );
  }
  return measure(
    () => scene.render(),
    () => [
      ...piles.flatMap((body) =>
        Array.from({ length: body.numInstances }, (_, index) => body.getObjectCenterWorld(index).y),
      ),
      ...bodies.flatMap((body, index) => (body && items[index]?.mass ? body.transformNode.position.y : [])),
    ],
  );
}
