// The arrows, on the keyboard and on the screen.
import { onDrag } from "../common/pointer.js";
import type { Keys } from "./messages.js";

const names = ["left", "right", "up", "down"] as const;

/** Gives a function that reads the keys. `pad` holds a button named after each, and is hidden while they are not used. */
export function listenToKeys(pad: HTMLElement): () => Keys {
  const held = new Set<string>();
  /** Since the last reading, so that the briefest tap counts. */
  const pressed = new Set<string>();
  const press = (name: string): void => {
    held.add(name);
    pressed.add(name);
  };

  for (const button of Array.from(pad.querySelectorAll("button"))) {
    onDrag(button, { start: () => press(button.name), end: () => held.delete(button.name) });
  }
  const nameOf = ({ key }: KeyboardEvent) => names.find((name) => key.toLowerCase() === `arrow${name}`);
  addEventListener("keydown", (event) => {
    const name = nameOf(event);
    if (!name || pad.hidden || event.altKey || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    press(name);
  });
  addEventListener("keyup", (event) => held.delete(nameOf(event) ?? ""));
  addEventListener("blur", () => held.clear());

  return () => {
    const keys = { left: 0, right: 0, up: 0, down: 0 };
    for (const name of names) keys[name] = Number(held.has(name) || pressed.has(name));
    pressed.clear();
    return keys;
  };
}
