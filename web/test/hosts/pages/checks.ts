// A page's own checks. Each gives numbers, and the test that opens the page holds them against what is expected.

export interface Outcome {
  got: unknown[] | string;
  expected?: unknown[] | undefined;
  tolerance: number;
}

type Play = () => unknown[] | Promise<unknown[]>;
const checks: [name: string, tolerance: number, play: Play, expected?: unknown[] | undefined][] = [];

/** Without `expected`, another engine's numbers are. */
export function check(name: string, tolerance: number, play: Play, expected?: unknown[]): void {
  checks.push([name, tolerance, play, expected]);
}

export async function runChecks(tidy: () => unknown): Promise<Record<string, Outcome>> {
  const outcomes: Record<string, Outcome> = {};
  for (const [name, tolerance, play, expected] of checks) {
    const got = await Promise.resolve()
      .then(play)
      .catch((error: unknown) => (error as Error).stack ?? "");
    outcomes[name] = { got, expected, tolerance };
    await tidy();
  }
  return outcomes;
}

/** Whether it throws with these words. */
export function throws(words: string, call: () => unknown): boolean {
  try {
    call();
  } catch (error) {
    return String(error).includes(words);
  }
  return false;
}

export const engine = new URLSearchParams(location.search).get("engine") ?? "tumble";
