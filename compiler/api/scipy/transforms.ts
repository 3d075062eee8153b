/** The transforms of `scipy.fft`, with its names and defaults. */
import * as v from "valibot";
import { DataError } from "../../../runtime/errors.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";
import { type Descriptor, descriptorSchema, type Op } from "../../descriptor/schema.ts";
import {
  type AxesOption,
  axesOption,
  axisFromFront,
  distinctAxes,
  integer,
  numberOrList,
  transformLength,
} from "../arrays/arguments.ts";
import { type NdArray, parseSignal, type Signal } from "../arrays/signal.ts";
import type { Steps } from "../one-line/steps.ts";
import {
  complexFamily,
  type Family,
  fromHermitian,
  fromReal,
  toHermitian,
  toReal,
  trigonometricFamily,
} from "./families.ts";
import { type CommonOptions, parseCallOptions } from "./operands.ts";
import { callPrepared, type Prepare } from "./recent-calls.ts";

export interface NormOptions extends CommonOptions {
  norm?: Descriptor["norm"];
}

export interface AxisOptions extends NormOptions {
  /** The length of the transform, which pads or crops. */
  n?: number;
  /** Default: the last. */
  axis?: number;
}

export interface AxesOptions extends NormOptions, AxesOption {
  /** The length along each of `axes`, which then default to the last so many. -1 keeps the input's. */
  s?: number | readonly number[];
}

export type TypeOption = Pick<Descriptor, "type" | "orthogonalize">;

type TransformSteps<Given> = (signal: Signal, options?: Given) => Steps<NdArray>;

const KEEP_LENGTH = -1;

const { norm, type, orthogonalize } = descriptorSchema.entries;
const ALONG_AXIS = { n: v.optional(transformLength), axis: v.optional(integer, -1), norm };
const OVER_AXES = {
  s: v.optional(numberOrList(v.union([transformLength, v.literal(KEEP_LENGTH)]))),
  axes: axesOption,
  norm,
};
const TRIGONOMETRIC = { type, orthogonalize };

/** The lengths of the transform, where they are given, with the input's in place of -1. */
function lengthsOf(shape: number[], axes: number[], given: number[] | undefined, option: string): number[] | undefined {
  if (given && given.length !== axes.length) {
    refuse("s", `${showList(given)} does not match the axes ${showList(axes)}. Give one length for each of them.`);
  }
  const lengths = axes.map((axis, index) =>
    given === undefined || given[index] === KEEP_LENGTH ? shape[axis] : given[index],
  );
  if (lengths.includes(0)) {
    const axis = axes[lengths.indexOf(0)];
    throw new DataError(`The input is empty along axis ${axis}: pass some values, or give \`${option}\` to pad it.`);
  }
  return given && lengths;
}

const transformOf =
  (prepare: Prepare): TransformSteps<unknown> =>
  (signal, options) =>
    callPrepared(prepare, options, parseSignal(signal));

function alongAxis<Extra = unknown>(caller: string, family: Family, extra = {}): TransformSteps<AxisOptions & Extra> {
  return transformOf((given, source) => {
    const { n, axis, ...options } = parseCallOptions(caller, { ...ALONG_AXIS, ...extra }, given);
    const axes = [axisFromFront("axis", axis, source.shape.length)];
    const s = lengthsOf(source.shape, axes, n === undefined ? undefined : [n], "n");
    return family(source, { ...options, caller, lengthOption: "n", axes, s });
  });
}

function overAxes<Extra = unknown>(caller: string, family: Family, extra = {}): TransformSteps<AxesOptions & Extra> {
  return transformOf((given, source) => {
    const options = parseCallOptions(caller, { ...OVER_AXES, ...extra }, given);
    const { shape } = source;
    const chosen = distinctAxes(options.axes, shape);
    const count = options.axes === undefined ? (options.s?.length ?? shape.length) : chosen.length;
    const axes = chosen.slice(Math.max(0, chosen.length - count));
    return family(source, { ...options, caller, lengthOption: "s", axes, s: lengthsOf(shape, axes, options.s, "s") });
  });
}

const overLastTwo = (caller: string, family: Family) =>
  overAxes(caller, family, { axes: v.optional(numberOrList(integer), [-2, -1]) });
const trigonometricAlongAxis = (op: Op) => alongAxis<TypeOption>(op, trigonometricFamily(op), TRIGONOMETRIC);
const trigonometricOverAxes = (op: Op) => overAxes<TypeOption>(`${op}n`, trigonometricFamily(op), TRIGONOMETRIC);
const forward = /* @__PURE__ */ complexFamily("fft");
const inverse = /* @__PURE__ */ complexFamily("ifft");

export const fft = /* @__PURE__ */ alongAxis("fft", forward);
export const fft2 = /* @__PURE__ */ overLastTwo("fft2", forward);
export const fftn = /* @__PURE__ */ overAxes("fftn", forward);
export const ifft = /* @__PURE__ */ alongAxis("ifft", inverse);
export const ifft2 = /* @__PURE__ */ overLastTwo("ifft2", inverse);
export const ifftn = /* @__PURE__ */ overAxes("ifftn", inverse);
export const rfft = /* @__PURE__ */ alongAxis("rfft", fromReal);
export const rfft2 = /* @__PURE__ */ overLastTwo("rfft2", fromReal);
export const rfftn = /* @__PURE__ */ overAxes("rfftn", fromReal);
export const irfft = /* @__PURE__ */ alongAxis("irfft", toReal);
export const irfft2 = /* @__PURE__ */ overLastTwo("irfft2", toReal);
export const irfftn = /* @__PURE__ */ overAxes("irfftn", toReal);
export const hfft = /* @__PURE__ */ alongAxis("hfft", fromHermitian);
export const hfft2 = /* @__PURE__ */ overLastTwo("hfft2", fromHermitian);
export const hfftn = /* @__PURE__ */ overAxes("hfftn", fromHermitian);
export const ihfft = /* @__PURE__ */ alongAxis("ihfft", toHermitian);
export const ihfft2 = /* @__PURE__ */ overLastTwo("ihfft2", toHermitian);
export const ihfftn = /* @__PURE__ */ overAxes("ihfftn", toHermitian);
export const dct = /* @__PURE__ */ trigonometricAlongAxis("dct");
export const dctn = /* @__PURE__ */ trigonometricOverAxes("dct");
export const idct = /* @__PURE__ */ trigonometricAlongAxis("idct");
export const idctn = /* @__PURE__ */ trigonometricOverAxes("idct");
export const dst = /* @__PURE__ */ trigonometricAlongAxis("dst");
export const dstn = /* @__PURE__ */ trigonometricOverAxes("dst");
export const idst = /* @__PURE__ */ trigonometricAlongAxis("idst");
export const idstn = /* @__PURE__ */ trigonometricOverAxes("idst");
