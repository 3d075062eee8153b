import { rgb } from "d3-color";

export const contextOf = (canvas: HTMLCanvasElement): CanvasRenderingContext2D =>
  canvas.getContext("2d") as CanvasRenderingContext2D;

/** Turns bytes of the shape [height, width] into a picture, by a colour scale from 0 to 1. */
export function colourMap(scale: (level: number) => string) {
  const colours = Array.from({ length: 256 }, (_, level) => rgb(scale(level / 255)));
  const palette = new Uint32Array(Uint8ClampedArray.from(colours.flatMap(({ r, g, b }) => [r, g, b, 255])).buffer);
  return ({ data, shape: [height, width] }: { data: ArrayLike<number>; shape: number[] }): ImageData => {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let index = 0; index < pixels.length; index++) pixels[index] = palette[data[index]];
    return image;
  };
}

/** Gives the canvas the picture's size too. */
export function showImage(canvas: HTMLCanvasElement, image: ImageData): void {
  const { width, height } = image;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  contextOf(canvas).putImageData(image, 0, 0);
}
