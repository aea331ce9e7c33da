// The car: its body and wheels, and how a stick or four keys drive it.
import "tumble-physics/3d/vehicles";

import { type Body, Shape, type Vehicle, type World } from "tumble-physics/3d";
import { add, rotationFromAxisAngle } from "tumble-physics/3d/math";
import { carStart, vec } from "./layout.js";

export const wheelRadius = 0.42;
const up = vec(0, 1, 0);

/** It faces +Z in its own frame. */
export class Car {
  readonly body: Body;
  readonly vehicle: Vehicle;
  private overturnedSeconds = 0;

  constructor(world: World) {
    this.body = world.addBody({ position: carStart, rotation: rotationFromAxisAngle(up, Math.PI - 0.4), mass: 900 });
    this.body.addCollider(Shape.box(vec(1.8, 0.6, 3.8), 0.1), { friction: 0.3 });
    this.body.addCollider(Shape.box(vec(1.6, 0.7, 1.4)), { position: vec(0, 0.65, 0.1), density: 0.2 });
    const wheels = [1.2, -1.2].flatMap((z) =>
      [0.88, -0.88].map((x) => ({ position: vec(x, -0.42, z), radius: wheelRadius, steers: z > 0, handbrake: z < 0 })),
    );
    this.vehicle = world.addVehicle({ chassis: this.body, wheels, topSpeed: 22, controls: { brake: 1 } });
  }

  /** The way that it faces, as a turn to the left from -Z. */
  get heading(): number {
    const { x, z } = this.body.worldVector(vec(0, 0, 1));
    return Math.atan2(-x, -z);
  }

  /** Asking for the other way brakes before it reverses. */
  drive(forward: number, right: number, handbrake: boolean): void {
    const braking = forward * this.vehicle.speed < -1;
    const brake = braking ? 1 : forward === 0 ? 0.12 : 0;
    this.vehicle.controls = { throttle: braking ? 0 : forward, steering: -right, brake, handbrake: Number(handbrake) };
  }

  park(): void {
    this.vehicle.controls = { brake: 1 };
  }

  /** Puts it back on its wheels once it has lain on its side or its roof for a while. */
  update(seconds: number): void {
    const { body } = this;
    this.overturnedSeconds = body.worldVector(up).y < 0.4 ? this.overturnedSeconds + seconds : 0;
    if (this.overturnedSeconds < 2) return;
    body.pose = { position: add(body.position, up), rotation: rotationFromAxisAngle(up, this.heading + Math.PI) };
    body.velocity = body.angularVelocity = vec(0, 0, 0);
  }
}
