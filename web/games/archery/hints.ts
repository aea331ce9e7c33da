// What a player might need to be told, as the round stands.
import type { ArcheryGame } from "./game.js";
import { orchardZ } from "./layout.js";

/** A mouse is free until a click captures it. Where the browser refuses that, it aims by dragging. */
export type Device = "touch" | "freeMouse" | "capturedMouse" | "draggedMouse";

const howToPlay: Record<Device, string> = {
  touch: "Drag to look. Hold Draw, slide to aim, and let go.",
  freeMouse: "Click to aim with the mouse. Esc frees it again.",
  capturedMouse: "Hold the button to draw, and let go. W A S D to walk, Space to jump, Esc to free the mouse.",
  draggedMouse: "Hold the button, drag to aim, and let go. W A S D to walk, Space to jump.",
};

export function hint({ driving, car, archer, apples }: ArcheryGame, device: Device): string {
  if (driving) {
    if (Math.abs(car.vehicle.speed) > 2) return "";
    return device === "touch" ? "Push the stick to drive." : "W A S D to drive, Space for the handbrake, E to get out.";
  }
  const left = apples.filter(({ shot }) => !shot);
  if (left.length === 0) return "";
  if (left.length === apples.length)
    return `Shoot all ${apples.length} apples, as fast as you can!\n${howToPlay[device]}`;
  if (device === "freeMouse") return howToPlay[device];

  const inOrchard = left.filter(({ body }) => body.position.z < orchardZ).length;
  const { z } = archer.position;
  if (inOrchard === left.length && z > orchardZ / 2) return "The rest are in the orchard, up the road. Take the car!";
  return inOrchard === 0 && z < orchardZ / 2 ? "The rest are back where you started." : "";
}
