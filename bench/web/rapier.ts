// Rapier. Its 2D build takes the same calls as the 3D one, and passes over the third coordinate.
import type * as Rapier from "@dimforge/rapier3d-simd-compat";

import {
  type Engine,
  type Joint,
  type Settings,
  type Shape,
  type Sprite,
  type Triple,
  triple,
  unsupported,
} from "./runner.js";

const vec = ([x, y, z]: Triple): Rapier.Vector => ({ x, y, z });
/** The second group, which meets only the first. */
const apartGroups = 0x0002_0001;

function describe({ ColliderDesc, TriMeshFlags }: typeof Rapier, shape: Shape): Rapier.ColliderDesc {
  switch (shape.type) {
    case "ball":
      return ColliderDesc.ball(shape.radius);
    case "box":
      return ColliderDesc.cuboid(...triple(shape.size.map((side) => side / 2)));
    case "capsule":
      return ColliderDesc.capsule(shape.length / 2, shape.radius);
    case "convex":
      return ColliderDesc.convexHull(new Float32Array(shape.points.flat())) ?? unsupported("this hull");
    case "chain":
      return ColliderDesc.polyline(new Float32Array(shape.points.flat()));
    case "mesh":
      return ColliderDesc.trimesh(
        new Float32Array(shape.vertices.flat()),
        new Uint32Array(shape.triangles.flat()),
        TriMeshFlags.FIX_INTERNAL_EDGES,
      );
  }
}

/** The classes of joints have no limits for a ball. */
function configure(world: Rapier.World, handle: number, { limits, cone, motor }: Joint, dimensions: number): void {
  const raw = world.impulseJoints.raw as unknown as Record<
    "jointSetLimits" | "jointConfigureMotorVelocity" | "jointSetMotorMaxForce",
    (handle: number, axis: number, ...values: number[]) => void
  >;
  // The angular axes follow the linear ones.
  const first = dimensions;
  for (const axis of cone === undefined ? [first] : [first, first + 1, first + 2]) {
    const range = axis === first ? limits : [-(cone ?? 0), cone ?? 0];
    if (range) raw.jointSetLimits(handle, axis, range[0] ?? 0, range[1] ?? 0);
    if (!motor) continue;
    if (!("jointSetMotorMaxForce" in raw)) unsupported("a motor's greatest force");
    raw.jointConfigureMotorVelocity(handle, axis, axis === first ? motor.speed : 0, 1e4);
    raw.jointSetMotorMaxForce(handle, axis, motor.max_force);
  }
}

export async function startRapier(
  name: string,
  { dimensions, sleep, gravity }: Settings,
): Promise<Engine<Rapier.RigidBody>> {
  const rapier = (await import(name)) as typeof Rapier;
  await rapier.init();
  const world = new rapier.World(vec(gravity));
  const events = new rapier.EventQueue(true);
  const listeners = new Map<number, Sprite>();
  const kinds = { static: "fixed", kinematic: "kinematicVelocityBased", dynamic: "dynamic" } as const;
  const ray = new rapier.Ray(vec([0, 0, 0]), vec([0, -1, 0]));
  const hear = (collider: number): void => {
    const sprite = listeners.get(collider);
    if (sprite) sprite.hits++;
  };
  const place = (body: Rapier.RigidBody): void => {
    const sprite = body.userData as Sprite;
    if (dimensions === 3) {
      body.translation(sprite.position);
      body.rotation(sprite.quaternion);
    } else {
      ({ x: sprite.x, y: sprite.y } = body.translation());
      sprite.rotation = body.rotation() as never;
    }
  };
  return {
    addBody({ type, position, velocity, spin, mass, colliders, sprite, listens }) {
      const made = rapier.RigidBodyDesc[kinds[type]]()
        .setTranslation(...position)
        .setLinvel(...velocity)
        .setCanSleep(sleep)
        .setUserData(sprite);
      const body = world.createRigidBody(made.setAngvel(dimensions === 2 ? (spin[2] as never) : vec(spin)));
      for (const collider of colliders) {
        const described = describe(rapier, collider.shape)
          .setTranslation(...collider.position)
          .setFriction(collider.friction)
          .setRestitution(collider.restitution)
          .setRestitutionCombineRule(rapier.CoefficientCombineRule.Max);
        if (mass !== undefined) described.setMass(mass / colliders.length);
        if (collider.apart) described.setCollisionGroups(apartGroups);
        if (listens) described.setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
        const { handle } = world.createCollider(described, body);
        if (listens) listeners.set(handle, sprite);
      }
      return body;
    },
    addJoint(a, b, joint) {
      const [inA, inB, axis] = [vec(joint.inA), vec(joint.inB), vec(joint.axis)];
      const { JointData, JointAxesMask: locks } = rapier;
      const data =
        joint.type === "hinge"
          ? JointData.revolute(inA, inB, axis)
          : JointData.generic(inA, inB, axis, locks.LinX | locks.LinY | locks.LinZ);
      const made = world.createImpulseJoint(data, a, b, true);
      made.setContactsEnabled(false);
      configure(world, made.handle, joint, dimensions);
    },
    push: (body, impulse) => body.applyImpulse({ x: impulse, y: 0, z: 0 }, true),
    advance() {
      world.step(events);
      events.drainCollisionEvents((a, b, started) => {
        if (started) [a, b].forEach(hear);
      });
      world.forEachActiveRigidBody(place);
    },
    castRays: (origins, length) =>
      origins.reduce((sum, origin) => {
        ray.origin = vec(origin);
        return sum + (world.castRay(ray, length, true)?.timeOfImpact ?? 0);
      }, 0),
  };
}
