/** What only a program of several passes has: scratch memory between them, and a set-up that runs once. */

import { idsOf, setupJobOf } from "../binding/job.ts";
import type { Extension } from "../context.ts";
import { scratchOf } from "../device/scratch.ts";
import { splitJob } from "../host/pieces.ts";
import { startJob } from "../host/run.ts";

export const passes: Extension = {
  scratchOf,

  async setUp(context) {
    const waitsForConstants = idsOf(context.program, "constant").length > 0;
    if (!waitsForConstants) await startJob(context, splitJob(context, setupJobOf(context)), {});
  },
};
