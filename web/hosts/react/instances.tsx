// A body for each instance of a mesh.
import { Fragment, type Key, type ReactNode, type Ref, useEffect, useRef, useState } from "react";
import type { InstancedMesh, Object3D } from "three";

import type { BodyHandle } from "./body-handle.js";
import { BodyOfSlot, type RigidBodyProps, useEffectRef } from "./rigid-body.js";

export type InstancedRigidBodyProps = Omit<RigidBodyProps, "ref"> & { key: Key };

export interface InstancedRigidBodiesProps extends Omit<RigidBodyProps, "ref"> {
  /** Each has the other props, unless it gives its own. */
  instances: readonly InstancedRigidBodyProps[];
  /** Colliders that each body gets. */
  colliderNodes?: readonly ReactNode[];
  /** The bodies, in the order of `instances`. */
  ref?: Ref<(BodyHandle | null)[]>;
}

function meshIn(group: Object3D | null, count: number): InstancedMesh {
  const mesh = group?.getObjectByProperty("isInstancedMesh", true) as InstancedMesh | undefined;
  if (!mesh) throw new Error("<InstancedRigidBodies> needs an <instancedMesh> within it");
  if (mesh.instanceMatrix.count < count)
    throw new RangeError(`the mesh has room for ${mesh.instanceMatrix.count} instances, and not ${count}`);
  return mesh;
}

/** Its child is an `instancedMesh`. */
export function InstancedRigidBodies(props: InstancedRigidBodiesProps): ReactNode {
  const { instances, colliderNodes = [], children, ref, position, rotation, quaternion, scale, ...shared } = props;
  const group = useRef<Object3D>(null);
  const [bodies] = useState<(BodyHandle | null)[]>([]);
  const mesh = (): InstancedMesh => meshIn(group.current, instances.length);
  useEffect(() => void (bodies.length = instances.length));
  useEffectRef(ref, () => bodies, bodies);
  const placement = Object.fromEntries(
    Object.entries({ position, rotation, quaternion, scale }).filter(([, value]) => value),
  );
  return (
    <object3D {...placement}>
      <object3D ref={group}>{children}</object3D>
      {instances.map(({ key, ...own }, index) => (
        <BodyOfSlot key={key} {...shared} {...own} slot={{ mesh, index }} ref={(body) => void (bodies[index] = body)}>
          {colliderNodes.map((node, at) => (
            <Fragment key={at}>{node}</Fragment>
          ))}
        </BodyOfSlot>
      ))}
    </object3D>
  );
}
