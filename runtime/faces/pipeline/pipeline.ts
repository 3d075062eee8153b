/** The calls of a pipeline's plan, whose ports go by the user's names. */
import { scratchBytesOf } from "../../binding/chunks.ts";
import { jobOf, type Operand, rangeOf, setupJobOf } from "../../binding/job.ts";
import { checkFreeSizes, checkNames, kindOf } from "../../checks.ts";
import type { Context, Extension } from "../../context.ts";
import { splitJob } from "../../host/pieces.ts";
import { checkRunOptions, rememberJob, startJob } from "../../host/run.ts";
import type { NamedResults, PipelinePlan, PipelineRunOptions, PipelineSizes } from "../../pipeline-plan.ts";
import type { FreeSizes, Planar, PlanBase } from "../../plan.ts";
import type { Role } from "../../program.ts";
import { createRetained, type Failures } from "../retained.ts";
import { bind, bindConstants } from "./bind.ts";
import { checkShapes, inferFreeSizes, resultOf, unwrap } from "./given.ts";
import { byId, byName } from "./named.ts";
import { transferWithSharedInputs } from "./shared-inputs.ts";

const FAILURES: Failures = {
  noConstants: "This pipeline has no constants yet: call setConstants first.",
  constantsFailed: "Setting this pipeline's constants failed: call setConstants again.",
  runFailed: "An earlier run of this pipeline failed, so its state is incomplete: call reset().",
  runRefused: "The run before this was refused.",
};

const operandOf = (operands: Operand[], id: string): Operand => operands.find((each) => each.id === id) as Operand;

function sizesOf(context: Context, free: FreeSizes = {}): PipelineSizes {
  const { program } = context;
  checkNames("sizes", free, Object.keys(program.parameters));
  const main = jobOf(context, checkFreeSizes(program, free));
  const sizesFor = (role: Role, job = main) =>
    byName(program, role, (id) => ({ bytes: rangeOf(job, id)[1], shape: operandOf(job.operands, id).shape }));
  return {
    inputs: sizesFor("input"),
    outputs: sizesFor("output"),
    constants: sizesFor("constant", setupJobOf(context)),
    scratchBytes: scratchBytesOf(context, main),
  };
}

/** Throws if the call is refused, and then nothing has run. The promise rejects if the work fails later. */
function startRun(context: Context, inputs: unknown, options: PipelineRunOptions = {}): Promise<NamedResults> {
  const { program } = context;
  checkRunOptions(context, options, ["out"]);
  const given = unwrap(program, {
    ...byId(program, "input", "run", inputs),
    ...byId(program, "output", "out", options.out),
  });
  const free = inferFreeSizes(program, given, options);
  checkShapes(program, given, free);
  const split = rememberJob(context, `${Object.values(free)}`, () => splitJob(context, jobOf(context, free)));
  return startJob(context, split, given.values, options, transferWithSharedInputs).then(() =>
    byName(program, "output", (id) => resultOf(program.ports[id], free, given.values[id])),
  );
}

/** Host arrays are copied, and GPU objects are not. */
function snapshotOf(data: unknown): unknown {
  // The `slice` of a Node `Buffer` makes no copy.
  if (kindOf(data) === "Uint8Array") return new Uint8Array(data as Uint8Array);
  if (ArrayBuffer.isView(data)) return (data as Float32Array).slice?.();
  const { re, im } = (data ?? {}) as Partial<Planar<unknown>>;
  return re ? { re: snapshotOf(re), im: snapshotOf(im) } : data;
}

function addPipelineCalls(base: PlanBase, context: Context): void {
  const { program } = context;
  const plan = base as { -readonly [Key in keyof PipelinePlan]: PipelinePlan[Key] };
  const retained = createRetained(context, FAILURES);

  plan.setConstants = async (named) => {
    try {
      await retained.setConstants(() => {
        const given = unwrap(program, byId(program, "constant", "setConstants", named));
        checkShapes(program, given, {});
        plan.constants = byName(program, "constant", (id) => ({
          data: snapshotOf(given.values[id]) as never,
          offset: 0,
        }));
        return given.values;
      });
    } finally {
      if (retained.lacksConstants()) plan.constants = undefined;
    }
  };

  plan.bindConstants = (options) => {
    const { recording, constants } = bindConstants(context, options);
    return retained.writing(recording, () => {
      plan.constants = constants;
    });
  };

  plan.sizes = (free) => sizesOf(context, free);
  plan.run = (inputs, options) => retained.run(() => startRun(context, inputs, options));
  plan.bind = (options) => retained.reading({ ...bind(context, options), plan });
  plan.reset = retained.reset;
}

export const pipeline: Extension = { pipeline: addPipelineCalls };
