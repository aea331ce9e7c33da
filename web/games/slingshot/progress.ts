// How far the player has come, kept from one visit to the next.
import { recall, remember } from "../common/storage.js";
import { levels } from "./levels.js";

export interface Progress {
  level: number;
  /** The points of the levels before it. */
  banked: number;
}

export function loadProgress(): Progress {
  const level = recall("slingshot-level");
  // What is stored may date from other levels than these.
  return level in levels ? { level, banked: recall("slingshot-banked") } : { level: 0, banked: 0 };
}

export function saveProgress({ level, banked }: Progress): void {
  remember("slingshot-level", level);
  remember("slingshot-banked", banked);
}
