// The pointer's hold on a body, in either dimension.

interface Joint<Point> {
  readonly valid: boolean;
  readonly name: string;
  setTarget(target: Point): void;
  remove(): void;
}

interface World<Body, Point> {
  addJoint(options: { type: "target"; name: string; b: Body; anchor: Point }): Joint<Point>;
  joints(): Joint<Point>[];
}

const name = "pointer";

export class Grip<Body, Point> {
  private joint: Joint<Point> | undefined;

  constructor(private readonly world: World<Body, Point>) {}

  take(body: Body, anchor: Point): void {
    this.joint = this.world.addJoint({ type: "target", name, b: body, anchor });
  }

  move(target: Point): void {
    // The code may have removed the body, and the joint with it.
    if (this.joint?.valid) this.joint.setTarget(target);
  }

  release(): void {
    this.joint = undefined;
    this.tidy();
  }

  /** Removes every hold but the present one. A restore brings back those of the past. */
  tidy(): void {
    for (const joint of this.world.joints()) {
      if (joint !== this.joint && joint.name === name) joint.remove();
    }
  }
}
