/** All that a generated module imports. It depends on nothing and plans nothing. */

export type { Extension } from "./context.ts";
export { readBuffer } from "./device/read.ts";
export * from "./errors.ts";
export { allExtensions } from "./extensions/all.ts";
export { convolution } from "./extensions/convolution.ts";
export { doubles } from "./extensions/doubles.ts";
export { expressions } from "./extensions/expressions.ts";
export { hooks } from "./extensions/hooks.ts";
export { primes } from "./extensions/primes.ts";
export { textures } from "./extensions/textures.ts";
export { windows } from "./extensions/windows.ts";
export { lets, times } from "./format-1/shorthand.ts";
export { load } from "./load.ts";
export { unpackNumbers } from "./packed-numbers.ts";
export type * from "./plan.ts";
export type { ArithmeticName, Precision, Program, Variant } from "./program.ts";
