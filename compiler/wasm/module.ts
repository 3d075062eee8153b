/**
 * Kernels as one WebAssembly module with 128-bit SIMD.
 *
 * The module imports `env.memory`, and from `math` the functions that it has no instruction for. Kernel number N is its
 * export `kN(block, workgroups)`. `block` is the address of a list of u32: the address of the work memory, the address
 * of each of the kernel's bindings, and then its uniforms.
 *
 * A kernel may read up to 64 bytes beyond either end of an array, and writes nothing outside one. A table of
 * complex numbers holds all of its real parts, and then all of its imaginary parts.
 */
import { GROUP_INDEX, type Kernel } from "../ir/kernel.ts";
import { encodeModule } from "./code/binary.ts";
import { type Callee, FunctionBuilder } from "./code/function.ts";
import { stackCode } from "./code/stack.ts";
import { frameOf, type OuterVariable, workLayoutOf } from "./frame.ts";
import { writePhase } from "./loops.ts";
import { type Phase, phasesOf, type Turns } from "./phases.ts";

export interface PrintedModule {
  bytes: Uint8Array<ArrayBuffer>;
  /** The work memory that any of its kernels needs. It holds nothing between calls, and is best aligned to 64 bytes. */
  workBytes: number;
}

/**
 * Adds a function for each phase, and gives the one that calls them for each workgroup. An engine optimizes a function
 * for its next call, so short calls leave its first, slow compiler sooner.
 */
function kernelFunction(kernel: Kernel, add: (phase: FunctionBuilder) => number): [FunctionBuilder, workBytes: number] {
  const { parts, arrays } = phasesOf(kernel);
  const work = workLayoutOf([...kernel.arrays, ...arrays], kernel.double);
  const code = new FunctionBuilder(2);
  const [block, workgroups] = code.parameters;
  const call = (part: Phase | Turns, variables: OuterVariable[]): void => {
    if (part.kind === "turns")
      code.loop(code.i32(part.count), (value) => {
        for (const each of part.parts) call(each, [...variables, { name: part.counter, value, max: part.count - 1 }]);
      });
    else if (part.invocations > 0) {
      const callee = new FunctionBuilder(1 + variables.length);
      const parameters = variables.map((variable, place) => ({ ...variable, value: callee.parameters[1 + place] }));
      writePhase(part, frameOf(callee, kernel, work, parameters));
      code.call(add(callee), [block, ...variables.map(({ value }) => value)]);
    }
  };
  code.loop(workgroups, (value) => {
    for (const part of parts) call(part, [{ name: GROUP_INDEX, value }]);
  });
  return [code, work.bytes];
}

export function printWasm(kernels: readonly Kernel[]): PrintedModule {
  const builders: FunctionBuilder[] = [];
  const exported = new Map<FunctionBuilder, string>();
  let workBytes = 0;
  for (const [place, kernel] of kernels.entries()) {
    const [code, bytes] = kernelFunction(kernel, (phase) => builders.push(phase) - 1);
    builders.push(code);
    exported.set(code, `k${place}`);
    workBytes = Math.max(workBytes, bytes);
  }
  const imports = new Map(builders.flatMap((code) => [...code.imports]));
  const mathNames = [...imports.keys()];
  const numberOf = (callee: Callee): number =>
    typeof callee === "string" ? mathNames.indexOf(callee) : mathNames.length + callee;
  const bytes = encodeModule({
    imports: [...imports].map(([name, parameters]) => ({ name, parameters })),
    functions: builders.map((code) => ({ ...stackCode(code, numberOf), exportedAs: exported.get(code) })),
  });
  return { bytes, workBytes };
}
