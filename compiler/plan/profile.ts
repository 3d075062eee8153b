/** Counts the work in each stage of a pass, whatever the size of its workgroup. */
import { countOperations } from "../codelet/butterfly.ts";
import { productOf } from "../codelet/number-theory.ts";
import { butterflyEffort } from "./lengths.ts";
import { complexAfter, itemsOf, type Shape, shapeAfter } from "./shape.ts";
import type { Scheduled } from "./stages.ts";
import type { Dim, Memory, Operation, Step } from "./steps.ts";
import { nominal } from "./strides.ts";
import { loadedPowers } from "./twiddles.ts";

export interface StageProfile {
  /** The work items along each dimension of a line, and in all. */
  counts: Record<string, number>;
  sizes: Record<string, number>;
  items: number;
  /** For each item: the values that it holds, its real operations, and its table reads. */
  values: number;
  arithmetic: number;
  tableReads: number;
  /** The numbers that it reads from and writes to memory of either kind, for each value. */
  partsIn: number;
  partsOut: number;
  /** Whether its values come from the same registers, and whether its reads or writes follow a table. */
  inRegisters: boolean;
  scattered: boolean;
  /** Real additions and multiplications in the butterflies alone. */
  flops: number;
}

const COMPLEX_PRODUCT = 4;

function operationWork(
  operation: Operation,
  allTwiddles: boolean,
): { arithmetic: number; tableReads: number; flops: number } {
  if (operation.kind === "mirror") return { arithmetic: 22, tableReads: 1, flops: 18 };
  const { radix, span, earlier } = operation;
  const tables = earlier.length + (span > 1 ? 1 : 0);
  const loaded = tables === 0 ? 0 : loadedPowers(radix, allTwiddles && earlier.length === 0).length;
  const products = tables === 0 ? 0 : 2 * (radix - 1) + (tables - 2) * loaded;
  const { adds, multiplies } = countOperations(radix);
  return {
    arithmetic: butterflyEffort(radix) * radix + COMPLEX_PRODUCT * products,
    tableReads: tables * loaded,
    flops: adds + multiplies + 6 * products,
  };
}

/** For each value: real operations, and table reads. */
const STEP_WORK: Partial<Record<Step["kind"], [number, number]>> = {
  multiply: [4, 1],
  product: [4, 1],
  scale: [1, 0],
  value: [6, 0],
  gather: [1, 0],
  scatter: [1, 0],
};

const mirrors = (a: Operation[], b: Operation[]): boolean =>
  a.length > 0 &&
  a.length === b.length &&
  a.every((first, place) => {
    const second = b[place];
    return (
      first.kind === "butterfly" &&
      second.kind === "butterfly" &&
      !first.transposed &&
      second.transposed &&
      first.dim === second.dim &&
      first.radix === second.radix
    );
  });

export function profileStages(
  source: Memory,
  steps: Scheduled[],
  lineDims: Dim[],
  allTwiddles: boolean,
): StageProfile[] {
  const profiles: StageProfile[] = [];
  let shape: Shape = source.dims;
  let complex = source.complex;
  let previous: Operation[] = [];
  let waiting = { arithmetic: 0, tableReads: 0, scattered: false };
  for (const step of steps) {
    const last = profiles.at(-1);
    if (step.kind === "stage") {
      const sizes: Record<string, number> = {};
      for (const { name, size } of shape) if (!lineDims.some((dim) => dim.name === name)) sizes[name] = nominal(size);
      const counts = { ...sizes };
      const values = productOf(step.operations.map((operation) => itemsOf(operation).values));
      const work = { arithmetic: waiting.arithmetic * values, tableReads: waiting.tableReads * values, flops: 0 };
      for (const operation of step.operations) {
        const { items, values: own } = itemsOf(operation);
        const { arithmetic, tableReads, flops } = operationWork(operation, allTwiddles);
        counts[operation.dim] = items;
        // Butterflies side by side share their twiddles; real input halves the arithmetic.
        work.arithmetic += ((arithmetic * values) / own) * (complex ? 1 : 0.5);
        work.flops += (flops * values) / own;
        work.tableReads += tableReads;
      }
      const parts = complex || step.operations.length > 0 ? 2 : 1;
      const inRegisters = mirrors(previous, step.operations);
      profiles.push({
        counts,
        sizes,
        items: productOf(Object.values(counts)),
        values,
        ...work,
        partsIn: complex ? 2 : 1,
        partsOut: parts,
        inRegisters,
        scattered: waiting.scattered,
      });
      previous = step.operations;
      waiting = { arithmetic: 0, tableReads: 0, scattered: false };
    } else {
      const scattered = "map" in step && step.map.kind === "rader";
      const [arithmetic, tableReads] = scattered ? [3, 1] : (STEP_WORK[step.kind] ?? [0, 0]);
      if ("map" in step) previous = [];
      if (last && step.kind !== "gather") {
        last.arithmetic += arithmetic * last.values;
        last.tableReads += tableReads * last.values;
        last.scattered ||= scattered;
      } else
        waiting = {
          arithmetic: waiting.arithmetic + arithmetic,
          tableReads: waiting.tableReads + tableReads,
          scattered: waiting.scattered || scattered,
        };
    }
    shape = shapeAfter(shape, step as Step);
    complex = complexAfter(complex, step as Step);
  }
  return profiles;
}
