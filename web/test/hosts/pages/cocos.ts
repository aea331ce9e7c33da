// Cocos's 3D physics, on Bullet or on Tumble.
import * as cc from "cc";
import type { World } from "tumble-physics/3d";
import { useTumble } from "tumble-physics/cocos";

import { check, engine, runChecks, throws } from "./checks.js";

const { EConstraintMode: Mode, EDriverMode: Drive } = cc.physics;
const v = (x = 0, y = 0, z = 0) => new cc.Vec3(x, y, z);
const numbers = ({ x, y, z }: cc.IVec3Like) => [x, y, z];
const system = () => cc.PhysicsSystem.instance;

function run(seconds: number, each?: () => void) {
  for (let step = 0; step < Math.round(60 * seconds); step++) {
    each?.();
    cc.director.tick(1 / 60 + 1e-9);
  }
}

const nodeAt = (position: cc.Vec3, more = {}) =>
  Object.assign(new cc.Node(), { parent: cc.director.getScene(), position }, more);

function put<T extends cc.Component>(node: cc.Node, kind: new () => T, values: Partial<T> = {}) {
  return Object.assign(node.addComponent(kind), values);
}

function box(position: cc.Vec3, values: Partial<cc.RigidBody> = {}) {
  const node = nodeAt(position);
  return { node, body: put(node, cc.RigidBody, values), collider: put(node, cc.BoxCollider) };
}

const block = (position: cc.Vec3, size: cc.Vec3) => put(nodeAt(position), cc.BoxCollider, { size });
const ground = () => block(v(0, -0.5), v(80, 1, 80));
const poseOf = (node: cc.Node) => [
  ...numbers(node.worldPosition),
  ...numbers(cc.Vec3.transformQuat(v(), v(0.3, 0.5, 0.8), node.worldRotation)),
];

function distanceTo(from: cc.Vec3, { x, y, z }: cc.Vec3) {
  return system().raycastClosest(new cc.geometry.Ray(from.x, from.y, from.z, x, y, z), -1, 15)
    ? system().raycastClosestResult.distance
    : -1;
}

const cube = () => cc.utils.MeshUtils.createMesh(cc.primitives.box({ width: 1, height: 2, length: 3 }));
const colliders: Record<string, (node: cc.Node) => cc.Collider> = {
  box: (node) => put(node, cc.BoxCollider, { size: v(1, 2, 3) }),
  sphere: (node) => put(node, cc.SphereCollider, { radius: 0.7 }),
  capsule: (node) => put(node, cc.CapsuleCollider, { direction: cc.EAxisDirection.X_AXIS, cylinderHeight: 2 }),
  cylinder: (node) => put(node, cc.CylinderCollider),
  cone: (node) => put(node, cc.ConeCollider, { radius: 1 }),
  mesh: (node) => put(node, cc.MeshCollider, { mesh: cube() }),
  hull: (node) => put(node, cc.MeshCollider, { convex: true, mesh: cube() }),
  simplex: (node) =>
    put(node, cc.SimplexCollider, { vertex0: v(-1, -1, -1), vertex1: v(0, 0, 2), vertex2: v(2), vertex3: v(0, 2) }),
};
for (const [name, make] of Object.entries(colliders)) {
  check(`a ${name} lies alike, as its node is moved and scaled`, 0.13, () => {
    const node = nodeAt(v(1, 2, 3), { active: false });
    make(node).center = v(0.1, 0.2, 0.1);
    node.active = true;
    // Bullet does not scale a simplex.
    return [v(1, 1, 1), v(2, 2, 2)].slice(0, name === "simplex" ? 1 : 2).flatMap((scale) => {
      node.setRTS(v(0, 30 * scale.x, 0), v(scale.x, 2, 3), scale);
      run(1 / 60);
      return [v(1), v(0, 1), v(0, 0, -1)].map((way) =>
        distanceTo(way.clone().multiplyScalar(-9).add(node.position), way),
      );
    });
  });
}

