/** The second half of a check: compares a sample with the reference. It needs no device. */
import { isPipeline } from "../../descriptor/pipeline-schema.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import type { HookTwins } from "../../reference/index.ts";
import type { Verdict } from "./measure.ts";
import { judgePipeline } from "./pipeline/judge.ts";
import { judgePlain } from "./plain/judge.ts";
import type { Sample } from "./sample.ts";

export type { Verdict };

export async function judge(sample: Sample, twins: HookTwins = {}): Promise<Verdict> {
  if (!isPipeline(sample.descriptor)) return judgePlain(sample, twins);
  await preparePipelines();
  return judgePipeline(sample);
}
