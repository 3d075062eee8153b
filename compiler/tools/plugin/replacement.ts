/** What takes the place of one call of `plan` or `planSync`: its program, and a function that loads it. */
import * as v from "valibot";
import { UnsupportedError } from "../../../runtime/errors.ts";
import { ARITHMETIC_NAMES, type Program } from "../../../runtime/program.ts";
import type { PlanOptions } from "../../api/plan.ts";
import { parseOptions } from "../../descriptor/options.ts";
import type { CompileOptions } from "../../index.ts";
import { cpuExtensionsOf, extensionsOf } from "../../program/extensions.ts";
import { checkedProgram } from "../module/checked-program.ts";
import { programSource } from "../module/source/literal.ts";

/** The compiler checks `target`, `gpu`, `zeroing` and `tuning` itself. */
const callOptionsSchema = v.strictObject({
  target: v.optional(v.unknown()),
  gpu: v.optional(v.unknown()),
  zeroing: v.optional(v.unknown()),
  tuning: v.optional(v.unknown()),
  arithmetic: v.optional(v.picklist(ARITHMETIC_NAMES)),
});

/** `options` are the call's own, and `defaults` the plugin's. */
export async function compileCall(
  descriptor: unknown,
  options: unknown,
  defaults: CompileOptions,
  onlyCpu: boolean,
): Promise<{ program: Program; loadOptions: object }> {
  const given = parseOptions("plan", callOptionsSchema, options) as PlanOptions;
  const {
    target = defaults.target,
    gpu = defaults.gpu,
    zeroing = defaults.zeroing,
    tuning = defaults.tuning,
    ...loadOptions
  } = given;
  // A call's own `target` names classes of GPU, and leaves the CPU as the plugin's options have it.
  const addsCpu = target !== defaults.target && [defaults.target].flat().includes("cpu");
  const targets = onlyCpu ? "cpu" : addsCpu ? [target ?? [], "cpu" as const].flat() : target;
  const settings = { gpu, zeroing, tuning };
  const program = await checkedProgram(descriptor, { target: targets, ...settings }).catch((error) => {
    if (onlyCpu || !(error instanceof UnsupportedError)) throw error;
    // A hook or a texture keeps this call on the GPU, though the app's others may run on the CPU.
    const classes = [targets ?? []].flat().filter((each) => each !== "cpu");
    return checkedProgram(descriptor, { target: classes.length > 0 ? classes : undefined, ...settings });
  });
  return { program, loadOptions };
}

/** The function is a declaration, so it is hoisted above every call. */
export function replacementSource(name: string, program: Program, options: object, isSync: boolean): string {
  const { constants, expression } = programSource(program, "__fftgen.");
  const declarations = constants.map((constant) => `const ${constant.name} = ${constant.initializer};\n`).join("");
  const start = `function ${name}(device) {\n${declarations}const program = ${expression};\n`;
  const [forGpu, forCpu] = [extensionsOf, cpuExtensionsOf].map((of) => of(program).map((each) => `__fftgen.${each}`));
  if (isSync) return `${start}return __fftgen.loadCpuSync(program, [${forCpu}]);\n}\n`;
  const onCpu = `return __fftgen.loadCpu(program, [${forCpu}], ${JSON.stringify(options)});\n`;
  const onGpu = `return __fftgen.loadFormat2(device, program, [${forGpu}], ${JSON.stringify(options)});\n`;
  const body = !program.cpu ? onGpu : program.variants.length === 0 ? onCpu : `if (device === "cpu") ${onCpu}${onGpu}`;
  return `async ${start}${body}}\n`;
}