check("a plane and terrain lie alike", 0.01, () => {
  put(nodeAt(v(0, -5)), cc.PlaneCollider, { normal: v(0.6, 0.8), constant: 2 });
  const terrain = {
    _uuid: "",
    tileSize: 2,
    getVertexCountI: () => 4,
    getVertexCountJ: () => 6,
    getHeight: (i: number, j: number) => i + j / 4,
  };
  put(nodeAt(v(10, 0, 10)), cc.TerrainCollider, { terrain });
  run(1 / 60);
  return [v(1, 5), v(11, 9, 11), v(15, 9, 19)].map((from) => distanceTo(from, v(0, -1)));
});

check("forces, impulses, damping and factors", 0.06, () => {
  const { node, body } = box(v(), {
    useGravity: false,
    mass: 2,
    linearDamping: 0.5,
    angularDamping: 0.3,
    linearFactor: v(1, 1, 0),
  });
  node.eulerAngles = v(0, 0, 90);
  run(1 / 60);
  body.applyImpulse(v(2), v(0, 0.1));
  body.applyImpulse(v(0, 0, 2));
  body.applyLocalImpulse(v(1), v(0, 0, 0.1));
  body.applyLocalTorque(v(6));
  body.applyLocalForce(v(0, 60));
  run(1);
  const [velocity, spin] = [v(), v()];
  body.getLinearVelocity(velocity);
  body.getAngularVelocity(spin);
  return [...numbers(velocity), spin.x, spin.y, spin.z];
});

check("friction and restitution are multiplied", 0.15, () => {
  const material = (friction: number, restitution: number) =>
    Object.assign(new cc.PhysicsMaterial(), { friction, restitution });
  ground().material = material(0.5, 0.8);
  const slider = box(v(0, 0.5), { linearDamping: 0 });
  const ball = box(v(0, 5.5, 9), { linearDamping: 0, angularFactor: v() });
  [slider.collider.material, ball.collider.material] = [material(0.8, 0), material(0, 0.6)];
  slider.body.setLinearVelocity(v(4));
  run(1.5);
  return [slider.node.position.x, ball.node.position.y / 2];
});

check(
  "a kinematic platform carries, and a child's trigger goes with its parent",
  0.1,
  () => {
    const platform = box(v(), { type: cc.ERigidBodyType.KINEMATIC });
    const rider = box(v(0, 1));
    put(nodeAt(v(0, 2), { parent: rider.node }), cc.BoxCollider, { isTrigger: true });
    run(1, () => platform.node.translate(v(0.005, 0.01)));
    return [...numbers(rider.node.position), distanceTo(v(0.3, 9), v(0, -1))];
  },
  [0.3, 1.6, 0, 4.9],
);

function listen(collider: cc.Collider, log: Set<string>, tag: string) {
  for (const kind of ["Collision", "Trigger"])
    for (const phase of ["Enter", "Stay", "Exit"])
      collider.on(`on${kind}${phase}` as "onTriggerStay", ({ type, selfCollider }: cc.ITriggerEvent) =>
        log.add(`${tag} ${type} ${selfCollider === collider}`),
      );
}

check("events, with the points and normals of a contact", 0.06, () => {
  const [log, floor, { collider, body }] = [new Set<string>(), ground(), box(v(2, 3))];
  const seen: number[] = [];
  listen(collider, log, "box");
  listen(floor, log, "floor");
  listen(Object.assign(block(v(2, 2), v(1, 0.2, 1)), { isTrigger: true }), log, "gate");
  collider.once("onCollisionStay", ({ contacts: [contact] }: cc.ICollisionEvent) => {
    const [normal, point] = [v(), v()];
    contact?.[contact.isBodyA ? "getWorldNormalOnB" : "getWorldNormalOnA"](normal);
    contact?.[contact.isBodyA ? "getLocalPointOnA" : "getLocalPointOnB"](point);
    seen.push(...numbers(normal), point.y);
  });
  run(1);
  body.applyImpulse(v(0, 3));
  run(0.3);
  return [...[...log].sort(), ...seen];
});

