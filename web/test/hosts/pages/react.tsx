// The same components on @react-three/rapier or on Tumble, in strict mode.
import { advance, createRoot, extend, type ReconcilerRoot } from "@react-three/fiber";
import * as rapier from "@react-three/rapier";
import { Component, createRef, type ReactNode, type RefObject, StrictMode, Suspense, use, useEffect } from "react";
import * as THREE from "three";
import { memoryBytes, World } from "tumble-physics/3d";
import * as tumble from "tumble-physics/react";

import { check, engine, runChecks } from "./checks.js";

const P = engine === "tumble" ? tumble : (rapier as unknown as typeof tumble);
type Handle = RefObject<tumble.BodyHandle | null>;
const handle = (): Handle => createRef();
const numbers = (vector?: { x: number; y: number; z: number }) => [vector?.x, vector?.y, vector?.z];
const placeOf = (ref: Handle) => numbers(ref.current?.translation());
const poseOf = (ref: Handle) => [
  ...placeOf(ref),
  ...numbers(new THREE.Vector3(0.3, 0.5, 0.8).applyQuaternion(P.quat(ref.current?.rotation()))),
];

let root: ReconcilerRoot<HTMLCanvasElement>;
let scene: THREE.Scene;
let time = 0;

const pause = () => new Promise((resolve) => setTimeout(resolve, 30));

function Done({ then }: { then: () => void }) {
  useEffect(then);
  return null;
}

async function show(children: ReactNode, props: tumble.PhysicsProps = {}) {
  await new Promise<void>((resolve) => {
    const tree = (
      <P.Physics gravity={[0, -10, 0]} {...props}>
        {children}
        <Done then={resolve} />
      </P.Physics>
    );
    scene = root.render(<StrictMode>{tree}</StrictMode>).getState().scene;
  });
  await pause();
}

function run(seconds: number, each?: () => void) {
  for (let step = 0; step < Math.round(60 * seconds); step++) {
    each?.();
    advance((time += 1 / 60 + 1e-9));
  }
}

const Floor = (props: tumble.ColliderOptions) => (
  <P.CuboidCollider args={[40, 0.5, 40]} position={[0, -0.5, 0]} {...props} />
);
const Crate = (props: tumble.RigidBodyProps) => (
  <P.RigidBody {...props}>
    <mesh>
      <boxGeometry />
    </mesh>
    {props.children}
  </P.RigidBody>
);

check(
  "colliders from meshes rest at their heights and weigh alike, in a group that is moved and scaled",
  0.03,
  async () => {
    const kinds = ["cuboid", "ball", "hull", "trimesh"] as const;
    const refs = kinds.map(handle);
    await show(
      <>
        <Floor />
        <group position={[1, 2, 3]} rotation={[0, 1, 0]} scale={2}>
          {kinds.map((kind, at) => (
            <P.RigidBody key={kind} ref={refs[at]} colliders={kind} position={[3 * at, 0, 0]}>
              <mesh name={kind} position={[0, 0.2, 0]} scale={0.5}>
                <boxGeometry args={[1, 0.6, 1]} />
              </mesh>
            </P.RigidBody>
          ))}
        </group>
      </>,
    );
    run(2);
    return kinds.flatMap((kind, at) => [
      scene.getObjectByName(kind)?.getWorldPosition(new THREE.Vector3()).y,
      refs[at]?.current?.mass(),
    ]);
  },
);

check("each collider has the same size", 0.04, async () => {
  const corners = new THREE.BoxGeometry(1, 0.4, 1).attributes.position?.array ?? [];
  const shapes = [
    <P.BallCollider args={[0.3]} />,
    <P.CapsuleCollider args={[0.5, 0.2]} rotation={[0, 0, Math.PI / 2]} />,
    <P.CylinderCollider args={[0.3, 0.6]} position={[0, 0.1, 0]} />,
    <P.ConeCollider args={[0.4, 0.7]} />,
    <P.RoundCuboidCollider args={[0.5, 0.2, 0.5, 0.1]} />,
    <P.RoundCylinderCollider args={[0.2, 0.5, 0.1]} />,
    <P.ConvexHullCollider args={[corners]} scale={2} />,
    <P.MeshCollider type="ball">
      <mesh>
        <sphereGeometry args={[0.4]} />
      </mesh>
    </P.MeshCollider>,
  ];
  const refs = shapes.map(handle);
  await show([
    <Floor key="floor" />,
    ...shapes.map((shape, at) => (
      <P.RigidBody key={at} ref={refs[at]} position={[3 * at, 1, 0]}>
        {shape}
      </P.RigidBody>
    )),
  ]);
  run(2);
  return refs.map((ref) => ref.current?.translation().y);
});

