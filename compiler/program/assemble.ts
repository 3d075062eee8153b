/** Makes a program of a computation's variants and of what they all share. */
import { type Port, PROGRAM_FORMAT, type Program, type Variant } from "../../runtime/program.ts";
import { entryExtentOf } from "../descriptor/layout/entries.ts";
import { streamTermsOf } from "../descriptor/ops/short-time-stream.ts";
import { volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import type { SupportCode } from "./support.ts";

/** The user's arrays as the runtime sees them. */
function portsOf({ arrays, entries }: Computation): Record<string, Port> {
  const ports = Object.entries(arrays).flatMap(([id, { role, generated, integer: _, ...layout }]): [string, Port][] => {
    if (role === "state" || generated) return [];
    const extent = entryExtentOf(layout, entries.arrays.includes(id) ? entries.shape.length : 0);
    return [[id, { ...layout, role, ...extent }]];
  });
  return Object.fromEntries(ports);
}

export function assemble(
  computation: Computation,
  variants: Variant[],
  { hooks, doubles }: Partial<SupportCode>,
): Program {
  const { descriptor, precision, inPlace, parameters, entries } = computation;
  const task = computation.op?.task;
  return {
    format: PROGRAM_FORMAT,
    descriptor,
    precision,
    inPlace,
    ports: portsOf(computation),
    parameters,
    ...(task?.kind === "shortTime" && task.stream && { stream: streamTermsOf(task) }),
    entries: volume(entries.shape),
    hookResources: hooks?.resources ?? [],
    ...(doubles && { doubles }),
    variants,
  };
}
