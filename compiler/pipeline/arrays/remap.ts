/** Makes `remap` nodes in a normal form, and composes two remaps of an axis into one where that is exact. */
import type { Size } from "../../../runtime/program.ts";
import { sameSize } from "../../math/sizes.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, Remap } from "../graph/nodes.ts";
import { permute } from "./permute.ts";

export interface RemapRequest extends Omit<Remap, "kind" | "edge"> {
  /** `inside` promises that no position lies beyond the operand's ends, which unknown sizes cannot show. */
  edge: Remap["edge"] | "inside";
}

/** How many permutes and remaps are searched for those to compose with. It keeps the time linear. */
const SEARCH_DEPTH = 6;

/** The least and the greatest position that is read. */
function reach({ digits, offset }: RemapRequest): [first: number, last: number] {
  let [first, last] = [offset, offset];
  for (const { size, weight } of digits) {
    const steps = typeof size === "number" ? Math.max(0, size - 1) : Infinity;
    if (weight < 0) first += steps * weight;
    if (weight > 0) last += steps * weight;
  }
  return [first, last];
}

/** Whether a remap of `x` is known to read only positions that `x` has. */
export const staysInside = (x: ArrayNode, request: RemapRequest): boolean =>
  staysWithin(x.shape[request.axis], request);

export function staysWithin(size: Size, request: RemapRequest): boolean {
  const [first, last] = reach(request);
  return request.edge === "inside" || (first >= 0 && last < (typeof size === "number" ? size : 1));
}

/** Whether what `outer` finds beyond the ends of `inner`'s result is what `inner` would read if it went on. */
function edgesAgree(source: ArrayNode, inner: Remap, outer: RemapRequest): boolean {
  const [{ size, weight }] = inner.digits;
  const sourceSize = source.shape[inner.axis];
  if (inner.digits.length > 1 || inner.edge !== outer.edge) return false;
  if (outer.edge === "wrap") return sameSize(size, sourceSize);
  if (outer.edge !== "zero" || weight <= 0 || typeof size !== "number" || typeof sourceSize !== "number") return false;
  const [first, last] = reach(outer);
  return (first >= 0 || inner.offset < weight) && (last < size || inner.offset + weight * size >= sourceSize);
}

/** `outer` applied to `x`, if it can join a remap that `x` is made by. */
function composed(builder: GraphBuilder, x: ArrayNode, outer: RemapRequest, depth: number): ArrayNode | undefined {
  const { operation: inner, operands } = x;
  const added = outer.digits.length - 1;
  if (depth > SEARCH_DEPTH) return undefined;
  if (inner.kind === "permute") {
    const axis = inner.order[outer.axis];
    if (axis === null) return undefined;
    const beneath = composed(builder, operands[0], { ...outer, axis }, depth + 1);
    const order = inner.order.flatMap((from) =>
      from === axis
        ? outer.digits.map((_, digit) => axis + digit)
        : [from !== null && from > axis ? from + added : from],
    );
    return beneath && permute(builder, beneath, order);
  }
  if (inner.kind !== "remap") return undefined;
  const digit = outer.axis - inner.axis;
  if (digit < 0 || digit >= inner.digits.length) {
    const axis = digit < 0 ? outer.axis : outer.axis - inner.digits.length + 1;
    const beneath = composed(builder, operands[0], { ...outer, axis }, depth + 1);
    return beneath && builder.node({ ...inner, axis: digit < 0 ? inner.axis + added : inner.axis }, beneath);
  }
  if (!staysInside(x, outer) && !edgesAgree(operands[0], inner, outer)) return undefined;
  const { weight } = inner.digits[digit];
  const digits = outer.digits.map((each) => ({ size: each.size, weight: each.weight * weight }));
  const offset = inner.offset + outer.offset * weight;
  return remap(
    builder,
    operands[0],
    { ...inner, digits: inner.digits.toSpliced(digit, 1, ...digits), offset },
    depth + 1,
  );
}

export function remap(builder: GraphBuilder, x: ArrayNode, request: RemapRequest, depth = 0): ArrayNode {
  const { axis } = request;
  const size = x.shape[axis];
  // Adding 0 turns -0 into 0. The weight of a single position has no effect, so it gets one value.
  const digits = request.digits.map((digit) => ({ size: digit.size, weight: digit.size === 1 ? 1 : digit.weight + 0 }));
  const wraps = request.edge === "wrap" && typeof size === "number";
  const offset = wraps ? (request.offset % size) + 0 : request.offset;
  const isIdentity = digits.length === 1 && digits[0].weight === 1 && offset === 0 && sameSize(digits[0].size, size);
  if (isIdentity) return x;
  const normal = { axis, digits, offset, edge: request.edge };
  const edge = normal.edge === "inside" || staysInside(x, normal) ? "zero" : normal.edge;
  return composed(builder, x, normal, depth) ?? builder.node({ kind: "remap", ...normal, edge }, x);
}
