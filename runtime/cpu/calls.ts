/** What the plain and the pipeline's calls share on the CPU. Arrays go by the ids of their ports here. */
import {
  arrayTypeOf,
  idsOf,
  type Job,
  jobOf,
  type Operand,
  type PortValues,
  planeOf,
  rangeOf,
  setupJobOf,
} from "../binding/job.ts";
import { remember } from "../cache.ts";
import { checkFreeSizes, checkNames } from "../checks.ts";
import { bytesOf } from "../device/gpu.ts";
import { StateError } from "../errors.ts";
import type { Failures } from "../faces/retained.ts";
import { checkInferredBatch, type HostLayout, hostLayoutOf, rivalBatchOf } from "../host/arrays.ts";
import { takeOperands } from "../host/operands.ts";
import { checkRunOptions } from "../host/run.ts";
import type { FreeSizes, RunOptions } from "../plan.ts";
import type { KernelCall, Resource } from "../program.ts";
import { type Block, PADDING, padded } from "./arena.ts";
import { bindChunks, playChunk } from "./chunks.ts";
import type { CpuContext } from "./context.ts";
import { type Numbers, playTransfer, prepareTransfer, type Transfer } from "./copies.ts";
import { callLayoutOf } from "./layout.ts";
import type { Resettable } from "./plan.ts";
import { matches, type Signature, signatureOf } from "./signature.ts";

const KNOWN_CALLS = 8;

/** A call that has been checked, ready to be played on other data. */
export interface KnownCall {
  given: Signature;
  options: Signature;
  free: FreeSizes;
  transfer: Transfer;
  /** For each operand that the call creates: its class and length. */
  blanks: ({ Kind: Float32ArrayConstructor; length: number } | undefined)[];
  /** Of the inputs whose data must show that the inferred batch is right. Inputs are the first operands. */
  doubtful: HostLayout[];
  /** For each operand, while the call lasts. */
  arrays: (Numbers | undefined)[];
}

export interface LentArrays {
  free: FreeSizes;
  values: PortValues;
  run(): void;
}

/** Puts an operand's array among those of its port. */
function withPlane(values: PortValues, { id, plane }: Operand, array: unknown): void {
  values[id] = plane ? { ...(values[id] as object), [plane]: array } : array;
}

export class CpuCalls {
  readonly #context: CpuContext;
  readonly #failures: Failures;
  /** The latest first. */
  #known: KnownCall[] = [];
  readonly #lent = new Map<string, LentArrays>();
  /** What a run fails with while the constants are missing. */
  #noConstants?: StateError;
  /** What `run` fails with until its caller can know that the one before was refused. */
  #refusal?: StateError;

  constructor(context: CpuContext, failures: Failures) {
    this.#context = context;
    this.#failures = failures;
    context.onStale.push(() => {
      this.#known = [];
    });
    if (idsOf(context.program, "constant").length > 0) this.#noConstants = new StateError(failures.noConstants);
    else if (context.variant.setup.length > 0) this.setConstants(() => ({}));
  }

