/** Checks on what users pass, since WebGPU would drop the work in silence. */

import { STORAGE } from "../device/gpu.ts";
import { BindingError } from "../errors.ts";
import type { FreeSizes } from "../plan.ts";
import type { Program } from "../program.ts";

/** A value's class, also across realms. Deno's WebGPU objects have no tag. */
export const kindOf = (value: unknown): string =>
  value == null ? "missing" : ((value as Float32Array)[Symbol.toStringTag] ?? value.constructor?.name);

/** A misspelt option must not be ignored. */
export function checkNames(what: string, options: object, names: string[]): void {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !names.includes(name)) {
      throw new BindingError(`This plan's ${what} takes { ${names.join(", ")} }: remove "${name}".`);
    }
  }
}

export function checkInteger(name: string, value: unknown, least = 0, most = 2 ** 53 - 1): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  throw new BindingError(`${name} is ${value ?? "missing"}: pass an integer from ${least} to ${most}.`);
}

export function checkFreeSizes({ parameters }: Program, given: FreeSizes): FreeSizes {
  const free: FreeSizes = {};
  for (const name of ["batch", "length"] as const) {
    if (parameters[name]) free[name] = checkInteger(name, given[name], ...parameters[name]);
  }
  return free;
}

export function checkBuffer(name: string, value: unknown, bytes: number, usage = STORAGE): GPUBuffer {
  const buffer = value as GPUBuffer | undefined;
  const refuse = (problem: string): BindingError => new BindingError(`${name} ${problem}.`);
  if (!buffer?.mapState) throw refuse(`is ${kindOf(value)}: pass a GPUBuffer, or use run() for a host array`);
  if (buffer.mapState !== "unmapped") throw refuse("is mapped: call unmap() first");
  if (!(buffer.usage & usage)) {
    throw refuse(`has usage ${buffer.usage}: add GPUBufferUsage.${usage === STORAGE ? "STORAGE" : "UNIFORM"}`);
  }
  if (buffer.size < bytes) throw refuse(`is too small: it has ${buffer.size} bytes and needs ${bytes}`);
  return buffer;
}
