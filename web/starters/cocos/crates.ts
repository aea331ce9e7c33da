// Crates fall on a floor. Put this script in a project's assets, and its component on an empty node.
import { _decorator, BoxCollider, Component, game, instantiate, Node, Prefab, RigidBody, Vec3 } from "cc";
import { useTumble } from "tumble-physics/cocos";

game.onPostProjectInitDelegate.add(() => useTumble());

@_decorator.ccclass("Crates")
export class Crates extends Component {
  /** What a crate looks like: a cube of 1 m. */
  @_decorator.property(Prefab)
  look: Prefab | null = null;

  readonly landed = new Set<Node>();

  override start(): void {
    const floor = this.addComponent(BoxCollider);
    Object.assign(floor ?? {}, { size: new Vec3(30, 1, 30), center: new Vec3(0, -0.5, 0) });
    for (let index = 0; index < 10; index++) {
      const crate = this.look ? instantiate(this.look) : new Node("crate");
      crate.setPosition(Math.sin(index), 1 + 1.2 * index, Math.cos(index));
      crate.addComponent(RigidBody);
      crate.addComponent(BoxCollider).on("onCollisionEnter", () => this.landed.add(crate));
      this.node.addChild(crate);
    }
  }
}
