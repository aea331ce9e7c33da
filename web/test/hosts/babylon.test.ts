// The same scenes with Havok and with Tumble. Each gives numbers, on which the two must agree.
import { readFileSync } from "node:fs";

import * as B from "@babylonjs/core";
import HavokPhysics from "@babylonjs/havok";
import { memoryBytes } from "tumble-physics/3d";
import { init, TumblePlugin } from "tumble-physics/babylon";
import { expect, test } from "vitest";

import { expectNear } from "../support/outcomes.js";
import { web } from "../support/places.js";

const { PhysicsShapeType: Type, PhysicsConstraintAxis: Axis, PhysicsMotionType: Motion } = B;
const v = (x = 0, y = 0, z = 0) => new B.Vector3(x, y, z);

B.Logger.LogLevels = B.Logger.NoneLogLevel;
const havok = await HavokPhysics({
  wasmBinary: new Uint8Array(readFileSync(`${web}/node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm`)).buffer,
});
await init();

class Stage {
  readonly scene = new B.Scene(new B.NullEngine());
  readonly engine;

  constructor(readonly plugin: B.HavokPlugin | TumblePlugin) {
    this.scene.getEngine().getCaps().instancedArrays = true;
    this.scene.enablePhysics(v(0, -10, 0), plugin);
    this.engine = this.scene.getPhysicsEngine() as B.PhysicsEngineV2;
  }

  run(seconds: number, each?: () => void) {
    for (let step = 0; step < Math.round(60 * seconds); step++) {
      each?.();
      this.engine._step(1 / 60);
    }
  }

  add(
    mesh: B.Mesh,
    type: B.PhysicsShapeType,
    position: B.Vector3,
    options: B.PhysicsAggregateParameters = { mass: 1 },
  ) {
    mesh.position = position;
    return new B.PhysicsAggregate(mesh, type, { restitution: 0, ...options }, this.scene);
  }

  box(position: B.Vector3, options?: B.PhysicsAggregateParameters) {
    return this.add(B.CreateBox("box", {}, this.scene), Type.BOX, position, options);
  }

  ball(position: B.Vector3, options?: B.PhysicsAggregateParameters) {
    return this.add(B.CreateSphere("ball", { segments: 4 }, this.scene), Type.SPHERE, position, options);
  }

  ground(options = {}) {
    return this.add(B.CreateGround("ground", { width: 60, height: 60 }, this.scene), Type.BOX, v(), {
      mass: 0,
      ...options,
    });
  }

  heightAt(x: number, z: number) {
    const hit = this.engine.raycast(v(x, 20, z), v(x, -20, z));
    return hit.hasHit ? hit.hitPointWorld.y : -99;
  }

  /** A box that hangs 2 m beside a fixed one. */
  joined<T extends B.PhysicsConstraint>(constraint: T) {
    const { body } = this.box(v(2, 5));
    this.box(v(0, 5), { mass: 0 }).body.addConstraint(body, constraint);
    body.setLinearDamping(2);
    body.setAngularDamping(2);
    return {
      constraint,
      body,
      pose: () => [
        ...body.transformNode.position.asArray(),
        ...v(1, 2, 3)
          .normalize()
          .applyRotationQuaternion(body.transformNode.rotationQuaternion as B.Quaternion)
          .asArray(),
      ],
    };
  }
}

function compare(name: string, tolerance: number, play: (stage: Stage) => number[], expected?: number[]) {
  test(name, () => {
    const [theirs = [], ours = []] = [new B.HavokPlugin(true, havok), new TumblePlugin()].map((plugin) => {
      const stage = new Stage(plugin);
      const values = play(stage);
      stage.scene.dispose();
      return values;
    });
    expect(ours.length).toBeGreaterThan(0);
    for (const wanted of [theirs, expected ?? theirs]) expectNear(ours, wanted, tolerance);
  });
}

