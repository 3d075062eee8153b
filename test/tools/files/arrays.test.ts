import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { productOf } from "../../../compiler/math/number-theory.ts";
import { readRows } from "../../../compiler/tools/files/arrays/stored-array.ts";
import { openNpy } from "../../../compiler/tools/files/formats/npy.ts";
import { OpenFiles } from "../../../compiler/tools/files/open-files.ts";
import { FftError } from "../../../runtime/errors.ts";
import { workIn } from "../harness.ts";
import { chunk, npy, npyOfHeader, wav } from "../samples.ts";
import { readArray } from "./read.ts";

async function read(bytes: Uint8Array | string) {
  const { shape, values } = await readArray("sample", bytes);
  return { shape, values };
}

describe(".npy", () => {
  test("every numeric dtype, byte order and version", async () => {
    workIn();
    const cases = {
      b1: [1, 0, 1, 1],
      i1: [-128, 0, 5, 127],
      u1: [0, 1, 200, 255],
      i2: [-32768, 1, 2, 3],
      u2: [65535, 1, 2, 3],
      i4: [-(2 ** 31), 1, 2, 3],
      u4: [2 ** 32 - 1, 1, 2, 3],
      i8: [-(2 ** 53), 1, 2, 3],
      u8: [2 ** 62, 1, 2, 3],
      f2: [0.5, -65504, 2 ** -24, Infinity],
      f4: [0.25, -3, NaN, 2 ** 100],
      f8: [0.1, 1e300, -0, 5],
      c8: [1, 2, 3, 4],
      c16: [0.1, 0.2, 0.3, 0.4],
    };
    for (const [type, values] of Object.entries(cases)) {
      const shape = type[0] === "c" ? [2] : [2, 2];
      for (const order of "<>") {
        for (const version of [1, 2, 3])
          expect(await read(npy(order + type, shape, values, { version })), order + type).toEqual({ shape, values });
      }
    }
  });

  test("Fortran order, whole and by rows, across the read window", async () => {
    workIn();
    const shape = [7, 110, 101];
    const rowMajor = (i: number, j: number, k: number) => (i * 110 + j) * 101 + k;
    const stored = Array.from({ length: productOf(shape) }, (_, at) =>
      rowMajor(at % 7, Math.floor(at / 7) % 110, Math.floor(at / 770)),
    );
    const { values } = await read(
      npy(
        "<c16",
        shape,
        stored.flatMap((value) => [value, -1]),
        { fortran: true },
      ),
    );
    expect(values.every((value, at) => value === (at % 2 ? -1 : at / 2))).toBe(true);
    using files = new OpenFiles();
    const array = openNpy(files.open("sample"));
    const rows = new Float64Array(2 * 2 * 110 * 101);
    readRows(array, 1, 3, rows);
    expect(rows.every((value, at) => value === (at % 2 ? -1 : rowMajor(3, 0, 0) + at / 2))).toBe(true);
  });

  test("empty arrays, and other writers' headers", async () => {
    workIn();
    expect(await read(npy("<f4", [0, 8], []))).toEqual({ shape: [0, 8], values: [] });
    expect(await read(npyOfHeader('{"shape":(2L,1L),"fortran_order":False,"descr":"|u1"}', Buffer.of(7, 9)))).toEqual({
      shape: [2, 1],
      values: [7, 9],
    });
  });
});

