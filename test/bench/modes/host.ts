/** Typed array in, typed array out: `run` against a bare round trip to the GPU, and against PFFFT on the CPU. */
import { seededRandom } from "../../../compiler/reference/random.ts";
import { submit } from "../../../runtime/device/gpu.ts";
import type { Plan } from "../../../runtime/plan.ts";
import type { Mode } from "../bench.ts";
import { builtPackage } from "../built.ts";
import { type Peer, pffft } from "../cpu/peers.ts";
import { emptyBuffer } from "../data.ts";
import { CHECK_COLUMNS, meanLine, type Row } from "../report.ts";
import { medianMilliseconds } from "../wall-time.ts";

const SERIES = {
  "One transform": [10, 12, 13, 14, 15, 16, 18, 20, 22].map((power) => [1, 2 ** power]),
  "A batch of 1024-point transforms": [4, 16, 32, 64, 256, 4096, 32768].map((batch) => [batch, 1024]),
};
/** Both sides round to f32, PFFFT's twiddles included. */
const AGREEMENT = 2e-6;

/** Up and down again, and with `fft` through its dispatches on the way, as a user would write it by hand. */
function roundTrip(device: GPUDevice, input: Float32Array, out: Float32Array, fft?: Plan) {
  const size = input.byteLength;
  const buffers = [emptyBuffer(device, size), ...(fft ? [emptyBuffer(device, size)] : [])];
  const bound = fft?.bind({ input: buffers[0], output: buffers[1] });
  const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  return {
    async run() {
      device.queue.writeBuffer(buffers[0], 0, input);
      submit(device, (encoder) => {
        bound?.encode(encoder);
        encoder.copyBufferToBuffer(buffers.at(-1), 0, staging, 0, size);
      });
      await staging.mapAsync(GPUMapMode.READ);
      out.set(new Float32Array(staging.getMappedRange()));
      staging.unmap();
    },
    destroy() {
      for (const buffer of [...buffers, staging]) buffer.destroy();
    },
  };
}

async function measureShape(device: GPUDevice, peer: Peer, shape: number[]): Promise<Row> {
  const random = seededRandom(1);
  const [input, ours] = [0, 1].map(() => new Float32Array(2 * shape[0] * shape[1]));
  for (let index = 0; index < input.length; index++) input[index] = random() - 0.5;
  const { plan } = await builtPackage();
  const fft = await plan(device, { op: "fft", shape, axes: [1] });
  const [bare, byHand] = [undefined, fft].map((through) =>
    roundTrip(device, input, new Float32Array(input.length), through),
  );
  const cpu = peer({ batch: shape[0], sizes: [shape[1]], real: false, double: false }, input);
  const theirs = cpu.result();
  try {
    const [runMs, bareMs, byHandMs] = await medianMilliseconds([
      () => fft.run(input, { out: ours }),
      bare.run,
      byHand.run,
    ]);
    const [cpuMs] = await medianMilliseconds([cpu.run], 50);
    const norm = (of: (value: number, index: number) => number) =>
      Math.sqrt(theirs.reduce((sum, value, index) => sum + of(value, index) ** 2, 0));
    const error = norm((value, index) => value - ours[index]) / norm((value) => value);
    const failure = error <= AGREEMENT ? undefined : "WRONG: it disagrees with PFFFT";
    return {
      runMs,
      bareMs,
      cpuMs,
      overBare: runMs / bareMs,
      overByHand: runMs / byHandMs,
      overCpu: cpuMs / runMs,
      error,
      failure,
    };
  } finally {
    for (const resource of [fft, bare, byHand, cpu]) resource.destroy();
  }
}

export const host: Mode = async ({ device, mostBytes }) => {
  const peer = await pffft();
  const rows: Row[] = [];
  const wins: string[] = [];
  for (const [group, shapes] of Object.entries(SERIES)) {
    const series: Row[] = [];
    for (const shape of shapes.filter(([batch, length]) => 8 * batch * length <= mostBytes)) {
      const times = await measureShape(device, peer, shape).catch((error) => ({ failure: String(error) }));
      series.push({ group, name: shape.join(" x "), kib: (shape[0] * shape[1]) / 128, ...times });
    }
    const first = series[series.findLastIndex((row) => !(row.overCpu > 1)) + 1];
    wins.push(
      `${group}: \`run\` ${first ? `beats PFFFT from ${first.name} on` : "does not beat PFFFT at the largest size"}`,
    );
    rows.push(...series);
  }
  return {
    title: "Host arrays, complex f32",
    columns: {
      name: "Batch x length",
      kib: "KiB",
      runMs: "`run`, ms",
      bareMs: "Bare trip, ms",
      overBare: "Ratio",
      overByHand: "Over a trip with `encode`",
      cpuMs: "PFFFT, ms",
      overCpu: "Speed-up",
      ...CHECK_COLUMNS,
      error: "Difference",
    },
    rows,
    summary: [...meanLine("Time of `run` over a bare upload and read-back", rows, "overBare"), ...wins],
  };
};
