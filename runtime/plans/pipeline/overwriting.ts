/** An output that is bound to the buffer of the input of its name. */

import { chunksOf } from "../../binding/chunks.ts";
import { bindDispatches } from "../../binding/dispatches.ts";
import { extentOf, type Job, type Operand, rangeOf } from "../../binding/job.ts";
import type { Context } from "../../context.ts";
import type { DispatchCall } from "../../device/calls.ts";
import { copyCall, SLICE_BYTES } from "../../device/copy.ts";
import { scratchOf } from "../../device/scratch.ts";

/** Whether writing the output would spoil a later read of the input, or meet one in the same dispatch. */
function clashes(context: Context, job: Job, input: Operand, output: Operand): boolean {
  const binds = (operand: Operand) => (index: number) =>
    job.dispatches[index].bindings.some(({ resource }) => resource === operand.resource);
  const lastRead = job.sequence.findLastIndex(binds(input));
  if (lastRead < 0) return false;
  if (job.sequence.findIndex(binds(output)) <= lastRead) return true;
  return chunksOf(context, job).some(([first, count]) => {
    const next = first + count;
    const written = extentOf(output, first, count);
    const unread = extentOf(input, next, job.entries - next);
    return next < job.entries && written[0] < unread[1] && unread[0] < written[1];
  });
}

/** Like `bindDispatches`, but an input that would be overwritten too early is first copied aside. */
export const bindWithCopies: typeof bindDispatches = (context, job, resources) => {
  const { device, variant } = context;
  const [ports, origins] = [{ ...resources.ports }, { ...resources.origins }];
  const sliceBytes = Math.min(SLICE_BYTES, device.limits.maxStorageBufferBindingSize);
  const copies: DispatchCall[] = [];
  for (const [place, input] of job.operands.entries()) {
    const buffer = ports[input.resource] as GPUBuffer;
    const output = job.operands.find(({ role, resource }) => role === "output" && ports[resource] === buffer);
    if (input.role !== "input" || !output || !clashes(context, job, input, output)) continue;
    const [start, end] = rangeOf(job, input.resource);
    // Numbered after the variant's own scratch, and likewise shared by all bindings.
    const aside = scratchOf(context, variant.buffers.length + place, end - start);
    for (let offset = start; offset < end; offset += sliceBytes) {
      const size = Math.min(sliceBytes, end - offset);
      copies.push(copyCall(device, { buffer, offset, size }, aside, offset - start));
    }
    ports[input.resource] = aside;
    origins[input.resource] = start;
  }
  const bound = bindDispatches(context, job, { ...resources, ports, origins });
  return { ...bound, calls: copies.concat(bound.calls) };
};
