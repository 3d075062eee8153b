/** A pass with all its choices made, as the kernel generator takes it. */
import type { Dim, Field, Memory, Stage, Step } from "./steps.ts";

/** Choices that change how fast a pass runs, and never its result. */
export interface PassTactics {
  /** Each row of lines, along the fastest of `lineDims`, starts a new tile, so that tiles stay aligned to padded rows. */
  alignToRows: boolean;
  /**
   * Tiles of different entries alternate, because one entry's data alone would push the shared tables out of the cache.
   */
  interleaveEntries: boolean;
  /** Large exchanges take twice the rounds in half the workgroup memory, so that more workgroups run at once. */
  halveExchanges: boolean;
  /** A tile holds a few interleaved channels whole, where each would otherwise be a line. */
  holdChannels: boolean;
  /** A real transform's post-processing shares a stage with butterflies, which saves an exchange but doubles their values. */
  pairButterflies: boolean;
  /** The stages after a spectrum load their twiddles again, because registers are too few to keep them. */
  reloadTwiddles: boolean;
  /** The arrays that an expression reads are loaded an exchange early, since there are registers to hold them. */
  prefetchOperands: boolean;
  /** All table loads come first. In a job of few tiles, each later load would stall on a cache miss. */
  preloadTables: boolean;
  /** The workgroup memory that exchanges should keep within, for as many workgroups to run as the planner expects. */
  exchangeBytes: number;
  /** No more workgroups than this are dispatched, and they loop over the tiles. For a host that zeroes serially. */
  mostWorkgroups?: number;
  /** On a CPU, a row spans so many of the fastest `lineDims`. No tile crosses one, so a line's position takes no division. */
  rowRank?: number;
}

/** The steps that take one array through a tile, from a buffer or a field to a buffer or a field. */
export interface Chain<ChainStep = Step> {
  source: Memory | Field;
  steps: ChainStep[];
  sink: Memory | Field;
}

/** One dispatch: each workgroup takes a tile, and runs the chains on it one after the other. Most passes have one. */
export interface Pass {
  chains: Chain[];
  /** The dimensions that no stage mixes, fastest first. Each position in them is a line. */
  lineDims: Dim[];
  linesPerTile: number;
  threadsPerLine: number;
  tactics: PassTactics;
}

/** For people: the lines of a pipeline's source that a pass computes, and why it stores each value that it does. */
export interface PassNotes {
  lines: number[];
  stores: { line?: number; reason: string }[];
}

export const stepsIn = ({ chains }: Pass): Step[] => chains.flatMap(({ steps }) => steps);

export const stagesIn = (pass: Pass): Stage[] => stepsIn(pass).filter((step) => step.kind === "stage");