compare(
  "every shape of an aggregate rests at its height, scaled too",
  0.03,
  (stage) => {
    stage.ground();
    const { scene } = stage;
    const meshes: [B.Mesh, B.PhysicsShapeType][] = [
      [B.CreateBox("", { height: 0.6 }, scene), Type.BOX],
      [B.CreateSphere("", {}, scene), Type.SPHERE],
      [B.CreateCapsule("", { height: 2, radius: 0.3 }, scene), Type.CAPSULE],
      [B.CreateCylinder("", { height: 0.8 }, scene), Type.CYLINDER],
      [B.CreateBox("", { height: 0.4 }, scene), Type.CONVEX_HULL],
      [B.CreateTorus("", { thickness: 0.4, tessellation: 12 }, scene), Type.MESH],
    ];
    meshes.forEach(([mesh, type], at) => {
      mesh.scaling.setAll(2);
      if (type === Type.CAPSULE) mesh.rotation.z = Math.PI / 2;
      stage.add(mesh, type, v(6 * at - 15, 2));
    });
    stage.run(3);
    return meshes.map(([mesh]) => mesh.position.y);
  },
  [0.6, 1, 0.6, 0.8, 0.4, 0.4],
);

compare("heightfields and meshes with children lie alike", 0.01, (stage) => {
  const heights = Float32Array.from({ length: 25 }, (_, at) => 0.5 * (at % 5) + 0.1 * Math.floor(at / 5));
  const place = (x: number, shape: B.PhysicsShape, node = new B.TransformNode("")) => {
    node.position.x = x;
    node.computeWorldMatrix(true);
    new B.PhysicsBody(node, Motion.STATIC, false, stage.scene).shape = shape;
  };
  place(0, new B.PhysicsShapeHeightField(8, 6, 5, 5, heights, stage.scene));
  const [root, child] = [B.CreateBox("", {}, stage.scene), B.CreateBox("", {}, stage.scene)];
  Object.assign(child, { parent: root, position: v(1.5, 1, 0.5) });
  root.scaling.set(2, 1, 3);
  place(
    40,
    new B.PhysicsShape({ type: Type.MESH, parameters: { mesh: root, includeChildMeshes: true } }, stage.scene),
    root,
  );
  stage.run(1 / 60);
  return [0, 40].flatMap((x) => [
    stage.heightAt(x + 0.3, 0.2),
    stage.heightAt(x + 3, 2),
    stage.heightAt(x - 3, 1),
    stage.heightAt(x + 5, 0),
  ]);
});

compare("a container's children, added and removed while it is in use", 0.01, (stage) => {
  const container = new B.PhysicsShapeContainer(stage.scene);
  const box = new B.PhysicsShapeBox(v(0, 0.5), B.Quaternion.Identity(), v(1, 2, 1), stage.scene);
  container.addChild(box, v(3, 1), undefined, v(2, 2, 2));
  container.addChild(box, v(-3), B.Quaternion.RotationAxis(v(0, 0, 1), Math.PI / 2));
  const body = new B.PhysicsBody(new B.TransformNode(""), Motion.STATIC, false, stage.scene);
  body.shape = container;
  stage.run(1 / 60);
  const seen = [
    stage.heightAt(3.8, 0),
    stage.heightAt(-4.2, 0),
    container.getNumChildren(),
    ...body.getBoundingBox().maximum.asArray().map(Math.round),
  ];
  container.removeChild(0);
  body.shape = container;
  stage.run(1 / 60);
  return [...seen, stage.heightAt(3.8, 0)];
});

