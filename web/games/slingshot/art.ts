// Draws the pieces, the sling and the landscape, in pixels with Y down.
import { FillGradient, Graphics, Rectangle, type Renderer, type Texture } from "pixi.js";
import { seeded } from "../common/numbers.js";
import { sling, stoneRadius } from "./game.js";
import type { Material, Plan } from "./levels.js";

export const pixelsPerMeter = 50;

export const colors: Record<Material, { fill: number; light: number; dark: number }> = {
  ice: { fill: 0xb5e6fa, light: 0xffffff, dark: 0x4f9fcb },
  wood: { fill: 0xdfa35c, light: 0xf3c888, dark: 0x8a5427 },
  stone: { fill: 0x9ba3b0, light: 0xc3c9d3, dark: 0x565d6b },
  powder: { fill: 0xdb4232, light: 0xffd75e, dark: 0x7d1d17 },
  imp: { fill: 0xa064e0, light: 0xc9a0f5, dark: 0x4f2885 },
};

const ink = 0x33223a;

/** Draws each texture once. A texture's middle is the middle of its body. */
export class Textures {
  private readonly made = new Map<string, Texture>();

  constructor(private readonly renderer: Renderer) {}

  piece({ material, width, height }: Plan, hurt: boolean): Texture {
    const [w, h] = [width * pixelsPerMeter, height * pixelsPerMeter];
    return this.texture(`${material} ${w} ${h} ${String(hurt)}`, w, h, () =>
      material === "imp" ? drawImp(w / 2, hurt) : drawBlock(material, w, h, hurt),
    );
  }

  stone(): Texture {
    const radius = stoneRadius * pixelsPerMeter;
    return this.texture("shot", 2 * radius, 2 * radius, () => {
      const art = new Graphics();
      art
        .circle(0, 0, radius - 1)
        .fill(0x5a6070)
        .stroke({ width: 2, color: 0x2f3340 });
      art.circle(7, 5, 3.5).circle(-3, 10, 2).circle(8, -6, 2).fill(0x464b59);
      return art.ellipse(-6, -7, 5, 4).fill(0x9aa1b3);
    });
  }

  private texture(key: string, width: number, height: number, draw: () => Graphics): Texture {
    let texture = this.made.get(key);
    if (!texture) {
      // The margin holds an imp's horns.
      const frame = new Rectangle().pad(Math.ceil(width / 2) + 8, Math.ceil(height / 2) + 8);
      const target = draw();
      texture = this.renderer.generateTexture({ target, frame, resolution: 2, antialias: true });
      target.destroy();
      this.made.set(key, texture);
    }
    return texture;
  }
}

function drawBlock(material: Material, width: number, height: number, cracked: boolean): Graphics {
  const { fill, light, dark } = colors[material];
  const art = new Graphics();
  const random = seeded(width + 7 * height);
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  /** A point by its fractions along and across the block, from the middle. */
  const spot = (along: number, across: number): [number, number] =>
    width >= height ? [along * long, across * short] : [across * short, along * long];

  art
    .roundRect(1 - width / 2, 1 - height / 2, width - 2, height - 2, 3)
    .fill(fill)
    .stroke({ width: 2, color: dark });
  art
    .moveTo(4 - width / 2, height / 2 - 5)
    .lineTo(4 - width / 2, 4 - height / 2)
    .lineTo(width / 2 - 5, 4 - height / 2);
  art.stroke({ width: 2, color: light, alpha: 0.8, cap: "round" });
  if (material === "wood") {
    art
      .moveTo(...spot(-0.35, 0))
      .lineTo(...spot(0.1, -0.05))
      .moveTo(...spot(-0.1, 0.22))
      .lineTo(...spot(0.35, 0.18));
    art.stroke({ width: 1.2, color: dark, alpha: 0.45 });
    art
      .circle(...spot(-0.42, 0.05), 1.6)
      .circle(...spot(0.42, 0.05), 1.6)
      .fill(dark);
  } else if (material === "ice") {
    for (const along of [-0.25, -0.17, 0.2]) art.moveTo(...spot(along, 0.25)).lineTo(...spot(along + 0.08, -0.15));
    art.stroke({ width: 2, color: light, alpha: 0.8 });
  } else if (material === "stone") {
    for (let speck = 0; speck < 7; speck++) art.circle(...spot(speck / 9 - 0.33, random() * 0.5 - 0.22), 1 + random());
    art.fill({ color: dark, alpha: 0.4 });
  } else {
    art
      .star(0, 0, 8, short * 0.36, short * 0.19)
      .fill(light)
      .circle(0, 0, short * 0.1)
      .fill(dark);
  }
  if (cracked) {
    for (const along of [-0.2, 0.18]) {
      art.moveTo(...spot(along, -0.45));
      for (const across of [-0.2, 0, 0.2, 0.45]) art.lineTo(...spot(along + (random() - 0.5) * 0.16, across));
    }
    art.stroke({ width: 1.6, color: dark });
  }
  return art;
}

