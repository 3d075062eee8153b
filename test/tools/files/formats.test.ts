import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { wavHeader } from "../../../compiler/tools/files/formats/write-wav.ts";
import { FftError } from "../../../runtime/errors.ts";
import { noise } from "../../support/numbers.ts";
import { hasScipy } from "../../support/python/python.ts";
import { flac, jpeg, png, pngChunk, python } from "../compressed-samples.ts";
import { workIn } from "../harness.ts";
import { npy, wav } from "../samples.ts";
import { readArray } from "./read.ts";

const HAS_SCIPY = hasScipy();
const integers = (length: number, bits: number, seed = 1) =>
  [...noise(length, seed)].map((value) => Math.round(Math.tanh(value) * (2 ** (bits - 1) - 1)) + 0);
const meta = (global: object, captures: object[] = []) => JSON.stringify({ global, captures });

describe("the choice of format", () => {
  test("goes by extension in any case, and by signature where a name is missing or mistaken", async () => {
    workIn();
    for (const name of ["A.NPY", "bare", "really-npy.wav", "really-npy.csv"])
      expect((await readArray(name, npy("<f4", [2], [1, 2]))).values).toEqual([1, 2]);
    expect((await readArray("bare", "1\n2\n")).values).toEqual([1, 2]);
  });

  test.each([
    ["a.xyz", "1\n2\n", {}, /unknown extension .xyz. fftgen reads .npy, /],
    ["a.dat", wav("<i2", [1]), {}, /End its name with .wav/],
    ["a.png", "<html>", {}, /does not start as a .png file does/],
    ["a.flac", "ID3\x04\0\0\0\0\0\0mpeg", {}, /audio in another format/],
    ["a.wav", wav("<i2", [1]), { raw: "i16" }, /--raw applies to bare samples/],
    ["a.wav", wav("<i2", [1]), { column: "1" }, /--column applies to CSV/],
    ["a.csv", "1\n", { channels: 2 }, /--channels applies to bare samples/],
    ["a.iq", "1234", { raw: "int16" }, /--raw is "int16", but a type of samples is one of/],
    ["a.iq", "123456", { raw: "ci16" }, /6 bytes of samples, which is no multiple of the 4/],
  ])("refuses %s, and says why: %#", async (name, content, flags, cause) => {
    workIn();
    await expect(readArray(name, content, flags)).rejects.toThrow(cause);
  });
});

test.each([
  ["u8", "0080c0", [-1, 0, 0.5]],
  ["ri8", "800040", [-1, 0, 0.5]],
  ["s16le", "00800040", [-1, 0.5]],
  ["u16_be", "0000c000", [-1, 0.5]],
  ["i24", "000040", [0.5]],
  ["u32", "000000c0", [0.5]],
  ["cf32_be", "40000000bf000000", [2, -0.5]],
  ["F64", "0000000000000840", [3]],
])("bare samples of %s", async (raw, hex, values) => {
  workIn();
  const complex = raw[0] === "c";
  expect(await readArray("a.bin", Buffer.from(hex, "hex"), { raw })).toMatchObject({ values, complex });
});