compare(
  "friction, static friction and restitution combine alike",
  0.12,
  (stage) => {
    stage.ground().shape.material = { friction: 0.8, restitution: 0 };
    const materials = [
      { friction: 0.4 },
      { friction: 0.4, frictionCombine: B.PhysicsMaterialCombineMode.MULTIPLY },
      { friction: 0.2, frictionCombine: B.PhysicsMaterialCombineMode.ARITHMETIC_MEAN },
    ];
    const slid = materials.map((material, at) => {
      const { body, shape } = stage.box(v(0, 0.5, 3 * at));
      shape.material = material;
      body.setLinearVelocity(v(4));
      return body.transformNode;
    });
    const stuck = stage.box(v(0, 0.5, -5));
    stuck.shape.material = { friction: 0.1, staticFriction: 0.45 };
    const ball = stage.ball(v(-5, 5.5), { mass: 1, restitution: 0.5 }).transformNode;
    stage.run(1.5, () => stuck.body.applyForce(v(3), stuck.transformNode.position));
    return [...slid.map(({ position }) => position.x), stuck.transformNode.position.x, ball.position.y / 3];
  },
  [2, 2.5, 1.6, 0, 1.75 / 3],
);

compare("mass properties, and what impulses and forces do", 0.05, (stage) => {
  stage.engine.setGravity(v());
  const { body, transformNode } = stage.add(
    B.CreateBox("", { width: 2, height: 1, depth: 3 }, stage.scene),
    Type.BOX,
    v(),
    { mass: 4 },
  );
  const own = body.getMassProperties();
  body.applyImpulse(v(0, 4), v(1));
  const kicked = [...body.getLinearVelocity().asArray(), ...body.getAngularVelocity().asArray()];
  body.setMassProperties({ mass: 2, inertia: v(0, 3, 0), centerOfMass: v(0, 1) });
  body.setAngularVelocity(v());
  body.applyAngularImpulse(v(6, 6, 6));
  body.setLinearVelocity(v());
  body.setAngularDamping(0);
  stage.run(1, () => body.applyForce(v(2), transformNode.position.add(v(0, 1))));
  const natural = body.computeMassProperties();
  const moments = (own.inertia as B.Vector3).asArray().sort();
  return [
    own.mass ?? 0,
    ...moments,
    ...kicked,
    ...body.getAngularVelocity().asArray(),
    body.getLinearVelocity().x,
    (natural.mass ?? 0) / 6000,
  ];
});

compare("damping and the factor of gravity", 0.06, (stage) => {
  const { body } = stage.ball(v());
  body.setLinearDamping(0.5);
  body.setGravityFactor(0.25);
  body.setAngularVelocity(v(3));
  stage.run(2);
  return [body.getLinearVelocity().y, body.getAngularVelocity().x, body.getAngularDamping(), body.getGravityFactor()];
});

compare("filters, in collisions and in rays", 0.02, (stage) => {
  stage.ground().shape.filterMembershipMask = 2;
  const balls = [1, 2, 3].map((mask) => {
    const ball = stage.ball(v(3 * mask, 1));
    ball.shape.filterCollideMask = mask;
    return ball;
  });
  stage.run(1);
  const ray = (query: B.IRaycastQuery) => stage.engine.raycast(v(6, 5), v(6, -5), query);
  const hit = ray({});
  const hits = [ray({ collideWith: 2, membership: 1 }), ray({ ignoreBody: balls[1]?.body }), hit];
  return [
    ...balls.map(({ transformNode }) => +(transformNode.position.y > 0)),
    ...hits.map((one) => one.hitDistance),
    ...hit.hitNormalWorld.asArray(),
    +(hit.body === balls[1]?.body),
  ];
});

compare("casts and searches for what is near", 0.02, (stage) => {
  const { body } = stage.box(v(5), { mass: 0 });
  stage.run(1 / 60);
  const shape = new B.PhysicsShapeSphere(v(), 0.5, stage.scene);
  const rotation = B.Quaternion.RotationAxis(v(0, 1), Math.PI / 2);
  const [input, hit] = [new B.ShapeCastResult(), new B.ShapeCastResult()];
  stage.plugin.shapeCast(
    { shape, rotation, startPosition: v(), endPosition: v(10), shouldHitTriggers: false },
    input,
    hit,
  );
  const [own, near, point] = [new B.ProximityCastResult(), new B.ProximityCastResult(), new B.ProximityCastResult()];
  stage.plugin.shapeProximity({ shape, rotation, position: v(2), maxDistance: 3, shouldHitTriggers: false }, own, near);
  stage.plugin.pointProximity(
    { position: v(5, 2), maxDistance: 3, collisionFilter: {}, shouldHitTriggers: false },
    point,
  );
  const places = [input, hit, own, near, point].flatMap((result) => [
    ...result.hitPoint.asArray(),
    ...result.hitNormal.asArray(),
  ]);
  return [hit.hitFraction, near.hitDistance, point.hitDistance, +(hit.body === body), ...places];
});

