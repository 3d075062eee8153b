import { interpolateMagma } from "d3-scale-chromatic";
import { colourMap, showImage } from "../shared/canvas.ts";
import { showPipeline } from "../shared/code.ts";
import { onFile, sliderValue } from "../shared/controls.ts";
import { chooseDevice } from "../shared/device.ts";
import { clearProblem, element, oneAtATime, start } from "../shared/page.ts";
import { type BandPass, planBandPass } from "./band-pass.ts";
import { readPicture } from "./picture.ts";
import { scene } from "./scene.ts";

const paint = colourMap(interpolateMagma);

/** The sliders count octaves. */
const cyclesAt = (position: number): number => Math.round(2 ** position - 1);

start(async () => {
  const device = await chooseDevice();
  let bandPass: BandPass | undefined;
  let result: ImageData;
  let chosen: File | undefined;

  async function use(picture: ImageData, name: string): Promise<void> {
    const { width, height, data } = picture;
    const next = await planBandPass(device, picture);
    bandPass?.destroy();
    bandPass = next;
    await bandPass.setConstants({ picture: data });
    // The pipeline writes no alpha, so the result starts as a copy of the picture.
    result = new ImageData(data.slice(), width, height);
    showImage(element("picture"), picture);
    element("caption").textContent = `${name}, at ${width} × ${height}`;
    showPipeline(bandPass);
  }

  async function draw(): Promise<void> {
    const band = { low: sliderValue("low", cyclesAt), high: sliderValue("high", cyclesAt) };
    const { shade } = await (bandPass as BandPass).run(band, { out: { filtered: result.data } });
    showImage(element("filtered"), result);
    showImage(element("spectrum"), paint(shade));
  }

  const refresh = oneAtATime(async () => {
    const file = chosen;
    chosen = undefined;
    clearProblem();
    if (file) await use(await readPicture(file), file.name);
    await draw();
  });

  await use(scene(), "A drawing");
  await draw();
  for (const id of ["low", "high"]) element(id).oninput = refresh;
  onFile((file) => {
    chosen = file;
    refresh();
  });
});
