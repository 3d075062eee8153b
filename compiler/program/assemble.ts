/** Puts around a computation's variants what they all share. */
import { PROGRAM_FORMAT, type Program, type Variant } from "../../runtime/program.ts";
import { streamTermsOf } from "../descriptor/ops/short-time-stream.ts";
import { volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import { portsOf } from "./ports.ts";
import type { SupportCode } from "./support.ts";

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
    ports: portsOf(computation, entries),
    parameters,
    ...(task?.kind === "shortTime" && task.stream && { stream: streamTermsOf(task) }),
    entries: volume(entries.shape),
    hookResources: hooks?.resources ?? [],
    ...(doubles && { doubles }),
    variants,
  };
}