check("a kinematic body collides with a static one, once", 0, () => {
  const [log, { node, collider }, wall] = [
    new Set<string>(),
    box(v(-2), { type: cc.ERigidBodyType.KINEMATIC }),
    block(v(), v(1, 1, 1)),
  ];
  let count = 0;
  listen(collider, log, "box");
  listen(wall, log, "wall");
  wall.on("onCollisionEnter", ({ contacts }: cc.ICollisionEvent) => (count += Math.min(contacts.length, 1)));
  run(1, () => node.translate(v(0.07)));
  return [...[...log].sort(), count];
});

check("masks, and components that are disabled", 0.05, () => {
  const floor = ground();
  const [masked, hollow, kept] = [box(v(0, 1)), box(v(3, 1)), box(v(6, 1))];
  masked.body.setMask(2);
  hollow.collider.enabled = false;
  run(1);
  const heights = [masked, hollow, kept].map(({ node }) => Math.max(node.position.y, -1));
  floor.node.active = false;
  kept.body.wakeUp();
  run(1);
  return [...heights, Math.max(kept.node.position.y, -1)];
});

function joined<T extends cc.Constraint>(kind: new () => T, values: Partial<T>, connected: boolean, useGravity = true) {
  const own = box(v(2, 5), { linearDamping: 0.9, angularDamping: 0.9, useGravity, allowSleep: false });
  const other = box(v(0, 5), { type: cc.ERigidBodyType.STATIC });
  return {
    constraint: put(own.node, kind, {
      ...(connected && { connectedBody: other.body }),
      enableCollision: false,
      ...values,
    }),
    node: own.node,
  };
}

for (const connected of [true, false]) {
  const to = connected ? "a body" : "the world";
  check(`a point to point constraint to ${to}`, 0.08, () => {
    const { node } = joined(cc.PointToPointConstraint, { pivotA: v(-1), pivotB: connected ? v(1) : v() }, connected);
    run(10);
    return numbers(node.position);
  });
  check(`a fixed constraint to ${to}`, 0.08, () => {
    const { node } = joined(cc.FixedConstraint, {}, connected);
    run(2);
    return poseOf(node);
  });
  check(`a hinge to ${to} has its limits and motor in the same sense`, 0.08, () => {
    const ends = { pivotA: v(-1), pivotB: connected ? v(1) : v(), axis: v(0, 0, 1) };
    const { node, constraint } = joined(
      cc.HingeConstraint,
      { ...ends, lowerLimit: -20, upperLimit: 50, limitEnabled: true },
      connected,
    );
    run(3);
    const hanging = poseOf(node);
    Object.assign(constraint, { limitEnabled: false, motorForceLimit: 500, motorVelocity: 30, motorEnabled: true });
    run(1);
    return [...hanging, ...poseOf(node)];
  });
  for (const [at, axis] of (["x", "y", "z"] as const).entries()) {
    const configurable = () => {
      const made = joined(
        cc.ConfigurableConstraint,
        { axis: v(0, 0, 1), secondaryAxis: v(0, 1), autoPivotB: true },
        connected,
        false,
      );
      Object.assign(made.constraint.linearLimitSettings, {
        xMotion: Mode.LOCKED,
        yMotion: Mode.LOCKED,
        zMotion: Mode.LOCKED,
      });
      Object.assign(made.constraint.angularLimitSettings, {
        twistMotion: Mode.LOCKED,
        swingMotion1: Mode.LOCKED,
        swingMotion2: Mode.LOCKED,
      });
      return made;
    };
    check(`a configurable constraint to ${to} slides along ${axis} in the same sense`, 0.06, () => {
      const { node, constraint } = configurable();
      Object.assign(constraint.linearLimitSettings, {
        lower: v(-0.3, -0.3, -0.3),
        upper: v(0.8, 0.8, 0.8),
        [`${axis}Motion`]: Mode.LIMITED,
      });
      return [Drive.INDUCTION, Drive.SERVO].flatMap((drive) => {
        Object.assign(constraint.linearDriverSettings, {
          [`${axis}Drive`]: drive,
          strength: 100,
          targetVelocity: v(1, 1, 1),
          targetPosition: v(0.2, 0.2, 0.2),
        });
        run(2);
        return poseOf(node);
      });
    });
    check(`a configurable constraint to ${to} turns about ${axis} in the same sense`, 0.06, () => {
      const { node, constraint } = configurable();
      const [motion = "", driven = ""] =
        [
          ["twistMotion", "twistDrive"],
          ["swingMotion1", "swingDrive1"],
          ["swingMotion2", "swingDrive2"],
        ][at] ?? [];
      Object.assign(constraint.angularLimitSettings, {
        twistExtent: 100,
        swingExtent1: 80,
        swingExtent2: 60,
        [motion]: Mode.LIMITED,
      });
      return [Drive.INDUCTION, Drive.SERVO].flatMap((drive) => {
        Object.assign(constraint.angularDriverSettings, {
          [driven]: drive,
          strength: 100,
          targetVelocity: v(60, 60, 60),
          targetOrientation: v(15, 15, 15),
        });
        run(2);
        return poseOf(node);
      });
    });
  }
}

