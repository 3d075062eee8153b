/** The calls of a pipeline's plan, whose ports go by the user's names. */
import { scratchBytesOf } from "../../binding/chunks.ts";
import { type Job, jobOf, type Operand, type ProgramWithPasses, rangeOf, setupJobOf } from "../../binding/job.ts";
import { checkFreeSizes, checkNames } from "../../checks.ts";
import type { Context, Extension } from "../../context.ts";
import { splitJob } from "../../host/pieces.ts";
import { checkRunOptions, rememberJob, startJob } from "../../host/run.ts";
import { withUserResources } from "../../host/user-resources.ts";
import type { NamedResults, PipelinePlan, PipelineRunOptions, PipelineSizes } from "../../pipeline-plan.ts";
import type { FreeSizes, PlanBase } from "../../plan.ts";
import type { Role } from "../../program.ts";
import { createRetained, type Failures } from "../retained.ts";
import { bind, bindConstants, sharing } from "./bind.ts";
import { resultOf, snapshotOf, takeConstants, takeRunArrays } from "./given.ts";
import { byName } from "./named.ts";
import { transferWithSharedInputs } from "./shared-inputs.ts";

export const PIPELINE_FAILURES: Failures = {
  noConstants: "This pipeline has no constants yet: call setConstants first.",
  constantsFailed: "Setting this pipeline's constants failed: call setConstants again.",
  runFailed: "An earlier run of this pipeline failed, so its state is incomplete: call reset().",
  runRefused: "The run before this was refused.",
};

const operandOf = (operands: Operand[], id: string): Operand => operands.find((each) => each.id === id) as Operand;

export function pipelineSizesOf<Call>(
  target: ProgramWithPasses<Call>,
  scratchOf: (job: Job<Call>) => number,
  free: FreeSizes = {},
): PipelineSizes {
  const { program } = target;
  checkNames("sizes", free, Object.keys(program.parameters));
  const main = jobOf(target, checkFreeSizes(program, free));
  const sizesFor = (role: Role, job = main) =>
    byName(program, role, (id) => ({ bytes: rangeOf(job, id)[1], shape: operandOf(job.operands, id).shape }));
  return {
    inputs: sizesFor("input"),
    outputs: sizesFor("output"),
    constants: sizesFor("constant", setupJobOf(target)),
    scratchBytes: scratchOf(main),
  };
}

/** Throws if the call is refused, and then nothing has run. The promise rejects if the work fails later. */
function startRun(context: Context, inputs: unknown, options: PipelineRunOptions = {}): Promise<NamedResults> {
  const { program } = context;
  checkRunOptions(context, options, ["out", "onProgress"]);
  const { values, free } = takeRunArrays(program, inputs, options);
  const split = rememberJob(context, `${Object.values(free)}`, () => splitJob(context, jobOf(context, free)));
  return startJob(context, split, values, options, transferWithSharedInputs).then(() =>
    byName(program, "output", (id) => resultOf(program.ports[id], free, values[id])),
  );
}

function addPipelineCalls(base: PlanBase, context: Context): void {
  context.sharing = sharing;
  const { program } = context;
  const plan = base as { -readonly [Key in keyof PipelinePlan]: PipelinePlan[Key] };
  const retained = createRetained(context, PIPELINE_FAILURES);

  plan.setConstants = async (named) => {
    try {
      await retained.setConstants(() => {
        const values = takeConstants(program, named);
        plan.constants = byName(program, "constant", (id) => ({
          data: snapshotOf(values[id]) as never,
          offset: 0,
        }));
        return values;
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

  plan.sizes = (free) => pipelineSizesOf(context, (job) => scratchBytesOf(context, job), free);
  plan.run = (inputs, options) => retained.run(() => startRun(context, inputs, options));
  plan.bind = (options) => retained.reading({ ...bind(context, options), plan });
  plan.reset = retained.reset;
}

export const pipeline: Extension = { pipeline: addPipelineCalls, withUserResources };
