// Cocos Creator's 2D physics with no renderer. It has no capsules, so the limbs are boxes.
import * as cc from "cc";
import { useTumble } from "tumble-physics/cocos-2d";

import { engine, friction, gravity, makeScene, measure, type Result } from "./scene.js";

const pixels = cc.PHYSICS_2D_PTM_RATIO;
const inPixels = ([x, y]: readonly [number, number, number]): cc.Vec2 => new cc.Vec2(pixels * x, pixels * y);

export default async function race(): Promise<Result> {
  if (engine === "tumble") await useTumble();
  else cc.selector.switchTo(engine);
  cc.PhysicsSystem2D.instance.gravity = new cc.Vec2(0, -gravity * pixels);
  const { items, links } = makeScene(2);
  const scene = new cc.Scene("race");
  const bodies = items.map(({ kind, size, position, mass }) => {
    const node = Object.assign(new cc.Node(), {
      parent: scene,
      position: new cc.Vec3(inPixels(position).x, inPixels(position).y),
    });
    const { x, y } = inPixels(size);
    const body = Object.assign(node.addComponent(cc.RigidBody2D), {
      type: mass ? cc.ERigidBody2DType.Dynamic : cc.ERigidBody2DType.Static,
    });
    const surface = { friction, density: mass / (size[0] * size[1]) };
    if (kind === "ball") Object.assign(node.addComponent(cc.CircleCollider2D), surface, { radius: x / 2 });
    else Object.assign(node.addComponent(cc.BoxCollider2D), surface, { size: new cc.Size(x, y) });
    return body;
  });
  for (const { a, b, pivotA, pivotB, limits } of links) {
    const range = limits && {
      enableLimit: true,
      lowerAngle: cc.toDegree(limits[0]),
      upperAngle: cc.toDegree(limits[1]),
    };
    Object.assign(
      bodies[a]?.addComponent(cc.HingeJoint2D) ?? {},
      { connectedBody: bodies[b], anchor: inPixels(pivotA), connectedAnchor: inPixels(pivotB) },
      range,
    );
  }
  cc.director.runSceneImmediate(scene);
  return measure(
    () => cc.director.tick(1 / 60 + 1e-9),
    () => bodies.flatMap(({ node }, index) => (items[index]?.mass ? node.worldPosition.y / pixels : [])),
  );
}
