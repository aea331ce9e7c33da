// The archery range: joins the rules, three.js and the player.
import { init, type Vec } from "tumble-physics/3d";
import { showDialog } from "../common/dialog.js";
import { element, Hud, showPoints } from "../common/hud.js";
import { play } from "../common/loop.js";
import { jingle, tone } from "../common/sound.js";
import { keepBest } from "../common/storage.js";
import { Controls } from "./controls.js";
import { ArcheryGame } from "./game.js";
import { hint } from "./hints.js";
import { Stage } from "./stage.js";
import { RangeView } from "./view.js";

export interface ArcheryState {
  score: number;
  arrowsLoosed: number;
  handbrake: boolean;
  onTarget: boolean;
  nearCar: boolean;
  driving: boolean;
  archer: Vec;
  car: Vec;
  /** Where in the window each apple is that is still to be shot and lies ahead. */
  apples: { x: number; y: number }[];
}

const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

await play<ArcheryState>(async () => {
  await init();
  const canvas = element("canvas", "");
  const stage = new Stage(canvas);
  const hud = new Hud(restart);
  let { game, view } = build();
  const controls = new Controls(canvas, () => game);

  function build(): { game: ArcheryGame; view: RangeView } {
    const game = new ArcheryGame();
    game.world.on("arrowLoosed", () => tone({ from: 330, to: 110, seconds: 0.16, wave: "triangle" }));
    game.world.on("arrowSpent", (_, lodging) => {
      if (lodging) tone({ from: 150, to: 60, seconds: 0.07 });
    });
    game.world.on("appleShot", ({ body }, points) => {
      tone({ from: 660, to: 1320, seconds: 0.2 });
      const place = stage.toWindow(body.position);
      if (place) showPoints(`+${points}`, { x: place.x, y: place.y - 40 });
    });
    game.world.on("rangeCleared", showResult);
    return { game, view: new RangeView(game, stage) };
  }

  function restart(): void {
    view.remove();
    game.world.dispose();
    ({ game, view } = build());
  }

  function showResult(timeBonus: number): void {
    const { score, apples, arrowsLoosed, seconds } = game;
    const misses = arrowsLoosed - apples.length;
    if (document.pointerLockElement) document.exitPointerLock();
    jingle(true);
    showDialog({
      title: "Every apple!",
      stars: misses <= 3 ? 3 : misses <= 10 ? 2 : 1,
      text: [
        `${arrowsLoosed} arrows in ${clock(seconds)}.`,
        `You scored ${score}, with ${timeBonus} for speed.`,
        `Your best is ${keepBest("archery", score)}.`,
      ].join("\n"),
      buttons: { "Play again": restart },
    });
  }

  return {
    update(seconds) {
      game.update(seconds, controls.takeIntent());
      view.update(seconds);
      controls.show();
      hud.show(
        game.score,
        `${game.applesLeft} of ${game.apples.length} left\n${clock(game.seconds)}`,
        hint(game, controls.device),
      );
    },
    draw: () => view.draw(),
    state() {
      const { score, arrowsLoosed, onTarget, nearCar, driving, archer, car } = game;
      const apples = game.apples.flatMap(({ body, shot }) => (shot ? [] : (stage.toWindow(body.position) ?? [])));
      const handbrake = car.vehicle.controls.handbrake > 0;
      return {
        score,
        arrowsLoosed,
        handbrake,
        onTarget,
        nearCar,
        driving,
        archer: archer.position,
        car: car.body.position,
        apples,
      };
    },
  };
});
