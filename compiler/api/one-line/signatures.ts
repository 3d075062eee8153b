/**
 * The types that callers see. They follow the rule of `operandTypes`: the result is f32 if all the signals are floats of
 * 32 bits or fewer, and otherwise f64, unless `precision` says which. Where a type leaves that open, it may be either.
 */
import type { Allocated } from "../../../runtime/plan.ts";
import type { NdArray, Signal } from "../arrays/signal.ts";
import type { CommonOptions } from "../scipy/operands.ts";
import type { ResampleOptions } from "../scipy/signal/samples.ts";

type Driver = "promised" | "blocking";
type AskedPrecision = CommonOptions["precision"];

type PrecisionOfNumbers<Given> = Given extends { [Symbol.toStringTag]: infer Kind }
  ? Kind extends "Float32Array" | "Float16Array"
    ? "f32"
    : "f64"
  : Given extends number | bigint
    ? "f64"
    : // A list that may hold any numbers would be followed for ever.
      readonly Given[] extends Given
      ? "f32" | "f64"
      : Given extends readonly (infer Row)[]
        ? PrecisionOfNumbers<Row>
        : "f32" | "f64";

type Wider<First, Second> = First extends "f32" ? Second : "f64";

type PrecisionOf<Given> = Given extends { data: infer Data }
  ? PrecisionOfNumbers<Data>
  : Given extends { re: infer Re; im: infer Im }
    ? Wider<PrecisionOfNumbers<Re>, PrecisionOfNumbers<Im>>
    : PrecisionOfNumbers<Given>;

type Floats<Precision> = Precision extends "f32" ? Allocated<Float32Array> : Allocated<Float64Array>;
type Computed<Natural, Asked> = NdArray<Floats<Asked extends undefined ? Natural : Asked>>;
type Axis = NdArray<Allocated<Float64Array>>;

type Delivered<By extends Driver, Result> = By extends "promised" ? Promise<Result> : Result;

/** `Loose` is a result, or a spectrum: its frequencies and a result. */
type Gives<By extends Driver, Loose, Natural, Asked> = Delivered<
  By,
  Loose extends NdArray ? Computed<Natural, Asked> : [frequencies: Axis, values: Computed<Natural, Asked>]
>;

type Takes<By extends Driver, Options, Asked> = Options & { precision?: Asked } & (By extends "blocking"
    ? { device?: "cpu" }
    : unknown);

export type OfOneSignal<By extends Driver, Options, Loose> = <
  X extends Signal,
  Asked extends AskedPrecision = undefined,
>(
  x: X,
  ...options: object extends Options ? [options?: Takes<By, Options, Asked>] : [options: Takes<By, Options, Asked>]
) => Gives<By, Loose, PrecisionOf<X>, Asked>;

export type OfTwoSignals<By extends Driver, Options, Loose> = <
  X extends Signal,
  Y extends Signal,
  Asked extends AskedPrecision = undefined,
>(
  x: X,
  y: Y,
  options?: Takes<By, Options, Asked>,
) => Gives<By, Loose, Wider<PrecisionOf<X>, PrecisionOf<Y>>, Asked>;

export type OfSignalAndArgument<By extends Driver, Argument, Options> = <
  X extends Signal,
  Asked extends AskedPrecision = undefined,
>(
  x: X,
  argument: Argument,
  options?: Takes<By, Options, Asked>,
) => Gives<By, NdArray, PrecisionOf<X>, Asked>;

/** With the samples' times, it also gives the new ones. */
export type Resample<By extends Driver> = OfSignalAndArgument<By, number, ResampleOptions & { t?: undefined }> &
  (<X extends Signal, Asked extends AskedPrecision = undefined>(
    x: X,
    num: number,
    options: Takes<By, ResampleOptions & { t: Signal }, Asked>,
  ) => Delivered<By, [values: Computed<PrecisionOf<X>, Asked>, times: Axis]>);

/** Of the generator that takes `Given` and returns `Loose`. */
export type Signature<By extends Driver, Given extends unknown[], Loose> =
  Required<Given> extends [Signal, infer Options]
    ? OfOneSignal<By, Options, Loose>
    : Required<Given> extends [Signal, infer Second, infer Options]
      ? [Signal] extends [Second]
        ? OfTwoSignals<By, Options, Loose>
        : OfSignalAndArgument<By, Second, Options>
      : unknown;
