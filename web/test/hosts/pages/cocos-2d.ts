// Cocos's 2D physics, on Box2D or on Tumble. Places are in pixels.
import * as cc from "cc";
import { useTumble } from "tumble-physics/cocos-2d";

import { check, engine, runChecks } from "./checks.js";

const { Static, Kinematic, Animated } = cc.ERigidBody2DType;
const { BEGIN_CONTACT, END_CONTACT, PRE_SOLVE, POST_SOLVE } = cc.Contact2DType;
const v = (x = 0, y = 0) => new cc.Vec2(x, y);
const system = () => cc.PhysicsSystem2D.instance;
const poseOf = ({ worldPosition: { x, y }, eulerAngles }: cc.Node) => [x, y, eulerAngles.z];

function run(seconds: number, each?: () => void) {
  for (let step = 0; step < Math.round(60 * seconds); step++) {
    each?.();
    cc.director.tick(1 / 60 + 1e-9);
  }
}

function put<T extends cc.Component>(node: cc.Node, kind: new () => T, values: Partial<T> = {}) {
  return Object.assign(node.addComponent(kind), values);
}

/** It is added to the scene whole, as from a prefab. */
function thing<T extends cc.Collider2D>(
  x: number,
  y: number,
  kind: new () => T,
  shape: Partial<T>,
  values: Partial<cc.RigidBody2D> = {},
) {
  const node = Object.assign(new cc.Node(), { position: new cc.Vec3(x, y) });
  const made = { node, body: put(node, cc.RigidBody2D, values), collider: put(node, kind, shape) };
  node.parent = cc.director.getScene();
  return made;
}

const box = (x: number, y: number, values?: Partial<cc.RigidBody2D>, shape: Partial<cc.BoxCollider2D> = {}) =>
  thing(x, y, cc.BoxCollider2D, { size: new cc.Size(32, 32), ...shape }, values);
const ground = (shape = {}) => box(0, -16, { type: Static }, { size: new cc.Size(2000, 32), ...shape });

check("shapes rest at their heights, scaled too, and weigh alike", 1.2, () => {
  ground();
  const points = [v(-30, -10), v(30, -10), v(30, 20), v(0, 0), v(-30, 20)];
  const all = [
    box(0, 60, {}, { offset: v(0, 5) }),
    thing(200, 60, cc.CircleCollider2D, { radius: 20, density: 3 }),
    thing(400, 60, cc.PolygonCollider2D, { points }),
  ];
  for (const { node, collider } of all) {
    node.setScale(-2, 2);
    collider.apply();
  }
  run(2);
  return all.flatMap(({ node, body, collider }) => {
    const { xMin, yMax } = collider.worldAABB;
    return [node.position.y, 10 * body.getMass(), body.getInertia(), body.getWorldCenter(v()).y, xMin, yMax];
  });
});

check("velocities, forces and impulses have the same units", 0.02, () => {
  const { body, node } = box(100, 50, {
    gravityScale: 0,
    linearVelocity: v(1, 0),
    angularVelocity: 0.5,
    linearDamping: 0.2,
  });
  body.applyLinearImpulse(v(0, 1), v(108, 50), true);
  body.applyForceToCenter(v(60, 0), true);
  body.applyTorque(5, true);
  run(0.5);
  const { x, y } = body.getLinearVelocityFromWorldPoint(v(140, 60), v());
  return [
    body.linearVelocity.x,
    body.linearVelocity.y,
    body.angularVelocity,
    ...[node.position.x, node.position.y, x, y].map((pixels) => pixels / 100),
  ];
});

