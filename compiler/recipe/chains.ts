/** What chains of steps read and write. */
import { type Field, isField, type Memory, type Step, type UntiledStep } from "./steps.ts";

interface Reading {
  source: Memory | Field;
  steps: readonly { kind: (Step | UntiledStep)["kind"] }[];
}

/** The arrays that a step reads beside its chain's own data, however deep in its expression. */
export function operandsOf(step: Reading["steps"][number]): (Memory | Field)[] {
  if (step.kind !== "expression") return [];
  const { terms } = step as Extract<Step, { kind: "expression" }>;
  return terms.flatMap((term) => (term.kind === "operand" ? arraysReadBy(term.operand) : []));
}

const arraysReadBy = ({ source, steps }: Reading): (Memory | Field)[] => [source, ...steps.flatMap(operandsOf)];

/** The names of the fields that a chain reads, once for each read. */
export const fieldsReadBy = (chain: Reading): string[] =>
  arraysReadBy(chain).flatMap((array) => (isField(array) ? [array.field] : []));

export const isInBuffer = (array: Memory | Field): array is Memory => !isField(array) && !array.absent;

export const memoriesOf = (chains: (Reading & { sink: Memory | Field })[]): { read: Memory[]; written: Memory[] } => ({
  read: chains.flatMap(arraysReadBy).filter(isInBuffer),
  written: chains.map(({ sink }) => sink).filter(isInBuffer),
});
