// Phaser on Tumble, stepped by hand. Gravity is 500 pixels a second squared.
import Phaser from "phaser";
import { init, Shape, tumblePhysics } from "tumble-physics/phaser";

import { check, runChecks, throws } from "./checks.js";

let scene: Phaser.Scene;
let time = 0;

function run(seconds: number, each?: () => void, hertz = 60) {
  for (let frame = 0; frame < Math.round(hertz * seconds); frame++) {
    each?.();
    scene.game.step((time += 1000 / hertz), 1000 / hertz + 1e-6);
  }
}

const add = () => scene.tumble.add;
const floor = () => add().existing(scene.add.rectangle(400, 510, 2000, 20), { type: "static" });

/** Tiles of 32 pixels. The second is a slope that rises to the right. */
function layerOf(data: number[][]) {
  const map = scene.make.tilemap({ data, tileWidth: 32, tileHeight: 32 });
  const tileset = map.addTilesetImage("tiles") as Phaser.Tilemaps.Tileset;
  tileset.tileData = {
    1: {
      objectgroup: {
        objects: [
          {
            x: 0,
            y: 32,
            polygon: [
              { x: 0, y: 0 },
              { x: 32, y: -32 },
              { x: 32, y: 0 },
            ],
          },
        ],
      },
    },
  };
  return (map.createLayer(0, tileset, 100, 200) as Phaser.Tilemaps.TilemapLayer).setCollision([0, 1]);
}

const heightAt = (x: number) => scene.tumble.world.castRay({ origin: { x, y: 0 }, direction: { x: 0, y: 1 } })?.point.y;

for (const hertz of [30, 60, 144]) {
  check(
    `objects rest on their frames, whatever their origin and scale, at ${hertz} Hz`,
    0.3,
    () => {
      floor();
      const objects = [
        add().sprite(100, 300, "crate"),
        add().existing(scene.add.image(200, 300, "crate").setOrigin(0, 1).setScale(2)),
        add().existing(scene.add.circle(400, 300, 25)),
        add().image(500, 300, "crate", undefined, { shape: "capsule" }),
        add()
          .image(600, 300, "crate", undefined, { shape: Shape.ball(30) })
          .setScale(0.5),
        add().existing(scene.add.container(700, 300).setSize(60, 10)),
      ];
      run(3, undefined, hertz);
      return objects.map(({ y }) => y);
    },
    [490, 500, 475, 490, 485, 495],
  );
}

check(
  "a moved object takes its body along, and a kinematic one carries",
  1,
  () => {
    const lift = add().existing(scene.add.rectangle(100, 400, 200, 20), {
      type: "kinematic",
      collider: { friction: 1 },
    });
    const [rider, thrown] = [
      add().sprite(100, 380, "crate"),
      add().sprite(500, 0, "crate", undefined, { gravityScale: 0, velocity: { x: 0, y: 60 } }),
    ];
    run(1, () => lift.setPosition(lift.x + 0.5, lift.y - 1));
    thrown.setX(700).setAngle(90);
    run(1);
    return [lift.x, lift.y, Math.round(rider.x / 10), rider.y, thrown.x, thrown.tumble.position.y, thrown.angle];
  },
  [130, 340, 13, 320, 700, 120, 90],
);

check(
  "tiles have their shapes, flipped too, and follow edits",
  0.01,
  () => {
    const layer = layerOf([[0, 1, 1, -1, 2]]);
    (layer.getTileAt(2, 0) as Phaser.Tilemaps.Tile).flipX = true;
    const tiles = add().tilemapLayer(layer);
    const before = [110, 140, 172, 200, 240].map(heightAt);
    layer.removeTileAt(0, 0);
    layer.putTileAt(0, 3, 0);
    tiles.refresh(0, 0, 4, 1);
    const after = [110, 200].map(heightAt);
    layer.destroy();
    return [...before, ...after, heightAt(140)];
  },
  [200, 224, 208, undefined, undefined, undefined, 200, undefined],
);

