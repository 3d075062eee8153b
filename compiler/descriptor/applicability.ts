import { refuse } from "./refuse.ts";
import type { Op, ValidDescriptor } from "./schema.ts";

const TRIGONOMETRIC: Op[] = ["dct", "idct", "dst", "idst"];
/** The transforms of whole axes. */
export const ORDINARY: Op[] = ["fft", "ifft", "rfft", "irfft", ...TRIGONOMETRIC];
const CONVOLUTIONS: Op[] = ["convolve", "correlate"];
const SHORT_TIME: Op[] = ["stft", "istft"];

/** Fields that only some ops take. */
const TAKEN_BY: Record<string, Op[]> = {
  s: [...ORDINARY, "istft"],
  norm: [...ORDINARY, ...SHORT_TIME],
  type: TRIGONOMETRIC,
  orthogonalize: TRIGONOMETRIC,
  product: CONVOLUTIONS,
  kernelShape: CONVOLUTIONS,
  mode: CONVOLUTIONS,
  border: CONVOLUTIONS,
  complex: [...CONVOLUTIONS, ...SHORT_TIME],
  frame: SHORT_TIME,
  fftLength: SHORT_TIME,
  hop: SHORT_TIME,
  window: SHORT_TIME,
  center: SHORT_TIME,
  pad: SHORT_TIME,
  stream: SHORT_TIME,
  frames: ["stft"],
  "input.real": ["fft", "ifft"],
  "input.window": ORDINARY,
  "input.shift": [...ORDINARY, ...CONVOLUTIONS],
  "output.shift": [...ORDINARY, ...CONVOLUTIONS],
  "output.value": [...ORDINARY, ...CONVOLUTIONS, "stft"],
  "output.filterbank": [...ORDINARY, "stft"],
};

/** For error messages: the field with the same purpose in the other ops. */
const COUNTERPART: Record<string, string> = {
  window: "input.window",
  "input.window": "window",
  fftLength: "s",
  stream: "mode",
  mode: "stream",
  complex: "input.real",
  "input.real": "complex",
};

/** A field that would be ignored is a mistake, so it is refused. */
export function refuseForeignFields(descriptor: ValidDescriptor): void {
  const { op, input = {}, output = {} } = descriptor;
  const given = [
    ...Object.keys(descriptor),
    ...Object.keys(input).map((key) => `input.${key}`),
    ...Object.keys(output).map((key) => `output.${key}`),
  ];
  const foreign = given.find((field) => TAKEN_BY[field]?.includes(op) === false);
  if (foreign === undefined) return;
  const counterpart = COUNTERPART[foreign];
  const fix = TAKEN_BY[counterpart]?.includes(op) ? `Use \`${counterpart}\` instead.` : "Remove it.";
  refuse(foreign, `does not apply to ${op}, only to ${TAKEN_BY[foreign].join(", ")}. ${fix}`);
}
