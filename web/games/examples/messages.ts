// What the page and a run's worker tell each other.

/** Each is 1 while its arrow is held, else 0. */
export type Keys = Record<"left" | "right" | "up" | "down", number>;

/** From -1 to 1 across the picture, with Y up. */
export interface Spot {
  x: number;
  y: number;
}

export interface Frame {
  seconds: number;
  /** In CSS pixels. */
  width: number;
  height: number;
  pixelRatio: number;
  keys: Keys;
}

export type Order =
  | { type: "start"; code: string }
  | { type: "frame"; frame: Frame }
  | { type: "press" | "move"; spot: Spot }
  | { type: "release" | "stop" };

export type Report =
  { type: "loaded" } | { type: "picture"; picture: ImageBitmap; caption: string } | { type: "error"; text: string };
