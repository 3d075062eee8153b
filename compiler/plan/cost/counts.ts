/** What one tile of a pass asks of the GPU. Instructions and accesses are summed over its warps, one for each warp. */

/** One direction of a tile's traffic with global memory. */
export interface Transfer {
  bytes: number;
  /** In bytes: the length of its contiguous runs, the distance that they span, and what their starts are multiples of. */
  run: number;
  reach: number;
  alignment: number;
  /** Whether the runs have gaps that other tiles fill, as with one of several interleaved channels. */
  interleaved: boolean;
  accesses: number;
  /** Touched by those accesses, each counted anew. */
  cacheLines: number;
  sectors: number;
}

export interface TileCounts {
  /** In the whole pass. */
  tiles: number;
  /** How many of them each workgroup takes, one after the other. */
  turns: number;
  warps: number;
  double: boolean;
  /** Whether its doubles are the three limbs of full accuracy. */
  limbs: boolean;
  inPlace: boolean;
  /** Two of the pass's tactics, which follow from the counts and also change them. */
  alignToRows: boolean;
  reloadTwiddles: boolean;
  /** For one invocation, in its fullest stage: the 32-bit words of data, and the entries that it loads from tables. */
  words: number;
  earlyLoads: number;
  /** For one invocation of a direct convolution: the words of its samples and weights. */
  windowWords: number;
  /** For one invocation: the most values that it holds in a stage with next to no arithmetic. */
  redistributed: number;
  /** For one invocation: the words from tables that it keeps for the stages after a spectrum. */
  keptWords: number;
  /** For one invocation: the values in its stages of paired butterflies, and the table words that a loop keeps for each turn. */
  pairedValues: number;
  loopWords: number;
  /** Whether the first stage has larger butterflies than the last, and so waits for more loads before it can begin. */
  startsLate: boolean;
  /** Whether some invocations idle in its last round of loads. Such tiles time as if that round waited for the others. */
  loadsTwice: boolean;
  /** Whether a warp has parts of several lines, and not a whole number of them. */
  straddlesWarps: boolean;
  /** The stages in which some invocations idle, which puts their writes behind branches. */
  branches: number;
  workgroupBytes: number;
  barriers: number;
  arithmetic: number;
  /** Of that, the real multiplications. */
  multiplies: number;
  borderChecks: number;
  indexing: number;
  /** Accesses to workgroup memory. */
  sharedAccesses: number;
  /** Of those, the ones whose addresses come from a table, have odd strides, or are masked until their round. */
  scatteredAccesses: number;
  oddAccesses: number;
  maskedAccesses: number;
  tableReads: number;
  /** Of those, the ones that fetch a factor for each value, and the size of those tables. */
  factorReads: number;
  factorBytes: number;
  load: Transfer;
  store: Transfer;
}