check("contacts are told in order, with their manifolds and impulses", 1.5, () => {
  const [floor, { collider, body }] = [ground().collider, box(50, 60, { enabledContactListener: true })];
  const log: unknown[] = [];
  for (const type of [BEGIN_CONTACT, PRE_SOLVE, POST_SOLVE, END_CONTACT]) {
    collider.once(type, (self: cc.Collider2D, other: cc.Collider2D, contact: cc.IPhysics2DContact) => {
      log.push(type, self === collider, other === floor);
      if (type !== BEGIN_CONTACT) return;
      const { normal, points } = contact.getWorldManifold();
      log.push(10 * normal.y * (contact.colliderA === collider ? 1 : -1), ...points.map(({ x }) => x).sort());
    });
  }
  run(0.9);
  collider.once(POST_SOLVE, (_: unknown, __: unknown, contact: cc.IPhysics2DContact) =>
    log.push(10 * (contact.getImpulse()?.normalImpulses.reduce((a, b) => a + b) ?? 0)),
  );
  run(1 / 60);
  body.linearVelocity = v(0, 5);
  run(0.3);
  return log;
});

check("a listener makes a one-way platform, a belt and a spring", 2.5, () => {
  const platform = ground().collider;
  const jumper = box(0, -80, { enabledContactListener: true, linearVelocity: v(0, 10) });
  jumper.collider.on(
    BEGIN_CONTACT,
    (_: unknown, __: unknown, contact: cc.IPhysics2DContact) => (contact.disabled = jumper.body.linearVelocity.y > 0),
  );
  const parcel = box(200, 16, { enabledContactListener: true });
  parcel.collider.on(PRE_SOLVE, (_: unknown, other: cc.Collider2D, contact: cc.IPhysics2DContact) => {
    if (other === platform) contact.setTangentSpeed(1);
  });
  const thrown = box(600, 50, { enabledContactListener: true });
  thrown.collider.once(BEGIN_CONTACT, () => Object.assign(thrown.body, { gravityScale: 0, linearVelocity: v(0, 2) }));
  run(3);
  return [jumper.node.position.y, 10 * parcel.body.linearVelocity.x, 10 * thrown.body.linearVelocity.y];
});

check("sensors and kinematic bodies tell of what they pass, and static ones of nothing", 0, () => {
  const counts = [0, 0, 0, 0, 0, 0];
  const listeners = [
    box(0, 0, { type: Static }, { sensor: true }),
    box(300, 100, { type: Kinematic, linearVelocity: v(0, -5) }),
    box(600, 0, { type: Static }, { sensor: true }),
  ];
  for (const [at, { body, collider }] of listeners.entries()) {
    body.enabledContactListener = true;
    [BEGIN_CONTACT, END_CONTACT].forEach((type, end) =>
      collider.on(type, () => (counts[2 * at + end] = (counts[2 * at + end] ?? 0) + 1)),
    );
  }
  box(0, 100);
  box(300, 0, { type: Static, enabledContactListener: true });
  box(600, 0, { type: Static });
  run(2);
  return counts;
});

check("an animated body carries, and a moved node takes its body along", 2, () => {
  const [lift, rider, moved] = [
    box(0, 0, { type: Animated }, { friction: 1 }),
    box(0, 32, {}, { friction: 1 }),
    box(300, 0, { gravityScale: 0 }),
  ];
  run(1, () => lift.node.translate(new cc.Vec3(0.2, 0.5)));
  moved.node.setRTS(new cc.Vec3(0, 0, 135), new cc.Vec3(400, 50, 7));
  run(0.1, () => lift.node.translate(new cc.Vec3(0.2, 0.5)));
  const { x, y } = moved.body.getWorldPoint(v(10, 0), v());
  return [...poseOf(rider.node), x, y];
});

