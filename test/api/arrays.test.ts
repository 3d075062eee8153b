import { expect, test } from "vitest";
import { melFilterbank } from "../../compiler/api/arrays/mel.ts";
import { parseSignal, type Signal } from "../../compiler/api/arrays/signal.ts";
import { expandSpectrum, fftfreq, fftshift, ifftshift, rfftfreq } from "../../compiler/api/arrays/spectrum.ts";
import { nextFastLength, prevFastLength } from "../../compiler/index.ts";
import { primeFactors } from "../../compiler/math/number-theory.ts";
import { DataError, DescriptorError, LimitError } from "../../runtime/errors.ts";
import { expectClose, expected, expectSame, noise } from "./support.ts";

test("frequencies are SciPy's", () => {
  expect([...fftfreq(4, 0.5)]).toEqual([0, 0.5, -1, -0.5]);
  expect([...fftfreq(5)]).toEqual([0, 0.2, 0.4, -0.4, -0.2]);
  expect([...rfftfreq(4)]).toEqual([0, 0.25, 0.5]);
  expect([...rfftfreq(5, 0.1)]).toEqual([0, 2, 4]);
  expect(() => fftfreq(2.5)).toThrow(DescriptorError);
  expect(() => rfftfreq(-4)).toThrow(DescriptorError);
  expect(() => rfftfreq(4, 0)).toThrow(DescriptorError);
});

test("a shift keeps the kind of a flat array, and differs from its inverse at odd lengths", () => {
  expect(fftshift([0, 1, 2, -2, -1])).toEqual([-2, -1, 0, 1, 2]);
  expect(ifftshift(Int16Array.of(-2, -1, 0, 1, 2))).toEqual(Int16Array.of(0, 1, 2, -2, -1));
  expect(fftshift(fftfreq(4))).toEqual(Float64Array.of(-0.5, -0.25, 0, 0.25));
});

test("a shift moves whole complex values along the chosen axes", () => {
  const grid = { data: Float32Array.from({ length: 12 }, (_, index) => index), shape: [2, 3], complex: true };
  expect([...fftshift(grid).data]).toEqual([10, 11, 6, 7, 8, 9, 4, 5, 0, 1, 2, 3]);
  expect([...fftshift(grid, { axes: -1 }).data]).toEqual([4, 5, 0, 1, 2, 3, 10, 11, 6, 7, 8, 9]);
  expect(ifftshift(fftshift(grid))).toEqual(grid);
});

test.each([
  [[1], [0]],
  [[7], [0]],
  [
    [4, 4],
    [0, 1],
  ],
  [
    [3, 6, 5],
    [2, 0],
  ],
  [
    [2, 3, 4, 5],
    [1, 3, 2],
  ],
])("the half spectrum of %j over %j expands to the full one", (shape, axes) => {
  const signal = noise(shape);
  const half = expected({ op: "rfft", axes }, signal, true);
  const full = expected({ op: "fft", axes, input: { real: true } }, signal, true);
  expectSame(expandSpectrum(half, { axes, n: shape[axes[axes.length - 1]] }), full, 1e-14);
});

test("expanding assumes an even length, and refuses one that the bins cannot come from", () => {
  expect(expandSpectrum(noise([4, 3], true)).shape).toEqual([4, 4]);
  expect(() => expandSpectrum(noise([3], true), { n: 6 })).toThrow(/4 or 5/);
});

test("Slaney's mel bands are evenly spaced below 1 kHz, with unit area", () => {
  const rows = melFilterbank({ sampleRate: 1600, frame: 16, bands: 3 });
  const triangles = [1, 3, 5].flatMap((first) =>
    Array.from({ length: 9 }, (_, bin) => [0.5, 1, 0.5][bin - first] ?? 0),
  );
  expectClose(
    rows.flat(),
    triangles.map((weight) => weight / 200),
    1e-14,
  );
});

test.each([
  // Slaney's scale is geometric above 1 kHz, and HTK's in the frequency plus 700 Hz.
  [{ scale: "slaney", low: 1000, high: 4000 }, 2000],
  [{ scale: "htk", low: 0, high: 2100 }, 700],
] as const)("one band of %j peaks at %i Hz", (options, peak) => {
  const [row] = melFilterbank({ sampleRate: 8000, frame: 80, bands: 1, normalize: false, ...options });
  expect(row[peak / 100]).toBeCloseTo(1, 12);
});

test.each(["slaney", "htk", "kaldi"] as const)("an empty %s band is refused, with two fixes that work", (scale) => {
  const options = { sampleRate: 44_100, frame: 256, bands: 128, scale };
  expect(() => melFilterbank(options)).toThrow(/^Mel band 0 is empty/);
  try {
    melFilterbank(options);
  } catch (error) {
    const [, bands, frame] = `${error}`.split(/Use (\d+) bands, or a `frame` of (\d+)/).map(Number);
    for (const fix of [{ bands }, { frame }])
      for (const row of melFilterbank({ ...options, ...fix })) expect(Math.max(...row)).toBeGreaterThan(1e-9);
  }
});

