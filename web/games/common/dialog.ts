// The dialog at the end of a round.
import { element } from "./hud.js";

export interface DialogOptions {
  title: string;
  text: string;
  /** Out of three. */
  stars?: number;
  /** What each does, by its label. The first is the main one. */
  buttons: Record<string, () => void>;
}

const pauseMilliseconds = 900;
const longestHoldMilliseconds = 4000;

/** Shows a dialog until the player takes one of its buttons or leaves. Escape takes the first. */
export function showDialog({ title, text, stars, buttons }: DialogOptions): void {
  const dialog = element("dialog", "");
  element("h2", "", dialog, title);
  if (stars !== undefined) {
    const row = element("div", "stars", dialog);
    row.role = "img";
    row.ariaLabel = `${stars} of 3 stars`;
    for (let star = 0; star < 3; star++) element("i", star < stars ? "won" : "", row);
  }
  element("p", "", dialog, text);

  const choices = element("nav", "", dialog);
  const choose = (action?: () => void): void => {
    dialog.remove();
    action?.();
  };
  for (const [label, action] of Object.entries(buttons)) {
    element("button", "", choices, label).onclick = () => choose(action);
  }
  element("a", "", choices, "All games").href = "../";
  holdUntilPause(choices, dialog);

  const show = (): void => {
    dialog.showModal();
    // Were a button to have the focus, the space bar of a player in full swing would press it unread.
    dialog.tabIndex = -1;
    dialog.focus();
  };
  dialog.onclose = () => (choices.inert ? show() : choose(Object.values(buttons)[0]));
  show();
}

/** Taps that were meant for the game must choose nothing, so the choices wait for a pause in them. */
function holdUntilPause(choices: HTMLElement, dialog: HTMLElement): void {
  const free = (): void => {
    choices.inert = false;
  };
  choices.inert = true;
  let pause = setTimeout(free, pauseMilliseconds);
  setTimeout(free, longestHoldMilliseconds);
  dialog.onpointerdown = () => {
    clearTimeout(pause);
    pause = setTimeout(free, pauseMilliseconds);
  };
}
