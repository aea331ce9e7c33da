// Where the camera goes behind the car, so that nothing comes between the two.
import { Shape, type Vec } from "tumble-physics/3d";
import { add, distance, scale, subtract } from "tumble-physics/3d/math";
import { easing } from "../common/numbers.js";
import type { ArcheryGame } from "./game.js";
import { vec } from "./layout.js";

const reach = 7.5;
/** Above the car's middle. The low one looks in under the trees. */
const heights = { high: 3.2, low: 1.1 };
const lensRadius = 0.3;

/** Gives the camera's next place. */
export function chase({ world, car, sceneryLayer }: ArcheryGame, camera: Vec, seconds: number): Vec {
  const { position } = car.body.interpolatedPose;
  const roof = add(position, vec(0, 0.8, 0));
  const behind = (height: number): Vec =>
    add(position, vec(reach * Math.sin(car.heading), height, reach * Math.cos(car.heading)));

  /** The part of the way from the roof to a place that is clear. */
  function clearPart(place: Vec): number {
    const maxDistance = distance(roof, place);
    if (maxDistance === 0) return 1;
    const cast = {
      shape: Shape.ball(lensRadius),
      pose: { position: roof },
      direction: subtract(place, roof),
      maxDistance,
    };
    return (world.castShape(cast, { mask: sceneryLayer })?.distance ?? maxDistance) / maxDistance;
  }

  const [high, low] = [behind(heights.high), behind(heights.low)];
  const wanted = clearPart(high) >= clearPart(low) ? high : low;
  const eased = between(camera, wanted, easing(5, seconds));
  return between(roof, eased, clearPart(eased));
}

const between = (from: Vec, to: Vec, part: number): Vec => add(from, scale(subtract(to, from), part));
