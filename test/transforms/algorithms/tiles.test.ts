/** Tiles that the cost model picks only for some shapes, here by name. */
import { expect, test } from "vitest";
import { compile, type Descriptor, TARGETS } from "../../../compiler/index.ts";
import { FormatError } from "../../../runtime/errors.ts";
import { tuningInWords } from "../../support/algorithm.ts";
import { expectRight } from "../../support/check.ts";

const rows = (length: number, more?: Partial<Descriptor>): Descriptor => ({
  op: "fft",
  shape: [5, length],
  axes: [1],
  ...more,
});
const padded: Descriptor = { op: "fft", shape: [40, 3, 125], axes: [0], input: { strides: [512, 128, 1] } };
const images: Descriptor = {
  op: "convolve",
  shape: [3, 36, 60],
  axes: [1, 2],
  kernelShape: [1, 36, 60],
  mode: "circular",
  complex: true,
};

test.each<[string, Descriptor, string[], string, RegExp]>([
  ["halved", rows(1000), ["1000"], "10, 10, 10 by 100 x 2, halved", /in 2 rounds/],
  ["halved, with idle invocations", rows(600), ["600"], "25, 24 by 25 x 1, halved", /in 2 rounds/],
  ["halved in f64", rows(256, { precision: "f64" }), ["256"], "4, 8, 8 by 32 x 2, halved", /in 2 rounds/],
  ["Rader, all coprime", rows(421), ["Rader 421 (420)"], "deal, 7, 5, 4, 3, 3, 4, 5, 7, deal by 60 x 1", /% 421u/],
  [
    "Rader, two blocks",
    rows(421, { op: "ifft" }),
    ["Rader 421 (420)"],
    "deal, 7, 10, 6, 6, 10, 7, deal by 60 x 2",
    /% 421u/,
  ],
  [
    "Rader, a block before a prime",
    rows(421),
    ["Rader 421 (420)"],
    "deal, 6, 10, 7, 7, 10, 6, deal by 35 x 3, halved",
    /% 421u/,
  ],
  ["Rader, one block", rows(421), ["Rader 421 (420)"], "deal, 10, 7, 6, 6, 7, 10, deal by 70 x 1", /% 421u/],
  [
    "stereo in the tile",
    { op: "rfft", shape: [9, 64, 2], axes: [1] },
    ["real 64 (packed 32)"],
    "deal, 8, 4, mirror by 8 x 4, all channels",
    /4 of the lines, with 8/,
  ],
  [
    "RGB in the tile, in place",
    { op: "dct", shape: [9, 8, 8, 3], axes: [1, 2], inPlace: true },
    ["DCT-2 by real 8", "DCT-2 by real 8"],
    "deal, 8:2, 8:1 by 24 x 4, all channels",
    /4 of the lines, with 24/,
  ],
  ["row by row", padded, ["40"], "8*, 5* by 5 x 16", /tile % 8u/],
  [
    "twiddles loaded again",
    rows(2039),
    ["Bluestein 2039 (4096)"],
    "32, 32, 4, 4, 32, 32 by 64 x 1",
    /fft_sizes\.size\d/,
  ],
  [
    "two axes there and back",
    images,
    ["60", "36"],
    "10:2, 6:2x3:1, 12:1, 12:1, 6:2x3:1, 10:2 by 120 x 1, halved",
    /in 2 rounds/,
  ],
])("%s", async (_, descriptor, algorithms, tile, feature) => {
  const tuning = tuningInWords(descriptor, "portable", { algorithms, passes: [tile] });
  expect(compile(descriptor, { target: "portable", tuning }).variants[0].dispatches[0].code).toMatch(feature);
  await expectRight(descriptor, { target: "portable", tuning });
});

test("a choice may name the pass that copies a result back, where tiles in place would overwrite each other", async () => {
  const descriptor = rows(64, { inPlace: true, output: { offset: 5 } });
  const tuning = tuningInWords(descriptor, "portable", {
    algorithms: ["64"],
    passes: ["8, 8 by 8 x 4", "deal* by 1 x 64"],
  });
  expect(await expectRight(descriptor, { target: "portable", tuning })).toMatchObject({ dispatches: 2 });
});

test.each([
  "64, 16 by 64 x 1",
  "32, 16 by 32 x 1",
  "32, 32, 1 by 32 x 1",
  "32, 32 by 1 x 1",
  "32, 32 by 32 x 0",
  `32, 32 by 32 x ${TARGETS.portable.maxComputeInvocationsPerWorkgroup}`,
  "32, 32 by 32 x 1, quartered",
  "32, 32, 2 by 32 x 1",
  "32, shuffle, 32 by 32 x 1",
  "",
])("the pass %j is refused", (tile) => {
  const tuning = tuningInWords(rows(1024), "portable", { algorithms: ["1024"], passes: [tile] });
  expect(() => compile(rows(1024), { target: "portable", tuning })).toThrow(FormatError);
});

test.each<[Descriptor, "desktop" | "portable"]>([
  [{ op: "fft", shape: [null, 64, 256] }, "desktop"],
  [{ op: "fft", shape: [null, 2, 8192] }, "desktop"],
  [{ op: "rfft", shape: [null, 2, 8192] }, "portable"],
])("%j outgrows %s's workgroup memory, yet has no branch around each access", async (descriptor, target) => {
  const [{ code }] = compile(descriptor, { target }).variants[0].dispatches;
  expect(code).toMatch(/in \d rounds/);
  expect(code.match(/^ {2}if /gm).length).toBeLessThan(code.match(/fft_exchange\[/g).length / 8);
  await expectRight(descriptor, { target, batch: 2 });
});
