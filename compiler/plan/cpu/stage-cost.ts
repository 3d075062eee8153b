/** The clock cycles of one stage on a CPU. Its instructions are counted for a vector of invocations. */
import type { Processor } from "../../recipe/device-model.ts";
import { butterfliesIn, LINE, type Operation } from "../../recipe/steps.ts";
import type { StageProfile } from "../cost/stage-work.ts";

/** How the values lie that a stage reads or writes. */
export interface Side {
  /** The dimension along which they are neighbours, if there is one. */
  fastest?: string;
  /** Whether the parts of a value are side by side, and not in two planes. */
  interleaved: boolean;
}

export interface PlacedStage {
  profile: StageProfile;
  operations: Operation[];
  lanes: string[];
  lines: number;
  /** Values that come from registers, or stay there, have no side. */
  reads?: Side;
  writes?: Side;
  /** Of a direct sum. */
  taps?: number;
}

/** The profile counts a product and a sum as one instruction, and WebAssembly takes two. */
const UNFUSED = 1.4;
/** For a vector of complex values: the loads or stores, and the shuffles that interleave their parts. */
const PLAIN_ACCESS = 2;
const INTERLEAVING = 2;
/** What is added to those for each lane: to transpose whole rows, and to take each value alone. */
const TRANSPOSING = 1;
const GATHERING = { interleaved: 1.5, planes: 3 };
/** For each lane of a value whose position comes from a table. */
const LOOKUP = 2;
/** For each tap of a direct sum. Its weights and samples outnumber the registers, so it is bound by loads. */
const TAP_CYCLES = 1.4;
/** For each turn of a loop. */
const LOOP_INSTRUCTIONS = 4;
/** An invocation whose values take over half the registers is slower by this power of the excess. */
const SPILL_EXPONENT = 0.62;

export const lanesIn = ({ vectorBytes }: Processor, double: boolean): number => vectorBytes / (double ? 8 : 4);

/** The digit that the printer runs across the lanes: the first that fills them. A butterfly's number has two digits. */
function laneDigitOf({ profile, operations, lanes, lines }: PlacedStage, width: number) {
  const digits = lanes.flatMap((dim) => {
    const count = dim === LINE ? lines : profile.counts[dim];
    const span = operations.find((each) => each.kind === "butterfly" && each.dim === dim) as
      | { span: number }
      | undefined;
    const sizes = span ? [span.span, count / span.span] : [count];
    return sizes.filter((size) => size > 1).map((size, place) => ({ dim, size, isLowest: place === 0 }));
  });
  return digits.find(({ size }) => size >= width);
}

/** How many neighbours along `dim` one invocation has on a side. */
function neighboursHeld({ operations }: PlacedStage, dim: string | undefined, isWrite: boolean): number {
  const butterfly = butterfliesIn({ operations }).find((each) => each.dim === dim);
  const isSorted = butterfly?.transposed !== isWrite;
  return butterfly && (isSorted ? butterfly.span === 1 : butterfly.radix === butterfly.size) ? butterfly.radix : 1;
}

/** For all the lines of a tile. */
export function stageCycles(stage: PlacedStage, processor: Processor, double: boolean): number {
  const { profile, lines, reads, writes } = stage;
  const width = lanesIn(processor, double);
  const digit = laneDigitOf(stage, width);
  const access = (side: Side | undefined, isWrite: boolean): number => {
    if (!side) return 0;
    if (!digit) return PLAIN_ACCESS;
    const neighbours = neighboursHeld(stage, side.fastest, isWrite);
    const isAlongLanes = digit.dim === side.fastest && digit.isLowest;
    if (isAlongLanes && neighbours === 1) return PLAIN_ACCESS + (side.interleaved ? INTERLEAVING : 0);
    const row = side.interleaved ? width / 2 : width;
    const inRows = (neighbours - (neighbours % row)) / neighbours;
    const gathering = GATHERING[side.interleaved ? "interleaved" : "planes"];
    return PLAIN_ACCESS + width * (inRows * TRANSPOSING + (1 - inRows) * gathering);
  };
  const lookups = profile.scattered ? width * (LOOKUP + GATHERING.interleaved) : 0;
  const accesses = (access(reads, false) * profile.partsIn + access(writes, true) * profile.partsOut) / 2 + lookups;
  const arithmetic = Math.max(profile.flops, UNFUSED * profile.arithmetic);
  const tables = PLAIN_ACCESS * Math.max(profile.tableReads, profile.twiddles.reads > 0 ? profile.values - 1 : 0);
  const crowding = Math.max(1, (4 * profile.values) / processor.vectorRegisters) ** SPILL_EXPONENT;
  const instructions = (arithmetic + tables + profile.values * accesses) * crowding + LOOP_INSTRUCTIONS;
  // The bands of a filterbank differ in length, so lanes that run along them take their loops one at a time.
  const runsTogether = digit && (!profile.resident || digit.dim === LINE);
  const busyLanes = runsTogether ? digit.size / Math.ceil(digit.size / width) : 1;
  if (stage.taps) return (profile.items * lines * profile.values * stage.taps * TAP_CYCLES) / busyLanes;
  return (profile.items * lines * instructions) / busyLanes / processor.instructionsPerClock;
}

/** No stage is faster than the caches can take its tile in and out. Each side has so many bytes. */
export function trafficCycles(bytes: number, { level2Bytes, level3Bytes, bytesPerClock }: Processor): number {
  const { level2, level3, memory } = bytesPerClock;
  const [pastLevel2, pastLevel3] = [level2Bytes, level3Bytes].map((size) => Math.max(0, 1 - size / (2 * bytes)));
  return 2 * bytes * (pastLevel3 / memory + (pastLevel2 - pastLevel3) / level3 + (1 - pastLevel2) / level2);
}
