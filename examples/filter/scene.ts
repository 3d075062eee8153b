import { contextOf } from "../shared/canvas.ts";
import { create } from "../shared/page.ts";
import { LONGER_SIDE } from "./picture.ts";

/** A scene with something in every band: a smooth sky, hard ridges, a fence, and a sun with fine rays. */
export function scene(): ImageData {
  const [width, height] = [768, 512];
  const scale = LONGER_SIDE / width;
  const canvas = create("canvas", { width: scale * width, height: scale * height });
  const context = contextOf(canvas);
  context.scale(scale, scale);
  function fill(colour: string | CanvasGradient, points: number[][]): void {
    context.fillStyle = colour;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.fill();
  }
  const sky = context.createLinearGradient(0, 0, 0, 380);
  for (const [index, colour] of ["#233a7a", "#c8608a", "#ffc27a"].entries()) sky.addColorStop(index / 2, colour);
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);

  const around = (radius: number, turn: number) => [
    520 + radius * Math.cos(2 * Math.PI * turn),
    190 + radius * Math.sin(2 * Math.PI * turn),
  ];
  for (let ray = 0; ray < 36; ray++)
    fill("#ffe9b055", [around(0, 0), around(700, ray / 36), around(700, (ray + 0.4) / 36)]);
  fill(
    "#fff3cf",
    Array.from({ length: 90 }, (_, step) => around(52, step / 90)),
  );

  for (const [layer, colour] of ["#7a4a7f", "#45356b", "#1d2147"].entries()) {
    const rise = (x: number) =>
      [1, 2.3, 5.1, 11.7].reduce((sum, k) => sum + (34 / k) * Math.sin((k * x) / 70 + 2.4 * layer * k), 0);
    const ridge = Array.from({ length: 97 }, (_, step) => [8 * step, 290 + 55 * layer + rise(8 * step)]);
    fill(colour, [...ridge, [width, height], [0, height]]);
  }
  context.fillStyle = "#f4ecdf";
  for (let x = 4; x < width; x += 16) context.fillRect(x, 452, 7, 60);
  context.fillRect(0, 470, width, 5);
  context.font = "bold 64px sans-serif";
  context.fillText("fftgen", 28, 84);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}
