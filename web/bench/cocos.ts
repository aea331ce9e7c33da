// Cocos Creator's 3D physics with no renderer.
import * as cc from "cc";
import { useTumble } from "tumble-physics/cocos";

import { engine, friction, gravity, type Item, makeScene, measure, type Result } from "./scene.js";

function addCollider(node: cc.Node, { kind, size: [x, y, z] }: Item): cc.Collider {
  if (kind === "box") return Object.assign(node.addComponent(cc.BoxCollider), { size: new cc.Vec3(x, y, z) });
  if (kind === "ball") return Object.assign(node.addComponent(cc.SphereCollider), { radius: x / 2 });
  return Object.assign(node.addComponent(cc.CapsuleCollider), { radius: x / 2, cylinderHeight: y - x });
}

export default async function race(): Promise<Result> {
  if (engine === "tumble") await useTumble();
  else cc.physics.selector.switchTo(engine);
  cc.PhysicsSystem.instance.gravity = new cc.Vec3(0, -gravity, 0);
  // Two frictions are multiplied.
  cc.PhysicsSystem.instance.setDefaultPhysicsMaterial(
    Object.assign(new cc.PhysicsMaterial(), { friction: Math.sqrt(friction) }),
  );
  const { items, links } = makeScene(3);
  const scene = new cc.Scene("race");
  const nodes = items.map((item) => {
    const node = Object.assign(new cc.Node(), { parent: scene, position: new cc.Vec3(...item.position) });
    if (item.mass) node.addComponent(cc.RigidBody).mass = item.mass;
    addCollider(node, item);
    return node;
  });
  cc.director.runSceneImmediate(scene);
  for (const { a, b, pivotA, pivotB, limits } of links) {
    const ends = {
      connectedBody: nodes[b]?.getComponent(cc.RigidBody),
      pivotA: new cc.Vec3(...pivotA),
      pivotB: new cc.Vec3(...pivotB),
      enableCollision: false,
    };
    const range = limits && {
      axis: cc.Vec3.UNIT_Z,
      limitEnabled: true,
      lowerLimit: cc.toDegree(limits[0]),
      upperLimit: cc.toDegree(limits[1]),
    };
    Object.assign(
      nodes[a]?.addComponent<cc.Constraint>(limits ? cc.HingeConstraint : cc.PointToPointConstraint) ?? {},
      ends,
      range,
    );
  }
  return measure(
    () => cc.director.tick(1 / 60),
    () => nodes.flatMap((node, index) => (items[index]?.mass ? node.worldPosition.y : [])),
  );
}
