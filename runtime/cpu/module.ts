/** Compiles a program's WebAssembly, and says why if the host refuses. */
import { LimitError, UnsupportedError } from "../errors.ts";
import type { CpuVariant } from "../program.ts";
import { bytesOfHex } from "../tables/hex.ts";

/** `block` is the address of its arguments. */
export type CpuKernel = (block: number, workgroups: number) => void;

/** What a kernel calls for the rare cases that it has no instructions for. */
const MATH = { cos: Math.cos, sin: Math.sin, pow: Math.pow, fmod: (a: number, b: number): number => a % b };

interface Compiled {
  module: WebAssembly.Module;
  /** An instance keeps nothing between calls, so all the plans of a program in one memory share it. */
  instances: WeakMap<WebAssembly.Memory, WebAssembly.Instance>;
}

const compiled = new WeakMap<CpuVariant, Compiled>();

function refusalOf(variant: CpuVariant, cause: unknown): Error {
  if (typeof WebAssembly === "undefined") {
    return new UnsupportedError("The CPU needs WebAssembly, which is turned off here: turn it on, or use a GPU.");
  }
  const reason = (cause as Error).message;
  if ((cause as Error).name === "RangeError") {
    return new LimitError(`This thread may not wait for so large a module: await it, or use a worker. ${reason}`, {
      cause,
    });
  }
  // A policy forbids compiling, but not validating.
  if (WebAssembly.validate(bytesOfHex(variant.module))) {
    return new UnsupportedError(
      `A policy forbids WebAssembly, which the CPU needs: add 'wasm-unsafe-eval' to the script-src of the Content-Security-Policy. ${reason}`,
      { cause },
    );
  }
  return new UnsupportedError(`This host lacks WebAssembly SIMD, or the program is damaged. ${reason}`, { cause });
}

function keep(variant: CpuVariant, module: WebAssembly.Module): Compiled {
  const made = { module, instances: new WeakMap() };
  compiled.set(variant, made);
  return made;
}

const importsOf = (memory: WebAssembly.Memory): WebAssembly.Imports => ({ env: { memory }, math: MATH });

export function compileSync(variant: CpuVariant): Compiled {
  try {
    return compiled.get(variant) ?? keep(variant, new WebAssembly.Module(bytesOfHex(variant.module)));
  } catch (cause) {
    throw refusalOf(variant, cause);
  }
}

/** Chromium's main thread may not wait for a large module: of over 8 MB, or in older releases of over 4 KB. */
export async function compileAsync(variant: CpuVariant): Promise<Compiled> {
  try {
    return compiled.get(variant) ?? keep(variant, await WebAssembly.compile(bytesOfHex(variant.module)));
  } catch (cause) {
    throw refusalOf(variant, cause);
  }
}

/** Leaves `kernelsIn` nothing to wait for. */
export async function instantiateAsync(variant: CpuVariant, memory: WebAssembly.Memory): Promise<void> {
  const { module, instances } = await compileAsync(variant);
  if (!instances.has(memory)) instances.set(memory, await WebAssembly.instantiate(module, importsOf(memory)));
}

/** Those of the dispatches, and then those of the set-up. */
export function kernelsIn(variant: CpuVariant, memory: WebAssembly.Memory): CpuKernel[] {
  const { module, instances } = compileSync(variant);
  try {
    const instance = instances.get(memory) ?? new WebAssembly.Instance(module, importsOf(memory));
    instances.set(memory, instance);
    return [...variant.dispatches, ...variant.setup].map((_, place) => instance.exports[`k${place}`] as CpuKernel);
  } catch (cause) {
    throw refusalOf(variant, cause);
  }
}
