// Tells the engine's events from the game's own, and both from slips of the pen.

const engineEvents = `sensorEnter sensorStay sensorExit contactBegin contactStay contactEnd sleep sleepy wake jointBreak
  bodyBreak beforeStep afterStep`.split(/\s+/);

/** Whether one letter added, dropped or changed, or two exchanged, turns one into the other. */
function isOneSlipFrom(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [x, y] = [a.slice(at), b.slice(at)];
  const exchanged = x.charAt(1) + x.charAt(0) + x.slice(2) === y;
  return exchanged || x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1);
}

/** @internal It throws for a name that was probably meant as one of the engine's, and would never fire. */
export function isEngineEvent(name: string): boolean {
  if (engineEvents.includes(name)) return true;
  const letters = name.toLowerCase().replace(/^on|[^a-z\d]/g, "");
  for (const known of engineEvents) {
    const words = known.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
    // A short word is one slip from many others.
    const slipped = words.length > 1 && isOneSlipFrom(letters, words.join(""));
    if (slipped || letters === words.reverse().join(""))
      throw new TypeError(`there is no event "${name}"; the engine's is "${known}"`);
  }
  return false;
}
