/** A pass before its radices and its workgroup are chosen. */
import { isInBuffer, memoriesOf } from "../../recipe/chains.ts";
import type { Dim, Field, Memory, UntiledStep } from "../../recipe/steps.ts";
import { bytesMoved } from "../../recipe/strides.ts";

export interface UntiledChain {
  source: Memory | Field;
  /** Before the first butterfly. These may read any position of the source. */
  before: UntiledStep[];
  /** From the first transform to the last. These stay within the tile. */
  body: UntiledStep[];
  /** After the last butterfly. These may write any position of the sink. */
  after: UntiledStep[];
  sink: Memory | Field;
}

export interface UntiledPass {
  chains: UntiledChain[];
  /** The dimensions that no step mixes, slowest first. */
  lines: Dim[];
}

export const stepsOf = ({ before, body, after }: UntiledChain): UntiledStep[] => [...before, ...body, ...after];

export const memoriesIn = ({ chains }: UntiledPass): { read: Memory[]; written: Memory[] } =>
  memoriesOf(chains.map((chain) => ({ ...chain, steps: stepsOf(chain) })));

/** The storage bindings that a pass takes. */
export function bindingsOf(pass: UntiledPass, partsOf: (buffer: string) => number): number {
  const { read, written } = memoriesIn(pass);
  const planes = new Map(
    [...read, ...written].map(({ buffer, planar, texture }) => [
      buffer,
      texture ? 0 : partsOf(buffer) * (planar ? 2 : 1),
    ]),
  );
  const steps = pass.chains.flatMap(stepsOf);
  const hasTable = steps.some(
    ({ kind }) =>
      kind === "dft" || kind === "multiply" || kind === "filterbank" || kind === "overlapAdd" || kind === "accumulate",
  );
  const hasIndices = steps.some((step) => step.kind === "filterbank" || ("map" in step && step.map.kind === "rader"));
  return [...planes.values()].reduce<number>((total, count) => total + count, Number(hasTable) + Number(hasIndices));
}

/** The storage textures that WebGPU promises a shader. */
const STORAGE_TEXTURES = 4;

export const writesTooManyTextures = (pass: UntiledPass): boolean =>
  memoriesIn(pass).written.filter(({ texture }) => texture).length > STORAGE_TEXTURES;

/** The bytes that a pass's chains start from and end in. An array that several start from counts once. */
export function streamedBytes({ chains }: UntiledPass, entries: number): { loaded: number; stored: number } {
  const total = (arrays: (Memory | Field)[]): number => {
    const bytes = new Map(arrays.filter(isInBuffer).map((memory) => [memory.buffer, bytesMoved(memory, entries)]));
    return [...bytes.values()].reduce((sum, each) => sum + each, 0);
  };
  return { loaded: total(chains.map(({ source }) => source)), stored: total(chains.map(({ sink }) => sink)) };
}
