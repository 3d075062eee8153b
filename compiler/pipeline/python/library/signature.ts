/** Matches a call's arguments to a function's parameters, for `def`s and for the built-in functions alike. */
import { refuse } from "../refusal.ts";
import type { Parameter } from "../syntax/tree.ts";
import { toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import type { Kind, NdArray } from "../values/ndarray.ts";
import { type Arguments, Callable, tuple, type Value } from "../values/values.ts";

export interface Signature {
  name: string;
  parameters: readonly (Parameter & { isOptional: boolean })[];
}

/** The value of each parameter, or undefined for an optional one that is left out. */
export function bindArguments(
  { name, parameters }: Signature,
  { positional, keywords }: Arguments,
): (Value | undefined)[] {
  const refuseCall = (complaint: string): never => {
    const names = parameters.map((parameter) => parameter.name).join(", ");
    return refuse(`\`${name}\` ${complaint}. It takes (${names}).`);
  };
  const places = parameters.filter(({ passing }) => passing === "either").length;
  if (positional.length > places && !parameters.some(({ passing }) => passing === "rest")) {
    refuseCall(`takes at most ${places} arguments without their names, not ${positional.length}`);
  }
  for (const keyword of keywords.keys()) {
    const index = parameters.findIndex((each) => each.name === keyword && each.passing !== "rest");
    if (index < 0) refuseCall(`has no argument \`${keyword}\` here`);
    if (index < Math.min(places, positional.length)) refuseCall(`is given \`${keyword}\` twice`);
  }
  return parameters.map((parameter, index) => {
    if (parameter.passing === "rest") return tuple(positional.slice(places));
    const value = index < Math.min(places, positional.length) ? positional[index] : keywords.get(parameter.name);
    return value === undefined && !parameter.isOptional ? refuseCall(`needs \`${parameter.name}\``) : value;
  });
}

/** Gets the arguments in the order of the signature. Optional ones are declared as such, and may be undefined. */
export type Implementation = (context: Context, ...values: Value[]) => Value;

/** `signature` is as in Python, with `?` for a default: "roll(a, shift, axis?)", "sum(a, axis?, *, keepdims?)". */
export function builtin(signature: string, run: Implementation, dtype?: Kind): Callable {
  const [name, ...words] = signature.split(/[(), ]+/).filter(Boolean);
  const star = words.findIndex((word) => word.startsWith("*"));
  const parameters = words
    .map((word, index) => ({
      name: word.replace(/[*?]/, ""),
      passing:
        star < 0 || index < star ? ("either" as const) : index === star ? ("rest" as const) : ("keyword" as const),
      isOptional: word.endsWith("?"),
    }))
    .filter((parameter) => parameter.name !== "");
  const call: Callable["call"] = (context, given) =>
    run(context, ...(bindArguments({ name, parameters }, given) as Value[]));
  return new Callable(name, call, dtype);
}

/** A `builtin` whose first argument becomes an array. */
export const ofArray = (
  signature: string,
  run: (context: Context, x: NdArray, ...values: Value[]) => Value,
): Callable => builtin(signature, (context, a, ...values) => run(context, toArray(context, a), ...values));
