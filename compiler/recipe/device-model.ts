/**
 * Everything that the planner and the kernel generator know about a family of GPUs. The words are NVIDIA's: a
 * multiprocessor runs whole workgroups, and a warp is the invocations that execute an instruction together.
 */

/** The terms of a linear estimate of the registers that the driver gives one invocation. */
export interface RegisterEstimate {
  base: number;
  /** For each 32-bit word of data, in a pass with barriers and in one without. */
  word: number;
  wordWithoutBarriers: number;
  /** For each table load that the driver issues early. */
  earlyLoad: number;
  /** For each word of the samples and weights of a direct convolution. */
  windowWord: number;
  /** For each store, in place and to another buffer. */
  storeInPlace: number;
  store: number;
  /** For each arithmetic instruction, and each factor that is read from a table. */
  arithmetic: number;
  factorRead: number;
  /** For each word from a table that is kept for a later stage. Below 1, as several butterflies share some. */
  keptWord: number;
  /** Past this multiple of the registers that it may have, an invocation spills. */
  spillsAbove: number;
}

/** The cost model's fitted constants. `plan/cost/time.ts` shows what each one multiplies. */
export type CostWeights = Record<
  // Traffic to global memory.
  | "shortLoad"
  | "straddledLoad"
  | "shortStore"
  | "straddledInPlace"
  | "straddledStore"
  | "offBurst"
  | "offLine"
  | "farApart"
  | "shortInPlace"
  | "narrowLoad"
  | "narrowStore"
  | "partialStore"
  | "farFactor"
  // Instructions.
  | "doubleArithmetic"
  | "limbArithmetic"
  | "limbMultiply"
  | "limbConversion"
  | "borderCheck"
  | "arithmetic"
  | "indexing"
  | "sharedInstructions"
  | "masked"
  | "globalInstructions"
  | "conversion"
  | "warpStart"
  | "redistribution"
  | "branchInstructions"
  | "pairing"
  | "straddling"
  | "fetch"
  | "doubleFetch"
  // Registers, beyond the estimate in the device model.
  | "pairedRegisters"
  | "loopRegisters"
  | "factorRegisters"
  | "limbRegisters"
  // Accesses to a multiprocessor's own cache.
  | "access"
  | "scattered"
  | "odd"
  | "tableRead"
  | "loadLine"
  | "storeLine"
  | "tablesInLoop"
  | "sharedInLoop"
  // Waits.
  | "latency"
  | "secondLoad"
  | "barrier"
  | "barrierPerWarp"
  | "tableLatency"
  | "serialDoubles"
  | "warpPace"
  | "serialCompute"
  | "serialCache"
  | "serialMemory"
  | "lateStart"
  | "cachedWait"
  | "cachedMemory"
  | "loopShare"
  | "dispatch",
  number
>;

/** A CPU runs the invocations of a workgroup in a loop, one in each lane of a vector. Its doubles are the hardware's. */
export interface Processor {
  vectorBytes: number;
  vectorRegisters: number;
  /** Of vector arithmetic, shuffles, loads and stores together. */
  instructionsPerClock: number;
  /** The cache of one core, its share of the next, and what a stage can move to and from each level. */
  level2Bytes: number;
  level3Bytes: number;
  bytesPerClock: { level2: number; level3: number; memory: number };
}

/** A host whose shader compiler zeroes workgroup memory from one invocation. `plan/cost/zeroing.ts` prices it. */
export interface SerialZeroing {
  /** For each 4 bytes. */
  clocksPerWord: number;
  /** The share of one workgroup's time that is lost at the end of a pass, while the last ones finish. */
  idleShare: number;
}

export interface DeviceModel {
  /** The family, as a tuning file names it. */
  name: string;
  /** Only a CPU has this. */
  processor?: Processor;
  /** A property of the host, and not of the GPU. */
  serialZeroing?: SerialZeroing;
  multiprocessors: number;
  clocksPerMicrosecond: number;
  /** The invocations in a warp. */
  simdWidth: number;
  /** For one multiprocessor: the units that each issue an instruction per clock, and what it can hold at once. */
  schedulers: number;
  mostWarps: number;
  mostWorkgroups: number;
  /** Straight-line code of more instructions is fetched again for every warp. */
  cachedInstructions: number;
  /** A job of at most so many elements leaves most of the GPU idle. */
  smallJobElements: number;

  registers: {
    /** For each lane of a scheduler, shared by all of its warps. */
    perLane: number;
    /** An invocation takes registers in multiples of `block`, up to `most`. */
    block: number;
    most: number;
    /** The driver makes do with this share of the estimate, half the time, where that lets one more workgroup run. */
    squeeze: number;
    /** The complex values that one invocation holds without spilling. */
    values: { f32: number; f64: number };
    /** The most invocations in a workgroup if each holds that many values. */
    fullWorkgroup: number;
    estimate: { f32: RegisterEstimate; f64: RegisterEstimate };
    /** The driver takes up to so many times a kernel's pressure (`ir/pressure.ts`). A family that has this is *frugal*. */
    margin?: { f32: number; f64: number };
  };

  workgroupMemory: {
    /** The workgroups on one multiprocessor share so many bytes, in multiples of `blockBytes`. */
    bytes: number;
    blockBytes: number;
    /** Each is 4 bytes wide. A power of two. */
    banks: number;
  };

  memory: {
    /** The least that the cache fetches, what the memory moves at once, and what one cache lookup covers. */
    sectorBytes: number;
    burstBytes: number;
    cacheLineBytes: number;
    /** The part of the last-level cache that a job can count on. */
    cacheBytes: number;
    /** For one multiprocessor, while all are busy. */
    bytesPerClock: number;
    clocksPerLookup: number;
    /** Accesses that lie further apart than this find the memory's pages closed. */
    openPageBytes: number;
    /** So many consecutive tiles spread their accesses over all the memory's channels. */
    tilesAcrossChannels: number;
  };

  weights: CostWeights;
}

/** Whether kernels are written to keep few values alive, and must not spill. NVIDIA's were timed as they are. */
export const isFrugal = ({ registers }: DeviceModel): boolean => registers.margin !== undefined;

export const marginOf = ({ registers }: DeviceModel, double: boolean): number =>
  registers.margin?.[double ? "f64" : "f32"] ?? 1;

/** Whether an invocation has so few registers that nothing should wait in one that can be loaded or computed later. */
export const hasFewRegisters = ({ registers }: DeviceModel): boolean => registers.most <= 64;

/** How many workgroups that each take `bytes` of workgroup memory fit on one multiprocessor. */
export const workgroupsSharing = ({ workgroupMemory }: DeviceModel, bytes: number): number =>
  Math.max(
    1,
    Math.floor(workgroupMemory.bytes / workgroupMemory.blockBytes / Math.ceil(bytes / workgroupMemory.blockBytes)),
  );

/** The most workgroup memory that each may take, if so many workgroups are to fit. */
export const bytesForEach = ({ workgroupMemory: { bytes, blockBytes } }: DeviceModel, workgroups: number): number =>
  Math.floor(bytes / blockBytes / workgroups) * blockBytes;
