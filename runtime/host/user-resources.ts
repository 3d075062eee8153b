/** `run` on the user's own GPU objects. They cannot be copied in general, so work that uses them does not wait. */
import { checkSharing, hookEntriesOf, resourceOf } from "../binding/bind.ts";
import type { PortValues } from "../binding/job.ts";
import type { Extension, UserResources } from "../context.ts";
import { settle } from "../device/gpu.ts";
import { type HookValues, need } from "../extension.ts";
import { startNow } from "./queue.ts";

/** Part of each extension that brings such objects: textures, hooks, and constants in buffers. */
export const withUserResources: Extension["withUserResources"] = (context, job, given, hookValues, work) => {
  // The set-up, which has no output, calls no hook.
  const callsHooks = context.program.hookResources.length > 0 && job.operands.at(-1)?.role === "output";
  if (!callsHooks && given.length === 0) return work();

  // By resource: the objects as they were given, and as they are bound.
  const planes: PortValues = {};
  const ports: UserResources["ports"] = {};
  const checks: Promise<void>[] = [];
  for (const [operand, value] of given) {
    planes[operand.resource] = value;
    ports[operand.resource] = resourceOf(context, job, operand, value, checks);
  }
  const operands = given.map(([operand]) => operand);
  checkSharing(context, operands, planes);
  const workWith = (onDevice: HookValues): Promise<void> =>
    settle([work({ ports, hookEntries: hookEntriesOf(context, job, planes, onDevice), start: startNow }), ...checks]);
  return callsHooks ? need(context.features, "withHostResources")(context, hookValues, workWith) : workWith({});
};
