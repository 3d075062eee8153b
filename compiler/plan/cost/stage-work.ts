/** The work of one stage: its butterflies, and the pointwise steps and maps beside them. */
import { countOperations } from "../../codelet/butterfly.ts";
import { productOf } from "../../math/number-theory.ts";
import { sizeForCost } from "../../math/sizes.ts";
import { operandsOf } from "../../recipe/chains.ts";
import { formulaLength } from "../../recipe/formulas.ts";
import { itemsOf } from "../../recipe/shape.ts";
import type { Butterfly, Operation, SlidingWindow, Step } from "../../recipe/steps.ts";
import { isField, transforms } from "../../recipe/steps.ts";
import { elementBytes, elementsOf } from "../../recipe/strides.ts";
import { canFuse, loadedPowers } from "../../recipe/twiddles.ts";
import { butterflyEffort } from "../algorithms/lengths.ts";
import { COMPLEX_PRODUCT, expressionWork, IEEE_ARITHMETIC } from "./expression-work.ts";

export interface StageProfile {
  /** The work items along each dimension of a line, and in all. */
  counts: Record<string, number>;
  sizes: Record<string, number>;
  items: number;
  /** For each item: the values that it holds, its real operations, and its table reads. */
  values: number;
  arithmetic: number;
  tableReads: number;
  /** Of the arithmetic, the real multiplications. Beside a sum, they cost limbs far more than pairs. */
  multiplies: number;
  /** The accesses that may fall outside their array, and so are tested. */
  borderChecks: number;
  /**
   * The reads and arithmetic for an item's twiddles. All items of an invocation have the same twiddles if the invocations
   * of a line are a multiple of `period`. They always share `lineReads`, the twiddles between this pass and earlier ones.
   */
  twiddles: { period: number; reads: number; arithmetic: number; lineReads: number };
  /** For each item of a direct convolution: its reads of the signal and of the kernel, and the dimension of its results. */
  windowLoads?: { samples: number; taps: number; strip?: string };
  /** Of the table reads, the ones that repeat an earlier stage's. */
  rereads: number;
  /** Of the table reads, the ones of a factor for each value, and the bytes of their tables in f32. */
  factorReads: number;
  factorBytes: number;
  /** Of those, the ones from arrays, which lie in the order of the tile. */
  arrayReads: number;
  /** The numbers that it reads from and writes to memory of either kind, for each value. */
  partsIn: number;
  partsOut: number;
  /** Whether its values come from the same registers, and whether its reads or writes follow a table. */
  inRegisters: boolean;
  scattered: boolean;
  /** Whether it is on the way back from a spectrum that the same pass reached. */
  returning: boolean;
  /** The exchange that feeds it: the positions in one line, and whether each has one part or two. */
  exchanged: number;
  exchangedParts: number;
  /** Whether it takes its values from buffers, and whether it hands them to buffers. */
  loads: boolean;
  stores: boolean;
  /** Whether an invocation may take values of other lines than its own, which a field or a fold could not follow. */
  mayCrossLines: boolean;
  /** The numbers of one line that wait in fields meanwhile. */
  waiting: number;
  /** Whether all of the exchange that feeds it must lie in workgroup memory at once, for a loop to read. */
  resident: boolean;
  /** Whether it does its butterflies in pairs. */
  paired: boolean;
  /** The instructions with which the folds of whole lines after it combine two values. */
  lineFolds: number;
  /** In f64: how often the lines' exponents are found beside it. */
  normalizations: number;
  /** Real additions and multiplications in the butterflies alone. */
  flops: number;
}

/** In instructions. */
const COMPARISON = 10;
/** For one term of a running sum of products. */
const TERM_ARITHMETIC = { real: 1, complex: 5 };
/** A sample's address, and the clamp of that address which WebGPU adds. */
const SAMPLE_INDEXING = 3;
/** For two samples: their masks and sums, and their share of the squared windows and of the division by those. */
const OVERLAP_ADD = 9;
/** For each frame that a sample is summed from in memory: a turn of the loop, two addresses and two sums. */
const FRAME_IN_MEMORY = 20;
const RADER_INDEXING = 4;
/** The reads with which a filterbank's band finds its weights, and those that round their count up. */
const BAND_OVERHEAD = 8;

