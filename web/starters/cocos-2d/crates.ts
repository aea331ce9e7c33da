// Crates fall on a floor. Put this script in a project's assets, and its component on an empty node in a canvas.
import {
  _decorator,
  BoxCollider2D,
  Component,
  Contact2DType,
  game,
  instantiate,
  Node,
  Prefab,
  RigidBody2D,
  Size,
} from "cc";
import { useTumble } from "tumble-physics/cocos-2d";

game.onPostProjectInitDelegate.add(useTumble);

@_decorator.ccclass("Crates")
export class Crates extends Component {
  /** What a crate looks like: a square of 40 pixels. */
  @_decorator.property(Prefab)
  look: Prefab | null = null;

  readonly landed = new Set<Node>();

  override start(): void {
    const floor = new Node("floor");
    floor.setPosition(0, -200);
    floor.addComponent(BoxCollider2D).size = new Size(2000, 20);
    this.node.addChild(floor);
    for (let index = 0; index < 10; index++) {
      const crate = this.look ? instantiate(this.look) : new Node("crate");
      crate.setPosition(30 * Math.sin(index), 50 * index);
      crate.addComponent(RigidBody2D).enabledContactListener = true;
      const collider = crate.addComponent(BoxCollider2D);
      collider.size = new Size(40, 40);
      collider.on(Contact2DType.BEGIN_CONTACT, () => this.landed.add(crate));
      this.node.addChild(crate);
    }
  }
}
