// Sounds made of gliding tones.
import { recall, remember } from "./storage.js";

export interface Tone {
  /** In hertz. */
  from: number;
  to?: number;
  seconds?: number;
  delay?: number;
  volume?: number;
  wave?: OscillatorType;
}

let audio: AudioContext | undefined;
let muted = recall("muted") === 1;

export const isMuted = (): boolean => muted;

export function setMuted(value: boolean): void {
  muted = value;
  remember("muted", Number(value));
}

// A browser lets sound start only in answer to the player.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => void (audio ??= new AudioContext()).resume(), { capture: true });
}

export function tone({ from, to = from, seconds = 0.12, delay = 0, volume = 0.12, wave = "sine" }: Tone): void {
  if (muted || audio?.state !== "running") return;
  const start = audio.currentTime + delay;
  const source = new OscillatorNode(audio, { type: wave });
  const gain = new GainNode(audio);
  source.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
  gain.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + seconds);
  source.connect(gain).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

/** Rising notes for a win, falling ones for a loss. */
export function jingle(won: boolean): void {
  const notes = won ? [523, 659, 784, 1047] : [392, 330, 262, 196];
  notes.forEach((from, index) => tone({ from, seconds: 0.3, delay: index * 0.12, wave: "triangle" }));
}
