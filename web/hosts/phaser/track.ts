// One coordinate of an object and its body. The game may set some and leave the others to the world.
import Phaser from "phaser";

export class Track {
  /** The object's, as the frame began. */
  start: number;
  /** The body follows the object, and not the other way round. */
  led = false;
  /** How far the body was past the object before a teleport in this frame. */
  ahead = 0;
  /** The speed that it last gave the body. */
  private given = 0;
  private arrived = false;

  constructor(
    /** The object's, when the two last agreed. */
    public shown: number,
    private readonly isAngle = false,
  ) {
    this.start = shown;
  }

  /** By more than the rounding of a game's arithmetic, such as a wrap around the screen. */
  differs(value: number): boolean {
    return !(Math.abs(value - this.shown) < 1e-9);
  }

  /** Where a teleport puts the body. */
  place(value: number, own: number): number {
    if (!this.differs(value)) return own;
    this.ahead += this.gap(this.shown, own);
    return (this.shown = this.start = value);
  }

  /** An object is drawn up to a step's `travel` behind its body, and a teleport must not cost the body that lead. */
  regain(own: number, travel: number): number {
    const ahead = Math.abs(this.gap(this.shown, own)) < 1e-5 ? this.ahead : 0;
    this.ahead = 0;
    return own + Phaser.Math.Clamp(ahead, Math.min(travel, 0), Math.max(travel, 0));
  }

  lead(value: number): void {
    if (!this.differs(value)) return;
    [this.shown, this.led, this.arrived] = [value, true, false];
  }

  release(): void {
    this.led = false;
  }

  /** What takes the body to where the object was at a `share` of the frame, since steps do not end with frames. */
  speed(own: number, speed: number, share: number, seconds: number): number {
    if (!this.led) return speed;
    const stands = this.start === this.shown;
    // A speed that the game has set is its own.
    if (stands && (this.arrived || speed !== this.given)) {
      this.led = false;
      return speed === this.given ? 0 : speed;
    }
    this.arrived = stands;
    return (this.given = Math.fround(this.gap(own, this.start + share * this.gap(this.start, this.shown)) / seconds));
  }

  private gap(from: number, to: number): number {
    return this.isAngle ? Phaser.Math.Angle.Wrap(to - from) : to - from;
  }
}
