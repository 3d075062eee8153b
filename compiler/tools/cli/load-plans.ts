/** What `verify` and `bench` work on: a descriptor's plan, or the variants of a generated module. */
import { FileError, UnsupportedError } from "../../../runtime/errors.ts";
import { currentProgram } from "../../../runtime/format-1/program.ts";
import * as runtime from "../../../runtime/index.ts";
import type { Program, Variant } from "../../../runtime/program.ts";
import type { AnyPlan } from "../../api/verify/ports.ts";
import { importFile, isScriptName } from "../files/text/import-file.ts";
import { type Arguments, UsageError } from "./command.ts";
import { deviceNameOf } from "./device.ts";
import { describesTransform } from "./flags/descriptor-from.ts";
import { type MODULE_OR_DESCRIPTOR, refuseUnusedArithmetic } from "./flags/execution.ts";

async function storedProgram(path: string): Promise<Program> {
  const { program } = isScriptName(path)
    ? await importFile(path, { "fftgen/runtime": runtime })
    : { program: undefined };
  if (Array.isArray((program as runtime.Program | undefined)?.variants))
    return currentProgram(program as runtime.Program);
  throw new FileError(
    `${path} is not a module from \`fftgen generate\`: name its .ts or .js file, which exports \`program\`.`,
  );
}

/** Each plan that this device can run, its own first. The caller destroys them. */
export async function* plansOf(
  args: Arguments<typeof MODULE_OR_DESCRIPTOR>,
  openDevice: () => Promise<GPUDevice>,
): AsyncGenerator<AnyPlan> {
  const options = { arithmetic: args.arithmetic };
  const deviceName = deviceNameOf(args);
  const isDescribed = describesTransform(args) || args.config !== undefined || args.name !== undefined;
  if ((args.module !== undefined) === isDescribed) {
    throw new UsageError("Give either a generated module or a descriptor, such as --op fft --shape 1024.");
  }
  if (args.module === undefined) {
    const [{ plan }, { transformFrom }, { readTuning }] = await Promise.all([
      import("../../api/plan.ts"),
      import("./transform-from.ts"),
      import("../files/text/tuning-file.ts"),
    ]);
    const { descriptor, tuningPath } = await transformFrom(args);
    refuseUnusedArithmetic(args.arithmetic, descriptor.precision);
    if (deviceName === "cpu") return yield await plan("cpu", descriptor);
    const tuning = await readTuning(args.tuning ?? tuningPath);
    yield await plan(await openDevice(), descriptor, { ...options, gpu: args.gpu, tuning });
    return;
  }
  for (const flag of ["tuning", "gpu"] as const)
    if (args[flag] !== undefined) throw new UsageError(`A module is already compiled. Give --${flag} to \`generate\`.`);
  const program = await storedProgram(args.module);
  refuseUnusedArithmetic(args.arithmetic, program.precision);
  const isForCpu = deviceName === undefined ? program.variants.length === 0 : deviceName === "cpu";
  if (isForCpu) return yield await runtime.loadCpu(program, runtime.allExtensions);
  const device = await openDevice();
  const loadOnly = (variants: Variant[]) =>
    runtime.load(device, { ...program, variants }, runtime.allExtensions, options);
  const own = await loadOnly(program.variants);
  yield own;
  // Another family's variant gives the same results here, which lets one machine check them all.
  for (const { vendors: _, ...variant } of program.variants.filter((each) => each !== own.variant)) {
    const plan = await loadOnly([variant]).catch((error) => {
      if (!(error instanceof UnsupportedError)) throw error;
    });
    if (plan) yield plan;
  }
}