for (const kind of [cc.CapsuleCharacterController, cc.BoxCharacterController]) {
  check(
    `a ${cc.js.getClassName(kind)} lands, climbs, stops at a wall and tells of it`,
    0.08,
    () => {
      ground();
      block(v(4, 0.1), v(4, 0.4, 4));
      const [wall, gate] = [
        block(v(6, 2), v(1, 4, 4)),
        Object.assign(block(v(1.5, 1), v(0.2, 2, 2)), { isTrigger: true }),
      ];
      const hero = put<cc.CharacterController>(nodeAt(v(-1, 2)), kind);
      const log = new Set<string>();
      hero.on(
        "onControllerColliderHit",
        ({ collider, worldNormal }: cc.CharacterControllerContact) =>
          collider === wall && log.add(`wall ${Math.round(worldNormal.x)}`),
      );
      for (const type of ["onControllerTriggerEnter", "onControllerTriggerExit"] as const)
        hero.on(type, ({ collider }: { collider: cc.Collider }) => log.add(`${type} ${collider === gate}`));
      run(3, () => hero.move(v(0.05, -0.1)));
      return [...numbers(hero.node.position), hero.isGrounded, ...[...log].sort()];
    },
    [
      4.99,
      kind === cc.BoxCharacterController ? 0.81 : 1.31,
      0,
      true,
      "onControllerTriggerEnter true",
      "onControllerTriggerExit true",
      "wall -1",
    ],
  );
}

check("sweeps", 0.05, () => {
  block(v(5), v(1, 4, 4));
  run(1 / 60);
  const [ray, turn, hit] = [
    new cc.geometry.Ray(0, 0, 0, 1, 0, 0),
    cc.Quat.fromEuler(new cc.Quat(), 0, 0, 90),
    system().sweepCastClosestResult,
  ];
  const sweeps = [
    () => system().sweepSphereClosest(ray, 0.5, -1, 10),
    () => system().sweepCapsuleClosest(ray, 0.5, 2, turn, -1, 10),
    () => system().sweepBoxClosest(ray, v(1, 0.2, 1), turn, -1, 10),
  ];
  return sweeps.flatMap((sweep) => [sweep(), hit.hitPoint.x, hit.closestHitFraction, ...numbers(hit.hitNormal)]);
});