check(
  "a box slides over tiles' seams, jumps through a one-way tile, and is told which it lands on",
  0.5,
  () => {
    const layer = layerOf(
      [[-1, 0], [], [], Array<number>(40).fill(0)].map((row) => Object.assign(Array<number>(40).fill(-1), row)),
    );
    layer.getTileAt(1, 0)?.setCollision(false, false, true, false);
    add().tilemapLayer(layer, { friction: 0 });
    const slider = add().sprite(300, 286, "crate", undefined, { velocity: { x: 300, y: 0 } });
    const jumper = add().existing(scene.add.rectangle(148, 280, 10, 10), { velocity: { x: 0, y: -350 } });
    const met: number[] = [];
    add().collider(jumper, layer, (_, tile: Phaser.Tilemaps.Tile, { normal }) => met.push(tile.x, tile.y, normal.y));
    run(2);
    return [slider.tumble.velocity.x, jumper.y, ...met];
  },
  [300, 195, 1, 0, 1],
);

check(
  "callbacks get their parties in order, and may destroy them",
  0,
  () => {
    const [ground, crates, log] = [floor(), scene.add.group(), [] as string[]];
    const coin = add().existing(scene.add.zone(150, 400, 300, 10), { type: "static", collider: { sensor: true } });
    add().overlap(crates, coin, (crate: Phaser.GameObjects.Sprite, taken: Phaser.GameObjects.Zone) => {
      log.push(`coin ${crate.name}`);
      taken.destroy();
    });
    add().collider([ground], crates, (first, crate: Phaser.GameObjects.Sprite, { normal }) => {
      log.push(`${first === ground} ${crate.name} ${Math.round(normal.y)}`);
      crate.destroy();
    });
    add().collider(crates, ground, () => log.push("stopped"))();
    for (const [name, x] of [
      ["a", 100],
      ["b", 200],
    ] as const)
      crates.add(add().sprite(x, 300, "crate").setName(name));
    run(2);
    return [...log, scene.tumble.world.bodies().length];
  },
  ["coin a", "true a -1", "true b -1", 1],
);

check(
  "walls keep things in, and debug drawing shows them",
  0.5,
  () => {
    add().bounds();
    const ball = add().existing(scene.add.circle(400, 300, 10), {
      velocity: { x: 30000, y: 0 },
      collider: { friction: 0 },
    });
    scene.tumble.debug = true;
    run(3);
    const { data } = (scene.game.context as CanvasRenderingContext2D).getImageData(775, 575, 25, 25);
    return [ball.x, ball.y, data.some((value, at) => at % 4 === 2 && value > 100)];
  },
  [790, 590, true],
);

check(
  "a paused scene stands still, and a restarted one has a new world",
  0,
  () => {
    const [{ world }, crate] = [scene.tumble, add().sprite(0, 0, "crate")];
    scene.sys.pause();
    run(1);
    const { y } = crate;
    scene.sys.resume();
    scene.scene.restart();
    run(0.1);
    return [y, world.disposed, scene.tumble.world.bodies().length];
  },
  [0, true, 0],
);

check(
  "what cannot have a body throws, and leaves none",
  0,
  () => {
    const [inner, crate] = [scene.add.image(0, 0, "crate"), add().sprite(0, 0, "crate")];
    scene.add.container(5, 5, [inner]);
    return [
      throws("Container", () => add().existing(inner)),
      throws("already", () => add().existing(crate)),
      throws("friction", () => add().sprite(0, 0, "crate", undefined, { collider: { friction: -1 } })),
      scene.tumble.world.bodies().length,
      scene.children.length,
    ];
  },
  [true, true, true, 1, 2],
);

