// `RigidBody` and `MeshCollider`.
import type { ThreeElements } from "@react-three/fiber";
import { createContext, type ReactNode, type Ref, use, useCallback, useEffect, useRef, useState } from "react";
import type { Object3D } from "three";

import type { BodyHandle } from "./body-handle.js";
import { claimed, Fitting } from "./fitting.js";
import { Mount, type Slot } from "./mount.js";
import { useLatest, useStage } from "./physics.js";
import { type AutoCollider, bodyKeys, type BodyOptions, splitProps } from "./props.js";

/** Those of its object, such as `position`, `name`, `userData` and pointer handlers. */
export type ObjectProps = Omit<ThreeElements["object3D"], "ref" | "type" | "args">;

export interface RigidBodyProps extends BodyOptions, ObjectProps {
  ref?: Ref<BodyHandle>;
}

export const MountContext = createContext<Mount | undefined>(undefined);

/** Fills a ref in an effect, which is when what it names exists. */
export function useEffectRef<T>(ref: Ref<T> | undefined, find: () => T, owner: unknown): void {
  const latest = useLatest(find);
  useEffect(() => {
    if (!ref) return;
    const value = latest.current();
    const set = (next: T | null): unknown => (typeof ref === "function" ? ref(next) : (ref.current = next));
    const undo = set(value);
    return () => {
      if (typeof undo === "function") (undo as () => void)();
      else set(null);
    };
  }, [ref, latest, owner]);
}

export function BodyOfSlot({ ref, children, slot, ...props }: RigidBodyProps & { slot?: Slot }): ReactNode {
  const stage = useStage();
  const [options, others] = splitProps(props, bodyKeys);
  const latest = useLatest<BodyOptions>(options);
  const [mount] = useState(() => new Mount(stage, latest));
  const attach = useCallback(
    (object: Object3D | null) => {
      if (object) claimed.add((mount.object = object));
    },
    [mount],
  );
  useEffect(() => mount.hold(), [mount]);
  useEffect(() => mount.update([props.position, props.rotation, props.quaternion], slot));
  useEffectRef(ref, () => mount.current, mount);
  return (
    <MountContext value={mount}>
      <object3D {...others} ref={attach}>
        {children}
      </object3D>
    </MountContext>
  );
}

/** A body that moves its children. The meshes among them become its colliders, unless `colliders` is false. */
export const RigidBody: (props: RigidBodyProps) => ReactNode = BodyOfSlot;

export interface MeshColliderProps {
  children?: ReactNode;
  type: AutoCollider;
}

/** Gives the meshes within it another kind of collider than the rest of their body. */
export function MeshCollider({ children, type }: MeshColliderProps): ReactNode {
  const mount = use(MountContext);
  if (!mount) throw new Error("<MeshCollider> must be inside a <RigidBody>");
  const object = useRef<Object3D>(null);
  const [fitting] = useState(() => new Fitting(mount.stage));
  useEffect(() => {
    const release = mount.hold();
    return () => {
      fitting.remove();
      release();
    };
  }, [mount, fitting]);
  useEffect(() => {
    if (object.current) fitting.fit(mount.current, object.current, type);
  });
  const attach = useCallback((own: Object3D | null) => {
    if (own) claimed.add((object.current = own));
  }, []);
  return <object3D ref={attach}>{children}</object3D>;
}
