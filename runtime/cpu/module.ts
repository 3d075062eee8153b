/** Compiles a program's WebAssembly, and says why if the host refuses. */
import { FormatError, LimitError, UnsupportedError } from "../errors.ts";
import type { CpuVariant } from "../program.ts";
import { bytesOfHex } from "../tables/hex.ts";

/** `block` is the address of its arguments. */
export type CpuKernel = (block: number, workgroups: number) => void;

/** What a kernel calls for the rare cases that it has no instructions for. */
const MATH = { cos: Math.cos, sin: Math.sin, pow: Math.pow, fmod: (a: number, b: number): number => a % b };

const compiled = new WeakMap<CpuVariant, WebAssembly.Module>();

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
  return new FormatError(`This host lacks WebAssembly SIMD, or the program is damaged. ${reason}`, { cause });
}

export function moduleOf(variant: CpuVariant): WebAssembly.Module {
  try {
    if (!compiled.has(variant)) compiled.set(variant, new WebAssembly.Module(bytesOfHex(variant.module)));
    return compiled.get(variant) as WebAssembly.Module;
  } catch (cause) {
    throw refusalOf(variant, cause);
  }
}

/** Compiles off the thread, so that `moduleOf` has nothing left to do. */
export async function prepareModule(variant: CpuVariant): Promise<void> {
  try {
    if (!compiled.has(variant)) compiled.set(variant, await WebAssembly.compile(bytesOfHex(variant.module)));
  } catch (cause) {
    throw refusalOf(variant, cause);
  }
}

/** Those of the dispatches, and then those of the set-up. */
export function kernelsIn(variant: CpuVariant, memory: WebAssembly.Memory): CpuKernel[] {
  const module = moduleOf(variant);
  try {
    const { exports } = new WebAssembly.Instance(module, { env: { memory }, math: MATH });
    return [...variant.dispatches, ...variant.setup].map((_, place) => exports[`k${place}`] as CpuKernel);
  } catch (cause) {
    throw refusalOf(variant, cause);
  }
}
