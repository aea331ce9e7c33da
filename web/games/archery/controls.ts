// Turns keys, the mouse and fingers into the archer's intent, and shows the controls that are on the screen.
import { element, setText, usesTouch } from "../common/hud.js";
import { onDrag } from "../common/pointer.js";
import type { ArcheryGame, Intent } from "./game.js";

const radiansPerPixel = { mouse: 0.0022, drag: 0.004 };
const stickPixels = 44;

export class Controls {
  private readonly keys = new Set<string>();
  private readonly sight = element("div", "sight");
  private readonly bowButton = element("button", "bow touch", document.body, "Draw");
  private readonly carButton = element("button", "car");
  private stick = { x: 0, y: 0 };
  private drawing = false;
  private touch = usesTouch();

  /** `game` gives the round that is being played. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly game: () => ArcheryGame,
  ) {
    addEventListener("pointerdown", ({ pointerType }) => (this.touch = pointerType !== "mouse"), { capture: true });
    this.listenToKeys();
    this.listenToLooks(canvas);
    this.addStick();
    // Not a click, which a browser withholds while another finger is on the stick.
    this.carButton.onpointerdown = () => game().useCar();
  }

  get intent(): Intent {
    const held = (...codes: string[]): number => Number(codes.some((code) => this.keys.has(code)));
    return {
      forward: held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown") || -this.stick.y,
      right: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft") || this.stick.x,
      drawing: this.drawing,
      jumping: this.keys.has("Space"),
    };
  }

  /** What a player might need to be told now. */
  get hint(): string {
    const { driving, car, arrowsLoosed, applesLeft, apples } = this.game();
    if (driving)
      return this.touch || Math.abs(car.vehicle.speed) > 2 ? "" : "W A S D to drive, Space for the handbrake";
    if (arrowsLoosed === 0) {
      return this.touch
        ? "Drag to look around. Hold Draw, slide to aim, and let go."
        : "W A S D to walk, the mouse to look. Hold the button to draw, and let go.";
    }
    return applesLeft === apples.length / 2 && car.body.position.z > -20
      ? "There are more in the orchard. Take the car!"
      : "";
  }

  show(): void {
    const { driving, nearCar, draw, onTarget } = this.game();
    document.body.classList.toggle("touched", this.touch);
    this.sight.hidden = this.bowButton.hidden = driving;
    this.sight.classList.toggle("on-target", onTarget);
    this.sight.style.setProperty("--draw", String(draw));
    this.carButton.hidden = !driving && !nearCar;
    setText(this.carButton, (driving ? "Get out" : "Drive") + (this.touch ? "" : " (E)"));
  }

  private listenToKeys(): void {
    addEventListener("keydown", ({ code, repeat }) => {
      this.keys.add(code);
      if (code === "KeyE" && !repeat) this.game().useCar();
    });
    addEventListener("keyup", ({ code }) => this.keys.delete(code));
    addEventListener("blur", () => this.keys.clear());
  }

  private listenToLooks(canvas: HTMLCanvasElement): void {
    const look = ({ x, y }: { x: number; y: number }, rate: number): void => {
      // A drawn bow aims more finely.
      const turn = -rate * (1 - this.game().draw / 2);
      this.game().look(x * turn, y * turn);
    };
    addEventListener("mousemove", ({ movementX, movementY }) => {
      if (document.pointerLockElement) look({ x: movementX, y: movementY }, radiansPerPixel.mouse);
    });
    const move = (_: unknown, change: { x: number; y: number }): void => {
      if (!document.pointerLockElement) look(change, radiansPerPixel.drag);
    };
    const end = (completed: boolean): void => {
      this.drawing = false;
      if (!completed) this.game().draw = 0;
    };
    onDrag(this.bowButton, { start: () => (this.drawing = true), move, end });
    onDrag(canvas, {
      start: () => {
        if (this.touch) return;
        this.drawing = true;
        // Where the lock is refused, dragging still aims. Older browsers give no promise.
        if (!document.pointerLockElement) Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
      },
      move,
      end: (completed) => {
        if (!this.touch) end(completed);
      },
    });
  }

  private addStick(): void {
    const base = element("div", "stick touch");
    const knob = element("div", "knob", base);
    const push = ({ x, y }: { x: number; y: number }): void => {
      const reach = Math.max(Math.hypot(x, y), stickPixels);
      this.stick = { x: x / reach, y: y / reach };
      knob.style.translate = `${this.stick.x * stickPixels}px ${this.stick.y * stickPixels}px`;
    };
    onDrag(base, { move: push, end: () => push({ x: 0, y: 0 }) });
  }
}
