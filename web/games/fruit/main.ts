// Fruit merge: joins the rules, the canvas and the player.
import { init } from "tumble-physics/2d";
import { showDialog } from "../common/dialog.js";
import { element, Hud, showPoints, usesTouch } from "../common/hud.js";
import { play } from "../common/loop.js";
import { onDrag } from "../common/pointer.js";
import { jingle, tone } from "../common/sound.js";
import { keepBest, recall } from "../common/storage.js";
import { FruitGame } from "./game.js";
import { FruitView } from "./view.js";

export interface FruitState {
  score: number;
  canDrop: boolean;
  handX: number;
  kinds: number[];
}

const metersPerKey: Record<string, number> = { ArrowLeft: -0.2, ArrowRight: 0.2 };

await play<FruitState>(async () => {
  await init();
  const canvas = element("canvas", "");
  const view = new FruitView(canvas);
  const hud = new Hud(restart);
  const hint = usesTouch() ? "Drag, and let go to drop.\nMatch two of a kind!" : "Click to drop.\nMatch two of a kind!";
  let best = recall("fruit");
  let game = newGame();

  function newGame(): FruitGame {
    const made = new FruitGame();
    made.world.on("fruitDropped", () => tone({ from: 420, to: 240, volume: 0.06 }));
    made.world.on("fruitMerged", (kind, place, points) => {
      view.splash(kind, place);
      showPoints(`+${points}`, view.toWindow(place));
      tone({ from: 620 - 45 * kind, to: 1240 - 90 * kind, seconds: 0.16 });
      best = keepBest("fruit", made.score);
    });
    made.world.on("jarOverflowed", () => {
      jingle(false);
      const text = `You scored ${made.score}.\nYour best is ${best}.`;
      showDialog({ title: "The jar is full", text, buttons: { "Play again": restart } });
    });
    return made;
  }

  function restart(): void {
    game.world.dispose();
    game = newGame();
  }

  const follow = (event: PointerEvent): void => {
    if (event.isPrimary) game.handX = view.toWorldX(event.clientX);
  };
  canvas.addEventListener("pointermove", follow);
  onDrag(canvas, {
    start: follow,
    end(completed) {
      if (completed) game.drop();
    },
  });
  addEventListener("keydown", ({ code }) => {
    if (code === "Space" || code === "ArrowDown") game.drop();
    else game.handX += metersPerKey[code] ?? 0;
  });

  return {
    update(seconds) {
      game.update(seconds);
      view.update(seconds);
      hud.show(game.score, `Best\n${best}`, game.drops === 0 ? hint : "");
    },
    draw: () => view.draw(game),
    state() {
      const { score, canDrop, handX, fruits } = game;
      return { score, canDrop, handX, kinds: [...fruits].map(({ kind }) => kind) };
    },
  };
});
