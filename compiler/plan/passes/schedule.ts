/** From a lowered graph to the passes of a run and of the set-up, with their buffers but no tiles. */
import type { OwnedBuffer, Size } from "../../../runtime/program.ts";
import { evaluate } from "../../../runtime/size.ts";
import { knownSize, volume } from "../../math/sizes.ts";
import type { Entries } from "../../pipeline/computation.ts";
import { type Computation, constantNodes, idOfInput, idOfOutput } from "../../pipeline/computation.ts";
import { splitByEntries } from "../../pipeline/entries.ts";
import { mapRoots, nodesOf, rootsOf } from "../../pipeline/graph/nodes.ts";
import type { PassNotes } from "../../recipe/pass.ts";
import type { TileBudget } from "../budget.ts";
import type { WrittenPass } from "./chains/writer.ts";
import { type FusedPass, fusedPassesOf } from "./fusion/results.ts";
import { type Fusion, scopeOf } from "./fusion/scope.ts";
import type { Lowering } from "./lowering/lower.ts";
import type { LoweredNode } from "./lowering/lowered-graph.ts";
import { linesIn, mergeNotes, notesOf } from "./notes.ts";
import { GivenArrays, isLeaf, preparedNodes } from "./storage/given.ts";
import { onlyChainOf, staysInPlace } from "./storage/in-place.ts";
import { allowsCompactScratch, arrayMemory, nextStateMemory, workingFormat } from "./storage/memory.ts";
import {
  type Destination,
  type Placement,
  type PlacementRequest,
  placeValues,
  scratchName,
} from "./storage/placement.ts";
import { arrayBindings } from "./storage/reach.ts";
import { memoriesIn, type UntiledPass } from "./untiled-pass.ts";

export interface ScheduleRequest {
  computation: Computation;
  entries: Entries;
  budget: TileBudget;
  /** The storage bindings that one pass may use. */
  bindings: number;
  /** The most that one of them reaches. */
  partBytes: number;
  lowering: Lowering;
  fusion: Fusion;
  /** Whether every pass writes other buffers than it reads. */
  apart: boolean;
}

/** Each pass once, and the order to run them in. A loop repeats a few passes many times. */
export interface Sequenced<AnyPass> {
  passes: AnyPass[];
  sequence: number[];
}

export interface UntiledPlan extends Sequenced<UntiledPass> {
  notes: PassNotes[];
  setup: Sequenced<UntiledPass> & { lines: number[] };
  buffers: Record<string, OwnedBuffer>;
}

function buffersOf(pass: UntiledPass): { read: string[]; written: string[] } {
  const { read, written } = memoriesIn(pass);
  return { read: read.map(({ buffer }) => buffer), written: written.map(({ buffer }) => buffer) };
}

/** Whether a pass that writes `written` would spoil what it or a later one reads of `read`. */
function spoils(
  passes: WrittenPass[],
  written: string,
  read: string,
  isSafeAlone = (_: UntiledPass) => false,
): boolean {
  const uses = passes.map(({ pass }) => buffersOf(pass));
  const firstWrite = uses.findIndex((use) => use.written.includes(written));
  const lastRead = uses.findLastIndex((use) => use.read.includes(read));
  return (
    firstWrite >= 0 && (lastRead > firstWrite || (lastRead === firstWrite && !isSafeAlone(passes[firstWrite].pass)))
  );
}

/** Tries the placements from the cheapest on, until none overwrites the state or, in place, the input too early. */
function placeSafely(
  fused: FusedPass[],
  request: PlacementRequest,
  computation: Computation,
  entryCount: Size,
): Placement {
  const { arrays, inPlace, parameters } = computation;
  const placement = placeValues(fused, request);
  const keepsToItsTiles = (pass: UntiledPass): boolean => {
    const chain = onlyChainOf(pass);
    const mostEntries = evaluate(entryCount, { batch: parameters.batch?.[1] });
    const readsOnce = buffersOf(pass).read.filter((buffer) => buffer === "input").length === 1;
    const offsets: [number, number] = [arrays.input.offset, arrays.output.offset];
    return chain?.source.buffer === "input" && readsOnce && staysInPlace(chain, { offsets, mostEntries });
  };
  const isEarly = ({ memory: { buffer, ring }, isLate }: Destination): boolean => {
    if (isLate) return false;
    // Nothing in a ring is overwritten, but it takes two passes to move its cursor.
    if (ring) return placement.passes.length === 1;
    if (arrays[buffer].role === "state") return spoils(placement.passes, buffer, buffer);
    return inPlace && spoils(placement.passes, buffer, "input", keepsToItsTiles);
  };
  const early = request.destinations.filter(isEarly);
  if (early.length === 0) return placement;
  const destinations = request.destinations.map((each): Destination => {
    if (!early.includes(each)) return each;
    return each.isReusable ? { ...each, isReusable: false } : { ...each, isLate: true };
  });
  return placeSafely(fused, { ...request, destinations }, computation, entryCount);
}

/** Padding would make the scratch of a lone complex transform larger than its data, unless that is larger anyway. */
function mayPadRows({ graph }: Computation, nodes: LoweredNode[]): boolean {
  const [only, ...others] = nodesOf(rootsOf(graph)).filter(
    ({ operation: { kind } }) => kind === "transform" || kind === "convolve",
  );
  const isLoneComplex =
    others.length === 0 && only?.operation.kind === "transform" && only.operation.family === "complex";
  return (
    !isLoneComplex || nodes.some(({ operation }) => operation.kind === "work" && goesToSpectrumAndBack(operation.work))
  );
}

