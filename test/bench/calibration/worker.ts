/** Compiles its share of the passes that the tuner would try, then times them when it is given the GPU. */

import { once } from "node:events";
import { timeBinding } from "../../../compiler/api/timing.ts";
import { passesToTime } from "../../../compiler/api/tune/calibration.ts";
import { limitsOf } from "../../../compiler/descriptor/target.ts";
import { preparePipelines } from "../../../compiler/index.ts";
import { NVIDIA } from "../../../compiler/plan/devices/nvidia.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { requestDevice } from "../../../compiler/tools/dawn.ts";
import { isPipeline, jobOf, rangeOf } from "../../../runtime/binding/job.ts";
import { ALIGNMENT } from "../../../runtime/device/gpu.ts";
import { FftError } from "../../../runtime/errors.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import { emptyBuffer, randomBuffer } from "../data.ts";

const MOST_INPUTS = 3;
const ROUNDS = { chosen: 9, rival: 5 };

const message = async () => (await once(process, "message"))[0];
const { jobs, seconds, timed } = await message();
const deadline = Date.now() + 1000 * seconds;
await preparePipelines();
const device = await requestDevice();
const known = new Set(timed);

const random = seededRandom(timed.length + 1);

const passesOf = ({ name, descriptor, target }) =>
  passesToTime({ name, descriptor, limits: limitsOf(target ?? device.limits) }, NVIDIA, known, random);

const compiled = [];

/** Whether the job had a pass left. One that the target or the driver refuses is reported, and the others go on. */
async function compileNext(passes) {
  try {
    const { done, value } = passes.next();
    if (!done) compiled.push({ ...value, fft: await load(device, value.program, allExtensions) });
    return !done;
  } catch (error) {
    if (!(error instanceof FftError)) throw error;
    console.warn(error.message);
    return true;
  }
}

/** Each plan would take scratch of its own, and hundreds of them outgrow the GPU. So all are handed the same buffers. */
function bindWithScratch(fft, buffers, scratch) {
  const { createBuffer } = device;
  const unused = [...scratch];
  device.createBuffer = (options) =>
    options.usage & GPUBufferUsage.STORAGE && options.size > ALIGNMENT
      ? unused.pop()
      : createBuffer.call(device, options);
  try {
    return fft.bind(buffers);
  } finally {
    device.createBuffer = createBuffer;
  }
}

const turns = jobs.flatMap((job) => Array(job.turns).fill(passesOf(job)));
while (turns.length > 0 && Date.now() < deadline) {
  const passes = turns.shift();
  const hadMore = await compileNext(passes);
  if (hadMore) turns.push(passes);
}

process.send?.("compiled");
const { warmupMs } = await message();
const portsOf = (fft, role) => Object.entries(fft.program.ports).filter(([, port]) => port.role === role);
const bytesOf = (fft, role) => Math.max(...portsOf(fft, role).map(([id]) => rangeOf(jobOf(fft, {}), id)[1]));
const most = (measure) => Math.max(ALIGNMENT, ...compiled.map(({ fft }) => measure(fft)));
const pool = (count, bytes) => Array.from({ length: count }, () => randomBuffer(device, bytes));
const scratchIn = ({ variant }) => variant.buffers.flatMap(({ kind }, place) => (kind === "scratch" ? [place] : []));
const largestScratch = (fft) => Math.max(0, ...scratchIn(fft).map((place) => rangeOf(jobOf(fft, {}), place)[1]));

// Memory is neither taken nor freed between timings, as the GPU clears it in the background.
const inputs = pool(
  MOST_INPUTS,
  most((fft) => bytesOf(fft, "input")),
);
const output = emptyBuffer(
  device,
  most((fft) => bytesOf(fft, "output")),
);
const scratch = pool(Math.max(...compiled.map(({ fft }) => scratchIn(fft).length)), most(largestScratch));
const buffersFor = (fft) =>
  isPipeline(fft.program)
    ? {
        inputs: Object.fromEntries(portsOf(fft, "input").map(([, { name }], place) => [name, inputs[place]])),
        outputs: { y: output },
      }
    : { input: inputs[0], output };
const bindings = compiled.map(({ fft }) => bindWithScratch(fft, buffersFor(fft), scratch));
const timings = [];
for (const [place, { label, chosen, fft }] of compiled.entries()) {
  const microseconds = await timeBinding(device, bindings[place], {
    warmupMs: place === 0 ? warmupMs : 0,
    rounds: chosen ? ROUNDS.chosen : ROUNDS.rival,
    repeats: bytesOf(fft, "input") < 2 ** 25 ? 30 : 4,
  });
  timings.push({ ...label, microseconds: Number(microseconds.toPrecision(4)) });
}
process.send?.(timings, () => process.exit());
