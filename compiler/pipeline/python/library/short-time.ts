/** `stft` and `istft`. Their arguments become a descriptor of that op, so that its checks and defaults hold here too. */

import { LIMITS } from "../../../descriptor/limits.ts";
import { resolveShortTime } from "../../../descriptor/ops/short-time.ts";
import { parse } from "../../../descriptor/parse.ts";
import type { Framing } from "../../../descriptor/problem.ts";
import { type GivenWindow, namedWindow, windowFormula } from "../../../descriptor/windows.ts";
import { substitute } from "../../../math/sizes.ts";
import { istft, stft } from "../../arrays/signals.ts";
import { nodesOf } from "../../graph/nodes.ts";
import { vectorValuesOf } from "../../rewrites/tabulate.ts";
import { refuse } from "../refusal.ts";
import {
  fixedSize,
  isAbsent,
  knownNumber,
  perAxis,
  refuseArgument,
  toAxis,
  toFlag,
  toFloat,
  toInteger,
} from "../values/arguments.ts";
import { inexact, nonEmpty, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import type { NdArray } from "../values/ndarray.ts";
import { type Callable, Sequence, type Value } from "../values/values.ts";
import { builtin, ofArray } from "./signature.ts";

/** Checking a window takes time, which counts against the limit on steps at this rate. */
const SAMPLES_PER_STEP = 16;

/** A window's name, alone or with its parameter. */
function spelledWindow(value: Value): string | [string, number] | undefined {
  if (typeof value === "string") return value;
  const [name, ...parameters] = value instanceof Sequence && value.type === "tuple" ? value.items : [];
  if (typeof name !== "string" || parameters.length > 1) return undefined;
  return parameters.length === 0 ? name : [name, toFloat(parameters[0], "A window's parameter")];
}

/** A window as a descriptor gives it: by name, or spelled out. */
function windowField(context: Context, value: Value): GivenWindow {
  const spelled = spelledWindow(value);
  if (spelled !== undefined) return spelled;
  const { node, shape } = toArray(context, value);
  const [length] = shape;
  const isShortVector =
    node.type === "real" && shape.length === 1 && typeof length === "number" && length <= LIMITS.window;
  if (isShortVector) context.spend((nodesOf([node]).length * length) / SAMPLES_PER_STEP);
  const values = isShortVector ? vectorValuesOf(node) : undefined;
  return (
    values ?? refuse("`window` must be a name, a name with its parameter, or a real vector that depends on no input.")
  );
}

function optionalString(value: Value | undefined, name: string): string | undefined {
  if (isAbsent(value)) return undefined;
  return typeof value === "string" ? value : refuseArgument(name, "a string", value);
}

function shortTime(op: "stft" | "istft"): Callable {
  const extent = op === "stft" ? "frames" : "s";
  const signature = `${op}(x, *, frame, hop?, window?, center?, pad?, fftLength?, complex?, ${extent}?, norm?, axis?, axes?)`;
  return ofArray(signature, (context, x: NdArray, ...options) => {
    const [givenFrame, hop, window, center, pad, fftLength, givenComplex, size, norm, givenAxis, axes] = options;
    const own = op === "stft" ? 1 : 2;
    if (nonEmpty(x).rank < own)
      refuse(`\`${op}\` takes an array of ${op === "stft" ? "samples" : "[frames, bins]"}. Give one.`);
    const takesComplexSignal = op === "stft" && x.kind === "complex";
    const complex = isAbsent(givenComplex) ? takesComplexSignal : toFlag(givenComplex, "`complex`");
    if (takesComplexSignal && !complex) refuse("`complex` is False, but the signal is complex. Pass its `.real`.");
    const named = [givenAxis, axes].flatMap((value) => (isAbsent(value) ? [] : perAxis(value)));
    if (named.length > 1) refuse(`\`${op}\` has one time axis. Name only that.`);
    const axis = Math.min(toAxis(named[0] ?? -1n, x.rank), x.rank - own);
    const time = x.shape[axis];
    const frame = toInteger(givenFrame, "`frame`", 1);
    context.spend(frame / SAMPLES_PER_STEP);
    const sizes = isAbsent(size) ? undefined : perAxis(size).map((each) => toInteger(each, `\`${extent}\``));
    const descriptor = parse({
      op,
      shape: [
        typeof time === "number" ? time : null,
        ...(op === "istft" ? [fixedSize(x.shape, axis + 1, "the bins")] : []),
      ],
      axes: [0],
      complex,
      frame,
      fftLength: isAbsent(fftLength) ? undefined : toInteger(fftLength, "`fftLength`"),
      hop: isAbsent(hop) ? undefined : toInteger(hop, "`hop`"),
      window: isAbsent(window) ? undefined : windowField(context, window),
      center: center === undefined || toFlag(center, "`center`"),
      [extent]: op === "stft" && sizes?.length === 1 ? sizes[0] : sizes,
      pad: optionalString(pad, "`pad`"),
      norm: optionalString(norm, "`norm`"),
    });
    const { task, scale, output, leastSizes } = resolveShortTime(descriptor);
    context.require(time, leastSizes?.length ?? 1);
    const [framing, count] = [{ ...(task as Framing), axis }, substitute(output.shape[0], { length: time })];
    const result = (op === "stft" ? stft : istft)(context.builder, inexact(context, x), framing, count, scale);
    return context.array(result, op === "stft" || complex ? "complex" : "float");
  });
}

export const SHORT_TIME: Callable[] = [shortTime("stft"), shortTime("istft")];

export const GET_WINDOW = builtin("get_window(window, Nx, fftbins?)", (context, given, count, fftbins = true) => {
  const length = toInteger(count, "`Nx`", 1);
  const spelled =
    knownNumber(given) === undefined ? spelledWindow(given) : (["kaiser", toFloat(given, "`window`")] as const);
  if (spelled === undefined)
    refuseArgument("`window`", "a name such as 'hann', or a pair such as ('kaiser', 8.6)", given);
  const formula = windowFormula(namedWindow("window", spelled, !toFlag(fftbins, "`fftbins`")), length);
  return context.array(context.builder.node({ kind: "table", formula, shape: [length], type: "real" }), "float");
});
