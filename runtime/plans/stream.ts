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

/** Refuses a block that ends inside a hop. A length that is no positive integer is left to the general check of sizes. */
export function checkWholeHops({ stream, parameters }: Program, { length }: FreeSizes): void {
  if (!stream || !parameters.length || !Number.isInteger(length)) return;
  if ((length as number) % stream.lengthStep <= 0) return;
  throw new BindingError(
    `A block has ${length} samples, but this stream takes whole hops: give a multiple of ${stream.lengthStep}.`,
  );
}

function addStreamCalls(plan: Plan, context: Context): void {
  const { program } = context;
  const retained = createRetained(context, STREAM_FAILURES);
  const { bind } = plan;

  plan.bind = (options) => {
    checkWholeHops(program, options ?? {});
    return retained.reading(bind(options));
  };
  plan.run = (input, options) =>
    retained.run(() => {
      checkWholeHops(program, inferFreeSizes(program, inputBytesOf(input), options ?? {}));
      return startRun(context, input, options);
    });
  Object.assign(plan, { latency: program.stream?.latency, reset: retained.reset });
}

export const stream: Extension = { stream: addStreamCalls };
