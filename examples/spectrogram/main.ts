import { interpolateMagma } from "d3-scale-chromatic";
import { plan } from "fftgen";
import { colourMap, contextOf } from "../shared/canvas.ts";
import { showPipeline } from "../shared/code.ts";
import { onFile } from "../shared/controls.ts";
import { chooseDevice } from "../shared/device.ts";
import { animate, clearProblem, create, element, start, whileBusy } from "../shared/page.ts";
import { Backlog } from "./backlog.ts";
import { builtIn, fromFile, listen, microphone, type Source } from "./sound.ts";
import { TUNE } from "./tune.ts";

const FRAME = 2048;
const HOP = 256;
const LOWEST = 100;
const HIGHEST = 12_000;

const canvas = element<HTMLCanvasElement>("view");
const paint = colourMap(interpolateMagma);
const backlog = new Backlog(FRAME + HOP * (canvas.width - 1));

function drawScales(): void {
  for (const hertz of [100, 200, 500, 1000, 2000, 5000, 10_000]) {
    const tick = create("span", {}, hertz < 1000 ? `${hertz} Hz` : `${hertz / 1000} kHz`);
    tick.style.bottom = `${(100 * Math.log(hertz / LOWEST)) / Math.log(HIGHEST / LOWEST)}%`;
    element("ticks").append(tick);
  }
  element("scale").style.background = `linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(interpolateMagma)})`;
}

/** Moves the picture to the left, and puts the new columns after it. */
function scrollIn(columns: ImageData): void {
  contextOf(canvas).drawImage(canvas, -columns.width, 0);
  contextOf(canvas).putImageData(columns, canvas.width - columns.width, 0);
}

let playing = new AbortController();

function stop(): void {
  playing.abort();
  element("playing").textContent = "";
  element("stop").disabled = true;
}

function play(name: string, source: Source): void {
  stop();
  clearProblem();
  playing = new AbortController();
  const { signal } = playing;
  element("playing").textContent = name;
  element("stop").disabled = false;
  whileBusy(() =>
    listen(source, signal, (samples) => backlog.add(samples)).catch((error) => {
      if (signal.aborted) return;
      stop();
      throw error;
    }),
  );
}

start(async () => {
  drawScales();
  const analyser = await plan(await chooseDevice(), {
    op: "pipeline",
    inputs: { sound: { shape: [null] } },
    source: `
      hertz = ${LOWEST} * ${HIGHEST / LOWEST} ** linspace(1, 0, 384)[:, None]  # of each row of pixels
      bands = maximum(0, 1 - abs(rfftfreq(${FRAME}, 1 / 48000) - hertz) / maximum(hertz / 80, 48000 / ${FRAME}))
      power = abs(stft(sound, frame=${FRAME}, hop=${HOP}, center=False)) ** 2
      decibels = 10 * log10((power @ bands.T) / ${FRAME / 4}**2 + 1e-12)  # 0 for a sine at full scale
      shade = 255 * (decibels.T + 90) / 80`,
    outputs: { shade: { type: "u8" } },
  });
  showPipeline(analyser);

  async function draw(): Promise<void> {
    const frames = Math.floor((backlog.waiting.length - FRAME) / HOP) + 1;
    if (frames < 1) return;
    // The run takes its samples now. Those that the next frame shares stay in the backlog.
    const result = analyser.run({ sound: backlog.waiting });
    backlog.drop(frames * HOP);
    scrollIn(paint((await result).shade));
  }

  element("built-in").onclick = () => play("Playing the tune", builtIn);
  element("microphone").onclick = () => play("Listening", microphone);
  element("stop").onclick = stop;
  onFile((file) => play(`Playing ${file.name}`, fromFile(file)));

  backlog.add(TUNE);
  await draw();
  animate(draw);
});
