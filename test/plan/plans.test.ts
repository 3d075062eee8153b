/** What plans promise, on batches too large to run here. */
import { expect, test } from "vitest";
import { melFilterbank } from "../../compiler/api/arrays/mel.ts";
import { compile, type Descriptor, explain, nextFastLength, TARGETS } from "../../compiler/index.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import { FftError } from "../../runtime/errors.ts";

const batched = (op: Descriptor["op"], ...shape: number[]): Descriptor => ({
  op,
  shape: [Math.ceil(2 ** 25 / sizeOf(shape)), ...shape],
  axes: shape.map((_, axis) => axis + 1),
});

const scratchOf = (descriptor: Descriptor) =>
  explain(descriptor).scratchBytesPerEntry.reduce<number>((total, bytes) => total + Number(bytes), 0);

const filterbank = melFilterbank({ sampleRate: 16_000, frame: 400, bands: 80 });

test.each<[string, number, Descriptor]>([
  ["8x8x8x8", 1, batched("fft", 8, 8, 8, 8)],
  ["16x16x16", 1, batched("fft", 16, 16, 16)],
  ["64x64", 1, batched("fft", 64, 64)],
  ["4096", 1, batched("fft", 4096)],
  ["the prime 509", 1, batched("fft", 509)],
  ["the prime 1009", 1, batched("fft", 1009)],
  ["128x128x128", 2, batched("fft", 128, 128, 128)],
  ["32x32x32x32", 2, batched("fft", 32, 32, 32, 32)],
  ["2^20", 2, batched("fft", 2 ** 20)],
  ["rfft of 400", 1, batched("rfft", 400)],
  ["rfft of 1001", 1, batched("rfft", 1001)],
  ["a DCT of 256x256, which would spill in one tile", 2, batched("dct", 256, 256)],
  ["the 8x8 DCT", 1, batched("dct", 8, 8)],
  ["a convolution of rows", 1, { ...batched("convolve", 1024), kernelShape: [1, 1024], mode: "circular" }],
  [
    "Whisper's front end",
    1,
    { op: "stft", shape: [480_000], frame: 400, hop: 160, frames: 3000, output: { value: "power", filterbank } },
  ],
  ["bloom", 3, { op: "convolve", mode: "same", shape: [3, 270, 480], axes: [1, 2], kernelShape: [3, 129, 129] }],
  [
    "a radio waterfall",
    1,
    { op: "fft", shape: [800, 1024], axes: [1], input: { window: "hamming" }, output: { shift: true, value: "db" } },
  ],
  [
    "an ocean",
    2,
    {
      op: "ifft",
      shape: [12, 256, 256],
      axes: [1, 2],
      norm: "forward",
      input: { shift: true },
      output: { texture: { format: "rg32float" } },
      load: "fn load(value: Complex, at: array<u32, 3>) -> Complex { return value; }",
    },
  ],
])("%s takes %i dispatches", (_, dispatches, descriptor) => {
  const { passes, scratchBytesPerEntry } = explain(descriptor);
  expect(passes.length).toBe(dispatches);
  if (dispatches === 1) expect(scratchBytesPerEntry).toEqual([]);
});

test.each([[2 ** 16], [10 ** 6], [3 ** 13], [2 ** 24], [1080, 1920], [128, 128, 128]].map((shape) => [shape]))(
  "the scratch for %j is at most the data",
  (shape) => {
    for (const inPlace of [false, true])
      expect(scratchOf({ ...batched("fft", ...shape), inPlace })).toBeLessThanOrEqual(8 * sizeOf(shape));
  },
);

test("Bluestein's scratch is bounded by chunks, whatever the batch", () => {
  const descriptor = { op: "fft", shape: [null, 100_003] } as const;
  const [{ scratchLimit }] = compile(descriptor, { target: "desktop" }).variants;
  expect(scratchOf(descriptor)).toBeLessThanOrEqual(5 * 8 * 100_003);
  expect(scratchLimit).toBeLessThanOrEqual(320 * 2 ** 20);
});

/** Each takes a fraction of a second; the limit only catches a search that has run away. */
const RUNAWAY = { timeout: 20_000 };

test.each<Descriptor>([
  { op: "fft", shape: [2 ** 28] },
  { op: "rfft", shape: [245_044_800] },
  { op: "fft", shape: [720, 720, 720] },
  { op: "fft", shape: Array(28).fill(2) },
  { op: "fft", shape: [67, 71, 73, 79] },
  { op: "fft", shape: [12, 12, 12, 12, 12, 12, 12] },
  { op: "convolve", shape: [300, 300, 300], kernelShape: [99, 99, 99] },
])("the huge $op of $shape has a plan of few passes", RUNAWAY, (descriptor) => {
  expect(explain(descriptor).passes.length).toBeLessThanOrEqual(7);
});

test.each<Descriptor>([
  { op: "fft", shape: [268_435_399] },
  { op: "stft", shape: [2 ** 28], frame: 2 ** 20, hop: 1 },
  { op: "fft", shape: [2 ** 31 - 1] },
  { op: "fft", shape: [1e300] },
  { op: "fft", shape: Array(10_000).fill(2) },
])("the absurd size %# is refused", RUNAWAY, (descriptor) => {
  expect(() => explain(descriptor)).toThrow(FftError);
});

test("the next fast length of a huge one is near it", () => {
  expect(nextFastLength(2 ** 30 + 1) / 2 ** 30).toBeLessThan(1.5);
});

test.each([
  ["phone", /`target` is "phone"/],
  [[], /empty list/],
  [{ maxComputeWorkgroupStorageSize: 32768 }, /`target.maxComputeInvocationsPerWorkgroup` is undefined/],
  [{ ...TARGETS.portable, maxComputeWorkgroupStorageSize: 0 }, /`target.maxComputeWorkgroupStorageSize` is 0/],
])("the target %j is refused", (target, cause) => {
  expect(() => compile({ op: "fft", shape: [1024] }, { target })).toThrow(cause);
});
