// Crates fall on a layer of tiles, and a click throws one.
import Phaser from "phaser";
import { init, tumblePhysics } from "tumble-physics/phaser";

class Level extends Phaser.Scene {
  create(): void {
    this.make.graphics().fillStyle(0xe8a35c).fillRect(1, 1, 38, 38).generateTexture("block", 40, 40);

    const steps = Array.from({ length: 4 }, (_, row) =>
      Array.from({ length: 20 }, (_, column) => (Math.abs(column - 9.5) > 8 - 3 * row ? 0 : -1)),
    );
    const map = this.make.tilemap({ data: steps, tileWidth: 40, tileHeight: 40 });
    const layer = map.createLayer(0, map.addTilesetImage("block") ?? [], 0, 440);
    this.tumble.add.tilemapLayer(layer.setCollision(0));
    this.tumble.add.bounds();

    const crates = this.add.group();
    for (let index = 0; index < 10; index++) {
      const crate = this.tumble.add.sprite(130 + 60 * index, 40 + 20 * index, "block", undefined, { mass: 1 });
      crate.setInteractive().on("pointerdown", () => crate.tumble.applyImpulse({ x: 0, y: -400 }));
      crates.add(crate);
    }
    const landed = new Set<unknown>();
    this.tumble.add.collider(crates, [layer, crates], (crate) => (document.title = `${landed.add(crate).size} landed`));
  }
}

await init();
new Phaser.Game({ width: 800, height: 600, physics: tumblePhysics({ debug: true }), scene: Level });