check("a heightfield lies alike", 0.04, async () => {
  const heights = Array.from({ length: 12 }, (_, at) => (at % 3) / 10 + Math.floor(at / 3) / 2);
  const places = [
    [-3, 2],
    [3, 1],
    [1, -2],
  ] as const;
  const refs = places.map(handle);
  await show([
    <P.HeightfieldCollider key="ground" args={[2, 3, heights, { x: 9, y: 2, z: 6 }]} />,
    ...places.map(([x, z], at) => (
      <P.RigidBody
        key={at}
        ref={refs[at]}
        position={[x, 4, z]}
        enabledTranslations={[false, true, false]}
        lockRotations
      >
        <P.BallCollider args={[0.1]} />
      </P.RigidBody>
    )),
  ]);
  run(2);
  return refs.map((ref) => ref.current?.translation().y);
});

check(
  "impulses, lasting forces, damping, friction and groups",
  0.08,
  async () => {
    const [free, slider, ghost] = [handle(), handle(), handle()];
    await show(
      <>
        <Floor friction={0.2} collisionGroups={P.interactionGroups(1)} />
        <Crate ref={free} position={[0, 9, 0]} gravityScale={0} mass={2} linearDamping={0.3} />
        <Crate ref={slider} position={[0, 0.5, 0]} friction={0.6} linearVelocity={[4, 0, 0]} />
        <Crate ref={ghost} position={[0, 0.5, 5]} collisionGroups={P.interactionGroups(0, [0, 2])} />
      </>,
    );
    free.current?.applyImpulseAtPoint({ x: 2, y: 0, z: 0 }, { x: 0, y: 9.2, z: 0 }, true);
    free.current?.addForce({ x: 0, y: 0, z: 4 }, true);
    run(0.5);
    free.current?.resetForces(true);
    run(1);
    return [
      ...numbers(free.current?.linvel()),
      ...numbers(free.current?.angvel()),
      slider.current?.translation().x,
      (ghost.current?.translation().y ?? 0) < -5,
    ];
  },
  [Math.exp(-0.45), 0, (2 / 0.3) * (1 - Math.exp(-0.15)) * Math.exp(-0.3), 0, 0, -1.2, 2, true],
);

check("a kinematic body carries, and a changed prop teleports", 0.05, async () => {
  const [lift, rider, moved] = [handle(), handle(), handle()];
  const tree = (x: number) => (
    <>
      <Crate ref={lift} type="kinematicPosition" />
      <Crate ref={rider} position={[0, 1, 0]} />
      <Crate ref={moved} type="fixed" position={[x, 0, 0]} />
    </>
  );
  await show(tree(5));
  let step = 0;
  run(1, () => lift.current?.setNextKinematicTranslation({ x: ++step / 200, y: step / 100, z: 0 }));
  await show(tree(8));
  return [...placeOf(rider), ...placeOf(moved)];
});

check("events reach bodies and colliders, with what was met", 0.3, async () => {
  const [log, crate] = [new Set<string>(), handle()];
  let force = 0;
  const hear =
    (tag: string) =>
    ({ target, other }: tumble.CollisionPayload) =>
      void log.add(`${tag} ${target.rigidBodyObject?.name} ${other.rigidBodyObject?.name}`);
  await show(
    <>
      <P.RigidBody type="fixed" name="floor" onCollisionExit={hear("exit")}>
        <Floor />
      </P.RigidBody>
      <P.CuboidCollider
        args={[1, 0.1, 1]}
        position={[0, 2, 0]}
        sensor
        onIntersectionEnter={hear("in")}
        onIntersectionExit={hear("out")}
      />
      <P.CuboidCollider args={[1, 1, 1]} position={[9, 0, 0]} sensor onIntersectionEnter={hear("idle")} />
      <Crate
        ref={crate}
        name="crate"
        position={[0, 3, 0]}
        onSleep={() => log.add("sleep")}
        onContactForce={({ totalForceMagnitude }) => (force = totalForceMagnitude)}
        onCollisionEnter={(payload) => {
          hear("enter")(payload);
          log.add(`normal ${Math.round(Math.abs(payload.manifold.normal().y))}`);
        }}
      />
    </>,
  );
  run(4);
  crate.current?.applyImpulse({ x: 0, y: 3, z: 0 }, true);
  const resting = force;
  run(0.2);
  return [...log, resting > 5 && resting < 15];
});

