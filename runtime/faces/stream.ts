/** The calls that an STFT's plan adds when it is a stream. */
import type { Context, Extension } from "../context.ts";
import { BindingError } from "../errors.ts";
import type { FreeSizes, Plan } from "../plan.ts";
import type { Program } from "../program.ts";
import { inferFreeSizes, inputBytesOf, startRun } from "./plain.ts";
import { createRetained, type Failures } from "./retained.ts";

export const STREAM_FAILURES: Failures = {
  runFailed: "An earlier block of this stream failed, so its history is incomplete: call reset().",
  runRefused: "The block before this was refused.",
};

function addStreamCalls(plan: Plan, context: Context): void {
  const { program } = context;
  const { latency, lengthStep } = program.stream as NonNullable<Program["stream"]>;
  const retained = createRetained(context, STREAM_FAILURES);
  const { bind } = plan;

  /** Every other fault in the sizes is left to the plain calls. */
  function checkWholeHops({ length }: FreeSizes): void {
    if (!program.parameters.length || typeof length !== "number" || !(length % lengthStep >= 1)) return;
    throw new BindingError(
      `A block has ${length} samples, but this stream takes whole hops: give a multiple of ${lengthStep}.`,
    );
  }

  plan.bind = (options) => {
    checkWholeHops(options ?? {});
    return retained.reading(bind(options));
  };
  plan.run = (input, options) =>
    retained.run(() => {
      checkWholeHops(inferFreeSizes(program, inputBytesOf(input), options ?? {}));
      return startRun(context, input, options);
    });
  Object.assign(plan, { latency, reset: retained.reset });
}

export const stream: Extension = { stream: addStreamCalls };
