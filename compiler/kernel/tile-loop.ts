/** Lets each workgroup take many tiles, one after the other, so that the host zeroes its memory once for them all. */
import type { Size } from "../../runtime/program.ts";
import { least as leastIndex, product, sum, variable } from "../ir/integer.ts";
import { type FunctionDefinition, GROUP_INDEX, type Statement } from "../ir/kernel.ts";
import { Scheduler } from "../ir/scheduler.ts";
import { ceilDivide, least } from "../math/sizes.ts";
import type { KernelBuilder } from "./builder.ts";
import { clearExponents } from "./steps/clear-exponents.ts";

/** A `main` that calls `oneTile` in the place of so many `workgroups`, and how many of it to dispatch. */
export function loopOverTiles(
  builder: KernelBuilder,
  oneTile: FunctionDefinition,
  workgroups: Size,
  most: number,
): { main: FunctionDefinition; workgroups: Size } {
  const { resources, thread, threads } = builder;
  const callee = { ...oneTile, name: "fft_one_tile" };
  const visit = variable("visit");
  // A driver would keep all that depends only on the invocation in registers, throughout the loop: addresses and
  // twiddles. It cannot see that this is the same in each visit.
  const opaqueThread = leastIndex(sum(thread, product(visit, builder.opaqueZero())), threads - 1);
  const code = new Scheduler();
  code.invoke(callee, opaqueThread, sum(variable(GROUP_INDEX), product(visit, most)));
  // The next tile must not overwrite what an invocation is still reading.
  const clearing = clearExponents(builder);
  if (clearing.length === 0) code.barrier("workgroup");
  const count = new Scheduler().compute(resources.uniform(ceilDivide(workgroups, most), { name: "visits" }));
  const loop: Statement = { kind: "loop", counter: "visit", count, body: [...code.statements, ...clearing] };
  return { main: { ...oneTile, body: [loop] }, workgroups: least(workgroups, most) };
}