type Link = (a: Handle, b: Handle) => RefObject<tumble.JointHandle | undefined>;
function joint(
  name: string,
  useLink: Link,
  {
    drive,
    seconds = 10,
    place,
  }: { drive?: (joint: tumble.JointHandle) => void; seconds?: number; place?: number[] } = {},
) {
  check(
    `a ${name} joint`,
    0.06,
    async () => {
      const [a, b] = [handle(), handle()];
      function Pair() {
        const link = useLink(a, b);
        useEffect(() => link.current && drive?.(link.current), [link]);
        return (
          <>
            <Crate ref={a} type="fixed" scale={0.2} />
            <Crate ref={b} position={[2, 0, 0]} linearDamping={2} angularDamping={2} canSleep={false} />
          </>
        );
      }
      await show(<Pair />);
      run(seconds);
      return place ? placeOf(b) : poseOf(b);
    },
    place,
  );
}
const useHinge: Link = (a, b) =>
  P.useRevoluteJoint(a, b, [
    [0, 0, 0],
    [-2, 0, 0],
    [0, 1, 0],
  ]);
joint("fixed", (a, b) =>
  P.useFixedJoint(a, b, [
    [1, 0, 0],
    [0, 0, 0.6, 0.8],
    [-1, 0, 0],
    [0, 0, 0, 1],
  ]),
);
joint("spherical", (a, b) =>
  P.useSphericalJoint(a, b, [
    [0, 0, 0],
    [-2, 0, 0],
  ]),
);
joint(
  "revolute",
  (a, b) =>
    P.useRevoluteJoint(a, b, [
      [0, 0, 0],
      [-2, 0, 0],
      [0, 0, 1],
      [-0.4, 1],
    ]),
  { place: [2 * Math.cos(0.4), -2 * Math.sin(0.4), 0] },
);
joint("prismatic", (a, b) =>
  P.usePrismaticJoint(a, b, [
    [2, 0, 0],
    [0, 0, 0],
    [0.6, 0.8, 0],
    [-0.5, 2],
  ]),
);
joint("rope", (a, b) => P.useRopeJoint(a, b, [[0, 0, 0], [0, 0, 0], 3]));
joint("spring", (a, b) => P.useSpringJoint(a, b, [[0, 0, 0], [0, 0, 0], 2, 20, 2]));
joint("turning", useHinge, {
  drive: (link) => link.configureMotorVelocity(1, 1000),
  seconds: 1,
  place: [2 * Math.cos(1), 0, -2 * Math.sin(1)],
});
joint("turned", useHinge, { drive: (link) => link.configureMotorPosition(0.7, 100, 20) });

function Heap({ count, bodies }: { count: number; bodies?: RefObject<(tumble.BodyHandle | null)[] | null> }) {
  const instances = Array.from({ length: count }, (_, key) => ({
    key,
    position: [3 * key, 2, 0] as [number, number, number],
    scale: 1 + key / 2,
  }));
  return (
    <P.InstancedRigidBodies ref={bodies} instances={instances} position={[0, 0, 4]}>
      <instancedMesh name="heap" args={[undefined, undefined, 4]} count={count}>
        <boxGeometry />
      </instancedMesh>
    </P.InstancedRigidBodies>
  );
}

check("instances are bodies, and more can come", 0.02, async () => {
  const bodies = createRef<(tumble.BodyHandle | null)[]>();
  for (const count of [2, 3]) {
    await show(
      <>
        <Floor />
        <Heap count={count} bodies={bodies} />
      </>,
    );
    run(2);
  }
  const { array } = (scene.getObjectByName("heap") as THREE.InstancedMesh).instanceMatrix;
  return [...array.slice(0, 48), ...(bodies.current ?? []).flatMap((body) => numbers(body?.translation()))];
});