function joint<T extends cc.Joint2D>(
  name: string,
  kind: new () => T,
  values: Partial<T>,
  seconds = 8,
  expected?: number[],
) {
  check(
    `a ${name}`,
    2.5,
    () => {
      const [own, other] = [
        box(0, 0, { type: Static }),
        box(64, 0, { linearDamping: 2, angularDamping: 2, allowSleep: false }),
      ];
      own.node.active = false;
      put(own.node, kind, { connectedBody: other.body, ...values });
      own.node.active = true;
      run(seconds);
      return poseOf(other.node);
    },
    expected,
  );
}
const arm = { connectedAnchor: v(-64, 0) };
joint("distance joint", cc.DistanceJoint2D, { autoCalcDistance: false, maxLength: 100, anchor: v(10, 0) });
joint("spring joint", cc.SpringJoint2D, { frequency: 1 });
joint("fixed joint", cc.FixedJoint2D, { ...arm, frequency: 0 });
joint("fixed joint that gives", cc.FixedJoint2D, { connectedAnchor: v(-8, 0), anchor: v(56, 0), frequency: 2 });
joint("hinge with limits", cc.HingeJoint2D, { ...arm, enableLimit: true, lowerAngle: -30, upperAngle: 60 });
joint("hinge with a motor", cc.HingeJoint2D, { ...arm, enableMotor: true, motorSpeed: 45 }, 1);
joint("slider with limits", cc.SliderJoint2D, {
  ...arm,
  autoCalcAngle: false,
  angle: 60,
  enableLimit: true,
  lowerLimit: -20,
  upperLimit: 50,
});
joint("slider with a motor", cc.SliderJoint2D, { enableMotor: true, motorSpeed: 2 }, 1);
joint(
  "wheel joint",
  cc.WheelJoint2D,
  { anchor: v(64, 0), frequency: 1, angle: 70, enableMotor: true, motorSpeed: 10 },
  4,
);
joint(
  "relative joint",
  cc.RelativeJoint2D,
  { autoCalcOffset: false, linearOffset: v(30, 50), angularOffset: 40, maxForce: 100, maxTorque: 100 },
  2,
  [30, 50, 40],
);

check("rays and tests", 0.01, () => {
  const all = [100, 200].map((x) => box(x, 0, { type: Static }, { sensor: x > 150 }).collider);
  const hits = system().raycast(v(), v(400, 8), cc.ERaycast2DType.AllClosest);
  const found = [...hits]
    .sort((a, b) => a.fraction - b.fraction)
    .flatMap(({ collider, point, normal, fraction }) => [
      all.indexOf(collider as never),
      point.x,
      point.y,
      normal.x,
      fraction,
    ]);
  return [...found, system().testPoint(v(205, 5)).length, system().testAABB(new cc.Rect(90, -5, 200, 10)).length];
});

if (engine === "tumble") {
  check(
    "a listener may destroy and make things inside the step",
    1,
    () => {
      ground();
      const made: cc.Node[] = [];
      const { node, collider } = box(0, 50, { enabledContactListener: true });
      collider.on(BEGIN_CONTACT, () => {
        node.active = false;
        node.destroy();
        made.push(box(100, 50, { linearVelocity: v(0, 1) }).node);
      });
      run(3);
      return [node.isValid, ...made.flatMap(poseOf)];
    },
    [false, 100, 16, 0],
  );

  check(
    "a mouse joint drags what a touch begins on",
    2,
    () => {
      const { node } = box(100, 100, { gravityScale: 0 });
      const listeners = new Map<string, (event: object) => void>();
      Object.assign(cc.input, { on: listeners.set.bind(listeners) });
      put(box(500, 0, { type: Static }).node, cc.MouseJoint2D);
      const touch = (type: string, at: cc.Vec2) => listeners.get(type)?.({ getUILocation: () => at });
      touch(cc.Input.EventType.TOUCH_START, v(100, 100));
      touch(cc.Input.EventType.TOUCH_MOVE, v(200, 150));
      run(2);
      touch(cc.Input.EventType.TOUCH_END, v(200, 150));
      touch(cc.Input.EventType.TOUCH_MOVE, v(0, 0));
      run(1);
      return poseOf(node);
    },
    [200, 150, 0],
  );
}

export default async function () {
  if (engine === "tumble") await useTumble();
  else cc.selector.switchTo(engine);
  const tidy = () => cc.director.runSceneImmediate(new cc.Scene(""));
  tidy();
  return runChecks(tidy);
}