compare("collision and trigger events", 0.05, (stage) => {
  const [ground, ball] = [stage.ground().body, stage.ball(v(0, 3)).body];
  const gate = stage.box(v(0, 2), { mass: 0, isTriggerShape: true }).body;
  const [log, counts] = [[[], []] as number[][], [0, 0]];
  ball.setCollisionCallbackEnabled(true);
  ball.setCollisionEndedCallbackEnabled(true);
  for (const body of [ball, ground]) {
    body.getCollisionObservable().add(({ type, collider, collidedAgainst, normal, point }) => {
      if (type === B.PhysicsEventType.COLLISION_CONTINUED) counts[0] = 1;
      else if (type === B.PhysicsEventType.COLLISION_STARTED)
        log[+(body === ball)]?.push(
          +(collider === body),
          +(collidedAgainst === ground),
          normal?.y ?? NaN,
          Math.round(point?.y ?? NaN),
        );
    });
  }
  ball.getCollisionEndedObservable().add(() => (counts[1] = 1));
  const triggers: number[] = [];
  stage.plugin.onTriggerCollisionObservable.add(({ type, collider, collidedAgainst }) =>
    triggers.push(+(type === B.PhysicsEventType.TRIGGER_ENTERED), +[collider, collidedAgainst].includes(gate)),
  );
  stage.run(1);
  ball.applyImpulse(v(0, 2), ball.transformNode.position);
  stage.run(0.2);
  return [...log.flat(), ...counts, ...triggers, ball.getEventMask()];
});

const [pivot, across, along] = [v(-2), v(0, 0, 1), v(1)];
const constraints: Record<string, (scene: B.Scene) => B.PhysicsConstraint> = {
  ball: (scene) => new B.BallAndSocketConstraint(v(), pivot, along, along, scene),
  distance: (scene) => new B.DistanceConstraint(3, scene),
  hinge: (scene) => new B.HingeConstraint(v(), pivot, v(0, 1, 1), v(0, 1, 1), scene),
  lock: (scene) => new B.LockConstraint(v(1, 1), v(-1), across, across, scene),
  slider: (scene) => new B.SliderConstraint(v(), v(0, 0, 1), along, along, scene),
  prismatic: (scene) => new B.PrismaticConstraint(v(), v(), along, along, scene),
  spring: (scene) => new B.SpringConstraint(v(), v(), along, along, 1, 2, 20, 2, scene),
};
for (const [name, make] of Object.entries(constraints)) {
  compare(`a ${name} constraint comes to rest alike`, 0.06, (stage) => {
    const { pose, body } = stage.joined(make(stage.scene));
    // Havok's damping is weaker, so both are stilled by hand.
    stage.run(20, () => body.setLinearVelocity(body.getLinearVelocity().scale(0.98)));
    return pose().slice(0, ["ball", "distance", "spring"].includes(name) ? 3 : 6);
  });
}

const held = (axes: number[]) => axes.map((axis) => ({ axis, minLimit: 0, maxLimit: 0 }));
const sixDof = (stage: Stage, limits: B.Physics6DoFLimit[]) =>
  stage.joined(
    new B.Physics6DoFConstraint(
      { pivotA: v(2), axisA: across, axisB: across, perpAxisA: v(0, 1), perpAxisB: v(0, 1) },
      limits,
      stage.scene,
    ),
  );