  assertReady(): void {
    this.#context.assertAlive();
    if (this.#noConstants) throw this.#noConstants;
  }

  /** Checks `values`, and adds to it a new array for each output that it lacks. */
  #prepare(job: Job<KernelCall>, values: PortValues): { transfer: Transfer; arrays: Numbers[]; layouts: HostLayout[] } {
    const { program } = this.#context;
    const layouts = job.operands.map((operand) => hostLayoutOf(program, job, operand));
    takeOperands(program, layouts, values);
    const arrays = job.operands.map((operand) => planeOf(operand, values) as Numbers);
    return { transfer: prepareTransfer(this.#context, job, layouts, arrays), arrays, layouts };
  }

  /** Plays the set-up on the constants that `take` gives. */
  setConstants(take: () => PortValues): void {
    this.#context.assertAlive();
    try {
      const { transfer, arrays } = this.#prepare(setupJobOf(this.#context), take());
      playTransfer(transfer, arrays);
      this.#noConstants = undefined;
    } catch (cause) {
      if (idsOf(this.#context.program, "constant").length === 0) throw cause;
      this.#noConstants = new StateError(this.#failures.constantsFailed, { cause });
      this.#context.forgetCalls();
      throw cause;
    }
  }

  /** The earlier call that had the same arguments but for their data. */
  recognize(given: unknown, options: unknown): KnownCall | undefined {
    const known = this.#known;
    for (let place = 0; place < known.length; place++) {
      if (matches(known[place].given, given) && matches(known[place].options, options)) return known[place];
    }
  }

  /** Checks a call's arrays, and keeps its signature. It puts them and the new outputs in the call's `arrays`. */
  learn(given: unknown, options: unknown, free: FreeSizes, values: PortValues): KnownCall {
    const job = jobOf(this.#context, free);
    const isCreated = job.operands.map(({ id }) => values[id] === undefined);
    const { transfer, arrays, layouts } = this.#prepare(job, values);
    const { inPlace, parameters } = this.#context.program;
    const infersBatch = inPlace && parameters.batch && (options as FreeSizes | undefined)?.batch === undefined;
    const doubtful = layouts.filter(
      (layout, place) =>
        infersBatch && layout.operand.role === "input" && rivalBatchOf(layout, arrays[place].byteLength),
    );
    const blanks = arrays.map(({ constructor: Kind, length }, place) =>
      isCreated[place] ? { Kind: Kind as Float32ArrayConstructor, length } : undefined,
    );
    const signatures = { given: signatureOf(given, true), options: signatureOf(options, false) };
    const call = { ...signatures, free, transfer, blanks, doubtful, arrays };
    this.#known = [call, ...this.#known.slice(0, KNOWN_CALLS - 1)];
    return call;
  }

  /** `runSync` behind a promise. */
  async run<Given, Result>(
    runSync: (given: Given, options?: object) => Result,
    given: Given,
    options: RunOptions = {},
  ) {
    const context = this.#context;
    try {
      if (this.#refusal) throw this.#refusal;
      if (options?.onProgress === undefined) return runSync(given, options);
      checkRunOptions(context, options, ["out", "onProgress"]);
      const { onProgress, ...rest } = options;
      const result = runSync(given, rest);
      const { entries } = jobOf(context, (this.recognize(given, rest) ?? this.#known[0]).free);
      onProgress(entries, entries);
      return result;
    } catch (cause) {
      if (!this.#refusal && !this.#noConstants && context.variant.buffers.some(({ kind }) => kind === "state")) {
        this.#refusal = new StateError(this.#failures.runRefused, { cause });
        // An AudioWorklet has no `queueMicrotask`.
        void Promise.resolve().then(() => {
          this.#refusal = undefined;
        });
      }
      throw cause;
    }
  }

  get resets(): Resettable {
    const resetSync = (): void => {
      this.#context.clearState();
      this.#refusal = undefined;
    };
    return { resetSync, reset: async () => resetSync() };
  }

  /** Arrays in the plan's memory for a job of these sizes: the same ones, while those are among the last few. */
  lend(sizes: FreeSizes = {}): LentArrays {
    const { program } = this.#context;
    this.#context.assertAlive();
    checkNames("views", sizes, Object.keys(program.parameters));
    const free = checkFreeSizes(program, sizes);
    return remember(this.#lent, KNOWN_CALLS, `${Object.values(free)}`, () => this.#lendAfresh(free));
  }

  #lendAfresh(free: FreeSizes): LentArrays {
    const context = this.#context;
    const { program, variant } = context;
    const job = jobOf(context, free);
    const offsets = new Map<Resource, number>();
    let bytes = PADDING;
    for (const { resource } of job.operands) {
      if (offsets.has(resource)) continue;
      offsets.set(resource, bytes);
      bytes += padded(rangeOf(job, resource)[1]);
    }
    const { arena, start } = context.lend(bytes, callLayoutOf(variant, job, offsets).bytes);
    const addresses = [...offsets].map(([each, offset]) => [each, start + offset + rangeOf(job, each)[0]] as const);
    const chunks = bindChunks(context, callLayoutOf(variant, job, new Map(addresses)));
    const values: PortValues = {};
    for (const operand of job.operands) {
      const Kind = arrayTypeOf(program.precision, operand.port);
      const length = hostLayoutOf(program, job, operand).needed / Kind.BYTES_PER_ELEMENT;
      withPlane(values, operand, new Kind(arena.buffer, start + (offsets.get(operand.resource) as number), length));
    }
    const { home } = context;
    let copying: { transfer: Transfer; arrays: Numbers[]; home: Block } | undefined;
    const run = (): void => {
      this.assertReady();
      if (context.home === home) {
        for (let place = 0; place < chunks.length; place++) playChunk(chunks[place]);
        return;
      }
      // The plan has moved since, so the arrays are copied like any others.
      if (copying?.home !== context.home) {
        copying = { ...this.#prepare(job, values), home: context.home };
      }
      playTransfer(copying.transfer, copying.arrays.slice());
    };
    return { free, values, run };
  }
}

/** The array of an operand that a known call creates, or else the one in what was given for its port. */
export function arrayOf({ transfer, blanks }: KnownCall, place: number, data: unknown): Numbers {
  const blank = blanks[place];
  if (blank) return new blank.Kind(blank.length);
  const { plane } = transfer.operands[place];
  return (plane ? (data as Record<string, unknown>)[plane] : data) as Numbers;
}

/** Whether an output is the array of an earlier one, which a signature does not show. */
export function repeatsAnOutput({ transfer: { operands }, arrays }: KnownCall): boolean {
  for (let later = operands.length - 1; later > 0; later--) {
    for (let earlier = later - 1; earlier >= 0 && operands[earlier].role === "output"; earlier--) {
      if (arrays[earlier] === arrays[later]) return true;
    }
  }
  return false;
}

/** What a call has for the port whose first operand is at `place`. */
export const dataOf = ({ transfer, arrays }: KnownCall, place: number): unknown =>
  transfer.operands[place].plane ? { re: arrays[place], im: arrays[place + 1] } : arrays[place];

/** Plays a call on its `arrays`, and lets go of them. */
export function play({ transfer, doubtful, arrays }: KnownCall): void {
  for (let place = 0; place < doubtful.length; place++)
    checkInferredBatch(doubtful[place], bytesOf(arrays[place] as Numbers));
  playTransfer(transfer, arrays as Numbers[]);
  for (let place = 0; place < arrays.length; place++) arrays[place] = undefined;
}
