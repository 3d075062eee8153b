/** Integer samples: their values on the way in and out, and the bytes around them. */
import { describe, expect, test } from "vitest";
import { plan, verify } from "../../compiler/api/index.ts";
import { judge } from "../../compiler/api/verify/judge.ts";
import { takeSample } from "../../compiler/api/verify/sample.ts";
import { compile, type Descriptor, TARGETS } from "../../compiler/index.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { readBuffer } from "../../runtime/index.ts";
import { type CheckOptions, expectRight } from "../support/check.ts";
import { testDevice } from "../support/device.ts";
import { bufferOf, play } from "../support/gpu.ts";
import { doubleNoise, relativeError } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";
import { hasScipy, python } from "../support/python/python.ts";
import { ARRAY_TYPES, randomSamples } from "../support/samples.ts";

const TYPES = Object.keys(ARRAY_TYPES);
const DTYPES = { u8: "uint8", i8: "int8", u16: "uint16", i16: "int16", i32: "int32" };
const eachType = (make: (type: string) => unknown) => Object.fromEntries(TYPES.map((type) => [type, make(type)]));

const stored = (value: string, type: string) =>
  `np.clip(np.rint(np.nan_to_num(${value}.astype(float))), np.iinfo('${DTYPES[type]}').min, np.iinfo('${DTYPES[type]}').max)`;

describe.runIf(hasScipy())("against NumPy", () => {
  const ties = [0, 1, 2, 126, 127, 128, 254, 255, 32766, 32767, 32768, 65534, 65535, 2 ** 31 - 2, 2 ** 31 - 1, 2 ** 31];
  const edges = [
    ...ties.flatMap((whole) => [0, 0.5 - 2 ** -20, 0.5, 0.5 + 2 ** -20].map((fraction) => whole + fraction)),
    ...[0.5 + 2 ** -53, 2.5 + 2 ** -51, 0.25, 1e-40, 1e-320, 2 ** 31 - 128, 2 ** 32, 1e30, 1e300, Infinity, Number.NaN],
    ...doubleNoise(99).map((value, index) => value * 2 ** (index / 3)),
  ].flatMap((value) => [value, -value]);

  test.each([
    ["f32", Float32Array],
    ["f64", Float64Array],
  ])("%s rounds ties to even, clamps, and stores NaN as 0", async (precision, Floats) => {
    const x = Floats.from(edges);
    using store = await plan(await testDevice(), {
      op: "pipeline",
      precision,
      inputs: { x: { shape: [x.length] } },
      source: `${TYPES.join(" = ")} = x`,
      outputs: eachType((type) => ({ type })),
    });
    const results = await store.run({ x });
    const source = TYPES.map((type) => `${type} = ${stored("x", type)}`).join("\n");
    const { arrays } = await python(source, { x: { data: x, shape: [x.length] } }, TYPES);
    for (const type of TYPES) expect(results[type].data).toEqual(ARRAY_TYPES[type].from(arrays[type].data));
  });

  test.each(TYPES)("I/Q samples of %s are transformed as their values", async (type) => {
    const x = randomSamples(type, 2 * 3 * 15);
    const fft = await planned({ op: "fft", shape: [null, 15], input: { type } });
    const { arrays } = await python("y = np.fft.fft(x)", { x: { data: x, shape: [3, 15], complex: true } }, ["y"]);
    expect(relativeError(await fft.run(x), arrays.y.data)).toBeLessThan(3e-7);
  });

  test("in f64, a convolution of 16-bit samples gives the exact 32-bit sums", async () => {
    const [x, kernel] = [randomSamples("i16", 41), doubleNoise(9).map((tap) => Math.round(5000 * tap))];
    const layouts = { input: { type: "i16" }, output: { type: "i32" } } as const;
    const filter = await planned({ op: "convolve", shape: [41], kernelShape: [9], precision: "f64", ...layouts });
    await filter.setKernel(kernel);
    const given = { x: { data: x, shape: [41] }, k: { data: kernel, shape: [9] } };
    const { arrays } = await python("y = np.convolve(x.astype(int), k.astype(int))", given, ["y"]);
    expect(await filter.run(x)).toEqual(Int32Array.from(arrays.y.data));
  });

  test("frames are right across rows of unknown length, where the address is a product", async () => {
    const x = randomSamples("i8", 70 * 3);
    const source = "y = np.fft.rfft(sliding_window_view(np.pad(x, ((3, 3), (0, 0))), 4, axis=0)[::2]).real";
    const inputs = { x: { shape: [70, null], type: "i8" } } as const;
    using frames = await plan(await testDevice(), { op: "pipeline", inputs, source, outputs: { y: {} } });
    const preamble = "from numpy.lib.stride_tricks import sliding_window_view";
    const { arrays } = await python(`${preamble}\n${source}`, { x: { data: x, shape: [70, 3] } }, ["y"]);
    expect(relativeError((await frames.run({ x })).y.data, arrays.y.data)).toBeLessThan(3e-7);
  });

  test("a pipeline reads floats, so unsigned samples do not wrap, and it clamps its own integers", async () => {
    const [x, bias] = [randomSamples("u8", 2 * 301), randomSamples("i8", 301, 2)];
    const source = "y = x - 200 * (bias > 0)\nz = 3 * y\npeak = np.argmax(x + np.arange(301), axis=1)";
    using pipeline = await plan(await testDevice(), {
      op: "pipeline",
      inputs: { x: { shape: [null, 301], type: "u8" }, bias: { shape: [301], type: "i8", constant: true } },
      source,
      outputs: { y: { type: "i8" }, z: { type: "i16" }, peak: { type: "i8" } },
    });
    await pipeline.setConstants({ bias });
    const results = await pipeline.run({ x });
    const { arrays } = await python(
      `x = x.astype(float)\n${source}\ny = ${stored("y", "i8")}\npeak = ${stored("peak", "i8")}`,
      { x: { data: x, shape: [2, 301] }, bias: { data: bias, shape: [301] } },
      ["y", "z", "peak"],
    );
    for (const name of ["y", "z", "peak"]) expect([...results[name].data]).toEqual([...arrays[name].data]);
    expect(await verify(pipeline)).toMatchObject({ passed: true });
  });
});

