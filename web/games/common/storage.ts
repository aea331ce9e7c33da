// Numbers that outlast a visit. Where the browser forbids storage, the games go on without.

export function recall(name: string): number {
  try {
    return Number(localStorage.getItem(`tumble-games/${name}`)) || 0;
  } catch {
    return 0;
  }
}

export function remember(name: string, value: number): void {
  try {
    localStorage.setItem(`tumble-games/${name}`, String(value));
  } catch {
    // Only a best score or a setting is lost.
  }
}

/** Keeps a score if it is the highest yet, and gives the highest. */
export function keepBest(name: string, score: number): number {
  const best = Math.max(recall(name), score);
  remember(name, best);
  return best;
}
