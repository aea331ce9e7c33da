// The examples, in the order of the menu. The code of each is the file of its id in code/.

export interface Example {
  id: string;
  title: string;
  dimension: 2 | 3;
  about: string;
}

export const examples: readonly Example[] = [
  { id: "stack", title: "Stack", dimension: 2, about: "Drag a box out, or throw the ball. What rests falls asleep." },
  {
    id: "chain",
    title: "Chain",
    dimension: 2,
    about: "Hinges make a chain, and a motor turns a paddle. Drag the ball.",
  },
  { id: "character", title: "Character", dimension: 2, about: "Walk with ← and →, jump with ↑, and drop with ↓." },
  {
    id: "sensors",
    title: "Sensors",
    dimension: 2,
    about: "A sensor counts what passes through it, and the floor hears each hit.",
  },
  { id: "rays", title: "Ray casts", dimension: 2, about: "Drag the lamp in the middle, or what stands in its light." },
  {
    id: "rollback",
    title: "Rollback",
    dimension: 2,
    about: "The same three seconds, bit for bit, unless you drag something.",
  },
  { id: "car", title: "Car", dimension: 3, about: "Drive with ↑ and ↓, and steer with ← and →." },
  { id: "ragdoll", title: "Ragdoll", dimension: 3, about: "Drag it by any limb. Drag the background to look around." },
  {
    id: "bridge",
    title: "Bridge",
    dimension: 3,
    about: "Drag a plank hard to break a hinge. Drag the background to look around.",
  },
];
