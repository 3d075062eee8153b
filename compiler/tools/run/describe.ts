/** Completes a descriptor from the files that it is to transform. */
import { refuse, showList } from "../../descriptor/refuse.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";

type Draft = Record<string, unknown>;

const LAYOUT_FIELDS = ["strides", "offset", "planar", "pairs", "texture", "generated"];
const TAKE_REAL = ["rfft", "dct", "idct", "dst", "idst", "stft"];

function refuseLayouts(draft: Draft): void {
  const given = ["input", "output"].flatMap((side) =>
    LAYOUT_FIELDS.filter((field) => (draft[side] as Draft | undefined)?.[field]).map((field) => `${side}.${field}`),
  );
  const field = draft.inPlace ? "inPlace" : given[0];
  if (field) refuse(field, "describes GPU memory, and does not apply to files. Remove it.");
}

function checkShape(field: string, given: unknown, { shape, file }: StoredArray): void {
  if (given === undefined) return;
  const fits =
    Array.isArray(given) &&
    given.length === shape.length &&
    given.every((size, axis) => size === null || size === shape[axis]);
  if (!fits) refuse(field, `is ${JSON.stringify(given)}, but ${file.path} holds ${showList(shape)}. Leave it out.`);
}

/** As in SciPy, float16 is computed in single precision and integers in double. */
const isSingle = ({ encoding }: StoredArray): boolean => ["f2", "f4"].includes(encoding.name);

/** A recording's channels are a batch, and so is a leading null. */
function defaultAxes(draft: Draft, input: StoredArray): number[] | undefined {
  if (input.sampleRate) return [-1];
  const hasBatch = Array.isArray(draft.shape) && draft.shape[0] === null;
  const takesAll = !String(draft.op).endsWith("stft") && draft.s === undefined && draft.mode !== "stream";
  return hasBatch && takesAll ? [...input.shape.keys()].slice(1) : undefined;
}

function convolutionFields(draft: Draft, input: StoredArray, kernel?: StoredArray): Draft {
  if (!kernel && !draft.product)
    refuse("op", `${draft.op} needs a second file: fftgen run SIGNAL KERNEL --out OUT.npy.`);
  const complex = Boolean(draft.complex || input.complex || kernel?.complex);
  if (!kernel) return { complex };
  checkShape("kernelShape", draft.kernelShape, kernel);
  if (kernel.shape.includes(0)) throw kernel.file.error("has no elements, but a kernel needs at least one.");
  if (kernel.sampleRate && input.sampleRate && kernel.sampleRate !== input.sampleRate) {
    throw kernel.file.error(
      `is sampled at ${kernel.sampleRate} Hz, but ${input.file.path} at ${input.sampleRate} Hz. Resample one.`,
    );
  }
  return { complex, kernelShape: kernel.shape };
}

/** An axis of size 0 is given as 1, since a descriptor has no empty arrays. */
export function describeFiles(draft: Draft, input: StoredArray, kernel?: StoredArray): Draft {
  const op = String(draft.op);
  const convolves = op === "convolve" || op === "correlate";
  refuseLayouts(draft);
  checkShape("shape", draft.shape, input);
  if (input.shape.length === 0)
    throw input.file.error("holds a single number with no axes. Give it one, as in a.reshape(1).");
  if (kernel && !convolves)
    refuse("op", `must be convolve or correlate to take a second file, such as ${kernel.file.path}.`);
  if (input.complex && (TAKE_REAL.includes(op) || (draft.input as Draft | undefined)?.real)) {
    throw input.file.error(
      `is complex, but this ${op} takes real data. Use a complex transform, or save the real part.`,
    );
  }
  return {
    axes: defaultAxes(draft, input),
    precision: isSingle(input) && (!kernel || isSingle(kernel)) ? "f32" : "f64",
    ...draft,
    shape: input.shape.map((size) => size || 1),
    ...(convolves && convolutionFields(draft, input, kernel)),
    ...((op === "fft" || op === "ifft") && !input.complex && { input: { ...(draft.input as Draft), real: true } }),
  };
}
