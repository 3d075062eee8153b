/** Proofs that a pass may write the buffer that it reads. */
import type { Size } from "../../../../runtime/program.ts";
import { sameSize } from "../../../math/sizes.ts";
import { type Shape, shapeAfter } from "../../../recipe/shape.ts";
import { isField, type Memory } from "../../../recipe/steps.ts";
import { elementBytes, traceStrides } from "../../../recipe/strides.ts";
import { tileDims } from "../../algorithms/axis-algorithm.ts";
import type { UntiledChain, UntiledPass } from "../untiled-pass.ts";

type DirectChain = UntiledChain & { source: Memory; sink: Memory };

/** The one buffer of a transform in place. */
export interface SharedBuffer {
  /** Of the input and the output. */
  offsets: [number, number];
  mostEntries: number;
}

/** A pass's chain from memory to memory, if it has no other. */
export function onlyChainOf({ chains }: UntiledPass): DirectChain | undefined {
  const [chain] = chains;
  return chains.length === 1 && !isField(chain.source) && !isField(chain.sink) ? (chain as DirectChain) : undefined;
}

const isKnown = (size: Size): size is number => typeof size === "number";

/** Whether each tile stores only where it alone has loaded, so that a chain may read and write one buffer. */
export function staysInPlace(chain: DirectChain, { offsets, mostEntries }: SharedBuffer): boolean {
  const { source, before, body, after, sink } = chain;
  const [from, to] = [traceStrides(source, before, "gather"), traceStrides(sink, after.toReversed(), "scatter")];
  if (!from.exact || !to.exact || offsets[0] * elementBytes(source) !== offsets[1] * elementBytes(sink)) return false;
  if (source.format === "f16" && source.complex !== sink.complex && !source.planar && offsets[0] % 2 === 1)
    return false;
  const start = before.reduce(shapeAfter, source.dims as Shape);
  const end = body.reduce(shapeAfter, start);
  const inTile = tileDims(body);

  // Input and output must fit one grid of disjoint cells. A cell holds one element of each, or a dense run within the tile.
  const boxes: { stride: number; extent: number }[] = [];
  let cell = Math.max(elementBytes(source), elementBytes(sink));
  for (const { name, size } of start) {
    const other = end.find((dim) => dim.name === name);
    if (!other) return false;
    // What holds for the most entries holds for fewer. Nothing is proved about any other size that `bind` gives.
    const sizes = [size, other.size].map((each) => (each === "entries" ? mostEntries : each));
    if (sizes[0] === 1 && sizes[1] === 1) continue;
    const steps = [from.strides[name], to.strides[name]];
    if (!sizes.every(isKnown) || !steps.every(isKnown)) return false;
    const strides = [steps[0] * elementBytes(source), steps[1] * elementBytes(sink)];
    const dense = [source, sink].every((memory, side) => sizes[side] === 1 || strides[side] === elementBytes(memory));
    if (dense && inTile.has(name))
      cell = Math.max(sizes[0] * elementBytes(source), sizes[1] * elementBytes(sink), cell);
    else if (strides[0] === strides[1]) boxes.push({ stride: strides[0], extent: Math.max(...sizes) });
    else return false;
  }
  return boxes
    .sort((a, b) => a.stride - b.stride)
    .every(({ stride, extent }) => {
      const clear = stride >= cell;
      cell += stride * (extent - 1);
      return clear;
    });
}

/** The part of its sink where a chain's source could lie, if each tile would then overwrite just what it has loaded. */
export function sourceInSink({ source, before, body, after, sink }: DirectChain): Memory | undefined {
  const { strides, exact } = traceStrides(sink, after.toReversed(), "scatter");
  const start: Shape = source.dims;
  const end = body.reduce(shapeAfter, start);
  const keepsShape =
    before.every((step) => shapeAfter(start, step) === start) &&
    end.length === start.length &&
    start.every(
      ({ name, size }) => name in strides && end.some((dim) => dim.name === name && sameSize(dim.size, size)),
    );
  if (!exact || !keepsShape || sink.format !== source.format || sink.complex !== source.complex) return undefined;
  return { ...sink, dims: start.map(({ name, size }) => ({ name, size, stride: strides[name] })) };
}