interface OperationWork {
  arithmetic: number;
  multiplies: number;
  tableReads: number;
  flops: number;
  twiddles?: StageProfile["twiddles"];
}

/** For two opposite bins. */
const POSTPROCESSING: OperationWork = { arithmetic: 22, multiplies: 4, tableReads: 1, flops: 18 };
/** Among paired butterflies, with the product that makes its root. */
const PAIRED_POSTPROCESSING = 20;

function pairedWork(butterfly: Butterfly, double: boolean): OperationWork {
  const { arithmetic, multiplies, tableReads, flops } = operationWork(butterfly, double);
  const { radix } = butterfly;
  return {
    arithmetic: 2 * arithmetic + radix * PAIRED_POSTPROCESSING,
    multiplies: 2 * multiplies + radix * POSTPROCESSING.multiplies,
    tableReads: 2 * tableReads + (double ? radix : 2),
    flops: 2 * flops + radix * POSTPROCESSING.flops,
  };
}

function operationWork(operation: Operation, double: boolean): OperationWork {
  if (operation.kind === "collect") return { arithmetic: 0, multiplies: 0, tableReads: 0, flops: 0 };
  if (operation.kind === "realPostprocess")
    return operation.paired ? pairedWork(operation.paired, double) : POSTPROCESSING;
  const { radix, span, coprime, earlier } = operation;
  const tables = earlier.length + (span > coprime ? 1 : 0);
  const loaded = tables === 0 ? 0 : loadedPowers(radix, double && earlier.length === 0).length;
  const products = tables === 0 ? 0 : 2 * (radix - 1) + (tables - 2) * loaded;
  const { adds, multiplies } = countOperations(radix);
  const fused = tables > 0 && canFuse(operation, double);
  return {
    arithmetic: fused
      ? 3 * radix * loaded + COMPLEX_PRODUCT * (radix / 2 + (tables - 2) * loaded)
      : butterflyEffort(radix) * radix + COMPLEX_PRODUCT * products,
    multiplies: multiplies + COMPLEX_PRODUCT * products,
    tableReads: tables * loaded,
    twiddles: {
      period: span,
      reads: tables * loaded,
      arithmetic: COMPLEX_PRODUCT * Math.max(0, (tables - 2) * loaded + (fused ? radix / 2 : loaded)),
      lineReads: earlier.length * loaded,
    },
    flops: adds + multiplies + 6 * products,
  };
}

const STEP_ARITHMETIC: Partial<Record<Step["kind"], number>> = {
  multiply: COMPLEX_PRODUCT,
  scale: 1,
  gather: 1,
  scatter: 1,
};

/** Adds a step's work on each of a stage's values. */
export function addStep(
  stage: StageProfile,
  step: Exclude<Step, { kind: "stage" }>,
  double: boolean,
  values = stage.values,
): void {
  const scattered = "map" in step && step.map.kind === "rader";
  stage.arithmetic += (scattered ? RADER_INDEXING : (STEP_ARITHMETIC[step.kind] ?? 0)) * values;
  if (step.kind === "multiply") stage.multiplies += COMPLEX_PRODUCT * values;
  if ("map" in step && step.map.kind === "affine" && step.map.offset !== 0) stage.borderChecks += values;
  if (step.kind === "expression") stage.arithmetic += expressionWork(step.terms, double) * values;
  if (double && step.kind === "hook") stage.arithmetic += IEEE_ARITHMETIC * values;
  if (double && step.kind === "normalizeExponent") stage.normalizations++;
  stage.scattered ||= scattered;
  // Half of Bluestein's values are padding.
  if (stage.returning && step.kind === "multiply" && step.by.kind === "chirp") stage.rereads += values / 2;
  if (scattered) stage.tableReads++;
  if (step.kind === "fold")
    stage.arithmetic += sizeForCost(step.over.size) * (step.name === "sum" ? 1 : COMPARISON) * values;
  if (step.kind === "foldLine") {
    stage.lineFolds += step.name === "sum" ? 1 : COMPARISON;
    stage.arithmetic += (step.name === "sum" ? 2 : 2 * COMPARISON) * values;
  }
  if (step.kind === "accumulate")
    stage.arithmetic += (step.overlap ? OVERLAP_ADD : step.name === "sum" ? 2 : COMPARISON) * values;
  if (step.kind === "overlapAdd") {
    const frames = Math.ceil(step.samples.size / step.hop);
    stage.tableReads += frames * stage.values;
    stage.arithmetic += frames * FRAME_IN_MEMORY * stage.values;
  }
  if (step.kind === "filterbank") {
    // Bands overlap by about half, so each bin is read twice. The rows of a dense matrix all read every bin.
    const readsOfBin = step.rows[0].includes(0) ? 2 : step.rows.length;
    const weights = BAND_OVERHEAD + (readsOfBin * step.rows[0].length) / step.rows.length;
    stage.tableReads += weights;
    stage.arithmetic += COMPLEX_PRODUCT * weights;
  }
  // In f32, the bytes of each table or array that gives a factor for each value.
  const beside = operandsOf(step).flatMap((array) =>
    isField(array) || array.absent || elementsOf(array) === 1 ? [] : [array],
  );
  const factors =
    step.kind === "multiply"
      ? [8 * formulaLength(step.by)]
      : beside.map((array) => (elementsOf(array) * elementBytes(array)) / (double ? 2 : 1));
  stage.arrayReads += beside.length * values;
  for (const bytes of factors) {
    stage.tableReads += values;
    stage.factorReads += values;
    stage.factorBytes += bytes;
  }
}

