/**
 * Disturbs the reference as rounding disturbs a GPU. How far its outputs then move shows how well a program's result is
 * determined at all: a difference of near equals, a quotient by almost zero, a value at a threshold, a tied peak.
 */
import { type ArrayGraph, type ArrayNode, nodesOf, rootsOf } from "../../../pipeline/graph/nodes.ts";
import { sizeOf, type Tensor } from "../../../reference/index.ts";
import { seededRandom } from "../../../reference/random.ts";

export type Watcher = (node: ArrayNode, values: Tensor) => void;

/** Each tips thresholds the other way from the one before, and lets another of some tied peaks win. */
export const DISTURBANCES = 4;

/** The error of a transform or a sum, in roundings of its typical size. */
const ROUNDINGS_IN_A_SUM = 4;
/** A value is within reach of a threshold if twice the largest disturbance of its array would carry it across. */
const REACH = 2;

const ROUNDING_FUNCTIONS = `add subtract multiply divide remainder sqrt exp log log10 log1p sin cos tanh arctan2 power
  abs squaredAbs angle decibels cis`.split(/\s+/);

/** For each function that jumps: the direction in which to push each operand. */
const PUSHES: Record<string, number[]> = {
  less: [1, -1],
  lessEqual: [1, -1],
  floor: [1],
  sign: [1],
  remainder: [1],
  floorDivide: [1],
  arctan2: [1],
  angle: [1],
};

const PARTS = ["re", "im"] as const;

/** A node on which a jump depends: the direction to push it in, or the axes along which its peak is sought. */
type Decision = { push: number } | { peakAxes: number[] };

function decisionsOf(nodes: ArrayNode[]): Map<ArrayNode, Decision> {
  const decisions = new Map<ArrayNode, Decision>();
  for (const { operation, operands } of nodes) {
    if (operation.kind === "reduce" && operation.name === "peak")
      decisions.set(operands[0], { peakAxes: operation.axes });
    if (operation.kind !== "pointwise") continue;
    for (const [index, push] of (PUSHES[operation.name] ?? []).entries()) decisions.set(operands[index], { push });
  }
  return decisions;
}

type Rounding = "own size" | "result's size" | "operand's size";

/** What each node's error is in proportion to. What depends on no input is computed in doubles, and rounded once. */
function roundingsOf(nodes: ArrayNode[]): Map<ArrayNode, Rounding> {
  const fromInputs = new Set<ArrayNode>();
  const roundings = new Map<ArrayNode, Rounding>();
  for (const node of nodes) {
    const { operation, operands } = node;
    if (operation.kind !== "input" && !operands.some((operand) => fromInputs.has(operand))) continue;
    fromInputs.add(node);
    for (const operand of operands) if (!fromInputs.has(operand)) roundings.set(operand, "own size");
    const { kind } = operation;
    if (kind === "pointwise" && ROUNDING_FUNCTIONS.includes(operation.name)) roundings.set(node, "own size");
    if (["transform", "convolve", "overlapAdd", "filterbank"].includes(kind)) roundings.set(node, "result's size");
    if (kind === "reduce" && operation.name === "sum") roundings.set(node, "operand's size");
  }
  return roundings;
}

/** The L2 norm of the finite values. It is taken in units of the largest, whose square may overflow. */
function normOf(values: Tensor): number {
  let [largest, sum] = [0, 0];
  for (const part of PARTS)
    for (const x of values[part]) if (Number.isFinite(x)) largest = Math.max(largest, Math.abs(x));
  for (const part of PARTS) for (const x of values[part]) if (Number.isFinite(x)) sum += (x / largest) ** 2;
  return largest && largest * Math.sqrt(sum);
}

/** Counts, positions and truth values are not rounded. */
const isWhole = (values: Tensor): boolean =>
  PARTS.every((part) => values[part].every((x) => Number.isInteger(x) && Math.abs(x) <= 2 ** 24));

function largestDifference(a: Float64Array, b: Float64Array): number {
  const larger = (most: number, x: number, index: number): number =>
    Number.isFinite(x - b[index]) ? Math.max(most, Math.abs(x - b[index])) : most;
  return a.reduce(larger, 0);
}