for (const axis of [0, 1, 2, 3, 4, 5]) {
  const others = held([0, 1, 2, 3, 4, 5].filter((other) => other !== axis));
  compare(`axis ${axis} has its limits and motors in the same sense`, 0.05, (stage) => {
    stage.engine.setGravity(v());
    const { constraint, pose } = sixDof(stage, [...others, { axis, minLimit: -0.3, maxLimit: 0.8 }]);
    constraint.setAxisMotorType(axis, B.PhysicsConstraintMotorType.VELOCITY);
    constraint.setAxisMotorMaxForce(axis, 50);
    return [2, -2].flatMap((speed) => {
      constraint.setAxisMotorTarget(axis, speed);
      stage.run(1.5);
      return pose();
    });
  });
}

compare("a constraint can be disabled, and rubs", 0.05, (stage) => {
  const { constraint, pose, body } = sixDof(stage, held([0, 2, 3, 4, 5]));
  constraint.setAxisFriction(Axis.LINEAR_Y, 30);
  stage.run(1);
  const before = pose();
  constraint.isEnabled = false;
  body.applyImpulse(v(0, -0.01), body.transformNode.position);
  stage.run(0.5);
  return [
    ...before,
    +(body.transformNode.position.y < 4.5),
    +constraint.isCollisionsEnabled,
    constraint.getBodiesUsingConstraint().length,
  ];
});

compare("thin instances are bodies each, and can be added", 0.03, (stage) => {
  stage.ground();
  const mesh = B.CreateBox("", {}, stage.scene);
  for (const x of [0, 2, 4]) mesh.thinInstanceAdd(B.Matrix.Translation(x, 2, 0));
  const { body } = stage.add(mesh, Type.BOX, v());
  body.setGravityFactor(0, 1);
  mesh.thinInstanceAdd(B.Matrix.Translation(6, 2, 0));
  body.updateBodyInstances();
  stage.run(2);
  const { bodyIndex = -1 } = stage.engine.raycast(v(4, 9), v(4, -9));
  return [...[0, 1, 2, 3].flatMap((index) => body.getObjectCenterWorld(index).asArray()), bodyIndex, body.numInstances];
});

compare("a node's teleport, and a platform that carries", 0.06, (stage) => {
  const lift = stage.box(v(), { mass: 0, friction: 1 });
  lift.body.setMotionType(Motion.ANIMATED);
  lift.body.setPrestepType(B.PhysicsPrestepType.ACTION);
  const rider = stage.box(v(0, 1), { mass: 1, friction: 1 });
  const thrown = stage.ball(v(9));
  thrown.body.disablePreStep = false;
  let time = 0;
  stage.run(1, () => {
    lift.transformNode.position.set((time += 1 / 60) / 2, time / 2, 0);
    lift.transformNode.computeWorldMatrix(true);
  });
  thrown.transformNode.position.set(20, 30, 0);
  thrown.body.setLinearVelocity(v());
  stage.run(1 / 60);
  return [...rider.transformNode.position.asArray(), ...thrown.transformNode.position.asArray()];
});

for (const scaling of [v(1, 1, 1), v(2, 2, 2), v(1, 1, -1)]) {
  compare(`a body under a parent that is turned and scaled by ${scaling.asArray().join()}`, 0.04, (stage) => {
    stage.ground();
    const parent = Object.assign(new B.TransformNode(""), { position: v(3, 1), rotation: v(0, 1, 0), scaling });
    const mesh = Object.assign(B.CreateBox("", { width: 3 }, stage.scene), { parent });
    const { body } = stage.add(mesh, Type.BOX, v(1, 3, 1), { mass: 1, friction: 2 });
    body.setAngularDamping(0);
    body.setAngularVelocity(v(0, 1));
    stage.run(0.4);
    return [...mesh.computeWorldMatrix(true).m].map((value, at) => (at === 13 ? value / 4 : value));
  });
}