if (engine === "tumble") {
  const worlds = new Set<World>();
  const alive = () => [...worlds].filter(({ disposed }) => !disposed);
  const on = Reflect.get(World.prototype, "on") as (...values: unknown[]) => unknown;
  Object.assign(World.prototype, {
    on(this: World, ...values: unknown[]) {
      worlds.add(this);
      return on.apply(this, values);
    },
  });
  const counts = () =>
    alive().flatMap((world) => [
      world.bodies().length,
      world.bodies().flatMap((body) => body.colliders()).length,
      world.joints().length,
    ]);

  check(
    "strict mode leaves one of each thing, and unmounting none",
    0,
    async () => {
      function Pair() {
        const [a, b] = [handle(), handle()];
        P.useRopeJoint(a, b, [[0, 0, 0], [0, 0, 0], 3]);
        return (
          <>
            <Crate ref={a} />
            <Crate ref={b} position={[2, 0, 0]}>
              <P.BallCollider args={[1]} />
            </Crate>
          </>
        );
      }
      const seen = new Set<string>();
      const sizes: number[] = [];
      for (let round = 0; round < 12; round++) {
        await show(
          <>
            <Floor />
            <Pair />
            <Heap count={3} />
          </>,
          { debug: true },
        );
        run(0.2);
        seen.add(counts().join());
        await tidy();
        seen.add(counts().join());
        sizes.push(memoryBytes());
      }
      return [...seen, sizes[1] === sizes.at(-1)];
    },
    ["6,7,1", "", true],
  );

  check(
    "what suspends comes later with its colliders and joints, and the rest goes on",
    0.02,
    async () => {
      const [a, b, shell] = [handle(), handle(), handle()];
      let arrive = (): void => undefined;
      const loaded = new Promise<void>((resolve) => (arrive = resolve));
      const Late = ({ children }: { children: ReactNode }) => (use(loaded), children);
      function Level() {
        P.useRopeJoint(a, b, [[0, 0, 0], [0, 0, 0], 3]);
        return (
          <>
            <Crate ref={a} type="fixed" />
            <Suspense>
              <Late>
                <Crate ref={b} position={[0, -2, 0]} />
              </Late>
            </Suspense>
            <P.RigidBody ref={shell} type="fixed" position={[9, 0, 0]}>
              <Suspense>
                <Late>
                  <mesh>
                    <boxGeometry />
                  </mesh>
                </Late>
              </Suspense>
            </P.RigidBody>
          </>
        );
      }
      await show(<Level />);
      run(0.1);
      const before = counts();
      arrive();
      while (!b.current) await pause();
      await pause();
      run(2);
      return [...before, ...counts(), b.current.translation().y];
    },
    [2, 1, 0, 3, 3, 1, -3],
  );

  check(
    "a body waits for a mesh that is loading deep within it, and keeps its collider through blinks and animation",
    0.01,
    async () => {
      const [crate, mesh] = [handle(), createRef<THREE.Mesh>()];
      let arrive = (): void => undefined;
      const loaded = new Promise<void>((resolve) => (arrive = resolve));
      const Late = ({ children }: { children: ReactNode }) => (use(loaded), children);
      const tree = (visible: boolean) => (
        <>
          <Floor />
          <P.RigidBody ref={crate} position={[0, 1, 0]}>
            <group visible={visible}>
              <Suspense>
                <Late>
                  <mesh ref={mesh}>
                    <boxGeometry />
                  </mesh>
                </Late>
              </Suspense>
            </group>
          </P.RigidBody>
        </>
      );
      await show(tree(true));
      run(1);
      const waiting = placeOf(crate)[1];
      arrive();
      while (!mesh.current) await pause();
      run(1);
      mesh.current.position.y = 0.4;
      await show(tree(false));
      run(1);
      return [waiting, placeOf(crate)[1]];
    },
    [1, 0.5],
  );

  check(
    "a render undoes no call, and wakes nothing",
    1e-4,
    async () => {
      const crate = handle();
      const tree = (friction: number) => (
        <>
          <Floor />
          <Crate ref={crate} position={[0, 1, 0]} rotation={[0, 1, 0]} linearVelocity={[1, 0, 0]} friction={friction}>
            <P.BallCollider args={[0.2]} position={[0.3, 0, 0]} />
          </Crate>
        </>
      );
      await show(tree(0.5));
      crate.current?.setTranslation({ x: 7, y: 0.5, z: 0 });
      crate.current?.setLinvel({ x: 0, y: 0, z: 0 });
      run(2);
      await show(tree(0.5));
      const asleep = crate.current?.isSleeping();
      await show(tree(0.9));
      return [
        asleep,
        Math.round(crate.current?.translation().x ?? 0),
        crate.current?.linvel().x,
        crate.current?.collider(0)?.friction(),
      ];
    },
    [true, 7, 0, 0.9],
  );

  check(
    "a prop that Tumble lacks throws and names itself, and a bad one leaks nothing",
    0,
    async () => {
      const errors: string[] = [];
      class Boundary extends Component<{ children: ReactNode }> {
        override state = { failed: false };
        static getDerivedStateFromError = (error: Error) => (errors.push(error.message), { failed: true });
        override render() {
          return !this.state.failed && this.props.children;
        }
      }
      window.addEventListener("error", (event) => event.preventDefault());
      await show(
        [{ solverGroups: 1 }, { linearDamping: -1 }].map((props, key) => (
          <Boundary key={key}>
            <Crate {...props} />
          </Boundary>
        )),
      );
      return [
        ...["solverGroups", "amping"].map((word) => errors.some((message) => message.includes(word))),
        ...counts(),
      ];
    },
    [true, true, 0, 0, 0],
  );
}

async function tidy() {
  root.render(null);
  await pause();
}

export default async function () {
  extend(THREE as never);
  const nothing = () => undefined;
  const gl = { render: (drawn: THREE.Scene) => drawn.updateMatrixWorld(), setSize: nothing, setPixelRatio: nothing };
  root = await createRoot(document.createElement("canvas")).configure({
    gl,
    frameloop: "never",
    size: { width: 9, height: 9, top: 0, left: 0 },
  });
  return runChecks(tidy);
}
