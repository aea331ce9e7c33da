// Crates fall on a floor, and a click throws one.
import { type ReactNode, useRef } from "react";
import { type BodyHandle, RigidBody } from "tumble-physics/react";

const landed = new Set<number>();

function Crate({ index }: { index: number }): ReactNode {
  const body = useRef<BodyHandle>(null);
  return (
    <RigidBody
      ref={body}
      position={[Math.sin(index), 1 + 1.2 * index, Math.cos(index)]}
      onCollisionEnter={() => (document.title = `${landed.add(index).size} landed`)}
    >
      <mesh onClick={() => body.current?.applyImpulse({ x: 0, y: 6, z: 0 })}>
        <boxGeometry />
        <meshNormalMaterial />
      </mesh>
    </RigidBody>
  );
}

export function Level(): ReactNode {
  return (
    <>
      <RigidBody type="fixed">
        <mesh rotation-x={-Math.PI / 2}>
          <planeGeometry args={[30, 30]} />
          <meshBasicMaterial color="slategray" />
        </mesh>
      </RigidBody>
      {Array.from({ length: 10 }, (_, index) => (
        <Crate key={index} index={index} />
      ))}
    </>
  );
}
