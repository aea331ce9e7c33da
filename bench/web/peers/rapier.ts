// Rapier's SIMD builds. The 2D one takes the same calls as the 3D one, and passes over the third coordinate.
import type * as Rapier from "@dimforge/rapier3d-simd-compat";

import { friction, gravity, run, type Shape, type Triple, triple, unsupported } from "../runner.js";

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

await run<Rapier.RigidBody>(async (dimensions, sleep) => {
  const rapier = (await import(`@dimforge/rapier${dimensions}d-simd-compat`)) as typeof Rapier;
  await rapier.init();
  const world = new rapier.World(vec([0, gravity, 0]));
  const kinds = { static: "fixed", kinematic: "kinematicVelocityBased", dynamic: "dynamic" } as const;
  const joints = rapier.JointData as unknown as Record<
    string,
    (a: Rapier.Vector, b: Rapier.Vector) => Rapier.JointData
  >;
  return {
    addBody({ type, position, velocity, spin, colliders }) {
      const made = rapier.RigidBodyDesc[kinds[type]]()
        .setTranslation(...position)
        .setLinvel(...velocity)
        .setCanSleep(sleep);
      const body = world.createRigidBody(made.setAngvel(dimensions === 2 ? (spin[2] as never) : vec(spin)));
      for (const collider of colliders) {
        const described = describe(rapier, collider.shape)
          .setTranslation(...collider.position)
          .setFriction(friction);
        world.createCollider(collider.apart ? described.setCollisionGroups(apartGroups) : described, body);
      }
      return body;
    },
    addPivot(a, b, inA, inB) {
      const pivot = joints[dimensions === 2 ? "revolute" : "spherical"] ?? unsupported("a pivot");
      world.createImpulseJoint(pivot(vec(inA), vec(inB)), a, b, true).setContactsEnabled(false);
    },
    step: () => world.step(),
    position: (body) => Object.values(body.translation()) as number[],
  };
});
