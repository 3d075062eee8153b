/**
 * Kernels as one WebAssembly module with 128-bit SIMD.
 *
 * The module imports `env.memory`, and from `math` the functions that it has no instruction for. Kernel number N is its
 * export `kN(block, workgroups)`. `block` is the address of a list of u32: the address of the work memory, the address
 * of each of the kernel's bindings, and then its uniforms.
 *
 * A kernel may read up to `OVERREAD_BYTES` beyond either end of an array, and writes nothing outside one. A table of
 * complex numbers holds all of its real parts, and then all of its imaginary parts.
 */
import type { Kernel } from "../ir/kernel.ts";

export const OVERREAD_BYTES = 64;

export interface PrintedModule {
  bytes: Uint8Array<ArrayBuffer>;
  /** The work memory that any of its kernels needs. It holds nothing between calls, and is best aligned to 64 bytes. */
  workBytes: number;
  /** Its imports from `math`. Each takes and gives doubles. */
  mathNames: string[];
}

export function printWasm(kernels: readonly Kernel[]): PrintedModule {
  throw new Error(`fftgen cannot yet print ${kernels.length} kernels as WebAssembly`);
}
