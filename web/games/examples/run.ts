// One run of some code. It has a worker of its own, so that its timers and even an endless loop end with it.
import type { Frame, Order, Report } from "./messages.js";

export interface RunListeners {
  /** What the next frame is to be drawn with. */
  frame(): Omit<Frame, "seconds">;
  picture(picture: ImageBitmap, caption: string): void;
  error(text: string): void;
}

/** After a longer frame, such as in a hidden tab, the world goes on from where it was. */
const longestFrame = 0.1;
const patienceSeconds = 10;
/** The time that a worker gets to dispose of its world and close by itself. */
const graceMilliseconds = 200;

export class Run {
  private readonly worker: Worker;
  private lastTime: number | undefined;
  private nextFrame = 0;
  private watchdog = 0;

  constructor(
    dimension: 2 | 3,
    private readonly code: string,
    private readonly listeners: RunListeners,
  ) {
    // Vite finds a worker only where its address is spelled out.
    this.worker =
      dimension === 2
        ? new Worker(new URL("worker/2d.ts", import.meta.url), { type: "module" })
        : new Worker(new URL("worker/3d.ts", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => this.hear(data);
    this.worker.onerror = () => this.fail("The engine could not be loaded. Press Run to try again.");
  }

  send(order: Order): void {
    this.worker.postMessage(order);
  }

  stop(): void {
    cancelAnimationFrame(this.nextFrame);
    clearTimeout(this.watchdog);
    this.worker.onmessage = this.worker.onerror = null;
    this.send({ type: "stop" });
    setTimeout(() => this.worker.terminate(), graceMilliseconds);
  }

  private hear(report: Report): void {
    clearTimeout(this.watchdog);
    if (report.type === "error") {
      this.fail(report.text);
      return;
    }
    if (report.type === "loaded") this.send({ type: "start", code: this.code });
    else this.listeners.picture(report.picture, report.caption);
    // Asking only after an answer keeps frames from piling up behind slow code.
    this.nextFrame = requestAnimationFrame((now) => this.askForFrame(now));
  }

  private askForFrame(now: number): void {
    const seconds = Math.min((now - (this.lastTime ?? now)) / 1000, longestFrame);
    this.lastTime = now;
    this.send({ type: "frame", frame: { ...this.listeners.frame(), seconds } });
    const text = `The code was stopped after ${patienceSeconds} seconds without a frame. Is there an endless loop?`;
    this.watchdog = window.setTimeout(() => this.fail(text), patienceSeconds * 1000);
  }

  private fail(text: string): void {
    this.stop();
    this.listeners.error(text);
  }
}