describe("WAV", () => {
  test.each([
    ["<u1", [0, 128, 192], [-1, 0, 0.5]],
    ["<i2", [-32768, 0, 16384], [-1, 0, 0.5]],
    ["<i3", [-(2 ** 23), -1, 2 ** 22 + 1], [-1, -(2 ** -23), 0.5 + 2 ** -23]],
    [">i3", [-(2 ** 23), -1, 2 ** 22 + 1], [-1, -(2 ** -23), 0.5 + 2 ** -23]],
    ["<i4", [-(2 ** 31), 1, 2 ** 30], [-1, 2 ** -31, 0.5]],
    ["<f4", [-2, 0, 0.5], [-2, 0, 0.5]],
    ["<f8", [-2, 0.1, 0.5], [-2, 0.1, 0.5]],
  ])("%s samples, plain and extensible", async (descr, stored, values) => {
    workIn();
    for (const extensible of [false, true])
      expect(await read(wav(descr, stored, { extensible }))).toEqual({ shape: [3], values });
  });

  test("24 bits in 4 bytes, at the high end as the standard has them or at the low end as arecord does", async () => {
    workIn();
    const samples = [0, 5, -(2 ** 23), -1, 2 ** 22 + 1];
    const values = samples.map((sample) => sample / 2 ** 23);
    for (const place of [(sample) => sample * 256, (sample) => sample, (sample) => sample & 0xffffff])
      expect((await read(wav("<i4", samples.map(place), { bits: 24 }))).values).toEqual(values);
    expect((await read(wav("<i4", [256, -512], { bits: 24 }))).values).toEqual([2 ** -23, -(2 ** -22)]);
  });

  // The 16-bit values are those of Python's audioop.
  test.each([
    ["mu-law", 7, [-32124, -31100, -5372, -716, -308, 0, 32124, 5372, 716, 0]],
    ["A-law", 6, [-5504, -5248, -32256, -8, -1120, -848, 5504, 32256, 8, 848]],
  ])("%s samples", async (_, tag, expected) => {
    workIn();
    expect(
      (await read(wav("<u1", [0, 1, 42, 85, 100, 127, 128, 170, 213, 255], { tag }))).values.map(
        (value) => value * 2 ** 15,
      ),
    ).toEqual(expected);
  });

  test("channels, extra chunks, and sizes that a recorder left unfinished", async () => {
    workIn();
    const frames = [1, 4, 2, 5, 3, 6];
    const odd = chunk("LIST", Buffer.from("data!"));
    const long = chunk("ds64", Buffer.from(BigUint64Array.of(0n, 24n, 3n, 0n).buffer));
    const forms = [
      { before: odd, after: odd },
      { size: 0xffffffff },
      { size: 0x7ffff000 },
      { size: 0x7fff0000 },
      { size: 0x7fff0000, after: chunk("LIST", Buffer.from("INFO")) },
      { form: "RF64", before: long, after: odd, size: 0xffffffff },
    ];
    const unfinished = wav("<f4", frames, { channels: 2, size: 0 }).fill(0, 4, 8);
    for (const bytes of [...forms.map((form) => wav("<f4", frames, { channels: 2, ...form })), unfinished]) {
      expect(await read(bytes)).toEqual({ shape: [2, 3], values: [1, 2, 3, 4, 5, 6] });
    }
    expect((await read(wav("<f4", [], { after: odd }))).shape).toEqual([0]);
  });
});

test.each([
  [npy("<f8", [4], [1, 2, 3]), /truncated.*shape \(4\)/],
  [npy("<f8", [2 ** 40, 2 ** 40], []), /truncated/],
  [npy("<f8", [1], [1]).subarray(0, 20), /truncated.*header/],
  [npy("<f8", [1], [1], { version: 4 }), /version 4/],
  [npyOfHeader("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }"), /pickled/],
  [npyOfHeader("{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,), }"), /records/],
  [npyOfHeader("{'descr': '<U3', 'fortran_order': False, 'shape': (0,), }"), /dtype "<U3"/],
  [npyOfHeader("{'descr': '<f4', 'fortran_order': False, 'shape': (-1,), }"), /"shape" is missing or malformed/],
  [wav("<i2", [1, 2, 3]).subarray(0, -2), /truncated.*recording/],
  [wav("<u1", [1, 2], { tag: 2 }), /compressed/],
  ["OggS\0", /export it as WAV or FLAC/],
  ["\x01\0\x02", /is binary.*--raw/],
  ["", /is empty/],
])("a file that cannot be read gets its cause: %#", async (bytes, cause) => {
  workIn();
  await expect(read(bytes)).rejects.toThrow(cause);
});

test("a damaged file is read within its size, or refused with an error of ours", async () => {
  workIn();
  const seeds = [
    npy(">c8", [2, 3], Array(12).fill(1), { fortran: true }),
    npy("<i2", [4], [1, 2, 3, 4], { version: 2 }),
    wav("<i3", [1, 2, 3, 4], { channels: 2, extensible: true }),
    wav("<i2", [1, 2], { before: chunk("ds64", Buffer.alloc(28)) }),
  ];
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 255, ...Buffer.from("09,()'")));
  const damage = fc.array(fc.tuple(fc.nat(), byte), { maxLength: 4 });
  const survives = fc.asyncProperty(
    fc.constantFrom(...seeds),
    damage,
    fc.option(fc.nat(120), { nil: undefined, freq: 2 }),
    async (seed, edits, end) => {
      const bytes = Buffer.from(seed.subarray(0, end));
      for (const [at, value] of edits) bytes[at % bytes.length] = value;
      try {
        return (await read(bytes)).values.length <= bytes.length;
      } catch (error) {
        return error instanceof FftError;
      }
    },
  );
  await fc.assert(survives, { seed: 1, numRuns: Number(process.env.FFTGEN_FUZZ_RUNS ?? 600) });
});
