// The gallery: every example runs, and so does the reader's own code.
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { examples } from "../examples/catalog.js";
import { useBrowser } from "./browser.js";

const open = useBrowser();

const said = (page: Page, text: string | RegExp) => page.locator(".caption").getByText(text).waitFor();
const failed = (page: Page, text: string | RegExp) => page.getByRole("alert").getByText(text).waitFor();
const write = (page: Page, code: string) => page.getByLabel("Code").fill(code);

test.each(examples)("$title runs for four seconds, and fits 360 px", async ({ id }) => {
  const player = await open(`examples/#${id}`, "touch");
  const { page } = player;
  await player.look(`example-${id}`, 5);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  // An error is the one report that does not depend on what the example says.
  const code = await page.getByLabel("Code").inputValue();
  const end = `let time = 0; onFrame((seconds) => { if ((time += seconds) > 4) throw "The end"; });`;
  await write(page, `${code}\n{ ${end} }`);
  await failed(page, /./);
  expect(await page.getByRole("alert").textContent()).toBe("The end");
  if (id === "bridge") expect(await page.locator(".caption").textContent()).toBe("It holds");
});

test("a rollback repeats its run", async () => {
  const { page } = await open("examples/#rollback", "mouse");
  await said(page, "ended");
  expect(await page.locator(".caption").textContent()).toBe("That run ended as the first did");
});

test("a hard pull breaks the bridge", async () => {
  const player = await open("examples/#bridge", "touch");
  const { x, y } = await player.middleOf("canvas");
  await player.press({ x, y: y - 20 });
  await player.move({ x, y: y + 120 });
  await said(player.page, "A hinge broke");
});

test("an edit runs by itself and lasts through another example, until Reset", async () => {
  const { page } = await open("", "mouse");
  await page.getByRole("link", { name: "Examples" }).click();
  await said(page, "Awake");
  const code = await page.getByLabel("Code").inputValue();
  await write(page, `${code.replace("rows = 10", "rows = 2")} onFrame(() => say(world.bodies().length + " bodies"));`);
  await said(page, "5 bodies");
  await page.getByRole("link", { name: "Sensors" }).click();
  await said(page, "Landed");
  await page.goBack();
  await said(page, "5 bodies");
  await page.getByRole("button", { name: "Reset" }).click();
  await said(page, "Awake");
  expect(await page.getByLabel("Code").inputValue()).toBe(code);
});

test("an error is shown as text with its line, wherever it is thrown", async () => {
  const { page } = await open("examples/", "mouse");
  await write(page, `\nthrow new Error("<b>bold</b>");`);
  await failed(page, "Line 2: Error: <b>bold</b>");
  expect(await page.locator(".error *").count()).toBe(0);
  for (const [code, text] of [
    ["world.addBody(", "SyntaxError"],
    ["world.addBody({ place: 1 });", "place"],
    [`setTimeout(() => { throw new Error("in a timer"); });`, "in a timer"],
    [`Promise.reject(new Error("in a promise"));`, "in a promise"],
  ] as const) {
    await write(page, code);
    await failed(page, text);
  }
  await write(page, `say("Mended");`);
  await said(page, "Mended");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("an old run has its world disposed, and ends even from an endless loop", async () => {
  const { page } = await open("examples/", "mouse");
  const disposed = page.evaluate(() =>
    new Promise((resolve) => (new BroadcastChannel("run").onmessage = resolve)).then(() => true),
  );
  await write(page, `world.dispose = () => new BroadcastChannel("run").postMessage(""); say("Watching");`);
  await said(page, "Watching");
  await write(page, "while (true);");
  await disposed;
  await failed(page, "endless loop");
  await page.getByRole("button", { name: "Reset" }).click();
  await said(page, "Awake");
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(1);
});

describe.each(["mouse", "touch"] as const)("by %s", (device) => {
  test.each([
    ["stack", "{ x: 0, y: 5 }"],
    ["ragdoll", "{ x: 0, y: 2, z: 0 }"],
  ])("a body is dragged in the dimension of %s", async (id, middle) => {
    const player = await open(`examples/#${id}`, device);
    const { page } = player;
    await write(
      page,
      `const ball = world.addBody({ position: ${middle}, gravityScale: 0 });
      ball.addCollider(Shape.ball(1));
      onFrame(() => say((ball.position.x > 1 ? "Moved, " : "Still, ") + world.joints().length));`,
    );
    await said(page, "Still, 0");
    await page.locator("canvas").evaluate((canvas) => canvas.scrollIntoView({ block: "center" }));
    const { x, y } = await player.middleOf("canvas");
    await player.press({ x, y });
    await player.move({ x: x + 90, y });
    await said(page, "Moved, 1");
    await player.release();
    await said(page, "Moved, 0");
  });

  test("the arrows drive the car", async () => {
    const player = await open("examples/#car", device);
    if (device === "touch") await player.press(await player.middleOf("[name=up]"));
    else await player.page.keyboard.down("ArrowUp");
    await said(player.page, /\d\d km/);
  });
});
