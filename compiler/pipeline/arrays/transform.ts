/** Transforms and their windows. */
import type { Window } from "../../descriptor/problem.ts";
import { windowFormula } from "../../descriptor/windows.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, Transform } from "../graph/nodes.ts";
import { broadcastTo, resize } from "./axes.ts";
import { alongAxis } from "./permute.ts";
import { pointwise } from "./pointwise.ts";
import { realEquivalent } from "./simplify.ts";

/** Pads or crops each axis at its end to what the transform takes. Where that is complex, `x` may be real. */
export function transform(builder: GraphBuilder, x: ArrayNode, request: Omit<Transform, "kind">): ArrayNode {
  const { family, inverse, axes, lengths, scale, type, orthogonal } = request;
  const fit = (y: ArrayNode, axis: number, index: number): ArrayNode => {
    const isHalved = family === "real" && inverse && index === axes.length - 1;
    return resize(builder, y, axis, isHalved ? (lengths[index] >> 1) + 1 : lengths[index]);
  };
  const operand = axes.reduce(fit, broadcastTo(builder, realEquivalent(x) ?? x, x.shape));
  const variant = type && { type, orthogonal: orthogonal ?? false };
  return builder.node({ kind: "transform", family, inverse, axes, lengths, scale, ...variant }, operand);
}

/** Multiplies an axis of known size by a window. */
export function windowed(builder: GraphBuilder, x: ArrayNode, axis: number, window: Window): ArrayNode {
  const length = x.shape[axis] as number;
  const table = builder.node({ kind: "table", formula: windowFormula(window, length), shape: [length], type: "real" });
  return pointwise(builder, "multiply", x, alongAxis(builder, table, axis, x.shape.length));
}
