/** Prints by how many bytes the heap grows for each call. The young generation must be too large to be collected meanwhile. */
import { getHeapStatistics } from "node:v8";
import { planSync } from "../../../compiler/api/index.ts";
import { allExtensions, loadCpuSync } from "../../../runtime/index.ts";

const CALLS = 20_000;

function bytesPerCall(call: () => unknown): number {
  const growths = [1, 2, 3].map(() => {
    globalThis.gc({ type: "minor" });
    const before = getHeapStatistics().used_heap_size;
    for (let count = 0; count < CALLS; count++) call();
    return getHeapStatistics().used_heap_size - before;
  });
  // The compiler allocates while it optimises. The smallest object has 16 bytes.
  return Math.floor(Math.max(0, Math.min(...growths)) / CALLS);
}

const rows = planSync({ op: "fft", shape: [null, 8] });
const inChunks = loadCpuSync({ ...rows.program, cpu: { ...rows.variant, chunkBytes: 128 } }, allExtensions);
const strided = planSync({ op: "fft", shape: [8], output: { strides: [2], planar: true } });
const stream = planSync({ op: "convolve", shape: [16], kernelShape: [40], mode: "stream" });
stream.setKernelSync(new Float32Array(40));
const pipeline = planSync({
  op: "pipeline",
  source: "y = gain * x",
  inputs: { x: { shape: [16] }, gain: { shape: [] } },
  outputs: { y: {} },
});

const [x, y, z] = [16, 16, 16].map((length) => new Float32Array(length));
const [long, longOut] = [160, 160].map((length) => new Float32Array(length));
const [into, intoLong, intoPlanes] = [{ out: y }, { out: longOut }, { out: { re: y, im: z } }];
const [named, intoNamed] = [{ x, gain: 0.5 }, { out: { y } }];

console.log(
  JSON.stringify({
    plain: bytesPerCall(() => rows.runSync(x, into)),
    chunks: bytesPerCall(() => inChunks.runSync(long, intoLong)),
    gaps: bytesPerCall(() => strided.runSync(x, intoPlanes)),
    stream: bytesPerCall(() => stream.runSync(x, into)),
    pipeline: bytesPerCall(() => pipeline.runSync(named, intoNamed)),
    views: bytesPerCall(rows.views({ batch: 2 }).run),
    withoutOut: bytesPerCall(() => rows.runSync(x)),
  }),
);
