// Plays each game to a score, with a mouse and keys and with a finger.
import { describe, expect, test } from "vitest";
import type { ArcheryState } from "../archery/main.js";
import { at } from "../common/numbers.js";
import type { FruitState } from "../fruit/main.js";
import type { SlingshotState } from "../slingshot/main.js";
import type { SpringState } from "../spring/main.js";
import { type Player, type Point, useBrowser } from "./browser.js";

const open = useBrowser();

test("the index leads to a game that runs by its own clock and takes keys", async () => {
  const { page } = await open("", "mouse");
  expect(await page.getByRole("heading", { level: 2 }).allTextContents()).toEqual([
    "Fruit merge",
    "Slingshot",
    "The spring",
    "Archery range",
    "Examples",
  ]);
  await page.getByRole("link", { name: "Fruit merge" }).click();
  for (let drop = 0; drop < 2; drop++) {
    await page.waitForFunction(() => (window.game?.state() as FruitState | undefined)?.canDrop);
    await page.keyboard.press("Space");
  }
  await page.getByLabel("Score").getByText("3").waitFor();
});

/** Moves a pointer that is down at `pointer` until the sight is on an apple. */
async function sightApple(player: Player<ArcheryState>, pointer: Point, apple: number): Promise<void> {
  const sight = await player.middleOf(".sight");
  for (let move = 0; move < 20; move++) {
    const { x, y } = at((await player.wait(0.05)).apples, apple);
    if (Math.hypot(x - sight.x, y - sight.y) < 3) break;
    pointer = { x: Math.round(pointer.x + (x - sight.x) * 0.7), y: Math.round(pointer.y + (y - sight.y) * 0.7) };
    await player.move(pointer);
  }
  expect((await player.wait(0.05)).onTarget).toBe(true);
}

describe.each(["mouse", "touch"] as const)("by %s", (device) => {
  test("two fruits dropped on one spot merge, and a restart empties the jar", async () => {
    const player = await open<FruitState>("fruit/?manual", device);
    const middle = await player.middleOf("canvas");
    for (let drop = 0; drop < 2; drop++) {
      await player.press(middle);
      await player.move({ x: middle.x + 50, y: middle.y });
      await player.release();
      expect((await player.wait(1.5)).handX).toBeGreaterThan(0.5);
    }
    expect((await player.until(({ score }) => score > 0, 3)).kinds).toEqual([2]);
    expect(await player.score()).toBe(3);
    await player.look(`fruit-${device}`);

    await player.page.getByLabel("Restart").click();
    expect(await player.wait(0.1)).toMatchObject({ score: 0, kinds: [] });
  });

  test("a shaft leads the spring into the tub, and on to the next level", async () => {
    const player = await open<SpringState>("spring/?manual", device);
    const { cave, tub } = await player.wait(0.5);
    await player.press(tub);
    await player.move(cave);
    await player.release();
    await player.wait(1.5);
    await player.look(`spring-${device}`);
    expect((await player.until(({ phase }) => phase !== "digging", 15)).phase).toBe("won");
    await player.page.getByRole("button", { name: "Next level" }).click();
    expect(await player.wait(0.1)).toMatchObject({ level: 1, score: 0 });
    await player.look(`spring-next-${device}`);
  });

  test("a stone breaks the tower, and the level is played to its end", async () => {
    const player = await open<SlingshotState>("slingshot/?manual", device);
    const from = await player.middleOf("canvas");
    let state = await player.wait(1);
    for (let shot = 1; state.phase === "aiming"; shot++) {
      await player.press(from);
      await player.move({ x: from.x - 100, y: from.y + 12 });
      expect((await player.wait(0.1)).arcEnd?.x).toBeGreaterThan(8);
      if (shot === 1) await player.look(`slingshot-${device}`);
      await player.release();
      state = await player.until(({ phase }) => phase !== "flying" && phase !== "settling", 31);
      expect(state.shots).toBe(3 - shot);
      expect(state.score).toBeGreaterThan(0);
      expect(await player.score()).toBe(state.score);
    }

    // A win leads on with its points, and a loss starts again without.
    const won = state.phase === "won";
    await player.page.getByRole("button", { name: won ? "Next level" : "Try again" }).click();
    expect(await player.wait(1)).toMatchObject({ level: won ? 1 : 0, phase: "aiming", score: 0 });
    expect(await player.score()).toBe(won ? state.score : 0);
  });

  test("the archer shoots an apple, walks to the car and drives it", async () => {
    const player = await open<ArcheryState>("archery/?manual", device);
    const { page } = player;
    await player.wait(0.5);
    if (device === "mouse") await player.capture();
    const grip = await player.middleOf(device === "touch" ? ".bow" : "canvas");
    await player.press(grip);
    await player.wait(1);
    await sightApple(player, grip, 1);
    await player.release();
    const { score, apples } = await player.until((state) => state.score > 0, 2);
    expect(apples).toHaveLength(11);
    expect(await player.score()).toBe(score);
    await player.look(`archery-${device}`);

    /** Holds keys or the stick until something holds. */
    async function go(keys: string[], stick: Point, arrived: (state: ArcheryState) => boolean): Promise<void> {
      if (device === "touch") {
        const { x, y } = await player.middleOf(".stick");
        await player.press({ x, y });
        await player.move({ x: x + stick.x, y: y + stick.y });
      } else for (const key of keys) await page.keyboard.down(key);
      await player.until(arrived, 5);
      if (device === "touch") await player.release();
      else for (const key of keys) await page.keyboard.up(key);
    }
    const useCar = () => (device === "touch" ? page.locator(".car").tap() : page.keyboard.press("e"));

    await go(["w", "d"], { x: 40, y: -40 }, ({ nearCar }) => nearCar);
    await useCar();
    const parked = await player.until(({ driving }) => driving, 1);
    await go(["w"], { x: 0, y: -50 }, ({ car }) => car.z < parked.car.z - 10);
    await useCar();
    expect((await player.until(({ driving }) => !driving, 1)).archer.z).toBeLessThan(parked.car.z - 8);
  });
});