describe("SigMF", () => {
  const DATA = Buffer.from(Int16Array.of(16384, 0, 0, 8192, -16384, 0, 0, -8192).buffer);
  const GLOBAL = { "core:datatype": "ci16_le", "core:sample_rate": 1e6, "core:num_channels": 2 };
  const VALUES = [0.5, 0, -0.5, 0, 0, 0.25, 0, -0.25];

  test("either half names the recording, which has its rate, channels and center", async () => {
    workIn({ "a.sigmf-meta": meta(GLOBAL, [{ "core:frequency": 9e8 }]), "a.sigmf-data": DATA });
    for (const name of ["a.sigmf-meta", "a.sigmf-data"])
      expect(await readArray(name)).toMatchObject({
        shape: [2, 2],
        values: VALUES,
        sampleRate: 1e6,
        centerFrequency: 9e8,
      });
  });

  test("a dataset may have a name, a header and a trailer, and a retuned capture has no one center", async () => {
    const captures = [{ "core:header_bytes": 3, "core:frequency": 1 }, { "core:frequency": 2 }];
    workIn({
      "in/a.sigmf-meta": meta({ ...GLOBAL, "core:dataset": "b.iq", "core:trailing_bytes": 1 }, captures),
      "in/b.iq": Buffer.concat([Buffer.from("abc"), DATA, Buffer.from("z")]),
    });
    expect(await readArray("in/a.sigmf-meta")).toMatchObject({ values: VALUES, centerFrequency: undefined });
  });

  test.runIf(HAS_SCIPY)("an archive is read, unless it is cut short", async () => {
    workIn({ "a/a.sigmf-meta": meta(GLOBAL), "a/a.sigmf-data": DATA, "a/notes.txt": "text" });
    python("import tarfile\nwith tarfile.open('a.sigmf', 'w') as tar: tar.add('a')");
    expect((await readArray("a.sigmf")).values).toEqual(VALUES);
    const whole = readFileSync("a.sigmf");
    await expect(readArray("b.sigmf", whole.subarray(0, whole.indexOf(DATA) + 8))).rejects.toThrow(
      /damaged or truncated/,
    );
  });

  test.each([
    [meta({}), /no valid global.core:datatype/],
    [meta({ "core:datatype": "cf8" }), /core:datatype of a.sigmf-data is "cf8"/],
    [meta({ ...GLOBAL, "core:dataset": "../b" }), /same folder/],
    [meta(GLOBAL, [{}, { "core:header_bytes": 4 }]), /headers between them/],
    ["{", /not valid JSON/],
  ])("bad metadata gets its cause: %#", async (text, cause) => {
    workIn({ "a.sigmf-data": DATA });
    await expect(readArray("a.sigmf-meta", text)).rejects.toThrow(cause);
  });
});

describe.runIf(HAS_SCIPY)(".npz", () => {
  test("NumPy's archives, plain and compressed, with an array chosen by name", async () => {
    workIn();
    python(`np.savez('one.npz', np.arange(6).reshape(2, 3).T)
np.savez_compressed('two.npz', x=np.arange(30000.0), z=np.array([1 + 2j], 'c8'), text=np.array(['a']))`);
    expect(await readArray("one.npz")).toMatchObject({ shape: [3, 2], values: [0, 3, 1, 4, 2, 5] });
    expect((await readArray("two.npz:x")).values).toEqual([...Array(30000).keys()]);
    expect(await readArray("two.npz:z")).toMatchObject({ complex: true, values: [1, 2] });
    await expect(readArray("two.npz")).rejects.toThrow(/several arrays.*"x", "z", "text"/);
    await expect(readArray("two.npz:y")).rejects.toThrow(/no array "y"/);
    await expect(readArray("two.npz:text")).rejects.toThrow(/two.npz:text has the dtype/);
  });

  test("sizes and checksums that do not hold are refused", async () => {
    workIn();
    python(`import zipfile
np.savez('a.npz', np.arange(4.0))
np.save('small.npy', np.zeros(2))
with zipfile.ZipFile('padded.npz', 'w', zipfile.ZIP_DEFLATED) as z: z.writestr('x.npy', open('small.npy', 'rb').read() + bytes(2 ** 20))`);
    await expect(readArray("padded.npz")).rejects.toThrow(/does not fit its shape/);
    const claiming = (size: number) => {
      const bytes = readFileSync("padded.npz");
      bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
      return bytes;
    };
    await expect(readArray("b.npz", claiming(4e9))).rejects.toThrow(/claims to unpack to 4000000000 bytes/);
    await expect(readArray("b.npz", claiming(144))).rejects.toThrow(/too many bytes/);
    const whole = readFileSync("a.npz");
    await expect(readArray("b.npz", whole.with(whole.indexOf("PK\x01\x02") - 1, 0))).rejects.toThrow(/checksum/);
    await expect(readArray("b.npz", whole.subarray(0, -30))).rejects.toThrow(/damaged or truncated/);
  });
});

