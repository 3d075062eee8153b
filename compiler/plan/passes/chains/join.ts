/** Makes one chain of two wherever a field only hands its values from the first to the second. */
import { fieldsReadBy } from "../../../recipe/chains.ts";
import { type Field, isField } from "../../../recipe/steps.ts";
import { stepsOf, type UntiledChain } from "../untiled-pass.ts";
import { renamed } from "./names.ts";

function joined(first: UntiledChain, second: UntiledChain): UntiledChain {
  const ends = { source: first.source, sink: second.sink };
  const between = [...first.after, ...second.before];
  if (second.body.length === 0) {
    const isPlain = first.body.length === 0 && first.after.length === 0;
    const [before, after] = isPlain
      ? [[...first.before, ...between], second.after]
      : [first.before, [...between, ...second.after]];
    return { ...ends, before, body: first.body, after };
  }
  if (first.body.length === 0)
    return { ...ends, before: [...first.before, ...between], body: second.body, after: second.after };
  return { ...ends, before: first.before, body: [...first.body, ...between, ...second.body], after: second.after };
}

/** The chain, with the dimension names that its source field was made with. One of size 1 may have a name nothing sets. */
function namedAs(chain: UntiledChain, made: Field): UntiledChain | undefined {
  let result = chain;
  for (const [axis, { name, size }] of made.dims.entries()) {
    const own = result.source.dims[axis].name;
    if (own === name) continue;
    if (size === 1) return undefined;
    result = renamed(result, (each) => (each === own ? name : each === name ? own : each));
  }
  return result;
}

export function joinChains(chains: UntiledChain[]): UntiledChain[] {
  const reads = chains.flatMap((chain) => fieldsReadBy({ source: chain.source, steps: stepsOf(chain) }));
  const result: UntiledChain[] = [];
  for (const chain of chains) {
    const { source } = chain;
    const isOnlyUse = isField(source) && reads.filter((field) => field === source.field).length === 1;
    const feeder = isOnlyUse ? result.findIndex(({ sink }) => isField(sink) && sink.field === source.field) : -1;
    const next = feeder < 0 ? undefined : namedAs(chain, result[feeder].sink as Field);
    result.push(next ? joined(result.splice(feeder, 1)[0], next) : chain);
  }
  return result;
}
