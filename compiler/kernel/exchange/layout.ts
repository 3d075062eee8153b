/**
 * Where a tile lies in workgroup memory during one exchange.
 *
 * Each dimension is a digit of the address, or two where it is cut. Padding between digits is chosen by playing a few
 * accesses of both sides against the device's banks, so it suits any index map.
 */

import { divide, type Index, product, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { workgroupsSharing } from "../../recipe/device-model.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { conflicts, sampleWarps } from "./banks.ts";

interface LayoutDigit {
  size: number;
  /** For the upper digit of a cut dimension whose size is no multiple of the cut: the positions that its last run lacks. */
  missing?: number;
  of: (at: Position) => Index;
}

export interface ExchangeLayout {
  /** The address is `row` * `rowStride` + `column`. Where the tile does not fit, each round takes some rows. */
  locate: (at: Position) => { row: Index; column: Index };
  rows: number;
  rowStride: number;
  rowsPerRound: number;
  /** The numbers that one round needs room for. */
  length: number;
}

export interface LayoutRequest {
  /** Fastest first. */
  dims: { name: string; size: number }[];
  /** Where a dimension may be split into two digits with padding between. Earlier ones give simpler addresses. */
  cuts: { name: string; at: number }[];
  /** The writes and the reads, each by all lanes at once. */
  sides: Position[][];
}

function digitsFor(dims: LayoutRequest["dims"], cut?: LayoutRequest["cuts"][number]): LayoutDigit[] {
  return dims.flatMap(({ name, size }) =>
    cut?.name === name
      ? [
          { size: cut.at, of: (at: Position) => divide(at[name], cut.at)[1] },
          {
            size: Math.ceil(size / cut.at),
            missing: (cut.at - (size % cut.at)) % cut.at,
            of: (at: Position) => divide(at[name], cut.at)[0],
          },
        ]
      : [{ size, of: (at: Position) => at[name] }],
  );
}

/** The stride of each digit, and then the length of the whole. Nothing after the last position takes room. */
function stridesOf(digits: LayoutDigit[], pads: number[]): number[] {
  const strides = [1];
  let extent = 1;
  for (const [place, { size, missing = 0 }] of digits.entries()) {
    extent += (size - 1) * strides[place] - missing * (strides[place - 1] ?? 0);
    strides.push(extent + (pads[place] ?? 0));
  }
  return strides;
}

// Costs are in bank conflicts for each access.
/** Of halving the workgroups that run at once. It is divided by the root of their number, as many hide waits better. */
const HALVED_OCCUPANCY = 4;
const EXTRA_ROUND = 0.75;
/** Of one branch for each access. The first `FREE_BRANCHES` for each access cost next to nothing. */
const BRANCH = 2;
const FREE_BRANCHES = 0.35;
/** A layout that costs less is not worth improving. */
const GOOD_ENOUGH = 0.07;

/**
 * The rounds for a tile of `size` reals, of which the target's limit demands `needed`. Only the largest exchange sets the
 * size of workgroup memory, so smaller ones are not halved.
 */
function roundsFor({ settings, pass }: KernelBuilder, size: number, needed: number): number {
  return pass.tactics.halveExchanges && (size / needed) * (settings.double ? 8 : 4) > pass.tactics.exchangeBytes
    ? 2 * needed
    : needed;
}

const sizeOf = (digits: LayoutDigit[]): number => stridesOf(digits, [])[digits.length];

/** Each round takes some rows: positions of the slowest digit, or single numbers where one of those does not fit. */
function roundsOf(
  builder: KernelBuilder,
  digits: LayoutDigit[],
  strides: number[],
  size = sizeOf(digits),
): Omit<ExchangeLayout, "locate"> {
  const { exchangeCapacity: capacity } = builder.settings;
  const whole = strides[digits.length];
  const top = digits.length - 1;
  const [rows, rowStride] = top < 0 || strides[top] > capacity ? [whole, 1] : [digits[top].size, strides[top]];
  const needed = whole <= capacity ? 1 : Math.ceil(rows / Math.floor(capacity / rowStride));
  const rowsPerRound = Math.ceil(rows / roundsFor(builder, size, needed));
  return { rows, rowStride, rowsPerRound, length: rowsPerRound === rows ? whole : rowsPerRound * rowStride };
}

/** Searches the padding after each digit, one digit at a time, for the least cost. */
function padded(
  builder: KernelBuilder,
  { sides }: LayoutRequest,
  digits: LayoutDigit[],
): { strides: number[]; cost: number } {
  const { device, double, exchangeCapacity } = builder.settings;
  const [banks, realBytes] = double ? [device.workgroupMemory.banks / 2, 8] : [device.workgroupMemory.banks, 4];
  const typical = sides.flatMap((side) => (side.length > 0 ? [side[0], side[side.length >> 1]] : []));
  const accesses = typical.map((at) => digits.map(({ of }) => of(at)));
  const warps = sampleWarps(accesses, stridesOf(digits, []), builder.threads, banks);
  const size = sizeOf(digits);
  const fewestRounds = roundsFor(builder, size, Math.ceil(size / exchangeCapacity));
  const expected = workgroupsSharing(
    device,
    Math.max(builder.pass.tactics.exchangeBytes, builder.resources.exchange.length * realBytes),
  );
  const costOf = (pads: number[], bound: number): number => {
    const strides = stridesOf(digits, pads);
    const { rows, length, rowsPerRound } = roundsOf(builder, digits, strides, size);
    const extraRounds = Math.max(0, Math.ceil(rows / rowsPerRound) / fewestRounds - 1);
    const crowding = Math.max(0, Math.log2(expected / workgroupsSharing(device, length * realBytes)));
    const ofSize =
      (strides[digits.length] / size - 1) / 4 +
      EXTRA_ROUND * extraRounds +
      (HALVED_OCCUPANCY / Math.sqrt(expected)) * crowding;
    return ofSize < bound ? ofSize + conflicts(warps, strides, banks) : bound;
  };
  const pads = digits.slice(1).map(() => 0);
  let cost = costOf(pads, Number.POSITIVE_INFINITY);
  for (const place of [...pads.keys(), ...range(pads.length - 1)]) {
    for (let pad = 0; pad < banks && cost > GOOD_ENOUGH; pad++) {
      const trial = costOf(pads.with(place, pad), cost);
      if (trial < cost) [cost, pads[place]] = [trial, pad];
    }
  }
  return { strides: stridesOf(digits, pads), cost };
}

function layoutOf(builder: KernelBuilder, digits: LayoutDigit[], strides: number[]): ExchangeLayout {
  const rounds = roundsOf(builder, digits, strides);
  const top = digits.length - 1;
  const address = (at: Position, count: number): Index =>
    sum(...digits.slice(0, count).map(({ of }, place) => product(of(at), strides[place])));
  if (rounds.rowStride === 1)
    return { ...rounds, locate: (at) => ({ row: address(at, digits.length), column: sum() }) };
  return { ...rounds, locate: (at) => ({ row: digits[top].of(at), column: address(at, top) }) };
}

/** The mean number of branches for each access. One whose round is known only at run time has a branch in each. */
function branchesOf({ locate, rows, rowsPerRound }: ExchangeLayout, sides: Position[][]): number {
  if (rowsPerRound === rows) return 0;
  const roundOf = (row: number): number => Math.floor(Math.min(row, rows - 1) / rowsPerRound);
  let branches = 0;
  for (const side of sides) {
    const distinct = new Map(side.map((at) => locate(at).row).map((row) => [row.key, row]));
    for (const { min, max } of distinct.values())
      if (roundOf(min) < roundOf(max)) branches += roundOf(max) - roundOf(min) + 1;
  }
  return branches / sides.flat().length;
}

export function chooseLayout(builder: KernelBuilder, request: LayoutRequest): ExchangeLayout {
  const { dims, cuts, sides } = request;
  let best = { layout: layoutOf(builder, [], [1]), cost: Number.POSITIVE_INFINITY, branching: 0 };
  const consider = (order: typeof dims, cut?: (typeof cuts)[number]): void => {
    if (best.cost < GOOD_ENOUGH) return;
    const digits = digitsFor(order, cut);
    const { strides, cost } = padded(builder, request, digits);
    const layout = layoutOf(builder, digits, strides);
    const branching = BRANCH * Math.max(0, branchesOf(layout, sides) - FREE_BRANCHES);
    if (cost + branching < best.cost - 0.02) best = { layout, cost: cost + branching, branching };
  };
  for (const cut of cuts.length > 0 ? cuts : [undefined]) consider(dims, cut);
  // With a branch around each access, a pass can take ten times as long. Rounds along another digit may need few.
  if (best.branching > 0)
    for (const slowest of dims.toReversed())
      for (const cut of [undefined, ...cuts]) consider([...dims.filter((dim) => dim !== slowest), slowest], cut);
  return best.layout;
}
