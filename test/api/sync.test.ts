import * as sync from "fftgen/sync";
import { expect, test } from "vitest";
import * as promising from "../../compiler/api/index.ts";
import { ANSWERED } from "./scipy/cases.ts";
import { expectClose, expected, expectSame, noise } from "./support.ts";

test("it has all that fftgen has, but for plans and devices", () => {
  const missing = Object.keys(promising).filter((name) => !(name in sync));
  expect(missing.sort()).toEqual("defaultDevice f64Prelude plan planSync readBuffer timePlan verify".split(" "));
});

// This comes first, while nothing has awaited the Python parser.
test("a pipeline needs nothing awaited", () => {
  expect(sync.evaluate("x * gain", { x: [1, 2], gain: 3 }).data).toEqual(Float64Array.of(3, 6));
  expect(() => sync.welch([1, 2, 3], { nperseg: 2, noverlap: 2 })).toThrow(/^welch: /);
});

const [SYNC, PROMISING] = [{ ...sync }, { ...promising }];
const ONE_OF_EACH = new Map(
  Object.values(ANSWERED)
    .flat()
    .toReversed()
    .map((call) => [call.name, call]),
);

test.each([...ONE_OF_EACH])(
  "%s gives at once what it gives by a promise, and leaves its input alone",
  async (name, call) => {
    const given = [...call.args.map((arg) => arg.given ?? arg), ...(call.options ? [call.options] : [])];
    const before = structuredClone(given);
    const result = SYNC[name](...given);
    expect(result).toEqual(await PROMISING[name](...given));
    expect(given).toEqual(before);
  },
);

test("data that must be scaled or conjugated is copied first", () => {
  const huge = noise([16]).data.map((value) => value * 1e37);
  const spectrum = noise([9], true);
  const copies = structuredClone([huge, spectrum]);
  expectSame(sync.rfft(huge), expected({ op: "rfft" }, { data: huge, shape: [16], complex: false }, true));
  sync.hfft(spectrum);
  expect([huge, spectrum]).toEqual(copies);
  expect(sync.fftn(spectrum, { axes: [] }).data).not.toBe(spectrum.data);
});

test("a repeated call gives a result of its own", () => {
  const [first, second] = [1, 2].map((seed) => noise([16], true, seed));
  const earlier = sync.fft(first);
  earlier.shape.push(1);
  expectSame(sync.fft(second), expected({ op: "fft" }, second, true));
  expectClose(earlier.data, expected({ op: "fft" }, first, true).data);
});

test("a repeated call notices what has changed in its options and its signal", () => {
  const signal = noise([4, 8]);
  const options: sync.AxesOptions & { axes: number[] } = { axes: [0] };
  const check = () => expectSame(sync.dctn(signal, options), expected({ op: "dct", ...options }, signal, false));
  check();
  options.axes[0] = 1;
  check();
  options.norm = "ortho";
  check();
  signal.shape.reverse();
  check();
  delete options.norm;
  check();
  expect(() => sync.dctn(signal, { ...options, nrom: "ortho" } as never)).toThrow(/`nrom` is not an option/);

  const framing = { frame: 4, window: [1, 1, 1, 1] };
  const samples = noise([16]);
  sync.stft(samples, framing);
  framing.window[1] = 0.5;
  expectSame(sync.stft(samples, framing), expected({ op: "stft", ...framing }, samples, true));
});

test("a GPU is refused", () => {
  expect(() => sync.fft([1, 2], { device: "gpu" as never })).toThrow(/runs on the CPU.*from "fftgen"/);
});
