// Starts a game and gives it its frames.
import { showDialog } from "./dialog.js";

/** A game with its view and its controls. */
export interface Playable<State> {
  /** Lets time pass. */
  update(seconds: number): void;
  draw(): void;
  /** How the game stands, as plain data. */
  state(): State;
}

declare global {
  interface Window {
    /** For the console and the tests. With `?manual` in the address, it gets no frames but those that they give it. */
    game?: Playable<unknown>;
  }
}

/** After a longer frame, such as in a hidden tab, the game goes on from where it was. */
const longestFrame = 0.1;

/** Runs the game that `load` makes, or tells the player why it could not. */
export async function play<State>(load: () => Promise<Playable<State>>): Promise<void> {
  const game = await load()
    .catch((error: unknown) => {
      showDialog({
        title: "The game could not start",
        text: String(error),
        buttons: { Retry: () => location.reload() },
      });
      throw error;
    })
    // The notice is in the page itself, to be seen before any script has arrived.
    .finally(() => document.querySelector(".loading")?.remove());
  window.game = game;
  if (new URLSearchParams(location.search).has("manual")) return;

  let last: number | undefined;
  requestAnimationFrame(function frame(now) {
    game.update(Math.min((now - (last ?? now)) / 1000, longestFrame));
    game.draw();
    last = now;
    requestAnimationFrame(frame);
  });
}
