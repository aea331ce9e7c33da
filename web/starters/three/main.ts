// Instanced crates fall on a model. A loaded glTF's `scene` goes to `addObject` in the same way.
import * as THREE from "three";
import { type Body, init, World } from "tumble-physics/3d";
import { Sync } from "tumble-physics/3d/sync";
import { addInstances, addObject, visualOf } from "tumble-physics/3d/three";

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
camera.position.set(8, 6, 10);
camera.lookAt(0, 1, 0);

const material = new THREE.MeshNormalMaterial();
const level = new THREE.Group().add(
  new THREE.Mesh(new THREE.PlaneGeometry(30, 30).rotateX(-Math.PI / 2), material),
  new THREE.Mesh(new THREE.TorusGeometry(2.5, 0.5).rotateX(Math.PI / 2), material),
);
const crates = new THREE.InstancedMesh(new THREE.BoxGeometry(), material, 10);
for (let index = 0; index < crates.count; index++)
  crates.setMatrixAt(index, new THREE.Matrix4().makeTranslation(Math.sin(index), 1 + 1.2 * index, Math.cos(index)));
const scene = new THREE.Scene().add(level, crates);

await init();
const world = new World();
const sync = new Sync(world);
addObject(world, level, { type: "static" });
const landed = new Set<Body>();
addInstances(world, crates, { fit: "box" }).forEach((body, index) => {
  sync.follow(body, visualOf(crates, index));
  body.once("contactBegin", () => (document.title = `${landed.add(body).size} landed`));
});

let last: number | undefined;
renderer.setAnimationLoop((now) => {
  sync.advance((now - (last ?? now)) / 1000);
  last = now;
  renderer.render(scene, camera);
});
