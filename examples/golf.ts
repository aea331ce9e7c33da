// Crazy golf, seen from above: past a windmill and through sand to the cup. A bot plays it. golf.cpp is the same game.

import { init, Ray, Shape, type Vec, World } from "tumble-physics/2d";
import { length, rotate, scale, subtract } from "tumble-physics/2d/math";

const cup = { x: 4, y: 1.2 };
const grassDamping = 0.8;
const sandDamping = 3;
const sinkingSpeed = 1.5;
const par = 6;

await init();
const world = new World({ gravity: { x: 0, y: 0 }, bounceThreshold: 0.05 });

const course = world.addBody({ type: "static" });
course.addCollider(Shape.hollowBox({ x: 10, y: 4 }));
course.addCollider(Shape.box({ x: 0.2, y: 2.4 }), { position: { x: 1, y: 0.8 } });
const sand = course.addCollider(Shape.box({ x: 1.5, y: 1.5 }), { position: { x: 2.5, y: -1 }, sensor: true });
const hole = course.addCollider(Shape.ball(0.1), { position: cup, sensor: true });

const windmill = world.addBody({ position: { x: -1.5, y: -0.5 } });
windmill.addCollider(Shape.box({ x: 1.6, y: 0.1 }));
world.addJoint({ type: "hinge", b: windmill, motor: { speed: 1, maxForce: 50 } });

const ball = world.addBody({ position: { x: -4, y: 0 }, mass: 0.05, linearDamping: grassDamping, angularFactor: 0 });
ball.addCollider(Shape.ball(0.05), { friction: 0, restitution: 0.8 });

const game = { sunk: false };
sand.on("sensorEnter", () => (ball.linearDamping = sandDamping), { otherBody: ball });
sand.on("sensorExit", () => (ball.linearDamping = grassDamping), { otherBody: ball });
hole.on("sensorStay", () => (game.sunk ||= length(ball.velocity) < sinkingSpeed), { otherBody: ball });

/** Hits the ball, and plays frames until it rests or drops. */
function putt(velocity: Vec): void {
  ball.applyImpulse(scale(velocity, ball.mass));
  for (let frame = 0; frame < 1000 && ball.awake && !game.sunk; ++frame) world.advance(1 / 50);
}

const toCup = () => subtract(cup, ball.position);
const seesCup = () => !world.castRayAny(Ray.between(ball.position, cup), { ignore: ball });

/** Tries putts all round, takes each back, and gives the one that ends nearest to the cup. */
function bestPutt(): Vec {
  const before = world.snapshot();
  let best = { x: 0, y: 0 };
  let least = Infinity;
  for (let turn = 0; turn < 24; ++turn) {
    for (const power of [1, 2.5]) {
      const velocity = scale(rotate((turn * Math.PI) / 12, toCup()), power * grassDamping);
      putt(velocity);
      const left = game.sunk ? 0 : length(toCup()) + (seesCup() ? 0 : 5);
      if (left < least) [least, best] = [left, velocity];
      game.sunk = false; // A snapshot holds the world, and not the game's own state.
      world.restore(before);
    }
  }
  return best;
}

for (let stroke = 1; stroke <= par && !game.sunk; ++stroke) {
  putt(bestPutt());
  console.log(`Stroke ${stroke} ends at (${ball.position.x.toFixed(2)}, ${ball.position.y.toFixed(2)}).`);
}
world.dispose();
if (!game.sunk) throw new Error("Over par.");
console.log("In the cup!");
