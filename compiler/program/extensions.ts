import { isPipeline } from "../../runtime/binding/job.ts";
import type { AnyFormula } from "../../runtime/extension.ts";
import type { Passes, Port, Program, Variant } from "../../runtime/program.ts";
import { packedStrides, sameSize } from "../math/sizes.ts";

export type ExtensionName =
  | "convolution"
  | "doubles"
  | "expressions"
  | "hooks"
  | "limbs"
  | "pipeline"
  | "primes"
  | "passes"
  | "stream"
  | "strides"
  | "textures"
  | "windows"
  | "zeroing";

const EVALUATED_BY: Record<AnyFormula["kind"], ExtensionName[]> = {
  roots: [],
  chirp: ["primes"],
  chirpFilter: ["primes"],
  raderFilter: ["primes"],
  powers: ["primes"],
  dft: ["primes"],
  permuted: ["primes"],
  window: ["windows"],
  values: ["windows"],
  indices: ["windows"],
  expression: ["expressions"],
  limbs: ["limbs"],
};

const formulaExtensions = (formula: AnyFormula): ExtensionName[] => [
  ...EVALUATED_BY[formula.kind],
  ...(formula.kind === "expression" ? formula.steps : [formula]).flatMap((user) =>
    "of" in user ? formulaExtensions(user.of) : [],
  ),
];

const isPacked = ({ shape, strides, offset }: Port): boolean =>
  offset === 0 && packedStrides(shape).every((stride, axis) => sameSize(stride, strides[axis]));

const hasPasses = ({ setup, buffers }: Variant): boolean =>
  setup.length > 0 || buffers.some(({ kind }) => kind === "scratch");

const tableExtensionsOf = (variants: Passes[]): ExtensionName[] =>
  variants
    .flatMap(({ buffers }) => buffers)
    .flatMap((buffer): AnyFormula[] => ("formulas" in buffer ? buffer.formulas : []))
    .flatMap(formulaExtensions);

/** Those that `loadCpu` needs. */
export const cpuExtensionsOf = ({ cpu }: Program): ExtensionName[] =>
  [...new Set(tableExtensionsOf(cpu ? [cpu] : []))].sort();

/** The optional exports of `fftgen/runtime` that `load` needs for a program, in alphabetical order. */
export function extensionsOf(program: Program): ExtensionName[] {
  const { descriptor, variants } = program;
  const names = new Set(tableExtensionsOf(variants));
  if (program.ports.kernel) names.add("convolution");
  if (variants.some(hasPasses)) names.add("passes");
  if (program.inPlace || !Object.values(program.ports).every(isPacked)) names.add("strides");
  if (variants.some(({ serialZeroing }) => serialZeroing)) names.add("zeroing");
  if (program.stream) names.add("stream");
  if (isPipeline(program)) names.add("pipeline");
  if (program.doubles) names.add("doubles");
  if (descriptor.load || descriptor.product || descriptor.store) names.add("hooks");
  if (Object.values(program.ports).some(({ texture }) => texture)) names.add("textures");
  return [...names].sort();
}
