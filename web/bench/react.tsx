// React Three Fiber with a renderer that draws nothing. The same components run on either library.
import { advance, createRoot, extend } from "@react-three/fiber";
import * as rapier from "@react-three/rapier";
import { createRef, type ReactNode, type RefObject, useEffect } from "react";
import * as THREE from "three";
import * as tumble from "tumble-physics/react";

import { engine, friction, gravity, type Item, type Link, makeScene, measure, type Result } from "./scene.js";

const P = engine === "tumble" ? tumble : (rapier as unknown as typeof tumble);
const { items, links } = makeScene(3);
const refs = items.map(() => createRef<tumble.BodyHandle>());
const piles = (["box", "ball"] as const).map((kind) => ({
  kind,
  bodies: createRef<(tumble.BodyHandle | null)[]>(),
  all: items.filter((item) => item.kind === kind && item.mass === 1),
}));

function colliderOf({ kind, size: [x, y, z], mass }: Item): ReactNode {
  const surface = { friction, ...(mass > 0 && { mass }) };
  if (kind === "box") return <P.CuboidCollider args={[x / 2, y / 2, z / 2]} {...surface} />;
  return kind === "ball" ? (
    <P.BallCollider args={[x / 2]} {...surface} />
  ) : (
    <P.CapsuleCollider args={[(y - x) / 2, x / 2]} {...surface} />
  );
}

function useEnds({ a, b }: Link): [RefObject<tumble.BodyHandle | null>, RefObject<tumble.BodyHandle | null>] {
  return [refs[a], refs[b]] as ReturnType<typeof useEnds>;
}

function Hinge({ link }: { link: Link }): null {
  const joint = P.useRevoluteJoint(...useEnds(link), [link.pivotA, link.pivotB, [0, 0, 1], link.limits]);
  useEffect(() => joint.current?.setContactsEnabled(false), [joint]);
  return null;
}

function Pivot({ link }: { link: Link }): null {
  const joint = P.useSphericalJoint(...useEnds(link), [link.pivotA, link.pivotB]);
  useEffect(() => joint.current?.setContactsEnabled(false), [joint]);
  return null;
}

function Scene({ onReady }: { onReady: () => void }): ReactNode {
  useEffect(onReady, [onReady]);
  return (
    <>
      {piles.map(({ kind, bodies, all }) => (
        <P.InstancedRigidBodies
          key={kind}
          ref={bodies}
          instances={all.map(({ position }, key) => ({ key, position }))}
          colliderNodes={[colliderOf(all[0] as Item)]}
          colliders={false}
        >
          <instancedMesh args={[undefined, undefined, all.length]} />
        </P.InstancedRigidBodies>
      ))}
      {items.map(
        (item, key) =>
          item.mass !== 1 && (
            <P.RigidBody
              key={key}
              ref={refs[key]}
              type={item.mass ? "dynamic" : "fixed"}
              position={item.position}
              colliders={false}
            >
              <mesh />
              {colliderOf(item)}
            </P.RigidBody>
          ),
      )}
      {links.map((link, key) => (link.limits ? <Hinge key={key} link={link} /> : <Pivot key={key} link={link} />))}
    </>
  );
}

export default async function race(): Promise<Result> {
  extend(THREE as never);
  const nothing = (): void => undefined;
  const gl = { render: (scene: THREE.Scene) => scene.updateMatrixWorld(), setSize: nothing, setPixelRatio: nothing };
  const root = await createRoot(document.createElement("canvas")).configure({
    gl,
    frameloop: "never",
    size: { width: 9, height: 9, top: 0, left: 0 },
  });
  await new Promise<void>((resolve) =>
    root.render(
      <P.Physics gravity={[0, -gravity, 0]}>
        <Scene onReady={resolve} />
      </P.Physics>,
    ),
  );
  await new Promise((resolve) => setTimeout(resolve, 500));
  let time = 0;
  const moving = (): (tumble.BodyHandle | null)[] => [
    ...piles.flatMap(({ bodies }) => bodies.current ?? []),
    ...refs.map(({ current }) => current),
  ];
  return measure(
    () => advance((time += 1 / 60 + 1e-9)),
    () => moving().flatMap((body) => (body?.isDynamic() ? body.translation().y : [])),
  );
}
