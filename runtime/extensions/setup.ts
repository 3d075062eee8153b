/** Dispatches that run once, to compute what every run reads. */
import { idsOf, setupJobOf } from "../binding/job.ts";
import type { Extension } from "../context.ts";
import { splitJob } from "../host/pieces.ts";
import { startJob } from "../host/run.ts";

export const setup: Extension = {
  async setUp(context) {
    const waitsForConstants = idsOf(context.program, "constant").length > 0;
    if (!waitsForConstants) await startJob(context, splitJob(context, setupJobOf(context)), {});
  },
};
