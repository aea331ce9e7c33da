// A 2D canvas that fills the window.

export function penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d", { alpha: false });
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/** Gives it the size of the window, and returns its pixels for each of CSS. */
export function fitCanvas(canvas: HTMLCanvasElement): number {
  const ratio = Math.min(devicePixelRatio, 2);
  const width = Math.round(innerWidth * ratio);
  const height = Math.round(innerHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return ratio;
}
