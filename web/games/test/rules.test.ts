// The rules of the games, with no page: each can be played to its end.
import { init } from "tumble-physics/2d";
import { init as init3d, Shape } from "tumble-physics/3d";
import { add, distance, rotationFromAxisAngle, subtract } from "tumble-physics/3d/math";
import { beforeAll, describe, expect, test } from "vitest";
import { chase } from "../archery/chase.js";
import { ArcheryGame, eyeHeight, type Intent } from "../archery/game.js";
import { hint } from "../archery/hints.js";
import { fence, orchardZ, roadX, vec } from "../archery/layout.js";
import { at, seeded } from "../common/numbers.js";
import { FruitGame, jar } from "../fruit/game.js";
import { field, sling, SlingshotGame } from "../slingshot/game.js";
import { type Level, levels, type Plan } from "../slingshot/levels.js";
import { SpringGame } from "../spring/game.js";
import { levels as springs } from "../spring/levels.js";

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
      while (game.phase === "flying" || game.phase === "settling") tick();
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

  const imp = (x: number, foot: number): Plan => ({ material: "imp", x, y: foot + 0.48, width: 0.96, height: 0.96 });
  const pillar: Plan = { material: "stone", x: 12, y: 3, width: 0.4, height: 6 };

  function run(game: SlingshotGame, seconds: number): void {
    for (let time = 0; time < seconds; time += frame) {
      game.world.advance(frame);
      game.update(frame);
    }
  }

  test("a tower that leans slowly after the last stone still wins", () => {
    const game = new SlingshotGame({ name: "", shots: 1, pieces: [pillar, imp(16, 0)] });
    const { body } = at([...game.pieces], 0);
    // Just past its balance, on one corner.
    const lean = Math.atan(0.4 / 6) + 0.006;
    body.pose = { position: { x: 12, y: 3 * Math.cos(lean) + 0.2 * Math.sin(lean) }, rotation: -lean };
    body.angularVelocity = -0.02;
    body.velocity = { x: 0.06, y: 0 };
    game.aim({ x: sling.maxPull, y: 0 });
    game.release();
    run(game, 1);
    expect([game.phase, game.imps]).toEqual(["settling", 1]);
    run(game, 10);
    expect(game.phase).toBe("won");
    game.world.dispose();
  });

  test.each([field.left - 0.5, field.right + 0.5])("an imp that rests out of sight at %d is gone", (x) => {
    expect(playLevel({ name: "", shots: 1, pieces: [imp(x, 0)] }, []).phase).toBe("won");
  });

  test("an imp that comes down from a roof is out, however softly", () => {
    const game = new SlingshotGame({ name: "", shots: 1, pieces: [imp(12, 2.06)] });
    at([...game.pieces], 0).body.linearDamping = 8;
    run(game, 5);
    expect(game.phase).toBe("won");
    game.world.dispose();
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

  test.each([0, 0.4, 0.8, 1.2, 1.6, 2])("an arrow aimed where a swinging apple will be hits it, %d s on", (delay) => {
    for (const index of [4, 5]) {
      // A twin of the round shows where the apple will be.
      const [game, twin] = [new ArcheryGame(), new ArcheryGame()];
      // This apple would be in the way.
      Object.assign(at(game.apples, 2), { shot: true }).body.enabled = false;
      for (const each of [game, twin]) run(each, 1 + delay, { drawing: true });
      const eye = add(game.archer.position, vec(0, eyeHeight, 0));
      const { body } = at(twin.apples, index);
      run(twin, distance(body.position, eye) / 48 - frame / 2);
      const { x, y, z } = subtract(body.position, eye);
      game.look(Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z)));
      run(game, 1);
      expect(at(game.apples, index).shot).toBe(true);
      for (const each of [game, twin]) each.world.dispose();
    }
  });

  test.each([1, -1])("a car that brakes on the ramp's lip gets away with the throttle at %d", (forward) => {
    for (let brakeAt = -37; brakeAt > -40; brakeAt -= 0.25) {
      const game = seated();
      const { body, vehicle } = game.car;
      body.pose = { position: vec(roadX, 0.85, -25), rotation: rotationFromAxisAngle(vec(0, 1, 0), Math.PI) };
      while (body.position.z > brakeAt) run(game, frame, { forward: Number(vehicle.speed < 5) });
      while (vehicle.speed > 1.1) run(game, frame, { forward: -1 });
      run(game, 2, { jumping: true });
      const stopped = body.position;
      let farthest = 0;
      game.world.on("afterStep", () => (farthest = Math.max(farthest, distance(body.position, stopped))));
      run(game, 5, { forward });
      // In reverse it may be set down before the ramp, and back up to it.
      if (forward < 0) run(game, 3, { forward: 1 });
      expect(farthest).toBeGreaterThan(6);
      game.world.dispose();
    }
  });

  test("a car that pushes at the fence is left there", () => {
    const game = seated();
    const { body } = game.car;
    body.pose = { position: vec(30, 0.85, fence.north + 2), rotation: rotationFromAxisAngle(vec(0, 1, 0), Math.PI) };
    let farthest = 0;
    game.world.on("afterStep", () => (farthest = Math.max(farthest, body.position.z - fence.north)));
    run(game, 8, { forward: 1 });
    expect(farthest).toBeLessThan(2.2);
    game.world.dispose();
  });

  test("no tree hides the car from the camera, wherever it stops in the orchard", () => {
    const game = seated();
    const { world, car } = game;
    const random = seeded(2);
    let camera = vec(0, 2, 0);
    for (let stop = 0; stop < 200; stop++) {
      const position = vec(roadX + 24 * (random() - 0.5), 0.85, orchardZ - 30 * random());
      car.body.pose = { position, rotation: rotationFromAxisAngle(vec(0, 1, 0), 7 * random()) };
      if (world.overlapShape(Shape.ball(0.8), { position }, { mask: game.sceneryLayer }).length > 0) continue;
      for (let tick = 0; tick < 30; tick++) {
        camera = chase(game, camera, 0.05);
        const roof = add(position, vec(0, 0.8, 0));
        const ray = { origin: roof, direction: subtract(camera, roof), maxDistance: distance(roof, camera) };
        expect(world.castRay(ray, { mask: game.sceneryLayer })).toBeNull();
      }
    }
    world.dispose();
  });

  test("the hints state the goal until an apple is shot, and tell of the orchard only while it has apples", () => {
    const game = new ArcheryGame();
    game.arrowsLoosed = 3;
    expect(hint(game, "touch")).toContain("Shoot all 12 apples");
    for (const apple of game.apples) apple.shot = apple.body.position.z > orchardZ;
    expect(hint(game, "touch")).toContain("orchard");
    for (const apple of game.apples) apple.shot = !apple.shot;
    expect(hint(game, "touch")).toBe("");
    game.archer.position = vec(roadX, 1, orchardZ - 5);
    expect(hint(game, "touch")).toContain("where you started");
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
    let [highest, farthest] = [0, 0];
    game.world.on("afterStep", () => {
      highest = Math.max(highest, body.position.y);
      farthest = Math.min(farthest, body.position.z);
    });
    run(game, 12, { forward: 1 });
    expect(highest).toBeGreaterThan(2);
    expect(game.crates.at(-1)?.position.y).toBeLessThan(2);
    expect(farthest).toBeGreaterThan(fence.north);
    expect(farthest).toBeLessThan(fence.north + 10);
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

describe("the spring", () => {
  /** Each stroke is x, y, x, y and so on. */
  function play(level: number, ...strokes: number[][]): SpringGame {
    const game = new SpringGame(at(springs, level));
    for (const stroke of strokes) {
      const point = (index: number) => ({ x: at(stroke, index), y: at(stroke, index + 1) });
      for (let index = 2; index < stroke.length; index += 2) game.dig(point(index - 2), point(index));
    }
    for (let step = 0; step < 1500 && game.phase === "digging"; step++) game.update(frame);
    return game;
  }

  test("each level can be won with three stars", () => {
    const games = [
      play(0, [3, 5.2, 3, -0.2]),
      play(1, [1.4, 5.2, 2, 3.9, 2.8, 2.6, 3.2, 1.2, 4.5, 0.5, 4.6, -0.2]),
      play(2, [1, 5.5, 1.3, 4.7, 2.2, 4.3, 1.7, 3.5, 1.8, 2.2, 3, 1.2, 3, -0.2], [5, 4.5, 4.2, 2.4, 3, 1.2]),
    ];
    expect(games.map(({ phase, stars }) => [phase, stars])).toEqual(springs.map(() => ["won", 3]));
  });

  test("water that misses the tub loses, and water that is left alone waits", () => {
    expect(play(1, [1.4, 5.2, 1.2, 2.5]).phase).toBe("lost");
    const idle = play(2);
    expect([idle.phase, idle.water.body.awake, idle.sand.body.awake]).toEqual(["digging", false, false]);
  });
});