describe("FLAC", () => {
  test.each([8, 16, 24])("samples of %i bits are exact, as in a WAV file", async (bits) => {
    workIn();
    const channels = [1, 2].map((seed) => [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1, ...integers(400, bits, seed)]);
    const values = channels.flat().map((sample) => sample / 2 ** (bits - 1));
    expect(await readArray("a.flac", flac(channels, { bits }))).toMatchObject({
      shape: [2, 402],
      values,
      sampleRate: 8000,
    });
  });

  const SAMPLES = integers(200, 16);
  const WHOLE = flac([SAMPLES]);

  test("tags around the stream, and a length that was left open, change nothing", async () => {
    workIn();
    const tagged = Buffer.concat([Buffer.from("ID3\x04\0\0\0\0\0\x02ab"), WHOLE, Buffer.from("TAG".padEnd(128))]);
    for (const bytes of [tagged, flac([SAMPLES], { stated: 0 })])
      expect((await readArray("a.flac", bytes)).values).toEqual(SAMPLES.map((sample) => sample / 2 ** 15));
  });

  test.each([
    [WHOLE.subarray(0, -5), /states 200 samples, but has 192/],
    [WHOLE.with(100, WHOLE[100] ^ 1), /damaged or truncated/],
    [WHOLE.with(30, WHOLE[30] ^ 1), /checksum/],
    [flac([SAMPLES], { stated: 0 }).subarray(0, -5), /damaged or truncated/],
    [flac([SAMPLES], { stated: 0 }).with(200, WHOLE[200] ^ 1), /damaged or truncated/],
    [flac([SAMPLES], { stated: 2 ** 35 }), /claims to unpack/],
    [flac([SAMPLES], { bits: 20 }), /20 bits. Convert it to WAV/],
    [Buffer.concat([WHOLE.subarray(0, 42), Buffer.alloc(2 ** 20)]), /cannot be decoded/],
  ])("damage is refused: %#", async (bytes, cause) => {
    workIn();
    await expect(readArray("a.flac", bytes)).rejects.toThrow(cause);
  });
});

describe("PNG", () => {
  const PALETTE = pngChunk("PLTE", Buffer.of(1, 2, 3, 4, 5, 6, 7, 8, 9));
  const alphas = pngChunk("tRNS", Buffer.of(50));
  const rowsOf = (text: string) => text.split("/").map((row) => row.split(" ").map(Number));

  test.each([
    ["grey", [2, 2], "0 9/200 255", {}, "0 9 200 255"],
    ["16-bit grey", [1, 2], "258 65535", { depth: 16 }, "258 65535"],
    ["1-bit grey", [2, 3], "1 0 1/0 0 1", { depth: 1 }, "255 0 255 0 0 255"],
    ["4-bit grey", [2, 1], "1/15", { depth: 4 }, "17 255"],
    ["grey with alpha", [1, 1, 2], "7 8", { colourType: 4 }, "7 8"],
    ["RGB with a suggested palette", [1, 1, 3], "7 8 9", { colourType: 2, chunks: [PALETTE] }, "7 8 9"],
    [
      "RGB with a transparent colour",
      [1, 1, 3],
      "7 8 9",
      { colourType: 2, chunks: [pngChunk("tRNS", Buffer.alloc(6))] },
      "7 8 9",
    ],
    ["a palette", [2, 1, 3], "2/0", { colourType: 3, depth: 2, chunks: [PALETTE] }, "7 8 9 1 2 3"],
    ["a palette with alpha", [1, 2, 4], "0 1", { colourType: 3, chunks: [PALETTE, alphas] }, "1 2 3 50 4 5 6 255"],
    ["interlacing", [2, 3], "1/3/2/4 5 6", { interlaced: 1 }, "1 2 3 4 5 6"],
    ["a colour profile", [1, 1], "5", { chunks: [pngChunk("iCCP", Buffer.from("a\0\0never unpacked"))] }, "5"],
  ])("%s", async (_, shape, rows, options, values) => {
    workIn();
    expect(await readArray("a.png", png(shape, rowsOf(rows), options))).toMatchObject({
      shape,
      values: rowsOf(values)[0],
    });
  });

  test.each([
    [png([60000, 60000], [[0]]), /claims 60000x60000 pixels/],
    [png([8000, 8000], [[0]], { depth: 16, colourType: 6 }), /claims to unpack/],
    [png([8000, 8000], [[0]]), /does not fit its size/],
    [png([1, 1], Buffer.alloc(2 ** 20)), /does not fit its size/],
    [png([1, 1], [[0]]).with(29, 0), /CRC/],
    [png([1, 1], [[0]]).subarray(0, -14), /truncated/],
    [png([1, 1], [[3]], { colourType: 3, chunks: [PALETTE] }), /not in its palette/],
  ])("damage and huge claims are refused: %#", async (bytes, cause) => {
    workIn();
    await expect(readArray("a.png", bytes)).rejects.toThrow(cause);
  });
});