if (engine === "tumble") {
  const world = () => system().physicsWorld.impl as World;

  check(
    "a soft limit gives by Hooke, a weak joint breaks, and a bouncing limit throws",
    0.01,
    () => {
      const { node, constraint } = joined(cc.ConfigurableConstraint, { axis: v(0, 1), autoPivotB: true }, false);
      Object.assign(constraint.linearLimitSettings, {
        lower: v(-1),
        upper: v(1),
        xMotion: Mode.LIMITED,
        yMotion: Mode.LOCKED,
        zMotion: Mode.LOCKED,
        enableSoftConstraint: true,
        stiffness: 50,
        damping: 5,
      });
      (node.getComponent(cc.RigidBody) as cc.RigidBody).angularFactor = v();
      const weak = box(v(9));
      put(weak.node, cc.FixedConstraint, { breakForce: 9 });
      run(5);
      constraint.linearLimitSettings.restitution = 0.5;
      return [node.position.y, weak.node.position.y < -5, throws("restitution", () => system().step(1 / 60))];
    },
    [3.8, true, true],
  );

  check(
    "bodies within bodies keep their own places, and a query sees a kinematic body's node",
    0.01,
    () => {
      ground();
      const child = box(v(5, 0.5));
      const parent = box(v(0, 9));
      child.node.setParent(parent.node, true);
      run(3);
      const door = box(v(0, 0.5, 9), { type: cc.ERigidBodyType.KINEMATIC });
      door.node.position = v(0, 0.5, 20);
      system().syncSceneToPhysics();
      return [...numbers(child.node.worldPosition), parent.node.position.y, distanceTo(v(0, 5, 20), v(0, -1))];
    },
    [5, 0.5, 0, 0.5, 4],
  );

  check(
    "what a listener destroys is gone, with its constraints, and nothing is left of a scene",
    0,
    () => {
      ground();
      let last: cc.RigidBody | null = null;
      for (let at = 0; at < 20; at++) {
        const { node, body, collider } = box(v(2 * at, 1 + at / 5));
        if (last) put(node, cc.PointToPointConstraint, { connectedBody: last, pivotA: v(-1), pivotB: v(1) });
        last = body;
        collider.on("onCollisionEnter", () => node.destroy());
      }
      run(5);
      const left = world()
        .bodies()
        .filter(({ type }) => type === "dynamic").length;
      cc.director.runSceneImmediate(new cc.Scene(""));
      run(1 / 60);
      return [
        left,
        world().joints().length,
        world()
          .bodies()
          .flatMap((body) => body.colliders()).length,
      ];
    },
    [0, 0, 0],
  );

  check(
    "debug drawing reaches the camera's geometry renderer",
    0,
    () => {
      const lines: unknown[] = [];
      const cameras = cc.director.root?.mainWindow?.cameras as unknown[];
      cameras.unshift({
        initGeometryRenderer: () => undefined,
        geometryRenderer: { addLine: (from: unknown) => lines.push(from) },
      });
      box(v());
      system().debugDrawFlags = cc.EPhysicsDrawFlags.WIRE_FRAME;
      run(1 / 60);
      system().debugDrawFlags = 0;
      cameras.shift();
      return [lines.length];
    },
    [12],
  );

  check(
    "with collisions only, nothing falls and every overlap is a trigger's",
    1e-6,
    async () => {
      await useTumble({ collisionOnly: true });
      const [log, { node, body, collider }] = [new Set<string>(), box(v(-2))];
      block(v(), v(1, 1, 1));
      listen(collider, log, "box");
      run(1, () => node.translate(v(0.07)));
      return [
        ...log,
        node.position.y,
        distanceTo(v(2.2, 5), v(0, -1)),
        throws("applyForce", () => body.applyForce(v(1))),
      ];
    },
    ["box onTriggerEnter true", "box onTriggerStay true", "box onTriggerExit true", 0, 4.5, true],
  );
}

export default async function () {
  if (engine === "tumble") await useTumble();
  else cc.physics.selector.switchTo(engine);
  system().setDefaultPhysicsMaterial(new cc.PhysicsMaterial());
  const tidy = () => cc.director.runSceneImmediate(new cc.Scene(""));
  tidy();
  return runChecks(tidy);
}
