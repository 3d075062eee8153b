/** The calls of a pipeline's plan on the CPU. */
import { idsOf, type PortValues } from "../binding/job.ts";
import { checkRunOptions } from "../host/run.ts";
import type { PipelineRunOptions } from "../pipeline-plan.ts";
import { isWrapped, resultOf, snapshotOf, takeConstants, takeRunArrays } from "../plans/pipeline/given.ts";
import { byName } from "../plans/pipeline/named.ts";
import { storeNumber } from "../plans/pipeline/numbers.ts";
import { PIPELINE_FAILURES, pipelineSizesOf } from "../plans/pipeline/pipeline.ts";
import { CpuCalls } from "./calls/calls.ts";
import { arrayOf, dataOf, type KnownCall, play, repeatsAnOutput } from "./calls/known-call.ts";
import { viewsCall } from "./calls/views.ts";
import type { CpuContext } from "./memory/context.ts";
import type { Numbers } from "./memory/copies.ts";
import { callLayoutOf } from "./memory/layout.ts";
import type { CpuPipelinePlan, CpuPlanBase, HostData, NamedHostResults, PipelineViews } from "./plan.ts";

type Options = PipelineRunOptions<NamedHostResults>;

/** What a known call keeps besides, so as to allocate nothing. */
interface Kept {
  /** For each operand: the array that a number is stored in. */
  numbers: (Numbers | undefined)[];
  /** By the last of their arrays: the results of calls that were given every output. */
  results: WeakMap<Numbers, { arrays: KnownCall["arrays"]; named: NamedHostResults }>;
}

export function addCpuPipelineCalls(base: CpuPlanBase, context: CpuContext): void {
  const { program, variant } = context;
  const plan = base as { -readonly [Key in keyof CpuPipelinePlan]: CpuPipelinePlan[Key] };
  const calls = new CpuCalls(context, PIPELINE_FAILURES);
  const kept = new WeakMap<KnownCall, Kept>();
  const firstOutput = idsOf(program, "input").reduce((count, id) => count + (program.ports[id].planar ? 2 : 1), 0);

  function givenFor({ transfer }: KnownCall, place: number, inputs: unknown, options?: Options): unknown {
    const named = (place < firstOutput ? inputs : options?.out) as PortValues | undefined;
    const value = named?.[transfer.operands[place].port.name];
    return !ArrayBuffer.isView(value) && isWrapped(value) ? value.data : value;
  }

  function learn(inputs: unknown, given?: Options): KnownCall {
    const options = given === undefined ? {} : given;
    calls.assertReady();
    checkRunOptions(context, options, ["out"]);
    const { values, free } = takeRunArrays(program, inputs, options);
    const call = calls.learn(inputs, given, free, values);
    const isNumber = (place: number): boolean => typeof givenFor(call, place, inputs, given) === "number";
    const numbers = call.arrays.map((array, place) => (isNumber(place) ? array : undefined));
    kept.set(call, { numbers, results: new WeakMap() });
    return call;
  }

  function takeArrays(call: KnownCall, inputs: unknown, options?: Options): void {
    const { arrays, transfer } = call;
    const { numbers } = kept.get(call) as Kept;
    for (let place = 0; place < arrays.length; place++) {
      const data = givenFor(call, place, inputs, options);
      const array = numbers[place];
      const operand = transfer.operands[place];
      if (array && operand.plane !== "im") storeNumber(program, operand, array, data as number);
      arrays[place] = array ?? arrayOf(call, place, data);
    }
  }

  function newResults(call: KnownCall): NamedHostResults {
    const placeOf = (id: string): number => call.transfer.operands.findIndex((operand) => operand.id === id);
    return byName(program, "output", (id) =>
      resultOf(program.ports[id], call.free, dataOf(call, placeOf(id))),
    ) as never;
  }

  function resultsOf(call: KnownCall): NamedHostResults {
    const { arrays, blanks } = call;
    const { results } = kept.get(call) as Kept;
    const last = arrays[arrays.length - 1] as Numbers;
    const earlier = results.get(last);
    let isSame = earlier !== undefined;
    for (let place = firstOutput; place < arrays.length; place++) {
      isSame &&= earlier?.arrays[place - firstOutput] === arrays[place];
    }
    if (earlier && isSame) return earlier.named;
    const named = newResults(call);
    if (!blanks.some(Boolean)) results.set(last, { arrays: arrays.slice(firstOutput), named });
    return named;
  }

  function runSync(inputs: unknown, options?: Options): NamedHostResults {
    let call = calls.recognize(inputs, options);
    if (call) takeArrays(call, inputs, options);
    if (!call || repeatsAnOutput(call)) call = learn(inputs, options);
    const results = resultsOf(call);
    play(call);
    return results;
  }

  plan.setConstantsSync = (named) => {
    plan.constants = undefined;
    let values: PortValues = {};
    calls.setConstants(() => {
      values = takeConstants(program, named);
      return values;
    });
    plan.constants = byName(program, "constant", (id) => ({ data: snapshotOf(values[id]) as HostData, offset: 0 }));
  };

  plan.views = viewsCall(context, calls.assertReady, ({ free, values, run }) => {
    const inputs = byName(program, "input", (id) => values[id]);
    const outputs = byName(program, "output", (id) => resultOf(program.ports[id], free, values[id]));
    return { inputs, outputs, run } as PipelineViews;
  });

  plan.setConstants = async (named) => plan.setConstantsSync(named);
  plan.sizes = (free) => pipelineSizesOf(context, (job) => callLayoutOf(variant, job).scratchBytes, free);
  plan.runSync = runSync;
  plan.run = (inputs, options) => calls.run(runSync, inputs, options as never);
  Object.assign(plan, calls.resets);
}
