/** Copies between the user's arrays and an arena, one chunk at a time. Playing them again allocates nothing. */
import { extentOf, type Operand, type PortValues, planeOf, rangeOf } from "../../binding/job.ts";
import { kindOf } from "../../checks.ts";
import type { HostLayout } from "../../host/arrays.ts";
import { takeOperands } from "../../host/operands.ts";
import { forEachRun, hostLayoutOf } from "../../host/strided.ts";
import type { Role } from "../../program.ts";
import { checkAddressable } from "./arena.ts";
import { type BoundChunk, bindChunks, playChunk } from "./chunks.ts";
import type { CpuContext } from "./context.ts";
import { type CallLayout, callLayoutOf } from "./layout.ts";

/** Any typed array. Those that meet in a copy are of one kind. */
export type Numbers = Float32Array;

/** Elements that go in or out together. */
interface Copy {
  /** The place of their array among the operands. */
  operand: number;
  /** Of the array's numbers. */
  from: number;
  /** Where they lie in the arena. */
  staged: Numbers;
  /** For an output with gaps, which are never written: where in `staged` each run of numbers starts. */
  runStarts?: Uint32Array;
  runLength: number;
  /** For an input that is longer: these elements of each array so far, as `subarray` would allocate every time. */
  parts?: WeakMap<Numbers, Numbers>;
}

interface Step {
  chunk: BoundChunk;
  before: Copy[];
  after: Copy[];
}

/** A job on arrays of certain kinds and lengths. */
export interface Transfer {
  operands: Operand[];
  steps: Step[];
  /** The places of each output and each input that are both copied a chunk at a time. */
  races: { output: number; input: number }[];
}

/** A view of the same kind as `like`, which may come from another realm or be a subclass. */
function viewLike(like: Numbers, buffer: ArrayBuffer, address: number, bytes: number): Numbers {
  const Kind = (globalThis as unknown as Record<string, Float32ArrayConstructor>)[kindOf(like)];
  return new Kind(buffer, address, bytes / like.BYTES_PER_ELEMENT);
}

function copiesOf(layout: CallLayout, host: HostLayout, array: Numbers, chunks: BoundChunk[]): (Copy | undefined)[] {
  const { job, whole, addresses } = layout;
  const { operand, axes, runBytes } = host;
  const size = array.BYTES_PER_ELEMENT;
  const address = (addresses.get(operand.resource) as number) + operand.start - rangeOf(job, operand.resource)[0];

  function stage(count: number): Omit<Copy, "from"> {
    const [start, end] = extentOf(operand, 0, count);
    const staged = viewLike(array, chunks[0].arena.buffer, address, end - start);
    const starts: number[] = [];
    const hasGaps = operand.role === "output" && axes.length > 0;
    if (hasGaps) forEachRun(host, [start, end], (run) => starts.push((run - start) / size));
    const runStarts = hasGaps ? new Uint32Array(starts) : undefined;
    return { operand: job.operands.indexOf(operand), staged, runStarts, runLength: runBytes / size };
  }

  const isWhole = whole.has(operand.resource);
  const full = stage(isWhole ? job.entries : layout.chunkEntries);
  const onlyPlace = operand.role === "output" ? chunks.length - 1 : 0;
  return chunks.map(({ first, count }, place) => {
    if (isWhole && place !== onlyPlace) return undefined;
    const part = isWhole || count === layout.chunkEntries ? full : stage(count);
    const from = extentOf(operand, isWhole ? 0 : first, 1)[0] / size;
    return { ...part, from, parts: part.staged.length < array.length ? new WeakMap() : undefined };
  });
}

/** `arrays` are checked, and stand for any of their kinds and lengths. The plan may move. */
function prepareTransfer(context: CpuContext, layout: CallLayout, hosts: HostLayout[], arrays: Numbers[]): Transfer {
  const { job } = layout;
  context.reserve(layout.bytes);
  const chunks = bindChunks(context, layout);
  const copies = hosts.map((host, place) => copiesOf(layout, host, arrays[place], chunks));
  const steps = chunks.map((chunk, place): Step => {
    const all = copies.flatMap((each) => each[place] ?? []);
    const isOutput = ({ operand }: Copy): boolean => job.operands[operand].role === "output";
    return { chunk, before: all.filter((copy) => !isOutput(copy)), after: all.filter(isOutput) };
  });
  const inChunks = (role: Role): number[] =>
    job.operands.flatMap((each, place) => (each.role === role && !layout.whole.has(each.resource) ? place : []));
  const races = inChunks("output").flatMap((output) => inChunks("input").map((input) => ({ output, input })));
  return { operands: job.operands, steps, races };
}

/** Checks `values`, which is by port id, and adds to it a new array for each output that it lacks. */
export function prepareHostArrays(context: CpuContext, job: CallLayout["job"], values: PortValues) {
  const { program } = context;
  const layouts = job.operands.map((operand) => hostLayoutOf(program, job, operand));
  const layout = callLayoutOf(context.variant, job);
  // Before any output is made, which could fail less clearly.
  checkAddressable(layout.bytes);
  takeOperands(program, layouts, values);
  const arrays = job.operands.map((operand) => planeOf(operand, values) as Numbers);
  return { transfer: prepareTransfer(context, layout, layouts, arrays), arrays, layouts };
}

function copyIn({ from, staged, parts }: Copy, array: Numbers): void {
  if (parts && !parts.has(array)) parts.set(array, array.subarray(from, from + staged.length));
  staged.set(parts?.get(array) ?? array);
}

function copyOut({ from, staged, runStarts, runLength }: Copy, array: Numbers): void {
  if (!runStarts) {
    array.set(staged, from);
    return;
  }
  for (let run = 0; run < runStarts.length; run++) {
    for (let at = runStarts[run], end = at + runLength; at < end; at++) array[from + at] = staged[at];
  }
}

/** Whether writing one chunk of an output could spoil a later chunk of an input. */
function overtakes(output: Operand, written: Numbers, input: Operand, read: Numbers): boolean {
  if (written.buffer !== read.buffer) return false;
  const ahead = written.byteOffset + output.start - (read.byteOffset + input.start);
  const isApart = ahead >= read.byteLength || written.byteOffset + written.byteLength <= read.byteOffset;
  return !isApart && (output.stride > input.stride || ahead + output.span > input.stride);
}

function copyOvertakenInputs({ operands, races }: Transfer, arrays: Numbers[]): void {
  for (let place = 0; place < races.length; place++) {
    const { output, input } = races[place];
    const read = arrays[input];
    if (!overtakes(operands[output], arrays[output], operands[input], read)) continue;
    arrays[input] = viewLike(read, new ArrayBuffer(read.byteLength), 0, read.byteLength);
    arrays[input].set(read);
  }
}

/** `arrays` has one for each operand. */
export function playTransfer(transfer: Transfer, arrays: Numbers[]): void {
  const { steps } = transfer;
  copyOvertakenInputs(transfer, arrays);
  for (let step = 0; step < steps.length; step++) {
    const { chunk, before, after } = steps[step];
    for (let place = 0; place < before.length; place++) copyIn(before[place], arrays[before[place].operand]);
    playChunk(chunk);
    for (let place = 0; place < after.length; place++) copyOut(after[place], arrays[after[place].operand]);
  }
}
