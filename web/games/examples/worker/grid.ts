// A grid on the ground. A plane is drawn as a bare outline, which gives no sense of depth or speed.
import * as three from "three";

const step = 2;
const reach = 30;

export class Grid extends three.LineSegments {
  constructor() {
    // Each side of a square is a line of its own: some renderers drop a long line that passes behind the camera.
    const ends: number[] = [];
    for (let x = -reach; x < reach; x += step) {
      for (let z = -reach; z < reach; z += step) ends.push(x, 0, z, x + step, 0, z, x, 0, z, x, 0, z + step);
    }
    const geometry = new three.BufferGeometry().setAttribute("position", new three.Float32BufferAttribute(ends, 3));
    super(geometry, new three.LineBasicMaterial({ color: 0x353d52 }));
  }

  /** Moving by whole steps makes it seem endless. It lies just below what stands on the ground. */
  centerUnder(place: three.Vector3): void {
    this.position.copy(place).divideScalar(step).round().multiplyScalar(step).setY(-0.02);
  }
}
