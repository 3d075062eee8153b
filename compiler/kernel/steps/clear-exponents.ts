import { within } from "../../ir/condition.ts";
import { index } from "../../ir/integer.ts";
import type { Statement } from "../../ir/kernel.ts";
import { Scheduler } from "../../ir/scheduler.ts";
import type { KernelBuilder } from "../builder.ts";

/** Workgroup memory starts as zeros, but a kernel that is called as a function may find an earlier call's exponents. */
export function clearExponents({ resources, thread, pass }: KernelBuilder): Statement[] {
  const arrays = resources.workgroupArrays.filter(({ atomic }) => atomic);
  if (arrays.length === 0) return [];
  const code = new Scheduler();
  code.barrier("workgroup");
  code.branch(within(thread, pass.linesPerTile) || [], () => {
    for (const array of arrays) code.store(array, thread, index(0));
  });
  code.barrier("workgroup");
  return code.statements;
}
