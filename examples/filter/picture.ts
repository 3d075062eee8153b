/** Reads any picture that the browser can show, whole and at a size that suits the page. */
import pica from "pica";
import { create } from "../shared/page.ts";

/** About as many pixels as the screen has for it, since a browser that shrinks a canvas makes false stripes too. */
export const LONGER_SIDE = devicePixelRatio < 2 ? 480 : 960;
const LEAST_SIDE = 2;

/** Black for a light drawing and white for a dark one, so that it stands out from its transparent parts. */
function backdropFor({ data }: ImageData): string {
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4)
    lightness += ((data[at] + data[at + 1] + data[at + 2]) / 3 - 128) * data[at + 3];
  return lightness > 0 ? "black" : "white";
}

async function decode(file: File): Promise<HTMLImageElement> {
  const image = create("img", { src: URL.createObjectURL(file) });
  try {
    await image.decode();
    return image;
  } catch {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export async function readPicture(file: File): Promise<ImageData> {
  const image = await decode(file);
  // An SVG need not state a size.
  const sides = [image.naturalWidth || LONGER_SIDE, image.naturalHeight || LONGER_SIDE];
  const scale = LONGER_SIDE / Math.max(...sides);
  const [width, height] = sides.map((side) => Math.max(LEAST_SIDE, Math.round(scale * side)));
  const context = create("canvas", { width, height }).getContext("2d", {
    willReadFrequently: true,
  }) as CanvasRenderingContext2D;
  // A canvas shrinks pixels with too short a filter, which turns fine stripes into coarse ones.
  if (scale < 1 && file.type !== "image/svg+xml") await pica().resize(image, context.canvas, { filter: "lanczos3" });
  else context.drawImage(image, 0, 0, width, height);
  context.fillStyle = backdropFor(context.getImageData(0, 0, width, height));
  context.globalCompositeOperation = "destination-over";
  context.fillRect(0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}
