/** Decides where the data lies between passes: in the output where that is safe, and otherwise in scratch. */
import type { Size } from "../../../runtime/program.ts";
import { knownSize, sameSize } from "../../math/sizes.ts";
import { complexAfter, type Shape, shapeAfter } from "../../recipe/shape.ts";
import type { Memory } from "../../recipe/steps.ts";
import { elementBytes, traceStrides } from "../../recipe/strides.ts";
import { packedMemory } from "./boundary.ts";
import { emptyPass, endsOf, stepsOf, type UntiledPass } from "./untiled-pass.ts";

export interface PlacedPass extends UntiledPass {
  source: Memory;
  sink: Memory;
}

export interface Data {
  shape: Shape;
  complex: boolean;
}

/** What each draft leaves behind. */
export function resultsOf(drafts: UntiledPass[]): Data[] {
  let data: Data = { shape: [], complex: true };
  return drafts.map((draft) => {
    if (draft.source) data = { shape: draft.source.dims, complex: draft.source.complex };
    const steps = stepsOf(draft);
    data = { shape: steps.reduce(shapeAfter, data.shape), complex: steps.reduce(complexAfter, data.complex) };
    return data;
  });
}

/** The dimensions that a draft's tile holds whole. */
export function tileDims({ body, epilogue = [] }: UntiledPass): Set<string> {
  const names = [...body, ...epilogue].flatMap((step) => {
    if ("map" in step) return [step.map.outer, ...step.map.inner].map(({ name }) => name);
    return step.kind === "dft" || step.kind === "realPostprocess" || step.kind === "filterbank" ? [step.dim] : [];
  });
  return new Set(names);
}

/** The one buffer of a transform in place. */
export interface SharedBuffer {
  /** Of the input and the output. */
  offsets: [number, number];
  mostEntries: number;
}

const isKnown = (size: Size): size is number => typeof size === "number";

/** Whether each tile stores only where it alone has loaded, so that a draft may read and write one buffer. */
function staysInPlace(draft: PlacedPass, { offsets, mostEntries }: SharedBuffer): boolean {
  const { before, after } = endsOf(draft);
  const { source, sink } = draft;
  const [from, to] = [traceStrides(source, before, "gather"), traceStrides(sink, after.toReversed(), "scatter")];
  if (!from.exact || !to.exact || offsets[0] * elementBytes(source) !== offsets[1] * elementBytes(sink)) return false;
  if (source.format === "f16" && source.complex !== sink.complex && !source.planar && offsets[0] % 2 === 1)
    return false;
  const start = before.reduce(shapeAfter, source.dims as Shape);
  const end = draft.body.reduce(shapeAfter, start);
  const inTile = tileDims(draft);

  // Both footprints must fit one grid of boxes that do not overlap.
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

/** The part of the sink that a draft can read its data from and overwrite, if there is one. */
function underSink(
  draft: UntiledPass,
  sink: Memory,
  { shape, complex }: Data,
  format: Memory["format"],
): Memory | undefined {
  const { before, after } = endsOf(draft);
  const { strides, exact } = traceStrides(sink, after.toReversed(), "scatter");
  const end = draft.body.reduce(shapeAfter, shape);
  const keepsShape =
    before.every((step) => shapeAfter(shape, step) === shape) &&
    end.length === shape.length &&
    shape.every(({ name, size }) => end.some((dim) => dim.name === name && sameSize(dim.size, size)));
  if (!exact || !keepsShape || sink.format !== format || sink.complex !== complex) return undefined;
  return { ...sink, dims: shape.map(({ name, size }) => ({ name, size, stride: strides[name] })) };
}

/** Rows of a half spectrum, or of Rader's digits, are one past a round number; padded, they start on whole bursts. */
export function scratchFor(
  buffer: Memory["buffer"],
  { shape, complex }: Data,
  format: Memory["format"],
  mayPad: boolean,
): Memory {
  const row = shape.at(-1);
  const pads = mayPad && row && typeof row.size === "number" && row.size > 128 && shape.length > 2;
  if (!pads) return packedMemory(buffer, shape, complex, format);
  const memory = packedMemory(
    buffer,
    shape.with(-1, { ...row, size: Math.ceil(knownSize(row.size) / 16) * 16 }),
    complex,
    format,
  );
  return { ...memory, dims: memory.dims.with(-1, { ...row, stride: 1 }) };
}

export interface Placement {
  format: "f32" | "f64";
  shared?: SharedBuffer;
  /** Whether scratch may be a little larger than its data. */
  mayPad: boolean;
  /** No pass reads the buffer that it writes. That takes more scratch, but loads from a read-only buffer are faster. */
  apart: boolean;
}

function placeBackwards(
  drafts: UntiledPass[],
  { format, mayPad, apart }: Placement,
  usesOutput: boolean,
): PlacedPass[] {
  const results = resultsOf(drafts);
  const placed: PlacedPass[] = [];
  for (let place = drafts.length - 1; place >= 0; place--) {
    const draft = drafts[place];
    const sink = draft.sink ?? placed[0].source;
    const reusable = sink.buffer.startsWith("scratch") || (usesOutput && sink.buffer === "output");
    const source =
      draft.source ??
      (reusable && !apart ? underSink(draft, sink, results[place - 1], format) : undefined) ??
      scratchFor(sink.buffer === "scratch0" ? "scratch1" : "scratch0", results[place - 1], format, mayPad);
    placed.unshift({ ...draft, source, sink });
  }
  return placed;
}

export function placeBuffers(drafts: UntiledPass[], placement: Placement): PlacedPass[] {
  const { shared } = placement;
  const isSafe = ([first]: PlacedPass[]): boolean =>
    !shared || first.sink.buffer !== "output" || staysInPlace(first, shared);
  for (const usesOutput of [true, false]) {
    const placed = placeBackwards(drafts, placement, usesOutput);
    if (isSafe(placed)) return placed;
  }
  // One pass whose tiles would overwrite each other's input goes through scratch.
  const [{ sink, ...only }] = drafts;
  return placeBackwards([only, { ...emptyPass(), sink }], placement, false);
}