test("a mel matrix with bad or huge sizes is refused", () => {
  expect(() => melFilterbank({ sampleRate: 8000, frame: 80, bands: 4, high: 5000 })).toThrow(/high 5000/);
  expect(() => melFilterbank({ sampleRate: 8000, frame: 80 } as never)).toThrow(/`bands` is missing/);
  expect(() => melFilterbank({ sampleRate: 8000, frame: 2 ** 30, bands: 80 })).toThrow(LimitError);
});

test.each<[unknown, RegExp]>([
  [undefined, /is missing/],
  ["1234", /is String/],
  [new ArrayBuffer(4), /is ArrayBuffer/],
  [{ data: [1, 2], stride: [2] }, /`stride` is not a field of a signal/],
  [{ data: [1, 2], dims: [2, 1] }, /`dims` is not a field/],
  [{ data: [1, 2], isComplex: true }, /`isComplex` is not a field.*`complex`/],
  [{ real: [1], imag: [2] }, /`real` is not a field/],
  [{ re: [1], im: [2], data: [3] }, /`data` is not a field/],
  [{ data: [1, 2], complex: "false" }, /`complex` is "false"/],
  [{ data: [1, 2], shape: [-1, -2] }, /`shape\[0\]` is -1/],
  [Object.assign([1, 2], { shape: [2, 1] }), /array with a `shape`/],
  [
    {
      data: [
        [1, 0],
        [2, 0],
      ],
      complex: true,
    },
    /`shape`: \[2\] if each row is one value, or \[2, 1\]/,
  ],
  [[1, "2"], /String value/],
  [[[1, 2], [3]], /ragged/],
  [{ data: [1, 2, 3], complex: true }, /3 numbers.*needs 4/],
  [{ data: [1, 2, 3, 4], shape: [2] }, /4 numbers.*real.*needs 2/],
  [{ re: [1, 2], im: [1] }, /make them equal/],
  [{ re: [1, 2] }, /`im` is missing/],
])("%o is no signal", (signal, message) => {
  expect(() => parseSignal(signal as Signal)).toThrow(DataError);
  expect(() => parseSignal(signal as Signal)).toThrow(message);
});

test("pairs of re and im are read as their shape says", () => {
  const data = [
    [1, 5],
    [2, 6],
  ];
  expect(parseSignal({ data, complex: true, shape: [2] })).toMatchObject({
    data: Float64Array.of(1, 5, 2, 6),
    shape: [2],
  });
});

test("a shift leaves a Buffer as it was", () => {
  const bytes = Buffer.of(1, 2, 3);
  expect([...fftshift(bytes), ...bytes]).toEqual([3, 1, 2, 1, 2, 3]);
});

test.each<[() => unknown, RegExp]>([
  [() => fftshift([[1, 2]], { axis: 1 } as never), /`axis` is not an option of fftshift. Did you mean `axes`/],
  [() => ifftshift([[1, 2]], 1 as never), /is 1, but ifftshift takes an object: { axes }/],
  [() => fftshift([[1, 2]], [1] as never), /is a list, but fftshift takes an object/],
  [() => expandSpectrum([1, 2, 3], 5 as never), /is 5, but expandSpectrum takes an object: { n, axes }/],
  [() => fftfreq(4, { d: 0.5 } as never), /`spacing` is Object/],
  [() => melFilterbank({ sampleRate: 8000, frame: 80, bands: 4, fmin: 50 } as never), /`fmin` is not an option.*low/],
  [() => melFilterbank({ sampleRate: 8000, frame: 80, bands: 4, normalize: "no" } as never), /`normalize` is "no"/],
  [() => nextFastLength(100, true as never), /is true, but nextFastLength takes an object: { real }/],
  [() => prevFastLength(100, { isReal: true } as never), /`isReal` is not an option/],
])("a helper refuses unknown argument %# by name", (call, message) => {
  expect(call).toThrow(DescriptorError);
  expect(call).toThrow(message);
});

test("the fast lengths lie on either side of the target, and have small factors", () => {
  for (let n = 1; n < 3000; n += 37) {
    for (const real of [false, true]) {
      const [below, above] = [prevFastLength(n, { real }), nextFastLength(n, { real })];
      expect([n / 2, below, n, above, 2 * n].toSorted((a, b) => a - b)).toEqual([n / 2, below, n, above, 2 * n]);
      expect(Math.max(...primeFactors(below * above))).toBeLessThanOrEqual(13);
    }
  }
});
