// Makes a test of each check of a page.
import { join } from "node:path";

import { expect, test } from "vitest";

import { closeBrowser, resultAt } from "./browser.js";
import { servePage } from "./pages.js";
import { web } from "./places.js";

type Outcomes = Partial<Record<string, { got: unknown[] | string; expected?: unknown[]; tolerance: number }>>;

/** Numbers that are within the tolerance count as equal. */
export function expectNear(got: unknown, wanted: unknown, tolerance: number): void {
  const [ours, theirs] = [got, wanted] as unknown[][];
  const near = (value: unknown, other: unknown): unknown =>
    typeof value === "number" && Math.abs(value - (other as number)) <= tolerance ? other : value;
  expect(wanted).toBeInstanceOf(Array);
  expect(Array.isArray(ours) ? ours.map((value, at) => near(value, theirs?.[at])) : got).toEqual(wanted);
}

/** A check that expects nothing is run on the host's own engine too. */
export async function testPage(script: string, peer?: string): Promise<void> {
  const server = await servePage(join(web, "test/hosts/pages", script), "development");
  const run = async (engine: string): Promise<Outcomes> =>
    (await resultAt(`${server.url}/index.html?engine=${engine}`)) as Outcomes;
  try {
    const [ours, theirs] = [await run("tumble"), peer ? await run(peer) : {}];
    for (const [name, outcome] of Object.entries(ours))
      test(`${script}: ${name}`, () =>
        expectNear(outcome?.got, outcome?.expected ?? theirs[name]?.got, outcome?.tolerance ?? 0));
  } finally {
    server.close();
    await closeBrowser();
  }
}
