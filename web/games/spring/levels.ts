// The levels of the spring, in metres. The field reaches from the origin to `field`, and the tub stands below it.
import type { Vec } from "tumble-physics/2d";

export const field = { x: 6, y: 7 };
export const tub = { width: 1.8, height: 1.1, bottom: -1.4 };

/** A round hollow in the earth. */
export interface Cave extends Vec {
  radius: number;
  holds?: "water" | "sand";
}

/** A slab that cannot be dug. */
export interface Rock extends Vec {
  length: number;
  angle: number;
}
export const rockThickness = 0.3;

export interface Level {
  name: string;
  hint: string;
  tubX: number;
  caves: Cave[];
  rocks: Rock[];
}

export const levels: Level[] = [
  {
    name: "First water",
    hint: "Drag to dig. Lead the water to the tub!",
    tubX: 3,
    caves: [{ x: 3, y: 5.7, radius: 0.7, holds: "water" }],
    rocks: [],
  },
  {
    name: "Round the rocks",
    hint: "Rock cannot be dug, and the old shaft leads nowhere.",
    tubX: 4.6,
    caves: [
      { x: 1.4, y: 5.8, radius: 0.7, holds: "water" },
      ...[0, 0.5, 1, 1.5, 2, 2.5].map((y) => ({ x: 1.2, y, radius: 0.45 })),
    ],
    rocks: [
      { x: 4.3, y: 4.6, length: 3.6, angle: 0.25 },
      { x: 4.9, y: 1.9, length: 2.4, angle: 0.2 },
    ],
  },
  {
    name: "Two springs",
    hint: "One is not enough. Sand would take up the room in the tub.",
    tubX: 3,
    caves: [
      { x: 1, y: 5.9, radius: 0.5, holds: "water" },
      { x: 5, y: 4.9, radius: 0.5, holds: "water" },
      { x: 3, y: 3.3, radius: 0.75, holds: "sand" },
    ],
    rocks: [
      { x: 0.9, y: 4.3, length: 2, angle: -0.3 },
      { x: 5.3, y: 2.2, length: 1.6, angle: 0.4 },
    ],
  },
];
