/** The shape and the element type of each operation's result. The operands are taken to be valid. */
import type { Size } from "../../../runtime/program.ts";
import { volume } from "../../math/sizes.ts";
import {
  type ArrayOperation,
  type ElementType,
  overlappingFrames,
  POINTWISE,
  type PointwiseFunction,
} from "./nodes.ts";

export interface ArrayType {
  readonly shape: readonly Size[];
  readonly type: ElementType;
}

const broadcastShape = (operands: readonly ArrayType[]): Size[] =>
  operands[0].shape.map((_, axis) => operands.map(({ shape }) => shape[axis]).find((size) => size !== 1) ?? 1);

function pointwiseType(name: PointwiseFunction, operands: readonly ArrayType[]): ElementType {
  const isAmong = (names: readonly string[]): boolean => names.includes(name);
  const types = operands.map(({ type }) => type);
  if (name === "asInteger" || (name === "abs" && types[0] === "integer")) return "integer";
  if (name === "asReal" || isAmong(POINTWISE.toReal) || isAmong(POINTWISE.comparison)) return "real";
  if (name === "complex" || name === "cis" || types.includes("complex")) return "complex";
  return types[types.length - 1];
}

export function resultOf(operation: ArrayOperation, operands: readonly ArrayType[]): ArrayType {
  const [{ shape, type } = { shape: [], type: "real" as const }] = operands;
  switch (operation.kind) {
    case "input":
    case "table":
      return { shape: operation.shape, type: operation.type };
    case "number":
      return { shape: [], type: operation.type };
    case "size":
      return { shape: [], type: "integer" };
    case "positions":
      return { shape: [operation.size], type: operation.type };
    case "pointwise":
      return { shape: broadcastShape(operands), type: pointwiseType(operation.name, operands) };
    case "remap":
      return { shape: shape.toSpliced(operation.axis, 1, ...operation.digits.map(({ size }) => size)), type };
    case "merge": {
      const { axis, count } = operation;
      return { shape: shape.toSpliced(axis, count, volume(shape.slice(axis, axis + count))), type };
    }
    case "permute":
      return { shape: operation.order.map((axis) => (axis === null ? 1 : shape[axis])), type };
    case "reduce":
      return { shape: shape.map((size, axis) => (operation.axes.includes(axis) ? 1 : size)), type };
    case "accumulate": {
      const { axis, overlap } = operation;
      if (!overlap) return { shape: shape.with(axis + 1, 1), type };
      const [turns, frame] = shape.slice(axis + 1) as number[];
      return { shape: shape.toSpliced(axis + 1, 2, turns - overlappingFrames(frame, overlap.hop), overlap.hop), type };
    }
    case "transform": {
      const { family, inverse, axes, lengths } = operation;
      if (family !== "real") return { shape, type: family === "complex" ? "complex" : "real" };
      const [halved, length] = [axes[axes.length - 1], lengths[lengths.length - 1]];
      return { shape: shape.with(halved, inverse ? length : (length >> 1) + 1), type: inverse ? "real" : "complex" };
    }
    case "convolve":
      return {
        shape: broadcastShape(operands).map(
          (size, axis) => operation.axes.find((each) => each.axis === axis)?.size ?? size,
        ),
        type: operands.some((operand) => operand.type === "complex") ? "complex" : "real",
      };
    case "hook":
      return { shape, type };
    case "overlapAdd":
      return { shape: shape.toSpliced(operation.axis, 2, operation.size), type };
    case "filterbank":
      return { shape: shape.with(operation.axis, operation.rows.length), type };
  }
}
