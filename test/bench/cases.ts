/** The listed cases, and ways to pick and shrink them. */
import { readFileSync } from "node:fs";
import type { PlanOptions } from "../../compiler/api/plan.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { type HookTwins, sizeOf } from "../../compiler/reference/index.ts";
import { scalarBytes } from "../../runtime/binding/job.ts";
import type { HookResources } from "../../runtime/plan.ts";

export interface Case {
  group: string;
  name: string;
  descriptor: Descriptor;
  /** In copies, on an H100: the most that fftgen may take, and what cuFFT took when the case was listed. */
  target?: number;
  cufft?: number;
  cufftVia?: string;
  options?: PlanOptions;
  /** What the hooks do, for the CPU reference, and what they declare. */
  twins?: HookTwins;
  resources?(device: GPUDevice): HookResources;
}

export interface Selection {
  group?: string[];
  name?: string[];
  descriptor?: string[];
}

export const LISTED: Case[] = JSON.parse(readFileSync(new URL("cases.json", import.meta.url), "utf8")).cases;

function describedCase(json: string): Case {
  const descriptor = JSON.parse(json);
  return { group: "custom", name: `${descriptor.op} ${descriptor.shape?.join("x")}`, descriptor };
}

/** Everything when nothing is named; otherwise the union of what is. */
export function select<Each extends Pick<Case, "group" | "name">>(
  cases: Each[],
  { group = [], name = [], descriptor = [] }: Selection,
): (Each | Case)[] {
  if (group.length + name.length + descriptor.length === 0) return cases;
  const chosen = cases.filter((each) => group.includes(each.group) || name.includes(each.name));
  const unknown = [...group, ...name].find((word) => !chosen.some((each) => [each.group, each.name].includes(word)));
  if (unknown) {
    const groups = [...new Set(cases.map((each) => each.group))].join(", ");
    throw new Error(`No group or case is called "${unknown}". Groups: ${groups}. A name is like "${cases[0].name}".`);
  }
  return [...chosen, ...descriptor.map(describedCase)];
}

export function elementBytes({ op, precision = "f32", complex }: Descriptor): number {
  return scalarBytes(precision) * (complex || ["fft", "ifft", "irfft", "istft"].includes(op) ? 2 : 1);
}

/** A half spectrum has one more bin than half of its signal, so a case of "256 MiB" may have this much more. */
export const HALF_SPECTRUM_EXCESS = 1.01;

/**
 * The case with at most so many bytes of input, by a smaller batch or a shorter STFT; none if one transform is more.
 * Its listed figures no longer apply.
 */
export function shrink(original: Case, bytes: number): Case[] {
  const { target, cufft, descriptor, ...rest } = original;
  const shape = descriptor.shape as number[];
  const share = bytes / (sizeOf(shape) * elementBytes(descriptor));
  if (share * HALF_SPECTRUM_EXCESS >= 1) return [original];
  const axis = descriptor.op === "stft" && shape[0] * share < 1 ? shape.length - 1 : 0;
  const size = Math.floor(shape[axis] * share);
  const isBatch = descriptor.op === "stft" || descriptor.axes?.every((each) => each > 0);
  return isBatch && size > 0 ? [{ ...rest, descriptor: { ...descriptor, shape: shape.with(axis, size) } }] : [];
}