/** Whether a pass goes to a spectrum and back. */
export const goesToSpectrumAndBack = ({ body }: Pick<UntiledPass["chains"][number], "body">): boolean =>
  [true, false].every((transposed) => body.some((step) => step.kind === "dft" && step.transposed === transposed));

function sequenced(written: WrittenPass[]): Sequenced<UntiledPass> {
  const known = new Map<string, number>();
  const passes: UntiledPass[] = [];
  const sequence = written.map(({ pass }, place) => {
    const key = written.length > 2 ? JSON.stringify(pass) : `${place}`;
    if (!known.has(key)) known.set(key, passes.push(pass) - 1);
    return known.get(key) as number;
  });
  return { passes, sequence };
}

export function schedule({
  computation,
  entries,
  budget,
  bindings,
  partBytes,
  lowering,
  fusion,
  apart,
}: ScheduleRequest): UntiledPlan {
  const { arrays, precision } = computation;
  const lowered = lowering.lower();
  const constants = constantNodes(nodesOf(rootsOf(lowered)), computation);
  /** A root must be computed by some pass, even if that only copies it. */
  const computed = (node: LoweredNode, needsCopy: boolean): LoweredNode =>
    needsCopy ? lowered.nodes.node({ kind: "permute", order: [...node.shape.keys()] }, node) : node;
  // Outputs of one value each get a node, so that a pass need not bind them all.
  const values = Object.values(lowered.outputs);
  const distinct = Object.entries(lowered.outputs).map(([name, node], place) => [
    name,
    computed(node, values.indexOf(node) < place),
  ]);
  const graph = mapRoots({ ...lowered, outputs: Object.fromEntries(distinct) }, (root) =>
    computed(root, isLeaf(root) || constants.has(root)),
  );
  const roots = rootsOf(graph);
  const nodes = nodesOf(roots);
  const { perEntry } = splitByEntries(nodes, roots, entries.shape, (node) => constants.has(node));
  const rowAlignment = mayPadRows(computation, nodes) ? budget.cacheLineValues : 1;
  const prepared = preparedNodes(roots, constants);
  const given = new GivenArrays(computation, entries, prepared, rowAlignment);

  const entryRankOf = (node: LoweredNode): number | undefined =>
    perEntry.has(node) ? entries.shape.length : undefined;
  const bindingsOf = arrayBindings(computation, graph, entryRankOf, partBytes);
  const shared = { budget, bindings, bindingsOf, fusion };
  const scope = scopeOf({
    ...shared,
    roots,
    isGiven: (node) => isLeaf(node) || given.prepared(node) !== undefined,
    entryRankOf,
  });
  const outputs = Object.entries(graph.outputs).map(([name, node]): Destination => {
    const memory = arrayMemory(computation, idOfOutput(computation, name), entries);
    const isReadable = !memory.texture && memory.format === (memory.integer ? "i32" : workingFormat(precision));
    // The user may bind an output to the buffer of the input with its name, which must then be read before it is written.
    const mayBeAnInput = Object.values(arrays).some((array) => array.role === "input" && array.name === name);
    return { node, memory, isReadable, isReusable: isReadable && !mayBeAnInput };
  });
  const states = Object.entries(graph.nextState).map(([name, node]): Destination => {
    const memory = nextStateMemory(computation, idOfInput(computation, name), entries);
    return { node, memory, isReadable: memory.ring !== undefined, isReusable: false };
  });
  const fused = fusedPassesOf(scope);
  const compact = !budget.cpu && allowsCompactScratch(computation);
  const request = { precision, rowAlignment, compact, entries, scope, apart, destinations: [...outputs, ...states] };
  const run = placeSafely(
    fused,
    { ...request, given: (node) => given.prepared(node) ?? given.leaf(node) },
    computation,
    volume(entries.shape),
  );

  const preparations = prepared.map((node): Destination => {
    const memory = given.prepared(node) as Destination["memory"];
    return { node: computed(node, isLeaf(node)), memory, isReadable: true, isReusable: false };
  });
  const setupScope = scopeOf({
    ...shared,
    roots: preparations.map(({ node }) => node),
    isGiven: isLeaf,
    entryRankOf: () => undefined,
  });
  const setup = placeValues(fusedPassesOf(setupScope), {
    precision,
    rowAlignment,
    scope: setupScope,
    apart: false,
    destinations: preparations,
    given: (node) => given.leaf(node),
  });

  const scratch = (run.scratch.length < setup.scratch.length ? setup : run).scratch.map(
    (_, slot): [string, OwnedBuffer] => {
      const { entryBytes = 0, bytes = 0 } = run.scratch[slot] ?? {};
      const setupBytes = knownSize(setup.scratch[slot]?.bytes ?? 0);
      return [
        scratchName(slot),
        { kind: "scratch", entryBytes, ...(bytes !== 0 && { bytes }), ...(setupBytes > 0 && { setupBytes }) },
      ];
    },
  );
  const results = new Map([
    ...Object.entries(graph.nextState).map(([name, node]) => [node, `it is the next run's ${name}`] as const),
    ...Object.entries(graph.outputs).map(([name, node]) => [node, `it is the output ${name}`] as const),
  ]);
  const notes = notesOf(fused, run.passes, results);
  const { passes, sequence } = sequenced(run.passes);
  return {
    passes,
    sequence,
    notes: passes.map((_, pass) => mergeNotes(notes.filter((_, place) => sequence[place] === pass))),
    setup: { ...sequenced(setup.passes), lines: linesIn(setup.passes) },
    buffers: { ...Object.fromEntries(scratch), ...given.buffers },
  };
}