/** Makes the `turn`th of the values within `reach` of each peak the winner. The imaginary parts are their positions. */
function breakTies({ shape, re, im }: Tensor, axes: number[], reach: number, turn: number): void {
  const kept = shape.flatMap((size, axis) =>
    axes.includes(axis) ? [] : { size, stride: sizeOf(shape.slice(axis + 1)) },
  );
  const groupOf = (index: number): number =>
    kept.reduce((group, { size, stride }) => group * size + (Math.floor(index / stride) % size), 0);
  const peaks = new Float64Array(sizeOf(kept.map(({ size }) => size))).fill(-Infinity);
  for (const [index, value] of re.entries()) peaks[groupOf(index)] = Math.max(peaks[groupOf(index)], value);
  const tied = Array.from(peaks, (): number[] => []);
  for (const [index, value] of re.entries())
    if (value >= peaks[groupOf(index)] - reach) tied[groupOf(index)].push(index);
  for (const rivals of tied.filter(({ length }) => length > 1)) {
    const winner = rivals[turn % rivals.length];
    re[winner] += 2 * reach;
    // With more rivals than turns, no position can be ruled out.
    if (rivals.length > DISTURBANCES) im[winner] = Number.NaN;
  }
}

/** For any number of runs of one graph, first undisturbed with `record`, and then the same runs with each `disturb`. */
export class RoundingModel {
  readonly #roundings: Map<ArrayNode, Rounding>;
  readonly #decisions: Map<ArrayNode, Decision>;
  readonly #undisturbed = new Map<ArrayNode, Float64Array[]>();
  readonly #unit: number;

  /** `unit` is the relative error of one rounding. */
  constructor(graph: ArrayGraph, unit: number) {
    const nodes = nodesOf(rootsOf(graph));
    this.#roundings = roundingsOf(nodes);
    this.#decisions = decisionsOf(nodes);
    this.#unit = unit;
    for (const node of this.#decisions.keys()) this.#undisturbed.set(node, []);
  }

  /** An angle jumps with the sign of its imaginary part, and all else with its real part. */
  #decisive(node: ArrayNode, values: Tensor): Float64Array {
    return node.type === "complex" && "push" in (this.#decisions.get(node) ?? {}) ? values.im : values.re;
  }

  readonly record: Watcher = (node, values) => {
    this.#undisturbed.get(node)?.push(this.#decisive(node, values).slice());
  };

  disturb(turn: number): Watcher {
    const random = seededRandom(turn);
    const norms = new Map<ArrayNode, number>();
    const summed = new Set(
      [...this.#roundings].flatMap(([node, by]) => (by === "operand's size" ? node.operands : [])),
    );
    const undisturbed = new Map([...this.#undisturbed].map(([node, runs]) => [node, runs.values()]));

    const round = (node: ArrayNode, values: Tensor, by: Rounding): void => {
      const norm = by === "own size" ? 0 : by === "result's size" ? normOf(values) : (norms.get(node.operands[0]) ?? 0);
      const spread = (ROUNDINGS_IN_A_SUM * norm) / Math.sqrt(values.re.length);
      for (const part of node.type === "complex" ? [values.re, values.im] : [values.re]) {
        for (let index = 0; index < part.length; index++) {
          const error = this.#unit * (Math.abs(part[index]) + spread);
          if (Number.isFinite(error)) part[index] += random() < 0.5 ? error : -error;
        }
      }
    };

    return (node, values) => {
      const by = this.#roundings.get(node);
      if (by && !isWhole(values)) round(node, values, by);
      if (summed.has(node)) norms.set(node, normOf(values));
      const decision = this.#decisions.get(node);
      if (!decision) return;
      const decisive = this.#decisive(node, values);
      const reach = REACH * largestDifference(decisive, undisturbed.get(node)?.next().value as Float64Array);
      if (reach === 0) return;
      if ("peakAxes" in decision) return breakTies(values, decision.peakAxes, reach, turn);
      for (const index of decisive.keys()) decisive[index] += reach * decision.push * (-1) ** turn;
    };
  }
}
