// Bodies from three.js objects, held against three.js's own rays.
import * as T from "three";
import { init, World } from "tumble-physics/3d";
import { Sync } from "tumble-physics/3d/sync";
import { addInstances, addObject, shapesOf, visualOf } from "tumble-physics/3d/three";
import { expect, onTestFinished, test } from "vitest";

await init();

function newWorld() {
  const world = new World();
  onTestFinished(() => world.dispose());
  return world;
}

const meshOf = (geometry: T.BufferGeometry) => new T.Mesh(geometry, new T.MeshBasicMaterial({ side: T.DoubleSide }));

/** A model as exporters leave them: mirrored, sheared, quantised, unindexed, instanced, morphed, skinned and hidden. */
function model() {
  const root = new T.Group();
  root.position.set(1, 2, 3);
  root.rotation.set(0.2, 0.5, 0);
  root.scale.set(2, 1, 1.5);
  const quantised = new T.BoxGeometry();
  quantised.setAttribute(
    "position",
    new T.BufferAttribute(
      Int16Array.from(quantised.attributes.position?.array ?? [], (value) => 32767 * value),
      3,
      true,
    ),
  );
  const morphed = new T.BoxGeometry();
  morphed.morphAttributes.position = [morphed.clone().scale(1, 3, 1).getAttribute("position")];
  const skin = new T.BoxGeometry();
  skin.setAttribute("skinIndex", new T.Uint16BufferAttribute(new Uint16Array(96), 4));
  skin.setAttribute(
    "skinWeight",
    new T.Float32BufferAttribute(
      Array.from({ length: 96 }, (_, at) => +(at % 4 === 0)),
      4,
    ),
  );
  const [skinned, bone] = [new T.SkinnedMesh(skin, new T.MeshBasicMaterial()), new T.Bone()];
  skinned.add(bone).bind(new T.Skeleton([bone]));
  bone.position.y = 0.7;
  const instances = new T.InstancedMesh(new T.BoxGeometry(0.4, 1, 0.4), new T.MeshBasicMaterial(), 3);
  [0.5, -0.5, 0].forEach((z, at) =>
    instances.setMatrixAt(at, new T.Matrix4().makeTranslation(0, 0, z).scale(new T.Vector3(1, 2 * Math.abs(z), 1))),
  );
  const part = new T.BoxGeometry();
  part.setDrawRange(18, 6);
  const parts = [
    meshOf(new T.ConeGeometry(0.6)),
    meshOf(new T.IcosahedronGeometry(0.6)),
    meshOf(quantised),
    meshOf(morphed),
    skinned,
    instances,
    meshOf(part),
  ];
  parts.forEach((mesh, at) => root.add(mesh.translateX(1.5 * at - 4)));
  parts[0]?.scale.set(1, -1, 1);
  parts[1]?.rotation.set(0.3, 0.2, 0.7);
  parts[3]?.morphTargetInfluences?.fill(0.5);
  root.add(
    Object.assign(meshOf(new T.BoxGeometry(20, 9, 20)), { visible: false }),
    new T.PointLight(),
    meshOf(new T.BufferGeometry()),
  );
  return { root, parts };
}

test.each(["mesh", "hull"] as const)("a model's %s colliders are where it is drawn", (fit) => {
  const [world, { root, parts }] = [newWorld(), model()];
  addObject(world, root, { type: "static", fit });
  // three.js would cull a sheared mesh too soon.
  for (const { geometry } of parts) geometry.boundingSphere = new T.Sphere(undefined, 9);
  const met = new Set();
  for (let at = 0; at < 3000; at++) {
    const origin = root.localToWorld(new T.Vector3(-5 + (11 * at) / 3000, 5, ((at * 0.618034) % 2) - 1));
    const direction = new T.Vector3(0, -1, 0).transformDirection(root.matrixWorld);
    const [drawn] = new T.Raycaster(origin, direction).intersectObjects(parts);
    const hit = world.castRay({ origin, direction });
    const mesh = hit?.collider.userData as T.Object3D | undefined;
    // The hull of the flat one is a little larger than it.
    if (drawn || fit === "mesh" || mesh !== parts[6]) expect(mesh?.id).toBe(drawn?.object.id);
    if (drawn) expect(hit?.distance).toBeCloseTo(drawn.distance, 1);
    met.add(drawn?.object);
  }
  expect(met.size).toBe(parts.length + 1);
});

test("a box, a ball and convex parts have their volumes, and clones share a shape", () => {
  const ring = meshOf(new T.TorusGeometry(1, 0.25, 8, 16).translate(3, 0, 0));
  ring.scale.setScalar(2);
  const volumeOf = (fit: "box" | "ball" | "decomposed") => shapesOf(ring, fit)[0]?.shape.volume ?? 0;
  expect(volumeOf("box")).toBeCloseTo(25, 3);
  expect(volumeOf("ball")).toBeCloseTo((4 / 3) * Math.PI * 2.5 ** 3, 2);
  expect(volumeOf("decomposed") / (2 * Math.PI ** 2 * 2 * 0.25)).toBeCloseTo(1, 0);
  const [first, second] = shapesOf(new T.Group().add(ring, ring.clone()), "hull");
  expect(first?.shape).toBe(second?.shape);
  ring.geometry.scale(1, 1, 2);
  expect(shapesOf(ring, "hull")[0]?.shape.volume).toBeCloseTo(2 * (first?.shape.volume ?? 0), 2);
});

test("instances and children follow their bodies, under a parent that is moved and scaled", () => {
  const [world, parent] = [newWorld(), new T.Group()];
  const sync = new Sync(world);
  parent.position.set(0, 5, 1);
  parent.rotation.y = 1;
  parent.scale.setScalar(2);
  const [heap, child] = [
    new T.InstancedMesh(new T.BoxGeometry(), undefined, 2),
    meshOf(new T.BoxGeometry()).translateZ(4),
  ];
  heap.setMatrixAt(1, new T.Matrix4().makeTranslation(3, 0, 0).scale(new T.Vector3(0.5, 0.5, 0.5)));
  parent.add(heap, child);
  addObject(world, meshOf(new T.PlaneGeometry(99, 99).rotateX(-Math.PI / 2)), { type: "static" });
  addInstances(world, heap).forEach((body, index) => sync.follow(body, visualOf(heap, index)));
  sync.follow(addObject(world, child), visualOf(child));
  for (let frame = 0; frame < 180; frame++) sync.advance(1 / 60);
  const drawn = shapesOf(parent, "box", { frame: new T.Group() });
  expect(drawn.map(({ position, shape }) => [+position.y.toFixed(2), +shape.volume.toFixed(2)])).toEqual([
    [1, 8],
    [0.5, 1],
    [1, 8],
  ]);
});

test("what gives no collider throws with its cause, and leaves no body", () => {
  const world = newWorld();
  const broken = Object.assign(meshOf(new T.BoxGeometry().translate(NaN, 0, 0)), { name: "door" });
  expect(() => addObject(world, broken)).toThrow(/"door".*finite/);
  expect(() => addObject(world, new T.Group())).toThrow("no mesh");
  expect(() => addObject(world, meshOf(new T.BoxGeometry()), { collider: { friction: -1 } })).toThrow("friction");
  expect(world.bodies()).toEqual([]);
});