test("a ground's shape is where its mesh is drawn, and a ray finds all on its way", () => {
  const stage = new Stage(new TumblePlugin());
  const ground = B.CreateGround(
    "",
    { width: 8, height: 6, subdivisionsX: 4, subdivisionsY: 7, updatable: true },
    stage.scene,
  );
  ground.updateMeshPositions((points) =>
    points.forEach((_, at) => at % 3 === 1 && (points[at] = (points[at - 1] ?? 0) / 2 + (points[at + 1] ?? 0) / 4)),
  );
  stage.add(ground, Type.HEIGHTFIELD, v(10, 1), { mass: 0 });
  expect(stage.heightAt(13, -2)).toBeCloseTo(2, 4);
  for (const y of [5, 7]) stage.box(v(10, y));
  expect(stage.engine.raycastMulti(v(10, 9), v(10, -9)).map((hit) => +hit.hitDistance.toFixed(3))).toEqual([
    1.5, 3.5, 8,
  ]);
  stage.scene.dispose();
});

test("what Tumble lacks throws and names itself", () => {
  const stage = new Stage(new TumblePlugin());
  const { body } = stage.box(v());
  expect(() => stage.plugin.setActivationControl(body, B.PhysicsActivationControl.ALWAYS_INACTIVE)).toThrow(
    "ALWAYS_INACTIVE",
  );
  expect(() => new B.PhysicsCharacterController(v(), { capsuleHeight: 2, capsuleRadius: 0.5 }, stage.scene)).toThrow(
    "PhysicsCharacterController",
  );
  expect(() => body.setMassProperties({ mass: -1 })).toThrow("mass");
  expect(body.getMassProperties().mass).toBe(1);
  stage.scene.dispose();
});

test("an observer may dispose of what has collided, and scenes leave nothing behind", () => {
  const sizes = Array.from({ length: 12 }, () => {
    const stage = new Stage(new TumblePlugin());
    stage.ground();
    for (let at = 0; at < 100; at++) {
      const { body, transformNode } = stage.box(v(at % 10, 1 + at / 10));
      body.setCollisionCallbackEnabled(true);
      body.getCollisionObservable().add(() => transformNode.dispose());
    }
    stage.run(3);
    expect(stage.plugin.numBodies).toBe(1);
    stage.scene.dispose();
    return memoryBytes();
  });
  expect(sizes.at(-1)).toBe(sizes[1]);
});

test("the viewer's geometry is the shape's, and velocities keep their limits", () => {
  const stage = new Stage(new TumblePlugin());
  const { body } = stage.box(v());
  const { positions, indices } = body.getGeometry() as { positions: number[]; indices: number[] };
  expect([indices.length, new Set(positions.map(Math.abs))]).toEqual([36, new Set([0.5])]);
  stage.engine.setVelocityLimits(3, 2);
  body.setAngularVelocity(v(9));
  stage.run(1);
  expect(body.getLinearVelocity().y).toBeCloseTo(-3, 3);
  expect(body.getAngularVelocity().x).toBeLessThan(2);
  stage.scene.dispose();
});

compare(
  "what starts asleep, or has an endless mass, stays in the air",
  0.01,
  (stage) => {
    const [sleeper, pushed] = [0, 3].map((x) => stage.box(v(x, 5), { mass: 1, startAsleep: true }));
    const endless = stage.box(v(6, 5));
    endless.body.setMassProperties({ mass: 0 });
    pushed?.body.applyImpulse(v(0, -1), v(3, 5));
    stage.run(1);
    const [first, second = 5, third] = [sleeper, pushed, endless].map((one) => one?.transformNode.position.y);
    return [first ?? 0, Math.sign(second - 4), third ?? 0, endless.body.getGravityFactor()];
  },
  [5, -1, 5, 1],
);

compare(
  "a body that changes its shape stays in a trigger",
  0,
  (stage) => {
    stage.box(v(), { mass: 0 }).shape.isTrigger = true;
    const { body } = stage.ball(v());
    body.setGravityFactor(0);
    let events = 0;
    stage.plugin.onTriggerCollisionObservable.add(() => events++);
    stage.run(0.1);
    body.shape = new B.PhysicsShapeSphere(v(), 0.3, stage.scene);
    stage.run(0.1);
    return [events];
  },
  [1],
);
