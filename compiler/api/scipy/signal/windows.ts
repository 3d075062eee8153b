/** Windows as the `scipy.signal` functions take them. */
import * as v from "valibot";
import { windowValues } from "../../../../runtime/extensions/windows.ts";
import { parseArgument, parseOptions } from "../../../descriptor/options.ts";
import { windowName, windowWithParameter } from "../../../descriptor/schema.ts";
import { namedWindow, type WindowSpelling } from "../../../descriptor/windows.ts";
import { finite, transformLength } from "../../arrays/arguments.ts";
import { type ParsedSignal, parseSignal, type Signal } from "../../arrays/signal.ts";

/** A name, or a name with its parameter. */
export type SpelledWindow = WindowSpelling | readonly [name: WindowSpelling, parameter: number];

const spelledWindow = v.union([windowName, windowWithParameter]);

/** As in SciPy, a lone number is the beta of a Kaiser window. */
const parseSpelled = (given: unknown): SpelledWindow =>
  typeof given === "number"
    ? ["kaiser", parseArgument("window", finite, given)]
    : parseArgument("window", spelledWindow, given);

export function parseWindow(given: unknown): SpelledWindow | ParsedSignal | undefined {
  if (given === undefined) return undefined;
  const isSpelled = Array.isArray(given) ? typeof given[0] === "string" : typeof given !== "object";
  return isSpelled ? parseSpelled(given) : parseSignal(given as Signal, "`window`");
}

export interface GetWindowOptions {
  /** Periodic rather than symmetric, unless the name's suffix says which. Default: true. */
  fftbins?: boolean;
}

const GET_WINDOW = v.strictObject({ fftbins: v.optional(v.boolean(), true) });

/** As `scipy.signal.get_window`. It runs on the CPU. */
export function get_window(window: SpelledWindow | number, length: number, options?: GetWindowOptions): Float64Array {
  const { fftbins } = parseOptions("get_window", GET_WINDOW, options);
  const named = namedWindow("window", parseSpelled(window), !fftbins);
  return windowValues(named, parseArgument("length", transformLength, length));
}