for (const hertz of [24, 50, 60, 75, 144, 165]) {
  check(
    `a rider stays put on a platform that the game moves at ${hertz} Hz`,
    0.2,
    () => {
      const lift = add().existing(scene.add.rectangle(200, 300, 400, 20), { type: "kinematic" });
      const rider = add().sprite(200, 280, "crate");
      const move = () => lift.setPosition(lift.x + 100 / hertz, lift.y - 80 / hertz);
      run(2, move, hertz);
      const offset = () => rider.tumble.position.x - lift.tumble.position.x;
      const before = offset();
      let partings = 0;
      add().colliderEnd(rider, lift, () => partings++);
      run(3, move, hertz);
      const during = [offset() - before, partings];
      run(0.5, undefined, hertz);
      return [...during, lift.x, lift.tumble.position.x, lift.tumble.position.y, lift.tumble.velocity.x];
    },
    [0, 0, 700, 700, -100, 0],
  );
}

check(
  "what the game sets of an object leaves the rest of its motion alone",
  4,
  () => {
    const flying = { gravityScale: 0, velocity: { x: 120, y: 0 } };
    const [wrapped, nudged] = [add().sprite(100.1, 0, "crate", 0, flying), add().sprite(100, 50, "crate", 0, flying)];
    const turned = add().sprite(100, 100, "crate", 0, { ...flying, type: "kinematic" });
    const bystander = add().sprite(200, 200, "crate", 0, { gravityScale: 0 });
    const placed = add().sprite(100, 200, "crate", 0, { type: "kinematic" }).setX(400);
    const atOnce = placed.tumble.position.x;
    run(2, () => {
      wrapped.x = Phaser.Math.Wrap(wrapped.x, -20.3, 820);
      nudged.x += 0.5;
      turned.angle += 0.5;
    });
    return [wrapped.x, nudged.x, turned.x, turned.tumble.angle * 57.3, bystander.x, atOnce];
  },
  [340, 400, 340, 60, 200, 400],
);

check(
  "an object that is put back and stopped stays just where it was put",
  1e-6,
  () => {
    const hero = add().sprite(100, 100, "crate", 0, { gravityScale: 0, velocity: { x: 300, y: 200 } });
    run(0.5);
    hero.setPosition(100, 100).tumble.velocity = { x: 0, y: 0 };
    run(0.1);
    return [hero.x, hero.y];
  },
  [100, 100],
);

check(
  "a shape follows its object's origin and size, and a container that takes the object later throws",
  0.3,
  () => {
    floor();
    const moved = add().sprite(100, 400, "crate").setOrigin(0.5, 1);
    const grown = add().existing(scene.add.rectangle(200, 300, 40, 40));
    grown.setSize(40, 120);
    run(3);
    scene.add.container(0, 0, [moved]);
    return [moved.y, grown.y, throws("Container", () => run(0.1))];
  },
  [500, 440, true],
);

check(
  "a group hears of the end of a member that is destroyed, and may be destroyed itself",
  0,
  () => {
    const zone = add().existing(scene.add.zone(100, 100, 200, 200), { type: "static", collider: { sensor: true } });
    const member = add().sprite(100, 100, "crate");
    const group = scene.add.group([member]);
    const heard: boolean[] = [];
    add().overlapEnd(group, zone, (left) => heard.push(left === member));
    run(0.1);
    member.destroy();
    run(0.1);
    group.destroy();
    add().sprite(100, 100, "crate");
    run(1);
    return heard;
  },
  [true],
);

export default async function () {
  await init();
  scene = await new Promise((resolve) => {
    const create = function (this: Phaser.Scene) {
      resolve(this);
    };
    const physics = tumblePhysics({ gravity: { x: 0, y: 500 } });
    new Phaser.Game({
      type: Phaser.CANVAS,
      width: 800,
      height: 600,
      banner: false,
      audio: { noAudio: true },
      physics,
      scene: { create },
    });
  });
  await new Promise((resolve) => setTimeout(resolve));
  scene.game.loop.stop();
  scene.textures.createCanvas("crate", 40, 20);
  scene.textures.createCanvas("tiles", 96, 32);
  return runChecks(() => {
    scene.scene.restart();
    run(1 / 60);
  });
}
