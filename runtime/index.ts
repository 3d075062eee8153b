/** All that a generated module imports. It depends on nothing and plans nothing. */

export type { Extension } from "./context.ts";
export { loadCpu, loadCpuSync } from "./cpu/load.ts";
export type * from "./cpu/plan.ts";
export { readBuffer } from "./device/read.ts";
export * from "./errors.ts";
export { allExtensions } from "./extensions/all.ts";
export { doubles } from "./extensions/doubles.ts";
export { expressions } from "./extensions/expressions.ts";
export { hooks } from "./extensions/hooks.ts";
export { limbs } from "./extensions/limbs.ts";
export { passes } from "./extensions/passes.ts";
export { primes } from "./extensions/primes.ts";
export { strides } from "./extensions/strides.ts";
export { textures } from "./extensions/textures.ts";
export { windows } from "./extensions/windows.ts";
export { zeroing } from "./extensions/zeroing.ts";
// Stored modules declare their programs with this name, so it covers every format that `load` reads.
export type { StoredProgram as Program } from "./format-1/program.ts";
export { lets, times } from "./format-1/shorthand.ts";
export { load, loadFormat2 } from "./load.ts";
export type * from "./pipeline-plan.ts";
export type * from "./plan.ts";
export { convolution } from "./plans/convolution.ts";
export { pipeline } from "./plans/pipeline/pipeline.ts";
export { stream } from "./plans/stream.ts";
export type { ArithmeticName, Precision, Program as Format2Program, SampleType, Variant } from "./program.ts";
export { bytesOfHex } from "./tables/hex.ts";
export { unpackNumbers } from "./tables/packed-numbers.ts";
