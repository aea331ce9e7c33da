// Turns keys, the mouse and fingers into the archer's intent, and shows the controls that are on the screen.
import { element, setText, usesTouch } from "../common/hud.js";
import { onDrag } from "../common/pointer.js";
import type { ArcheryGame, Intent } from "./game.js";
import type { Device } from "./hints.js";
import { Stick } from "./stick.js";

const radiansPerPixel = { mouse: 0.0022, drag: 0.004 };

export class Controls {
  private readonly keys = new Set<string>();
  private readonly sight = element("div", "sight");
  private readonly bowButton = element("button", "bow touch", document.body, "Draw");
  private readonly carButton = element("button", "car");
  private readonly jumpButton = element("button", "jump touch");
  private readonly stick = new Stick();
  /** `pressed` lasts until the next frame, so that the briefest tap counts. */
  private readonly jump = { held: false, pressed: false };
  private lockRefused = false;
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
    this.listenToLock();
    onDrag(this.jumpButton, {
      start: () => (this.jump.held = this.jump.pressed = true),
      end: () => (this.jump.held = false),
    });
    // Not a click, which a browser withholds while another finger is on the stick.
    this.carButton.onpointerdown = () => game().useCar();
  }

  get device(): Device {
    if (this.touch) return "touch";
    if (document.pointerLockElement) return "capturedMouse";
    return this.lockRefused ? "draggedMouse" : "freeMouse";
  }

  /** What the player asks for in this frame. */
  takeIntent(): Intent {
    const jumping = this.jump.pressed || this.jump.held || this.keys.has("Space");
    this.jump.pressed = false;
    const held = (...codes: string[]): number => Number(codes.some((code) => this.keys.has(code)));
    return {
      forward: held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown") || -this.stick.y,
      right: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft") || this.stick.x,
      drawing: this.drawing,
      jumping,
    };
  }

  show(): void {
    const { driving, nearCar, draw, onTarget } = this.game();
    document.body.classList.toggle("touched", this.touch);
    this.sight.hidden = this.bowButton.hidden = driving;
    this.sight.classList.toggle("on-target", onTarget);
    this.sight.style.setProperty("--draw", String(draw));
    setText(this.jumpButton, driving ? "Brake" : "Jump");
    this.carButton.hidden = !driving && !nearCar;
    setText(this.carButton, (driving ? "Get out" : "Drive") + (this.touch ? "" : " (E)"));
  }

  private listenToKeys(): void {
    addEventListener("keydown", ({ code, repeat }) => {
      this.keys.add(code);
      if (code === "Space") this.jump.pressed = true;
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
      if (!completed) this.lowerBow();
    };
    onDrag(this.bowButton, { start: () => (this.drawing = true), move, end });
    onDrag(canvas, {
      start: () => {
        if (this.touch) return;
        // The click that captures the mouse is no shot, however long it lasts.
        this.drawing = this.device !== "freeMouse";
        if (!document.pointerLockElement) void this.capture(canvas);
      },
      move,
      end: (completed) => {
        if (!this.touch) end(completed);
      },
    });
  }

  private async capture(canvas: HTMLCanvasElement): Promise<void> {
    try {
      await canvas.requestPointerLock();
    } catch {
      this.lockRefused = true;
    }
  }

  private listenToLock(): void {
    // Older browsers tell of a refusal only in this way.
    document.addEventListener("pointerlockerror", () => (this.lockRefused = true));
    document.addEventListener("pointerlockchange", () => {
      this.lockRefused = false;
      this.lowerBow();
    });
  }

  /** Ends a draw without a shot. */
  private lowerBow(): void {
    this.drawing = false;
    this.game().draw = 0;
  }
}
