// The spring: joins the rules, the canvas and the player.
import { init, type Vec } from "tumble-physics/2d";
import { showDialog } from "../common/dialog.js";
import { element, Hud } from "../common/hud.js";
import { play } from "../common/loop.js";
import { at } from "../common/numbers.js";
import { onDrag } from "../common/pointer.js";
import { jingle } from "../common/sound.js";
import { recall, remember } from "../common/storage.js";
import { type Phase, SpringGame } from "./game.js";
import { levels } from "./levels.js";
import { SpringView } from "./view.js";

export interface SpringState {
  level: number;
  phase: Phase;
  score: number;
  /** Where the first cave and the mouth of the tub are in the window. */
  cave: Vec;
  tub: Vec;
}

await play<SpringState>(async () => {
  await init();
  const canvas = element("canvas", "");
  const view = new SpringView(canvas);
  const hud = new Hud(() => go(level));
  let level = recall("spring-level") in levels ? recall("spring-level") : 0;
  let game = build();
  let spade: Vec | undefined;

  function build(): SpringGame {
    const made = new SpringGame(at(levels, level));
    made.world.on("springEnded", showResult);
    return made;
  }

  function go(to: number): void {
    game.world.dispose();
    remember("spring-level", (level = to));
    game = build();
  }

  function showResult(): void {
    const { phase, score, goal, stars } = game;
    const again = (): void => go(level);
    const next = (level + 1) % levels.length;
    jingle(phase === "won");
    if (phase === "lost") {
      showDialog({ title: "Run dry", text: `The tub needs ${goal} drops.`, buttons: { "Try again": again } });
      return;
    }
    remember("spring-level", next);
    const buttons = { [next > 0 ? "Next level" : "Play again"]: () => go(next), Replay: again };
    showDialog({ title: next > 0 ? "The tub is full" : "All tubs are full", text: `${score} drops`, stars, buttons });
  }

  onDrag(canvas, {
    start(event) {
      spade = view.toWorld(event);
      game.dig(spade, spade);
    },
    end: () => (spade = undefined),
  });
  canvas.addEventListener("pointermove", (event) => {
    if (spade && event.isPrimary) game.dig(spade, (spade = view.toWorld(event)));
  });

  return {
    update(seconds) {
      game.update(seconds);
      const { name, hint, caves } = game.level;
      hud.show(game.score, `of ${game.goal}\n${name}`, game.holes.length > caves.length ? "" : hint);
    },
    draw: () => view.draw(game),
    state() {
      const { caves, tubX } = game.level;
      const [cave, tub] = [view.toWindow(at(caves, 0)), view.toWindow({ x: tubX, y: -0.2 })];
      return { level, phase: game.phase, score: game.score, cave, tub };
    },
  };
});
