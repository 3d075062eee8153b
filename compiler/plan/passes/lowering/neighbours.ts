/**
 * A transform's prologue and epilogue: the pads, crops, windows and factors next to it, which become its own steps. Padding
 * then comes as late as it can and a crop as early, which saves work on the other axes. In f64, a window or a factor is
 * applied while the values are normalised, where arithmetic is cheaper.
 */
import { LIMITS } from "../../../descriptor/limits.ts";
import { sameShape } from "../../../math/sizes.ts";
import { numberOf } from "../../../pipeline/arrays/numbers.ts";
import type { ArrayNode } from "../../../pipeline/graph/nodes.ts";
import { gatherMapOf, scatterMapOf, whole } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { IndexMap, UntiledStep } from "../../../recipe/steps.ts";
import { gathering } from "../../algorithms/axis-algorithm.ts";
import type { Surroundings } from "./site.ts";

/** For each axis: maps from the user's array to the transform's positions, outermost first. */
type MapsByAxis = Map<number, IndexMap[]>;

export interface Prologue {
  operand: ArrayNode;
  /** On the operand, before the work on any axis. */
  steps: UntiledStep[];
  maps: MapsByAxis;
}

export interface Epilogue {
  result: ArrayNode;
  maps: MapsByAxis;
  factor: number;
  /** On the result, after the work on all axes. */
  steps: UntiledStep[];
}

/** Tables and constants of the f64 kernels have only f32's exponents. */
const isModerate = (size: number): boolean => size >= 1 / LIMITS.magnitude && size <= LIMITS.magnitude;

/** The ways to read `node` as `x * by`, where `x` has its whole shape and `by` is real. */
function realMultipliersOf(node: ArrayNode): [x: ArrayNode, by: ArrayNode][] {
  const { operation, operands } = node;
  if (operation.kind !== "pointwise" || operation.name !== "multiply") return [];
  const [a, b] = operands;
  const orders: [ArrayNode, ArrayNode][] = [
    [a, b],
    [b, a],
  ];
  return orders.filter(([x, by]) => by.type === "real" && sameShape(x.shape, node.shape));
}

function windowStepOf(by: ArrayNode, axes: number[]): { axis: number; step: UntiledStep } | undefined {
  const isPermuted = by.operation.kind === "permute";
  const { operation, shape } = isPermuted ? by.operands[0] : by;
  if (operation.kind !== "table" || shape.length !== 1) return undefined;
  const { formula } = operation;
  const peakOf = (values: number[]): number => values.reduce((peak, value) => Math.max(peak, Math.abs(value)), 0);
  const isWindow = formula.kind === "window" || (formula.kind === "values" && isModerate(peakOf(formula.values)));
  const axis = by.operation.kind === "permute" ? by.operation.order.indexOf(0) : 0;
  if (!isWindow || !axes.includes(axis)) return undefined;
  return {
    axis,
    step: { kind: "multiply", by: formula, at: whole(axisName(axis), operation.shape[0]), conjugate: false },
  };
}

function resizesAxis({ operation, operands, shape }: ArrayNode, axes: number[]): boolean {
  if (operation.kind !== "remap" || operation.digits.length !== 1 || !axes.includes(operation.axis)) return false;
  return [shape, operands[0].shape].every((sizes) => typeof sizes[operation.axis] === "number");
}

const prepend = (maps: MapsByAxis, axis: number, map: IndexMap): void =>
  void maps.set(axis, [map, ...(maps.get(axis) ?? [])]);

export function prologueOf(transform: ArrayNode, axes: number[], around: Surroundings): Prologue {
  const prologue: Prologue = { operand: transform.operands[0], steps: [], maps: new Map() };
  /** The axes with a step in the prologue. Their earlier maps must be steps too, to keep the order. */
  const stepped = new Set<number>();

  function absorb(node: ArrayNode): ArrayNode | undefined {
    const { operation, operands, shape } = node;
    if (operation.kind === "remap" && resizesAxis(node, axes)) {
      const { axis } = operation;
      const map = gatherMapOf(operation, { name: axisName(axis), size: operands[0].shape[axis] }, [axisName(axis)]);
      if (shape[axis] < map.outer.size) stepped.add(axis);
      if (stepped.has(axis)) prologue.steps.unshift(gathering(map));
      else prepend(prologue.maps, axis, map);
      return operands[0];
    }
    for (const [x, by] of realMultipliersOf(node)) {
      const window = windowStepOf(by, axes);
      const exponent = Math.log2(numberOf(by)?.re ?? Number.NaN);
      if (window) {
        stepped.add(window.axis);
        prologue.steps.unshift(window.step);
        return x;
      }
      if (Number.isInteger(exponent) && isModerate(2 ** exponent) && around.computation.precision === "f32") {
        prologue.steps.unshift({ kind: "rescale", exponent, subnormals: around.isConstant(node) });
        return x;
      }
    }
    return undefined;
  }

  // A constant node is computed once, in the set-up, so a transform that runs every time must not absorb it.
  const isOwn = (node: ArrayNode): boolean =>
    around.onlyUser(node) !== undefined &&
    !around.absorbed.has(node) &&
    around.isConstant(node) === around.isConstant(transform);
  while (isOwn(prologue.operand)) {
    const beneath = absorb(prologue.operand);
    if (!beneath) break;
    prologue.operand = beneath;
  }
  return prologue;
}

export function epilogueOf(transform: ArrayNode, axes: number[], around: Surroundings): Epilogue {
  const epilogue: Epilogue = { result: transform, maps: new Map(), factor: 1, steps: [] };

  function absorbs(node: ArrayNode): boolean {
    const { operation } = node;
    if (operation.kind === "remap" && resizesAxis(node, axes) && epilogue.steps.length === 0) {
      const name = axisName(operation.axis);
      const map = scatterMapOf(operation, { name, size: epilogue.result.shape[operation.axis] });
      if (map) prepend(epilogue.maps, operation.axis, map);
      return map !== undefined;
    }
    const by = realMultipliersOf(node).find(([x]) => x === epilogue.result)?.[1];
    const window = by && windowStepOf(by, axes);
    const factor = epilogue.factor * ((by && numberOf(by)?.re) ?? Number.NaN);
    if (window) epilogue.steps.push(window.step);
    else if (isModerate(Math.abs(factor))) epilogue.factor = factor;
    else return false;
    return true;
  }

  for (let user = around.onlyUser(transform); user && absorbs(user); user = around.onlyUser(user)) {
    epilogue.result = user;
    around.absorbed.add(user);
  }
  return epilogue;
}
