import type { Context } from "../context.ts";
import { commandsOf, submit } from "../device/gpu.ts";
import { BindingError, StateError } from "../errors.ts";
import { need } from "../extension.ts";
import type { BindOptions, HookResources, Recording } from "../plan.ts";
import { checkBuffer, checkFreeSizes, checkInteger, checkNames } from "./checks.ts";
import { type Job, jobOf, type Offsets, planeOf, type Role, rangeOf } from "./job.ts";
import { type Handles, play, record, type Script } from "./record.ts";

type Given = Partial<Record<Role, unknown>> & { resources?: HookResources };

function handlesOf(context: Context, job: Job, given: Given): Handles {
  const handles: Handles = {};
  const names = new Map<unknown, string>();
  for (const operand of job.operands) {
    const { name, resource, role, port } = operand;
    if (handles[resource]) continue;
    const value = planeOf(operand, given[role]);
    handles[resource] = port.texture
      ? need(context.features, "textureView")(operand, value)
      : checkBuffer(name, value, rangeOf(job, resource)[1]);
    if (names.has(value)) {
      throw new BindingError(`${names.get(value)} and ${name} are the same buffer: use two, or plan with inPlace.`);
    }
    names.set(value, name);
  }
  return handles;
}

/** Checks the offsets, and that `options` has nothing but these ports, their offsets and the `others`. */
export function checkPorts(options: Offsets, roles: Role[], others: string[]): void {
  checkNames("bind", options, [...roles.flatMap((role) => [role, `${role}Offset`]), ...others]);
  for (const role of roles) checkInteger(`${role}Offset`, options[`${role}Offset`] ?? 0);
}

export function bindJob(context: Context, job: Job, given: Given, onEncode?: () => void): Recording {
  const { device, memory } = context;
  context.assertAlive();
  const handles = handlesOf(context, job, given);
  let script!: Script;
  let failure: Error | undefined;
  const ready = memory
    .guard(() => {
      script = record(context, job, handles, given.resources);
      // Some mistakes show only when commands are finished, and a destroyed buffer only when they are submitted.
      commandsOf(device, (encoder) => play(script.steps, encoder));
      submit(device, (encoder) => {
        const pass = encoder.beginComputePass();
        for (const { groups } of script.steps) for (const group of groups) pass.setBindGroup(0, group);
        pass.end();
      });
    })
    .catch((error: Error) => {
      failure = error;
      throw error;
    });
  const destroy = (): void => {
    failure = new StateError("This binding was destroyed: bind again.");
    memory.free(script.buffers);
  };
  memory.tie(script, script.buffers);
  return {
    ready,
    encode(commands) {
      context.assertAlive();
      if (failure) throw failure;
      onEncode?.();
      play(script.steps, commands);
    },
    destroy,
    [Symbol.dispose]: destroy,
  };
}

export function bind(context: Context, options: BindOptions): Recording {
  const { program, variant } = context;
  const roles: Role[] = program.inPlace ? ["input"] : program.input ? ["input", "output"] : ["output"];
  checkPorts(options, roles, [...Object.keys(program.parameters), "resources"]);
  const job = jobOf(program, variant, checkFreeSizes(program, options), options);
  return bindJob(context, job, options, context.assertKernel);
}
