// The slingshot: joins the rules, PixiJS and the player, and goes from level to level.
import { autoDetectRenderer } from "pixi.js";
import { init } from "tumble-physics/2d";
import { showDialog } from "../common/dialog.js";
import { element, Hud, showPoints, usesTouch } from "../common/hud.js";
import { play } from "../common/loop.js";
import { at } from "../common/numbers.js";
import { onDrag } from "../common/pointer.js";
import { jingle, type Tone, tone } from "../common/sound.js";
import { keepBest } from "../common/storage.js";
import { type Phase, sling, SlingshotGame } from "./game.js";
import { levels, type Material, materials } from "./levels.js";
import { loadProgress, saveProgress } from "./progress.js";
import { LevelView, Stage } from "./view.js";

export interface SlingshotState {
  level: number;
  phase: Phase;
  score: number;
  shots: number;
  /** Where the aiming arc ends, in metres. */
  arcEnd: { x: number; y: number } | undefined;
}

const breakSounds: Record<Material, Tone> = {
  ice: { from: 2200, to: 1300, volume: 0.05, wave: "triangle" },
  wood: { from: 240, to: 90, volume: 0.05, wave: "square" },
  stone: { from: 130, to: 50, volume: 0.07, wave: "square" },
  powder: { from: 120, to: 25, seconds: 0.6, volume: 0.2, wave: "sawtooth" },
  imp: { from: 450, to: 1100, seconds: 0.2 },
};

await play<SlingshotState>(async () => {
  const canvas = element("canvas", "");
  const resolution = Math.min(devicePixelRatio, 2);
  const [renderer] = await Promise.all([autoDetectRenderer({ canvas, resolution, antialias: true }), init()]);
  const stage = new Stage(renderer);
  const hud = new Hud(() => go(level));
  let { level, banked } = loadProgress();
  let { game, view } = build();

  function build(): { game: SlingshotGame; view: LevelView } {
    const game = new SlingshotGame(at(levels, level));
    const view = stage.addChild(new LevelView(game, stage));
    game.world.on("stoneShot", () => tone({ from: 160, to: 520, seconds: 0.18, wave: "triangle" }));
    game.world.on("pieceBroken", ({ body, plan: { material } }) => {
      tone(breakSounds[material]);
      const place = stage.toGlobal(view.sync.toView(body.position));
      if (material === "imp") showPoints(`+${materials.imp.points}`, place);
    });
    game.world.on("levelEnded", showResult);
    return { game, view };
  }

  function go(to: number, points = banked): void {
    view.destroy({ children: true, context: true });
    game.world.dispose();
    [level, banked] = [to, points];
    saveProgress({ level, banked });
    ({ game, view } = build());
  }

  function showResult(): void {
    const { phase, stars, imps, score } = game;
    const total = banked + score;
    const again = (): void => go(level);
    const fromStart = (): void => go(0, 0);
    jingle(phase === "won");
    if (phase === "lost") {
      const text = imps === 1 ? "One imp is still grinning." : `${imps} imps are still grinning.`;
      const buttons = { "Try again": again, ...(level > 0 && { "Back to level 1": fromStart }) };
      showDialog({ title: "Out of stones", text, buttons });
    } else if (level + 1 < levels.length) {
      // The win counts even if the player leaves from the dialog.
      saveProgress({ level: level + 1, banked: total });
      const buttons = { "Next level": () => go(level + 1, total), Replay: again };
      showDialog({ title: "Level cleared", text: `${score} points`, stars, buttons });
    } else {
      saveProgress({ level: 0, banked: 0 });
      const text = `You scored ${total} in all.\nYour best is ${keepBest("slingshot", total)}.`;
      showDialog({ title: "The keep has fallen", text, stars, buttons: { "Play again": fromStart } });
    }
  }

  function hint(): string {
    if (level > 0) return "";
    if (game.shots === game.level.shots) return "Drag back from anywhere, and let go. Hit every imp, or topple it!";
    return usesTouch() && innerWidth < innerHeight ? "Turn the screen sideways for a closer view." : "";
  }

  // A drag may begin anywhere, so that a finger neither hides the sling nor runs off the screen.
  onDrag(canvas, {
    move({ x, y }) {
      const metersPerPixel = sling.maxPull / (0.25 * Math.min(innerWidth, innerHeight));
      game.aim({ x: x * metersPerPixel, y: -y * metersPerPixel });
    },
    end(completed) {
      if (!completed) game.aim({ x: 0, y: 0 });
      game.release();
    },
  });

  return {
    update(seconds) {
      view.update(seconds);
      game.update(seconds);
      hud.show(banked + game.score, `Level ${level + 1} of ${levels.length}\n${game.level.name}`, hint());
    },
    draw() {
      view.drawAim();
      renderer.render(stage);
    },
    state: () => ({ level, phase: game.phase, score: game.score, shots: game.shots, arcEnd: game.arc().at(-1) }),
  };
});