function drawImp(radius: number, hurt: boolean): Graphics {
  const { fill, light, dark } = colors.imp;
  const art = new Graphics();
  for (const side of [-1, 1]) {
    art.poly([side * 8, -20, side * 20, -30, side * 19, -12]).fill(0xfff1c9);
    art.stroke({ width: 2, color: dark, join: "round" });
  }
  art
    .circle(0, 0, radius - 1)
    .fill(fill)
    .stroke({ width: 2, color: dark });
  art.ellipse(0, 11, 14, 9).fill(light);
  for (const side of [-1, 1]) {
    art
      .circle(side * 8, -4, 6.5)
      .fill(0xffffff)
      .circle(side * 8 - 2, -3, hurt ? 1.6 : 3)
      .fill(ink);
    art.moveTo(side * 3, hurt ? -15 : -9).lineTo(side * 14, hurt ? -11 : -14);
    art.stroke({ width: 2.5, color: ink, cap: "round" });
  }
  if (hurt) return art.ellipse(0, 11, 4, 5).fill(ink);
  art.moveTo(-9, 8).quadraticCurveTo(0, 20, 9, 8).closePath().fill(ink);
  return art.poly([-6, 8, -1, 8, -3.5, 12]).poly([6, 8, 1, 8, 3.5, 12]).fill(0xffffff);
}

/** Where the bands are tied, from the foot of the sling. */
export const prongs = [-20, 20].map((x) => ({ x, y: -sling.position.y * pixelsPerMeter - 4 }));

export function drawSling(): Graphics {
  const art = new Graphics();
  const stroke = (width: number, color: number): void => {
    for (const { x, y } of prongs)
      art
        .moveTo(0, 0)
        .lineTo(0, y * 0.5)
        .quadraticCurveTo(x * 1.1, y * 0.62, x, y - 6);
    art.stroke({ width, color, cap: "round", join: "round" });
  };
  stroke(14, 0x6b3f1d);
  stroke(9, 0xb0733a);
  for (const y of [-50, -44, -38]) art.roundRect(-8, y, 16, 5, 2).fill(0xf0dcae);
  return art;
}

/** It reaches far past the field, to fill a window of any shape. */
export function drawLandscape(): Graphics {
  const art = new Graphics();
  const random = seeded(11);
  const [left, right, sky] = [-2000, 3000, 900];
  const colorStops = [
    { offset: 0, color: 0x62b8f0 },
    { offset: 1, color: 0xe4f6f5 },
  ];
  art.rect(left, -4000, right - left, 4000 - sky + 1).fill(0x62b8f0);
  art.rect(left, -sky, right - left, sky).fill(new FillGradient({ colorStops }));
  art.circle(150, -470, 78).fill({ color: 0xfff6c9, alpha: 0.35 }).circle(150, -470, 52).fill(0xfff3b0);

  for (let cloud = 0; cloud < 34; cloud++) {
    const [x, y] = [left + cloud * 150, -330 - ((cloud * 0.382) % 1) * 1000];
    art
      .roundRect(x - 70, y, 150, 34, 17)
      .circle(x - 22, y + 2, 27)
      .circle(x + 20, y - 4, 35)
      .fill(0xf8fdff);
  }

  const ridge = (height: number, wave: number, color: number): ((x: number) => number) => {
    const top = (x: number): number => -height * (1 + 0.35 * Math.sin(x / wave + height) + 0.12 * Math.sin(x / 67));
    art.moveTo(left, 0);
    for (let x = left; x <= right; x += 12) art.lineTo(x, top(x));
    art.lineTo(right, 0).fill(color);
    return top;
  };
  ridge(190, 150, 0xb4dbdd);
  const hill = ridge(95, 210, 0xa5d6a7);
  for (let x = left; x < right; x += 40 + random() * 170) {
    const [y, size] = [hill(x) + 14 + random() * 16, 13 + random() * 8];
    art.poly([x - size, y, x, y - 3 * size, x + size, y]).fill(0x86c498);
  }
  ridge(36, 120, 0x8fcb80);

  art.rect(left, 0, right - left, 4000).fill(0x9a6a43);
  for (let pebble = 0; pebble < 420; pebble++) {
    art.ellipse(left + random() * (right - left), 44 + random() ** 2 * 700, 5 + random() * 9, 3 + random() * 4);
  }
  art.fill(0x865a38);
  for (let x = left; x < right; x += 26) art.circle(x, 13, 15);
  return art
    .fill(0x57a63f)
    .rect(left, -2, right - left, 13)
    .fill(0x74c34e);
}
