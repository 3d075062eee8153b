/**
 * Disturbs the reference as rounding disturbs a GPU. How far its outputs then move shows how well a program's result is
 * determined at all: a difference of near equals, a quotient by almost zero, a value at a threshold, a tied peak.
 */
import {
  type ArrayGraph,
  type ArrayNode,
  nodesOf,
  type PointwiseFunction,
  rootsOf,
} from "../../../pipeline/graph/nodes.ts";
import { pointwise } from "../../../reference/graph/pointwise.ts";
import { sizeOf, type Tensor } from "../../../reference/index.ts";
import { seededRandom } from "../../../reference/random.ts";

export type Watcher = (node: ArrayNode, values: Tensor) => void;

/** They come in pairs of opposite sign. Each also lets another of some tied peaks win. */
export const DISTURBANCES = 6;

/** The error of a transform or a sum, in roundings of its typical size. */
const ROUNDINGS_IN_A_SUM = 4;
/** A value is within reach of a threshold if so many times the largest disturbance of its array would carry it across. */
const REACH = 4;

const ROUNDING_FUNCTIONS = `add subtract multiply divide remainder sqrt exp log log10 log1p sin cos tanh arctan2 power
  abs squaredAbs angle decibels cis`.split(/\s+/);

const JUMPING_FUNCTIONS = "less lessEqual equal floor sign remainder floorDivide arctan2 angle".split(" ");

const PARTS = ["re", "im"] as const;

export const functionOf = ({ operation }: ArrayNode): string =>
  operation.kind === "pointwise" || operation.kind === "reduce" ? operation.name : "";

/** Adding one number to a whole array may round every element the same way. */
type Rounding = "own size" | "own size, all one way" | "result's size" | "operand's size";

/** What each node's error is in proportion to. What depends on no input is computed in doubles, and rounded once. */
function roundingsOf(nodes: ArrayNode[]): Map<ArrayNode, Rounding> {
  const fromInputs = new Set<ArrayNode>();
  const roundings = new Map<ArrayNode, Rounding>();
  for (const node of nodes) {
    const { operation, operands } = node;
    if (operation.kind !== "input" && !operands.some((operand) => fromInputs.has(operand))) continue;
    fromInputs.add(node);
    for (const operand of operands) if (!fromInputs.has(operand)) roundings.set(operand, "own size");
    if (ROUNDING_FUNCTIONS.includes(functionOf(node))) roundings.set(node, "own size");
    const isShift = operands.some(({ shape }) => `${shape}` !== `${node.shape}`);
    if (isShift && ["add", "subtract"].includes(functionOf(node))) roundings.set(node, "own size, all one way");
    if (["transform", "convolve", "overlapAdd", "filterbank"].includes(operation.kind))
      roundings.set(node, "result's size");
    if (functionOf(node) === "sum") roundings.set(node, "operand's size");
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

/** A disturbed value on which a jump depends, and how far rounding could move it. */
interface Uncertain {
  values: Tensor;
  reach: number;
}

/** An angle jumps with the sign of its imaginary part, and all else with its real part. */
const decisivePartOf = ({ type }: ArrayNode, name: string): "re" | "im" =>
  type === "complex" && name !== "peak" ? "im" : "re";

/** Makes a function take each jump that lies within reach, in the given direction. */
function takeJumps(node: ArrayNode, result: Tensor, operands: Uncertain[], direction: number): void {
  const name = functionOf(node) as PointwiseFunction;
  const [first, ...others] = operands.map(({ values }) => values);
  const reach = operands.reduce((sum, operand) => sum + operand.reach, 0);
  if (reach === 0) return;
  if (name === "equal") {
    const { re } = pointwise("subtract", [first, ...others], result.shape);
    for (const [index, gap] of re.entries()) if (Math.abs(gap) <= reach) result.re[index] = Number(direction > 0);
    return;
  }
  const part = decisivePartOf(node.operands[0], name);
  const pushed = { ...first, [part]: first[part].map((value) => value + direction * reach) };
  // A remainder and an angle also move a little where they do not jump.
  const leastJump = name === "remainder" ? 2 * reach : 0.5;
  for (const [index, value] of pointwise(name, [pushed, ...others], result.shape).re.entries()) {
    if (Math.abs(value - result.re[index]) > leastJump) result.re[index] = value;
  }
}

/** For any number of runs of one graph, first undisturbed with `record`, and then the same runs with each `disturb`. */
export class RoundingModel {
  readonly #roundings: Map<ArrayNode, Rounding>;
  /** For each node that a jump or a peak depends on: the node that jumps. */
  readonly #deciders = new Map<ArrayNode, ArrayNode>();
  readonly #undisturbed = new Map<ArrayNode, Float64Array[]>();
  readonly #unit: number;

  /** `unit` is the relative error of one rounding. */
  constructor(graph: ArrayGraph, unit: number) {
    const nodes = nodesOf(rootsOf(graph));
    this.#roundings = roundingsOf(nodes);
    this.#unit = unit;
    for (const node of nodes.filter((each) => [...JUMPING_FUNCTIONS, "peak"].includes(functionOf(each)))) {
      for (const operand of node.operands) {
        this.#deciders.set(operand, node);
        this.#undisturbed.set(operand, []);
      }
    }
  }

  readonly record: Watcher = (node, values) => {
    const decider = this.#deciders.get(node);
    if (decider) this.#undisturbed.get(node)?.push(values[decisivePartOf(node, functionOf(decider))].slice());
  };

  disturb(turn: number): Watcher {
    const random = seededRandom(turn >> 1);
    const direction = (-1) ** turn;
    const norms = new Map<ArrayNode, number>();
    const summed = new Set(
      [...this.#roundings].flatMap(([node, by]) => (by === "operand's size" ? node.operands : [])),
    );
    const undisturbed = new Map([...this.#undisturbed].map(([node, runs]) => [node, runs.values()]));
    const uncertain = new Map<ArrayNode, Uncertain>();

    const round = (node: ArrayNode, values: Tensor, by: Rounding): void => {
      const norm = by === "result's size" ? normOf(values) : by === "operand's size" ? norms.get(node.operands[0]) : 0;
      const spread = (ROUNDINGS_IN_A_SUM * (norm ?? 0)) / Math.sqrt(values.re.length);
      const isOneWay = by === "own size, all one way" && turn < 2;
      for (const part of node.type === "complex" ? [values.re, values.im] : [values.re]) {
        for (let index = 0; index < part.length; index++) {
          const error = direction * this.#unit * (Math.abs(part[index]) + spread);
          const isUpward = isOneWay || random() < 0.5;
          if (Number.isFinite(error)) part[index] += isUpward ? error : -error;
        }
      }
    };

    return (node, values) => {
      if (JUMPING_FUNCTIONS.includes(functionOf(node))) {
        const operands = node.operands.map((operand) => uncertain.get(operand) as Uncertain);
        takeJumps(node, values, operands, direction);
      }
      const by = this.#roundings.get(node);
      if (by && !isWhole(values)) round(node, values, by);
      if (summed.has(node)) norms.set(node, normOf(values));
      const decider = this.#deciders.get(node);
      if (!decider) return;
      const decisive = values[decisivePartOf(node, functionOf(decider))];
      const reach = REACH * largestDifference(decisive, undisturbed.get(node)?.next().value as Float64Array);
      if (decider.operation.kind !== "reduce") uncertain.set(node, { values, reach });
      else if (reach > 0) breakTies(values, decider.operation.axes, reach, turn);
    };
  }
}
