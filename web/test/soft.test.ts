// Soft bodies, their arrays, and the meshes that follow them.
import { Bone, Float32BufferAttribute, Mesh, PlaneGeometry, Skeleton, SkinnedMesh, Uint16BufferAttribute } from "three";
import * as d2 from "tumble-physics/2d";
import * as soft2d from "tumble-physics/2d/soft";
import * as d3 from "tumble-physics/3d";
import * as soft3d from "tumble-physics/3d/soft";
import { bonesOf, SoftGeometry, softOptionsOf } from "tumble-physics/3d/three";
import { describe, expect, test } from "vitest";

import { addBall, engines, floored, load, run, v } from "./support/engines.js";

describe.each(engines)("%s", (_name, engine) => {
  const entry = () => load<typeof soft3d>(engine, "soft");

  test("a rope carries its load until it is cut, and a restore mends it", async () => {
    const { addSoftBody, softBodies } = await entry();
    const { world } = floored(engine);
    const body = addBall(engine, world, v(0, 6), { mass: 1000 });
    const pins = [{ point: 0 }, { point: -1, body }];
    const rope = addSoftBody(world, {
      type: "rope",
      points: [v(0, 9), v(0, 6)],
      spacing: 0.25,
      pins,
      userData: "line",
    });
    run(world, 20);
    expect(rope.pinForce(0).y).toBeCloseTo(-10003, -2);
    const snapshot = world.snapshot();
    const [end] = rope.cut(v(0, 8));
    run(world, 30);
    expect([end?.tornFrom, rope.body.userData]).toEqual([rope, "line"]);
    expect(body.velocity.y).toBeCloseTo(-5, 1);
    world.restore(snapshot);
    expect(softBodies(world)).toEqual([rope]);
    expect([end?.valid, rope.restLength]).toEqual([false, expect.closeTo(3, 4)]);
  });

  test("a solid hears its contacts, and lends its vertices between steps", async () => {
    const { addSoftBody, softBodyOf } = await entry();
    const { world, floor } = floored(engine);
    const jelly = addSoftBody(world, { position: v(0, 0.6), shape: engine.Shape.box(v(1, 1, 1)), velocity: v(6) });
    const start = jelly.vertices()[0] ?? 0;
    world.advance(2.5 / 60);
    const vertices = jelly.vertices();
    expect(vertices.buffer.byteLength).toBeGreaterThan(1 << 20);
    expect(vertices[0]).toBeCloseTo(start + 0.15, 3);
    const met: unknown[] = [];
    jelly.on("contactBegin", (event) => met.push(event.bodyB));
    run(world, 10);
    expect(met).toEqual([floor]);
    expect(softBodyOf(jelly.body)).toBe(jelly);
  });

  test("bad input names its cause", async () => {
    const { addSoftBody } = await entry();
    const { world } = floored(engine);
    expect(() => addSoftBody(world, { type: "rope", points: [v(), v(1)], pins: [{ point: 99 }] })).toThrow(/point/);
    expect(() => addSoftBody(world, { shape: engine.Shape.ball(9), spacing: 1e-3 })).toThrow(/limit/);
    expect(world.bodies()).toHaveLength(1);
  });
});

test("a PixiJS mesh covers a solid, in pixels with Y down", () => {
  using world = new d2.World({ gravity: v() });
  const jelly = soft2d.addSoftBody(world, { position: v(1, 2), shape: d2.Shape.box(v(2, 1)), velocity: v(6) });
  const geometry = { positions: new Float32Array(), uvs: new Float32Array(), indices: new Uint32Array() };
  const mesh = new soft2d.PixiSoftMesh(jelly, geometry, { pixelsPerMeter: 50, yDown: true, origin: v(0, 300) });
  for (let step = 0; step < 10; step++) world.step();
  mesh.update();
  expect(geometry.indices).toHaveLength(3 * jelly.triangles().length);
  for (const [at, share] of geometry.uvs.entries())
    expect(geometry.positions[at]).toBeCloseTo(at % 2 ? 175 + 50 * share : 50 + 100 * share, 1);
});

test("a three.js geometry keeps its texture through a tear", () => {
  const { world } = floored(d3);
  const source = new PlaneGeometry(1, 1, 4, 4);
  const flag = new Mesh(source);
  flag.position.y = 5;
  const cloth = soft3d.addSoftBody(world, { type: "cloth", ...softOptionsOf(flag) });
  const geometry = new SoftGeometry(cloth, { source });
  cloth.cut(v(0, 5), v(0, 1));
  geometry.update();
  const [places, uvs] = [geometry.getAttribute("position"), geometry.getAttribute("uv")];
  expect(places.count).toBe(26);
  for (let at = 0; at < places.count; at++) {
    expect(places.getY(at)).toBeCloseTo(4.5 + uvs.getY(at), 4);
    expect(geometry.getAttribute("normal").getZ(at)).toBeCloseTo(1, 4);
  }
});

test("a skinned mesh becomes a cape that follows its bones", () => {
  const { world } = floored(d3);
  const source = new PlaneGeometry(1, 1, 4, 4);
  source.setAttribute("skinIndex", new Uint16BufferAttribute(new Uint16Array(100), 4));
  source.setAttribute("skinWeight", new Float32BufferAttribute(new Float32Array(100).fill(0.25), 4));
  const [mesh, bone] = [new SkinnedMesh(source), new Bone()];
  mesh.add(bone).position.y = 5;
  mesh.bind(new Skeleton([bone]));
  const cape = soft3d.addSoftBody(world, { type: "cloth", ...softOptionsOf(mesh, (vertex) => 0.5 - vertex.y) });
  for (let step = 0; step < 30; step++) {
    bone.position.z += 0.1;
    cape.setBones(bonesOf(mesh));
    world.step();
  }
  expect(cape.point(0)).toEqual({
    x: expect.closeTo(-0.5, 3) as number,
    y: expect.closeTo(5.5, 3) as number,
    z: expect.closeTo(3, 3) as number,
  });
  expect(cape.point(-1).z).toBeGreaterThan(1.99);
});
