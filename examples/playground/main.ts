import { type Descriptor, defaultDevice, plan, timePlan, verify } from "fftgen";
import { explain, formatExplanation } from "fftgen/compiler";
import { element, showProblem, whileBusy } from "../shared/page.ts";

const PRESETS: Record<string, Descriptor> = {
  "1024 points": { op: "fft", shape: [1024, 1024], axes: [1] },
  "A prime": { op: "fft", shape: [1024, 1021], axes: [1] },
  "A real image": { op: "rfft", shape: [1080, 1920] },
  "4-D doubles": { op: "fft", shape: [8, 8, 8, 8], precision: "f64" },
  "JPEG blocks": { op: "dct", shape: [16384, 8, 8], axes: [1, 2], norm: "ortho" },
  Spectrogram: { op: "stft", shape: [480000], frame: 400, hop: 160, output: { value: "power" } },
  Convolution: { op: "convolve", shape: [64, 4000], axes: [1], kernelShape: [1, 97] },
};

const device = await defaultDevice();
const editor = element<HTMLTextAreaElement>("descriptor");

function show(id: string, text: string): void {
  element(id).textContent = text;
}

async function tryOut(text: string): Promise<void> {
  for (const id of ["problem", "compiled", "error", "time", "copies", "plan", "wgsl"]) show(id, "");
  const descriptor: Descriptor = JSON.parse(text);
  const start = performance.now();
  const fft = await plan(device, descriptor);
  try {
    show("compiled", `${Math.round(performance.now() - start)} ms`);
    show("plan", formatExplanation(explain(descriptor, { target: device.limits })));
    show("wgsl", fft.variant.dispatches.map(({ code }) => code).join("\n"));
    const { error, passed, tolerance } = await verify(fft, { sample: 4 });
    show("error", error.toExponential(1));
    if (!passed) showProblem(`The result is wrong on this device: the tolerance is ${tolerance}.`);
    const { microseconds, copies } = await timePlan(fft);
    show("time", microseconds < 1000 ? `${microseconds.toFixed(1)} µs` : `${(microseconds / 1000).toFixed(1)} ms`);
    show("copies", copies.toFixed(2));
  } finally {
    fft.destroy();
  }
}

let running = false;

/** One trial at a time, so that timings do not overlap; then another if the text changed meanwhile. */
async function refresh(): Promise<void> {
  if (running) return;
  running = true;
  await whileBusy(device, async () => {
    for (let text: string | undefined; text !== editor.value; ) {
      text = editor.value;
      await tryOut(text).catch(showProblem);
    }
    running = false;
  });
}

function choose(descriptor: Descriptor): void {
  const fields = Object.entries(descriptor).map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`);
  editor.value = `{\n${fields.join(",\n")}\n}`;
  refresh();
}

for (const [name, descriptor] of Object.entries(PRESETS)) {
  const button = element("presets").appendChild(document.createElement("button"));
  button.textContent = name;
  button.onclick = () => choose(descriptor);
}

if (device.adapterInfo.isFallbackAdapter) show("adapter", "a software adapter, far slower than a GPU");

let typing: ReturnType<typeof setTimeout>;
editor.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(refresh, 400);
};
choose(PRESETS["1024 points"]);
