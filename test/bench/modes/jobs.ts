import { plan } from "../../../compiler/api/plan.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import type { Mode } from "../bench.ts";
import { select, shrink } from "../cases.ts";
import { measure } from "../measure.ts";
import { CHECK_COLUMNS, cell, ratio } from "../report.ts";
import { medianMilliseconds } from "../wall-time.ts";
import { HOOKED_ROWS, JOBS, PLAIN_ROWS, REVERB } from "./job-cases.ts";
import { measureOwnShader, OWN_SHADER } from "./own-shader.ts";

async function reverbBlockMs(device: GPUDevice): Promise<number> {
  const { shape, kernelShape } = REVERB.descriptor;
  const [block, out, response] = [shape, shape, kernelShape].map((sizes, seed) =>
    Float32Array.from({ length: sizeOf(sizes) }, seededRandom(seed)),
  );
  const reverb = await plan(device, REVERB.descriptor);
  await reverb.setKernel(response);
  const [time] = await medianMilliseconds([() => reverb.run(block, { out })]);
  reverb.destroy();
  return time;
}

export const jobs: Mode = async (bench) => {
  const chosen = select([...JOBS, OWN_SHADER], bench.selection).flatMap((each) => shrink(each, bench.mostBytes));
  const isOwn = ({ name }) => name === OWN_SHADER.name;
  const rows = await measure(
    { ...bench, luma: false },
    chosen.filter((each) => !isOwn(each)),
  );
  for (const each of chosen.filter(isOwn)) rows.push(await measureOwnShader(bench, each));
  const timeOf = ({ name }) => rows.find((row) => row.name === name)?.us;
  const summary: string[] = [];
  if (timeOf(REVERB))
    summary.push(`Reverb with upload and read-back: ${cell(await reverbBlockMs(bench.device))} ms a block`);
  const hooked = ratio(timeOf(HOOKED_ROWS), timeOf(PLAIN_ROWS));
  if (hooked) summary.push(`A trivial hook costs ${(100 * (hooked - 1)).toFixed(1)}%`);
  const columns = {
    name: "Job",
    dispatches: "Dispatches",
    us: "us",
    copies: "Copies",
    cufftUs: "cuFFT, us",
    via: "Via",
  };
  return { title: "Whole jobs", columns: { ...columns, speedUp: "Speed-up", ...CHECK_COLUMNS }, rows, summary };
};
