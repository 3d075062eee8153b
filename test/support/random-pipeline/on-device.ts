/** Runs a pipeline on a device, into poisoned outputs, and measures how far it is from NumPy's results. */
import type { GpuName } from "../../../compiler/descriptor/gpu.ts";
import { limitsOf, TARGETS, type Target } from "../../../compiler/descriptor/target.ts";
import { preparePipelines } from "../../../compiler/index.ts";
import { computationOf } from "../../../compiler/pipeline/index.ts";
import { CPU } from "../../../compiler/plan/devices/cpu.ts";
import { DEVICE_MODELS } from "../../../compiler/plan/devices/index.ts";
import { Planner } from "../../../compiler/plan/planner.ts";
import { assemble } from "../../../compiler/program/assemble.ts";
import { cpuPlannerOf, writeCpuVariant } from "../../../compiler/program/cpu.ts";
import { supportOf } from "../../../compiler/program/support.ts";
import { writeVariant } from "../../../compiler/program/variant.ts";
import {
  allExtensions,
  type CpuPipelinePlan,
  type HostArray,
  load,
  loadCpuSync,
  type PipelinePlan,
  readBuffer,
} from "../../../runtime/index.ts";
import { bufferOf, POISON, play } from "../gpu.ts";
import { dataOf, descriptorOf, type PipelineCase } from "./case.ts";

export interface Build {
  precision?: "f32" | "f64";
  accuracy?: "full";
  target?: Target;
  gpu?: GpuName;
  unfused?: boolean;
  /** Insists on a plan with this algorithm, whatever the cost model prefers. */
  algorithm?: string;
}

export type Results = { type: string; data: number[] }[];

export const TOLERANCES = { f32: 2e-6, f64: 1e-13, full: 1e-14 };

/** So small that short transforms take several passes, and few fields share a tile. */
export const CRAMPED = {
  ...TARGETS.compat,
  maxComputeWorkgroupStorageSize: 1024,
  maxComputeInvocationsPerWorkgroup: 4,
  maxComputeWorkgroupSizeX: 4,
};

const CRAMPED_CPU = { ...CPU, processor: { ...CPU.processor, level2Bytes: 256 } };

await preparePipelines();

function insistedRecipe(planner: Planner, algorithm: string) {
  const candidate = planner.candidatePlans.find(({ lowering }) => lowering.algorithms.includes(algorithm));
  return planner.recipe(candidate, planner.alternatives(candidate, 1).flat());
}

export function programOf(pipeline: PipelineCase, build: Build = {}) {
  const { precision = "f32", accuracy, target = "portable", gpu = "nvidia", unfused, algorithm } = build;
  const computation = computationOf({ ...descriptorOf(pipeline), precision, accuracy });
  const limits = limitsOf(target);
  const planner = new Planner(computation, limits, { unfused, device: DEVICE_MODELS[gpu] });
  const recipe = algorithm ? insistedRecipe(planner, algorithm) : planner.best();
  const support = supportOf(computation);
  return assemble(computation, [writeVariant(computation, recipe, limits, support).variant], support);
}

/** Each entry of the batch is a chunk of its own, wherever the job needs scratch. */
const inSmallChunks = (program) => ({ ...program, variants: [{ ...program.variants[0], scratchLimit: 1 }] });

type Named = (readonly [string, HostArray])[];

interface Arrays {
  constants: Named;
  inputs: Named;
  outputs: Named;
}

async function runOnCpu(pipeline: PipelineCase, build: Build, { constants, inputs, outputs }: Arrays) {
  const computation = computationOf({ ...descriptorOf(pipeline), precision: build.precision ?? "f32" });
  const isCramped = build.target === CRAMPED;
  const planner = cpuPlannerOf(computation, { unfused: build.unfused, device: isCramped ? CRAMPED_CPU : CPU });
  const variant = writeCpuVariant(
    computation,
    build.algorithm ? insistedRecipe(planner, build.algorithm) : planner.best(),
  );
  const cpu = isCramped ? { ...variant, chunkBytes: 1 } : variant;
  using plan = loadCpuSync<CpuPipelinePlan>({ ...assemble(computation, [], {}), cpu }, allExtensions);
  if (constants.length > 0) plan.setConstantsSync(Object.fromEntries(constants));
  plan.runSync(Object.fromEntries(inputs), { out: Object.fromEntries(outputs), ...pipeline.sizes });
  return outputs.map(([, data]) => data.buffer);
}

async function runOnGpu(device: GPUDevice, pipeline: PipelineCase, build: Build, arrays: Arrays) {
  const program = programOf(pipeline, build);
  using plan = await load<PipelinePlan>(
    device,
    build.target === CRAMPED ? inSmallChunks(program) : program,
    allExtensions,
  );
  if (arrays.constants.length > 0) await plan.setConstants(Object.fromEntries(arrays.constants));
  const [inputs, outputs] = [arrays.inputs, arrays.outputs].map((named) =>
    named.map(([name, data]) => [name, bufferOf(device, data)] as const),
  );
  const bound = plan.bind({
    inputs: Object.fromEntries(inputs),
    outputs: Object.fromEntries(outputs),
    ...pipeline.sizes,
  });
  play(device, bound);
  await bound.ready;
  const results = await Promise.all(outputs.map(([, buffer]) => readBuffer(device, buffer)));
  for (const [, buffer] of [...outputs, ...inputs]) buffer.destroy();
  return results;
}

/** The largest relative L2 error of any output. Integers must be exact. */
export async function errorOnDevice(
  device: GPUDevice | "cpu",
  pipeline: PipelineCase,
  expected: Results,
  build: Build = {},
) {
  const Floats = build.precision === "f64" ? Float64Array : Float32Array;
  const given = Object.entries(dataOf(pipeline)).map(([name, { data }]) => [name, Floats.from(data)] as const);
  const kinds = expected.map(({ type }) => (type === "integer" ? Int32Array : Floats));
  const arrays: Arrays = {
    constants: given.filter(([name]) => pipeline.inputs[name].constant),
    inputs: given.filter(([name]) => !pipeline.inputs[name].constant),
    outputs: pipeline.outputs.map((name, place) => [name, new kinds[place](expected[place].data.length).fill(POISON)]),
  };
  const results = await (device === "cpu"
    ? runOnCpu(pipeline, build, arrays)
    : runOnGpu(device, pipeline, build, arrays));
  const norm = (values: number[]) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  const errors = expected.map(({ type, data }, place) => {
    const actual = new kinds[place](results[place]);
    const distance = norm(data.map((value, at) => value - actual[at]));
    return distance === 0 ? 0 : type === "integer" ? Number.POSITIVE_INFINITY : distance / norm(data);
  });
  return Math.max(...errors);
}
