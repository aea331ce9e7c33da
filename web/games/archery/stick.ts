// The stick on the screen, for a thumb.
import { element } from "../common/hud.js";
import { onDrag } from "../common/pointer.js";

const reachPixels = 44;
/** A thumb never lands on the very centre. */
const deadPixels = 6;

export class Stick {
  /** From -1 to 1: to the right, and down the screen. */
  x = 0;
  y = 0;
  private readonly base = element("div", "stick touch");
  private readonly knob = element("div", "knob", this.base);

  constructor() {
    let first = { x: 0, y: 0 };
    onDrag(this.base, {
      start: ({ clientX, clientY }) => {
        const { left, top, width, height } = this.base.getBoundingClientRect();
        first = { x: clientX - left - width / 2, y: clientY - top - height / 2 };
        this.push(first.x, first.y);
      },
      move: ({ x, y }) => this.push(first.x + x, first.y + y),
      end: () => this.push(0, 0),
    });
  }

  /** In pixels from its centre. */
  private push(x: number, y: number): void {
    const pixels = Math.hypot(x, y);
    const perPixel = pixels < deadPixels ? 0 : 1 / Math.max(pixels, reachPixels);
    [this.x, this.y] = [x * perPixel, y * perPixel];
    this.knob.style.translate = `${this.x * reachPixels}px ${this.y * reachPixels}px`;
  }
}