/**
 * Adds a direct convolution: `steps` read the signal, multiply it by the kernel, and end in the sum. What reads the signal
 * runs once for each distinct sample of an invocation's strip.
 */
export function addWindowSum(stage: StageProfile, steps: Exclude<Step, { kind: "stage" }>[], double: boolean): void {
  const { over, type, window } = steps[steps.length - 1] as Extract<Step, { kind: "fold" }>;
  const { samples, strip } = window as SlidingWindow;
  const taps = sizeForCost(over.size);
  if (strip) {
    stage.values *= stage.counts[strip];
    stage.items /= stage.counts[strip];
    stage.counts[strip] = 1;
  }
  stage.windowLoads = { samples, taps, strip };
  const term =
    TERM_ARITHMETIC[type === "complex" ? "complex" : "real"] * (double ? IEEE_ARITHMETIC / COMPLEX_PRODUCT : 1);
  stage.arithmetic += taps * stage.values * term + taps;
  if (!stage.loads) return;
  stage.arithmetic += samples * SAMPLE_INDEXING;
  for (const step of steps.slice(0, -2)) addStep(stage, step, double, samples);
}

export function profileOf(
  operations: Operation[],
  sizes: Record<string, number>,
  complex: boolean,
  double: boolean,
): StageProfile {
  const valuesOf = (operation: Operation): number => itemsOf(operation).values;
  const counts = { ...sizes };
  for (const operation of operations) counts[operation.dim] = itemsOf(operation).items;
  const values = productOf(operations.map(valuesOf));
  const stage: StageProfile = {
    counts,
    sizes,
    items: productOf(Object.values(counts)),
    values,
    arithmetic: 0,
    multiplies: 0,
    borderChecks: 0,
    tableReads: 0,
    twiddles: { period: 1, reads: 0, arithmetic: 0, lineReads: 0 },
    rereads: 0,
    factorReads: 0,
    factorBytes: 0,
    arrayReads: 0,
    flops: 0,
    partsIn: complex ? 2 : 1,
    partsOut: complex || transforms({ operations }) ? 2 : 1,
    inRegisters: false,
    returning: false,
    exchanged: 0,
    exchangedParts: 0,
    lineFolds: 0,
    paired: operations.some((operation) => operation.kind === "realPostprocess" && operation.paired),
    normalizations: 0,
    loads: false,
    stores: false,
    waiting: 0,
    mayCrossLines: true,
    resident: false,
    scattered: false,
  };
  for (const operation of operations) {
    const { arithmetic, multiplies, tableReads, flops, twiddles } = operationWork(operation, double);
    // Butterflies side by side share their twiddles; real input halves the arithmetic.
    const butterflies = values / valuesOf(operation);
    stage.arithmetic += arithmetic * butterflies * (complex ? 1 : 0.5);
    stage.multiplies += multiplies * butterflies;
    stage.flops += flops * butterflies;
    stage.tableReads += tableReads;
    if (twiddles && Object.keys(sizes).length === 1) stage.twiddles = twiddles;
  }
  return stage;
}
