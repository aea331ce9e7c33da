// The entry "react": components and hooks for React Three Fiber, named as in @react-three/rapier.
export { BodyHandle, type BodyKind } from "./body-handle.js";
export * from "./collider-components.js";
export { ColliderHandle } from "./collider-handle.js";
export type {
  CollisionEnterPayload,
  CollisionPayload,
  CollisionTarget,
  ContactForcePayload,
  Manifold,
} from "./events.js";
export { InstancedRigidBodies, type InstancedRigidBodiesProps, type InstancedRigidBodyProps } from "./instances.js";
export * from "./joints.js";
export { Physics, type PhysicsProps, useAfterPhysicsStep, useBeforePhysicsStep, usePhysics } from "./physics.js";
export {
  ActiveCollisionTypes,
  type AutoCollider,
  type BodyOptions,
  CoefficientCombineRule,
  type ColliderOptions,
  euler,
  interactionGroups,
  quat,
  vec3,
} from "./props.js";
export { MeshCollider, type MeshColliderProps, RigidBody, type RigidBodyProps } from "./rigid-body.js";