test.each([
  ["u8", false],
  ["i8", true],
  ["i16", false],
])("%s samples at every offset in a word leave the bytes around them alone", async (type, complex) => {
  const [batch, size, parts] = [301, 3, complex ? 2 : 1];
  const device = await testDevice();
  // Transposed, so that the samples of one word come from workgroups far apart.
  using copy = await plan(device, {
    op: "pipeline",
    inputs: { x: { shape: [batch, size], type, complex } },
    source: "y = x",
    outputs: { y: { type, strides: [1, batch + 1] } },
  });
  const [x, before] = [1, 2].map((seed) => randomSamples(type, parts * ((batch + 1) * size + 6), seed));
  for (const offset of [0, 1, 2, 3]) {
    const [input, output] = [x, before].map((samples) => bufferOf(device, samples));
    const offsets = { inputOffsets: { x: 3 - offset }, outputOffsets: { y: offset } };
    play(device, copy.bind({ inputs: { x: input }, outputs: { y: output }, ...offsets }));
    const expected = before.slice();
    for (let element = 0; element < batch * size; element++) {
      const [from, to] = [3 - offset + element, offset + Math.floor(element / size) + (element % size) * (batch + 1)];
      expected.set(x.subarray(parts * from, parts * (from + 1)), parts * to);
    }
    expect(new ARRAY_TYPES[type](await readBuffer(device, output, 0, before.byteLength))).toEqual(expected);
  }
});

const both = (type: string, layout = {}) => ({ input: { type, ...layout }, output: { type, ...layout } });
const inParts = (bytes: number) => ({ limits: { ...TARGETS.portable, maxStorageBufferBindingSize: bytes } });

