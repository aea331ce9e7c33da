// What surrounds the play: controls, hints, dialogs, saved progress, loading and addresses.
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import type { ArcheryState } from "../archery/main.js";
import type { FruitState } from "../fruit/main.js";
import type { SlingshotState } from "../slingshot/main.js";
import { type Player, useBrowser } from "./browser.js";

const open = useBrowser();

describe("the archery range", () => {
  test("a finger jumps, brakes, and pushes the stick from its centre", async () => {
    const player = await open<ArcheryState>("archery/?manual", "touch");
    const { archer } = await player.wait(0.5);
    await player.page.getByRole("button", { name: "Jump" }).tap();
    expect((await player.wait(0.3)).archer.y).toBeGreaterThan(archer.y + 0.5);

    const { x, y } = await player.middleOf(".stick");
    await player.press({ x: x + 30, y: y - 42 });
    await player.until(({ nearCar }) => nearCar, 5);
    await player.release();
    await player.page.locator(".car").tap();
    await player.press(await player.middleOf(".jump"));
    expect(await player.wait(0.5)).toMatchObject({ driving: true, handbrake: true });
    await player.release();
    expect((await player.wait(0.1)).handbrake).toBe(false);
  });

  test("a newcomer is told the goal and the keys, and a slow first click shoots nothing", async () => {
    const player = await open<ArcheryState>("archery/?manual", "mouse");
    const hint = player.page.locator(".hint");
    await player.wait(0.1);
    expect(await hint.textContent()).toMatch(/Shoot all 12 apples.*Click.*Esc/s);
    await player.press(await player.middleOf("canvas"));
    await player.page.waitForFunction(() => document.pointerLockElement);
    await player.wait(1);
    await player.release();
    expect((await player.wait(0.1)).arrowsLoosed).toBe(0);
    expect(await hint.textContent()).toMatch(/Shoot all 12 apples.*Space.*Esc/s);
  });

  test("a mouse that cannot be captured still shoots", async () => {
    const player = await open<ArcheryState>("archery/?manual", "mouse", (page) =>
      page.addInitScript(() => (Element.prototype.requestPointerLock = () => Promise.reject(new Error("refused")))),
    );
    for (const arrows of [0, 1]) {
      await player.press(await player.middleOf("canvas"));
      await player.wait(1);
      await player.release();
      expect((await player.wait(0.1)).arrowsLoosed).toBe(arrows);
    }
  });
});

describe("the slingshot", () => {
  const saved = (level: number, banked: number) => (page: Page) =>
    page.addInitScript(
      (progress) => {
        for (const [name, value] of Object.entries(progress))
          localStorage.setItem(`tumble-games/slingshot-${name}`, String(value));
      },
      { level, banked },
    );

  test("a level that is won stays won after a reload", async () => {
    const player = await open<SlingshotState>("slingshot/?manual", "mouse");
    const from = await player.middleOf("canvas");
    let state = await player.wait(1);
    while (state.phase === "aiming") {
      await player.press(from);
      await player.move({ x: from.x - 100, y: from.y + 12 });
      await player.release();
      state = await player.until(({ phase }) => phase !== "flying" && phase !== "settling", 31);
    }
    expect(state.phase).toBe("won");
    await player.page.reload();
    await player.page.waitForFunction(() => window.game);
    expect((await player.wait(0.1)).level).toBe(1);
    expect(await player.score()).toBe(state.score);
  });

  test("a saved level that does not exist gives the first", async () => {
    const player = await open<SlingshotState>("slingshot/?manual", "mouse", saved(99, 500));
    expect((await player.wait(0.1)).level).toBe(0);
  });

  test("the longest name and a high score fit their board at 360 px", async () => {
    const player = await open<SlingshotState>("slingshot/?manual", "touch", saved(3, 18880));
    await player.wait(0.1);
    await player.look("slingshot-level-4");
    const status = player.page.getByText("The powder store");
    const textEnd = await status.evaluate((element) => element.getBoundingClientRect().left + element.scrollWidth);
    const button = await player.page.getByLabel("Restart").boundingBox();
    expect(textEnd).toBeLessThan((button?.x ?? 0) - 10);
  });
});

/** Drops fruit without a pause until the jar is full. */
async function fillJar({ page }: Player<FruitState>): Promise<void> {
  await page.evaluate(() => {
    while (!document.querySelector("dialog")) {
      dispatchEvent(new KeyboardEvent("keydown", { code: "Space" }));
      window.game?.update(0.1);
    }
  });
}

test("taps that go on as the jar fills leave the score to be read", async () => {
  const player = await open<FruitState>("fruit/?manual", "touch", (page) => page.clock.install({ time: 0 }));
  const { page } = player;
  await page.clock.pauseAt(3_600_000);
  await fillJar(player);
  const { x, y } = await player.middleOf("dialog button");
  for (let tap = 0; tap < 8; tap++) {
    await page.touchscreen.tap(x, y);
    await page.clock.runFor(300);
  }
  expect((await player.wait(0)).score).toBeGreaterThan(0);
  await page.clock.runFor(1000);
  await page.touchscreen.tap(x, y);
  await page.locator("dialog").waitFor({ state: "detached" });
  expect((await player.wait(0)).score).toBe(0);
});

test("the end of a round leads back to the index", async () => {
  const player = await open<FruitState>("fruit/?manual", "touch");
  await fillJar(player);
  await player.page.locator("dialog nav:not([inert])").waitFor();
  await player.look("fruit-over");
  await player.page.locator("dialog").getByRole("link", { name: "All games" }).click();
  await player.page.getByRole("heading", { name: "Tumble games" }).waitFor();
});

test.each(["fruit", "slingshot", "spring", "archery"])(
  "%s says that it is loading before any script has come",
  async (game) => {
    const { page } = await open("", "touch");
    await page.route("**/*.js", () => undefined);
    await page.goto(`${game}/`, { waitUntil: "commit" });
    await page.getByText("Loading the game").waitFor();
  },
);

test("an address without its last slash leads to the game, and a wrong one to the index", async () => {
  const { page } = await open("fruit?manual", "mouse");
  expect(page.url()).toMatch(/\/fruit\/\?manual$/);
  const answer = await page.request.get("/fruits");
  expect(answer.status()).toBe(404);
  expect(await answer.text()).toContain("All games");
});
