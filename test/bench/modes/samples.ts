/** Integer samples, each case beside the same one with floats on that side. */
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import type { SampleType } from "../../../runtime/program.ts";
import type { Mode } from "../bench.ts";
import { type Case, select, shrink } from "../cases.ts";
import { measure } from "../measure.ts";
import { CHECK_COLUMNS, meanLine, ratio } from "../report.ts";

const rows = (op: Descriptor["op"], ...shape: number[]): Descriptor => ({ op, shape, axes: [1] });
const SPECTROGRAM: Descriptor = { op: "stft", shape: [512, 2 ** 16], frame: 1024, output: { value: "power" } };
const BLUR: Descriptor = {
  op: "convolve",
  shape: [128, 256, 256, 4],
  axes: [1, 2],
  kernelShape: [1, 9, 9, 1],
  mode: "same",
};

const CASES: [side: "input" | "output", name: string, Descriptor, SampleType[]][] = [
  ["input", "rfft 1024", rows("rfft", 65536, 1024), ["u8", "i16", "i32"]],
  ["input", "stereo rfft 2048", rows("rfft", 16384, 2048, 2), ["i16"]],
  ["input", "fft 1024", rows("fft", 32768, 1024), ["u8", "i16"]],
  ["input", "fft 1021", rows("fft", 32768, 1021), ["i16"]],
  ["input", "fft 65536", rows("fft", 512, 65536), ["i8"]],
  ["input", "spectrogram", SPECTROGRAM, ["i16"]],
  ["input", "rfft 512x512", { op: "rfft", shape: [256, 512, 512], axes: [1, 2] }, ["u8"]],
  ["input", "RGBA blur", BLUR, ["u8"]],
  ["output", "irfft 1024", { ...rows("irfft", 65536, 513), s: [1024] }, ["u8", "i16"]],
  ["output", "RGBA blur", BLUR, ["u8"]],
];

/** Timings repeat to about this share. */
const NOISE = 0.02;

export const samples: Mode = async (bench) => {
  const listed = CASES.map(([side, name, descriptor, types]) => ({ group: side, name, descriptor, types }));
  const chosen = select(listed, { ...bench.selection, descriptor: [] }) as typeof listed;
  const cases = chosen.flatMap(({ group, name, types, ...each }) =>
    shrink({ group, name, ...each }, bench.mostBytes).flatMap(({ descriptor }) =>
      [undefined, ...types].map(
        (type): Case => ({
          group,
          name: `${name}, ${type ?? "f32"} ${group}`,
          descriptor: type ? { ...descriptor, [group]: { ...descriptor[group], type } } : descriptor,
        }),
      ),
    ),
  );
  const results = await measure({ ...bench, cufft: undefined, luma: false }, cases);
  const isFloat = cases.map(({ group, descriptor }) => !descriptor[group]?.type);
  for (const [index, row] of results.entries())
    if (!isFloat[index]) row.overFloats = ratio(row.us, results[isFloat.lastIndexOf(true, index)].us);
  const inputs = results.filter(({ group, overFloats }) => group === "input" && overFloats);
  const slower = inputs.filter(({ overFloats }) => overFloats > 1 + NOISE);
  return {
    title: "Integer samples",
    columns: { name: "Case", dispatches: "Dispatches", us: "us", overFloats: "Over f32", ...CHECK_COLUMNS },
    rows: results,
    summary: [
      `${slower.length} of ${inputs.length} integer inputs are over ${100 * NOISE}% slower than f32`,
      ...meanLine("Time with integer inputs over that with f32", inputs, "overFloats"),
    ],
  };
};
