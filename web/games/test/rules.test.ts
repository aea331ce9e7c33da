// The rules of the games, with no page: each can be played to its end.
import { init } from "tumble-physics/2d";
import { init as init3d } from "tumble-physics/3d";
import { add, rotationFromAxisAngle, subtract } from "tumble-physics/3d/math";
import { beforeAll, describe, expect, test } from "vitest";
import { ArcheryGame, eyeHeight, type Intent } from "../archery/game.js";
import { fence, roadX, vec } from "../archery/layout.js";
import { at, seeded } from "../common/numbers.js";
import { FruitGame, jar } from "../fruit/game.js";
import { sling, SlingshotGame } from "../slingshot/game.js";
import { type Level, levels } from "../slingshot/levels.js";

const frame = 1 / 60;

beforeAll(() => Promise.all([init(), init3d()]));

test("careless drops fill the jar, and no fruit is lost or made on the way", () => {
  const random = seeded(1);
  const game = new FruitGame(random);
  // Two of a kind make one of the next, so a kind is worth two to its power in cherries.
  let cherries = 0;
  while (!game.over && game.drops < 1000) {
    game.handX = (random() - 0.5) * 2 * jar.width;
    cherries += 2 ** game.held;
    game.drop();
    for (let tenth = 0; tenth < 8; tenth++) game.update(0.1);
  }
  expect(game.over).toBe(true);
  const fruits = [...game.fruits];
  expect(fruits.reduce((sum, { kind }) => sum + 2 ** kind, 0)).toBe(cherries);
  expect(Math.max(...fruits.map(({ body }) => body.bounds.max.y))).toBeGreaterThan(jar.height);
  expect(Math.max(...fruits.map(({ body }) => Math.abs(body.position.x)))).toBeLessThan(jar.width / 2);
  expect(game.canDrop).toBe(false);
  game.world.dispose();
});

describe("the slingshot", () => {
  /** The angle of a shot in degrees, and its share of the full pull. */
  type Shot = [degrees: number, power: number];

  function playLevel(level: Level, shots: Shot[], idleSeconds = 1) {
    const game = new SlingshotGame(level);
    const tick = (): void => {
      game.world.advance(frame);
      game.update(frame);
    };
    for (let time = 0; time < idleSeconds; time += frame) tick();
    for (const [degrees, power] of shots) {
      const [angle, pull] = [(degrees * Math.PI) / 180, -power * sling.maxPull];
      game.aim({ x: pull * Math.cos(angle), y: pull * Math.sin(angle) });
      game.release();
      while (game.phase === "flying") tick();
    }
    const { phase, score, imps } = game;
    const moved = Math.max(
      ...[...game.pieces].map(({ body, plan }) => Math.hypot(body.position.x - plan.x, body.position.y - plan.y)),
    );
    game.world.dispose();
    return { phase, score, imps, moved, shotsLeft: game.shots };
  }

  test.each(levels)("$name stands by itself", (level) => {
    const { score, moved } = playLevel(level, [], 10);
    expect(score).toBe(0);
    expect(moved).toBeLessThan(0.05);
  });

  test.each(levels)("$name can be won", (level) => {
    const flat = [3, 7, 11, 15, 19, 23].map((degrees): Shot => [degrees, 1]);
    const choices: Shot[] = [...flat, [40, 0.7], [45, 0.74], [55, 0.76]];
    /** Tries the most promising shots first. */
    function canWin(shots: Shot[]): boolean {
      const tried = choices.map((shot) => ({ shot, ...playLevel(level, [...shots, shot]) }));
      if (tried.some(({ phase }) => phase === "won")) return true;
      const best = tried.filter(({ phase }) => phase !== "lost").sort((a, b) => a.imps - b.imps || b.score - a.score);
      return best.slice(0, 2).some(({ shot }) => canWin([...shots, shot]));
    }
    expect(canWin([])).toBe(true);
  });

  test("a slight pull costs no stone, and missing with all of them loses", () => {
    const level = at(levels, 0);
    expect(playLevel(level, [[10, 0.1]])).toMatchObject({ phase: "aiming", shotsLeft: level.shots });
    const backwards = Array.from({ length: level.shots }, (): Shot => [170, 1]);
    expect(playLevel(level, backwards)).toMatchObject({ phase: "lost", score: 0 });
  });
});

describe("the archery range", () => {
  function run(game: ArcheryGame, seconds: number, intent: Partial<Intent> = {}): void {
    for (let time = 0; time < seconds; time += frame) {
      game.update(frame, { forward: 0, right: 0, drawing: false, jumping: false, ...intent });
      game.world.advance(frame);
    }
  }

  function seated(): ArcheryGame {
    const game = new ArcheryGame();
    game.archer.position = add(game.car.body.position, vec(-3, 0.1, 0));
    game.useCar();
    expect(game.driving).toBe(true);
    return game;
  }

  test("one arrow at full draw takes each apple, which ends the round", () => {
    const game = new ArcheryGame();
    let endings = 0;
    game.world.on("rangeCleared", () => endings++);
    for (const apple of game.apples) {
      game.archer.position = vec(apple.body.position.x, 0.92, apple.body.position.z + 6);
      run(game, 0.7, { drawing: true });
      const ahead = apple.rope ? 6 / 48 : 0;
      const { x, y, z } = subtract(apple.body.position, add(game.archer.position, vec(0, eyeHeight, 0)));
      game.yaw = Math.atan2(-x - ahead * apple.body.velocity.x, -z);
      game.pitch = Math.atan2(y, Math.hypot(x, z));
      run(game, 0.5);
      expect(apple.shot).toBe(true);
    }
    expect([game.applesLeft, game.arrowsLoosed, game.arrows.size, endings]).toEqual([0, game.apples.length, 0, 1]);
    game.world.dispose();
  });

  test("the apples on ropes still swing after two minutes", () => {
    const game = new ArcheryGame();
    run(game, 120);
    const speeds: number[] = [];
    game.world.on("afterStep", () =>
      speeds.push(Math.min(...game.apples.filter(({ rope }) => rope).map(({ body }) => Math.abs(body.velocity.x)))),
    );
    run(game, 4);
    expect(Math.max(...speeds)).toBeGreaterThan(0.5);
    game.world.dispose();
  });

  test("the car takes the ramp, scatters the crates and is held by the fence", () => {
    const game = seated();
    const { body } = game.car;
    body.pose = { position: vec(roadX, 0.85, -5), rotation: rotationFromAxisAngle(vec(0, 1, 0), Math.PI) };
    let highest = 0;
    game.world.on("afterStep", () => (highest = Math.max(highest, body.position.y)));
    run(game, 12, { forward: 1 });
    expect(highest).toBeGreaterThan(2);
    expect(game.crates.at(-1)?.position.y).toBeLessThan(2);
    expect(body.position.z).toBeGreaterThan(fence.north);
    expect(body.position.z).toBeLessThan(fence.north + 10);
    game.world.dispose();
  });

  test("a car on its roof is put back on its wheels, and the archer gets out onto the ground", () => {
    const game = seated();
    const { body } = game.car;
    body.pose = { position: vec(20, 1.5, 0), rotation: rotationFromAxisAngle(vec(0, 0, 1), Math.PI) };
    run(game, 5);
    expect(body.worldVector(vec(0, 1, 0)).y).toBeGreaterThan(0.99);
    game.useCar();
    run(game, 1);
    expect(game.nearCar).toBe(true);
    expect(game.archer.position.y).toBeCloseTo(0.91, 1);
    game.world.dispose();
  });
});
