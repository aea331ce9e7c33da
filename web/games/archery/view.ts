// The moving things of one round, and the camera that follows the archer or the car.
import * as three from "three";
import type { Body, Vec } from "tumble-physics/3d";
import { Sync } from "tumble-physics/3d/sync";
import { easing } from "../common/numbers.js";
import * as art from "./art.js";
import { chase } from "./chase.js";
import { type ArcheryGame, eyeHeight, type Lodging } from "./game.js";
import { appleRadius, vec } from "./layout.js";
import type { Stage } from "./stage.js";

const mostLodgedArrows = 40;
const arrowForward = new three.Vector3(0, 0, -1);
const cordForward = new three.Vector3(0, 0, 1);

const pointing = (direction: Vec): three.Quaternion =>
  new three.Quaternion().setFromUnitVectors(arrowForward, new three.Vector3().copy(direction).normalize());

function stretch(cord: three.Object3D, from: Vec, to: Vec, thickness: number): void {
  const span = new three.Vector3().subVectors(to, from);
  cord.position.copy(from);
  cord.scale.set(thickness, thickness, span.length());
  cord.quaternion.setFromUnitVectors(cordForward, span.normalize());
}

export class RangeView {
  private readonly sync: Sync<three.Object3D>;
  private readonly things = new three.Group();
  private readonly bow = new three.Group();
  private readonly nocked = art.arrow.clone();
  private readonly strings = [art.cord.clone(), art.cord.clone()];
  private readonly lodged: { body: Body; mesh: three.Object3D }[] = [];
  private readonly apples;
  private zoom = 1;

  constructor(
    private readonly game: ArcheryGame,
    private readonly stage: Stage,
  ) {
    const { world, car } = game;
    this.sync = new Sync<three.Object3D>(world, { onRelease: (mesh) => mesh.removeFromParent() });
    stage.scene.add(this.things);
    stage.camera.add(this.bow.add(art.bow.clone(), this.nocked, ...this.strings));
    this.nocked.castShadow = false;

    for (const crate of game.crates) this.sync.follow(crate, this.copy(art.crate));
    this.apples = game.apples.map((apple) => ({
      apple,
      mesh: this.sync.follow(apple.body, this.copy(art.apple)),
      marker: this.copy(art.marker),
      rope: apple.rope && this.copy(art.cord),
    }));
    this.sync.follow(car.body, this.copy(art.pickup));
    for (let wheel = 0; wheel < car.vehicle.wheelCount; wheel++)
      this.sync.followWheel(car.vehicle, wheel, this.copy(art.wheel));

    world.on("arrowLoosed", (arrow) => {
      const mesh = this.copy(art.arrow);
      // Thicker than life, to be seen from afar.
      mesh.scale.set(2.2, 2.2, 1);
      this.sync.follow(arrow, mesh, { turns: false });
    });
    world.on("arrowSpent", (arrow, lodging) => {
      const [mesh] = this.sync.visualsOf(arrow);
      if (mesh && lodging) this.lodge(mesh, lodging);
    });
  }

  /** Takes its things off the stage. Their geometry is shared, and stays. */
  remove(): void {
    this.things.removeFromParent();
    this.bow.removeFromParent();
  }

  /** Advances the world, with the meshes and the camera in step. */
  update(seconds: number): void {
    const { game } = this;
    const { camera } = this.stage;
    this.sync.advance(seconds);
    this.zoom += (1 + 0.45 * game.draw - this.zoom) * easing(10, seconds);
    if (game.driving) {
      const { position } = game.car.body.interpolatedPose;
      camera.position.copy(chase(game, camera.position, seconds));
      camera.lookAt(position.x, position.y + 0.2 * camera.position.distanceTo(position), position.z);
    } else {
      camera.position.copy(game.archer.interpolatedPose.position).y += eyeHeight;
      camera.rotation.set(game.pitch, game.yaw, 0, "YXZ");
    }
    camera.updateMatrixWorld();
  }

  draw(): void {
    const { game, stage } = this;
    for (const [arrow, velocity] of game.arrows) this.sync.visualsOf(arrow)[0]?.quaternion.copy(pointing(velocity));
    for (const { apple, mesh, marker, rope } of this.apples) {
      const size = 0.1 + 0.012 * mesh.position.distanceTo(stage.camera.position);
      marker.visible = !apple.shot;
      marker.scale.setScalar(size);
      marker.rotation.y = 2 * game.seconds;
      marker.position.copy(mesh.position).y += appleRadius + size * (1 + 0.2 * Math.sin(4 * game.seconds));
      if (rope && apple.rope?.valid) stretch(rope, apple.rope.poseA.position, mesh.position, 0.03);
      else rope?.removeFromParent();
    }
    this.poseBow();
    stage.draw(this.zoom);
  }

  private copy(model: three.Object3D): three.Object3D {
    const copy = model.clone();
    this.things.add(copy);
    return copy;
  }

  /** Leaves an arrow stuck in a body, to move with it. */
  private lodge(mesh: three.Object3D, { body, point, direction }: Lodging): void {
    const tip = new three.Vector3().copy(point).addScaledVector(direction, 0.15);
    this.sync.follow(body, mesh, { offset: body.localPoint(tip), rotation: pointing(body.localVector(direction)) });
    this.lodged.push({ body, mesh });
    for (const old of this.lodged.splice(0, this.lodged.length - mostLodgedArrows))
      this.sync.release(old.body, old.mesh);
  }

  private poseBow(): void {
    const { draw, driving } = this.game;
    const { bow, nocked, strings } = this;
    const side = Math.min(this.stage.camera.aspect, 1);
    bow.visible = !driving;
    // The zoom is undone, so that the bow does not grow over the target.
    bow.scale.set(0.62 / this.zoom, 0.62 / this.zoom, 0.62);
    bow.position.set(((0.42 - 0.2 * draw) * side) / this.zoom, (-0.24 + 0.1 * draw) / this.zoom, -1);
    bow.rotation.set(0.08, 0.16, -0.35 + 0.1 * draw);
    const nock = vec(-0.02, 0.03, art.bowTip.z + 0.32 * draw);
    nocked.position.set(nock.x, nock.y, nock.z - 0.86);
    strings.forEach((string, lower) => {
      stretch(string, vec(0, lower ? -art.bowTip.y : art.bowTip.y, art.bowTip.z), nock, 0.003);
    });
  }
}
