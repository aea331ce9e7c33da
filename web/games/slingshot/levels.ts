// What the towers are made of, and how they stand. Lengths are in metres, from the foot of the sling.

/** `strength` is the impulse, in newton seconds, that a piece takes in all before it breaks. */
export const materials = {
  ice: { density: 0.8, friction: 0.4, strength: 3, points: 30 },
  wood: { density: 1, friction: 0.7, strength: 8, points: 50 },
  stone: { density: 5, friction: 0.8, strength: 40, points: 100 },
  powder: { density: 1, friction: 0.7, strength: 3.5, points: 150 },
  imp: { density: 1, friction: 0.7, strength: 3, points: 500 },
};

export type Material = keyof typeof materials;

/** A box, or for an imp a ball, by its centre and its full extents. */
export interface Plan {
  material: Material;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Level {
  name: string;
  shots: number;
  pieces: Plan[];
}

const beam = 0.36;
const post = 1.7;
/** The height of one `room`. */
const floor = post + beam;

const block = (material: Material, x: number, foot: number, width: number, height: number): Plan => ({
  material,
  x,
  y: foot + height / 2,
  width,
  height,
});
const imp = (x: number, storey: number): Plan => block("imp", x, storey * floor, 0.96, 0.96);
const keg = (x: number, storey: number): Plan => block("powder", x, storey * floor, 0.9, 0.9);
const wall = (material: Material, x: number, blocks: number): Plan[] =>
  Array.from({ length: blocks }, (_, row) => block(material, x, row * 0.9, 0.9, 0.9));

/** Two posts and a beam across them. */
const room = (material: Material, x: number, storey: number, width = 2.3): Plan[] => [
  ...[-1, 1].map((side) => block(material, x + side * (width / 2 - beam), storey * floor, beam, post)),
  block(material, x, storey * floor + post, width, beam),
];

export const levels: readonly Level[] = [
  {
    name: "The lookout",
    shots: 3,
    pieces: [room("wood", 14, 0), room("wood", 14, 1), imp(14, 0), imp(14, 2)].flat(),
  },
  {
    name: "Thin ice",
    shots: 3,
    pieces: [
      [room("ice", 12.5, 0), room("ice", 12.5, 1), imp(12.5, 1)],
      [room("wood", 16.5, 0), room("ice", 16.5, 1), room("wood", 16.5, 2), imp(16.5, 0), imp(16.5, 3)],
    ].flat(2),
  },
  {
    name: "Over the wall",
    shots: 4,
    pieces: [
      wall("stone", 10.5, 5),
      [room("wood", 14, 0), imp(14, 0), keg(14, 1)],
      [room("wood", 17, 0), room("ice", 17, 1), imp(17, 0), imp(17, 1)],
    ].flat(2),
  },
  {
    name: "The powder store",
    shots: 4,
    pieces: [
      [room("stone", 11.5, 0), room("wood", 11.5, 1), imp(11.5, 0), imp(11.5, 2)],
      [room("wood", 14.3, 0), room("ice", 14.3, 1), keg(14.3, 0), keg(14.3, 1)],
      [room("stone", 17.1, 0), room("wood", 17.1, 1), imp(17.1, 0), imp(17.1, 1)],
    ].flat(2),
  },
  {
    name: "The keep",
    shots: 5,
    pieces: [
      wall("stone", 9.4, 3),
      [room("stone", 12, 0), room("stone", 14.4, 0), room("stone", 16.8, 0), imp(12, 0), keg(14.4, 0), imp(16.8, 0)],
      [room("wood", 13.2, 1), room("wood", 15.6, 1), imp(13.2, 1), imp(15.6, 1)],
      [room("ice", 14.4, 2), keg(14.4, 2), room("wood", 14.4, 3, 2), imp(14.4, 4)],
    ].flat(2),
  },
];
