// The car: its body and wheels, and how a stick or four keys drive it.

import { type Body, Shape, type Vec, type Vehicle, type World } from "tumble-physics/3d";
import { add, distance, rotationFromAxisAngle } from "tumble-physics/3d/math";
import { fullTurn } from "../common/numbers.js";
import { carStart, vec } from "./layout.js";

export const wheelRadius = 0.42;
const up = vec(0, 1, 0);
/** How long it is helpless before it is rescued. */
const rescueSeconds = 2;

/** It faces +Z in its own frame. */
export class Car {
  readonly body: Body;
  readonly vehicle: Vehicle;
  private overturnedSeconds = 0;
  /** Where it has been of late, and for how many seconds the engine has tried each way to leave. */
  private stall = { place: carStart, forward: 0, back: 0 };

  constructor(private readonly world: World) {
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

  /** Rescues it once it has lain on its side or its roof, or been stuck, for a while. */
  update(seconds: number): void {
    const { body, vehicle } = this;
    this.overturnedSeconds = body.worldVector(up).y < 0.4 ? this.overturnedSeconds + seconds : 0;
    if (distance(body.position, this.stall.place) > 0.5) this.stall = { place: body.position, forward: 0, back: 0 };
    const { throttle, handbrake } = vehicle.controls;
    if (Math.abs(throttle) > 0.2 && !handbrake) this.stall[throttle > 0 ? "forward" : "back"] += seconds;
    if (this.overturnedSeconds > rescueSeconds || this.stuck) this.rescue();
  }

  /** Pushing at a wall is not being stuck, as long as it stands level and can back away. */
  private get stuck(): boolean {
    const { forward, back } = this.stall;
    if (forward + back < rescueSeconds) return false;
    const wheels = Array.from({ length: this.vehicle.wheelCount }, (_, index) => this.vehicle.wheel(index));
    const perched = wheels.some(({ ground }) => !ground) || this.body.position.y > carStart.y + 0.3;
    return perched || Math.min(forward, back) > rescueSeconds / 2;
  }

  private rescue(): void {
    const { body } = this;
    body.pose = { position: this.clearGround(), rotation: rotationFromAxisAngle(up, this.heading + Math.PI) };
    body.velocity = body.angularVelocity = vec(0, 0, 0);
    this.overturnedSeconds = 0;
    this.stall = { place: body.position, forward: 0, back: 0 };
  }

  /** The nearest place with room for it, whichever way it faces. */
  private clearGround(): Vec {
    const room = Shape.cylinder(2.4, 1.8);
    const here = { ...this.body.position, y: 1.1 };
    for (let reach = 0; reach < 20; reach++) {
      for (let turn = 0; turn < fullTurn; turn += fullTurn / 8) {
        const position = add(here, vec(reach * Math.sin(turn), 0, reach * Math.cos(turn)));
        if (this.world.overlapShape(room, { position }, { ignore: this.body }).length === 0) return position;
      }
    }
    return carStart;
  }
}
