/**
 * What a plan keeps between calls: the results of its set-up, and its state. Calls that read these need not wait for
 * the call that writes them, but they fail if it does.
 */
import { idsOf, type PortValues, setupJobOf } from "../binding/job.ts";
import type { Context } from "../context.ts";
import { settle, submit } from "../device/gpu.ts";
import { StateError } from "../errors.ts";
import { splitJob } from "../host/pieces.ts";
import { enqueue, flush } from "../host/queue.ts";
import { startJob } from "../host/run.ts";
import type { Recording } from "../plan.ts";

/** The messages with which a call fails because of an earlier one. */
export interface Failures {
  /** A plan without constants needs neither of these. */
  noConstants?: string;
  constantsFailed?: string;
  runFailed: string;
  runRefused: string;
}

export interface Retained {
  /** Plays the set-up on the constants that `take` gives by port id. If `take` throws, the plan has no constants either. */
  setConstants(take: () => PortValues): Promise<void>;
  /** Whether the last attempt to set the constants is known to have failed, or there was none. */
  lacksConstants(): boolean;
  /** Makes a recording of the set-up count as setting the constants each time that it is encoded. */
  writing(recording: Recording, onEncode?: () => void): Recording;
  /** Makes a recording refuse to be encoded while what it reads is missing. */
  reading<Bound extends Recording>(bound: Bound): Bound;
  /** `start` throws if it refuses the call. */
  run<Result>(start: () => Promise<Result>): Promise<Result>;
  reset(): Promise<void>;
}

/** The last write of the constants, or of the state. */
interface Write {
  done?: Promise<unknown>;
  /** What its readers fail with, once the write is known to have failed. */
  failure?: StateError;
}

function track(writing: Promise<unknown>, message?: string): Write {
  const write: Write = {};
  write.done = writing.catch((cause) => {
    write.failure = new StateError(message, { cause });
  });
  return write;
}

function assertWritten(constants: Write, state: Write): void {
  const failure = constants.failure ?? state.failure;
  if (failure) throw failure;
}

async function afterWrites<Result>(running: Promise<Result>, constants: Write, state: Write): Promise<Result> {
  await settle([running, constants.done, state.done]);
  assertWritten(constants, state);
  return running;
}

export function createRetained(context: Context, failures: Failures): Retained {
  const { device, program, variant, queue, allocator } = context;
  const stateBuffers = variant.buffers.flatMap(({ kind }, index) => (kind === "state" ? [index] : []));
  const hasState = stateBuffers.length > 0;
  const hasConstants = idsOf(program, "constant").length > 0;
  let constants: Write = hasConstants ? { failure: new StateError(failures.noConstants) } : {};
  let state: Write = {};

  /**
   * A refused run leaves the state intact, but the caller learns of it only at the next `await`. Runs that are started
   * before then would skip a block unnoticed, so they fail too.
   */
  function refuseRun(cause: unknown): void {
    const [before, refusal] = [state, { failure: new StateError(failures.runRefused, { cause }) }];
    if (before.failure) return;
    state = refusal;
    queueMicrotask(() => {
      if (state === refusal) state = before;
    });
  }

  return {
    lacksConstants: () => constants.failure !== undefined,

    async setConstants(take) {
      const start = async (): Promise<void> => {
        context.assertAlive();
        await startJob(context, splitJob(context, setupJobOf(context)), take());
      };
      const setting = start();
      const write = track(setting, failures.constantsFailed);
      if (hasConstants) constants = write;
      await write.done;
      return setting;
    },

    writing(recording, onEncode) {
      const write = track(recording.ready, failures.constantsFailed);
      return {
        ...recording,
        // A promise of its own, so that a failure which the user ignores is still an unhandled rejection.
        ready: recording.ready.then(),
        encode(commands) {
          recording.encode(commands);
          // Calls that were made earlier must reach the GPU before the user submits these commands.
          flush(queue);
          constants = write;
          onEncode?.();
        },
      };
    },

    reading: (bound) => ({
      ...bound,
      encode(commands) {
        context.assertAlive();
        assertWritten(constants, state);
        if (hasConstants || hasState) flush(queue);
        bound.encode(commands);
      },
    }),

    async run(start) {
      try {
        context.assertAlive();
        assertWritten(constants, state);
        const running = afterWrites(start(), constants, state);
        if (hasState) state = track(running, failures.runFailed);
        return running;
      } catch (error) {
        if (hasState && !constants.failure) refuseRun(error);
        throw error;
      }
    },

    async reset() {
      const clearing = enqueue(queue, async () => {
        context.assertAlive();
        await allocator.guard(() =>
          submit(device, (encoder) => {
            for (const index of stateBuffers) encoder.clearBuffer(context.buffers[index] as GPUBuffer);
          }),
        );
      });
      state = track(clearing, failures.runFailed);
      return clearing;
    },
  };
}
