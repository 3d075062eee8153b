/** Checks on what users pass. WebGPU would drop the work without throwing, and JavaScript ignores a misspelt option. */
import { STORAGE } from "./device/gpu.ts";
import { BindingError, DeviceError } from "./errors.ts";
import type { FreeSizes } from "./plan.ts";
import type { Program } from "./program.ts";
import { FREE_SIZES } from "./size.ts";

/** The name of a value's class, also if it comes from another realm. Deno's WebGPU objects have no `toStringTag`. */
export const kindOf = (value: unknown): string =>
  value == null ? "missing" : ((value as Float32Array)[Symbol.toStringTag] ?? value.constructor?.name);

export function checkDevice(device: GPUDevice): void {
  if (device?.queue) return;
  const fix =
    (device as unknown) === "cpu" ? "generate with --target cpu" : "pass the awaited result of requestDevice()";
  throw new DeviceError(`device is ${kindOf(device)}: ${fix}.`);
}

export function checkExtensions(extensions: unknown): void {
  if (Array.isArray(extensions)) return;
  throw new BindingError(
    `extensions is ${kindOf(extensions)}: pass a list, such as allExtensions, before the options.`,
  );
}

/** Refuses anything but an object whose keys are among `names`. A key whose value is `undefined` counts as absent. */
export function checkNames(what: string, options: unknown, names: string[]): void {
  const refuse = (fix: string): BindingError =>
    new BindingError(`This plan's ${what} takes { ${names.join(", ")} }: ${fix}.`);
  if (typeof options !== "object" || !options || Array.isArray(options) || ArrayBuffer.isView(options)) {
    throw refuse(`pass such an object, not ${options === null ? null : kindOf(options)}`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !names.includes(name)) throw refuse(`remove "${name}"`);
  }
}

export function checkInteger(name: string, value: unknown, least = 0, most = 2 ** 53 - 1): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  const shown = value === undefined ? "missing" : typeof value === "string" ? `"${value}"` : value;
  throw new BindingError(`${name} is ${shown}: pass an integer from ${least} to ${most}.`);
}

export function checkFreeSizes({ parameters }: Program, given: FreeSizes): FreeSizes {
  const free: FreeSizes = {};
  for (const name of FREE_SIZES) {
    if (parameters[name]) free[name] = checkInteger(name, given[name], ...parameters[name]);
  }
  return free;
}

export const leastSizes = ({ parameters }: Program): FreeSizes =>
  Object.fromEntries(FREE_SIZES.map((name) => [name, parameters[name]?.[0]]));

/** The buffer must have at least one of the flags in `usage`. */
export function checkBuffer(name: string, value: unknown, bytes: number, usage = STORAGE): GPUBuffer {
  const buffer = value as GPUBuffer | undefined;
  const refuse = (problem: string): BindingError => new BindingError(`${name} ${problem}.`);
  if (!buffer?.mapState) {
    throw refuse(`is ${kindOf(value)}: pass a GPUBuffer${ArrayBuffer.isView(value) ? ", or use run()" : ""}`);
  }
  if (buffer.mapState !== "unmapped") throw refuse("is mapped: call unmap() first");
  if (!(buffer.usage & usage)) {
    throw refuse(`has usage ${buffer.usage}: add GPUBufferUsage.${usage & STORAGE ? "STORAGE" : "UNIFORM"}`);
  }
  if (buffer.size < bytes) throw refuse(`is too small: it has ${buffer.size} bytes and needs ${bytes}`);
  return buffer;
}
