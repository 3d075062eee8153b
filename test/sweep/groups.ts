/** The cases of the big sweeps. Each is made from its number alone, so that any process can make it. */
import type { Descriptor, Op } from "../../compiler/descriptor/schema.ts";
import { Draws } from "../support/draws.ts";
import { type Kind, REAL_KINDS, rowsOf } from "../support/lengths.ts";
import { type Case, randomCase } from "../support/random-case.ts";

export interface Settings {
  seed: number;
  count: number;
  elements: number;
  longest?: number;
  ops?: Op[];
}

export interface Group {
  count: number;
  caseAt(index: number): Case;
}

const HUGE: Descriptor[] = [
  ...[2 ** 21, 2 ** 22, 2 ** 23, 2 ** 24, 3 ** 13, 10 ** 7, 65537, 1_000_003, 2 * 1_000_003, 4_194_301].map((length) =>
    rowsOf({ op: "fft" }, length),
  ),
  ...[2 ** 20, 2 ** 22, 65537, 1_000_003].map((length) => rowsOf({ op: "ifft", precision: "f64" }, length)),
  ...REAL_KINDS.filter(({ op }) => op !== "idct" && op !== "idst").flatMap((kind) =>
    [2 ** 20, 100_003].map((length) => rowsOf(kind, length)),
  ),
  { op: "fft", shape: [2 ** 22], inPlace: true },
  { op: "fft", shape: [2 ** 20], precision: "f16" },
  { op: "fft", shape: [4096, 8192] },
  { op: "fft", shape: [181, 217, 181] },
  { op: "rfft", shape: [2 ** 24] },
  { op: "rfft", shape: [256, 256, 256], inPlace: true },
  { op: "convolve", shape: [2 ** 22], kernelShape: [1001] },
  { op: "correlate", shape: [1080, 1920], kernelShape: [1080, 1920], mode: "circular" },
  { op: "stft", shape: [2 ** 22], frame: 65536 },
];

export const GROUP_NAMES = ["complex", "complex64", "real", "real64", "huge", "random"] as const;

export type GroupName = (typeof GROUP_NAMES)[number];

export function groupsOf({ seed, count, elements, longest, ops }: Settings): Record<GroupName, Group> {
  const everyLength = (kinds: Kind[], most: number, precision?: "f64"): Group => ({
    count: kinds.length * (longest ?? most),
    caseAt: (index) => ({
      descriptor: rowsOf({ ...kinds[index % kinds.length], precision }, 1 + Math.floor(index / kinds.length)),
    }),
  });
  return {
    complex: everyLength([{ op: "fft" }], 4096),
    complex64: everyLength([{ op: "fft" }], 4096, "f64"),
    real: everyLength(REAL_KINDS, 512),
    real64: everyLength(REAL_KINDS, 512, "f64"),
    // The largest of these does not fit in one binding of a default device.
    huge: {
      count: HUGE.length,
      caseAt: (index) => ({
        descriptor: HUGE[index],
        target: `${HUGE[index].shape}` === "4096,8192" ? "portable" : undefined,
      }),
    },
    random: {
      count,
      caseAt: (index) => randomCase(Draws.seeded(seed * 1_000_003 + index), index % 8 ? elements / 16 : elements, ops),
    },
  };
}
