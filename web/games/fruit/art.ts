// Draws each kind of fruit, at the origin with a radius of 1 and Y down.
import { at, fullTurn } from "../common/numbers.js";

type Pen = CanvasRenderingContext2D;

export interface Look {
  light: string;
  skin: string;
  dark: string;
  /** Drawn on the skin, in its dark colour. */
  pattern?: (pen: Pen) => void;
  leaves: number;
}

export function disc(pen: Pen, x: number, y: number, width: number, height = width, angle = 0): void {
  pen.beginPath();
  pen.ellipse(x, y, width, height, angle, 0, fullTurn);
  pen.fill();
}

function seeds(pen: Pen, size: number): void {
  // The golden angle spreads them evenly.
  for (let seed = 14; seed < 40; seed++) {
    const reach = Math.sqrt(seed / 44);
    disc(pen, reach * Math.cos(seed * 2.4), reach * Math.sin(seed * 2.4), size, size * 1.4);
  }
}

function meridians(pen: Pen, bulges: number[], width: number, wobble = 0): void {
  pen.lineWidth = width;
  for (const bulge of bulges) {
    pen.beginPath();
    for (let part = 0; part <= 20; part++) {
      const angle = (part / 20) * Math.PI;
      pen.lineTo(Math.sin(angle) * (bulge + (part % 2 ? wobble : -wobble)), -Math.cos(angle));
    }
    pen.stroke();
  }
}

function lattice(pen: Pen): void {
  pen.lineWidth = 0.03;
  pen.beginPath();
  for (let offset = -1.6; offset < 1.7; offset += 0.4) {
    for (const lean of [-1, 1]) {
      pen.moveTo(offset - lean, -1);
      pen.lineTo(offset + lean, 1);
    }
  }
  pen.stroke();
}

/** Cherry, strawberry, plum, lemon, orange, apple, peach, pineapple, melon and watermelon. */
export const looks: readonly Look[] = [
  { light: "#ff6f7d", skin: "#d81e45", dark: "#8f1030", leaves: 0 },
  { light: "#ffa1a1", skin: "#ff5470", dark: "#b52445", leaves: 3, pattern: (pen) => seeds(pen, 0.05) },
  { light: "#cfa4ff", skin: "#9256dd", dark: "#5c2f9c", leaves: 1 },
  { light: "#fffab5", skin: "#ffe03d", dark: "#c79a0c", leaves: 1 },
  { light: "#ffc670", skin: "#ff9124", dark: "#c25c08", leaves: 2, pattern: (pen) => seeds(pen, 0.02) },
  { light: "#ff8f75", skin: "#e93a32", dark: "#9e1c1c", leaves: 1 },
  { light: "#ffe6cf", skin: "#ffa797", dark: "#d66a66", leaves: 2, pattern: (pen) => meridians(pen, [-0.66], 0.04) },
  { light: "#ffe98a", skin: "#f7bb2b", dark: "#b3760f", leaves: 5, pattern: lattice },
  {
    light: "#efffc4",
    skin: "#b4dd6c",
    dark: "#6a9c35",
    leaves: 0,
    pattern: (pen) => meridians(pen, [-0.8, -0.5, -0.17, 0.17, 0.5, 0.8], 0.025),
  },
  {
    light: "#93e582",
    skin: "#3cae55",
    dark: "#14602f",
    leaves: 0,
    pattern: (pen) => meridians(pen, [-0.85, -0.52, 0, 0.52, 0.85], 0.13, 0.035),
  },
];

export type Mood = "happy" | "blinking" | "worried";

export function drawFruit(pen: Pen, kind: number, mood: Mood = "happy"): void {
  const { light, skin, dark, pattern, leaves } = at(looks, kind);
  const shading = pen.createRadialGradient(-0.35, -0.4, 0.05, -0.1, -0.1, 1);
  shading.addColorStop(0, light);
  shading.addColorStop(1, skin);
  pen.fillStyle = shading;
  disc(pen, 0, 0, 1);
  pen.lineCap = pen.lineJoin = "round";
  pen.save();
  pen.clip();
  pen.strokeStyle = dark;
  pen.lineWidth = 0.2 / Math.sqrt(kind + 1);
  pen.stroke();
  pen.fillStyle = pen.strokeStyle = `${dark}70`;
  pattern?.(pen);
  pen.restore();

  pen.fillStyle = "#ffffff80";
  disc(pen, -0.48, -0.55, 0.2, 0.1, -0.75);
  drawStalk(pen, leaves);
  drawFace(pen, mood);
}

function drawStalk(pen: Pen, leaves: number): void {
  pen.strokeStyle = "#6b4423";
  pen.lineWidth = 0.08;
  pen.beginPath();
  pen.moveTo(0, -0.84);
  pen.quadraticCurveTo(0, -1.02, 0.1, -1.1);
  pen.stroke();
  for (let leaf = 0; leaf < leaves; leaf++) {
    const angle = leaves === 1 ? -0.2 : -0.15 - (leaf / (leaves - 1)) * (Math.PI - 0.3);
    pen.fillStyle = leaf % 2 ? "#3f9a45" : "#5cb84e";
    disc(pen, 0.22 * Math.cos(angle), -0.86 + 0.2 * Math.sin(angle), 0.22, 0.09, angle);
  }
}

function drawFace(pen: Pen, mood: Mood): void {
  const ink = "#3a2220";
  for (const side of [-1, 1]) {
    pen.fillStyle = "#ff5a7a60";
    disc(pen, side * 0.52, 0.24, 0.15, 0.1);
    pen.fillStyle = ink;
    disc(pen, side * 0.3, 0, 0.1, mood === "blinking" ? 0.025 : 0.12);
    pen.fillStyle = "white";
    if (mood !== "blinking") disc(pen, side * 0.3 - 0.03, -0.045, 0.04);
  }
  pen.strokeStyle = ink;
  pen.lineWidth = 0.06;
  pen.beginPath();
  if (mood === "worried") pen.arc(0, 0.38, 0.15, Math.PI + 0.5, -0.5);
  else pen.arc(0, 0.15, 0.15, 0.4, Math.PI - 0.4);
  pen.stroke();
}
