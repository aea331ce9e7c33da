// The worker's side of a run, the same in 2D and 3D: it runs the code and answers the page.
import type { Frame, Order, Report, Spot } from "../messages.js";

/** A world with a way to see and touch it. */
export interface Stage {
  world: { advance(seconds: number): unknown; dispose(): void };
  /** What the code can use besides, by name. */
  names: Record<string, unknown>;
  press(spot: Spot): void;
  move(spot: Spot): void;
  grip: { release(): void; tidy(): void };
  draw(frame: Frame): ImageBitmap;
}

const report = (message: Report, transfer: Transferable[] = []): void => postMessage(message, { transfer });

/** `new Function` puts two lines before the code, and `evaluate` one. */
const linesBefore = 3;

function evaluate(code: string, names: Record<string, unknown>): void {
  // The block lets the code declare a name that it was also given.
  const source = `"use strict"; {\n${code}\n}\n//# sourceURL=example.js`;
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- Running what the reader typed is the point.
  const run = new Function(...Object.keys(names), source) as (...values: unknown[]) => void;
  run(...Object.values(names));
}

function fail(error: unknown): void {
  const line = error instanceof Error ? /example\.js:(\d+)/.exec(error.stack ?? "")?.[1] : undefined;
  report({ type: "error", text: (line ? `Line ${Number(line) - linesBefore}: ` : "") + String(error) });
}

export function serve(load: () => Promise<Stage>): void {
  // These hear the code's own timers and promises too.
  addEventListener("error", (event) => {
    event.preventDefault();
    fail(event.error ?? event.message);
  });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    fail(event.reason);
  });
  load().then(obey, fail);
}

function obey(stage: Stage): void {
  const keys = { left: 0, right: 0, up: 0, down: 0 };
  const listeners: ((seconds: number) => void)[] = [];
  const onFrame = (listener: (seconds: number) => void): void => void listeners.push(listener);
  let caption = "";
  const say = (text: unknown): void => void (caption = String(text));

  function play(frame: Frame): void {
    Object.assign(keys, frame.keys);
    for (const listener of listeners) listener(frame.seconds);
    stage.grip.tidy();
    stage.world.advance(frame.seconds);
    const picture = stage.draw(frame);
    report({ type: "picture", picture, caption }, [picture]);
  }

  addEventListener("message", ({ data: order }: MessageEvent<Order>) => {
    switch (order.type) {
      case "start":
        evaluate(order.code, { ...stage.names, world: stage.world, keys, onFrame, say });
        break;
      case "frame":
        play(order.frame);
        break;
      case "press":
      case "move":
        stage[order.type](order.spot);
        break;
      case "release":
        stage.grip.release();
        break;
      case "stop":
        stage.world.dispose();
        close();
    }
  });
  report({ type: "loaded" });
}
