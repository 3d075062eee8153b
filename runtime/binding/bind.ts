/** Ties a job to the user's own buffers and textures. */
import { checkBuffer, checkNames } from "../checks.ts";
import type { Context } from "../context.ts";
import { encodeDispatches } from "../device/calls.ts";
import { commandsOf, settle, submit } from "../device/gpu.ts";
import { BindingError, StateError } from "../errors.ts";
import { type HookValues, need } from "../extension.ts";
import type { Recording } from "../plan.ts";
import { type BoundDispatches, bindDispatches, type JobResources } from "./dispatches.ts";
import { type Job, type Operand, type PortValues, planeOf, rangeOf } from "./job.ts";

export const BINDING_DESTROYED = "This binding was destroyed: bind again.";

export function checkResourceNames({ program }: Context, resources: HookValues = {}): void {
  checkNames(
    "resources",
    resources,
    program.hookResources.map(({ name }) => name),
  );
}

export const hookEntriesOf = (context: Context, job: Job, ports: PortValues, resources: HookValues = {}) =>
  job.dispatches.some(({ hooks }) => hooks)
    ? need(context.features, "hookEntries")(context, job, ports, resources)
    : [];

/** Refuses one buffer or texture for two operands that cannot share it. `planes` is by resource. */
export function checkSharing({ sharing }: Context, operands: Operand[], planes: PortValues): void {
  for (const [place, later] of operands.entries()) {
    const isSame = ({ resource }: Operand): boolean =>
      resource !== later.resource && planes[resource] === planes[later.resource];
    const earlier = operands.slice(0, place).find((each) => isSame(each) && !sharing?.mayShare(each, later));
    if (!earlier) continue;
    const fix = sharing?.advice ?? "plan with inPlace";
    const kind = later.port.texture ? "texture: use two" : `buffer: use two, or ${fix}`;
    throw new BindingError(`${earlier.name} and ${later.name} are the same ${kind}.`);
  }
}

/** Checks the buffer or texture of an operand. `checks` receives those that need an answer from the GPU. */
export const resourceOf = (context: Context, job: Job, operand: Operand, value: unknown, checks: Promise<void>[]) =>
  operand.port.texture
    ? need(context.features, "textureView")(context.device, operand, value, checks)
    : checkBuffer(operand.name, value, rangeOf(job, operand.resource)[1]);

function resourcesOf(
  context: Context,
  job: Job,
  values: PortValues,
  hookValues: HookValues | undefined,
  checks: Promise<void>[],
): JobResources {
  const ports: JobResources["ports"] = {};
  const planes: PortValues = {};
  for (const operand of job.operands) {
    const { resource } = operand;
    // In place, the output's buffer is the input's.
    if (ports[resource]) continue;
    planes[resource] = planeOf(operand, values);
    ports[resource] = resourceOf(context, job, operand, planes[resource], checks);
  }
  checkSharing(context, job.operands, planes);
  checkResourceNames(context, hookValues);
  return { ports, origins: {}, hookEntries: hookEntriesOf(context, job, planes, hookValues) };
}

/** `values` is by port id. `bindCalls` may add dispatches of its own to the job's. */
export function bindJob(
  context: Context,
  job: Job,
  values: PortValues,
  hookValues?: HookValues,
  bindCalls = bindDispatches,
): Recording {
  const { device, allocator } = context;
  context.assertAlive();
  const checks: Promise<void>[] = [];
  const resources = resourcesOf(context, job, values, hookValues, checks);
  let bound!: BoundDispatches;
  let failure: Error | undefined;
  const accepted = allocator.guard(() => {
    bound = bindCalls(context, job, resources);
    const distinct = [...new Set(bound.calls)];
    // Some mistakes show only when commands are finished, so finish them once and drop them.
    commandsOf(device, (encoder) => encodeDispatches(distinct, encoder));
    // A destroyed buffer shows only on submission, so submit the bind groups without a dispatch.
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      for (const { groups } of distinct) for (const group of groups) pass.setBindGroup(0, group);
      pass.end();
    });
  });
  const ready = settle([accepted, ...checks]).catch((error: Error) => {
    failure = error;
    throw error;
  });
  const destroy = (): void => {
    failure = new StateError(BINDING_DESTROYED);
    allocator.free(bound.buffers);
  };
  allocator.releaseWith(bound, bound.buffers);
  return {
    ready,
    encode(commands) {
      context.assertAlive();
      if (failure) throw failure;
      encodeDispatches(bound.calls, commands);
    },
    destroy,
    [Symbol.dispose]: destroy,
  };
}
