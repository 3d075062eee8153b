/** The transforms of `scipy.fft`, with its names and defaults. */
import { DescriptorError } from "../../../runtime/errors.ts";
import { axesFromFront } from "../../descriptor/ops/resolved-op.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { type NdArray, type Parsed, parseSignal, type Signal } from "../arrays/signal.ts";
import { type CommonOptions, checkOptions, execute, inOnePrecision, requireReal } from "./execute.ts";

export interface NormOptions extends CommonOptions {
  norm?: Descriptor["norm"];
}

export interface AxisOptions extends NormOptions {
  /** The length of the transform, which pads or crops. */
  n?: number;
  /** Default: the last. */
  axis?: number;
}

export interface AxesOptions extends NormOptions {
  /** The length along each of `axes`; -1 keeps the input's. */
  s?: readonly number[];
  axes?: readonly number[];
}

export interface TypeOption {
  type?: Descriptor["type"];
}

type Options = AxesOptions & TypeOption;
type Family = (source: Parsed, options: Options) => Promise<NdArray>;
type Op = Descriptor["op"];

function axesAndLengths({ shape }: Parsed, { s, axes }: Options): { axes: number[]; s?: number[] } {
  const chosen = axes
    ? axesFromFront([axes].flat(), shape.length)
    : [...shape.keys()].slice(s ? -[s].flat().length : 0);
  return { axes: chosen, s: s && [s].flat().map((length, index) => (length === -1 ? shape[chosen[index]] : length)) };
}

function transform(
  op: Op,
  input: NdArray,
  fields: Partial<Descriptor>,
  { norm, type, device }: Options,
): Promise<NdArray> {
  const free = fields.axes?.includes(0) ? {} : { batch: 0 as const };
  return execute({ fields: { op, norm, type, ...fields }, input, free, device });
}

const complexFamily =
  (op: Op): Family =>
  (source, options) => {
    const [input] = inOnePrecision([source], source.complex, options);
    return transform(op, input, { ...axesAndLengths(source, options), input: { real: !source.complex } }, options);
  };

const fromReal: Family = (source, options) => {
  requireReal("A real transform", source);
  return transform("rfft", inOnePrecision([source], false, options)[0], axesAndLengths(source, options), options);
};

function toReal(source: Parsed, options: Options, prepare = (input: NdArray) => input): Promise<NdArray> {
  const { axes, s } = axesAndLengths(source, options);
  const even = axes.map((axis, index) => (index + 1 < axes.length ? source.shape[axis] : 2 * source.shape[axis] - 2));
  if (!s && even.includes(0))
    throw new DescriptorError("The spectrum has 1 bin, which no even length gives. Give `n` or `s`.");
  return transform("irfft", prepare(inOnePrecision([source], true, options)[0]), { axes, s: s ?? even }, options);
}

function conjugate(array: NdArray): NdArray {
  for (let index = 1; index < array.data.length; index += 2) array.data[index] = -array.data[index];
  return array;
}

/** A Hermitian transform is the conjugate of the real one that goes the other way. */
function reversed(options: Options): Options {
  const { norm = "backward" } = options;
  return { ...options, norm: norm === "backward" ? "forward" : norm === "forward" ? "backward" : norm };
}

const fromHermitian: Family = (source, options) => toReal(source, reversed(options), conjugate);
const toHermitian: Family = (source, options) => fromReal(source, reversed(options)).then(conjugate);

/** The two parts of complex data are transformed apart, as one more batch axis. */
const trigonometricFamily =
  (op: Op): Family =>
  async (source, options) => {
    const { complex, shape } = source;
    const [{ data }] = inOnePrecision([source], complex, options);
    const input = { data, shape: complex ? [...shape, 2] : shape, complex: false };
    const result = await transform(op, input, axesAndLengths(source, options), options);
    return { data: result.data, shape: result.shape.slice(0, shape.length), complex };
  };

export type Transform<Given> = (signal: Signal, options?: Given) => Promise<NdArray>;

function alongAxis<Extra = unknown>(family: Family, extra: string[] = []): Transform<AxisOptions & Extra> {
  return async (signal, options?: AxisOptions) => {
    checkOptions(options ?? {}, ["n", "axis", "norm", ...extra]);
    const { n, axis = -1, ...rest } = options ?? {};
    return family(parseSignal(signal), { ...rest, axes: [axis], s: n === undefined ? n : [n] });
  };
}

function overAxes<Extra = unknown>(
  family: Family,
  axes?: number[],
  extra: string[] = [],
): Transform<AxesOptions & Extra> {
  return async (signal, options?: AxesOptions) => {
    checkOptions(options ?? {}, ["s", "axes", "norm", ...extra]);
    return family(parseSignal(signal), { ...options, axes: options?.axes ?? axes });
  };
}

const LAST_TWO = [-2, -1];
const forward = /* @__PURE__ */ complexFamily("fft");
const inverse = /* @__PURE__ */ complexFamily("ifft");
const trigonometricAlongAxis = (op: Op) => alongAxis<TypeOption>(trigonometricFamily(op), ["type"]);
const trigonometricOverAxes = (op: Op) => overAxes<TypeOption>(trigonometricFamily(op), undefined, ["type"]);

export const fft = /* @__PURE__ */ alongAxis(forward);
export const fft2 = /* @__PURE__ */ overAxes(forward, LAST_TWO);
export const fftn = /* @__PURE__ */ overAxes(forward);
export const ifft = /* @__PURE__ */ alongAxis(inverse);
export const ifft2 = /* @__PURE__ */ overAxes(inverse, LAST_TWO);
export const ifftn = /* @__PURE__ */ overAxes(inverse);
export const rfft = /* @__PURE__ */ alongAxis(fromReal);
export const rfft2 = /* @__PURE__ */ overAxes(fromReal, LAST_TWO);
export const rfftn = /* @__PURE__ */ overAxes(fromReal);
export const irfft = /* @__PURE__ */ alongAxis(toReal);
export const irfft2 = /* @__PURE__ */ overAxes(toReal, LAST_TWO);
export const irfftn = /* @__PURE__ */ overAxes(toReal);
export const hfft = /* @__PURE__ */ alongAxis(fromHermitian);
export const hfft2 = /* @__PURE__ */ overAxes(fromHermitian, LAST_TWO);
export const hfftn = /* @__PURE__ */ overAxes(fromHermitian);
export const ihfft = /* @__PURE__ */ alongAxis(toHermitian);
export const ihfft2 = /* @__PURE__ */ overAxes(toHermitian, LAST_TWO);
export const ihfftn = /* @__PURE__ */ overAxes(toHermitian);
export const dct = /* @__PURE__ */ trigonometricAlongAxis("dct");
export const dctn = /* @__PURE__ */ trigonometricOverAxes("dct");
export const idct = /* @__PURE__ */ trigonometricAlongAxis("idct");
export const idctn = /* @__PURE__ */ trigonometricOverAxes("idct");
export const dst = /* @__PURE__ */ trigonometricAlongAxis("dst");
export const dstn = /* @__PURE__ */ trigonometricOverAxes("dst");
export const idst = /* @__PURE__ */ trigonometricAlongAxis("idst");
export const idstn = /* @__PURE__ */ trigonometricOverAxes("idst");