const RAMP = Array.from({ length: 8 * 16 * 3 }, (_, at) => 40 + 10 * (Math.floor(at / 3) % 16) + 20 * (at % 3));

describe("JPEG", () => {
  test("colour, grey, and a photograph that was taken sideways", async () => {
    workIn();
    const bytes = await jpeg([8, 16], RAMP);
    const colour = await readArray("a.jpg", bytes);
    expect(colour.shape).toEqual([8, 16, 3]);
    expect(Math.max(...colour.values.map((value, at) => Math.abs(value - RAMP[at])))).toBeLessThan(4);
    const grey = await readArray("a.jpeg", await jpeg([8, 16], Array(RAMP.length).fill(90), { grey: true }));
    expect(grey).toMatchObject({ shape: [8, 16], values: Array(128).fill(90) });
    const turnClockwise = Buffer.from(
      "ffe100224578696600004d4d002a00000008000101120003000000010006000000000000",
      "hex",
    );
    const upright = await readArray("a.jpg", Buffer.concat([bytes.subarray(0, 2), turnClockwise, bytes.subarray(2)]));
    expect(upright.shape).toEqual([16, 8, 3]);
    expect(upright.values.slice(21, 24)).toEqual(colour.values.slice(0, 3));
  });

  test("a cut file is not filled in, and a huge claim is refused", async () => {
    workIn();
    const bytes = await jpeg([8, 16], RAMP);
    await expect(readArray("a.jpg", bytes.subarray(0, -10))).rejects.toThrow(/Premature end/);
    const size = bytes.indexOf(Buffer.of(0xff, 0xc2)) + 5;
    await expect(readArray("a.jpg", bytes.fill(0xf0, size, size + 4))).rejects.toThrow(/claims 61680x61680 pixels/);
  });
});

test("the header of a recording past 4 GiB states its length", async () => {
  workIn();
  await expect(readArray("a.wav", wavHeader(2, 2 ** 30, 8000))).rejects.toThrow(`needs ${94 + 2 ** 33}`);
});

test("a damaged file is read, or refused with an error of ours", async () => {
  workIn();
  const seeds = {
    "a.png": png(
      [2, 2],
      [
        [0, 1],
        [1, 0],
      ],
      { colourType: 3, chunks: [pngChunk("PLTE", Buffer.alloc(6))] },
    ),
    "a.jpg": await jpeg([8, 16], RAMP),
    "a.flac": flac([integers(100, 16)]),
    "a.csv": Buffer.from('Title\r\n"a;b";c\r\n1,5;2\r\n3;"4"\r\n'),
    ...(HAS_SCIPY && {
      "a.npz": Buffer.from(
        python("import io\nb = io.BytesIO()\nnp.savez_compressed(b, [1])\nprint(b.getvalue().hex())"),
        "hex",
      ),
    }),
  };
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(0, 255))), { maxLength: 3 });
  const cut = fc.option(fc.nat(400), { nil: undefined, freq: 2 });
  const survives = fc.asyncProperty(fc.constantFrom(...Object.keys(seeds)), edits, cut, async (name, changes, end) => {
    const bytes = Buffer.from(seeds[name].subarray(0, end));
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    await readArray(name, bytes).catch((error) => expect(error).toBeInstanceOf(FftError));
  });
  await fc.assert(survives, { seed: 1, numRuns: Number(process.env.FFTGEN_FUZZ_RUNS ?? 120) });
});
