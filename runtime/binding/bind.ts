/** Ties a job to the user's own buffers and textures. */
import { checkBuffer, checkFreeSizes, checkInteger, checkNames } from "../checks.ts";
import type { Context } from "../context.ts";
import { commandsOf, settle, submit } from "../device/gpu.ts";
import { BindingError, StateError } from "../errors.ts";
import { type HookValues, need } from "../extension.ts";
import type { BindOptions, Recording } from "../plan.ts";
import { type BoundDispatches, bindDispatches, encodeDispatches, type JobResources } from "./dispatches.ts";
import { type Job, jobOf, type Offsets, type PortValues, planeOf, type Role, rangeOf } from "./job.ts";

type Given = Partial<Record<Role, unknown>> & { resources?: HookValues };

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

/** `checks` receives those that need an answer from the GPU. */
function resourcesOf(context: Context, job: Job, given: Given, checks: Promise<void>[]): JobResources {
  const ports: JobResources["ports"] = {};
  const values: PortValues = {};
  const names = new Map<unknown, string>();
  for (const operand of job.operands) {
    const { name, resource, role, port } = operand;
    // In place, the output's buffer is the input's.
    if (ports[resource]) continue;
    const value = planeOf(operand, given[role]);
    values[resource] = value;
    ports[resource] = port.texture
      ? need(context.features, "textureView")(context.device, operand, value, checks)
      : checkBuffer(name, value, rangeOf(job, resource)[1]);
    if (names.has(value)) {
      throw new BindingError(`${names.get(value)} and ${name} are the same buffer: use two, or plan with inPlace.`);
    }
    names.set(value, name);
  }
  checkResourceNames(context, given.resources);
  return { ports, hookEntries: hookEntriesOf(context, job, values, given.resources) };
}

/** Checks the offsets, and that `options` has nothing but these ports, their offsets and the `others`. */
export function checkPorts(what: string, options: Offsets, roles: Role[], others: string[]): void {
  const offsets = roles.map((role) => `${role}Offset` as const);
  checkNames(what, options, [...roles, ...offsets, ...others]);
  for (const name of offsets) if (options[name] !== undefined) checkInteger(name, options[name]);
}

export function bindJob(context: Context, job: Job, given: Given): Recording {
  const { device, allocator } = context;
  context.assertAlive();
  const checks: Promise<void>[] = [];
  const resources = resourcesOf(context, job, given, checks);
  let bound!: BoundDispatches;
  let failure: Error | undefined;
  const accepted = allocator.guard(() => {
    bound = bindDispatches(context, job, resources);
    // Some mistakes show only when commands are finished, so finish them once and drop them.
    commandsOf(device, (encoder) => encodeDispatches(bound.calls, encoder));
    // A destroyed buffer shows only on submission, so submit the bind groups without a dispatch.
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      for (const { groups } of bound.calls) for (const group of groups) pass.setBindGroup(0, group);
      pass.end();
    });
  });
  const ready = settle([accepted, ...checks]).catch((error: Error) => {
    failure = error;
    throw error;
  });
  const destroy = (): void => {
    failure = new StateError("This binding was destroyed: bind again.");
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

export function bind(context: Context, options: BindOptions): Recording {
  const { program, variant } = context;
  const roles: Role[] = program.inPlace ? ["input"] : program.input ? ["input", "output"] : ["output"];
  checkPorts("bind", options, roles, [...Object.keys(program.parameters), "resources"]);
  return bindJob(context, jobOf(program, variant, checkFreeSizes(program, options), options), options);
}