test.each<[string, Descriptor, CheckOptions]>([
  ["chunks that meet inside a word", { op: "dct", shape: [7, 5], axes: [1], ...both("u8") }, { chunked: true }],
  [
    "parts of bindings",
    { op: "dct", shape: [90, 50], axes: [1], s: [3], input: { type: "i8", strides: [1, 90] } },
    inParts(2048),
  ],
  ["parts of an output", { op: "dct", shape: [4], output: { type: "u16", strides: [701] } }, inParts(2048)],
  ["planes", { op: "ifft", shape: [3, 7], ...both("i8", { planar: true, offset: 1 }) }, { outputOffset: 2 }],
  ["in place", { op: "rfft", shape: [5, 6], axes: [1], inPlace: true, ...both("i16") }, { inputOffset: 2 }],
  ["in place, of 32 bits", { op: "irfft", shape: [4], s: [6], inPlace: true, ...both("i32") }, {}],
  ["complex values of 32 bits", { op: "fft", shape: [6], ...both("i32") }, { inputOffset: 1 }],
  ["f16", { op: "stft", shape: [50], frame: 8, precision: "f16", input: { type: "u8" } }, { inputOffset: 1 }],
  ["levels", { op: "rfft", shape: [16], input: { type: "i16" }, output: { type: "u8", value: "db" } }, {}],
  ["pairs that share a word", { op: "rfft", shape: [3, 16], axes: [1], input: { type: "u8" } }, { inputOffset: 2 }],
  ["pairs across words", { op: "rfft", shape: [3, 16], axes: [1], input: { type: "i16" } }, { inputOffset: 1 }],
  ["pairs stored as words", { op: "irfft", shape: [3, 9], s: [16], output: { type: "i16" } }, { outputOffset: 2 }],
  ["pairs stored across words", { op: "irfft", shape: [3, 9], s: [16], output: { type: "i8" } }, { outputOffset: 3 }],
  [
    "frames of clips of an odd length",
    { op: "stft", shape: [3, null], frame: 8, input: { type: "i16" } },
    { length: 45 },
  ],
  ["frames an odd hop apart", { op: "stft", shape: [150], frame: 8, hop: 3, input: { type: "i8" } }, {}],
  ["frames added up", { op: "istft", shape: [9, 5], frame: 8, output: { type: "i16" } }, { outputOffset: 1 }],
])("agrees with the reference: %s", async (_, descriptor, options) => {
  await expectRight(descriptor, options);
});

test("a real pair is one load in the usual branch, and two in the other", () => {
  const [floats, integers] = [undefined, "i16"].map((type) => {
    const { variants } = compile({ op: "stft", shape: [null], frame: 512, input: { type } }, { target: "desktop" });
    const branches = variants[0].dispatches[0].code.split("} else {");
    return branches.flatMap((branch) => branch.match(/fft_input\[/g)?.length ?? []);
  });
  const samples = floats[0];
  expect({ floats, integers }).toEqual({ floats: [samples, samples], integers: [samples / 2, samples] });
});

test("a pipeline in f16 reads a rounded output's values as they were before rounding", async () => {
  using pipeline = await plan(await testDevice(), {
    op: "pipeline",
    precision: "f16",
    inputs: { x: { shape: [null, 8], type: "i16", complex: true } },
    source: "y = fft(x, norm='ortho')\nz = y - y.mean(axis=0)",
    outputs: { y: { type: "i8" }, z: { type: "i32" } },
  });
  expect(await verify(pipeline)).toMatchObject({ passed: true, tolerance: 2e-6 });
});

test("verify notices samples that are one too large", async () => {
  const sample = await takeSample(await planned({ op: "dct", shape: [8], norm: "ortho", ...both("i16") }));
  expect((await judge(sample)).passed).toBe(true);
  for (const { output } of sample.sampled[0].runs) output.re[3]++;
  expect((await judge(sample)).passed).toBe(false);
});

test.each<Descriptor>([
  { op: "rfft", shape: [8, 1080, 1920], axes: [1, 2] },
  { op: "fft", shape: [2 ** 23] },
  { op: "stft", shape: [2 ** 24], frame: 512 },
])("an integer input adds no dispatch and no estimated time to %j", (descriptor) => {
  const [floats, integers] = [undefined, "i16"].map((type) => {
    const planner = new Planner(computationOf({ ...descriptor, input: { type } }), TARGETS.desktop);
    const [{ price, candidate }] = planner.rank();
    return { price, passes: planner.alternatives(candidate, 1).length };
  });
  expect(integers.passes).toBeLessThanOrEqual(floats.passes);
  expect(integers.price).toBeLessThan(floats.price);
});

test.each<[string, Descriptor]>([
  [
    "a blur of pixels",
    {
      op: "convolve",
      shape: [2, 40, 50, 4],
      axes: [1, 2],
      kernelShape: [1, 9, 9, 1],
      mode: "same",
      output: { type: "u8" },
    },
  ],
  [
    "pixels that start inside a word",
    {
      op: "convolve",
      shape: [20, 30, 4],
      axes: [0, 1],
      kernelShape: [3, 3, 1],
      mode: "same",
      output: { type: "i8", offset: 2 },
    },
  ],
  ["stereo", { op: "irfft", shape: [5, 49, 2], axes: [1], s: [96], norm: "forward", output: { type: "i16" } }],
])("channels that fill a word are stored together: %s", async (_, descriptor) => {
  expect(compile(descriptor, { target: "portable" }).variants[0].dispatches.at(-1).code).toContain("atomicStore");
  await expectRight(descriptor, { target: "portable" });
});
