// Crates fall on a floor, and a click throws one.
import {
  ArcRotateCamera,
  CreateBox,
  CreateGround,
  Engine,
  HemisphericLight,
  PhysicsAggregate,
  PhysicsShapeType,
  Scene,
  Vector3,
} from "@babylonjs/core";
import { init, TumblePlugin } from "tumble-physics/babylon";

const canvas = document.body.appendChild(document.createElement("canvas"));
canvas.style.cssText = "width: 100%; height: 100%";
const engine = new Engine(canvas);
const scene = new Scene(engine);
new ArcRotateCamera("camera", 1, 1.2, 14, Vector3.Zero()).attachControl();
new HemisphericLight("light", new Vector3(0.3, 1, 0.6));

await init();
scene.enablePhysics(new Vector3(0, -9.81, 0), new TumblePlugin());

new PhysicsAggregate(CreateGround("floor", { width: 30, height: 30 }), PhysicsShapeType.BOX, { mass: 0 });
const landed = new Set<number>();
for (let index = 0; index < 10; index++) {
  const crate = CreateBox("crate");
  crate.position.set(Math.sin(index), 1 + 1.2 * index, Math.cos(index));
  const { body } = new PhysicsAggregate(crate, PhysicsShapeType.BOX, { mass: 1 });
  body.setCollisionCallbackEnabled(true);
  body.getCollisionObservable().add(() => (document.title = `${landed.add(index).size} landed`));
}

scene.onPointerDown = (_event, { pickedMesh, pickedPoint }) => {
  if (pickedPoint) pickedMesh?.physicsBody?.applyImpulse(new Vector3(0, 6, 0), pickedPoint);
};
engine.runRenderLoop(() => scene.render());
