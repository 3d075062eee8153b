/** How many bytes of each buffer a pass must reach. One that outgrows a binding is bound in parts. */
import { ALIGNMENT } from "../../../../runtime/device/gpu.ts";
import type { Limits, OwnedBuffer, Size } from "../../../../runtime/program.ts";
import { entryExtentOf } from "../../../descriptor/layout/entries.ts";
import { volume } from "../../../math/sizes.ts";
import { type Computation, idOfInput, idOfOutput } from "../../../pipeline/computation.ts";
import type { ArrayGraph } from "../../../pipeline/graph/nodes.ts";
import { tableBytesOf } from "../../../recipe/formulas.ts";
import { elementBytes } from "../../../recipe/strides.ts";
import type { LoweredNode, LoweredOperation } from "../lowering/lowered-graph.ts";
import { arrayMemory } from "./memory.ts";

export const partBytesOf = ({ maxStorageBufferBindingSize }: Limits): number =>
  Math.floor(Math.min(maxStorageBufferBindingSize, 2 ** 31) / ALIGNMENT) * ALIGNMENT;

/** Sizes that come from `bind` are checked there. */
const known = (size: Size = 0): number => (typeof size === "number" ? size : 0);

export const partsFor = (bytes: Size | undefined, partBytes: number): number =>
  Math.max(1, Math.ceil(known(bytes) / partBytes));

function ownedReach(buffer: OwnedBuffer, double: boolean, setup: boolean): number {
  if (buffer.kind === "scratch")
    return setup ? known(buffer.setupBytes) : known(buffer.entryBytes) + known(buffer.bytes);
  return "bytes" in buffer ? buffer.bytes : tableBytesOf(buffer, double);
}

/** For one entry, by buffer: the user's, and those of `owned`. */
export function reachOf(
  computation: Computation,
  owned: Record<string, OwnedBuffer> = {},
  setup = false,
): Record<string, number> {
  const { arrays, entries, inPlace, precision } = computation;
  const reach: Record<string, number> = {};
  for (const [id, array] of Object.entries(arrays)) {
    if (array.role === "state" || array.generated) continue;
    const { entrySpan } = entryExtentOf(array, entries.arrays.includes(id) ? entries.shape.length : 0);
    const bytes =
      (known(entrySpan) + (inPlace ? array.offset : 0)) * elementBytes(arrayMemory(computation, id, entries)) +
      ALIGNMENT;
    const buffer = inPlace && id === "output" ? "input" : id;
    reach[buffer] = Math.max(reach[buffer] ?? 0, bytes);
    reach[`${buffer}Im`] = reach[buffer];
  }
  for (const [name, buffer] of Object.entries(owned)) reach[name] = ownedReach(buffer, precision === "f64", setup);
  return reach;
}

/** Gives the storage bindings that a node takes if it lies in memory. */
export function arrayBindings(
  computation: Computation,
  { outputs }: ArrayGraph<LoweredOperation>,
  entryRankOf: (node: LoweredNode) => number | undefined,
  partBytes: number,
): (node: LoweredNode) => number {
  const reach = reachOf(computation);
  const outputIds = new Map(Object.entries(outputs).map(([name, node]) => [node, idOfOutput(computation, name)]));
  const realBytes = computation.precision === "f64" ? 8 : 4;
  return (node) => {
    const { operation, shape, type } = node;
    const id = operation.kind === "input" ? idOfInput(computation, operation.name) : outputIds.get(node);
    if (id && id in reach) return partsFor(reach[id], partBytes) * (computation.arrays[id].planar ? 2 : 1);
    const elements = known(volume(shape.slice(entryRankOf(node))));
    return partsFor(elements * realBytes * (type === "complex" ? 2 : 1), partBytes);
  };
}
