/** Completes a descriptor from the files that it is to transform. */
import { convolvesFirstAxis } from "../../descriptor/ops/convolution.ts";
import { isRecord } from "../../descriptor/options.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";
import { accuracyFields } from "../../descriptor/schema.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";

type Fields = Record<string, unknown>;

const LAYOUT_FIELDS = ["type", "strides", "offset", "planar", "pairs", "texture", "generated"];
const TAKE_REAL = ["rfft", "dct", "idct", "dst", "idst"];

const NOT_FOR_FILES = "describes GPU memory, and does not apply to files. Remove it.";

export function refuseLayout(field: string, layout: unknown): void {
  const given = LAYOUT_FIELDS.find((key) => (layout as Fields | undefined)?.[key]);
  if (given) refuse(`${field}.${given}`, NOT_FOR_FILES);
}

export function checkShape(field: string, given: unknown, { shape, file }: StoredArray): void {
  if (given === undefined) return;
  const fits =
    Array.isArray(given) &&
    given.length === shape.length &&
    given.every((size, axis) => size === null || size === shape[axis]);
  if (!fits) refuse(field, `is ${JSON.stringify(given)}, but ${file.path} holds ${showList(shape)}. Leave it out.`);
}

/** As in SciPy, float16 is computed in single precision and integers in double. */
export const isSingle = ({ encoding }: StoredArray): boolean => ["f2", "f4"].includes(encoding.name);

const hasRecording = (input: StoredArray, kernel?: StoredArray): boolean =>
  input.kind === "recording" || kernel?.sampleRate !== undefined;

/** The channels of a recording or an image are a batch, and so is a leading null. */
function defaultAxes(fields: Fields, input: StoredArray, kernel?: StoredArray): number[] | undefined {
  if (hasRecording(input, kernel)) return [-1];
  if (input.kind === "image" && !String(fields.op).endsWith("stft")) return [0, 1];
  const isFirstConvolved = kernel !== undefined && convolvesFirstAxis(input.shape.length, kernel.shape);
  const hasBatch = Array.isArray(fields.shape) && fields.shape[0] === null && !isFirstConvolved;
  const takesAll = !String(fields.op).endsWith("stft") && fields.s === undefined && fields.mode !== "stream";
  return hasBatch && takesAll ? [...input.shape.keys()].slice(1) : undefined;
}

function convolutionFields(fields: Fields, input: StoredArray, kernel?: StoredArray): Fields {
  if (!kernel && !fields.product)
    refuse("op", `${fields.op} needs a second file: fftgen run SIGNAL KERNEL --out OUT.npy.`);
  const complexFile = [input, kernel].find((array) => array?.complex)?.file;
  if (complexFile && fields.complex === false)
    refuse("complex", `is false, but ${complexFile.path} is complex. Leave it out.`);
  const complex = fields.complex ?? complexFile !== undefined;
  if (!kernel) return { complex };
  if (kernel.shape.includes(0)) throw kernel.file.error("has no elements, but a kernel needs at least one.");
  if (kernel.sampleRate && input.sampleRate && kernel.sampleRate !== input.sampleRate) {
    throw kernel.file.error(
      `is sampled at ${kernel.sampleRate} Hz, but ${input.file.path} at ${input.sampleRate} Hz. Resample one.`,
    );
  }
  return { complex, kernelShape: kernel.shape };
}

/** A mono signal gets an axis of one channel, to be broadcast against the channels of a recorded response. */
export function shapedInput(fields: Fields, input: StoredArray, kernel?: StoredArray): StoredArray {
  checkShape("shape", fields.shape, input);
  const meetsChannels = hasRecording(input, kernel) && input.shape.length === 1 && kernel?.shape.length === 2;
  return meetsChannels ? { ...input, shape: [1, ...input.shape] } : input;
}

/** For an image, a vector is a row of pixels, and one matrix serves every colour. */
export function shapedKernel(fields: Fields, input: StoredArray, kernel: StoredArray): StoredArray {
  checkShape("kernelShape", fields.kernelShape, kernel);
  if (input.kind !== "image" || kernel.shape.length > 2) return kernel;
  const [width = 1, height = 1] = kernel.shape.toReversed();
  return { ...kernel, shape: [height, width, 1].slice(0, input.shape.length) };
}

/** An axis of size 0 is given as 1, since a descriptor has no empty arrays. */
export function describeFiles(fields: Fields, input: StoredArray, kernel?: StoredArray): Fields {
  const op = String(fields.op);
  const convolves = op === "convolve" || op === "correlate";
  if (fields.inPlace) refuse("inPlace", NOT_FOR_FILES);
  for (const side of ["input", "output"]) refuseLayout(side, fields[side]);
  if (input.shape.length === 0)
    throw input.file.error("holds a single number with no axes. Give it one, as in a.reshape(1).");
  if (kernel && !convolves)
    refuse("op", `must be convolve or correlate to take a second file, such as ${kernel.file.path}.`);
  const isDeclaredReal = (fields.input as Fields | undefined)?.real || (op === "stft" && fields.complex === false);
  if (input.complex && (TAKE_REAL.includes(op) || isDeclaredReal)) {
    throw input.file.error(
      `is complex, but this ${op} takes real data. Use a complex transform, or save the real part.`,
    );
  }
  const isRealFft = (op === "fft" || op === "ifft") && !input.complex;
  const inputFields = (fields.input ?? {}) as Fields;
  const precision = isSingle(input) && (!kernel || isSingle(kernel)) ? "f32" : "f64";
  return {
    axes: defaultAxes(fields, input, kernel),
    precision,
    ...accuracyFields(fields.precision ?? precision),
    ...fields,
    shape: input.shape.map((size) => size || 1),
    ...(convolves && convolutionFields(fields, input, kernel)),
    ...(op === "stft" && input.complex && { complex: true }),
    ...(isRealFft && isRecord(inputFields) && { input: { real: true, ...inputFields } }),
  };
}
