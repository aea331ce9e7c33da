// What lies over every game: the score, a hint and floating points.
import { isMuted, setMuted } from "./sound.js";

/** Adds an element to the page. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  parent: Element = document.body,
  text = "",
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** Writing the same text again would lay the page out anew in every frame. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Whether the player's main pointer is a finger. */
export const usesTouch = (): boolean => matchMedia("(pointer: coarse)").matches;

const icons = {
  back: "M15 5l-7 7 7 7",
  restart: "M5 12a7 7 0 1 0 2.5-5.4M6.5 3v4.5H11",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5",
};

function showIcon(target: HTMLElement, icon: keyof typeof icons, label: string): void {
  target.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${icons[icon]}"/></svg>`;
  target.ariaLabel = target.title = label;
}

/** The bar at the top of a game and the hint at its foot. */
export class Hud {
  private readonly score: HTMLElement;
  private readonly status: HTMLElement;
  private readonly hint = element("p", "hint");

  constructor(restart: () => void) {
    const bar = element("header", "bar");
    const back = element("a", "round", bar);
    back.href = "../";
    showIcon(back, "back", "All games");

    const board = element("div", "board", bar);
    this.score = element("output", "score", board);
    this.score.ariaLabel = "Score";
    this.status = element("span", "status", board);

    const again = element("button", "round", bar);
    showIcon(again, "restart", "Restart");
    again.onclick = restart;

    const sound = element("button", "round", bar);
    const showSound = (): void => showIcon(sound, isMuted() ? "muted" : "sound", isMuted() ? "Unmute" : "Mute");
    showSound();
    sound.onclick = () => {
      setMuted(!isMuted());
      showSound();
    };
    // A clicked button that took the focus would answer to the game's space bar.
    bar.onmousedown = (event) => event.preventDefault();
  }

  show(score: number, status: string, hint: string): void {
    setText(this.score, String(score));
    setText(this.status, status);
    setText(this.hint, hint);
  }
}

/** Floats a text up from a point of the window. */
export function showPoints(text: string, { x, y }: { x: number; y: number }): void {
  const points = element("span", "points", document.body, text);
  points.style.left = `${x}px`;
  points.style.top = `${y}px`;
  points.onanimationend = () => points.remove();
}
