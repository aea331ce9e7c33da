// What outlasts a round: the renderer, the light, the scenery and the camera.
import * as three from "three";
import type { Vec } from "tumble-physics/3d";
import { makeScenery } from "./art.js";

const shadowReach = 32;
const toSun = new three.Vector3(-24, 44, 30);

export class Stage {
  readonly scene = new three.Scene();
  readonly camera = new three.PerspectiveCamera(60, 1, 0.15, 600);
  private readonly renderer: three.WebGLRenderer;
  private readonly sun = new three.DirectionalLight(0xfff1d6, 2.1);

  constructor(canvas: HTMLCanvasElement) {
    // The sky is the page's background.
    this.renderer = new three.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    const { scene, sun, camera } = this;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = 0.06;
    Object.assign(sun.shadow.camera, {
      left: -shadowReach,
      right: shadowReach,
      top: shadowReach,
      bottom: -shadowReach,
    });
    scene.fog = new three.Fog(0xd5eef7, 50, 420);
    scene.add(new three.HemisphereLight(0xdff0ff, 0xb8bc90, 1.9), sun, sun.target, camera, ...makeScenery());
    this.fit();
    addEventListener("resize", () => this.fit());
  }

  /** Where a place in the world is in the window, unless it is behind the camera. */
  toWindow(place: Vec): { x: number; y: number } | undefined {
    const { x, y, z } = new three.Vector3().copy(place).project(this.camera);
    return z < 1 ? { x: ((1 + x) / 2) * innerWidth, y: ((1 - y) / 2) * innerHeight } : undefined;
  }

  /** A `zoom` above 1 narrows the view. */
  draw(zoom: number): void {
    const { camera, sun } = this;
    camera.zoom = zoom;
    camera.updateProjectionMatrix();
    // The shadows cover what lies ahead. Moving them in strides keeps their edges from crawling.
    const ahead = camera.getWorldDirection(sun.target.position).multiplyScalar(shadowReach / 2);
    ahead.add(camera.position).setY(0).divideScalar(8).round().multiplyScalar(8);
    sun.position.addVectors(ahead, toSun);
    this.renderer.render(this.scene, camera);
  }

  private fit(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.fov = this.camera.aspect < 1 ? 78 : 55;
  }
}
