/** What the plain and the pipeline's calls share on the CPU. Arrays go by the ids of their ports here. */
import { idsOf, jobOf, type PortValues, setupJobOf } from "../../binding/job.ts";
import { StateError } from "../../errors.ts";
import { checkRunOptions } from "../../host/run.ts";
import { rivalBatchOf } from "../../host/strided.ts";
import type { FreeSizes, RunOptions } from "../../plan.ts";
import type { Failures } from "../../plans/retained.ts";
import type { CpuContext } from "../memory/context.ts";
import { playTransfer, prepareHostArrays } from "../memory/copies.ts";
import type { Resettable } from "../plan.ts";
import type { KnownCall } from "./known-call.ts";
import { matches, signatureOf } from "./signature.ts";

const KNOWN_CALLS = 8;

export class CpuCalls {
  readonly #context: CpuContext;
  readonly #failures: Failures;
  /** The latest first. */
  #known: KnownCall[] = [];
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

  readonly assertReady = (): void => {
    this.#context.assertAlive();
    if (this.#noConstants) throw this.#noConstants;
  };

  /** Plays the set-up on the constants that `take` gives. */
  setConstants(take: () => PortValues): void {
    this.#context.assertAlive();
    try {
      const { transfer, arrays } = prepareHostArrays(this.#context, setupJobOf(this.#context), take());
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
    const { transfer, arrays, layouts } = prepareHostArrays(this.#context, job, values);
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
}
