// Builds and serves the games, and plays them in Chromium.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type CDPSession, chromium, type Page } from "playwright-core";
import { build, preview } from "vite";
import { afterEach, beforeAll, expect } from "vitest";

export interface Point {
  x: number;
  y: number;
}

const games = join(import.meta.dirname, "..");

function findChromium(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

/** A page with a game, and a mouse or a finger on it. */
export class Player<State> {
  constructor(
    readonly page: Page,
    private readonly finger: CDPSession | undefined,
  ) {}

  /** Gives the game so many of its seconds, without drawing. */
  async wait(seconds: number): Promise<State> {
    const state = await this.page.evaluate(
      (frames) => {
        for (let frame = 0; frame < frames; frame++) window.game?.update(1 / 60);
        return window.game?.state();
      },
      Math.round(seconds * 60),
    );
    return state as State;
  }

  /** Lets the game's time pass until something holds, and fails if that takes more than `seconds`. */
  async until(holds: (state: State) => boolean, seconds: number): Promise<State> {
    let state = await this.wait(0);
    for (let passed = 0; passed < seconds && !holds(state); passed += 0.25) state = await this.wait(0.25);
    expect(state).toSatisfy(holds);
    return state;
  }

  async press(point: Point): Promise<void> {
    if (this.finger) return this.touch("touchStart", [point]);
    await this.move(point);
    await this.page.mouse.down();
  }

  async move(point: Point): Promise<void> {
    await (this.finger ? this.touch("touchMove", [point]) : this.page.mouse.move(point.x, point.y));
  }

  async release(): Promise<void> {
    await (this.finger ? this.touch("touchEnd", []) : this.page.mouse.up());
  }

  /** Clicks the picture, and waits until that has captured the mouse. */
  async capture(): Promise<void> {
    await this.press(await this.middleOf("canvas"));
    await this.release();
    await this.page.waitForFunction(() => document.pointerLockElement);
  }

  async middleOf(selector: string): Promise<Point> {
    const box = await this.page.locator(selector).boundingBox();
    if (!box) throw new Error(`${selector} is not shown`);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** The score as the page shows it. */
  async score(): Promise<number> {
    return Number(await this.page.getByLabel("Score").textContent());
  }

  /** Draws one frame, checks that it is a picture, and leaves a screenshot in build/screenshots. */
  async look(name: string, leastColors = 50): Promise<void> {
    const colors = await this.page.evaluate(() => {
      window.game?.draw();
      const [source, pen] = [document.querySelector("canvas"), new OffscreenCanvas(64, 64).getContext("2d")];
      if (!source || !pen) return 0;
      pen.drawImage(source, 0, 0, 64, 64);
      return new Set(new Uint32Array(pen.getImageData(0, 0, 64, 64).data.buffer)).size;
    });
    expect(colors).toBeGreaterThan(leastColors);
    await this.page.screenshot({ path: join(games, "build/screenshots", `${name}.png`) });
  }

  private async touch(type: "touchStart" | "touchMove" | "touchEnd", touchPoints: Point[]): Promise<void> {
    await this.finger?.send("Input.dispatchTouchEvent", { type, touchPoints });
    // Chromium holds a move back until its next frame.
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

export type Device = "mouse" | "touch";

/** `prepare` gets the page before it loads. */
type Open = <State>(path: string, device: Device, prepare?: (page: Page) => Promise<unknown>) => Promise<Player<State>>;

/** Gives the tests of a file a way to open a page of the games. An error in the page fails its test. */
export function useBrowser(): Open {
  let browser: Browser;
  let baseURL: string;
  const errors: string[] = [];

  beforeAll(async () => {
    // A build empties its folder, which must not hold the screenshots of other test files.
    const config = {
      build: { outDir: "build/tested" },
      configFile: join(games, "vite.config.ts"),
      logLevel: "warn",
    } as const;
    await build(config);
    const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
    baseURL = server.resolvedUrls?.local[0] ?? "";
    const args = ["--disable-quic", "--disable-gpu", "--enable-unsafe-swiftshader"];
    browser = await chromium.launch({ executablePath: findChromium(), args, timeout: 0 });
    return async () => {
      await browser.close();
      await server.close();
    };
  });

  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(errors.splice(0)).toEqual([]);
  });

  return async (path, device, prepare) => {
    const hasTouch = device === "touch";
    const viewport = hasTouch ? { width: 360, height: 640 } : { width: 640, height: 360 };
    const context = await browser.newContext({ baseURL, viewport, hasTouch, isMobile: hasTouch });
    // The test has a limit of its own.
    context.setDefaultTimeout(0);
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") errors.push(message.text());
    });
    await prepare?.(page);
    await page.goto(path);
    await page.locator(".loading").waitFor({ state: "hidden" });
    return new Player(page, hasTouch ? await context.newCDPSession(page) : undefined);
  };
}
